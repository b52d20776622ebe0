//! The ranked lines, each with its reasons.

use faultlens_core::{Reason, ReasonKind, Severity, Suspect};

use super::Places;
use crate::Ranker;
use crate::evidence::{Evidence, LineEvidence, Remark, Signal};
use crate::rank::Score;

const MOST_REASONS: usize = 4;
/// Lines further down keep their score, and only their main reason.
const EXPLAINED_LINES: usize = 30;

pub fn suspects(places: &Places, ranker: &Ranker) -> Vec<Suspect> {
    let evidence = Evidence::gather(places.seen);
    let scores = ranker.score(places.seen, &evidence);
    let mut scored: Vec<_> =
        evidence.lines.iter().zip(scores).filter_map(|(line, score)| Some((line, score?))).collect();
    scored.sort_by(|a, b| b.1.value.total_cmp(&a.1.value));
    let top = scored.first().map_or(0.0, |(_, score)| score.value);
    let suspect = |(rank, (line, score)): (usize, (&LineEvidence, Score))| {
        let mut remarks = remarks(line, &score);
        remarks.truncate(if rank < EXPLAINED_LINES { MOST_REASONS } else { 1 });
        let severity = match score.value {
            value if ranker.is_calibrated() => Severity::of_chance(value),
            value if value > 0.0 && value == top => Severity::Red,
            value if value > 0.0 && value >= top / 2.0 => Severity::Orange,
            _ => Severity::Green,
        };
        Suspect {
            place: places.of(remarks.first().and_then(|remark| remark.span).unwrap_or(line.span)),
            score: score.value,
            severity,
            reasons: remarks
                .iter()
                .map(|it| Reason { kind: it.signal.kind(), message: it.message.clone() })
                .collect(),
        }
    };
    scored.into_iter().enumerate().map(suspect).collect()
}

/// The strongest of each kind. A confirmed edit comes first, and says all that other edits would.
fn remarks<'a>(line: &'a LineEvidence, score: &Score) -> Vec<&'a Remark> {
    let kind = |signal: Signal| match signal.kind() {
        ReasonKind::ConfirmedEdit => ReasonKind::Experiment,

        ReasonKind::Predicate => ReasonKind::Spectrum,
        kind => kind,
    };
    // What certainly went wrong on a line is worth knowing, whatever the ranker made of it.
    let facts = [Signal::Fault, Signal::DeclaresUnset, Signal::EndlessLoop];
    let (strongest, weaker) = score
        .grounds
        .split_at(score.grounds.iter().take_while(|it| it.kind() == ReasonKind::Experiment).count());
    // A guess at the right word would only contradict a change that is known to work.
    let weaker =
        weaker.iter().filter(|it| **it != Signal::Surprise || line.signal(Signal::RepairEase) == 0.0);
    let mut chosen: Vec<&Remark> = Vec::new();
    for signal in [Signal::Fix, Signal::FixExtra].iter().chain(strongest).chain(&facts).chain(weaker) {
        if chosen.iter().all(|other| kind(other.signal) != kind(*signal)) {
            chosen.extend(line.remarks.iter().find(|remark| remark.signal == *signal));
        }
    }
    chosen
}
