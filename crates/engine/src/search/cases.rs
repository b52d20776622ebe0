//! The tests as the search uses them: which to run first, for how long, and how to score a run.

use std::cmp::Reverse;
use std::hash::BuildHasher;
use std::ops::RangeInclusive;
use std::time::Instant;

use faultlens_core::{Caps, End, Run};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::distance::Target;
use crate::bench::{Job, Overheads};
use crate::observe::{Probed, Verdicts};
use crate::{Judge, Test};

/// The least distance of a run that fails.
const FAILING: f32 = 0.3;
const ACTIVE_FAILING: usize = 12;
const ACTIVE_PASSING: usize = 80;
/// A passing test with more steps than this, and than any active failing test, is kept in reserve.
const LIGHT_STEPS: u64 = 30_000;
/// A test that checks itself stops at its first failure, which says nothing of how long it rightly takes.
/// It gets the steps that cost as much as starting a few runs, within these bounds.
const CHECKING_STEPS: RangeInclusive<u64> = 20_000..=100_000;
/// One test that checks itself vouches for a repair as much as so many bytes of an answer.
const BYTES_OF_A_CHECK: usize = 4;
/// What starting a checker costs.
const CHECKER_WORK: u64 = 100_000;

pub struct Case<'a> {
    pub test: &'a Test,
    pub job: Job,
    /// Its share in the distance of a program.
    pub weight: f32,
    /// Whether the original's plain build fails it.
    pub was_failing: bool,
    /// A run with more run-time faults than this fails, whatever it prints.
    allowed_faults: u32,
    /// Only for active cases.
    target: Option<Target<'a>>,
}

pub struct Cases<'a> {
    judge: &'a Judge<'a>,
    pub all: Vec<Case<'a>>,
    /// Those on which edits are scored, in the order to try them.
    pub active: Vec<usize>,
    /// Those that only an edit that passes all active ones has to face.
    pub reserve: Vec<usize>,
    /// Work is counted in steps. The clock only stops a search whose steps prove far slower than reckoned.
    deadline: Instant,
}

impl<'a> Cases<'a> {
    pub fn new(
        judge: &'a Judge<'a>,
        verdicts: &Verdicts<'a>,
        probed: &Probed,
        overheads: Overheads,
        deadline: Instant,
    ) -> Self {
        let runs: Vec<&Run> = probed.traces.iter().map(|trace| &trace.run).collect();
        let usual_faults = runs.iter().map(|run| run.faults).max().unwrap_or(0);
        let mut finished: Vec<u64> =
            runs.iter().filter(|run| has_finished(run)).map(|run| run.steps).collect();
        finished.sort_unstable();
        let usual_steps = finished.get(finished.len() * 3 / 4).copied().unwrap_or(0);
        let checking_steps = (200 * overheads.run / overheads.hundred_steps)
            .clamp(*CHECKING_STEPS.start(), *CHECKING_STEPS.end());
        let mut cases = Self { judge, all: Vec::new(), active: Vec::new(), reserve: Vec::new(), deadline };
        let mut usable = Vec::new();
        for (input, (&test, run)) in verdicts.tests.iter().zip(&runs).enumerate() {
            let was_failing = !verdicts.outcomes[input].verdict.is_good();
            let answer = test.expected.as_ref().map_or(run.output.len(), |text| text.len());
            // The original may have crashed early or skipped its loop, so its own steps are not enough.
            let floor = 3000 + 30 * (test.input.stdin.len() + answer) as u64;
            let own = if has_finished(run) { run.steps } else { 0 };
            let steps = floor.max(4 * own).max(if was_failing { 2 * usual_steps.min(50_000) } else { 0 });
            let caps = match judge.suite().checks_itself {
                true => Caps {
                    steps: steps.max(if was_failing { checking_steps } else { 0 }),
                    ..probed.jobs[input].caps
                },
                false => Caps { steps, output: 2 * answer + 64 },
            };
            let job = Job { input, caps };
            let mut case =
                Case { test, job, weight: 0.0, was_failing, allowed_faults: usual_faults, target: None };
            let passes_here = cases.is_right(&case, run);
            if was_failing && passes_here {
                // Then the plain build fails through a fault that the probes survive.
                case.allowed_faults = run.faults.saturating_sub(1);
            }
            if probed.is_faithful[input] && (was_failing || passes_here) {
                usable.push(input);
            }
            cases.all.push(case);
        }

        // Tests that take different paths come first, the quickest of each.
        usable.sort_by_key(|&at| (cases.all[at].job.caps.steps, runs[at].steps));
        let mut repeats: FxHashMap<u64, usize> = FxHashMap::default();
        let mut ranked: Vec<(Reverse<bool>, usize, usize)> = Vec::new();
        for at in usable {
            let path: Vec<_> =
                probed.traces[at].coverage.iter().map(|hits| (hits.site, hits.taken > 0)).collect();
            let count = repeats.entry(FxBuildHasher.hash_one((cases.all[at].was_failing, path))).or_default();
            *count += 1;
            ranked.push((Reverse(cases.all[at].was_failing), *count, at));
        }
        ranked.sort_by_key(|&(is_failing, repeats, _)| (is_failing, repeats));
        let quickest = ranked.first().map_or(0, |&(.., at)| cases.all[at].job.caps.steps);
        let (mut failing, mut passing) = (0, 0);
        for (Reverse(is_failing), _, at) in ranked {
            let (count, room) =
                if is_failing { (&mut failing, ACTIVE_FAILING) } else { (&mut passing, ACTIVE_PASSING) };
            if *count < room && cases.all[at].job.caps.steps <= (4 * LIGHT_STEPS).max(2 * quickest) {
                *count += 1;
                cases.active.push(at);
            } else {
                cases.reserve.push(at);
            }
        }
        // Breaking a few of many passing tests may still be a step towards the fix.
        let failing_weight = 1.0 / failing.max(1) as f32;
        let passing_weight = (2.0 / passing.max(1) as f32).max(0.2).min(failing_weight);
        for case in &mut cases.all {
            case.weight = if case.was_failing { failing_weight } else { passing_weight };
        }
        for at in cases.active.clone() {
            cases.prepare(at);
        }
        cases
    }

    /// How much the tests say about what the program must do.
    pub fn checked_bytes(&self) -> usize {
        let unprinted = if self.judge.suite().checks_itself { BYTES_OF_A_CHECK } else { 0 };
        self.all
            .iter()
            .map(|case| case.test.expected.as_ref().map_or(unprinted, |it| it.trim_ascii().len()))
            .sum()
    }

    /// Whether a failing run can be nearer to passing than another.
    pub fn has_degrees(&self) -> bool {
        !self.judge.suite().checks_itself
    }

    pub fn is_overdue(&self) -> bool {
        Instant::now() > self.deadline
    }

    fn prepare(&mut self, at: usize) {
        let test: &'a Test = self.all[at].test;
        self.all[at].target = test.expected.as_ref().map(|text| Target::new(text));
    }

    /// Brings forward a test that has refuted an edit, since it is likely to refute the next.
    pub fn promote(&mut self, at: usize) {
        if let Some(place) = self.reserve.iter().position(|&other| other == at) {
            self.reserve[..=place].rotate_right(1);
            if !self.active.contains(&at) && self.all[at].job.caps.steps <= 40 * LIGHT_STEPS {
                self.prepare(at);
                let first_passing =
                    self.active.iter().take_while(|&&other| self.all[other].was_failing).count();
                self.active.insert(first_passing, at);
            }
        }
    }

    /// A checker that fails here is met again, and reported, when a fix is confirmed.
    pub fn is_right(&self, case: &Case, run: &Run) -> bool {
        self.judge.accepts(case.test, run).is_ok_and(|verdict| verdict.is_good())
    }

    /// The work of scoring one run.
    pub fn scoring_work(&self, run: &Run) -> u64 {
        run.output.len().min(400) as u64 + if self.judge.suite().checker.is_some() { CHECKER_WORK } else { 0 }
    }

    /// 0 if `run` passes. Otherwise from [`FAILING`] to a little over 1.
    pub fn distance(&self, case: &Case, run: &Run) -> f32 {
        let faults = run.faults.saturating_sub(case.allowed_faults).min(4) as f32 * 0.03;
        if self.is_right(case, run) {
            return if faults > 0.0 { FAILING + faults } else { 0.0 };
        }
        let output = case.target.as_ref().map_or(1.0, |target| target.distance(&run.output));
        let ending = match run.end {
            _ if !self.has_degrees() => return 1.0,
            End::Exit(status) if status == 0 || self.judge.options().ignore_exit_code => 0.0,
            End::Exit(_) => 0.05,
            _ => 0.15,
        };
        FAILING + (1.0 - FAILING) * output + ending + faults
    }
}

pub fn has_finished(run: &Run) -> bool {
    matches!(run.end, End::Exit(_))
}

/// Equal for runs that a test cannot tell apart.
pub fn fingerprint(run: &Run) -> u64 {
    FxBuildHasher.hash_one((run.end, &run.output, run.faults))
}
