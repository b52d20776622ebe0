//! Marks one submission, explains its failure, and says what its author may be told.

mod disclosure;
mod explanation;
mod feedback;
mod hints;
mod marks;
mod policy;
mod submission;

pub use explanation::{Explanation, Spot};
pub use feedback::{Example, Feedback, Level, TestFeedback};
pub use hints::hint;
pub use marks::{Marks, TestMark};
pub use policy::Policy;
pub use submission::{MOST_SOURCE_BYTES, Submission, Upload, is_in};
