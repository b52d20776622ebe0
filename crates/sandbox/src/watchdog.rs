//! A process that outlives this one by a moment, to end its runs and remove its scratch folders.

use std::ffi::{CString, OsString};
use std::io::{self, PipeWriter};
use std::os::fd::{AsRawFd, RawFd};
use std::os::unix::ffi::OsStringExt;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicI32, Ordering::SeqCst};
use std::{env, ptr, slice};

use crate::{checked, system_call};

const SLOTS: usize = 4096;
const FREE: i32 = 0;
const RESERVED: i32 = -1;

pub struct Watchdog {
    /// The live process groups, in memory shared with the watchdog.
    groups: &'static [AtomicI32],
    root: PathBuf,
    /// Closes however this process ends, which wakes the watchdog.
    _lifeline: PipeWriter,
}

/// One place in the list of live groups.
pub struct Slot(&'static AtomicI32);

impl Watchdog {
    pub fn get() -> io::Result<&'static Self> {
        static ONE: LazyLock<io::Result<Watchdog>> = LazyLock::new(Watchdog::start);
        ONE.as_ref().map_err(|error| io::Error::new(error.kind(), error.to_string()))
    }

    /// The folder that holds every scratch folder.
    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn reserve(&self) -> io::Result<Slot> {
        let free =
            self.groups.iter().find(|slot| slot.compare_exchange(FREE, RESERVED, SeqCst, SeqCst).is_ok());
        free.map(Slot).ok_or_else(|| io::Error::other("too many programs are running at once"))
    }

    fn start() -> io::Result<Self> {
        let root = make_root()?;
        let (wakes, lifeline) = io::pipe()?;
        let (access, kind) = (libc::PROT_READ | libc::PROT_WRITE, libc::MAP_SHARED | libc::MAP_ANONYMOUS);
        // SAFETY: the mapping is zeroed and never unmapped. The child makes only system calls.
        let groups = unsafe {
            // Orphans come to this process, so that a run can wait until all of its tree is gone.
            system_call(libc::SYS_prctl, [libc::PR_SET_CHILD_SUBREAPER as _, 1])?;
            // If it were ignored, as a parent can arrange, exit statuses would be thrown away.
            let previous = libc::signal(libc::SIGCHLD, libc::SIG_DFL);
            if previous != libc::SIG_IGN && previous != libc::SIG_DFL {
                libc::signal(libc::SIGCHLD, previous);
            }
            let memory = libc::mmap(ptr::null_mut(), SLOTS * size_of::<AtomicI32>(), access, kind, -1, 0);
            checked(memory as i64)?;
            let groups = slice::from_raw_parts(memory.cast::<AtomicI32>(), SLOTS);
            if checked(libc::fork())? == 0 {
                watch(wakes.as_raw_fd(), groups, &root);
            }
            groups
        };
        Ok(Self { groups, root: OsString::from_vec(root.into_bytes()).into(), _lifeline: lifeline })
    }
}

impl Slot {
    pub fn fill(&self, group: i32) {
        self.0.store(group, SeqCst);
    }
}

impl Drop for Slot {
    fn drop(&mut self) {
        self.0.store(FREE, SeqCst);
    }
}

fn make_root() -> io::Result<CString> {
    let temporary = std::path::absolute(env::temp_dir())?;
    let mut name =
        CString::new(temporary.join("faultlens-XXXXXX").into_os_string().into_vec())?.into_bytes_with_nul();
    // SAFETY: `name` is a C string, and stays one.
    if unsafe { libc::mkdtemp(name.as_mut_ptr().cast()) }.is_null() {
        let (error, place) = (io::Error::last_os_error(), temporary.display());
        let advice = "set TMPDIR to a folder that you can write to";
        return Err(io::Error::new(
            error.kind(),
            format!("cannot make a folder in {place}: {error}; {advice}"),
        ));
    }
    CString::from_vec_with_nul(name).map_err(io::Error::other)
}

/// # Safety
/// Only for the child of a `fork`: it closes every descriptor.
unsafe fn watch(wakes: RawFd, groups: &[AtomicI32], root: &CString) -> ! {
    // SAFETY: all pointers are to live locals or to C strings.
    unsafe {
        // What ends its parent, by terminal, group or name, must not end it.
        let mut all = std::mem::zeroed();
        libc::sigfillset(&mut all);
        libc::sigprocmask(libc::SIG_SETMASK, &all, ptr::null_mut());
        libc::setsid();
        libc::prctl(libc::PR_SET_NAME, c"sandbox-watch".as_ptr());
        libc::dup2(wakes, 0);
        if system_call(libc::SYS_close_range, [1, u32::MAX as usize]).is_err() {
            (1..4096).for_each(|descriptor| _ = libc::close(descriptor));
        }
        libc::read(0, [0u8].as_mut_ptr().cast(), 1);
        let mut killed = false;
        for group in groups.iter().map(|slot| slot.load(SeqCst)).filter(|&group| group > 1) {
            killed |= libc::kill(-group, libc::SIGKILL) == 0;
        }
        if killed {
            libc::usleep(100_000);
        }
        if libc::rmdir(root.as_ptr()) != 0 {
            let words = [c"rm".as_ptr(), c"-rf".as_ptr(), root.as_ptr(), ptr::null()];
            libc::execv(c"/bin/rm".as_ptr(), words.as_ptr());
        }
        libc::_exit(0)
    }
}
