//! Keeps a panic over one strange program from stopping the work on others.

use std::panic::{AssertUnwindSafe, catch_unwind};

use anyhow::{Result, anyhow};

/// What the user is told of one.
pub const MESSAGE: &str = "faultlens itself failed on this program";

/// Turns a panic into an error.
pub fn contained<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| Err(anyhow!(MESSAGE)))
}
