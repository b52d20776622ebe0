//! Trains the ranker's shipped weights.

use std::path::PathBuf;

use anyhow::Result;
use faultlens_engine::Ranker;
use faultlens_engine::rank::{Recipe, Source};

use crate::data::Side;
use crate::ranking::measures::{Measures, train};
use crate::ranking::recordings::DataSet;
use crate::table::Table;

/// Train both shipped rankers on the `train` side of some recordings
#[derive(clap::Args)]
pub struct Args {
    /// Folders from `ranker-record`
    #[arg(required = true)]
    recordings: Vec<PathBuf>,
    /// The folder for `abnr.safetensors` and `abnr-paper.safetensors`
    #[arg(long, short)]
    output: PathBuf,
}

pub fn run(args: Args) -> Result<()> {
    let sets = DataSet::read_all(&args.recordings, &[Side::Train])?;
    let sets: Vec<&DataSet> = sets.iter().collect();
    let mut table = Table::new(&[
        "ranker",
        "held-out problems of",
        "first",
        "in 3",
        "examined",
        "calibration error",
        "first line in the fix",
    ]);
    let mut report = |ranker: &Ranker, all: Vec<Measures>| {
        let pooled = Measures::pooled(&all);
        for (name, it) in sets.iter().map(|set| set.name.as_str()).zip(&all).chain([("all", &pooled)]) {
            let figures = [it.top(1), it.top(3), it.examined(), it.calibration_error(), it.agreement()];
            table.row(&[&[ranker.name(), name].map(String::from)[..], &figures].concat());
        }
    };
    for (ranker, left_out) in [(Ranker::Abnr, &[][..]), (Ranker::AbnrPaper, &Source::BEYOND_PAPER)] {
        let (weights, held_out) = train(Recipe { left_out, ..Recipe::default() }, &sets)?;
        weights.save(&args.output.join(format!("{}.safetensors", ranker.name())))?;
        report(&ranker, held_out);
    }
    report(&Ranker::Weighted, sets.iter().map(|set| Measures::of(&Ranker::Weighted, &set.train)).collect());
    table.print();
    Ok(())
}
