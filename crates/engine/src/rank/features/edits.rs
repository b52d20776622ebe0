//! What the search found on each line. Most programs can be mended in several places, so much of this is
//! about which change an author would have needed: its kind, size and cost, and its rivals.

use faultlens_core::{Edit, EditKind, shared_ends};

use super::{Source, Table, log_count};
use crate::evidence::{Signal, Touch, changed_spans, touches};
use crate::{Observations, Repair};

const KINDS: [EditKind; 14] = {
    use EditKind::*;
    [
        Text,
        Type,
        InitialValue,
        Constant,
        Operator,
        Variable,
        Order,
        Expression,
        Condition,
        Guard,
        Deletion,
        Insertion,
        Structure,
        Suggested,
    ]
};
/// The rest of what [`describe`] gives.
const TRAITS: [&str; 12] = [
    "cost",
    "doubt",
    "other parts",
    "places",
    "removes",
    "adds",
    "only adds",
    "only removes",
    "later place",
    "beside",
    "surprising",
    "at a fault",
];
const DESCRIBED: usize = KINDS.len() + TRAITS.len();
/// How fast a change becomes unlikely as its cost grows: slowly, and fast.
const DECAYS: [f32; 2] = [0.6, 2.5];
/// What leaving all of the output wrong adds to the cost of a change.
const DISTANCE_COST: f32 = 10.0;

pub(super) fn add(table: &mut Table) {
    let search = &table.seen.search;
    let is_repaired = !search.repairs.is_empty();
    let changes = if is_repaired { &search.repairs } else { &search.advances };
    let changes: &[&Repair] = &changes.iter().filter(|change| !change.parts.is_empty()).collect::<Vec<_>>();
    let best = changes.iter().copied().map(price).fold(f32::MAX, f32::min);
    let mut put = |name: &str, value: f32| table.add(name, Source::Experiments, |_| value);
    put("has experiments", f32::from(!search.tallies.is_empty()));
    put("has a repair", f32::from(is_repaired));
    put("has a fix", f32::from(search.fix.is_some()));
    put("changes", log_count(changes.len()));
    put("best price", if changes.is_empty() { 0.0 } else { best.min(16.0) });
    add_changes(table, changes, best, is_repaired);
    add_singles(table);
}

fn price(change: &Repair) -> f32 {
    change.cost() + DISTANCE_COST * change.distance
}

/// The changes that touch one line.
#[derive(Clone, Default)]
struct Touched {
    count: u32,
    weights: [f32; 2],
    /// The weight of the best alone, under the slower decay.
    best: f32,
    /// How nearly they repair the program. This and the next are summed by weight.
    nearness: f32,
    description: [f32; DESCRIBED],
}

fn add_changes(table: &mut Table, changes: &[&Repair], best: f32, is_repaired: bool) {
    let (mut lines, mut totals) = (vec![Touched::default(); table.rows()], [0.0; 2]);
    for change in changes {
        let weights = DECAYS.map(|decay| (decay * (best - price(change))).exp());
        (0..2).for_each(|at| totals[at] += weights[at]);
        let touched = change.parts.iter().flat_map(|part| {
            touches(table.seen, part).into_iter().map(move |(span, touch)| (span, touch, part))
        });
        let mut touched: Vec<_> =
            touched.filter_map(|(span, touch, part)| Some((table.row(span)?, touch, part))).collect();
        touched.sort_by_key(|&(row, touch, _)| (row, touch));
        touched.dedup_by_key(|(row, ..)| *row);
        for (row, touch, part) in touched {
            let line = &mut lines[row];
            (line.count, line.best) = (line.count + 1, line.best.max(weights[0]));
            (0..2).for_each(|at| line.weights[at] += weights[at]);
            line.nearness += weights[0] * (-5.0 * change.distance).exp();
            let description = describe(table.seen, part, touch, change);
            line.description.iter_mut().zip(description).for_each(|(sum, value)| *sum += weights[0] * value);
        }
    }
    let tests = log_count(table.seen.tests.len().min(40));
    // A change that only comes closer is far weaker evidence, so it has features of its own.
    for (name, is_so) in [("repair", is_repaired), ("advance", !is_repaired)] {
        let mut put = |measure: &str, value: &dyn Fn(&Touched) -> f32| {
            let own = |row: usize| if is_so && lines[row].count > 0 { value(&lines[row]) } else { 0.0 };
            table.add(format!("{name} {measure}"), Source::Experiments, own);
        };
        put("here", &|_| 1.0);
        put("count", &|line| log_count(line.count));
        put("best", &|line| line.best);
        put("broad share", &|line| line.weights[0] / totals[0]);
        put("log share", &|line| (1.0 + (line.weights[0] / totals[0]).ln() / 5.0).max(0.0));
        put("sharp share", &|line| line.weights[1] / totals[1]);
        // A change that passes few tests, or costs much, is more often an accident.
        put("share by tests", &|line| line.weights[0] / totals[0] * tests);
        put("share by ease", &|line| line.weights[0] / totals[0] * (-0.2 * best).exp());
    }
    table.add("advance nearness", Source::Experiments, |row| {
        f32::from(!is_repaired) * lines[row].nearness / totals[0]
    });
    let names = KINDS.iter().map(|kind| format!("{kind:?}")).chain(TRAITS.map(String::from));
    let trust = if is_repaired { 1.0 } else { 0.5 };
    for (at, name) in names.enumerate() {
        table.add(format!("change: {name}"), Source::Experiments, |row| {
            trust * lines[row].description[at] / lines[row].weights[0]
        });
    }
}

fn describe(seen: &Observations, edit: &Edit, touch: Touch, whole: &Repair) -> [f32; DESCRIBED] {
    let size =
        |text: &[u8]| text.iter().filter(|byte| byte.is_ascii_graphic() && !b"{}".contains(byte)).count();
    let (mut removes, mut adds) = (0, 0);
    for new in &edit.replacements {
        let (old, new) = (seen.program.text(new.span), &new.text[..]);
        let (start, end) = shared_ends(old, new);
        let own = |text: &[u8]| size(&text[start..text.len() - end]);
        (removes, adds) = (removes + own(old), adds + own(new));
    }
    let spans = changed_spans(&seen.program, edit);
    let meets = |other: faultlens_core::Span| {
        spans.iter().any(|span| span.before() <= other.after() && other.before() <= span.after())
    };
    let surprises = seen.surprises.iter().filter(|surprise| meets(surprise.span));
    let mut faults = seen.failing().take(5).flat_map(|test| &test.faults);
    let traits = [
        edit.cost.min(10.0),
        whole.doubt.clamp(-2.0, 3.0),
        log_count(whole.parts.len().min(5) - 1),
        log_count(spans.len().min(5) - 1),
        log_count(removes.min(40)),
        log_count(adds.min(40)),
        f32::from(removes == 0),
        f32::from(adds == 0),
        f32::from(touch == Touch::Later),
        f32::from(touch == Touch::Beside),
        surprises.map(|surprise| surprise.nats.min(12.0)).fold(0.0, f32::max),
        f32::from(faults.any(|fault| meets(fault.span) || fault.declared.is_some_and(meets))),
    ];
    std::array::from_fn(|at| {
        KINDS.get(at).map_or_else(|| traits[at - KINDS.len()], |&kind| f32::from(kind == edit.kind))
    })
}

fn add_singles(table: &mut Table) {
    let seen = table.seen;
    // By row: the most failing tests that one edit mends without harm, the same with harm, and the most
    // for a new statement beside the line.
    let mut mended = vec![[0.0f32; 3]; table.rows()];
    for experiment in seen.search.experiments.iter().filter(|it| it.edit.kind != EditKind::Forced) {
        for (span, touch) in touches(seen, &experiment.edit) {
            let Some(row) = table.row(span) else { continue };
            let values = match touch {
                Touch::Beside => [0.0, 0.0, experiment.strength()],
                _ => [experiment.fixed * f32::from(experiment.broken == 0.0), experiment.fixed, 0.0],
            };
            mended[row] = std::array::from_fn(|at| mended[row][at].max(values[at]));
        }
    }
    for (at, name) in ["mends without harm", "mends", "strength beside"].into_iter().enumerate() {
        table.add(name, Source::Experiments, |row| mended[row][at]);
    }
    for signal in [Signal::Strength, Signal::Metallaxis, Signal::ForcedGain, Signal::Likeness] {
        table.add_standing(&format!("{signal:?}"), Source::Experiments, &table.signals(signal));
    }
    let mut tallies = vec![crate::Tally::default(); seen.outline.sites.len()];
    seen.search.tallies.iter().for_each(|tally| tallies[tally.site as usize] = *tally);
    let tried = table.by_site(|site| log_count(tallies[site].tried.min(200)));
    let closer = table.by_site(|site| log_count(tallies[site].closer.min(50)));
    table.add("edits tried", Source::Experiments, |row| tried[row]);
    table.add("edits closer", Source::Experiments, |row| closer[row]);
}
