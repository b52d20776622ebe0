//! A program that does not compile is mended first, and then tested like any other.

use anyhow::Result;

use super::{Verdicts, observe_with};
use crate::{Checker, Judge, Mending, Observations};

/// Of the repairs that compile, so many are tested to see which the author meant.
const TESTED: usize = 3;

pub fn mend(judge: &Judge, checker: &Checker, seen: &Observations) -> Result<Mending> {
    let found = checker.repair(
        &seen.program,
        &seen.messages,
        judge.compiler(),
        judge.options().effort,
        judge.progress(),
    )?;
    let reason = |suspect: &faultlens_core::Suspect| {
        suspect.reasons.first().map_or(String::new(), |it| it.message.clone())
    };
    let suspects =
        found.ranking.iter().map(|suspect| (suspect.place.span, suspect.score, reason(suspect))).collect();
    let mut best = None;
    for repair in found.repairs.iter().take(if found.repairs.len() > 1 { TESTED } else { 0 }) {
        let Some(executable) = judge.build(&seen.program.edited(&repair.replacements))?.executable else {
            continue;
        };
        let failing = Verdicts::quick_failures(judge, &executable)?;
        if best.is_none_or(|(fewest, _)| failing < fewest) {
            best = Some((failing, repair));
        }
        if failing == 0 {
            break;
        }
    }
    let Some(repair) = best.map(|(_, repair)| repair).or(found.repairs.first()) else {
        return Ok(Mending { suspects, mended: None });
    };
    let after = observe_with(judge, checker, &seen.program.edited(&repair.replacements), false)?;
    let compiles = !after.messages.iter().any(|message| message.is_error);
    Ok(Mending { suspects, mended: compiles.then(|| (repair.replacements.clone(), Box::new(after))) })
}
