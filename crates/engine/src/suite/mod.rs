//! Tests, and the rules by which outputs are judged.

mod comparison;
mod cph;
mod folder;
mod package;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use bstr::BString;
use faultlens_core::Input;

pub use comparison::{Comparison, Spacing};
pub(crate) use folder::has_answered_tests;

use crate::files::{Reader, folder_of, has_extension};

/// Folders that hold tests, as people name them beside a source file.
const USUAL_FOLDERS: &[&str] = &["tests", "test", "Tests", "Test", "TESTS"];
const MAX_TESTS: usize = 100_000;
/// Linux refuses a longer argument.
const MAX_ARGUMENT_KILOBYTES: usize = 127;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Test {
    pub name: String,
    pub input: Input,
    /// Without it, a program passes unless it crashes or hangs.
    pub expected: Option<BString>,
    pub made_up: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Suite {
    pub tests: Vec<Test>,
    /// Whether each test is one word, a command or a test's name, that says by how it ends whether it passed.
    pub checks_itself: bool,
    pub comparison: Comparison,
    /// A program that judges outputs in place of `comparison`: a source file, a folder or an executable.
    pub checker: Option<PathBuf>,
    /// Programs that must all accept an input for it to be well formed.
    pub input_validators: Vec<PathBuf>,
    pub time_limit: Option<Duration>,
    pub memory_limit: Option<u64>,
    /// Correct solutions that came with the tests.
    pub references: Vec<PathBuf>,
    /// By test name, from a problem package.
    pub rules: BTreeMap<String, Rules>,
}

/// What a problem package says about one test.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Rules {
    pub comparison: Comparison,
    pub checker_arguments: Vec<String>,
    /// One list for each of [`Suite::input_validators`].
    pub validator_arguments: Vec<Vec<String>>,
}

#[derive(Clone, Debug, Default)]
pub struct SuiteOptions {
    /// A tests folder, a problem package or a `.prob` file. Looked for beside the source if unset.
    pub tests: Option<PathBuf>,
    /// One input with no expected output, in place of tests.
    pub input: Option<PathBuf>,
    pub float_tolerance: Option<f64>,
    pub checker: Option<PathBuf>,
    /// Whether a correct program will supply expected outputs that are missing.
    pub has_reference: bool,
}

impl Suite {
    pub fn load(source: &Path, options: &SuiteOptions) -> Result<Self> {
        let mut suite = match (&options.input, &options.tests) {
            (Some(_), Some(_)) => bail!("give either --tests or --input, not both"),
            (Some(input), None) => {
                let name = input.file_stem().unwrap_or_default().to_string_lossy().into_owned();
                let input = Input { stdin: Reader::for_tests().text(input)?, ..Input::default() };
                Self { tests: vec![Test { name, input, ..Test::default() }], ..Self::default() }
            }
            (None, tests) => {
                let place = tests.clone().map_or_else(|| find_beside(source), Ok)?;
                Self::load_from(&place, source, options.has_reference)?
            }
        };
        if let Some(tolerance) = options.float_tolerance {
            suite.set_tolerance(tolerance)?;
        }
        if let Some(checker) = &options.checker {
            ensure!(checker.exists(), "the checker {} does not exist", checker.display());
            suite.checker = Some(checker.clone());
        }
        Ok(suite)
    }

    /// Accepts numbers within `tolerance`, in every test.
    pub fn set_tolerance(&mut self, tolerance: f64) -> Result<()> {
        ensure!(
            tolerance >= 0.0 && tolerance.is_finite(),
            "--float-tolerance must be 0 or more, such as 1e-6"
        );
        let of_tests = self.rules.values_mut().map(|rules| &mut rules.comparison);
        for comparison in of_tests.chain([&mut self.comparison]) {
            *comparison = comparison.with_tolerance(tolerance);
        }
        Ok(())
    }

    /// Whether passing `test` says more than that the program ran to its end.
    pub fn knows_answer(&self, test: &Test) -> bool {
        self.checks_itself || test.expected.is_some()
    }

    /// How `test` is compared. In a problem package this can differ from one group of tests to the next.
    pub fn comparison_for(&self, test: &Test) -> &Comparison {
        self.rules.get(&test.name).map_or(&self.comparison, |rules| &rules.comparison)
    }

    /// The rules for `test`. A test that was made up has those of the last given one.
    pub(crate) fn rules_for(&self, test: &Test) -> Option<&Rules> {
        self.rules.get(&test.name).or(self.rules.values().next_back())
    }

    fn load_from(place: &Path, source: &Path, has_reference: bool) -> Result<Self> {
        let shown = place.display();
        ensure!(
            place.exists(),
            "{shown} does not exist; give --tests a folder of NAME.in and NAME.out files"
        );
        let suite = if package::is_package(place) {
            package::load(place, source)?
        } else if place.is_dir() {
            Self { tests: folder::load(place, "", &mut Reader::for_tests())?, ..Self::default() }
        } else if has_extension(place, "prob") {
            cph::load(place)?
        } else {
            bail!(
                "{shown} is a file; give --tests the folder that holds the tests, or use --input for one input"
            )
        };
        ensure!(
            !suite.tests.is_empty(),
            "no tests in {shown}; a test is a pair of files, NAME.in and NAME.out"
        );
        ensure!(suite.tests.len() <= MAX_TESTS, "{shown} holds over {MAX_TESTS} tests; name a part of them");
        let unanswered = suite.tests.iter().find(|test| test.expected.is_none());
        if let Some(Test { name, .. }) = unanswered.filter(|_| !has_reference && suite.references.is_empty())
        {
            bail!(
                "test {name} in {shown} has no expected output; add it ({name}.out), or name a correct program with --reference"
            );
        }
        Ok(suite)
    }
}

/// A test's arguments, from text quoted as in a shell.
pub fn split_arguments(text: &[u8]) -> Result<Vec<BString>> {
    ensure!(text.len() <= MAX_ARGUMENT_KILOBYTES << 10, "they are over {MAX_ARGUMENT_KILOBYTES} KB long");
    let words = shlex::bytes::split(text).filter(|_| !text.contains(&0));
    Ok(words.context("they have an unclosed quote or a zero byte")?.into_iter().map(BString::from).collect())
}

/// What belongs to this very file comes before what its folder shares.
fn find_beside(source: &Path) -> Result<PathBuf> {
    let folder = folder_of(source);
    let usual = || USUAL_FOLDERS.iter().map(|name| folder.join(name)).find(|path| folder::has_tests(path));
    let package = || package::around(source);
    let loose = || folder::has_loose_tests(folder).then(|| folder.to_owned());
    match cph::find(source).or_else(usual).or_else(package).or_else(loose) {
        Some(place) => Ok(place),
        None => bail!(
            "no tests found for {}; put NAME.in and NAME.out files in {}, or name their folder with --tests",
            source.display(),
            folder.join(USUAL_FOLDERS[0]).display()
        ),
    }
}
