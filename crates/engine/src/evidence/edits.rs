//! What the experiments and repairs say about the lines that they change.

use std::collections::BTreeMap;

use faultlens_core::{Edit, EditKind, Line, Span};

use super::wording::changed_spans;
use super::{Counts, Sheet, Signal, describe_edit};
use crate::{Experiment, Observations, Repair};

/// How fast a repair becomes unlikely as its cost grows.
const COST_DECAY: f32 = 1.4;
/// What the lines of an edit count for after its first, since they often only follow from it.
const LATER_LINES: f32 = 0.7;

pub(super) fn note(sheet: &mut Sheet, total: Counts) {
    let (seen, search) = (sheet.seen, &sheet.seen.search);
    let all_pass = match seen.tests.len() {
        1 => "the test passes".to_owned(),
        2 => "both tests pass".to_owned(),
        count => format!("all {count} tests pass"),
    };
    if let Some(fix) = &search.fix {
        let others = if fix.parts.len() > 1 { " and the rest of the fix" } else { "" };
        for part in &fix.parts {
            say_of_edit(sheet, part, Signal::Fix, 1.0, &format!("{others}, {all_pass}"));
        }
        for extra in fix.extras.iter().filter(|extra| extra.cost > 0.0) {
            say_of_edit(sheet, extra, Signal::FixExtra, 1.0, ", a run-time fault goes away");
        }
    }
    share_out(sheet, &search.repairs, Signal::RepairShare, |repair| -COST_DECAY * repair.cost());
    share_out(sheet, &search.advances, Signal::AdvanceShare, |repair| {
        -0.7 * repair.cost() - 12.0 * repair.distance
    });
    for repair in &search.repairs {
        let others = if repair.parts.len() > 1 { " and changes elsewhere" } else { "" };
        for part in &repair.parts {
            let ease = (-0.2 * part.cost - 0.05 * repair.cost()).exp();
            say_of_edit(
                sheet,
                part,
                Signal::RepairEase,
                ease,
                &format!("{others}{}", if_all_pass(seen, ", the failing tests pass")),
            );
        }
    }

    for experiment in &search.experiments {
        note_experiment(sheet, experiment, total);
    }
    for tally in &search.tallies {
        let share = |count: u32| count as f32 / (tally.tried + 1) as f32;
        sheet.say_of_site(tally.site, Signal::Sensitivity, share(tally.changed), || None);
        sheet.say_of_site(tally.site, Signal::Improvability, share(tally.closer), || None);
    }
}

fn note_experiment(sheet: &mut Sheet, experiment: &Experiment, total: Counts) {
    let Experiment { edit, gain, fixed, broken } = experiment;
    let outcome = match (*fixed, *broken > 0.0) {
        (1.0.., false) => if_all_pass(sheet.seen, ", the failing tests that were tried pass"),
        (0.0, _) => ", the output is closer to the expected one",
        (_, false) => ", some failing tests pass",
        (_, true) => ", some failing tests pass, though others then fail",
    };
    if edit.kind == EditKind::Forced {
        return say_of_edit(sheet, edit, Signal::ForcedGain, gain * (1.0 - broken / 2.0), outcome);
    }
    say_of_edit(sheet, edit, Signal::Strength, experiment.strength(), outcome);
    let (fixed, broken) = (fixed * total.failed as f32, broken * total.passed as f32);
    for (span, weight) in weighted_spans(sheet, edit) {
        sheet.raise(span, Signal::Gain, gain * weight);
        sheet.raise(
            span,
            Signal::Metallaxis,
            weight * fixed / (total.failed as f32 * (fixed + broken)).sqrt().max(1e-6),
        );
    }
}

/// One run with no expected output has nothing to pass.
fn if_all_pass(seen: &Observations, usual: &'static str) -> &'static str {
    match &seen.tests[..] {
        [only] if only.detail.as_ref().is_some_and(|it| it.expected.is_none()) => ", the run no longer fails",
        _ => usual,
    }
}

fn weighted_spans(sheet: &Sheet, edit: &Edit) -> Vec<(Span, f32)> {
    let weights = [1.0].into_iter().chain(std::iter::repeat(LATER_LINES));
    changed_spans(&sheet.seen.program, edit).into_iter().zip(weights).collect()
}

fn say_of_edit(sheet: &mut Sheet, edit: &Edit, signal: Signal, value: f32, outcome: &str) {
    let seen = sheet.seen;
    for (span, weight) in weighted_spans(sheet, edit) {
        sheet.say(span, signal, value * weight, || describe_edit(seen, edit, span) + outcome);
    }
}

/// Gives each line the summed chance of the repairs that change it.
fn share_out(sheet: &mut Sheet, repairs: &[Repair], signal: Signal, log_weight: impl Fn(&Repair) -> f32) {
    let top = repairs.iter().map(&log_weight).fold(f32::MIN, f32::max);
    let weight = |repair: &Repair| (log_weight(repair) - top).exp();
    let total: f32 = repairs.iter().map(weight).sum();
    let mut shares: BTreeMap<(Line, bool), f32> = BTreeMap::new();
    for repair in repairs {
        let mut own: BTreeMap<Line, Touch> = BTreeMap::new();
        for (span, touch) in repair.parts.iter().flat_map(|part| touches(sheet.seen, part)) {
            own.entry(sheet.index.line(span)).and_modify(|known| *known = touch.min(*known)).or_insert(touch);
        }
        for (line, touch) in own {
            let part = if touch == Touch::Later { LATER_LINES } else { 1.0 };
            *shares.entry((line, touch == Touch::Beside)).or_default() += part * weight(repair) / total;
        }
    }
    for ((line, is_beside), share) in shares {
        if !is_beside || signal == Signal::RepairShare {
            sheet.raise_line(line, if is_beside { Signal::BesideRepair } else { signal }, share);
        }
    }
}

/// How an edit bears on a place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Touch {
    First,
    Later,
    /// The edit falls between two statements, and this is one of them.
    Beside,
}

/// In the order of [`Touch`].
pub fn touches(seen: &Observations, edit: &Edit) -> Vec<(Span, Touch)> {
    let changed = changed_spans(&seen.program, edit);
    let beside =
        changed.iter().flat_map(|&span| neighbours(seen, edit, span)).map(|span| (span, Touch::Beside));
    let order = [Touch::First].into_iter().chain(std::iter::repeat(Touch::Later));
    changed.iter().copied().zip(order).chain(beside).collect()
}

/// The sites on both sides of `span`, if it changes none: a new statement, say, or an `else`.
fn neighbours(seen: &Observations, edit: &Edit, span: Span) -> impl Iterator<Item = Span> {
    let sites = &seen.outline.sites;
    let next = sites.partition_point(|site| site.span.after() <= span.before());
    let is_between =
        matches!(edit.kind, EditKind::Insertion | EditKind::Guard | EditKind::Structure | EditKind::Borrowed)
            && sites.get(next).is_none_or(|site| span.after() <= site.span.before());
    let around = sites[next.saturating_sub(1)..sites.len().min(next + 1)].iter().map(|site| site.span);
    around.filter(move |site| is_between && site.file == span.file)
}
