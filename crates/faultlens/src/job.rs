//! From the flags that name a program and its tests to a diagnosis.

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::ValueHint;
use faultlens_core::{Diagnosis, Program};
use faultlens_engine::{self as engine, Observations, Options, Progress, Suite, SuiteOptions};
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
        let options = SuiteOptions {
            tests: self.tests.tests.clone(),
            input: input.map(Path::to_owned),
            float_tolerance: self.run.float_tolerance,
            checker: self.tests.checker.clone(),
            has_reference: !self.tests.reference.is_empty(),
        };
        Suite::load(source, &options)
    }

    pub fn options(&self, language: &dyn Language) -> Result<Options> {
        let mut options = self.run.options();
        options.generator = self.tests.generator.clone().map(|command| command.0);
        for path in &self.tests.reference {
            options.references.extend(engine::load_references(path, language)?);
        }
        Ok(options)
    }
}

/// One program to diagnose.
#[derive(clap::Args, Clone)]
pub struct Job {
    /// The source file
    #[arg(value_hint = ValueHint::FilePath)]
    pub path: PathBuf,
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

/// All that a job reads from disk.
#[derive(Clone)]
pub struct Inputs {
    pub program: Program,
    pub language: &'static dyn Language,
    pub suite: Suite,
    pub options: Options,
}

impl Job {
    pub fn load(&self) -> Result<Inputs> {
        let (program, language) = engine::load_program(&self.path)?;
        let suite = self.setup.suite(&self.path, self.input.as_deref())?;
        self.save_tests.as_deref().map(saved_tests::check_folder).transpose()?;
        if let Some(path) = &self.record {
            output_file::check(path, "a recording", Observations::is_recording)?;
        }
        Ok(Inputs { program, language, suite, options: self.setup.options(language)? })
    }

    /// Takes `progress` in order to end it before anything is printed.
    pub fn run(&self, inputs: Inputs, progress: impl Progress) -> Result<(Program, Diagnosis)> {
        let Inputs { program, language, suite, options } = inputs;
        let observations = engine::observe(language, &program, suite, &options, &progress)?;
        drop(progress);
        self.record.as_deref().map(|path| observations.save(path)).transpose()?;
        if let Some(folder) = &self.save_tests {
            for test in observations.made_up_tests() {
                let path = saved_tests::save(folder, test)?;
                terminal::say(&format!("a made-up test is in {}", path.display()));
            }
        }
        Ok((program, engine::diagnose(&observations, &options.ranker)))
    }
}
