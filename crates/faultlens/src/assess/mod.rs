//! Marks one submission, explains its failure, and says what its author may be told.

mod disclosure;
mod explanation;
mod feedback;
mod hints;
mod marks;
mod policy;
mod quiet;
mod submission;

use std::panic::{AssertUnwindSafe, catch_unwind};

use anyhow::{Result, bail};
pub use explanation::{Explanation, Spot};
pub use feedback::{Example, Feedback, Level, TestFeedback};
pub use hints::hint;
pub use marks::{Marks, TestMark};
pub use policy::Policy;
pub use quiet::Quiet;
pub use submission::{MOST_SOURCE_BYTES, Submission, Upload, is_in};

/// Turns a panic into an error, so that one strange program does not stop the others.
pub fn contained<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    match catch_unwind(AssertUnwindSafe(work)) {
        Ok(result) => result,
        Err(_) => bail!("faultlens itself failed on this program"),
    }
}
