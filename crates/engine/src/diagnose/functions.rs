//! The second paper's summary of each snippet, which is here a function.

use std::collections::BTreeMap;

use faultlens_core::{Diagnosis, Function, FunctionSummary, Severity, Suspect};

use super::Places;

pub fn summaries(places: &Places, diagnosis: &Diagnosis) -> Vec<FunctionSummary> {
    let by_place: BTreeMap<_, _> =
        diagnosis.ranking.iter().map(|suspect| (suspect.place.span.before(), suspect)).collect();
    let top = diagnosis.ranking.first().map_or(1.0, |suspect| suspect.score.max(f64::MIN_POSITIVE));
    let summary = |function: &Function| {
        let own: Vec<&Suspect> =
            by_place.range(function.span.before()..=function.span.after()).map(|(_, it)| *it).collect();
        let worst = own.iter().rev().max_by(|a, b| a.score.total_cmp(&b.score))?;
        let count = |severity| own.iter().filter(|suspect| suspect.severity == severity).count() as u32;
        let quality = match diagnosis.calibrated {
            true => own.iter().map(|suspect| 1.0 - suspect.score).product(),
            false => (1.0 - worst.score / top).clamp(0.0, 1.0),
        };
        Some(FunctionSummary {
            name: function.name.clone(),
            place: places.of(function.span),
            red: count(Severity::Red),
            orange: count(Severity::Orange),
            green: count(Severity::Green),
            most_suspicious_line: worst.place.line,
            quality,
        })
    };
    places.seen.outline.functions.iter().filter_map(summary).collect()
}
