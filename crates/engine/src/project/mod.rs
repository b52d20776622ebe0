//! A program of many files with its own build and tests. `docs/projects.md` is the manual.

mod assembly;
mod cmake;
mod folder;
mod make;
mod names;
mod plan;
mod runner;
mod settings;
mod tree;
mod workshop;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use faultlens_core::Program;
use faultlens_lang::{LANGUAGES, Language, Projects, language_of};

pub(crate) use folder::Folder;
pub(crate) use names::Names;
pub(crate) use tree::Tree;
pub(crate) use workshop::Workshop;

use crate::{Suite, SuiteOptions};

/// A larger file of test code is a framework, and not worth tracing.
const LARGEST_TEST_FILE: u64 = 128 << 10;

/// All that is read of a project before it is built.
#[derive(Clone)]
pub struct Project {
    pub language: &'static dyn Language,
    /// The code under test, then the test code.
    pub program: Program,
    pub test_files: Vec<u32>,
    /// Tests of input and output, if that is how it is tested.
    pub(crate) suite: Option<Suite>,
    folder: Folder,
    support: &'static dyn Projects,
}

impl PartialEq for Project {
    fn eq(&self, other: &Self) -> bool {
        (&self.program, &self.suite, &self.folder) == (&other.program, &other.suite, &other.folder)
    }
}

impl Project {
    pub fn load(root: &Path, options: &SuiteOptions) -> Result<Self> {
        let folder = Folder::open(root)?;
        let mut names = folder.files()?;
        names.retain(|name| is_wanted(&folder, name));
        let (language, support) = choose_language(&folder, &names).with_context(|| {
            let known = LANGUAGES.iter().filter(|it| it.projects().is_some());
            format!(
                "{} holds no project that faultlens can build ({}); for any other, give --coverage",
                root.display(),
                known.map(|it| it.name()).collect::<Vec<_>>().join(", ")
            )
        })?;
        names.retain(|name| support.is_source(name));
        // A language tells its dialect by the first file.
        names.sort_by_cached_key(|name| (!is_in(language, name), folder.is_test_code(name)));
        let (program, mut test_files) = (folder.program(&names)?, folder.test_files(&names));
        if folder.settings.test_code.is_none() {
            let is_test =
                |at: &u32| test_files.contains(at) || support.holds_tests(&program.files[*at as usize].text);
            let all: Vec<u32> = (0..names.len() as u32).filter(is_test).collect();
            test_files = if all.len() < names.len() { all } else { test_files };
        }
        let suite = plan::given_tests(&folder, support, options)?;
        Ok(Self { language, program, test_files, suite, folder, support })
    }

    /// Commands may share files, so they run one at a time unless the settings say otherwise.
    pub(crate) fn allows_threads(&self) -> bool {
        self.suite.is_some() || self.folder.settings.parallel
    }
}

fn is_wanted(folder: &Folder, name: &Path) -> bool {
    if folder.is_test_code(name) {
        let is_small = folder.real.join(name).metadata().is_ok_and(|file| file.len() <= LARGEST_TEST_FILE);
        return is_small && !names::is_foreign(name);
    }
    match &folder.settings.sources {
        Some(listed) => listed.iter().any(|path| name.starts_with(path)),
        None => {
            !names::is_foreign(name) && !name.iter().any(|part| part.as_encoded_bytes().starts_with(b"."))
        }
    }
}

fn is_in(language: &dyn Language, name: &Path) -> bool {
    language_of(name).is_some_and(|its| its.name() == language.name())
}

/// Of the languages with a file here, the one that has most of the code under test, and then of all code.
fn choose_language(
    folder: &Folder,
    names: &[PathBuf],
) -> Option<(&'static dyn Language, &'static dyn Projects)> {
    let present = LANGUAGES.iter().rev().filter(|language| names.iter().any(|name| is_in(**language, name)));
    present.filter_map(|language| Some((*language, language.projects()?))).max_by_key(
        |(language, support)| {
            let is_own = |name: &Path| {
                is_in(*language, name) || language_of(name).is_none() && support.is_source(name)
            };
            let read = || names.iter().filter(|name| is_own(name));
            (read().filter(|name| !folder.is_test_code(name)).count(), read().count())
        },
    )
}
