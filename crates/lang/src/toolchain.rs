//! How a language's programs are built, as words for someone else to run.

use std::path::Path;

use faultlens_core::{CompilerMessage, Program};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    /// The plain build, from which verdicts come.
    Executable,
    /// Errors and warnings only, as quickly as they can be had.
    Messages,
}

/// The name, in the build's folder, of what a build makes.
pub const EXECUTABLE: &str = "program";

pub trait Toolchain {
    /// The commands that may be this language's compiler, the most usual first.
    fn compilers(&self) -> &'static [&'static str];

    /// How to get a compiler, for a person who has none.
    fn installation_advice(&self) -> &'static str;

    /// A program that prints `42`, to show that the toolchain works.
    fn sample(&self) -> Program;

    /// The relative paths that `text` asks to have drawn in.
    fn local_includes(&self, text: &[u8]) -> Vec<String>;

    /// Whether a file with this name and text is a part of a program: not data, and not a whole program.
    fn is_includable(&self, path: &Path, text: &[u8]) -> bool;

    /// The user's `flags` as they must be given from another folder, and the files that they call for.
    fn resolve_flags(&self, flags: &[String]) -> ResolvedFlags;

    /// Arguments that compile `source`, best first. A later list is for a compiler that refuses the earlier.
    fn arguments(&self, compiler: &Path, goal: Goal, source: &str, flags: &[String]) -> Vec<Vec<String>>;

    /// The errors and warnings in a compiler's `output`. `file_of` turns a path into a file's number.
    /// What is wrong with the toolchain or its flags, and not with the program, is left out.
    fn messages(
        &self,
        program: &Program,
        output: &[u8],
        file_of: &dyn Fn(&str) -> Option<u32>,
    ) -> Vec<CompilerMessage>;
}

#[derive(Clone, Debug, Default)]
pub struct ResolvedFlags {
    pub flags: Vec<String>,
    /// Files, never whole folders: a folder of headers may also hold the tests.
    pub files: Vec<std::path::PathBuf>,
}
