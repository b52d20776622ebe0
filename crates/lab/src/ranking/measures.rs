//! How well one ranker does on some cases.

use anyhow::Result;
use faultlens_core::Line;
use faultlens_engine::rank::{Labelled, Placing, Recipe};
use faultlens_engine::{Ranker, Silent, rank::Abnr};
use rayon::prelude::*;

use super::recordings::{DataSet, training_cases};

const BINS: usize = 10;

#[derive(Clone)]
pub struct Outcome {
    pub placing: Placing,
    /// Every line's score and whether it is faulty, the best first.
    pub lines: Vec<(f64, bool)>,
    /// Where a fix is offered: whether it changes the first line.
    pub is_first_fixed: Option<bool>,
}

impl Outcome {
    fn new(case: &Labelled, mut ranking: Vec<(Line, f64)>) -> Self {
        ranking.sort_by(|a, b| b.1.total_cmp(&a.1));
        let index = faultlens_core::LineIndex::new(&case.seen.program);
        let is_first_fixed = case.seen.search.fix.as_ref().zip(ranking.first()).map(|(fix, (first, _))| {
            fix.replacements().iter().any(|new| index.lines(new.span).any(|line| line == *first))
        });
        let lines = ranking.iter().map(|(line, score)| (*score, case.faulty.contains(line))).collect();
        Self { placing: case.placing(&ranking), lines, is_first_fixed }
    }
}

/// One outcome for each case, in order.
#[derive(Clone, Default)]
pub struct Measures(pub Vec<Outcome>);

impl Measures {
    pub fn of(ranker: &Ranker, cases: &[Labelled]) -> Self {
        Self(cases.par_iter().map(|case| Outcome::new(case, case.ranked(ranker))).collect())
    }

    pub fn pooled<'a>(all: impl IntoIterator<Item = &'a Self>) -> Self {
        Self(all.into_iter().flat_map(|measures| measures.0.clone()).collect())
    }

    pub fn sum(&self, measure: impl Fn(&Placing) -> f64) -> f64 {
        self.0.iter().map(|outcome| measure(&outcome.placing)).sum()
    }

    pub fn mean(&self, measure: impl Fn(&Placing) -> f64) -> f64 {
        self.sum(measure) / self.0.len() as f64
    }

    /// Top-N, as a percentage.
    pub fn top(&self, count: usize) -> String {
        format!("{:.1}%", 100.0 * self.mean(|placing| placing.within(count)))
    }

    pub fn examined(&self) -> String {
        format!("{:.0}", self.sum(Placing::examined))
    }

    pub fn first_lines(&self) -> Vec<(f64, bool)> {
        self.0.iter().filter_map(|outcome| outcome.lines.first().copied()).collect()
    }

    /// The expected calibration error of the first line's score, over ten bins of equal width.
    pub fn calibration_error(&self) -> String {
        format!("{:.3}", calibration_error(&self.first_lines()))
    }

    /// Of the cases with a fix, the share whose first line it changes.
    pub fn agreement(&self) -> String {
        let fixed: Vec<bool> = self.0.iter().filter_map(|outcome| outcome.is_first_fixed).collect();
        crate::table::percent(fixed.iter().filter(|is| **is).count(), fixed.len())
    }
}

fn calibration_error(chances: &[(f64, bool)]) -> f64 {
    let mut gaps = [0.0; BINS];
    for &(chance, is_so) in chances {
        gaps[((chance * BINS as f64) as usize).min(BINS - 1)] += chance - f64::from(u8::from(is_so));
    }
    gaps.iter().map(|gap| gap.abs()).sum::<f64>() / chances.len() as f64
}

/// Trains on the `train` side of `sets`, and measures each on the problems that were held out.
pub fn train(recipe: Recipe, sets: &[&DataSet]) -> Result<(Abnr, Vec<Measures>)> {
    let trained = recipe.train(&training_cases(sets.iter().copied()), &Silent)?;
    let mut held_out = trained.held_out.into_iter();
    let mut measure = |set: &DataSet| {
        Measures(
            set.train.iter().zip(&mut held_out).map(|(case, ranking)| Outcome::new(case, ranking)).collect(),
        )
    };
    Ok((trained.ranker, sets.iter().map(|set| measure(set)).collect()))
}

#[test]
fn calibration_error_is_the_mean_gap_over_bins() {
    let chances = [(0.95, true), (0.95, false), (0.25, false), (0.25, false), (0.25, false), (0.25, true)];
    assert!((calibration_error(&chances) - 0.9 / 6.0).abs() < 1e-12);
}
