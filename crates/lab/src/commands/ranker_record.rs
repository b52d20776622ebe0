//! Runs the faulty programs of a data folder once, and keeps what was seen.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use faultlens_core::{Line, Verdict};
use faultlens_engine::{Effort, Observations, Options};
use faultlens_model::random::Random;

use crate::data::{Case, DataFolder, Kind, Side};
use crate::ranking::planting::{Planted, plant};
use crate::ranking::recordings::{Slot, Truth};
use crate::ranking::subject::Subject;

/// So many faults are tried in one program, in search of one that fails a test.
const ATTEMPTS: usize = 6;

/// Record the faulty programs or projects of a data folder, for the other ranker commands; an interrupted run resumes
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
    #[arg(long)]
    plant: bool,
    /// Plant so many in each, one at a time
    #[arg(long, value_name = "N", default_value_t = 1, requires = "plant")]
    faults: usize,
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
    cases.retain(|case| !args.plant || case.kind == Kind::Accepted || case.fixed.is_some());
    Random::new(1).shuffle(&mut cases);
    cases.truncate(args.sample.unwrap_or(usize::MAX));
    let mut is_correct: BTreeMap<&PathBuf, bool> = BTreeMap::new();
    let rounds = (0..args.faults).flat_map(|round| cases.iter().map(move |case| (*case, round)));
    for ((case, round), number) in rounds.zip(1..) {
        let mut name = case.file.strip_prefix(&data.root)?.to_string_lossy().replace('/', "+");
        if args.plant {
            name = format!("planted+{name}{}", if round > 0 { format!("+{round}") } else { String::new() });
        }
        let slot = Slot::new(&args.output, &name);
        if slot.is_filled() {
            continue;
        }
        let path = case.fixed.as_ref().filter(|_| args.plant).unwrap_or(&case.file);
        let (subject, start) = (Subject::load(path, &data.tests(case))?, Instant::now());
        if args.plant && !is_correct.contains_key(path) {
            let seen = subject.observe(subject.program(), &options).with_context(|| name.clone())?;
            is_correct.insert(path, seen.verdict() == Verdict::Accepted);
        }
        if args.plant && !is_correct[path] {
            eprintln!("{number} {name}: left out, since it fails a test with no fault planted");
            continue;
        }
        // The two sides of one program must not get the same faults.
        let random = Random::new(number + ((case.split as u64) << 32));
        let found = match args.plant {
            true => planted(&subject, random, &options),
            false => labelled(&subject, case, &options).map(Some),
        };
        let found = found.with_context(|| name.clone())?;
        let outcome = if found.is_some() { "" } else { ": no planted fault failed a test" };
        eprintln!("{number} {name}, {:.1} s{outcome}", start.elapsed().as_secs_f64());
        if let Some((seen, lines)) = found {
            let (problem, split) = (case.problem.clone(), case.split);
            let file = lines.first().map_or(0, |line| line.file);
            let lines = lines.iter().map(|line| line.number).collect();
            slot.fill(&seen, &Truth { problem, split, file, lines, is_planted: args.plant })?;
        }
    }
    Ok(())
}

fn labelled(subject: &Subject, case: &Case, options: &Options) -> Result<(Observations, Vec<Line>)> {
    ensure!(case.faulty_file.is_some() || !case.file.is_dir(), "a project needs a `faulty_file`");
    let file = case.faulty_file.as_ref().map_or(Ok(0), |name| subject.file_number(&case.file.join(name)))?;
    let lines = case.lines.iter().map(|&number| Line { file, number }).collect();
    Ok((subject.observe(subject.program(), options)?, lines))
}

fn planted(
    subject: &Subject,
    mut random: Random,
    options: &Options,
) -> Result<Option<(Observations, Vec<Line>)>> {
    let may_change = |file| subject.is_under_test(file);
    let attempt = |_| plant(subject.language(), subject.program(), may_change, &mut random);
    for Planted { program, lines } in (0..ATTEMPTS).filter_map(attempt) {
        let seen = match subject.observe(&program, options) {
            Ok(seen) => seen,
            // A project whose build fails with no place named, as at linking, is an error and no verdict.
            Err(_) if subject.observe(subject.program(), options).is_ok() => continue,
            Err(error) => return Err(error),
        };
        if !matches!(seen.verdict(), Verdict::Accepted | Verdict::CompileError) {
            return Ok(Some((seen, lines)));
        }
    }
    Ok(None)
}
