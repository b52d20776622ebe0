//! The plain build's verdict on every test.

use std::time::Duration;

use anyhow::Result;
use bstr::ByteSlice;
use faultlens_core::{End, Verdict};
use rayon::prelude::*;

use crate::{Event, Executable, Judge, Outcome, Test};

/// So many failing tests run a second time, to see whether their output varies.
const REPEATED: usize = 2;

pub struct Verdicts<'a> {
    pub tests: Vec<&'a Test>,
    pub outcomes: Vec<Outcome>,
    /// In order, the slow tests that were not given the whole limit, since others like them had passed it.
    pub cut_short: Vec<usize>,
    /// A test whose output differs from run to run.
    pub varying: Option<usize>,
}

impl<'a> Verdicts<'a> {
    pub fn of(judge: &Judge, executable: &Executable, tests: Vec<&'a Test>) -> Result<Self> {
        let progress = judge.progress();
        let tell = |test: &Test, outcome: &Outcome| {
            progress.event(Event::Tested { name: &test.name, verdict: outcome.verdict });
        };
        progress.event(Event::Stage { name: "testing", total: Some(tests.len() as u64) });
        let first_limit = first_limit(judge);
        let is_unfinished =
            |outcome: &Outcome| outcome.verdict == Verdict::TimeLimit && first_limit < judge.time_limit();
        let first_run = |test: &&Test| {
            let outcome = judge.run_within(executable, test, first_limit)?;
            if !is_unfinished(&outcome) {
                tell(test, &outcome);
            }
            Ok(outcome)
        };
        let mut outcomes: Vec<Outcome> = tests.par_iter().map(first_run).collect::<Result<_>>()?;

        let mut slow: Vec<usize> = (0..tests.len()).filter(|&at| is_unfinished(&outcomes[at])).collect();
        slow.sort_by_key(|&at| tests[at].input.stdin.len());
        // An endless loop on a small input says nothing of a large one, which may only need its time.
        let length = |at: &usize| tests[*at].input.stdin.len();
        let is_wide = matches!(&slow[..], [first, .., last] if length(last) > 10 * length(first) + 1000);
        if is_wide {
            slow[1..].rotate_right(1);
        }
        let mut finished = 0;
        while finished < slow.len() {
            // Batches grow, so that a program that is only slow still uses every core.
            let batch = &slow[finished..slow.len().min((2 * finished + 1).max(1 + usize::from(is_wide)))];
            let again: Vec<_> =
                batch.par_iter().map(|&at| judge.run(executable, tests[at])).collect::<Result<_>>()?;
            let is_hopeless = again.iter().all(|outcome| outcome.verdict == Verdict::TimeLimit);
            for (&at, outcome) in batch.iter().zip(again) {
                tell(tests[at], &outcome);
                outcomes[at] = outcome;
            }
            finished += batch.len();
            if is_hopeless && finished == batch.len() {
                break;
            }
        }
        let mut cut_short = slow.split_off(finished);
        cut_short.sort_unstable();
        progress.event(Event::Advanced(cut_short.len() as u64));

        let mut verdicts = Self { tests, outcomes, cut_short, varying: None };
        verdicts.varying = verdicts.find_varying(judge, executable)?;
        Ok(verdicts)
    }

    /// How many of the suite's tests `executable` does not pass within the first limit.
    pub fn quick_failures(judge: &Judge, executable: &Executable) -> Result<usize> {
        let fails = |test| {
            Ok(usize::from(!judge.run_within(executable, test, first_limit(judge))?.verdict.is_good()))
        };
        judge.suite().tests.par_iter().map(fails).sum()
    }

    pub fn add_if_failed(&mut self, judge: &Judge, executable: &Executable, test: &'a Test) -> Result<()> {
        let outcome = judge.run(executable, test)?;
        if !outcome.verdict.is_good() {
            self.tests.push(test);
            self.outcomes.push(outcome);
        }
        Ok(())
    }

    pub fn failing(&self) -> impl Iterator<Item = usize> {
        (0..self.tests.len()).filter(|&at| !self.outcomes[at].verdict.is_good())
    }

    /// Whether some failing test says what the right result is.
    pub fn failure_has_answer(&self, judge: &Judge) -> bool {
        self.failing().any(|at| judge.suite().knows_answer(self.tests[at]))
    }

    fn find_varying(&self, judge: &Judge, executable: &Executable) -> Result<Option<usize>> {
        let is_quick = |&at: &usize| {
            matches!(self.outcomes[at].run.end, End::Exit(_))
                && self.outcomes[at].time < judge.time_limit() / 10
        };
        let repeated: Vec<usize> = self.failing().filter(is_quick).take(REPEATED).collect();
        let again: Vec<_> =
            repeated.par_iter().map(|&at| judge.run(executable, self.tests[at])).collect::<Result<_>>()?;
        Ok(repeated
            .into_iter()
            .zip(again)
            .find(|(at, again)| match judge.suite().checks_itself {
                true => again.verdict != self.outcomes[*at].verdict,
                false => again.run != self.outcomes[*at].run,
            })
            .map(|(at, _)| at))
    }

    pub fn notes(&self, judge: &Judge) -> Vec<String> {
        let mut notes = Vec::new();
        if let Some(at) = self.varying {
            notes.push(format!("the output of test {} differs from run to run", self.tests[at].name));
        }
        let was_refused = |&at: &usize| {
            let said = &self.outcomes[at].run.output;
            said.contains_str("Permission denied") || said.contains_str("Operation not permitted")
        };
        if let Some(at) = self.failing().find(was_refused).filter(|_| judge.suite().checks_itself) {
            notes.push(format!(
                "test {} may fail only because tests have no network here, and write only in the project's copy \
                 and in $TMPDIR; `writable` in faultlens.toml opens more folders",
                self.tests[at].name
            ));
        }
        if !self.cut_short.is_empty() {
            notes.push(format!(
                "{} no verdict: once another had passed the time limit, slow tests were stopped after {} ms; \
                 `--effort deep` gives each the whole limit",
                if let [only] = self.cut_short[..] {
                    format!("test {} has", self.tests[only].name)
                } else {
                    format!("{} more tests have", self.cut_short.len())
                },
                first_limit(judge).as_millis()
            ));
        }
        notes
    }
}

fn first_limit(judge: &Judge) -> Duration {
    judge.options().first_limit(judge.time_limit())
}
