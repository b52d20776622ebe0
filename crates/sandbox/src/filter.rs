//! Which system calls a run can make. Any that is not named here fails as if the kernel lacked it.

use std::collections::BTreeMap;
use std::io;
use std::os::fd::RawFd;

use libc::*;

use crate::requests::NEW_NAMESPACES;
use crate::{address, system_call};

type Code = Vec<sock_filter>;

/// Each may do all that the one before it may.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standing {
    Stranger,
    ForksFreely,
    Trusted,
}

#[cfg(target_arch = "x86_64")]
const ARCHITECTURE: u32 = 0xC000_003E;
#[cfg(target_arch = "aarch64")]
const ARCHITECTURE: u32 = 0xC000_00B7;

/// Calls that touch only the caller, or files that Landlock has let it open.
#[rustfmt::skip]
const HARMLESS: &[c_long] = &[
    SYS_read, SYS_write, SYS_readv, SYS_writev, SYS_pread64, SYS_pwrite64, SYS_preadv, SYS_pwritev, SYS_lseek,
    SYS_openat, SYS_close, SYS_close_range, SYS_dup, SYS_dup3, SYS_pipe2, SYS_ftruncate, SYS_fsync,
    SYS_fdatasync, SYS_fstat, SYS_newfstatat, SYS_statx, SYS_statfs, SYS_fstatfs, SYS_faccessat,
    SYS_faccessat2, SYS_readlinkat, SYS_getdents64, SYS_getcwd, SYS_chdir, SYS_fchdir, SYS_umask,
    SYS_unlinkat, SYS_renameat2, SYS_ppoll, SYS_pselect6, SYS_epoll_create1, SYS_epoll_ctl, SYS_epoll_pwait,
    SYS_eventfd2, SYS_brk, SYS_munmap, SYS_mremap, SYS_mprotect, SYS_madvise, SYS_msync, SYS_mincore,
    SYS_membarrier, SYS_rt_sigaction, SYS_rt_sigprocmask, SYS_rt_sigreturn, SYS_rt_sigpending,
    SYS_rt_sigsuspend, SYS_rt_sigtimedwait, SYS_sigaltstack, SYS_restart_syscall, SYS_execve, SYS_exit,
    SYS_exit_group, SYS_wait4, SYS_waitid, SYS_futex, SYS_set_tid_address, SYS_set_robust_list, SYS_rseq,
    SYS_sched_yield, SYS_sched_getaffinity, SYS_sched_getparam, SYS_sched_getscheduler, SYS_getcpu,
    SYS_getpriority, SYS_nanosleep, SYS_clock_nanosleep, SYS_clock_gettime, SYS_clock_getres,
    SYS_gettimeofday, SYS_times, SYS_getitimer, SYS_setitimer, SYS_timer_create, SYS_timer_settime,
    SYS_timer_gettime, SYS_timer_getoverrun, SYS_timer_delete, SYS_getpid, SYS_getppid, SYS_gettid,
    SYS_getpgid, SYS_getsid, SYS_getuid, SYS_geteuid, SYS_getgid, SYS_getegid, SYS_getresuid, SYS_getresgid,
    SYS_getgroups, SYS_getrusage, SYS_sysinfo, SYS_uname, SYS_getrandom, SYS_personality,
];

#[cfg(target_arch = "x86_64")]
#[rustfmt::skip]
const HARMLESS_HERE: &[c_long] = &[
    SYS_open, SYS_creat, SYS_stat, SYS_lstat, SYS_access, SYS_readlink, SYS_getdents, SYS_unlink, SYS_rmdir,
    SYS_rename, SYS_renameat, SYS_dup2, SYS_pipe, SYS_poll, SYS_select, SYS_epoll_wait, SYS_pause, SYS_alarm,
    SYS_time, SYS_getpgrp, SYS_arch_prctl, SYS_getrlimit, SYS_setrlimit,
];
/// `renameat`, `getrlimit` and `setrlimit`, which not every C library names.
#[cfg(target_arch = "aarch64")]
const HARMLESS_HERE: &[c_long] = &[38, 163, 164];

/// What build tools need besides. Landlock keeps links to the writable folders, and without privileges a
/// process can only set the ids that it has.
#[rustfmt::skip]
const TRUSTED: &[c_long] = &[
    SYS_linkat, SYS_symlinkat, SYS_mknodat, SYS_flock, SYS_fcntl, SYS_copy_file_range, SYS_splice,
    SYS_fallocate, SYS_memfd_create, SYS_getxattr, SYS_lgetxattr, SYS_fgetxattr, SYS_listxattr, SYS_llistxattr,
    SYS_flistxattr, SYS_sendto, SYS_recvfrom, SYS_sendmsg, SYS_recvmsg, SYS_shutdown, SYS_getsockopt,
    SYS_setsockopt, SYS_getsockname, SYS_signalfd4, SYS_timerfd_create, SYS_timerfd_settime, SYS_pidfd_open,
    SYS_setresuid, SYS_setresgid, SYS_setuid, SYS_setgid,
];

#[cfg(target_arch = "x86_64")]
mod calls {
    use libc::*;
    pub const FORK: &[c_long] = &[SYS_clone, SYS_fork, SYS_vfork];
    pub const MAKE_FOLDER: &[c_long] = &[SYS_mkdirat, SYS_mkdir];
    pub const CHANGE_MODE: &[c_long] = &[SYS_fchmod, SYS_fchmodat, SYS_chmod];
    pub const CHANGE_TIMES: &[c_long] = &[SYS_utimensat, SYS_utime, SYS_utimes];
    pub const TRUSTED_HERE: &[c_long] = &[SYS_link, SYS_symlink, SYS_mknod, SYS_sendfile];
    /// With the argument that holds the flags.
    pub const OPEN: &[(c_long, u32)] = &[(SYS_openat, 2), (SYS_open, 1)];
}
#[cfg(target_arch = "aarch64")]
mod calls {
    use libc::*;
    pub const FORK: &[c_long] = &[SYS_clone];
    pub const MAKE_FOLDER: &[c_long] = &[SYS_mkdirat];
    pub const CHANGE_MODE: &[c_long] = &[SYS_fchmod, SYS_fchmodat];
    pub const CHANGE_TIMES: &[c_long] = &[SYS_utimensat];
    /// `sendfile`.
    pub const TRUSTED_HERE: &[c_long] = &[71];
    pub const OPEN: &[(c_long, u32)] = &[(SYS_openat, 2)];
}
pub use calls::{CHANGE_MODE, CHANGE_TIMES, FORK, MAKE_FOLDER};

pub const SIGNAL: &[c_long] = &[SYS_kill, SYS_tkill, SYS_tgkill, SYS_rt_sigqueueinfo, SYS_rt_tgsigqueueinfo];

pub const ALLOW: sock_filter = answer(SECCOMP_RET_ALLOW);
/// Leaves the answer to [`crate::requests`].
const ASK: sock_filter = answer(SECCOMP_RET_USER_NOTIF);

const fn instruction(code: u32, k: u32) -> sock_filter {
    sock_filter { code: code as u16, jt: 0, jf: 0, k }
}

const fn answer(action: u32) -> sock_filter {
    instruction(BPF_RET | BPF_K, action)
}

fn fail(error: c_int) -> sock_filter {
    answer(SECCOMP_RET_ERRNO | error as u32)
}

/// Loads the 32 bits at `offset` of `seccomp_data`.
fn load(offset: u32) -> sock_filter {
    instruction(BPF_LD | BPF_W | BPF_ABS, offset)
}

fn skip_if(test: u32, k: u32, count: usize) -> sock_filter {
    sock_filter {
        jt: count.try_into().expect("the filter is short"),
        ..instruction(BPF_JMP | test | BPF_K, k)
    }
}

/// `then` if the masked low half of an argument is one of `values`.
fn by_argument(
    argument: u32,
    mask: c_int,
    values: &[c_int],
    then: sock_filter,
    otherwise: sock_filter,
) -> Code {
    let mut code = vec![load(16 + 8 * argument), instruction(BPF_ALU | BPF_AND | BPF_K, mask as u32)];
    code.extend(
        values.iter().enumerate().map(|(at, &value)| skip_if(BPF_JEQ, value as u32, values.len() - at)),
    );
    code.extend([otherwise, then]);
    code
}

fn rules(guard_truncation: bool, standing: Standing) -> BTreeMap<c_long, Code> {
    let mut rules = BTreeMap::new();
    let mut set = |calls: &[c_long], code: Code| rules.extend(calls.iter().map(|&call| (call, code.clone())));
    set(HARMLESS, vec![ALLOW]);
    set(HARMLESS_HERE, vec![ALLOW]);
    for calls in [FORK, SIGNAL, MAKE_FOLDER] {
        set(calls, vec![ASK]);
    }
    // Landlock does not govern modes. Linkers and `cp` set them, so they are told that it worked.
    set(CHANGE_MODE, vec![fail(0)]);
    set(&[SYS_socket, SYS_setsid, SYS_setpgid], vec![fail(EPERM)]);
    // A JVM makes a pair before it opens any file. It is only a pipe, since nothing can bind, connect or send to a name.
    set(&[SYS_socketpair], by_argument(0, !0, &[AF_UNIX], ALLOW, fail(EPERM)));
    // Shared memory can be held without being resident.
    let shared = MAP_SHARED | MAP_ANONYMOUS;
    set(&[SYS_mmap], by_argument(3, shared, &[shared], ASK, ALLOW));
    set(&[SYS_prlimit64], by_argument(0, !0, &[0], ALLOW, fail(EPERM)));
    // Other commands can have signals sent to any process, or lock the system's files.
    let commands = [F_DUPFD, F_GETFD, F_SETFD, F_GETFL, F_SETFL, F_DUPFD_CLOEXEC];
    set(&[SYS_fcntl], by_argument(1, !0, &commands, ALLOW, fail(EINVAL)));
    let requests = [FIONREAD, FIONBIO, FIOCLEX, FIONCLEX].map(|request| request as c_int);
    set(&[SYS_ioctl], by_argument(1, !0, &requests, ALLOW, fail(ENOTTY)));
    set(&[SYS_prctl], by_argument(0, !0, &[PR_SET_NAME, PR_GET_NAME], ALLOW, fail(EINVAL)));
    if standing >= Standing::ForksFreely {
        set(FORK, vec![ALLOW]);
        set(&[SYS_clone], by_argument(0, NEW_NAMESPACES, &[0], ALLOW, fail(EPERM)));
    }
    if standing == Standing::Trusted {
        for calls in [TRUSTED, calls::TRUSTED_HERE, MAKE_FOLDER] {
            set(calls, vec![ALLOW]);
        }
        for calls in [CHANGE_MODE, CHANGE_TIMES] {
            set(calls, vec![ASK]);
        }
        // Only streams: a datagram can be sent to any socket that has a name.
        set(&[SYS_socketpair], by_argument(1, 0xF, &[SOCK_STREAM], ALLOW, fail(EPERM)));
        // Tools give up if these fail. The tree must stay one group, so that it can be ended.
        set(&[SYS_setsid, SYS_setpgid, SYS_fchown, SYS_fchownat], vec![fail(0)]);
    }
    if guard_truncation {
        // These empty a file without asking for the right to write to it.
        let modes = [O_TRUNC | O_RDONLY, O_TRUNC | 3];
        for &(call, flags) in calls::OPEN {
            set(&[call], by_argument(flags, O_TRUNC | 3, &modes, fail(EACCES), ALLOW));
        }
    }
    rules
}

/// A binary search over runs of calls with the same rule: the kernel compiles it for every run.
pub fn program(guard_truncation: bool, standing: Standing) -> Code {
    fn search(runs: &[(u32, &[sock_filter])]) -> Code {
        if let [(_, only)] = runs {
            return only.to_vec();
        }
        let (low, high) = runs.split_at(runs.len() / 2);
        let below = search(low);
        [vec![skip_if(BPF_JGE, high[0].0, below.len())], below, search(high)].concat()
    }
    let (rules, unknown) = (rules(guard_truncation, standing), [fail(ENOSYS)]);
    let last = rules.keys().last().copied().unwrap_or(0);
    let rule = |call| (call as u32, rules.get(&call).map_or(&unknown[..], Vec::as_slice));
    let mut runs: Vec<_> = (0..=last + 1).map(rule).collect();
    runs.dedup_by(|(_, a), (_, b)| a.len() == 1 && b.len() == 1 && a[0].k == b[0].k);
    [vec![load(4), skip_if(BPF_JEQ, ARCHITECTURE, 1), fail(ENOSYS), load(0)], search(&runs)].concat()
}

/// Filters the calling thread, and returns the listener for what it asks. Allocates nothing.
pub fn install(code: &[sock_filter]) -> io::Result<RawFd> {
    let program = sock_fprog { len: code.len() as u16, filter: code.as_ptr().cast_mut() };
    let with = |flags: c_ulong| {
        let flags = SECCOMP_FILTER_FLAG_NEW_LISTENER | flags;
        // SAFETY: `program` and `code` outlive the call, which only reads them.
        unsafe { system_call(SYS_seccomp, [SECCOMP_SET_MODE_FILTER as _, flags as _, address(&program)]) }
    };
    // Since Linux 5.19, a signal need not fail a call that we have begun to answer.
    with(SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV).or_else(|_| with(0))
}
