//! What the ranker's figures owe to each part of it, and how far they can be trusted.

use std::path::PathBuf;

use anyhow::Result;
use faultlens_engine::Ranker;
use faultlens_engine::rank::{Depth, Labelled, Recipe, Source, Thinning};

use crate::clock::cpu_time;
use crate::data::Side;
use crate::ranking::measures::{Measures, train};
use crate::ranking::recordings::DataSet;
use crate::table::{Table, percent};

/// Study the ranker: its layers, kinds of evidence, unseen data sets, thin evidence, calibration and speed
#[derive(clap::Args)]
pub struct Args {
    /// The folders that the shipped weights were trained on; those with a `test` side are measured
    #[arg(required = true)]
    recordings: Vec<PathBuf>,
    /// Only these studies
    #[arg(long, value_enum, value_delimiter = ',')]
    only: Vec<Study>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Study {
    Layers,
    Evidence,
    Unseen,
    Thin,
    Calibration,
    Speed,
}

pub fn run(args: Args) -> Result<()> {
    let sets = DataSet::read_all(&args.recordings, &[Side::Train, Side::Test])?;
    let sets: Vec<&DataSet> = sets.iter().collect();
    let tested: Vec<&DataSet> = sets.iter().copied().filter(|set| !set.test.is_empty()).collect();
    let all = <Study as clap::ValueEnum>::value_variants();
    for study in if args.only.is_empty() { all } else { &args.only } {
        match study {
            Study::Layers => layers(&sets)?,
            Study::Evidence => evidence(&sets)?,
            Study::Unseen => unseen(&sets, &tested)?,
            Study::Thin => thin(&tested),
            Study::Calibration => calibration(&tested),
            Study::Speed => speed(&tested),
        }
    }
    Ok(())
}

fn on_test(ranker: &Ranker, sets: &[&DataSet]) -> Measures {
    Measures::pooled(&sets.iter().map(|set| Measures::of(ranker, &set.test)).collect::<Vec<_>>())
}

fn layers(sets: &[&DataSet]) -> Result<()> {
    let depths = [
        ("a weighted sum", Depth::Linear),
        ("with attention", Depth::Attention),
        ("with aggregation too", Depth::Aggregation),
    ];
    let mut recipes = Vec::new();
    for (features, left_out) in [("all features", &[][..]), ("the paper's", &Source::BEYOND_PAPER)] {
        let recipe =
            |(name, depth)| (format!("{features}: {name}"), Recipe { depth, left_out, ..Recipe::default() });
        recipes.extend(depths.map(recipe));
    }
    compare("model", recipes, sets)
}

/// Experiments hide what the rest is worth, so each kind is also taken away where there are none.
fn evidence(sets: &[&DataSet]) -> Result<()> {
    let others =
        Source::IN_PAPER.into_iter().chain(Source::BEYOND_PAPER).filter(|it| *it != Source::Experiments);
    for base in [vec![], vec![Source::Experiments]] {
        let more = others.clone().map(|source| [&base[..], &[source]].concat());
        let lists: Vec<Vec<Source>> = [base.clone()].into_iter().chain(more).collect();
        let recipes = lists.iter().map(|left_out| {
            let names: Vec<_> = left_out.iter().map(|source| format!("{source:?}").to_lowercase()).collect();
            let name = if names.is_empty() { "nothing".to_owned() } else { names.join(", ") };
            (name, Recipe { left_out, ..Recipe::default() })
        });
        compare("trained without", recipes.collect(), sets)?;
    }
    Ok(())
}

/// On the `train` side's held-out problems, by which choices are made, and then on the `test` side.
fn compare(heading: &str, recipes: Vec<(String, Recipe)>, sets: &[&DataSet]) -> Result<()> {
    let mut table =
        Table::new(&[heading, "held out: first", "in 3", "examined", "test: first", "in 3", "examined"]);
    for (name, recipe) in recipes {
        let (weights, held_out) = train(recipe, sets)?;
        let real = sets.iter().zip(&held_out).filter(|(set, _)| !set.test.is_empty());
        let both =
            [Measures::pooled(real.map(|(_, it)| it)), on_test(&Ranker::Trained(weights.into()), sets)];
        let figures = both.iter().flat_map(|it| [it.top(1), it.top(3), it.examined()]);
        table.row(&[name].into_iter().chain(figures).collect::<Vec<_>>());
    }
    table.print();
    Ok(())
}

fn unseen(sets: &[&DataSet], tested: &[&DataSet]) -> Result<()> {
    let mut table =
        Table::new(&["data set", "first, trained on", "first, left out", "calibration error, left out"]);
    for set in tested {
        // Faults planted in a set's programs are left out with it.
        let shares_a_problem = |other: &DataSet| {
            other.train.iter().any(|case| set.train.iter().any(|own| own.problem == case.problem))
        };
        let others: Vec<&DataSet> = sets.iter().copied().filter(|other| !shares_a_problem(other)).collect();
        let (weights, _) = train(Recipe::default(), &others)?;
        let [known, new] =
            [Ranker::Abnr, Ranker::Trained(weights.into())].map(|it| Measures::of(&it, &set.test));
        table.row(&[set.name.clone(), known.top(1), new.top(1), new.calibration_error()]);
    }
    table.print();
    Ok(())
}

fn thin(sets: &[&DataSet]) {
    let mut table = Table::new(&[
        "evidence",
        "abnr: first",
        "in 3",
        "calibration error",
        "weighted: first",
        "ochiai: first",
    ]);
    for thinning in Thinning::ALL {
        let thinned = sets.iter().flat_map(|set| &set.test).map(|case| Labelled {
            seen: thinning.apply(&case.seen),
            faulty: case.faulty.clone(),
            problem: case.problem.clone(),
            weight: case.weight,
        });
        let cases: Vec<Labelled> = thinned.collect();
        let rankers = [Ranker::Abnr, Ranker::Weighted, Ranker::Formula(faultlens_engine::Formula::Ochiai)];
        let [abnr, weighted, ochiai] = rankers.map(|ranker| Measures::of(&ranker, &cases));
        table.row(&[
            format!("{thinning:?}"),
            abnr.top(1),
            abnr.top(3),
            abnr.calibration_error(),
            weighted.top(1),
            ochiai.top(1),
        ]);
    }
    table.print();
}

fn calibration(sets: &[&DataSet]) {
    let each: Vec<Measures> = sets.iter().map(|set| Measures::of(&Ranker::Abnr, &set.test)).collect();
    let all = Measures::pooled(&each);
    let mut table = Table::new(&["data set", "calibration error", "first line in the fix"]);
    for (name, measures) in sets.iter().map(|set| set.name.as_str()).zip(&each).chain([("all", &all)]) {
        table.row(&[name.to_owned(), measures.calibration_error(), measures.agreement()]);
    }
    table.print();
    let mut table = Table::new(&["score", "lines", "mean score", "faulty"]);
    for bounds in [0.0, 0.02, 0.1, 0.3, 0.5, 0.7, 0.85, 0.95, 1.0].windows(2) {
        let lines = all.0.iter().flat_map(|outcome| &outcome.lines);
        let lines: Vec<_> = lines.filter(|(score, _)| (bounds[0]..bounds[1]).contains(score)).collect();
        table.row(&[
            format!("{} to {}", bounds[0], bounds[1]),
            lines.len().to_string(),
            format!("{:.3}", lines.iter().map(|line| line.0).sum::<f64>() / lines.len() as f64),
            percent(lines.iter().filter(|line| line.1).count(), lines.len()),
        ]);
    }
    table.print();
}

/// The program nearest to 100 lines, then ever more copies of it.
fn speed(sets: &[&DataSet]) {
    const REPEATS: u32 = 5;
    let lines = |seen: &faultlens_engine::Observations| {
        let index = faultlens_core::LineIndex::new(&seen.program);
        (0..seen.program.files.len() as u32).map(|file| index.count(file)).sum::<u32>()
    };
    let cases = sets.iter().flat_map(|set| &set.test);
    let Some(case) = cases.min_by_key(|case| lines(&case.seen).abs_diff(100)) else { return };
    let mut table = Table::new(&["lines", "CPU time to rank (ms)"]);
    for copies in [1, 10, 150] {
        let seen = crate::ranking::copies::repeated(&case.seen, copies);
        let start = cpu_time();
        (0..REPEATS).for_each(|_| drop(faultlens_engine::diagnose(&seen, &Ranker::Abnr)));
        let time = (cpu_time() - start) / REPEATS;
        table.row(&[lines(&seen).to_string(), format!("{:.1}", time.as_secs_f64() * 1e3)]);
    }
    table.print();
}
