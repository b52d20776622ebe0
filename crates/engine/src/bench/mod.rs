//! Where a program and its edits are run for evidence. Verdicts never come from here.

use anyhow::Result;
use faultlens_core::{Caps, Edit, Input, Outline, Program, Run, Trace};

/// One run to make: an index into the bench's inputs, and where to stop it.
#[derive(Clone, Copy, Debug)]
pub struct Job {
    pub input: usize,
    pub caps: Caps,
}

/// Steers the runs of one edit, so that a hopeless edit costs one run.
pub trait Trial: Send {
    /// Told what the last job gave (nothing at first), says what to run next.
    fn next(&mut self, last: Option<&Run>) -> Option<Job>;
}

/// Holds a suite's inputs and never its answers. Results do not depend on the number of threads.
pub trait Bench: Sync {
    fn inputs(&self) -> &[&Input];

    /// One trace a job, with at most `steps` of its steps. `None` if the program cannot be probed.
    fn trace(
        &self,
        program: &Program,
        outline: &Outline,
        jobs: &[Job],
        steps: usize,
    ) -> Result<Option<Vec<Trace>>>;

    /// Runs each edit of `program` as its trial asks. An edit that cannot be built is never asked.
    fn try_edits(&self, program: &Program, edits: &[&Edit], trials: &mut [&mut dyn Trial]) -> Result<()>;

    /// Roughly what building one more edit of `program` and starting one run cost, in steps.
    fn overheads(&self, program: &Program) -> Overheads;
}

#[derive(Clone, Copy, Debug)]
pub struct Overheads {
    pub edit: u64,
    pub run: u64,
}
