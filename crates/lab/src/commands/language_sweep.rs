//! `language-sweep`: how one setting changes perplexity and training time.

use std::path::PathBuf;

use anyhow::Result;
use faultlens_engine::check::{Split, Training};
use faultlens_engine::{Checker, Silent};
use faultlens_model::fit::Schedule;
use faultlens_model::language::{Architecture, Settings};

use crate::language::Selection;
use crate::plot;
use crate::table::Table;

/// Train a language model for each value of one setting
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    selection: Selection,
    #[arg(long, value_enum)]
    vary: Setting,
    /// The number of units, unless that is what varies
    #[arg(long, default_value_t = 100)]
    hidden: usize,
    #[arg(long, default_value_t = 30)]
    epochs: usize,
    /// Draw held-out perplexity by epoch in this SVG file
    #[arg(long)]
    plot: Option<PathBuf>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Setting {
    Hidden,
    /// How many earlier states attention sees
    Memory,
    Architecture,
    /// The paper's values for Adam and dropout, beside ours
    Schedule,
}

impl Args {
    fn variants(&self) -> Vec<(String, Settings, Schedule)> {
        let settings = Architecture::LstmAttm.settings(self.hidden);
        let schedule =
            Schedule { epochs: self.epochs, patience: self.epochs, ..Training::from_nothing().schedule };
        let papers = |beta1| {
            let adam = faultlens_model::adam::AdamSettings { beta1, ..Default::default() };
            Schedule { rate: 0.001, dropout: 0.5, adam, ..schedule }
        };
        match self.vary {
            Setting::Hidden => [50, 100, 200, 300, 400]
                .map(|hidden| (format!("{hidden} units"), Settings { hidden, ..settings }, schedule))
                .into(),
            Setting::Memory => [4, 16, 64]
                .map(|memory| (format!("M = {memory}"), Settings { memory, ..settings }, schedule))
                .into(),
            Setting::Architecture => Architecture::ALL
                .map(|kind| (kind.name().to_owned(), kind.settings(self.hidden), schedule))
                .into(),
            Setting::Schedule => [
                ("the paper's, β1 = 0.001", papers(0.001)),
                ("the paper's, β1 = 0.9", papers(0.9)),
                ("ours", schedule),
            ]
            .map(|(name, schedule)| (name.to_owned(), settings, schedule))
            .into(),
        }
    }
}

pub fn run(args: Args) -> Result<()> {
    let (language, problems) = args.selection.read()?;
    let (train, test): (Vec<_>, Vec<_>) =
        problems.into_iter().map(|problem| (problem.train.correct, problem.test.correct)).unzip();
    let (train, test) = (train.concat(), test.concat());
    let split = Split::new(language, &train)?;
    let mut table = Table::new(&["Model", "Weights", "Perplexity: training", "held out", "test", "Seconds"]);
    let mut curves = Vec::new();
    for (name, settings, schedule) in args.variants() {
        let mut checker = Checker::untrained(language, settings, schedule.seed);
        let start = crate::clock::cpu_time();
        let epochs = checker.learn(&split, &schedule, &name, &Silent)?;
        let seconds = (crate::clock::cpu_time() - start).as_secs_f64();
        let perplexities = [&split.learned, &split.held_out, &test.iter().collect()]
            .map(|programs| format!("{:.2}", checker.perplexity(programs)));
        table.row(
            &[
                &[name.clone(), checker.model().weights().size().to_string()],
                &perplexities[..],
                &[format!("{seconds:.0}")],
            ]
            .concat(),
        );
        // The first epoch would squeeze the others into a corner.
        curves.push((
            name,
            (1..)
                .map(f64::from)
                .zip(epochs.iter().map(|epoch| epoch.held_out.perplexity()))
                .skip(1)
                .collect(),
        ));
    }
    println!(
        "{} programs learned from, {} held out, {} in test\n",
        split.learned.len(),
        split.held_out.len(),
        test.len()
    );
    table.print();
    args.plot.map_or(Ok(()), |path| plot::lines(&path, ["epoch", "held-out perplexity"], &curves))
}
