//! Where a program and its edits are run for evidence. Verdicts never come from here.

mod native;
mod simulated;

use anyhow::Result;
use faultlens_core::{Caps, Edit, Outline, Program, Run, Trace};

pub use native::NativeBench;
pub use simulated::SimulatedBench;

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

    /// From now on, an edit that needs a build of its own is not tried.
    fn forgo_own_builds(&self) {}

    fn overheads(&self, program: &Program) -> Overheads;

    /// The same bench, where whatever the language leaves open goes wrong.
    fn unlucky(&self) -> Box<dyn Bench + '_>;
}

/// Rough costs, in units of work: the 20 ns or so that a simulator takes for one step.
#[derive(Clone, Copy, Debug)]
pub struct Overheads {
    /// One call of the bench, however few its edits.
    pub call: u64,
    /// Building one more edit.
    pub edit: u64,
    /// Starting one run.
    pub run: u64,
    /// A hundred steps of a run.
    pub hundred_steps: u64,
}

/// The names, keywords and numbers in a piece of source.
pub(crate) fn words(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(|byte| !byte.is_ascii_alphanumeric() && *byte != b'_').filter(|word| !word.is_empty())
}
