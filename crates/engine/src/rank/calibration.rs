//! From the network's scores, which only order the lines, to each line's own chance of being faulty.

use faultlens_model::linear::{Decision, Features, Linear};
use faultlens_model::vector::softmax;
use serde::{Deserialize, Serialize};

use super::weighted;
use crate::Observations;
use crate::evidence::{Evidence, Signal};

/// Lines further down are all but sure to be sound, and would only slow the fitting.
const FITTED_LINES: usize = 10;
/// Users act on the first line, so its chance matters most.
const FIRST_WEIGHT: f32 = 3.0;
/// In nats.
const FAVOUR: f32 = 0.7;
/// What the network's score counts for beside the fixed weights' sum, in a large program.
const NETWORK_SHARE: f32 = 0.25;
/// No evidence is proof: another repair may be the one that the author wants.
const SUREST: f64 = 0.99;

/// What calibration knows of a program, besides the scores.
#[derive(Clone, Debug, Default)]
pub struct Circumstances {
    /// How far the search got.
    outcome: &'static str,
    tests: usize,
    /// For each line, its share of the repairs, and whether the offered fix changes it.
    lines: Vec<(f32, bool)>,
    /// In a large program, each line's sum under the fixed weights.
    fixed_sums: Vec<f32>,
}

impl Circumstances {
    pub fn new(seen: &Observations, evidence: &Evidence) -> Self {
        let large_lines = if seen.is_large() { &evidence.lines[..] } else { &[] };
        let fixed_sums = large_lines.iter().map(|line| weighted::sum(line) as f32).collect();
        let outcome = match &seen.search {
            search if !search.repairs.is_empty() => "repaired",
            search if !search.tallies.is_empty() => "unrepaired",
            _ => return Self { fixed_sums, ..Self::unsearched(seen, evidence) },
        };
        let lines = evidence.lines.iter().map(|line| {
            let share = line.signal(Signal::RepairShare) + line.signal(Signal::BesideRepair);
            (share.min(1.0), line.signal(Signal::Fix) > 0.0)
        });
        Self { outcome, tests: seen.tests.len(), lines: lines.collect(), fixed_sums }
    }

    pub fn unsearched(seen: &Observations, evidence: &Evidence) -> Self {
        Self {
            outcome: "unsearched",
            tests: seen.tests.len(),
            lines: vec![(0.0, false); evidence.lines.len()],
            fixed_sums: Vec::new(),
        }
    }

    /// The report is clearer if its first line is one that its fix changes, so those win close calls. And the
    /// network has seen few large programs, so there the fixed weights lead.
    pub fn adjusted(&self, mut scores: Vec<f32>) -> Vec<f32> {
        for (score, sum) in scores.iter_mut().zip(&self.fixed_sums) {
            *score = NETWORK_SHARE * *score + sum;
        }
        let fixed = scores.iter_mut().zip(&self.lines).filter(|(_, (_, is_fixed))| *is_fixed);
        fixed.for_each(|(score, _)| *score += FAVOUR);
        scores
    }

    /// The lines from the best down, each with its number and its features.
    fn describe(&self, scores: &[f32]) -> impl Iterator<Item = (usize, Features)> {
        let mut shares = scores.to_vec();
        softmax(&mut shares);
        let mut order: Vec<usize> = (0..scores.len()).collect();
        order.sort_by(|&a, &b| scores[b].total_cmp(&scores[a]));
        let top = order.first().map_or(1.0, |&first| shares[first]);
        // Where every repair changes several lines, each of them can be likely.
        let lines_changed: f32 = self.lines.iter().map(|(share, _)| share).sum();
        let has_fix = self.lines.iter().any(|(_, is_fixed)| *is_fixed);
        order.into_iter().map(move |at| {
            let (share, (repairs, is_fixed)) = (shares[at], self.lines[at]);
            let place = if share == top { "first" } else { "later" };
            let odds = (share / (1.02 - share)).ln();
            let features = [
                (format!("{place}, {}", self.outcome), 1.0),
                (format!("{place}, {}: share", self.outcome), share),
                (format!("{place}: odds"), odds),
                (format!("{}: odds", self.outcome), odds),
                (format!("{place}: tests"), (self.tests.clamp(1, 60) as f32 / 8.0).ln()),
                (format!("{place}: share of repairs"), repairs),
                (format!("{place}: in the fix"), f32::from(is_fixed)),
                (format!("{place}: rival of the fix"), repairs * f32::from(has_fix && !is_fixed)),
                (
                    format!("{place}: one of rivals"),
                    share * (2.0 - lines_changed).clamp(0.0, 1.0) * f32::from(has_fix),
                ),
                (format!("{place}: one of several"), repairs * lines_changed.clamp(1.0, 4.0).ln()),
            ];
            (at, features.into())
        })
    }

    /// What one program with known faults teaches.
    pub fn decisions(&self, scores: &[f32], faulty: &[bool], weight: f32) -> Vec<Decision> {
        let weights = [FIRST_WEIGHT * weight].into_iter().chain(std::iter::repeat(weight));
        let lines = self.describe(scores).take(FITTED_LINES).zip(weights);
        lines.map(|((at, features), weight)| Decision::binary(features, faulty[at], weight)).collect()
    }
}

/// A logistic regression.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Calibration(Linear);

/// Each line's chance is about its share of the softmax.
impl Default for Calibration {
    fn default() -> Self {
        Self(Linear::from_iter([("first: odds", 1.0), ("later: odds", 1.0)]))
    }
}

impl Calibration {
    /// `stiffness` ties the result to this one.
    pub fn fitted(&self, decisions: &[Decision], stiffness: f32) -> Self {
        Self(self.0.fitted(decisions, stiffness))
    }

    /// They keep the order of `scores`, ties included.
    pub fn chances(&self, circumstances: &Circumstances, scores: &[f32]) -> Vec<f64> {
        let mut chances = vec![0.0; scores.len()];
        let mut above: Option<usize> = None;
        for (at, features) in circumstances.describe(scores) {
            let own = SUREST / (1.0 + f64::from(-self.0.score(&features)).min(100.0).exp());
            chances[at] = match above.replace(at) {
                None => own,
                Some(above) if scores[above] == scores[at] => chances[above],
                Some(above) => own.min(chances[above] * (0.01 * f64::from(scores[at] - scores[above])).exp()),
            };
        }
        chances
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_lines_that_are_both_faulty_nine_times_in_ten_each_get_that_chance() {
        let lines = vec![(1.0, true), (1.0, true), (0.0, false), (0.0, false)];
        let (circumstances, scores) = (
            Circumstances { outcome: "repaired", tests: 3, lines, fixed_sums: Vec::new() },
            [5.0, 4.0, 0.0, 0.0],
        );
        let mut decisions = circumstances.decisions(&scores, &[true, true, false, false], 90.0);
        decisions.extend(circumstances.decisions(&scores, &[false, false, true, false], 10.0));
        let chances = Calibration::default().fitted(&decisions, 0.01).chances(&circumstances, &scores);
        assert!(chances[..2].iter().all(|chance| (chance - 0.9).abs() < 0.03), "{chances:?}");
        assert!(chances[0] > chances[1] && chances[2] < 0.1 && chances[2] == chances[3]);
    }
}
