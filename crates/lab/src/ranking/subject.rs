//! A case of a data folder, ready to run: one program with its tests, or a project.

use std::path::Path;

use anyhow::{Context, Result};
use faultlens_core::Program;
use faultlens_engine::{
    Observations, Options, Project, Silent, Suite, SuiteOptions, load_program, normalised, observe,
    observe_project,
};
use faultlens_lang::Language;

pub enum Subject {
    File { language: &'static dyn Language, program: Program, suite: Box<Suite> },
    Project(Box<Project>),
}

impl Subject {
    /// A project has its own tests if there is no folder `tests`.
    pub fn load(path: &Path, tests: &Path) -> Result<Self> {
        let tests = (tests.is_dir() || !path.is_dir()).then(|| tests.to_owned());
        let options = SuiteOptions { tests, ..SuiteOptions::default() };
        if path.is_dir() {
            return Ok(Self::Project(Project::load(path, &options)?.into()));
        }
        let (program, language) = load_program(path)?;
        Ok(Self::File { language, program, suite: Suite::load(path, &options)?.into() })
    }

    pub fn language(&self) -> &'static dyn Language {
        match self {
            Self::File { language, .. } => *language,
            Self::Project(project) => project.language,
        }
    }

    pub fn program(&self) -> &Program {
        match self {
            Self::File { program, .. } => program,
            Self::Project(project) => &project.program,
        }
    }

    /// Whether a fault may be planted in `file`.
    pub fn is_under_test(&self, file: u32) -> bool {
        match self {
            Self::File { .. } => file == 0,
            Self::Project(project) => !project.test_files.contains(&file),
        }
    }

    pub fn file_number(&self, path: &Path) -> Result<u32> {
        let mut paths = self.program().files.iter().map(|file| normalised(file.path.as_ref()));
        let number = paths.position(|its| its == normalised(path));
        Ok(number.with_context(|| format!("{} is none of the sources", path.display()))? as u32)
    }

    /// With `program` in place of its own.
    pub fn observe(&self, program: &Program, options: &Options) -> Result<Observations> {
        match self {
            Self::File { language, suite, .. } => {
                observe(*language, program, Suite::clone(suite), options, &Silent)
            }
            Self::Project(project) => {
                let mut project = project.clone();
                project.program = program.clone();
                observe_project(&project, options, &Silent)
            }
        }
    }
}
