//! Which of the kernel's protections can be used here.

use std::sync::LazyLock;

use crate::{filter, landlock, system_call};

/// Those that are missing are done without: the limits hold all the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Protections {
    /// The version of Landlock, which confines files; 0 without it.
    pub landlock: u32,
    /// Whether system calls are filtered, which confines the network, signals and new processes.
    pub seccomp: bool,
}

impl Protections {
    pub fn available() -> Self {
        static FOUND: LazyLock<Protections> =
            LazyLock::new(|| Protections { landlock: landlock::version(), seccomp: can_filter() });
        *FOUND
    }
}

/// Only trying tells: a container may forbid it, or hold the one listener that a process can have.
fn can_filter() -> bool {
    let none = u32::MAX as usize;
    // SAFETY: no pointers, and no descriptor has that number.
    let closes = unsafe { system_call(libc::SYS_close_range, [none, none, libc::CLOSE_RANGE_CLOEXEC as _]) };
    // A filter stays with the thread that installs it.
    let filters = || {
        // SAFETY: no pointers, and the listener is this thread's own to close.
        unsafe {
            system_call(libc::SYS_prctl, [libc::PR_SET_NO_NEW_PRIVS as _, 1])?;
            filter::install(&[filter::ALLOW]).map(|listener| libc::close(listener))
        }
    };
    closes.is_ok() && std::thread::spawn(filters).join().is_ok_and(|result| result.is_ok())
}
