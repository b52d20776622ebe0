//! Gathers evidence, ranks lines and searches for fixes. Knows no one language and no output format.

#![forbid(unsafe_code)]

pub mod bench;
mod options;
mod progress;

pub use options::{Effort, Options};
pub use progress::{Cancelled, Event, Progress, Silent};
