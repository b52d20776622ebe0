//! Which tests an edit is run on, and when to give up on it.

use faultlens_core::{End, Run, SiteId};

use super::cases::{Cases, fingerprint, has_finished};
use super::standing::{Mark, Standing};
use crate::bench::{Job, Overheads, Trial};

/// Smaller changes of distance are rounding.
pub const NOTICEABLE: f32 = 1e-4;
/// An edit that has not helped is dropped after this much disappointment. A test that it leaves alone counts 1.
const PATIENCE: u32 = 5;

/// What an edit did to a standing.
#[derive(Clone, Copy, Debug, Default)]
pub struct Effect {
    pub is_built: bool,
    /// Whether it met every active test that it could affect.
    pub is_complete: bool,
    /// The weighted distance that it removes from failing tests, and that it adds to passing ones.
    pub gain: f32,
    pub loss: f32,
    pub changed: u32,
    pub fixed: u32,
    pub broken: u32,
    /// The passing tests that were run, or that it cannot affect.
    pub passing_met: u32,
    /// How many more run-time faults there are.
    pub faults: i32,
    /// Equal for edits that change the same runs in the same way.
    pub behaviour: u64,
    pub work: u64,
}

impl Effect {
    pub fn passes(&self, standing: &Standing) -> bool {
        self.is_complete && self.broken == 0 && self.fixed as usize == standing.failing().len()
    }
}

pub fn work_of(run: &Run, overheads: Overheads) -> u64 {
    overheads.run + run.steps * overheads.hundred_steps / 100
}

fn lengthened(mut job: Job) -> Job {
    job.caps.steps = (16 * job.caps.steps).min(job.caps.steps + 2_000_000);
    job
}

/// Scores an edit on the active tests.
pub struct Scoring<'a> {
    cases: &'a Cases<'a>,
    /// The first is the one being run.
    marks: &'a [Mark],
    reach: Option<Vec<SiteId>>,
    overheads: Overheads,
    disappointment: u32,
    has_helped: bool,
    is_second_try: bool,
    /// Whether more time has once proved to be of no use.
    is_endless: bool,
    pub effect: Effect,
}

impl<'a> Scoring<'a> {
    pub fn new(
        cases: &'a Cases<'a>,
        standing: &'a Standing,
        reach: Option<Vec<SiteId>>,
        overheads: Overheads,
    ) -> Self {
        let (marks, effect) = (&standing.marks[..], Effect { work: overheads.edit, ..Effect::default() });
        Self {
            cases,
            marks,
            reach,
            overheads,
            disappointment: 0,
            has_helped: standing.failing().is_empty(),
            is_second_try: false,
            is_endless: false,
            effect,
        }
    }

    fn note(&mut self, mark: &Mark, run: &Run) {
        let (case, effect, print) = (&self.cases.all[mark.case], &mut self.effect, fingerprint(run));
        effect.work += work_of(run, self.overheads);
        let mut distance = mark.distance;
        if print != mark.fingerprint {
            distance = self.cases.distance(case, run);
            effect.work += self.cases.scoring_work(run);
            effect.behaviour =
                (effect.behaviour ^ print).wrapping_mul(0x9E37_79B9_7F4A_7C15).wrapping_add(mark.case as u64);
            effect.faults += run.faults as i32 - mark.faults as i32;
        }
        if mark.distance == 0.0 {
            effect.passing_met += 1;
            effect.broken += u32::from(distance > 0.0);
            effect.loss += case.weight * distance;
            return;
        }
        effect.changed += u32::from(print != mark.fingerprint);
        effect.fixed += u32::from(distance == 0.0);
        effect.gain += case.weight * (mark.distance - distance);
        self.has_helped |= distance < mark.distance - NOTICEABLE;
        self.disappointment += match () {
            // A fix would have mended this test, and nothing else can be learnt from the others.
            () if !self.cases.has_degrees() => PATIENCE,
            () if !has_finished(run) => 3,
            () if distance > mark.distance + NOTICEABLE => 2,
            () => 1,
        };
    }

    fn is_hopeless(&self, next: &Mark) -> bool {
        let Effect { gain, loss, .. } = self.effect;
        if next.distance > 0.0 {
            self.disappointment >= if self.has_helped && gain > 0.0 { u32::MAX } else { PATIENCE }
        } else {
            !self.has_helped || gain < 0.0 || loss > gain
        }
    }
}

impl Trial for Scoring<'_> {
    fn next(&mut self, last: Option<&Run>) -> Option<Job> {
        self.effect.is_built = true;
        if let (Some(run), [mark, rest @ ..]) = (last, self.marks) {
            // An edit that has mended one test may rightly need far longer on another.
            self.is_second_try =
                run.end == End::TimeLimit && self.effect.fixed > 0 && !self.is_second_try && !self.is_endless;
            if self.is_second_try {
                self.effect.work += work_of(run, self.overheads);
                return Some(lengthened(mark.job));
            }
            self.is_endless |= run.end == End::TimeLimit && self.effect.fixed > 0;
            self.note(mark, run);
            self.marks = rest;
        }
        while let [mark, rest @ ..] = self.marks {
            if self.is_hopeless(mark) || self.cases.is_overdue() {
                return None;
            }
            if mark.reaches(&self.reach) {
                return Some(mark.job);
            }
            self.effect.passing_met += u32::from(mark.distance == 0.0);
            self.marks = rest;
        }
        self.effect.is_complete = true;
        None
    }
}

/// Runs an edit on some tests until one fails.
pub struct Proving<'a> {
    cases: &'a Cases<'a>,
    left: &'a [usize],
    overheads: Overheads,
    pub has_passed: bool,
    pub refuted_by: Option<usize>,
    pub work: u64,
}

impl<'a> Proving<'a> {
    pub fn new(cases: &'a Cases<'a>, tests: &'a [usize], overheads: Overheads) -> Self {
        Self { cases, left: tests, overheads, has_passed: false, refuted_by: None, work: overheads.edit }
    }
}

impl Trial for Proving<'_> {
    fn next(&mut self, last: Option<&Run>) -> Option<Job> {
        if let (Some(run), [at, rest @ ..]) = (last, self.left) {
            self.work += work_of(run, self.overheads) + self.cases.scoring_work(run);
            if self.cases.distance(&self.cases.all[*at], run) > 0.0 {
                self.refuted_by = Some(*at);
                return None;
            }
            self.left = rest;
        }
        self.has_passed = self.left.is_empty();
        // So few edits come this far that they can have longer.
        Some(lengthened(self.cases.all[*self.left.first()?].job))
    }
}
