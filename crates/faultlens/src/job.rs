//! From the flags that name a program and its tests to a diagnosis.

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::ValueHint;
use faultlens_core::{Diagnosis, Program};
use faultlens_engine::{
    self as engine, Formula, Observations, Options, Progress, Project, Ranker, Suite, SuiteOptions,
};
use faultlens_lang::Language;

use crate::flags::{RunFlags, TestFlags};
use crate::{output_file, saved_tests, terminal};

/// How to test any program.
#[derive(clap::Args, Clone)]
pub struct Setup {
    #[command(flatten)]
    pub tests: TestFlags,
    #[command(flatten)]
    pub run: RunFlags,
}

impl Setup {
    /// The tests of the program at `source`, or else the one `input`.
    pub fn suite(&self, source: &Path, input: Option<&Path>) -> Result<Suite> {
        Suite::load(source, &self.suite_options(input))
    }

    fn suite_options(&self, input: Option<&Path>) -> SuiteOptions {
        SuiteOptions {
            tests: self.tests.tests.clone(),
            input: input.map(Path::to_owned),
            float_tolerance: self.run.float_tolerance,
            checker: self.tests.checker.clone(),
            has_reference: !self.tests.reference.is_empty(),
        }
    }

    /// All but the references, which depend on the language.
    pub fn common_options(&self) -> Options {
        Options { generator: self.tests.generator.clone().map(|command| command.0), ..self.run.options() }
    }

    pub fn options(&self, language: &dyn Language) -> Result<Options> {
        let mut options = self.common_options();
        for path in &self.tests.reference {
            options.references.extend(engine::load_references(path, language)?);
        }
        Ok(options)
    }
}

/// One program or project to diagnose.
#[derive(clap::Args, Clone)]
pub struct Job {
    /// The source file, or the project's folder
    #[arg(value_hint = ValueHint::AnyPath)]
    pub path: PathBuf,
    /// Run nothing, and rank from each test's coverage: LCOV files or GZoltar's matrix.txt
    #[arg(long, value_name = "FILE|DIR", conflicts_with_all = ["tests", "input", "reference"], help_heading = "Tests")]
    pub coverage: Vec<PathBuf>,
    /// The results of those tests, in JUnit XML [default: found among the coverage]
    #[arg(long, value_name = "FILE|DIR", requires = "coverage", help_heading = "Tests")]
    pub junit: Vec<PathBuf>,
    /// One input with no expected output, to explain a crash or a hang
    #[arg(long, value_name = "FILE", conflicts_with = "tests", help_heading = "Tests")]
    pub input: Option<PathBuf>,
    /// Save made-up failing tests in this folder; nothing there is overwritten
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath, help_heading = "Tests")]
    pub save_tests: Option<PathBuf>,
    /// Save all that was observed, source and tests included, for `faultlens rank`
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub record: Option<PathBuf>,
    #[command(flatten)]
    pub setup: Setup,
}

/// One program, with all that is needed to test it.
#[derive(Clone)]
pub struct Inputs {
    pub program: Program,
    pub language: &'static dyn Language,
    pub suite: Suite,
    pub options: Options,
}

/// All that a job reads from disk.
#[derive(Clone)]
pub enum Subject {
    Program(Inputs),
    Project(Project, Options),
    Coverage(Observations),
}

impl PartialEq for Subject {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Program(one), Self::Program(other)) => {
                (&one.program, &one.suite, &one.options.references)
                    == (&other.program, &other.suite, &other.options.references)
            }
            (Self::Project(one, _), Self::Project(other, _)) => one == other,
            (Self::Coverage(one), Self::Coverage(other)) => one == other,
            _ => false,
        }
    }
}

impl Job {
    pub fn load(&self) -> Result<Subject> {
        let (path, setup, input) = (&self.path, &self.setup, self.input.as_deref());
        let subject = if !self.coverage.is_empty() {
            Subject::Coverage(engine::observe_coverage(path, &self.coverage, &self.junit)?)
        } else if path.is_dir() {
            let project = Project::load(path, &setup.suite_options(input))?;
            let options = setup.options(project.language)?;
            Subject::Project(project, options)
        } else {
            let (program, language) = engine::load_program(path)?;
            let suite = setup.suite(path, input)?;
            Subject::Program(Inputs { program, language, suite, options: setup.options(language)? })
        };
        self.save_tests.as_deref().map(saved_tests::check_folder).transpose()?;
        if let Some(path) = &self.record {
            output_file::check(path, "a recording", Observations::is_recording)?;
        }
        Ok(subject)
    }

    /// Takes `progress` in order to end it before anything is printed.
    pub fn run(&self, subject: Subject, progress: impl Progress) -> Result<(Program, Diagnosis)> {
        let mut ranker = self.setup.run.ranking.ranker.clone();
        let observations = match subject {
            Subject::Program(Inputs { program, language, suite, options }) => {
                engine::observe(language, &program, suite, &options, &progress)?
            }
            Subject::Project(project, options) => engine::observe_project(&project, &options, &progress)?,
            Subject::Coverage(observations) => {
                // The default ranker has never seen lines without their syntax.
                if matches!(ranker, Ranker::Abnr) {
                    ranker = Ranker::Formula(Formula::Ochiai);
                }
                observations
            }
        };
        drop(progress);
        self.record.as_deref().map(|path| observations.save(path)).transpose()?;
        if let Some(folder) = &self.save_tests {
            for test in observations.made_up_tests() {
                let path = saved_tests::save(folder, test)?;
                terminal::say(&format!("a made-up test is in {}", path.display()));
            }
        }
        let diagnosis = engine::diagnose(&observations, &ranker);
        Ok((observations.program, diagnosis))
    }
}
