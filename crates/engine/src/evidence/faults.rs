//! Run-time faults, crashes, endless loops and the compiler's warnings.

use std::collections::BTreeMap;

use faultlens_core::{FaultKind, SiteId, SiteKind, Verdict};

use super::{Counts, Sheet, Signal, quoted};
use crate::{Observations, TestRecord};

pub(super) fn note(sheet: &mut Sheet, total: Counts) {
    let seen = sheet.seen;

    let mut faults = BTreeMap::new();
    // Failing tests first, so that the words are about one of them.
    for test in seen.failing().chain(seen.tests.iter().filter(|test| test.verdict.is_good())) {
        for fault in &test.faults {
            let (counts, ..) =
                faults.entry((fault.span, fault.kind)).or_insert((Counts::default(), fault, &test.name));
            *if test.verdict.is_good() { &mut counts.passed } else { &mut counts.failed } += 1;
        }
    }
    for (counts, fault, test) in faults.into_values() {
        let value = (counts.ochiai(total) as f32).min(1.0);
        sheet.say(fault.span, Signal::Fault, value, || format!("in test {test}, {}", fault.message));
        let Some(declared) = fault.declared else { continue };
        let (name, line) = (quoted(seen.program.text(declared)), sheet.index.line(fault.span).number);
        if fault.kind == FaultKind::Unset {
            sheet.say(declared, Signal::DeclaresUnset, value, || {
                format!("{name} is declared here with no value, and line {line} reads it before it has one")
            });
        } else {
            sheet.say(declared, Signal::DeclaresOverrun, value, || {
                format!("on line {line}, {}", fault.message)
            });
        }
    }
    for test in seen.failing().filter(|test| !test.stack.is_empty()).take(20) {
        note_ending(sheet, test);
    }
    for message in seen.messages.iter().filter(|message| !message.is_error) {
        let Some(span) = message.span else { continue };
        let weight =
            if message.code.contains("unused") || message.code.contains("implicit") { 0.3 } else { 1.0 };
        sheet.say(span, Signal::Warning, weight, || format!("the compiler warns: {}", message.text));
    }
}

fn note_ending(sheet: &mut Sheet, test: &TestRecord) {
    let name = &test.name;
    if test.verdict != Verdict::RuntimeError
        && let Some((site, turns)) = endless_loop(sheet.seen, test)
    {
        return sheet.say_of_site(site, Signal::EndlessLoop, 1.0, || {
            Some(format!("in test {name} this loop does not end: it was still going after {turns} turns"))
        });
    }
    for (depth, &site) in test.stack.iter().enumerate() {
        sheet.say_of_site(site, Signal::Stack, 1.0 / (1 + depth) as f32, || {
            Some(match (depth, test.verdict) {
                (0, Verdict::RuntimeError) => format!("in test {name} the program stops here with an error"),
                (0, _) => format!("in test {name} the program was here when it was stopped"),
                _ => format!("in test {name} this call does not return"),
            })
        });
    }
}

/// Of the loops that the run was inside when it was stopped, the one that went round most for each time it ended.
fn endless_loop(seen: &Observations, test: &TestRecord) -> Option<(SiteId, u32)> {
    let around =
        |&site: &SiteId| std::iter::successors(Some(site), |&site| seen.outline.site(site).guard).take(64);
    let loops =
        test.stack.iter().flat_map(around).filter(|&site| seen.outline.site(site).kind == SiteKind::Loop);
    let hits = loops
        .filter_map(|site| test.hits(site))
        .max_by_key(|hits| hits.taken / (hits.count - hits.taken).saturating_add(1))?;
    Some((hits.site, hits.taken)).filter(|(_, turns)| *turns > 100)
}
