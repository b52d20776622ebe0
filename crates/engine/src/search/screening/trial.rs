//! The runs of one edit of a large program. Most edits get one; each further run is earned.

use faultlens_core::{Run, SiteId};

use super::super::cases::has_finished;
use super::super::laboratory::Laboratory;
use super::super::trials::{Effect, NOTICEABLE, work_of};
use super::panel::{Failure, Panel, reaches};
use crate::Impact;
use crate::bench::{Job, Trial};

/// The share of a failing test's distance that only passing removes.
const PASSING: f32 = 0.3;
/// The passing tests for an edit that only moves the wrong output, one that helps, and one that may be a repair.
const IF_MOVING: u32 = 4;
const IF_HELPING: u32 = 6;
const IF_REPAIRING: u32 = 40;
/// An edit is dropped once it has broken so many.
const MOST_BROKEN: u32 = 2;
/// The failing tests for an edit that only moves the wrong output.
const FAILING_IF_MOVING: u32 = 2;
/// What one broken test takes from the gain.
const LOSS: f32 = 0.3;

pub struct Screening<'a> {
    laboratory: &'a Laboratory<'a>,
    /// Those still to be run.
    failing: &'a [Failure<'a>],
    passing: &'a [usize],
    all_failing: u32,
    running: Option<Running<'a>>,
    /// Its gain is a share of 1.
    pub effect: Effect,
    pub impact: Impact,
}

enum Running<'a> {
    Failing(&'a Failure<'a>),
    Passing(usize),
}

impl<'a> Screening<'a> {
    pub fn new(laboratory: &'a Laboratory<'a>, panel: &'a Panel, site: SiteId) -> Self {
        Self {
            laboratory,
            failing: &panel.failing,
            passing: &panel.passing,
            all_failing: panel.failing.len() as u32,
            running: None,
            effect: Effect { work: laboratory.overheads.edit, ..Effect::default() },
            impact: Impact { site, ..Impact::default() },
        }
    }

    pub fn is_repair(&self) -> bool {
        self.effect.fixed == self.all_failing && self.effect.broken == 0
    }

    fn note(&mut self, running: Running, run: &Run) {
        let (cases, effect, impact) = (&self.laboratory.cases, &mut self.effect, &mut self.impact);
        effect.work += work_of(run, self.laboratory.overheads) + cases.scoring_work(run);
        let passes = |case: usize| cases.is_right(&cases.all[case], run);
        match running {
            Running::Passing(case) => {
                impact.passing += 1;
                impact.broken += u32::from(!passes(case));
                (effect.passing_met, effect.broken) = (impact.passing, impact.broken);
                effect.loss = LOSS * impact.broken as f32;
            }
            Running::Failing(failure) => {
                impact.failing += 1;
                if run.end == failure.run.end && run.output == failure.run.output {
                    return;
                }
                effect.changed += 1;
                let (has_passed, has_fallen) = (passes(failure.case), !has_finished(run));
                let gain = match () {
                    () if has_passed => 1.0,
                    () if has_fallen => -PASSING,
                    () => (1.0 - PASSING) * failure.gain(run),
                };
                effect.fixed += u32::from(has_passed);
                effect.gain += gain / self.all_failing as f32;
                impact.moved += u32::from(has_passed || !has_fallen && failure.is_moved_by(run));
            }
        }
    }

    fn choose(&mut self) -> Option<Running<'a>> {
        let (Impact { failing, moved, passing, broken, .. }, helps) =
            (self.impact, self.effect.gain > NOTICEABLE);
        let earned = match () {
            () if self.is_repair() => IF_REPAIRING,
            () if helps => IF_HELPING,
            () if moved > 0 => IF_MOVING,
            () => 0,
        };
        if failing == 0 || helps && passing == 0 {
            self.next_failing().or_else(|| self.next_passing().filter(|_| helps))
        } else if broken >= MOST_BROKEN || earned == 0 {
            None
        } else {
            let other = (passing < earned).then(|| self.next_passing()).flatten();
            other.or_else(|| (failing < FAILING_IF_MOVING).then(|| self.next_failing())?)
        }
    }

    fn next_failing(&mut self) -> Option<Running<'a>> {
        let (seen, site) = (self.laboratory.seen, self.impact.site);
        let at = self.failing.iter().position(|failure| reaches(seen, failure.case, site))?;
        let failure = &self.failing[at];
        self.failing = &self.failing[at + 1..];
        Some(Running::Failing(failure))
    }

    fn next_passing(&mut self) -> Option<Running<'a>> {
        let at =
            self.passing.iter().position(|&case| reaches(self.laboratory.seen, case, self.impact.site))?;
        let case = self.passing[at];
        self.passing = &self.passing[at + 1..];
        Some(Running::Passing(case))
    }
}

impl Trial for Screening<'_> {
    fn next(&mut self, last: Option<&Run>) -> Option<Job> {
        self.effect.is_built = true;
        if let Some((running, run)) = self.running.take().zip(last) {
            self.note(running, run);
        }
        let cases = &self.laboratory.cases;
        if cases.is_overdue() {
            // A repair that was not tried to the end is none.
            self.effect.fixed = self.effect.fixed.min(self.all_failing - 1);
            return None;
        }
        self.running = self.choose();
        let (Running::Failing(&Failure { case, .. }) | Running::Passing(case)) = *self.running.as_ref()?;
        Some(cases.all[case].job)
    }
}
