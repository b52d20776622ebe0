//! Gathers evidence, ranks lines and searches for fixes. Knows no one language and no output format.

#![forbid(unsafe_code)]

pub mod bench;
pub mod check;
mod coverage;
mod diagnose;
mod doctor;
pub mod evidence;
mod files;
mod inputs;
mod intricacy;
mod judge;
mod observations;
mod observe;
mod options;
mod progress;
mod project;
pub mod rank;
mod recording;
mod reference;
mod search;
mod sources;
mod suite;

pub use check::{CheckOptions, Checker};
pub use coverage::observe_coverage;
pub use diagnose::diagnose;
pub use doctor::{Check, doctor, is_confined};
pub use files::{folder_of, from_utf16, has_extension, natural_order, normalised, tidy};
pub use inputs::Varier;
pub use judge::{Build, Compiler, Executable, Judge, Outcome};
pub use observations::*;
pub use observe::{observe, observe_project};
pub use options::{Effort, Options};
pub use progress::{Cancelled, Event, Progress, Silent};
pub use project::Project;
pub use rank::{Formula, Ranker, Score};
pub use reference::{Reference, complete_suite};
pub use sources::{load_program, load_references, load_unsaved_program, source_files};
pub use suite::{Comparison, Rules, Spacing, Suite, SuiteOptions, Test, split_arguments};
