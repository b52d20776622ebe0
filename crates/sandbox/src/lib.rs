//! Runs one process tree under limits, without root. Knows nothing of languages or faults.
//!
//! An `Err` always means that the sandbox failed or was cancelled, never that the program did.

#[cfg(not(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64"))))]
compile_error!("faultlens needs Linux on x86-64 or AArch64; on other systems use WSL 2 or a container");

mod attributes;
mod census;
mod command;
mod filter;
mod landlock;
mod launch;
mod process;
mod protections;
mod requests;
mod scratch;
mod secrets;
mod self_test;
mod watchdog;

use std::io;

pub use command::{Command, End, FIRST_INHERITED, Finished, Limits, SYSTEM_PATH};
pub use process::Process;
pub use protections::Protections;
pub use scratch::{Scratch, memory_file};
pub use self_test::{Trial, self_test};

/// The result of a system call, or the error that it left in `errno`.
fn checked(result: impl Into<i64>) -> io::Result<i32> {
    match result.into() {
        -1 => Err(io::Error::last_os_error()),
        value => Ok(value as i32),
    }
}

/// A system call with up to four arguments, each widened to a whole register.
///
/// # Safety
/// Arguments that the call takes as pointers must be valid for it.
unsafe fn system_call<const N: usize>(number: libc::c_long, arguments: [usize; N]) -> io::Result<i32> {
    let at = |index: usize| arguments.get(index).copied().unwrap_or(0);
    // SAFETY: left to the caller.
    checked(unsafe { libc::syscall(number, at(0), at(1), at(2), at(3), 0usize) })
}

fn address<T>(value: &T) -> usize {
    std::ptr::from_ref(value).expose_provenance()
}
