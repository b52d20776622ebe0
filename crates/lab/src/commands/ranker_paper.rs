//! The second paper's experiments: Top-N, statements examined, EXAM curves and the Wilcoxon test.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::Result;
use faultlens_engine::rank::{Placing, Recipe, Source};
use faultlens_engine::{Formula, Ranker};

use crate::data::Side;
use crate::plot;
use crate::ranking::measures::{Measures, train};
use crate::ranking::recordings::DataSet;
use crate::ranking::wilcoxon::p_value;
use crate::table::Table;

/// The formulas left out lie close to Ochiai's curve.
const PLOTTED: [&str; 6] = ["abnr", "abnr-paper", "metallaxis", "ochiai", "sncm", "flcn-s"];

/// Compare every ranker on the `test` side of some recordings
#[derive(clap::Args)]
pub struct Args {
    /// Folders from `ranker-record`
    #[arg(required = true)]
    recordings: Vec<PathBuf>,
    /// Write each set's EXAM curves in this folder
    #[arg(long, value_name = "DIR")]
    plots: Option<PathBuf>,
    /// Also train on each set's own `train` side alone, as the paper does; those weights are not kept
    #[arg(long)]
    own_split: bool,
    /// Also list the statements examined in each problem
    #[arg(long)]
    by_problem: bool,
    /// Also list the statements examined in each program
    #[arg(long)]
    by_case: bool,
    /// Measure this side, while developing
    #[arg(long, value_enum, default_value = "test", conflicts_with = "own_split")]
    split: Side,
}

type Results = [(String, Measures)];

pub fn run(args: Args) -> Result<()> {
    for folder in &args.recordings {
        let sides: &[Side] = if args.own_split { &[Side::Train, Side::Test] } else { &[args.split] };
        let mut set = DataSet::read(folder, sides)?;
        if args.split == Side::Train {
            set.test = std::mem::take(&mut set.train);
        }
        let rankers =
            Ranker::all().filter(|it| !matches!(it, Ranker::Formula(Formula::DStar | Formula::Op2)));
        let mut rankers: Vec<_> = rankers.map(|ranker| (ranker.name().to_owned(), ranker)).collect();
        for (name, left_out) in [("abnr", &[][..]), ("abnr-paper", &Source::BEYOND_PAPER)] {
            if args.own_split {
                let (weights, _) = train(Recipe { left_out, ..Recipe::default() }, &[&set])?;
                rankers.push((format!("{name}, own split"), Ranker::Trained(weights.into())));
            }
        }
        let results: Vec<_> =
            rankers.into_iter().map(|(name, ranker)| (name, Measures::of(&ranker, &set.test))).collect();
        println!("{}: {} programs\n", set.name, set.test.len());
        compare(&results);
        if args.by_problem {
            by_problem(&set, &results);
        }
        if args.by_case {
            by_case(&set, &results);
        }
        if let Some(plots) = &args.plots {
            exam_curves(&plots.join(format!("exam-{}.svg", set.name)), &results)?;
        }
    }
    Ok(())
}

/// The first of `results` is tested against each of the others.
fn compare(results: &Results) {
    let mut table =
        Table::new(&["ranker", "Top-1", "Top-3", "Top-5", "Top-10", "examined", "to the last", "EXAM", "p"]);
    for (name, measures) in results {
        let pairs = measures.0.iter().zip(&results[0].1.0);
        let more: Vec<f64> =
            pairs.map(|(own, first)| own.placing.examined() - first.placing.examined()).collect();
        let mut row = vec![name.clone()];
        row.extend([1, 3, 5, 10].map(|count| measures.top(count)));
        row.extend([
            measures.examined(),
            format!("{:.0}", measures.sum(Placing::examined_to_last)),
            format!("{:.1}%", measures.mean(exam)),
            match p_value(&more) {
                _ if *name == results[0].0 => String::new(),
                p @ 0.01.. => format!("{p:.2}"),
                p => format!("{p:.0e}"),
            },
        ]);
        table.row(&row);
    }
    table.print();
}

/// Equation 22, as a percentage.
fn exam(placing: &Placing) -> f64 {
    100.0 * placing.examined() / placing.code_lines as f64
}

fn by_problem(set: &DataSet, results: &Results) {
    let problems: BTreeSet<&str> = set.test.iter().map(|case| case.problem.as_str()).collect();
    let mut table = Table::new(&["ranker"].into_iter().chain(problems.iter().copied()).collect::<Vec<_>>());
    for (name, measures) in results {
        let examined = |problem: &&str| {
            let own = set.test.iter().zip(&measures.0).filter(|(case, _)| case.problem == *problem);
            format!("{:.0}", own.map(|(_, outcome)| outcome.placing.examined()).sum::<f64>())
        };
        table.row(&[name.clone()].into_iter().chain(problems.iter().map(examined)).collect::<Vec<_>>());
    }
    table.print();
}

fn by_case(set: &DataSet, results: &Results) {
    let rankers = results.iter().map(|(name, _)| name.as_str());
    let mut table = Table::new(&["fault", "fix"].into_iter().chain(rankers).collect::<Vec<_>>());
    for (at, case) in set.test.iter().enumerate() {
        let place = |line: &faultlens_core::Line| {
            format!("{}:{}", case.seen.program.files[line.file as usize].path, line.number)
        };
        let fix = if case.seen.search.fix.is_some() { "yes" } else { "" };
        let examined =
            results.iter().map(|(_, measures)| format!("{:.0}", measures.0[at].placing.examined()));
        let head = [case.faulty.first().map(place).unwrap_or_default(), fix.into()];
        table.row(&head.into_iter().chain(examined).collect::<Vec<_>>());
    }
    table.print();
}

fn exam_curves(path: &Path, results: &Results) -> Result<()> {
    let curve = |(name, measures): &(String, Measures)| {
        let found = |share: f64| 100.0 * measures.mean(|placing| f64::from(u8::from(exam(placing) <= share)));
        (name.clone(), (0..=60).map(f64::from).map(|share| (share, found(share))).collect())
    };
    let curves: Vec<_> =
        results.iter().filter(|(name, _)| PLOTTED.contains(&name.as_str())).map(curve).collect();
    plot::lines(path, ["code examined (%)", "faults found (%)"], &curves)
}
