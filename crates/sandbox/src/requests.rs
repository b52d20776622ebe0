//! Answers the system calls that the filter cannot judge alone. Only a stranger's registers are read, so it
//! cannot change a request after it is granted.

use std::os::fd::{AsRawFd, BorrowedFd};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use libc::{c_int, c_long, pid_t};

use crate::{Command, Limits, attributes, census, filter};

pub const NEW_NAMESPACES: c_int = libc::CLONE_NEWNS
    | libc::CLONE_NEWCGROUP
    | libc::CLONE_NEWUTS
    | libc::CLONE_NEWIPC
    | libc::CLONE_NEWUSER
    | libc::CLONE_NEWPID
    | libc::CLONE_NEWNET;

/// Bounds the depth of what must be walked and removed afterwards.
const MAX_FOLDERS: u32 = 256;

/// How long a full group is taken to stay full, so that a fork bomb cannot keep us counting.
const STAYS_FULL: Duration = Duration::from_millis(10);

#[derive(Default)]
pub struct Requests {
    /// Processes and threads started.
    pub forks: u64,
    /// At least as many as are alive besides the first.
    alive: u32,
    found_full: Option<Instant>,
    pub folders: u32,
    pub shared_memory: u64,
    /// Where a trusted command may set modes and times.
    writable: Vec<PathBuf>,
}

impl Requests {
    pub fn new(command: &Command) -> Self {
        let own = command.folder.path();
        let writable = command.writable.iter().chain([&own]).filter(|_| command.is_trusted);
        Self { writable: writable.filter_map(|path| path.canonicalize().ok()).collect(), ..Self::default() }
    }

    pub fn answer_one(&mut self, listener: BorrowedFd, group: pid_t, limits: &Limits) {
        // SAFETY: both structures are plain integers, of the types that these requests take.
        unsafe {
            let mut request: libc::seccomp_notif = std::mem::zeroed();
            // Either call fails if a signal has meanwhile taken the request back.
            if libc::ioctl(listener.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_RECV, &mut request) != 0 {
                return;
            }
            let (error, flags) = match self.judge(&request, group, limits) {
                Ok(()) => (0, libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32),
                Err(error) => (-error, 0),
            };
            let mut response = libc::seccomp_notif_resp { id: request.id, val: 0, error, flags };
            libc::ioctl(listener.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_SEND, &mut response);
        }
    }

    fn judge(&mut self, request: &libc::seccomp_notif, group: pid_t, limits: &Limits) -> Result<(), c_int> {
        let call = &request.data;
        let (number, first) = (c_long::from(call.nr), call.args[0] as c_int);
        let (granted, refusal) = if number == libc::SYS_clone && first & NEW_NAMESPACES != 0 {
            (false, libc::EPERM)
        } else if filter::FORK.contains(&number) {
            (self.may_fork(group, limits.processes), libc::EAGAIN)
        } else if filter::SIGNAL.contains(&number) {
            let whole_group = number == libc::SYS_kill && (first == 0 || first == -group);
            (whole_group || first > 0 && census::is_member(first, group), libc::ESRCH)
        } else if filter::CHANGE_MODE.contains(&number) || filter::CHANGE_TIMES.contains(&number) {
            let is_ours = |file: PathBuf| self.writable.iter().any(|folder| file.starts_with(folder));
            (attributes::file_of(request.pid, call).is_none_or(is_ours), libc::EPERM)
        } else if filter::MAKE_FOLDER.contains(&number) {
            self.folders = self.folders.saturating_add(1);
            (self.folders <= MAX_FOLDERS, libc::EDQUOT)
        } else {
            let total = self.shared_memory.saturating_add(call.args[1]);
            if total <= limits.memory {
                self.shared_memory = total;
            }
            (total <= limits.memory, libc::ENOMEM)
        };
        if granted { Ok(()) } else { Err(refusal) }
    }

    fn may_fork(&mut self, group: pid_t, limit: u32) -> bool {
        if self.alive + 1 >= limit && self.found_full.is_none_or(|when| when.elapsed() > STAYS_FULL) {
            self.alive = census::take(&census::members(group)).tasks.saturating_sub(1);
            self.found_full = (self.alive + 1 >= limit).then(Instant::now);
        }
        let granted = self.alive + 1 < limit;
        self.alive += u32::from(granted);
        self.forks += u64::from(granted);
        granted
    }
}
