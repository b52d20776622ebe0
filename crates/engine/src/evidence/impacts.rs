//! In a large program: where edits that mend nothing still act as the fault does, where they do not, and what
//! feeds the places that do.

use bstr::ByteSlice;
use faultlens_core::{SiteId, SiteKind};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Sheet, Signal, Spectra};
use crate::Observations;

/// A line with this much of one of these signals casts doubt on what feeds it.
const TELLING: [Signal; 3] = [Signal::Likeness, Signal::NearText, Signal::ForcedGain];
const LEAST_TELLING: f32 = 0.3;

pub(super) fn note(sheet: &mut Sheet, spectra: &Spectra) {
    if sheet.seen.is_large() {
        note_likeness(sheet, spectra);
        note_cleared(sheet);
        note_feeders(sheet, spectra);
    }
}

fn note_likeness(sheet: &mut Sheet, spectra: &Spectra) {
    let total = spectra.total;
    for impact in &sheet.seen.search.impacts {
        let ran = Some(spectra.ran[impact.site as usize]).filter(|ran| ran.failed > 0).unwrap_or(total);
        // Only a few tests were run, so none broken is not taken for none at all.
        let harm = (impact.broken as f32 + 0.25) / (impact.passing as f32 + 0.5);
        let failed = ran.failed as f32 * impact.moved as f32 / impact.failing.max(1) as f32;
        let likeness = failed / (total.failed as f32 * (failed + harm * ran.passed as f32)).sqrt().max(1e-6);
        sheet.say_of_site(impact.site, Signal::Bearing, 1.0 - harm / 2.0, || None);
        sheet.say_of_site(impact.site, Signal::Likeness, likeness, || {
            let words = "a change here alters the failing result where it goes wrong, and no passing test that was tried";
            (impact.passing > 0 && impact.broken == 0).then(|| words.into())
        });
    }
}

fn note_cleared(sheet: &mut Sheet) {
    let seen = sheet.seen;
    // Without an output to compare, only a whole repair shows.
    if seen.failing().all(|test| test.detail.as_ref().is_none_or(|detail| detail.difference.is_none())) {
        return;
    }
    let bearing: FxHashSet<SiteId> = seen.search.impacts.iter().map(|impact| impact.site).collect();
    for tally in seen.search.tallies.iter().filter(|it| it.closer == 0 && !bearing.contains(&it.site)) {
        let site = seen.outline.site(tally.site);
        // A table has far more entries than edits.
        if site.function.is_some() {
            let sureness = tally.tried.saturating_sub(1) as f32 / (tally.tried + 3) as f32;
            sheet.say_of_site(tally.site, Signal::Cleared, sureness, || None);
        }
    }
}

fn note_feeders(sheet: &mut Sheet, spectra: &Spectra) {
    let (seen, sites) = (sheet.seen, &sheet.seen.outline.sites);
    let mut setters: FxHashMap<&str, Vec<SiteId>> = FxHashMap::default();
    for (site, id) in sites.iter().zip(0..) {
        let matters = spectra.ran[id as usize].failed > 0 || site.kind == SiteKind::Definition;
        for name in site.names.iter().filter(|name| matters && sets(seen, id, name)) {
            setters.entry(name).or_default().push(id);
        }
    }
    let mut readers: Vec<(SiteId, f32)> = Vec::new();
    for line in sheet.lines.values() {
        let value = TELLING.iter().map(|&signal| line.signal(signal)).fold(0.0, f32::max);
        readers.extend(line.sites.iter().filter(|_| value >= LEAST_TELLING).map(|&site| (site, value)));
    }
    for (reader, value) in readers {
        let reader_site = seen.outline.site(reader);
        for all in reader_site.names.iter().filter_map(|name| setters.get(name.as_str())) {
            let mut feeders: Vec<SiteId> = all.iter().copied().filter(|&other| other != reader).collect();
            // A name that its own function sets is taken to be local.
            let is_own = |&other: &SiteId| seen.outline.site(other).function == reader_site.function;
            if all.iter().any(is_own) {
                feeders.retain(is_own);
            }
            let share = value / (feeders.len() as f32).sqrt();
            feeders.into_iter().for_each(|feeder| sheet.say_of_site(feeder, Signal::Feeds, share, || None));
        }
    }
}

/// Whether `site` defines `name`, or assigns to it or to an element of it.
fn sets(seen: &Observations, site: SiteId, name: &str) -> bool {
    let site = seen.outline.site(site);
    let text = seen.program.text(site.span);
    let is_assigned = |at: usize| {
        let rest = text[at + name.len()..].trim_ascii_start();
        let after_index = rest.strip_prefix(b"[").and_then(|inside| inside.split_once_str("]"));
        let is_whole = text[..at].last().is_none_or(|byte| !byte.is_ascii_alphanumeric() && *byte != b'_');
        is_whole
            && match after_index.map_or(rest, |(_, rest)| rest.trim_ascii_start()) {
                [b'=', b'=', ..] => false,
                [b'=', ..] => true,
                [sign, b'=', ..] => b"+-*/%|&^".contains(sign),
                _ => false,
            }
    };
    site.kind == SiteKind::Definition && site.names.len() == 1 || text.find_iter(name).any(is_assigned)
}
