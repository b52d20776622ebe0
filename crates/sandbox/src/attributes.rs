//! Which file a call would give another mode or time. Landlock governs neither.
//!
//! The path lies in the caller's memory, where another thread could change it afterwards. So this stops the
//! accidents of trusted commands, and strangers may make no such call at all.

use std::ffi::{CStr, OsStr};
use std::fs::File;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};

use libc::{AT_FDCWD, AT_SYMLINK_NOFOLLOW, c_int, c_long};

/// Its real path. `None` if it has none, or that cannot be learned.
pub fn file_of(caller: u32, call: &libc::seccomp_data) -> Option<PathBuf> {
    let [first, second, _, fourth, ..] = call.args;
    let (start, address, follows) = match c_long::from(call.nr) {
        libc::SYS_fchmod => (first as c_int, 0, true),
        libc::SYS_fchmodat => (first as c_int, second, true),
        libc::SYS_utimensat => (first as c_int, second, fourth as c_int & AT_SYMLINK_NOFOLLOW == 0),
        _ => (AT_FDCWD, first, true),
    };
    let process = Path::new("/proc").join(caller.to_string());
    let mut path = process.join(if start == AT_FDCWD { "cwd".to_owned() } else { format!("fd/{start}") });
    if address != 0 {
        let mut bytes = [0; libc::PATH_MAX as usize];
        // Short where the caller's memory ends.
        let length = File::open(process.join("mem")).ok()?.read_at(&mut bytes, address).ok()?;
        let named =
            Path::new(OsStr::from_bytes(CStr::from_bytes_until_nul(&bytes[..length]).ok()?.to_bytes()));
        // The C library names its own descriptors so.
        path = named.strip_prefix("/proc/self").map_or_else(|_| path.join(named), |own| process.join(own));
    }
    match path.file_name().filter(|_| !follows && address != 0) {
        Some(name) => Some(path.parent()?.canonicalize().ok()?.join(name)),
        None => path.canonicalize().ok(),
    }
}
