//! `faultlens train-ranker`

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use clap::ValueHint;
use faultlens_engine::rank::{Abnr, Label, Labelled, MEMBERS, Recipe};
use faultlens_engine::{self as engine, Event, Judge, Progress};

use crate::job::Setup;
use crate::quiet::Quiet;
use crate::report::wording::count;
use crate::terminal::{self, ProgressBar};
use crate::{Status, output_file};

const EXAMPLES: &str = "\
Each folder is one problem. It holds tests/, faulty/ and fixed/; the fix of faulty/NAME is fixed/NAME.

Examples:
  faultlens train-ranker week1 week2 -o course.ranker
  faultlens locate sort.c --ranker course.ranker";

/// Each difference between a program and its fix costs a build.
const MOST_PLACES: usize = 8;

/// Adapt the ranker to your own faulty programs and their fixes
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, mut_arg("ranker", |flag| flag.help("Start from abnr, abnr-paper, or a file from this command")))]
pub struct Args {
    #[arg(required = true, value_name = "DIR", value_hint = ValueHint::DirPath, help = "One folder a problem")]
    problems: Vec<PathBuf>,
    /// The ranker file to write
    #[arg(long, short, value_name = "FILE", value_hint = ValueHint::FilePath)]
    output: PathBuf,
    #[command(flatten)]
    setup: Setup,
}

struct Pair<'a> {
    problem: &'a Path,
    faulty: PathBuf,
    fixed: PathBuf,
}

pub fn run(args: Args) -> Result<Status> {
    output_file::check(&args.output, "a ranker", Abnr::is_ranker)?;
    let before = &args.setup.run.ranking.ranker;
    let Some(start) = before.weights() else { bail!("`{}` has no weights to train", before.name()) };
    let pairs = pairs(&args.problems)?;
    ensure_enough(pairs.len())?;

    let (progress, mut cases, mut passed_over) = (ProgressBar::new(), Vec::new(), Vec::new());
    progress.event(Event::Stage { name: "running the programs", total: Some(pairs.len() as u64) });
    for pair in &pairs {
        let shown = pair.faulty.display();
        match observe(pair, &args.setup, &Quiet::new(&progress)).with_context(|| format!("in {shown}"))? {
            Ok(case) => cases.push(case),
            Err(why) => passed_over.push(format!("passed over {shown}: {why}")),
        }
        progress.event(Event::Advanced(1));
    }
    drop(progress);
    passed_over.iter().for_each(|line| terminal::say(line));
    ensure_enough(cases.len())?;

    let recipe = Recipe { start: Some(start), ..Recipe::default() };
    let train = || recipe.train(&cases.iter().collect::<Vec<_>>(), &ProgressBar::new());
    let trained = args.setup.run.options().thread_pool()?.install(train)?;
    trained.ranker.save(&args.output)?;
    let first = |rankings: Vec<Vec<_>>| {
        let hits = cases.iter().zip(rankings).map(|(case, ranking)| case.placing(&ranking).within(1));
        format!("{:.0}%", 100.0 * hits.sum::<f64>() / cases.len() as f64)
    };
    terminal::say(&format!(
        "learned from {}; a faulty line comes first in {} of those held out, against {} before",
        count(cases.len(), "program"),
        first(trained.held_out),
        first(cases.iter().map(|case| case.ranked(before)).collect()),
    ));
    terminal::say(&format!("wrote {}", args.output.display()));
    Ok(Status::NothingWrong)
}

fn ensure_enough(pairs: usize) -> Result<()> {
    ensure!(pairs >= MEMBERS, "training needs at least {MEMBERS} usable pairs, and found {pairs}");
    Ok(())
}

fn pairs(problems: &[PathBuf]) -> Result<Vec<Pair<'_>>> {
    let mut pairs = Vec::new();
    for problem in problems {
        let [faulty, fixed] = ["faulty", "fixed"].map(|name| problem.join(name));
        ensure!(
            faulty.is_dir() && fixed.is_dir(),
            "{} must hold the folders faulty and fixed",
            problem.display()
        );
        for file in engine::source_files(&faulty)? {
            let fixed = fixed.join(file.strip_prefix(&faulty)?);
            pairs.push(Pair { problem, faulty: file, fixed });
        }
    }
    Ok(pairs)
}

/// Or else why the pair cannot be learned from.
fn observe(pair: &Pair, setup: &Setup, progress: &dyn Progress) -> Result<Result<Labelled, String>> {
    let ((program, language), (fixed, _)) =
        match [&pair.faulty, &pair.fixed].map(|it| engine::load_program(it)) {
            [Ok(faulty), Ok(fixed)] => (faulty, fixed),
            [Err(error), _] | [_, Err(error)] => return Ok(Err(format!("{error:#}"))),
        };
    let mut setup = setup.clone();
    setup.tests.tests.get_or_insert_with(|| pair.problem.join("tests"));
    let (mut suite, options) = (setup.suite(&pair.faulty, None)?, setup.options(language)?);
    engine::complete_suite(&mut suite, language, &options, progress)?;
    let judge = Judge::new(language, &suite, &options, progress)?;
    let faulty = match Label::new(&judge, &program, &fixed, MOST_PLACES)? {
        Ok(label) => label.lines,
        Err(why) => return Ok(Err(why.to_owned())),
    };
    let seen = engine::observe(language, &program, suite.clone(), &options, progress)?;
    Ok(Ok(Labelled { seen, faulty, problem: pair.problem.display().to_string(), weight: 1.0 }))
}
