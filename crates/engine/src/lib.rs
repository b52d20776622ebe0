//! Gathers evidence, ranks lines and searches for fixes. Knows no one language and no output format.

#![forbid(unsafe_code)]

pub mod bench;
mod doctor;
mod files;
mod judge;
mod options;
mod progress;
mod reference;
mod sources;
mod suite;

pub use doctor::{Check, doctor, is_confined};
pub use files::{natural_order, normalised, tidy};
pub use judge::{Build, Compiler, Executable, Judge, Outcome};
pub use options::{Effort, Options};
pub use progress::{Cancelled, Event, Progress, Silent};
pub use reference::{Reference, complete_suite};
pub use sources::{load_program, load_references, load_unsaved_program};
pub use suite::{Comparison, Rules, Spacing, Suite, SuiteOptions, Test};
