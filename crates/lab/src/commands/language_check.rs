//! `language-check`: how well `faultlens check` does on a data folder's `test` split.

use std::path::PathBuf;

use anyhow::Result;
use faultlens_core::{Diagnosis, Program};
use faultlens_engine::check::{Corpus, INCORRECT_ABOVE, Mistake, Rule, Training};
use faultlens_engine::{CheckOptions, Checker, Compiler, Effort, Options, Silent};
use rayon::prelude::*;

use crate::language::Selection;
use crate::language::classes::{Labelled, Quality, balanced, best_threshold};
use crate::language::detection::Detection;
use crate::table::{Table, percent};

/// The most programs of each class and problem that choose the built-in model's threshold.
const MOST_FOR_THRESHOLD: usize = 300;

/// Measure the verdicts and rankings of `check`
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    selection: Selection,
    /// In place of the built-in model
    #[arg(long)]
    model: Option<PathBuf>,
    /// First train a model for each problem on its `train` split, as `faultlens train` does
    #[arg(long)]
    per_problem: bool,
    /// Train on correct programs only
    #[arg(long, requires = "per_problem")]
    only_correct: bool,
    #[arg(long)]
    no_compiler: bool,
    /// Use the paper's rule
    #[arg(long)]
    paper: bool,
    /// Judge the programs that do not compile, and not those that fail tests
    #[arg(long)]
    broken: bool,
}

#[derive(Default)]
struct Tally {
    /// Whether each program was called incorrect.
    verdicts: Vec<Labelled<bool>>,
    /// Where the first faulty line ranks, from 0.
    ranks: Vec<Option<usize>>,
    /// For each line given over 90%, whether it is faulty.
    sure_lines: Vec<bool>,
    detection: Detection,
    train: Vec<Labelled<f32>>,
    test: Vec<Labelled<f32>>,
}

fn probability(diagnosis: &Diagnosis) -> f32 {
    diagnosis.error_probability.unwrap_or_default() as f32
}

impl Args {
    fn mistakes<'a>(&self, corpus: &'a Corpus) -> &'a [Mistake] {
        if self.broken { &corpus.broken } else { &corpus.incorrect }
    }

    /// The mistakes first.
    fn labelled<'a>(&self, corpus: &'a Corpus) -> Vec<Labelled<&'a Program>> {
        let incorrect = self.mistakes(corpus).iter().map(|mistake| (&mistake.program, true));
        incorrect.chain(corpus.correct.iter().map(|program| (program, false))).collect()
    }

    fn check(&self, checker: &Checker, programs: &[Labelled<&Program>]) -> Result<Vec<Labelled<Diagnosis>>> {
        let rule = if self.paper { Rule::Paper } else { Rule::Calibrated };
        let (options, how) = (Options::default(), CheckOptions { rule, without_compiler: self.no_compiler });
        programs
            .par_iter()
            .map(|(program, label)| Ok((checker.check(program, &options, &how, &Silent)?, *label)))
            .collect()
    }
}

pub fn run(args: Args) -> Result<()> {
    let (language, problems) = args.selection.read()?;
    let start = Checker::new(language, args.model.as_deref())?;
    let compiler = (!args.no_compiler).then(|| Compiler::new(language, &Options::default())).transpose()?;
    let mut tally = Tally::default();
    for problem in &problems {
        eprintln!("{}", problem.name);
        let mut checker = start.clone();
        if args.per_problem {
            // A user's folders do not say which lines are faulty.
            let incorrect = problem.train.incorrect.iter().filter(|_| !args.only_correct);
            let incorrect = incorrect.map(|mistake| Mistake::unexplained(mistake.program.clone())).collect();
            let corpus = Corpus { incorrect, broken: Vec::new(), ..problem.train.clone() };
            let trained = checker.train(
                &corpus,
                &Training::from_a_model(Effort::Normal),
                compiler.as_ref(),
                &Silent,
            )?;
            tally.train.extend(balanced(
                trained.verdicts.iter().map(|verdict| (verdict.error_probability, verdict.is_incorrect)),
            ));
        } else {
            let mut sample = balanced(args.labelled(&problem.train));
            sample.truncate(2 * (MOST_FOR_THRESHOLD / problems.len()).max(1));
            tally.train.extend(
                args.check(&checker, &sample)?
                    .iter()
                    .map(|(diagnosis, label)| (probability(diagnosis), *label)),
            );
        }
        let checked = args.check(&checker, &args.labelled(&problem.test))?;
        tally
            .verdicts
            .extend(checked.iter().map(|(diagnosis, label)| (!diagnosis.verdict.is_good(), *label)));
        tally
            .test
            .extend(balanced(checked.iter().map(|(diagnosis, label)| (probability(diagnosis), *label))));
        for (mistake, (diagnosis, _)) in args.mistakes(&problem.test).iter().zip(&checked) {
            if let Some(fixed) = mistake.fixed.as_ref().filter(|_| !mistake.lines.is_empty()) {
                tally.ranks.push(
                    diagnosis.ranking.iter().position(|suspect| mistake.lines.contains(&suspect.place.line)),
                );
                let sure = diagnosis.ranking.iter().filter(|suspect| suspect.score > INCORRECT_ABOVE.into());
                tally.sure_lines.extend(sure.map(|suspect| mistake.lines.contains(&suspect.place.line)));
                tally.detection = tally.detection + Detection::of(&checker, &mistake.program, fixed);
            }
        }
    }
    tally.print();
    Ok(())
}

impl Tally {
    fn print(&self) {
        let mut table = Table::new(&["Measure", "Value", "Of"]);
        for (name, label) in
            [("correct programs called incorrect", false), ("incorrect programs caught", true)]
        {
            let all = || self.verdicts.iter().filter(|verdict| verdict.1 == label);
            table.row(&[
                name,
                &percent(all().filter(|verdict| verdict.0).count(), all().count()),
                &all().count().to_string(),
            ]);
        }
        for (name, within) in [("faulty line first", 1), ("faulty line in the first 3", 3)] {
            let hits = self.ranks.iter().flatten().filter(|&&rank| rank < within).count();
            table.row(&[name, &percent(hits, self.ranks.len()), &self.ranks.len().to_string()]);
        }
        let (right, sure) =
            (self.sure_lines.iter().filter(|&&is_faulty| is_faulty).count(), self.sure_lines.len());
        table.row(&["lines given over 90% that are faulty", &percent(right, sure), &sure.to_string()]);
        table.row(&["EDA / EPA / MA, %", &self.detection.cell(), &self.detection.flagged.to_string()]);
        if !self.train.is_empty() {
            let quality = Quality::of(&self.test, best_threshold(&self.train));
            table.row(&[
                "precision / recall / F",
                &quality.cells().join(" / "),
                &self.test.len().to_string(),
            ]);
        }
        table.print();
    }
}
