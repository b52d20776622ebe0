//! Follows the work on one program among many.

use std::time::{Duration, Instant};

use faultlens_engine::{Event, Progress};

/// Hides the work's stages, and stops it when the whole is stopped or its own time is up.
pub struct Quiet<'a> {
    whole: &'a dyn Progress,
    deadline: Option<Instant>,
}

impl<'a> Quiet<'a> {
    pub fn new(whole: &'a dyn Progress) -> Self {
        Self { whole, deadline: None }
    }

    pub fn for_at_most(whole: &'a dyn Progress, time: Duration) -> Self {
        Self { whole, deadline: Some(Instant::now() + time) }
    }
}

impl Progress for Quiet<'_> {
    fn event(&self, _: Event) {}

    fn is_cancelled(&self) -> bool {
        self.whole.is_cancelled() || self.deadline.is_some_and(|deadline| Instant::now() > deadline)
    }
}
