//! Runs the faulty programs of a data folder once, and keeps what was seen.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result};
use faultlens_core::{Program, Verdict};
use faultlens_engine::rank::changed_lines;
use faultlens_engine::{Effort, Observations, Options, Silent, Suite, SuiteOptions, load_program, observe};
use faultlens_lang::Language;
use faultlens_model::random::Random;

use crate::data::{Case, DataFolder, Kind, Side};
use crate::ranking::planting::plant;
use crate::ranking::recordings::{Slot, Truth};

/// So many faults are tried in one program, in search of one that fails a test.
const ATTEMPTS: usize = 6;

/// Record the faulty programs of a data folder, for the other ranker commands; an interrupted run resumes
#[derive(clap::Args)]
pub struct Args {
    data: PathBuf,
    /// The folder of recordings; its name is the data set's name in tables
    #[arg(long, short)]
    output: PathBuf,
    #[arg(long, value_enum, default_value = "train")]
    split: Side,
    /// Only so many programs, chosen at random
    #[arg(long, value_name = "N")]
    sample: Option<usize>,
    /// Plant a fault in each accepted or fixed program, in place of using the real faults
    #[arg(long, conflicts_with = "split")]
    plant: bool,
    /// Search as `--effort quick` does
    #[arg(long)]
    quick: bool,
    /// Seconds of CPU time for one test
    #[arg(long)]
    time_limit: Option<f64>,
    #[arg(long, short)]
    jobs: Option<usize>,
}

pub fn run(args: Args) -> Result<()> {
    let data = DataFolder::read(&args.data)?;
    let options = Options {
        effort: if args.quick { Effort::Quick } else { Effort::Normal },
        time_limit: args.time_limit.map(Duration::try_from_secs_f64).transpose()?,
        jobs: args.jobs,
        ignore_exit_code: true,
        ..Options::default()
    };
    std::fs::create_dir_all(&args.output)?;
    let kinds: &[Kind] = if args.plant { &[Kind::Accepted, Kind::Faulty] } else { &[Kind::Faulty] };
    let mut cases: Vec<&Case> = data.select(args.split, kinds).collect();
    Random::new(1).shuffle(&mut cases);
    cases.truncate(args.sample.unwrap_or(usize::MAX));
    for (case, number) in cases.into_iter().zip(1..) {
        let name = case.file.strip_prefix(&data.root)?.to_string_lossy().replace('/', "+");
        let slot = Slot::new(&args.output, &format!("{}{name}", if args.plant { "planted+" } else { "" }));
        if slot.is_filled() {
            continue;
        }
        eprintln!("{number} {name}");
        let (program, language) =
            load_program(case.fixed.as_ref().filter(|_| args.plant).unwrap_or(&case.file))?;
        let tests = Some(data.root.join(&case.problem).join("tests"));
        let suite = Suite::load(&case.file, &SuiteOptions { tests, ..SuiteOptions::default() })?;
        let run = |program: &Program| {
            observe(language, program, suite.clone(), &options, &Silent).with_context(|| name.clone())
        };
        let found = match args.plant {
            true => planted(language, &program, Random::new(number), run)?,
            false => Some((run(&program)?, case.lines.clone())),
        };
        if let Some((seen, lines)) = found {
            let (problem, split) = (case.problem.clone(), case.split);
            slot.fill(&seen, &Truth { problem, split, lines, is_planted: args.plant })?;
        }
    }
    Ok(())
}

fn planted(
    language: &dyn Language,
    correct: &Program,
    mut random: Random,
    run: impl Fn(&Program) -> Result<Observations>,
) -> Result<Option<(Observations, Vec<u32>)>> {
    for faulty in (0..ATTEMPTS).filter_map(|_| plant(language, correct, &mut random)) {
        let lines = changed_lines(language, &faulty, correct);
        if lines.is_empty() || faulty.files[1..] != correct.files[1..] {
            continue;
        }
        let seen = run(&faulty)?;
        if !matches!(seen.verdict(), Verdict::Accepted | Verdict::CompileError) {
            return Ok(Some((seen, lines.iter().map(|line| line.number).collect())));
        }
    }
    Ok(None)
}
