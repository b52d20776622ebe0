//! What to run, what it may use, and how it ended.

use std::ffi::OsString;
use std::io;
use std::os::fd::BorrowedFd;
use std::path::Path;
use std::time::Duration;

use crate::filter::Standing;
use crate::{Process, Protections, Scratch};

/// Where a confined program looks for other programs.
pub const SYSTEM_PATH: &str = "/usr/local/bin:/usr/bin:/bin";

/// The descriptor that the first of [`Command::inherited`] gets: high, so a program's own stay as usual.
pub const FIRST_INHERITED: i32 = 200;

/// Each limit is on the whole tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// CPU time plus time spent asleep. Waiting for a busy machine is free, up to [`Limits::wall`].
    pub time: Duration,
    /// Resident bytes.
    pub memory: u64,
    /// Bytes printed.
    pub output: usize,
    /// Bytes in the working folder.
    pub files: u64,
    /// Processes and threads at once. Past it, `fork` fails.
    pub processes: u32,
    pub stack: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            time: Duration::from_secs(2),
            memory: 512 << 20,
            output: 64 << 20,
            files: 64 << 20,
            processes: 64,
            stack: 8 << 20,
        }
    }
}

impl Limits {
    /// The backstop by the clock on the wall.
    pub fn wall(&self) -> Duration {
        self.time.saturating_mul(10).saturating_add(Duration::from_secs(10))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum End {
    Exit(i32),
    Signal(i32),
    TimeLimit,
    MemoryLimit,
    /// Printed too much, or wrote too much to files.
    OutputLimit,
}

#[derive(Clone, Debug)]
pub struct Finished {
    pub end: End,
    pub output: Vec<u8>,
    /// As [`Limits::time`] counts it.
    pub time: Duration,
}

pub struct Command<'a> {
    /// An absolute path.
    pub program: &'a Path,
    /// The name that the program is told it has, then its arguments.
    pub words: Vec<OsString>,
    /// `NAME=value`, in addition to `PATH`, `HOME`, `TMPDIR` and `LC_ALL`, or in their place.
    pub environment: Vec<OsString>,
    /// The working folder, where it may write.
    pub folder: &'a Scratch,
    /// What it may read and run besides itself and the system's programs, libraries and headers.
    pub readable: Vec<&'a Path>,
    /// More folders in which it may write. What they hold does not count against [`Limits::files`].
    pub writable: Vec<&'a Path>,
    /// For the user's own build and tests: it may read what the user can, but for keys and passwords, and make links.
    /// It still has no network, and writes files, modes and times only where it is let.
    pub is_trusted: bool,
    /// For the user's own scripts. A signal makes a `fork` that waits for our answer fail, and a shell's pipeline
    /// with it. So these are not asked about, and the number of processes is measured like memory.
    pub forks_freely: bool,
    pub stdin: &'a [u8],
    /// Whether the standard error stream joins the output; otherwise it is dropped.
    pub merge_errors: bool,
    pub inherited: Vec<BorrowedFd<'a>>,
    /// Whether the first process may read its own `/proc/self`, as sanitizers must.
    pub sees_itself: bool,
    pub limits: Limits,
    pub(crate) protections: Protections,
}

impl<'a> Command<'a> {
    pub fn new(program: &'a Path, folder: &'a Scratch) -> Self {
        Self {
            program,
            words: vec![program.into()],
            environment: Vec::new(),
            folder,
            readable: Vec::new(),
            writable: Vec::new(),
            is_trusted: false,
            forks_freely: false,
            stdin: &[],
            merge_errors: false,
            inherited: Vec::new(),
            sees_itself: false,
            limits: Limits::default(),
            protections: Protections::available(),
        }
    }

    pub(crate) fn standing(&self) -> Standing {
        match (self.is_trusted, self.forks_freely) {
            (true, _) => Standing::Trusted,
            (false, true) => Standing::ForksFreely,
            (false, false) => Standing::Stranger,
        }
    }

    /// Runs to the end. Once `cancelled` is true, fails with [`io::ErrorKind::Interrupted`].
    pub fn run(&self, cancelled: &dyn Fn() -> bool) -> io::Result<Finished> {
        Process::start(self)?.finish(cancelled)
    }
}
