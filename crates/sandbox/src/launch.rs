//! Starts a confined process. As with `vfork`, the child borrows this process's memory until it
//! calls `exec`, so its part allocates nothing and takes no lock.

use std::ffi::{CString, OsString};
use std::mem::MaybeUninit;
use std::os::fd::{AsRawFd, BorrowedFd, FromRawFd, OwnedFd, RawFd};
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::sync::{LazyLock, OnceLock};
use std::{io, ptr};

use libc::{c_char, c_int, c_void, pid_t, sock_filter};

use crate::landlock::{GOVERNS_TRUNCATION, Ruleset};
use crate::watchdog::Slot;
use crate::{Command, FIRST_INHERITED, SYSTEM_PATH, address, checked, filter, system_call};

const OPEN_FILES: u64 = 256;
const TRUSTED_OPEN_FILES: u64 = 4096;
const MAX_INHERITED: usize = 16;

pub struct Launched {
    /// Also the number of its process group.
    pub process: pid_t,
    pub listener: Option<OwnedFd>,
}

struct Plan<'a> {
    command: &'a Command<'a>,
    program: CString,
    folder: CString,
    words: Vec<*const c_char>,
    environment: Vec<*const c_char>,
    streams: [RawFd; 3],
    ruleset: Option<Ruleset>,
    filter: Option<&'static [sock_filter]>,
    slot: &'a Slot,
    // Written by the child.
    listener: Option<RawFd>,
    step: &'static str,
    error: Option<io::Error>,
}

pub fn launch(command: &Command, streams: [BorrowedFd; 3], slot: &Slot) -> io::Result<Launched> {
    assert!(command.inherited.len() <= MAX_INHERITED);
    let (words, environment) = (c_strings(command.words.clone())?, c_strings(environment(command))?);
    let pointers = |strings: &[CString]| strings.iter().map(|s| s.as_ptr()).chain([ptr::null()]).collect();
    let protections = command.protections;
    let mut plan = Plan {
        command,
        program: CString::new(command.program.as_os_str().as_bytes())?,
        folder: CString::new(command.folder.path().as_os_str().as_bytes())?,
        words: pointers(&words),
        environment: pointers(&environment),
        streams: streams.map(|stream| stream.as_raw_fd()),
        ruleset: (protections.landlock > 0).then(|| Ruleset::new(command)).transpose()?,
        filter: protections
            .seccomp
            .then(|| cached_filter(protections.landlock < GOVERNS_TRUNCATION, command.standing())),
        slot,
        listener: None,
        step: "",
        error: None,
    };
    // The child shares our descriptors at first, which is how its listener gets here.
    let files = if protections.seccomp { libc::CLONE_FILES } else { 0 };
    let flags = libc::CLONE_VM | libc::CLONE_VFORK | libc::SIGCHLD | files;
    let mut stack = [MaybeUninit::<u128>::uninit(); 2048];
    // SAFETY: this thread is suspended while the child uses `stack` and `plan`, and no signal handler
    // runs in the child. The listener has no other owner.
    let (process, listener) = unsafe {
        let (mut all, mut before) = (std::mem::zeroed(), std::mem::zeroed());
        libc::sigfillset(&mut all);
        libc::pthread_sigmask(libc::SIG_SETMASK, &all, &mut before);
        let top = stack.as_mut_ptr_range().end.cast();
        let process = checked(libc::clone(child, top, flags, (&raw mut plan).cast()));
        libc::pthread_sigmask(libc::SIG_SETMASK, &before, ptr::null_mut());
        (process?, plan.listener.map(|listener| OwnedFd::from_raw_fd(listener)))
    };
    let Some(error) = plan.error else { return Ok(Launched { process, listener }) };
    // SAFETY: no status is asked for.
    unsafe { libc::waitpid(process, ptr::null_mut(), 0) };
    Err(io::Error::new(error.kind(), format!("cannot {} {}: {error}", plan.step, command.program.display())))
}

fn cached_filter(guard_truncation: bool, standing: filter::Standing) -> &'static [sock_filter] {
    static FILTERS: [OnceLock<Vec<sock_filter>>; 6] = [const { OnceLock::new() }; 6];
    let filter = &FILTERS[2 * standing as usize + usize::from(guard_truncation)];
    filter.get_or_init(|| filter::program(guard_truncation, standing))
}

fn c_strings(strings: Vec<OsString>) -> io::Result<Vec<CString>> {
    strings.into_iter().map(|string| Ok(CString::new(string.into_vec())?)).collect()
}

fn environment(command: &Command) -> Vec<OsString> {
    let folder = command.folder.path().as_os_str();
    let usual =
        [("PATH=", SYSTEM_PATH.as_ref()), ("LC_ALL=", "C".as_ref()), ("HOME=", folder), ("TMPDIR=", folder)];
    let is_set =
        |name: &str| command.environment.iter().any(|entry| entry.as_bytes().starts_with(name.as_bytes()));
    let kept = usual.into_iter().filter(|(name, _)| !is_set(name));
    kept.map(|(name, value)| OsString::from_iter([name.as_ref(), value]))
        .chain(command.environment.clone())
        .collect()
}

/// Where the standard error stream goes when nobody wants it.
pub fn null_device() -> io::Result<BorrowedFd<'static>> {
    static NULL: LazyLock<io::Result<std::fs::File>> =
        LazyLock::new(|| std::fs::File::options().write(true).open("/dev/null"));
    let file = NULL.as_ref().map_err(|error| io::Error::new(error.kind(), format!("/dev/null: {error}")))?;
    Ok(std::os::fd::AsFd::as_fd(file))
}

extern "C" fn child(plan: *mut c_void) -> c_int {
    // SAFETY: `launch` passes its plan, and does not touch it until this process has gone its own way.
    unsafe {
        let plan = &mut *plan.cast::<Plan>();
        plan.error = plan.carry_out().err();
        libc::_exit(127)
    }
}

impl Plan<'_> {
    /// Returns only if it fails.
    unsafe fn carry_out(&mut self) -> io::Result<()> {
        // SAFETY: every pointer is to a C string or a null-ended list that `launch` keeps alive.
        unsafe {
            self.step = "prepare a process for";
            checked(libc::setpgid(0, 0))?;
            self.slot.fill(libc::getpid());
            checked(libc::chdir(self.folder.as_ptr()))?;
            // Containers may refuse; the self-test says so.
            libc::personality(libc::ADDR_NO_RANDOMIZE as _);
            self.step = "drop privileges for";
            drop_privileges()?;
            self.step = "confine the files of";
            if let Some(ruleset) = &self.ruleset {
                ruleset.enforce(self.command.sees_itself)?;
            }
            self.step = "filter the system calls of";
            self.listener = self.filter.map(filter::install).transpose()?;
            self.step = "set up the streams and limits of";
            self.arrange_descriptors()?;
            self.set_limits()?;
            reset_signals();
            self.step = "start";
            // Another thread's child may briefly hold a just-written program open.
            for _ in 0..200 {
                libc::execve(self.program.as_ptr(), self.words.as_ptr(), self.environment.as_ptr());
                if io::Error::last_os_error().raw_os_error() != Some(libc::ETXTBSY) {
                    break;
                }
                libc::usleep(5000);
            }
            Err(io::Error::last_os_error())
        }
    }

    unsafe fn arrange_descriptors(&self) -> io::Result<()> {
        let flags = libc::CLOSE_RANGE_UNSHARE | libc::CLOSE_RANGE_CLOEXEC;
        // SAFETY: no pointers. Nothing is changed until the table of descriptors is the child's own.
        unsafe {
            if let Err(error) = system_call(libc::SYS_close_range, [3, u32::MAX as usize, flags as usize]) {
                if self.filter.is_some() {
                    return Err(error);
                }
                (3..1024).for_each(|descriptor| _ = libc::fcntl(descriptor, libc::F_SETFD, libc::FD_CLOEXEC));
            }
            for (&stream, number) in self.streams.iter().zip(0..) {
                checked(libc::dup2(stream, number))?;
            }
            // By way of copies, since one of them may sit where another is to go.
            let (mut copies, clear) = ([0; MAX_INHERITED], FIRST_INHERITED + MAX_INHERITED as c_int);
            for (copy, descriptor) in copies.iter_mut().zip(&self.command.inherited) {
                *copy = checked(libc::fcntl(descriptor.as_raw_fd(), libc::F_DUPFD_CLOEXEC, clear))?;
            }
            for (&copy, number) in copies[..self.command.inherited.len()].iter().zip(FIRST_INHERITED..) {
                checked(libc::dup2(copy, number))?;
            }
        }
        Ok(())
    }

    fn set_limits(&self) -> io::Result<()> {
        let limits = &self.command.limits;
        let wanted = [
            (libc::RLIMIT_CORE, 0),
            // The supervisor normally steps in first.
            (libc::RLIMIT_CPU, limits.time.as_secs().saturating_add(2)),
            (libc::RLIMIT_FSIZE, limits.files),
            (libc::RLIMIT_STACK, limits.stack),
            (libc::RLIMIT_NOFILE, if self.command.is_trusted { TRUSTED_OPEN_FILES } else { OPEN_FILES }),
        ];
        for (resource, value) in wanted {
            let mut limit = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
            // SAFETY: `limit` outlives both calls.
            unsafe {
                checked(libc::getrlimit(resource, &mut limit))?;
                let value = value.min(limit.rlim_max);
                checked(libc::setrlimit(resource, &libc::rlimit { rlim_cur: value, rlim_max: value }))?;
            }
        }
        Ok(())
    }
}

fn drop_privileges() -> io::Result<()> {
    const NO_ROOT_LOCKED: usize = 0b11;
    const CAPABILITY_VERSION_3: u32 = 0x2008_0522;
    let (header, none) = ([CAPABILITY_VERSION_3, 0], [0u32; 6]);
    // SAFETY: the arrays have the layout that `capset` reads.
    unsafe {
        // Otherwise root's `exec` counts as a gain of privilege, which turns address randomisation back on.
        if libc::geteuid() == 0 {
            _ = system_call(libc::SYS_prctl, [libc::PR_SET_SECUREBITS as _, NO_ROOT_LOCKED]);
        }
        system_call(libc::SYS_capset, [address(&header), address(&none)])?;
        system_call(libc::SYS_prctl, [libc::PR_SET_NO_NEW_PRIVS as _, 1]).map(drop)
    }
}

/// Ignored and blocked signals would outlast `exec`.
fn reset_signals() {
    // SAFETY: the set outlives the calls.
    unsafe {
        (1..32).for_each(|signal| _ = libc::signal(signal, libc::SIG_DFL));
        let none = std::mem::zeroed();
        libc::sigprocmask(libc::SIG_SETMASK, &none, ptr::null_mut());
    }
}
