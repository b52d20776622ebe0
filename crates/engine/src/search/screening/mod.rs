//! The search in a large program, where a build is dear and most statements run in every test. A few broad
//! edits go to each of many sites, and then many edits to the sites that answered. `docs/large-programs.md` has more.

mod panel;
mod trial;
mod vocabulary;

use anyhow::Result;
use faultlens_core::{Edit, EditKind, FaultKind, Replacement, SiteId, Span};
use faultlens_lang::Clues;
use rustc_hash::{FxHashMap, FxHashSet};

use super::COMMON_COST;
use super::confirm::passes_all;
use super::experiments::Record;
use super::laboratory::{Laboratory, try_all};
use super::polish::with_prerequisites;
use super::scope::ranked_sites;
use super::trials::NOTICEABLE;
use crate::observe::{Prices, Probed, Verdicts};
use crate::{Effort, Event, Findings, Judge, Observations, Repair};
use panel::Panel;
use trial::Screening;
use vocabulary::Vocabulary;

/// One build, and the runs of its edits.
struct Round {
    /// Of the work that is left.
    share: f32,
    sites: usize,
    dearest: f32,
    /// How fast a site's share of the edits falls with its rank.
    steepness: f32,
}

const ROUNDS: [Round; 2] = [
    Round { share: 0.6, sites: 700, dearest: 3.35, steepness: 0.8 },
    Round { share: 1.0, sites: 200, dearest: 4.45, steepness: 0.9 },
];
/// So many of the first sites get about as many edits as the very first.
const LEADERS: f32 = 12.0;
/// What a site inherits from what edits showed beside it, and within how many sites.
const INHERITED: f64 = 0.6;
const NEIGHBOURS: u32 = 4;
const KEPT_CHANGES: usize = 24;
const CONFIRMATIONS: usize = 2;
/// The least distance of a change that is no repair.
const NEAREST_MISS: f32 = 0.05;

pub fn budget(prices: Prices, effort: Effort) -> u64 {
    let runs = 3 * prices.normal + prices.testing;
    ROUNDS.len() as u64 * prices.build
        + if effort == Effort::Quick { runs / 4 } else { prices.at_effort(runs) }
}

pub fn screen(laboratory: &mut Laboratory, probed: &Probed) -> Result<Findings> {
    let Some(panel) = Panel::new(laboratory, probed) else { return Ok(Findings::default()) };
    // The few that could be paid for would be a guess among hundreds.
    laboratory.bench.forgo_own_builds();
    let (mut record, mut tried, mut seen) =
        (Record::default(), FxHashSet::default(), laboratory.seen.clone());
    // The work of one edit, as a guess and then as the last round found it.
    let mut each = laboratory.overheads.edit + 2 * panel.usual_work;
    for (round, rounds_left) in ROUNDS.iter().zip((1..=ROUNDS.len() as u64).rev()) {
        let for_runs = laboratory.left().saturating_sub(rounds_left * laboratory.overheads.call);
        let mut edits = propose(laboratory, &seen, &panel, round, &tried);
        edits.truncate((round.share * for_runs as f32 / each as f32) as usize);
        if edits.is_empty() {
            continue;
        }
        let (sites, edits): (Vec<SiteId>, Vec<Edit>) = edits.into_iter().unzip();
        let mut trials: Vec<_> = sites.iter().map(|&site| Screening::new(laboratory, &panel, site)).collect();
        try_all(laboratory.bench, laboratory.original(), &edits, &mut trials)?;
        let work: u64 = trials.iter().map(|trial| trial.effect.work).sum();
        for (edit, trial) in edits.iter().zip(&trials).filter(|(_, trial)| trial.effect.is_built) {
            record.note_at(trial.impact.site, edit, &trial.effect, (1.0, panel.failing.len()));
            keep(&mut seen.search, edit, trial);
        }
        each = (work / edits.len() as u64).max(1);
        laboratory.spend(laboratory.overheads.call + work);
        tried.extend(edits.into_iter().map(|edit| edit.replacements));
        (seen.search.experiments, seen.search.tallies) = record.clone().finish();
        if seen.search.repairs.first().is_some_and(|best| best.cost() < COMMON_COST) {
            break;
        }
    }
    Ok(seen.search)
}

/// A plain build and all the tests cost as much as hundreds of edits, so few changes get them.
pub fn confirmed(
    judge: &Judge,
    verdicts: &Verdicts,
    laboratory: &Laboratory,
    mut findings: Findings,
) -> Result<Findings> {
    laboratory.progress.event(Event::Stage { name: "confirming", total: None });
    let candidates = if verdicts.failure_has_answer(judge) { CONFIRMATIONS } else { 0 };
    for _ in 0..candidates.min(findings.repairs.len()) {
        let repair = with_prerequisites(laboratory, &findings.repairs[0]);
        if passes_all(judge, verdicts, &laboratory.original().edited(&repair.replacements()))? {
            findings.fix = Some(repair);
            break;
        }
        let refuted = Repair { distance: NEAREST_MISS, ..findings.repairs.remove(0) };
        findings.advances.insert(0, refuted);
    }
    Ok(findings)
}

fn keep(findings: &mut Findings, edit: &Edit, trial: &Screening) {
    let (effect, impact) = (&trial.effect, trial.impact);
    if impact.moved > 0 && !findings.impacts.contains(&impact) {
        findings.impacts.push(impact);
    }
    if edit.kind == EditKind::Forced || effect.gain - effect.loss <= NOTICEABLE {
        return;
    }
    let (changes, distance) = match trial.is_repair() {
        true => (&mut findings.repairs, 0.0),
        false => (&mut findings.advances, (1.0 - effect.gain + effect.loss).max(NEAREST_MISS)),
    };
    let change = Repair { parts: vec![edit.clone()], distance, ..Repair::default() };
    let price = |change: &Repair| 20.0 * change.distance + change.cost();
    changes.insert(changes.partition_point(|other| price(other) <= price(&change)), change);
    changes.truncate(KEPT_CHANGES);
}

/// The likeliest sites that the panel's failing tests can tell anything about.
fn likeliest(seen: &Observations, panel: &Panel, count: usize) -> Vec<SiteId> {
    let own = ranked_sites(seen);
    let scores: FxHashMap<SiteId, f64> = own.iter().copied().collect();
    let answered: FxHashSet<SiteId> = (seen.search.impacts.iter().map(|impact| impact.site))
        .chain(seen.search.tallies.iter().filter(|tally| tally.closer > 0).map(|tally| tally.site))
        .collect();
    let with_neighbours = |&(site, score): &(SiteId, f64)| {
        let around =
            (site.saturating_sub(NEIGHBOURS)..=site + NEIGHBOURS).chain(seen.outline.site(site).guard);
        let best = around.filter(|it| answered.contains(it)).filter_map(|it| scores.get(&it).copied());
        (site, score + INHERITED * (best.fold(score, f64::max) - score))
    };
    let mut sites: Vec<_> =
        own.iter().filter(|(site, _)| panel.reaches(seen, *site)).map(with_neighbours).collect();
    sites.sort_by(|a, b| b.1.total_cmp(&a.1));
    sites.into_iter().take(count).map(|(site, _)| site).collect()
}

/// New edits with their sites, in the order in which the budget should go to them.
fn propose(
    laboratory: &Laboratory,
    seen: &Observations,
    panel: &Panel,
    round: &Round,
    tried: &FxHashSet<Vec<Replacement>>,
) -> Vec<(SiteId, Edit)> {
    let (sites, outline) = (likeliest(seen, panel, round.sites), &seen.outline);
    let mut focus: Vec<Span> = sites.iter().map(|&site| outline.site(site).span).collect();
    focus.sort_unstable();
    let faults = seen.failing().flat_map(|test| &test.faults).filter(|it| it.kind == FaultKind::Unset);
    let unset: Vec<Span> = faults.filter_map(|fault| fault.declared).collect();
    let clues =
        Clues { answers: &laboratory.answers, unset: &unset, focus: &focus, is_confined: true, pieces: &[] };
    let mut all = laboratory.language.edits(&seen.program, &clues, 0.0..round.dearest);
    all.extend(laboratory.suggestions.iter().filter(|edit| edit.cost < round.dearest).cloned());
    all.sort_by(|a, b| a.cost.total_cmp(&b.cost));
    let vocabulary = Vocabulary::new(seen);
    let (mut by_site, mut known) = (FxHashMap::<SiteId, Vec<&Edit>>::default(), FxHashSet::default());
    for edit in &all {
        let Some(site) = outline.site_near(edit.replacements[0].span) else { continue };
        let function = |new: &Replacement| outline.site_near(new.span).map(|it| outline.site(it).function);
        if edit.replacements.iter().all(|new| function(new) == Some(outline.site(site).function))
            && laboratory.scope.admits(edit, &[])
            && vocabulary.suits(site, edit)
            && !tried.contains(&edit.replacements)
            && !panel.is_idle(seen, site, edit)
            && known.insert(&edit.replacements)
        {
            by_site.entry(site).or_default().push(edit);
        }
    }
    let mut queue = Vec::new();
    for (rank, site) in sites.into_iter().enumerate() {
        for (turn, edit) in varied(by_site.remove(&site).unwrap_or_default()).enumerate() {
            queue.push(((turn + 1) as f32 * (rank as f32 + LEADERS).powf(round.steepness), site, edit));
        }
    }
    queue.sort_by(|a, b| a.0.total_cmp(&b.0));
    queue.into_iter().map(|(_, site, edit)| (site, edit.clone())).collect()
}

/// A site's edits, given the cheapest first: one that shows whether it matters at all, and then no kind many times running.
fn varied(edits: Vec<&Edit>) -> impl Iterator<Item = &Edit> {
    let mut counts: std::collections::BTreeMap<EditKind, f32> = Default::default();
    let mut priced = Vec::new();
    for edit in edits {
        let earlier = counts.entry(edit.kind).or_default();
        let cost = match edit.kind {
            EditKind::Forced => 0.0,
            EditKind::Deletion if *earlier == 0.0 => 1.4,
            // Words from the answers fit any literal, and seldom the right one among thousands.
            EditKind::Text | EditKind::Type => edit.cost + 1.2,
            _ => edit.cost,
        };
        priced.push((cost + 0.5 * earlier.ln_1p(), edit));
        *earlier += 1.0;
    }
    priced.sort_by(|a, b| a.0.total_cmp(&b.0));
    priced.into_iter().map(|(_, edit)| edit)
}
