//! How a project is built and tested: as its settings say, or else as its files suggest.

use anyhow::{Context, Result, bail, ensure};
use faultlens_lang::Projects;

use super::settings::FILE;
use super::{Folder, cmake, make};
use crate::suite::has_answered_tests;
use crate::{Suite, SuiteOptions};

/// Runs a command in a copy of the project. What it printed, if it succeeded.
pub type Ask<'a> = &'a dyn Fn(&str) -> Result<Option<String>>;

pub struct Plan {
    /// For the shell.
    pub build: String,
    pub testing: Testing,
}

pub enum Testing {
    /// The built program is given inputs, and its outputs are compared.
    Outputs,
    /// Names, each with a command that succeeds if the test passes.
    Commands(Vec<(String, String)>),
    /// CTest lists them, once the project is built.
    Ctest,
    /// The language's test runner lists them. It gets these arguments.
    Runner(Vec<String>),
}

/// The tests of input and output that were named, or that lie in a usual place.
pub fn given_tests(folder: &Folder, support: &dyn Projects, options: &SuiteOptions) -> Result<Option<Suite>> {
    let (settings, is_named) = (&folder.settings, options.tests.is_some() || options.input.is_some());
    if support.runner().is_some() {
        ensure!(
            !is_named && settings.tests.is_none(),
            "for tests of input and output in this language, name the program's main file, not its folder"
        );
        return Ok(None);
    }
    let usual = ["tests", "test"].iter().map(|name| folder.shown.join(name));
    let usual = usual.filter(|_| settings.test.is_none()).find(|path| has_answered_tests(path));
    let tests = match settings.tests.as_ref().map(|tests| folder.shown.join(tests)).or(usual) {
        _ if is_named => options.tests.clone(),
        None => return Ok(None),
        found => found,
    };
    Suite::load(&folder.shown.join(FILE), &SuiteOptions { tests, ..options.clone() }).map(Some)
}

impl Plan {
    pub fn new(folder: &Folder, support: &dyn Projects, has_outputs: bool, ask: Ask) -> Result<Self> {
        let (settings, shown) = (&folder.settings, folder.shown.display());
        let commands = settings.test.as_ref().map(|test| test.named());
        if let Some(runner) = support.runner() {
            let arguments = match commands.as_deref() {
                None => Some(Vec::new()),
                Some([(_, command)]) => shlex::split(command).and_then(|words| runner.arguments(&words)),
                Some(_) => None,
            };
            let wrong = || format!("`test` in {FILE} must be one command that runs {}", runner.name());
            let testing = Testing::Runner(arguments.with_context(wrong)?);
            return Ok(Self { build: settings.build.clone().unwrap_or_default(), testing });
        }
        let given = if has_outputs { Some(Testing::Outputs) } else { commands.map(Testing::Commands) };
        let has_makefile = make::FILES.iter().any(|name| folder.has(name));
        let (build, testing) = if folder.has(cmake::FILE) && (settings.build.is_none() || !has_makefile) {
            (cmake::BUILD.to_owned(), given.or(Some(Testing::Ctest)))
        } else if !has_makefile {
            ensure!(
                settings.build.is_some(),
                "{shown} has no Makefile or CMakeLists.txt; set `build` in {FILE}, or name a source file"
            );
            (String::new(), given)
        } else if given.is_some() {
            (make::BUILD.to_owned(), given)
        } else {
            let found = make::find_tests(settings.build.as_deref(), ask)?;
            return found.with_context(|| no_tests(folder));
        };
        let Some(testing) = testing else { bail!(no_tests(folder)) };
        Ok(Self { build: settings.build.clone().unwrap_or(build), testing })
    }
}

pub fn no_tests(folder: &Folder) -> String {
    format!(
        "found no tests in {}; set `test` in {FILE} to a command that fails when a test does, \
         or put NAME.in and NAME.out files in a folder named tests",
        folder.shown.display()
    )
}
