//! What a search's trials say: which repairs to offer, and which lines are at fault.

use std::collections::BTreeMap;

use faultlens_core::{CompilerMessage, Line, LineIndex, Program, Reason, ReasonKind, Span};

use super::search::{Outcome, Trial};
use super::{Repair, Repairs};
use crate::check::wording::{self, visible_part};

/// The chance that the author's change is none of the trials. It mostly lies where the compiler points.
const UNFORESEEN: f32 = 0.1;
/// A line that a later step changes ranks just below the first step's.
const LATER_STEP: f32 = 0.9;

/// A trial's chance, given what the compiler said of it.
fn weight(trial: &Trial) -> f32 {
    trial.chance * if trial.outcome == Outcome::Useless { 0.05 } else { 1.0 }
}

struct Suspicion {
    chance: f32,
    span: Span,
    reasons: Vec<Reason>,
}

pub(super) fn conclude(
    program: &Program,
    index: &LineIndex,
    errors: &[CompilerMessage],
    trials: &[Trial],
) -> Repairs {
    let mut best_first: Vec<&Trial> = trials.iter().collect();
    best_first.sort_by(|one, other| other.merit().total_cmp(&one.merit()));
    let with = |outcome| best_first.iter().copied().filter(move |trial| trial.outcome == outcome);
    let first_steps = || best_first.iter().filter(|trial| trial.parent.is_none());
    let scale = (1.0 - UNFORESEEN) / first_steps().map(|trial| weight(trial)).sum::<f32>().max(UNFORESEEN);

    let mut lines: BTreeMap<Line, Suspicion> = BTreeMap::new();
    let mut suspect = |span: Span, update: &dyn Fn(f32) -> f32, reason: Option<(ReasonKind, String)>| {
        let span = visible_part(program, span);
        let line =
            lines.entry(index.line(span)).or_insert(Suspicion { chance: 0.0, span, reasons: Vec::new() });
        line.chance = update(line.chance);
        let reason = reason.filter(|(kind, _)| line.reasons.iter().all(|known| known.kind != *kind));
        line.reasons.extend(reason.map(|(kind, message)| Reason { kind, message }));
    };
    for repair in with(Outcome::Compiles) {
        for step in std::iter::successors(Some(repair), |trial| Some(&trials[trial.parent?])) {
            let line = |span| index.line(visible_part(program, span));
            let (own, others): (Vec<_>, Vec<_>) =
                repair.replacements.iter().cloned().partition(|change| line(change.span) == line(step.span));
            let rest = if others.is_empty() { "" } else { " and the other changes" };
            let message = format!("{}{rest}, the program compiles", wording::describe(program, &own));
            suspect(
                step.span,
                &|chance| chance,
                (!own.is_empty()).then_some((ReasonKind::ConfirmedEdit, message)),
            );
        }
    }
    for trial in first_steps() {
        suspect(trial.span, &|chance| chance + scale * weight(trial), None);
    }
    for trial in with(Outcome::Compiles).chain(with(Outcome::Helps)).filter(|trial| trial.parent.is_some()) {
        suspect(trial.span, &|chance| chance.max(LATER_STEP * scale * trial.chance), None);
    }
    for (error, number) in errors.iter().zip(1u16..) {
        let share = UNFORESEEN / f32::from(number).powi(2);
        let reason = (ReasonKind::CompileError, error.text.clone());
        suspect(error.span.unwrap_or_default(), &|chance| (chance + share).min(1.0), Some(reason));
    }
    let suspects = lines
        .into_values()
        .map(|line| wording::suspect(program, index, line.span, line.chance, line.reasons));
    let mut ranking: Vec<_> = suspects.collect();
    wording::sort_ranking(&mut ranking);
    let repair =
        |trial: &Trial| Repair { replacements: trial.replacements.clone(), chance: scale * trial.chance };
    let repairs: Vec<_> = with(Outcome::Compiles).map(repair).collect();
    let partial = with(Outcome::Helps).next().filter(|_| repairs.is_empty());
    Repairs { ranking, repairs, partial: partial.map(|trial| trial.replacements.clone()) }
}
