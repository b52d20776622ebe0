//! Edits the program to see what brings its output closer, and looks for a fix.

mod cases;
mod combine;
mod conditions;
mod confirm;
mod distance;
mod experiments;
mod explore;
mod heavy;
mod holes;
mod judging;
mod laboratory;
mod polish;
mod scope;
mod screening;
mod standing;
mod trials;
mod values;

use std::time::{Duration, Instant};

use anyhow::Result;
use faultlens_core::Edit;
use faultlens_lang::Answers;

use crate::observe::{Prices, Probed, Verdicts};
use crate::{Checker, Effort, Event, Findings, Judge, Observations, Reference};
use cases::Cases;
pub(crate) use confirm::REPEATED_TESTS;
use laboratory::Laboratory;
use scope::Scope;

/// Edits that cost less mend the commonest slips, and are the first to be tried.
pub(crate) const COMMON_COST: f32 = 3.05;
/// So many repairs are built plainly, at most, in search of one that passes.
const CONFIRMATIONS: usize = 4;
/// For a unit of work, which usually takes 20. A simulator counts its own work, so only a stalled machine trips it.
const SLOWEST_NANOSECONDS: u64 = 300;
const SLOWEST_SIMULATED_NANOSECONDS: u64 = 2000;

/// In units of work. A normal search that finds nothing takes about a second of CPU.
fn budget(effort: Effort) -> u64 {
    match effort {
        Effort::Quick => 10_000_000,
        Effort::Normal => 80_000_000,
        Effort::Deep => 1_000_000_000,
    }
}

pub fn search(
    judge: &Judge,
    seen: &Observations,
    verdicts: &Verdicts,
    probed: &Probed,
    checker: &Checker,
    suggestions: Vec<Edit>,
) -> Result<Findings> {
    let (language, progress, bench) = (judge.compiler().language(), judge.progress(), probed.bench());
    let overheads = bench.overheads(&seen.program);
    let testing: u64 = probed.traces.iter().map(|trace| trials::work_of(&trace.run, overheads)).sum();
    let (effort, scale) = (judge.options().effort, judge.scale());
    let prices =
        Prices { chosen: budget(effort), normal: budget(Effort::Normal), build: overheads.call, testing };
    let is_screened = seen.is_large() && probed.simulated().is_none();
    let budget = if is_screened { screening::budget(prices, effort) } else { (scale.search_budget)(prices) };
    progress.event(Event::Stage { name: "trying changes", total: Some(budget) });
    let slowest =
        if probed.simulated().is_some() { SLOWEST_SIMULATED_NANOSECONDS } else { SLOWEST_NANOSECONDS };
    let mut laboratory = Laboratory {
        language,
        seen,
        checker,
        suggestions,
        scope: match scale.edited_sites {
            _ if is_screened => Scope::likeliest(seen, usize::MAX),
            Some(count) => Scope::likeliest(seen, count),
            None => Scope::whole(seen),
        },
        bench,
        simulated: probed.simulated(),
        overheads,
        cases: Cases::new(
            judge,
            verdicts,
            probed,
            overheads,
            Instant::now() + Duration::from_nanos(budget * slowest),
        ),
        answers: Answers::new(
            verdicts.tests.iter().filter_map(|test| Some(test.expected.as_ref()?.as_slice())),
        ),
        pieces: language.pieces(&Reference::all_programs(judge)),
        progress,
        spent: 0,
        budget,
    };
    if is_screened {
        let findings = screening::screen(&mut laboratory, probed)?;
        return screening::confirmed(judge, verdicts, &laboratory, findings);
    }
    let mut findings = match heavy::lightest_failure(&laboratory, verdicts, probed) {
        Some(test) => heavy::search(judge, verdicts, &mut laboratory, test)?,
        None => explore::explore(&mut laboratory)?,
    };
    judging::weigh(&mut laboratory, &mut findings.repairs)?;

    progress.event(Event::Stage { name: "confirming", total: None });
    // With no answer to compare, deleting the line that crashes would pass for a fix.
    let has_answers = verdicts.failure_has_answer(judge);
    let mut builds = 0;
    for repair in findings.repairs.iter().filter(|_| has_answers).take(3 * CONFIRMATIONS) {
        let Some(repair) = polish::made_sound(&mut laboratory, repair)? else { continue };
        if confirm::passes_all(judge, verdicts, &seen.program.edited(&repair.replacements()))? {
            findings.fix = Some(repair);
            return Ok(findings);
        }
        builds += 1;
        if builds == CONFIRMATIONS {
            break;
        }
    }
    if let Some(best) = findings.repairs.iter().chain(&findings.advances).next() {
        let best = polish::with_prerequisites(&laboratory, best);
        let achievement = confirm::achievement(judge, verdicts, &seen.program.edited(&best.replacements()))?;
        findings.partial = achievement.map(|message| (best, message));
    }
    Ok(findings)
}
