//! Whether correct programs behave on each bench as their plain builds do.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::Result;
use faultlens_core::{Caps, End, Run, Trace};
use faultlens_engine::bench::{Bench, Job, NativeBench, SimulatedBench};
use faultlens_engine::{Judge, Options, Silent, load_program};
use faultlens_lang::{Luck, SIMULATOR_STACK};
use faultlens_model::random::Random;
use rayon::prelude::*;

use crate::data::{Case, DataFolder, Kind};

const MOST_STEPS: u64 = 3_000_000;

/// Run the accepted and the fixed programs plainly, simulated and under native probes, and list those that differ
#[derive(clap::Args)]
pub struct Args {
    data: PathBuf,
    /// Only so many, drawn at random
    #[arg(long)]
    sample: Option<usize>,
}

/// The worst comes last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Likeness {
    Same,
    SameUntilOutOfSteps,
    /// After a run-time fault the language allows anything.
    DiffersAfterAFault,
    NotProbed,
    Differs,
}

fn likeness(trace: &Trace, plain: &Run) -> Likeness {
    match (trace.run.end, plain.end) {
        (End::Exit(_), End::Exit(_)) if trace.run.output == plain.output => Likeness::Same,
        (End::TimeLimit, _) if plain.output.starts_with(&trace.run.output) => Likeness::SameUntilOutOfSteps,
        _ if !trace.faults.is_empty() => Likeness::DiffersAfterAFault,
        _ => Likeness::Differs,
    }
}

fn compare(folder: &DataFolder, case: &Case) -> Result<Vec<(&'static str, Likeness)>> {
    let path = case.fixed.as_ref().unwrap_or(&case.file);
    let ((program, language), suite, options) =
        (load_program(path)?, folder.suite(case)?, Options::default());
    let judge = Judge::new(language, &suite, &options, &Silent)?;
    let Some(executable) = judge.build(&program)?.executable else { return Ok(Vec::new()) };
    let plain: Vec<Run> =
        suite.tests.iter().map(|test| Ok(judge.run(&executable, test)?.run)).collect::<Result<_>>()?;
    let job = |(input, run): (usize, &Run)| Job {
        input,
        caps: Caps { steps: MOST_STEPS, output: run.output.len() + 4096 },
    };
    let (jobs, outline): (Vec<Job>, _) =
        (plain.iter().enumerate().map(job).collect(), language.outline(&program));
    let on = |name, bench: &dyn Bench| {
        let traces = bench.trace(&program, &outline, &jobs, 0)?;
        let worst = traces.iter().flatten().zip(&plain).map(|(trace, plain)| likeness(trace, plain)).max();
        let worst = worst.unwrap_or(Likeness::NotProbed);
        if worst >= Likeness::NotProbed {
            println!("{}: {name}: {worst:?}", path.display());
        }
        Ok((name, worst))
    };
    let inputs: Vec<_> = suite.tests.iter().map(|test| &test.input).collect();
    let simulated =
        SimulatedBench::new(language, inputs.clone(), &Silent).map(|bench| on("simulated", &bench));
    simulated.into_iter().chain([on("native", &NativeBench::new(&judge, inputs, Luck::Good))]).collect()
}

pub fn run(args: Args) -> Result<()> {
    let folder = DataFolder::read(&args.data)?;
    let is_correct =
        |case: &&Case| case.kind == Kind::Accepted || case.kind == Kind::Faulty && case.fixed.is_some();
    let mut cases: Vec<&Case> = folder.cases.iter().filter(is_correct).collect();
    let all = cases.len();
    Random::new(1).shuffle(&mut cases);
    cases.truncate(args.sample.unwrap_or(all));
    let threads = rayon::ThreadPoolBuilder::new().stack_size(SIMULATOR_STACK).build()?;
    let found: Vec<_> =
        threads.install(|| cases.par_iter().map(|case| compare(&folder, case)).collect::<Result<_>>())?;
    let mut counts = BTreeMap::<_, usize>::new();
    found.into_iter().flatten().for_each(|key| *counts.entry(key).or_default() += 1);
    println!("{} of {all} programs", cases.len());
    counts.iter().for_each(|((bench, likeness), count)| println!("{bench}: {likeness:?}: {count}"));
    Ok(())
}
