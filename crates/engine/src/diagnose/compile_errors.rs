//! A program that does not compile: its errors first, then whatever is wrong once they are mended.

use faultlens_core::{
    Diagnosis, Fix, PartialFix, Reason, ReasonKind, Severity, Span, Suspect, compose, span_before,
};

use super::{Places, diagnose};
use crate::Ranker;

pub fn explain(places: &Places, ranker: &Ranker, diagnosis: &mut Diagnosis) {
    let seen = places.seen;
    let errors = seen.messages.iter().filter(|message| message.is_error);
    diagnosis.errors =
        errors.map(|error| places.finding(error.span.unwrap_or_default(), &error.text)).collect();
    let suspect = |span: Span, score: f64, message: &str| Suspect {
        place: places.of(span),
        score,
        severity: Severity::of_chance(score),
        reasons: vec![Reason { kind: ReasonKind::CompileError, message: message.to_owned() }],
    };
    let mut ranking: Vec<Suspect> = match &seen.mending {
        Some(mending) => {
            mending.suspects.iter().map(|(span, chance, reason)| suspect(*span, *chance, reason)).collect()
        }
        None => Vec::new(),
    };
    if ranking.is_empty() {
        let errors = diagnosis.errors.iter().zip(0..);
        ranking.extend(errors.map(|(error, number)| {
            suspect(error.place.span, 0.85 / f64::from(1 + 3 * number), &error.message)
        }));
    }
    if let Some((replacements, mended)) = seen.mending.as_ref().and_then(|mending| mending.mended.as_ref()) {
        let after = diagnose(mended, ranker);
        // Nothing can be tested until the program compiles, so its errors stay on top.
        let ceiling = ranking.first().map_or(1.0, |first| 0.9 * first.score);
        let top = after.ranking.first().map_or(1.0, |first| first.score.max(1.0));
        ranking.extend(after.ranking.into_iter().map(|later| {
            let score = ceiling * later.score.max(0.0) / top;
            let place = places.of(span_before(later.place.span, replacements));
            Suspect { place, score, severity: Severity::of_chance(score), ..later }
        }));
        let (failing, all) = (mended.failing().count(), mended.tests.len());
        let rest = after.fix.map(|fix| fix.replacements).or((failing == 0).then(Vec::new));
        match rest {
            Some(rest) => {
                diagnosis.fix = Some(Fix::new(&seen.program, &compose(&seen.program, replacements, &rest)))
            }
            None => {
                let message =
                    format!("the program then compiles, and passes {} of {all} tests", all - failing);
                diagnosis.partial_fix =
                    Some(PartialFix { edit: Fix::new(&seen.program, replacements), message });
            }
        }
        diagnosis.tests = after.tests;
        diagnosis.tests.iter_mut().for_each(|test| {
            (test.verdict, test.failure, test.lines) = (diagnosis.verdict, None, Vec::new())
        });
    }
    ranking.sort_by(|a, b| b.score.total_cmp(&a.score));
    let mut lines = rustc_hash::FxHashSet::default();
    ranking.retain(|suspect| lines.insert((suspect.place.span.file, suspect.place.line)));
    diagnosis.ranking = ranking;
}
