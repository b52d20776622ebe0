//! How a language's projects are run under probes, through their own builds and tests.

use std::path::{Path, PathBuf};

use bstr::BString;
use faultlens_core::Program;

use crate::{Costs, Launch, Library, Variant};

/// Programs by name, each with its contents.
pub type Tools = Vec<(String, BString)>;

/// One copy of a project. All paths are absolute.
pub struct Workplace<'a> {
    pub compiler: &'a Path,
    /// The folder of [`Projects::runtime`].
    pub runtime: &'a Path,
    /// The user's own folder, of which nothing may be run.
    pub original: &'a Path,
    pub copy: &'a Path,
    /// Where [`Projects::tools`] lie.
    pub tools: PathBuf,
    /// The program's first file, in the copy.
    pub first_file: PathBuf,
    /// Where an [`Assembler`] puts what it makes of this copy.
    pub built: PathBuf,
    /// The bytes that one test may use.
    pub memory: u64,
}

pub trait Projects: Sync {
    /// Whether a file of this name is a part of the program.
    fn is_source(&self, path: &Path) -> bool;

    /// Whether a file with this text is test code, whatever its name.
    fn holds_tests(&self, _text: &[u8]) -> bool {
        false
    }

    /// The compiler or interpreter that the project at `root` keeps for itself.
    fn toolchain(&self, _root: &Path) -> Option<PathBuf> {
        None
    }

    /// The server and whatever probes call.
    fn runtime(&self) -> Library;

    /// What goes first on the `PATH` of a probed build, best first. A later set is for a toolchain that refuses
    /// the earlier. `find` gives the installed program of a name.
    fn tools(
        &self,
        _runtime: &Path,
        _variant: Variant,
        _find: &dyn Fn(&str) -> Option<PathBuf>,
    ) -> Vec<Tools> {
        vec![Tools::new()]
    }

    /// How to start the server of a probed copy, whose tests would otherwise start as `plain`.
    fn server(&self, workplace: &Workplace, plain: Launch) -> Launch;

    fn costs(&self, program: &Program) -> Costs;

    /// What runs the tests, in a language where they are not commands.
    fn runner(&self) -> Option<&dyn Runner> {
        None
    }
}

/// A test framework. `docs/probes.md` says what it is told and what it reports.
pub trait Runner {
    fn name(&self) -> &'static str;

    /// Its own part of a command as people type it. `None` if that runs something else.
    fn arguments(&self, command: &[String]) -> Option<Vec<String>>;

    fn launch(&self, workplace: &Workplace, arguments: &[String]) -> Launch;

    /// What compiles the project, in a language whose builds cannot be made to take probes.
    fn assembler(&self) -> Option<&dyn Assembler> {
        None
    }
}

/// A project as its own build has left it.
pub struct Inventory<'a> {
    pub original: &'a Path,
    /// A copy with no probes, which stays as long as any other.
    pub plain: &'a Path,
    /// All of that copy's files, from its root.
    pub files: &'a [PathBuf],
    /// What [`Runner::arguments`] made of the test command.
    pub arguments: &'a [String],
    pub is_test_code: &'a dyn Fn(&Path) -> bool,
    /// What a shell command prints in that copy.
    pub ask: &'a dyn Fn(&str) -> Option<String>,
}

/// Compiles each copy of a project in one resident compiler.
pub trait Assembler: Sync {
    /// The words that end every request; or what stands in the way, for the user.
    fn layout(&self, inventory: &Inventory) -> Result<Vec<String>, String>;

    fn resident(&self, compiler: &Path, runtime: &Path) -> Launch;

    /// The first words of a request to compile one copy: with no variant, plainly.
    fn request(&self, workplace: &Workplace, plain: &Path, variant: Option<Variant>) -> Vec<String>;
}
