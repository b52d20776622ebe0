//! Who printed the wrong output, or failed to print the right one, and what that depended on.

use std::collections::BTreeMap;

use bstr::ByteSlice;
use faultlens_core::{SiteId, SiteKind, Span};

use super::{Sheet, Signal};
use crate::{Detail, Observations, Parting, TestRecord};

pub(super) fn note(sheet: &mut Sheet) {
    let seen = sheet.seen;
    let details: Vec<_> =
        seen.tests.iter().filter_map(|test| Some((test, test.detail.as_deref()?))).collect();
    // By site and signal: the sum over tests, and what the first of them says.
    let mut totals: BTreeMap<(SiteId, usize), (f32, Option<String>)> = BTreeMap::new();
    let mut add = |site: SiteId, signal: Signal, value: f32, message: Option<String>| {
        totals.entry((site, signal as usize)).or_insert((0.0, message)).0 += value / details.len() as f32;
    };
    for (test, detail) in &details {
        let name = &test.name;
        for &(site, depth) in &detail.slice {
            let value = detail
                .chain
                .iter()
                .skip(1)
                .find(|(step, _)| *step == site)
                .and_then(|(_, value)| value.as_ref());
            let message = value.map(|value| match seen.outline.site(site).kind.is_condition() {
                true => format!("in test {name} the failure follows from this being {value}"),
                false => format!("in test {name} the failure follows from `{value}` here"),
            });
            add(site, Signal::InSlice, 1.0, None);
            add(site, Signal::SliceNearness, 2.0 / (2 + depth) as f32, message);
        }
        let Some(parting) = &detail.difference else { continue };
        let (expected, actual) = (shown(&parting.expected), shown(&parting.actual));
        if let Some(site) = detail.culprit {
            let signal =
                if holds(seen, site, &parting.actual) { Signal::PrintedText } else { Signal::PrintedValue };
            add(
                site,
                signal,
                1.0,
                Some(format!("in test {name} it prints {actual} where {expected} is expected")),
            );
        }
        if let Some(site) = detail.last_print {
            add(
                site,
                Signal::PrintedLast,
                1.0,
                Some(format!("in test {name} it prints last, and {expected} should follow")),
            );
        }
        for (guard, print) in skipped_prints(seen, test, parting, &detail.unprinted) {
            let line = sheet.index.line(seen.outline.site(print).span).number;
            let message =
                format!("in test {name} it skips line {line}, which would print the missing {expected}");
            add(guard, Signal::SkippedPrint, 1.0, Some(message));
        }
    }
    for ((site, signal), (value, message)) in totals {
        sheet.say_of_site(site, Signal::ALL[signal], value.min(1.0), || message.clone());
    }
    note_literals(sheet, &details);
}

fn note_literals(sheet: &mut Sheet, details: &[(&TestRecord, &Detail)]) {
    let mut totals: BTreeMap<Span, (f32, &str)> = BTreeMap::new();
    for (test, detail) in details {
        for literal in detail.literals.chunk_by(|a, b| a.0 == b.0) {
            let nearest = literal.iter().map(|piece| piece.1).fold(0.0, f32::max);
            totals.entry(literal[0].0).or_insert((0.0, &test.name)).0 += nearest / details.len() as f32;
        }
    }
    for (span, (value, name)) in totals {
        sheet.say(span, Signal::NearText, value, || {
            format!("in test {name} the output goes wrong at this text")
        });
    }
}

fn shown(word: &[u8]) -> String {
    match word {
        b"" => "nothing".into(),
        b" " => "a space".into(),
        b"\t" => "a tab".into(),
        b"\n" | b"\r" => "a line break".into(),
        _ => format!("`{}`", word.as_bstr()),
    }
}

/// Whether `word` stands in the text of `site`, so that it is likely to come from a literal.
fn holds(seen: &Observations, site: SiteId, word: &[u8]) -> bool {
    let text = seen.program.text(seen.outline.site(site).span);
    let quoted = text
        .find_byteset("\"'")
        .zip(text.rfind_byteset("\"'"))
        .map_or(&b""[..], |(start, end)| &text[start..end]);
    !word.is_empty() && (quoted.contains_str(word) || quoted.contains_str(word.escape_ascii().to_string()))
}

/// Each print that holds the expected word and did not run, after the condition that last had a say in that.
fn skipped_prints(
    seen: &Observations,
    test: &TestRecord,
    parting: &Parting,
    known: &[SiteId],
) -> Vec<(SiteId, SiteId)> {
    let is_word = parting.expected.iter().any(u8::is_ascii_alphabetic);
    let (outline, is_large) = (&seen.outline, seen.is_large());
    let prints =
        (0..outline.sites.len() as SiteId).filter(|&site| outline.site(site).kind == SiteKind::Print);
    let by_word =
        prints.filter(|&site| is_word && test.hits(site).is_none() && holds(seen, site, &parting.expected));
    // One word is in too many of a large program's texts.
    let skipped = by_word.filter(|_| !is_large).chain(known.iter().copied());
    let guards =
        |site| std::iter::successors(outline.site(site).guard, |&guard| outline.site(guard).guard).take(64);
    skipped.filter_map(|site| Some((guards(site).find(|&guard| test.hits(guard).is_some())?, site))).collect()
}
