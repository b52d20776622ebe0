//! Fixed weights over all the evidence.

use super::Score;
use crate::evidence::{Evidence, LineEvidence, Signal};

fn weight(signal: Signal) -> f32 {
    match signal {
        Signal::RepairShare | Signal::NearText => 3.5,
        Signal::Likeness => 2.0,
        Signal::Feeds => 1.0,
        Signal::Bearing => 0.5,
        Signal::Cleared => -1.0,
        Signal::Strength | Signal::RepairEase => 2.5,
        Signal::Ochiai | Signal::AdvanceShare | Signal::DeclaresUnset | Signal::EndlessLoop => 1.5,
        Signal::Reached | Signal::BesideRepair | Signal::PrintedText | Signal::Fault | Signal::Fix => 1.0,
        Signal::Warning | Signal::Importance | Signal::Stack | Signal::SkippedPrint | Signal::FixExtra => 0.7,
        Signal::Gain
        | Signal::Metallaxis
        | Signal::Surprise
        | Signal::DeclaresOverrun
        | Signal::ForcedGain => 0.5,
        Signal::PrintedValue | Signal::PrintedLast | Signal::InSlice | Signal::SliceNearness => 0.3,
        Signal::BranchOchiai | Signal::Sensitivity | Signal::Improvability => 0.2,
    }
}

fn part(line: &LineEvidence, signal: Signal) -> f64 {
    f64::from(weight(signal) * line.signal(signal))
}

/// The signals that count for something on `line`, the weightiest first.
pub fn grounds(line: &LineEvidence) -> Vec<Signal> {
    let mut grounds: Vec<Signal> = Signal::ALL.iter().copied().filter(|&it| part(line, it) > 0.1).collect();
    grounds.sort_by(|&a, &b| part(line, b).total_cmp(&part(line, a)));
    grounds
}

pub fn sum(line: &LineEvidence) -> f64 {
    Signal::ALL.iter().map(|&signal| part(line, signal)).sum()
}

/// The softmax of the weighted sums, shrunk since no evidence is proof.
pub fn score(evidence: &Evidence) -> Vec<Option<Score>> {
    let odds = |line: &LineEvidence| (0.6 * sum(line)).exp();
    let total: f64 = evidence.lines.iter().map(odds).sum();
    let score = |line| Some(Score { value: 0.95 * odds(line) / total, grounds: grounds(line) });
    evidence.lines.iter().map(score).collect()
}
