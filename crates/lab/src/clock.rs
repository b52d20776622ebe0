//! Time that other work on the machine does not change.

use std::time::Duration;

use rustix::time::{ClockId, clock_gettime};

/// Of all this process's threads so far.
pub fn cpu_time() -> Duration {
    clock_gettime(ClockId::ProcessCPUTime).try_into().unwrap_or_default()
}
