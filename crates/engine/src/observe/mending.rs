//! A program that does not compile is mended first, and then tested like any other.

use anyhow::Result;

use super::{Verdicts, observe_build};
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
    let mut best: Option<(usize, _, _, _)> = None;
    for repair in found.repairs.iter().take(TESTED) {
        let program = seen.program.edited(&repair.replacements);
        let build = judge.build(&program)?;
        let Some(executable) = &build.executable else { continue };
        let failing = if found.repairs.len() > 1 { Verdicts::quick_failures(judge, executable)? } else { 0 };
        if best.as_ref().is_none_or(|(fewest, ..)| failing < *fewest) {
            best = Some((failing, repair, program, build));
        }
        if failing == 0 {
            break;
        }
    }
    let Some((_, repair, program, build)) = best else { return Ok(Mending { suspects, mended: None }) };
    let after = observe_build(judge, checker, &program, &[], || Ok(build))?;
    Ok(Mending { suspects, mended: Some((repair.replacements.clone(), Box::new(after))) })
}
