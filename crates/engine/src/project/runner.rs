//! Runs a whole suite in the language's own test runner, as `docs/probes.md` describes.

use std::io::{Read, Seek};
use std::os::fd::AsFd;
use std::time::Duration;

use anyhow::Result;
use faultlens_core::{End, Run, Verdict};
use faultlens_sandbox::{Limits, Scratch, memory_file};
use serde::Deserialize;
use serde_json::json;

use crate::judge::{end_of, run_confined};
use crate::search::REPEATED_TESTS;
use crate::{Executable, Outcome, Progress};

/// The runner holds each test to its limit. This is for all of them.
const WHOLE_SUITE: Duration = Duration::from_secs(3600);
/// How often a runner that a test has killed is started again.
const MOST_STARTS: usize = 20;

/// A test's start has its name alone.
#[derive(Deserialize)]
struct Entry {
    name: String,
    #[serde(default)]
    has_ended: bool,
    /// `None` if it was skipped.
    verdict: Option<Verdict>,
    #[serde(default)]
    seconds: f64,
    #[serde(default)]
    message: String,
}

#[derive(Default)]
pub struct Results {
    pub outcomes: Vec<(String, Outcome)>,
    /// What the runner itself printed.
    pub printed: Vec<u8>,
    /// Whether the runner refused its job.
    pub has_failed: bool,
}

/// Which tests to run.
#[derive(Clone, Copy)]
pub enum Choice<'a> {
    Only(&'a str),
    AllBut(&'a [String]),
}

/// In the runner's order. Once one has passed the limit, the rest get `after_a_hang`.
pub fn run(
    executable: &Executable,
    choice: Choice,
    after_a_hang: Duration,
    limits: Limits,
    progress: &dyn Progress,
) -> Result<Results> {
    let mut results = Results::default();
    let (only, left_out) = match choice {
        Choice::Only(name) => (Some(name), &[][..]),
        Choice::AllBut(names) => (None, names),
    };
    let (mut starts, mut seconds) = (0, limits.time);
    while starts < MOST_STARTS {
        let known = results.outcomes.len();
        let done: Vec<&String> = results.outcomes.iter().map(|(name, _)| name).chain(left_out).collect();
        let orders = json!({ "only": only, "done": done, "seconds": seconds.as_secs_f64(), "seconds_after_a_hang": after_a_hang.as_secs_f64() });
        let (orders, mut report) = (memory_file(orders.to_string().as_bytes())?, memory_file(b"")?);
        let folder = Scratch::new()?;
        let mut command = executable.command(&folder, Limits { time: WHOLE_SUITE, ..limits });
        (command.inherited, command.merge_errors) = (vec![orders.as_fd(), report.as_fd()], true);
        let finished = run_confined(&command, progress)?;
        let mut text = Vec::new();
        report.rewind()?;
        report.read_to_end(&mut text)?;
        let mut unfinished = None;
        for entry in serde_json::Deserializer::from_slice(&text).into_iter::<Entry>().map_while(Result::ok) {
            unfinished = (!entry.has_ended).then(|| entry.name.clone());
            let Some(verdict) = entry.verdict else { continue };
            let end = match verdict {
                Verdict::TimeLimit => End::TimeLimit,
                Verdict::MemoryLimit => End::MemoryLimit,
                _ => End::Exit(i32::from(!verdict.is_good())),
            };
            seconds = if end == End::TimeLimit { after_a_hang } else { seconds };
            let time = Duration::try_from_secs_f64(entry.seconds).unwrap_or_default();
            results.outcomes.push((entry.name, outcome(verdict, end, entry.message, time)));
        }
        let end = end_of(finished.end);
        results.printed = finished.output;
        if end == AGAIN && unfinished.is_none() && results.outcomes.len() > known {
            match only {
                Some(_) => return Ok(results),
                None => continue,
            }
        }
        starts += 1;
        let Some(name) = unfinished else {
            results.has_failed = end != End::Exit(0);
            return Ok(results);
        };
        let verdict = match end {
            End::TimeLimit | End::Signal(ALARM) => Verdict::TimeLimit,
            End::MemoryLimit => Verdict::MemoryLimit,
            End::OutputLimit => Verdict::OutputLimit,
            _ => Verdict::RuntimeError,
        };
        let end = if verdict == Verdict::TimeLimit { End::TimeLimit } else { end };
        results.outcomes.push((name, outcome(verdict, end, String::new(), finished.time.min(limits.time))));
        if only.is_some() {
            return Ok(results);
        }
    }
    results.has_failed = true;
    results.printed = format!("{MOST_STARTS} tests ended the whole run; select fewer").into();
    Ok(results)
}

pub fn all_but_the_repeated(outcomes: &[(String, Outcome)]) -> Vec<String> {
    let is_quick_failure = |it: &Outcome| !it.verdict.is_good() && it.verdict != Verdict::TimeLimit;
    let failures = outcomes.iter().filter(|(_, it)| is_quick_failure(it));
    let repeated: Vec<&String> = failures.take(REPEATED_TESTS).map(|(name, _)| name).collect();
    outcomes.iter().map(|(name, _)| name).filter(|name| !repeated.contains(name)).cloned().collect()
}

/// `SIGVTALRM`, by which a runner ends a test that it cannot interrupt.
const ALARM: i32 = 26;
/// How a runner asks to be started again, when it has reported a test that it cannot stop.
const AGAIN: End = End::Exit(75);

fn outcome(verdict: Verdict, end: End, message: String, time: Duration) -> Outcome {
    Outcome { verdict, run: Run { end, output: message.into(), steps: 0, faults: 0 }, time }
}
