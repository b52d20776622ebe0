//! One program and its tests, from the flags that name them to a diagnosis.

use std::path::PathBuf;

use anyhow::Result;
use clap::ValueHint;
use faultlens_core::{Diagnosis, Program};
use faultlens_engine::Progress;

use crate::flags::{self, RunFlags, Words};

#[derive(clap::Args, Clone)]
pub struct Job {
    /// The source file
    #[arg(value_hint = ValueHint::FilePath)]
    pub path: PathBuf,
    /// A folder of NAME.in and NAME.out files, or a problem package [default: found beside PATH]
    #[arg(long, value_name = "DIR", value_hint = ValueHint::AnyPath, help_heading = "Tests")]
    pub tests: Option<PathBuf>,
    /// One input with no expected output, to explain a crash or a hang
    #[arg(long, value_name = "FILE", conflicts_with = "tests", help_heading = "Tests")]
    pub input: Option<PathBuf>,
    /// A correct solution, or a folder of them
    #[arg(long, value_name = "FILE|DIR", help_heading = "Tests")]
    pub reference: Vec<PathBuf>,
    /// A command that prints an input, on which to compare the program with the reference
    #[arg(long, value_name = "CMD", value_parser = flags::command, help_heading = "Tests")]
    pub generator: Option<Words>,
    /// Save made-up failing tests in this folder; nothing there is overwritten
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath, help_heading = "Tests")]
    pub save_tests: Option<PathBuf>,
    /// A program that judges the output, for problems with several right answers
    #[arg(long, value_name = "CMD", value_parser = flags::command, help_heading = "Tests")]
    pub checker: Option<Words>,
    #[command(flatten)]
    pub flags: RunFlags,
}

impl Job {
    pub fn run(&self, _progress: &dyn Progress) -> Result<(Program, Diagnosis)> {
        let _options = self.flags.options();
        anyhow::bail!("the engine cannot run programs yet")
    }
}
