//! Finds errors from a program's text, with a language model and the compiler. Runs no program.

mod checker;
mod compiling;
mod diagnose;
mod doubts;
mod evidence;
mod learning;
mod paper;
mod repair;
mod surprise;
mod tuning;
mod wording;

pub use checker::Checker;
pub use diagnose::{CheckOptions, Rule};
pub use learning::{Corpus, Mistake, Planted, Rehearsal, Rehearsed, Split, Trained, Training};
pub use paper::{CANDIDATE_BELOW, INCORRECT_ABOVE};
pub use repair::{Repair, Repairs};
pub use surprise::{Suggestion, Surprise};
