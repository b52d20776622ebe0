//! `faultlens check`

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::ValueHint;
use faultlens_core::{Diagnosis, Program};
use faultlens_engine::check::Rule;
use faultlens_engine::{self as engine, CheckOptions, Checker, Event, Progress};
use faultlens_lang::language_of;
use rayon::prelude::*;

use crate::Status;
use crate::flags::{AnalysisFlags, FormatFlag};
use crate::report::{self, Report};
use crate::terminal::{self, ProgressBar};

const EXAMPLES: &str = "\
Examples:
  faultlens check sort.c                        look for errors, and mend a compile error
  faultlens check src --cflags -Iinclude        check every source file below src
  faultlens check sort.c --model sort.model     use a model from `faultlens train`";

/// Look for errors in the text, with no tests and no run
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Source files, or folders of them
    #[arg(required = true, value_name = "PATH", value_hint = ValueHint::AnyPath)]
    paths: Vec<PathBuf>,
    /// How to reach the verdict
    #[arg(long, value_enum, default_value_t = RuleName::Calibrated)]
    rule: RuleName,
    /// Judge by the model alone
    #[arg(long, conflicts_with_all = ["compiler", "cflags"])]
    no_compiler: bool,
    #[command(flatten)]
    format: FormatFlag,
    #[command(flatten)]
    analysis: AnalysisFlags,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum RuleName {
    /// Weigh the model and the compiler, with few false alarms
    Calibrated,
    /// Incorrect if a word's chance is under 0.1 and another's is over 0.9; many false alarms
    Paper,
}

pub fn run(args: Args) -> Result<Status> {
    let mut files = Vec::new();
    for path in &args.paths {
        let found = engine::source_files(path)?;
        ensure!(!found.is_empty(), "{} holds no source file in a known language", path.display());
        files.extend(found);
    }
    let (mut checked, mut failures) = (Vec::new(), Vec::new());
    for outcome in args.check_all(&files)? {
        match outcome {
            Ok(done) => checked.push(done),
            Err(error) => failures.push(error),
        }
    }
    if !checked.is_empty() {
        let reports: Vec<_> =
            checked.iter().map(|(program, diagnosis)| Report::new(program, diagnosis)).collect();
        report::print(args.format.format, &reports)?;
    }
    // One file that cannot be read does not keep the others from being reported.
    let last = failures.pop();
    failures.iter().for_each(terminal::print_error);
    let is_good = checked.iter().all(|(_, diagnosis)| diagnosis.verdict.is_good());
    last.map_or(Ok(if is_good { Status::NothingWrong } else { Status::FaultFound }), Err)
}

impl Args {
    fn check_all(&self, files: &[PathBuf]) -> Result<Vec<Result<(Program, Diagnosis)>>> {
        let mut checkers = BTreeMap::new();
        for language in files.iter().filter_map(|file| language_of(file)) {
            if let Entry::Vacant(entry) = checkers.entry(language.name()) {
                entry.insert(Checker::new(language, self.analysis.model.as_deref())?);
            }
        }
        let rule = match self.rule {
            RuleName::Calibrated => Rule::Calibrated,
            RuleName::Paper => Rule::Paper,
        };
        let (options, how) =
            (self.analysis.options(), CheckOptions { rule, without_compiler: self.no_compiler });
        let progress = ProgressBar::new();
        progress.event(Event::Stage { name: "checking", total: Some(files.len() as u64) });
        let check = |file: &Path| {
            progress.check()?;
            let (program, language) = engine::load_program(file)?;
            let diagnosis = checkers[language.name()].check(&program, &options, &how, &progress);
            progress.event(Event::Advanced(1));
            Ok((
                program,
                diagnosis.map_err(|error| error.context(format!("cannot check {}", file.display())))?,
            ))
        };
        let threads = rayon::ThreadPoolBuilder::new()
            .num_threads(options.jobs.unwrap_or(if files.len() == 1 { 1 } else { 0 }));
        Ok(threads.build()?.install(|| files.par_iter().map(|file| check(file)).collect()))
    }
}
