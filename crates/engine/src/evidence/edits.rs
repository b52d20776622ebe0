//! What the experiments and repairs say about the lines that they change.

use std::collections::BTreeMap;

use faultlens_core::{Edit, EditKind, Line, Span};

use super::wording::changed_spans;
use super::{Counts, Sheet, Signal, describe_edit, main_span};
use crate::{Experiment, Repair};

/// How fast a repair becomes unlikely as its cost grows.
const COST_DECAY: f32 = 1.4;
/// What the lines of an edit count for after its first, since they often only follow from it.
const LATER_LINES: f32 = 0.7;

pub(super) fn note(sheet: &mut Sheet) {
    let (seen, search) = (sheet.seen, &sheet.seen.search);
    let all_pass = match seen.tests.len() {
        1 => "the test passes".to_owned(),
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
            say_of_edit(sheet, part, Signal::RepairEase, ease, &format!("{others}, the failing tests pass"));
        }
    }
    let failed = seen.failing().count() as u32;
    let total = Counts { failed, passed: seen.tests.len() as u32 - failed };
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
        (1.0.., false) => ", the failing tests that were tried pass",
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
        let mut own: BTreeMap<(Line, bool), f32> = BTreeMap::new();
        for part in &repair.parts {
            let changed = weighted_spans(sheet, part).into_iter().map(|(span, weight)| (span, false, weight));
            for (span, is_beside, weight) in
                changed.chain(neighbour(sheet, part).map(|span| (span, true, 1.0)))
            {
                let entry = own.entry((sheet.index.line(span), is_beside)).or_default();
                *entry = entry.max(weight);
            }
        }
        own.into_iter()
            .for_each(|(key, part)| *shares.entry(key).or_default() += part * weight(repair) / total);
    }
    for ((line, is_beside), share) in shares {
        if !is_beside || signal == Signal::RepairShare {
            sheet.raise_line(line, if is_beside { Signal::BesideRepair } else { signal }, share);
        }
    }
}

/// The site on the other side of a new statement.
fn neighbour(sheet: &Sheet, edit: &Edit) -> Option<Span> {
    let (outline, span) = (&sheet.seen.outline, main_span(&sheet.seen.program, edit));
    let near = outline.site_near(span).filter(|_| edit.kind == EditKind::Insertion)?;
    let other = if outline.site(near).span.start >= span.start { near.checked_sub(1)? } else { near + 1 };
    outline.sites.get(other as usize).map(|site| site.span)
}
