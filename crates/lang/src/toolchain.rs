//! How a language's programs are built, as words for someone else to run.

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::time::Duration;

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

/// One build.
#[derive(Clone, Copy)]
pub struct Setup<'a> {
    /// The compiler or interpreter.
    pub compiler: &'a Path,
    pub program: &'a Program,
    /// The program's first file, from the build's folder.
    pub source: &'a str,
    pub flags: &'a [String],
    /// The folder of [`Toolchain::library`], once it is built.
    pub library: Option<&'a Path>,
    /// The bytes that one run may use.
    pub memory: u64,
}

/// A command. It may read the build's folder and the libraries, and runs in an empty folder.
#[derive(Clone, Debug)]
pub struct Launch {
    /// An absolute path: what was built, an interpreter or a virtual machine.
    pub starter: PathBuf,
    /// The name that it is told it has, then its arguments. A test's own follow.
    pub words: Vec<String>,
    /// Each as `NAME=value`.
    pub environment: Vec<String>,
    /// Whether it starts exactly one process for each run, so that more can be told to be strays.
    pub forks_once: bool,
}

impl Launch {
    pub fn executable(built: &Path) -> Self {
        // A name that is the same on every run, since programs print it.
        let words = vec![format!("./{EXECUTABLE}")];
        Self { starter: built.join(EXECUTABLE), words, environment: Vec::new(), forks_once: false }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Needs {
    /// Files and folders to read. Those that do not exist are passed over.
    pub readable: Vec<PathBuf>,
    /// Whether it reads `/proc/self`.
    pub sees_itself: bool,
    /// Bytes that the virtual machine takes for itself, on top of each limit.
    pub memory: u64,
    /// The time that it takes to start, on top of each limit.
    pub time: Duration,
}

/// A folder that is made once and kept between diagnoses. It must not depend on where it lies.
#[derive(Clone, Debug, Hash)]
pub struct Library {
    pub files: Vec<(&'static str, &'static str)>,
    /// Lists of arguments for the compiler, each run in turn in the folder.
    pub commands: Vec<Vec<String>>,
}

pub trait Toolchain {
    /// The commands that may be this language's compiler, the most usual first.
    fn compilers(&self) -> &'static [&'static str];

    /// The command to look for when the user names this one.
    fn compiler_for(&self, named: &str) -> String {
        named.to_owned()
    }

    /// How to get a compiler, for a person who has none.
    fn installation_advice(&self) -> &'static str;

    /// A program that prints `42`, to show that the toolchain works.
    fn sample(&self) -> Program;

    /// The relative paths that `text` asks to have drawn in.
    fn local_includes(&self, text: &[u8]) -> Vec<String>;

    /// Whether a file with this name and text is a part of a program: not data, and not a whole program.
    fn is_includable(&self, path: &Path, text: &[u8]) -> bool;

    /// The files as the compiler must be given them. Their order, their lines and their characters' columns stay.
    fn staged<'p>(&self, program: &'p Program) -> Cow<'p, Program> {
        Cow::Borrowed(program)
    }

    /// The user's `flags` as they must be given from another folder, and the files that they call for.
    fn resolve_flags(&self, flags: &[String]) -> ResolvedFlags;

    /// What the compiler, and programs that it builds, need beyond the usual.
    fn needs(&self, _compiler: &Path) -> Needs {
        Needs::default()
    }

    /// Something made once that speeds up builds such as this. They must work without it too.
    fn library(&self, _setup: &Setup) -> Option<Library> {
        None
    }

    /// Arguments that compile the program, best first. A later list is for a compiler that refuses the earlier.
    fn arguments(&self, setup: &Setup, goal: Goal) -> Vec<Vec<String>>;

    /// Arguments that start a compiler which stays, and does for each list of arguments what a new one would.
    fn resident(&self, _setup: &Setup) -> Option<Vec<String>> {
        None
    }

    /// Why a program that compiles still cannot be run.
    fn why_unrunnable(&self, _program: &Program) -> Option<&'static str> {
        None
    }

    /// How to start what was built in the folder `built`.
    fn launch(&self, _setup: &Setup, built: &Path) -> Launch {
        Launch::executable(built)
    }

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
    pub files: Vec<PathBuf>,
}
