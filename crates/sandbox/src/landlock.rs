//! Which files a run can see.

use std::fs::File;
use std::io;
use std::os::fd::{AsRawFd, FromRawFd, OwnedFd, RawFd};
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;
use std::sync::LazyLock;

use crate::{Command, address, secrets, system_call};

const EXECUTE: u64 = 1 << 0;
const WRITE_FILE: u64 = 1 << 1;
const READ_FILE: u64 = 1 << 2;
const READ_DIR: u64 = 1 << 3;
const REMOVE_DIR: u64 = 1 << 4;
const REMOVE_FILE: u64 = 1 << 5;
const MAKE_DIR: u64 = 1 << 7;
const MAKE_REG: u64 = 1 << 8;
const MAKE_FIFO: u64 = 1 << 10;
const MAKE_SYM: u64 = 1 << 12;
const REFER: u64 = 1 << 13;
const TRUNCATE: u64 = 1 << 14;

/// No links, pipes or devices, so that what a run leaves behind is safe to open.
const WORK: u64 = EXECUTE
    | WRITE_FILE
    | READ_FILE
    | READ_DIR
    | REMOVE_DIR
    | REMOVE_FILE
    | MAKE_DIR
    | MAKE_REG
    | REFER
    | TRUNCATE;

/// The first version that governs truncation.
pub const GOVERNS_TRUNCATION: u32 = 3;

/// Not all of `/usr`: containers keep their users' files in `/usr/src` and `/usr/share`.
const SYSTEM: &[&str] = &[
    "/bin",
    "/lib",
    "/lib64",
    "/usr/bin",
    "/usr/include",
    "/usr/lib",
    "/usr/lib64",
    "/usr/libexec",
    "/usr/local/bin",
    "/usr/local/include",
    "/usr/local/lib",
    "/usr/local/lib64",
    "/usr/local/libexec",
    "/nix/store",
    "/etc/ld.so.cache",
    "/dev/urandom",
];

#[repr(C, packed)]
struct PathBeneath {
    allowed: u64,
    parent: RawFd,
}

pub fn version() -> u32 {
    // SAFETY: this form takes no pointer.
    unsafe { system_call(libc::SYS_landlock_create_ruleset, [0, 0, 1]) }.unwrap_or(0) as u32
}

pub struct Ruleset {
    descriptor: OwnedFd,
    handled: u64,
}

impl Ruleset {
    pub fn new(command: &Command) -> io::Result<Self> {
        static SHARED: LazyLock<Vec<(File, u64)>> = LazyLock::new(|| {
            let real = |path: &&&str| !Path::new(path).is_symlink() || !is_within_system(Path::new(path));
            let system = SYSTEM.iter().filter(real).filter_map(|path| readable(Path::new(path)).ok());
            let null = handle(Path::new("/dev/null")).map(|file| (file, READ_FILE | WRITE_FILE | TRUNCATE));
            system.chain(null).collect()
        });
        let rights = match command.protections.landlock {
            1 => 13,
            2 => 14,
            _ => 15,
        };
        let handled: u64 = (1 << rights) - 1;
        // SAFETY: the first field alone is a valid argument, and the new descriptor has no other owner.
        let descriptor = unsafe {
            OwnedFd::from_raw_fd(system_call(libc::SYS_landlock_create_ruleset, [address(&handled), 8])?)
        };
        let ruleset = Self { descriptor, handled };
        for (file, rights) in SHARED.iter() {
            ruleset.allow(file.as_raw_fd(), *rights)?;
        }
        if command.is_trusted {
            ruleset.allow(handle(Path::new("/"))?.as_raw_fd(), READ_DIR)?;
            for path in secrets::all_but_those_in(std::env::home_dir().as_deref()) {
                // One may have gone meanwhile, or lie on a file system that takes no rules.
                _ = readable(&path).and_then(|(file, rights)| ruleset.allow(file.as_raw_fd(), rights));
            }
        }
        for path in command.readable.iter().chain([&command.program]) {
            let (file, rights) = readable(path)?;
            ruleset.allow(file.as_raw_fd(), rights)?;
        }
        let work = if command.is_trusted { WORK | MAKE_FIFO | MAKE_SYM } else { WORK };
        for path in command.writable.iter().chain([&command.folder.path()]) {
            ruleset.allow(handle(path)?.as_raw_fd(), work)?;
        }
        Ok(ruleset)
    }

    fn allow(&self, parent: RawFd, rights: u64) -> io::Result<()> {
        let rule = PathBeneath { allowed: rights & self.handled, parent };
        let arguments = [self.descriptor.as_raw_fd() as _, 1, address(&rule)];
        // SAFETY: `rule` outlives the call.
        unsafe { system_call(libc::SYS_landlock_add_rule, arguments) }.map(drop)
    }

    /// Confines the calling thread. Allocates nothing.
    pub fn enforce(&self, sees_itself: bool) -> io::Result<()> {
        // SAFETY: the path is a C string, and the descriptor is closed by its only user.
        unsafe {
            if sees_itself {
                let own = crate::checked(libc::open(c"/proc/self".as_ptr(), libc::O_PATH | libc::O_CLOEXEC))?;
                let allowed = self.allow(own, READ_FILE | READ_DIR);
                libc::close(own);
                allowed?;
            }
            system_call(libc::SYS_landlock_restrict_self, [self.descriptor.as_raw_fd() as _]).map(drop)
        }
    }
}

fn is_within_system(path: &Path) -> bool {
    path.canonicalize().is_ok_and(|real| SYSTEM.iter().any(|system| real.starts_with(system)))
}

fn handle(path: &Path) -> io::Result<File> {
    let opened = File::options().read(true).custom_flags(libc::O_PATH).open(path);
    opened.map_err(|error| io::Error::new(error.kind(), format!("{}: {error}", path.display())))
}

fn readable(path: &Path) -> io::Result<(File, u64)> {
    let file = handle(path)?;
    let listing = if file.metadata()?.is_dir() { READ_DIR } else { 0 };
    Ok((file, EXECUTE | READ_FILE | listing))
}
