//! The search for a program that fails only tests too long to try many edits on.
//!
//! The light tests go first here. An edit that changes none of them, such as a wider type or a bound moved by one,
//! is just what mends a fault that only a large input shows. The likeliest few are built plainly and given that input.

use std::time::Duration;

use anyhow::Result;
use faultlens_core::{Edit, EditKind, End, SiteId, Verdict};
use rayon::prelude::*;

use super::COMMON_COST;
use super::laboratory::Laboratory;
use super::polish::with_prerequisites;
use super::standing::Standing;
use super::trials::work_of;
use crate::observe::{Probed, Verdicts};
use crate::{Effort, Experiment, Findings, Judge, Repair, Tally};

/// A test is heavy if the whole budget would not pay for so many runs of it.
const FEWEST_RUNS: u64 = 25;
const MOST_SITES: usize = 200;
const MOST_SIFTED: usize = 400;
/// Taken off the cost of a wider type or a larger array.
const SIZE_FAVOUR: f32 = 0.7;

/// The failing test to try edits on, if all are heavy. No small edit mends one that is only too slow.
pub fn lightest_failure(laboratory: &Laboratory, verdicts: &Verdicts, probed: &Probed) -> Option<usize> {
    let is_heavy = |at: usize| {
        let run = &probed.traces[at].run;
        verdicts.outcomes[at].verdict != Verdict::TimeLimit
            && verdicts.tests[at].expected.is_some()
            && (run.end == End::TimeLimit && matches!(verdicts.outcomes[at].run.end, End::Exit(_))
                || work_of(run, laboratory.overheads) > laboratory.budget / FEWEST_RUNS)
    };
    let lightest = verdicts.failing().min_by_key(|&at| verdicts.tests[at].input.stdin.len());
    lightest.filter(|_| verdicts.failing().all(is_heavy))
}

pub fn search(
    judge: &Judge,
    verdicts: &Verdicts,
    laboratory: &mut Laboratory,
    test: usize,
) -> Result<Findings> {
    let cases = &mut laboratory.cases;
    for list in [&mut cases.active, &mut cases.reserve] {
        list.retain(|&at| !cases.all[at].was_failing);
    }
    let Some(mut standing) = laboratory.survey(&[])? else { return Ok(Findings::default()) };
    // The heavy test may run what no light one does.
    standing.focus_on(MOST_SITES, |_| true);
    let tries = match judge.options().effort {
        Effort::Quick => 3,
        Effort::Normal => 12,
        Effort::Deep => 100,
    };
    let mut repairs = harmless_edits(laboratory, &standing)?;
    repairs.truncate(tries);

    let programs: Vec<_> = (repairs.iter())
        .map(|repair| laboratory.original().edited(&with_prerequisites(laboratory, repair).replacements()))
        .collect();
    // A test that crashed says nothing of how long it rightly takes.
    let limit = match verdicts.outcomes[test].verdict {
        Verdict::WrongAnswer => 3 * verdicts.outcomes[test].time + Duration::from_secs(1),
        _ => judge.time_limit(),
    };
    let passes = |program| -> Result<bool> {
        let Some(executable) = judge.build(program)?.executable else { return Ok(false) };
        Ok(judge.run_within(&executable, verdicts.tests[test], limit)?.verdict.is_good())
    };
    // In turns, so that no core runs ahead to an edit that will not be needed.
    for (turn, programs) in programs.chunks(rayon::current_num_threads()).enumerate() {
        let results: Vec<bool> = programs.par_iter().map(passes).collect::<Result<_>>()?;
        if let Some(at) = results.iter().position(|has_passed| *has_passed) {
            return Ok(findings(&standing, repairs.swap_remove(turn * rayon::current_num_threads() + at)));
        }
    }
    Ok(Findings::default())
}

/// The common edits that break no light test, the likeliest first.
fn harmless_edits(laboratory: &mut Laboratory, standing: &Standing) -> Result<Vec<Repair>> {
    let mut edits = laboratory.propose(standing, 0.0..COMMON_COST);
    edits.retain(|edit| !matches!(edit.kind, EditKind::Forced | EditKind::Text | EditKind::Suggested));
    let order = |edit: &Edit| {
        edit.cost + standing.delay(edit) - if edit.kind == EditKind::Type { SIZE_FAVOUR } else { 0.0 }
    };
    edits.sort_by(|a, b| order(a).total_cmp(&order(b)));
    let alone = |edit: Edit| Repair { parts: vec![edit], ..Repair::default() };
    let repairs: Vec<Repair> = edits.into_iter().take(MOST_SIFTED).map(alone).collect();
    let tests = laboratory.cases.active.clone();
    let proofs = laboratory.prove(laboratory.bench, &repairs, &tests)?;
    Ok(repairs
        .into_iter()
        .zip(proofs)
        .filter(|(_, proof)| proof.has_passed)
        .map(|(repair, _)| repair)
        .collect())
}

fn findings(standing: &Standing, repair: Repair) -> Findings {
    let edit = repair.parts[0].clone();
    let tally = |site: SiteId| Tally { site, tried: 1, changed: 1, closer: 1 };
    Findings {
        tallies: standing.outline.site_near(edit.replacements[0].span).map(tally).into_iter().collect(),
        experiments: vec![Experiment { edit, gain: 1.0, fixed: 1.0, broken: 0.0 }],
        repairs: vec![repair],
        ..Findings::default()
    }
}
