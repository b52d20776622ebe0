//! What the plain build of a changed program does on the tests.

use std::time::Duration;

use anyhow::Result;
use faultlens_core::{Program, Verdict};
use rayon::prelude::*;

use crate::observe::Verdicts;
use crate::{Executable, Judge};

/// Failing tests run again, so many times, lest they pass by chance.
pub const REPEATED_TESTS: usize = 4;
const REPEATS: usize = 2;
const REPEATS_IF_VARYING: usize = 24;

fn passes(judge: &Judge, verdicts: &Verdicts, executable: &Executable, at: usize) -> Result<bool> {
    // A change that hangs where the original was quick need not be waited for.
    let before = &verdicts.outcomes[at];
    let limit = match before.verdict {
        Verdict::TimeLimit => judge.time_limit(),
        _ => (20 * before.time).max(judge.time_limit() / 3).max(Duration::from_millis(500)),
    };
    Ok(judge.run_within(executable, verdicts.tests[at], limit)?.verdict.is_good())
}

pub fn passes_all(judge: &Judge, verdicts: &Verdicts, program: &Program) -> Result<bool> {
    let Some(executable) = judge.build(program)?.executable else { return Ok(false) };
    let repeats = if verdicts.varying.is_some() { REPEATS_IF_VARYING } else { REPEATS };
    let quick = verdicts.failing().filter(|&at| verdicts.outcomes[at].verdict != Verdict::TimeLimit);
    let repeated = quick.take(REPEATED_TESTS).flat_map(|at| std::iter::repeat_n(at, repeats - 1));
    let mut order: Vec<usize> = (0..verdicts.tests.len()).chain(repeated).collect();
    order.sort_by_key(|&at| verdicts.outcomes[at].verdict.is_good());
    let results = order.into_par_iter().map(|at| passes(judge, verdicts, &executable, at));
    results.find_any(|result| !matches!(result, Ok(true))).unwrap_or(Ok(true))
}

/// In words, what `program` gains over the original. `None` if it does more harm than good.
pub fn achievement(judge: &Judge, verdicts: &Verdicts, program: &Program) -> Result<Option<String>> {
    let Some(executable) = judge.build(program)?.executable else { return Ok(None) };
    let run = |at: usize| {
        let limit = (10 * verdicts.outcomes[at].time).clamp(judge.time_limit() / 20, judge.time_limit());
        let limit =
            if verdicts.outcomes[at].verdict == Verdict::TimeLimit { judge.time_limit() / 20 } else { limit };
        Ok(judge.run_within(&executable, verdicts.tests[at], limit)?.verdict.is_good())
    };
    let now: Vec<bool> = (0..verdicts.tests.len()).into_par_iter().map(run).collect::<Result<_>>()?;
    let (failing, fixed) = (verdicts.failing().count(), verdicts.failing().filter(|&at| now[at]).count());
    let broken = now.iter().filter(|passes| !**passes).count() - (failing - fixed);
    let has_answers = verdicts.failure_has_answer(judge);
    let gain = match (fixed, failing) {
        _ if broken >= fixed.max(1) => return Ok(None),
        (0, _) if has_answers && !judge.suite().checks_itself => {
            "the output is then closer, though no failing test passes yet".to_owned()
        }
        (0, _) => return Ok(None),
        _ if !has_answers => {
            "the program then runs to its end; with no expected output, nothing shows that it is right"
                .to_owned()
        }
        _ if fixed == failing && broken == 0 => "the tests then pass, but perhaps only by luck".to_owned(),
        (1, _) => format!("1 of {failing} failing tests then passes"),
        _ => format!("{fixed} of {failing} failing tests then pass"),
    };
    Ok(Some(match broken {
        0 => gain,
        1 => format!("{gain}, but one that passed fails"),
        _ => format!("{gain}, but {broken} that passed fail"),
    }))
}
