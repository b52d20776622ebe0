//! How a caller follows long work, and stops it.

use faultlens_core::Verdict;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Event<'a> {
    /// A new stage, in a few words, with its units of work if they are known.
    Stage { name: &'a str, total: Option<u64> },
    /// More units of this stage are done.
    Advanced(u64),
    /// The plain build's verdict on one test. It also counts as one unit.
    Tested { name: &'a str, verdict: Verdict },
}

pub trait Progress: Sync {
    fn event(&self, event: Event);

    /// Polled often. Once it is true, work stops with a [`Cancelled`] error.
    fn is_cancelled(&self) -> bool {
        false
    }

    fn check(&self) -> Result<(), Cancelled> {
        if self.is_cancelled() { Err(Cancelled) } else { Ok(()) }
    }
}

pub struct Silent;

impl Progress for Silent {
    fn event(&self, _: Event) {}
}

#[derive(Debug)]
pub struct Cancelled;

impl std::fmt::Display for Cancelled {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("the work was cancelled")
    }
}

impl std::error::Error for Cancelled {}
