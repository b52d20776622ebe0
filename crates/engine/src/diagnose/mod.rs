//! From observations to the diagnosis that users see.

mod compile_errors;
mod functions;
mod ranking;
mod tests_run;

use faultlens_core::{Diagnosis, Finding, Fix, LineIndex, PartialFix, Place, Span, Verdict};

use crate::evidence::{describe_edit, main_span};
use crate::{Observations, Ranker, Repair};

pub fn diagnose(seen: &Observations, ranker: &Ranker) -> Diagnosis {
    let places = Places { seen, index: LineIndex::new(&seen.program) };
    let mut diagnosis = Diagnosis::new(seen.verdict(), ranker.name());
    diagnosis.notes = seen.notes.clone();
    diagnosis.tests = tests_run::results(&places);
    match diagnosis.verdict {
        Verdict::Accepted => return diagnosis,
        Verdict::CompileError => compile_errors::explain(&places, ranker, &mut diagnosis),
        _ => {
            diagnosis.calibrated = ranker.is_calibrated();
            diagnosis.ranking = ranking::suspects(&places, ranker);
            let (fix, partial) = (&seen.search.fix, &seen.search.partial);
            let patch = |repair: &Repair| Fix::new(&seen.program, &repair.replacements());
            diagnosis.fix = fix.as_ref().map(patch);
            diagnosis.partial_fix = partial
                .as_ref()
                .map(|(repair, message)| PartialFix { edit: patch(repair), message: message.clone() });
            if let Some(repair) = seen.search.offered().next() {
                diagnosis.faults = faults(&places, repair, &diagnosis);
            }
        }
    }
    diagnosis.functions = functions::summaries(&places, &diagnosis);
    diagnosis
}

/// Turns spans of the observed program into places.
struct Places<'a> {
    seen: &'a Observations,
    index: LineIndex,
}

impl Places<'_> {
    fn of(&self, span: Span) -> Place {
        Place::new(&self.seen.program, &self.index, span)
    }

    fn finding(&self, span: Span, message: impl Into<String>) -> Finding {
        Finding { place: self.of(span), message: message.into() }
    }
}

/// One for each part of `repair`, in the order of the ranking.
fn faults(places: &Places, repair: &Repair, diagnosis: &Diagnosis) -> Vec<Finding> {
    let seen = places.seen;
    let needed = repair.parts.iter().map(|part| (part, "the output is closer to the expected one"));
    let extras = repair
        .extras
        .iter()
        .filter(|extra| extra.cost > 0.0)
        .map(|extra| (extra, "a run-time fault goes away"));
    let mut faults: Vec<Finding> = (needed.chain(extras))
        .map(|(edit, outcome)| {
            let span = main_span(&seen.program, edit);
            let suspect = diagnosis.ranking.iter().find(|suspect| suspect.place.span == span);
            let confirmed =
                suspect.and_then(|suspect| suspect.reasons.first()).filter(|_| diagnosis.fix.is_some());
            let message = confirmed.map_or_else(
                || format!("{}, {outcome}", describe_edit(seen, edit, span)),
                |reason| reason.message.clone(),
            );
            places.finding(span, message)
        })
        .collect();
    let is_at =
        |fault: &Finding, place: &Place| (place.line, &place.file) == (fault.place.line, &fault.place.file);
    faults.sort_by_cached_key(|fault| {
        diagnosis.ranking.iter().position(|suspect| is_at(fault, &suspect.place))
    });
    faults
}
