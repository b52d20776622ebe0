//! Watches a running process tree, and ends all of it.

use std::io::{self, PipeReader, PipeWriter, Read};
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, FromRawFd, OwnedFd};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use libc::pid_t;

use crate::filter::Standing;
use crate::launch::{launch, null_device};
use crate::requests::Requests;
use crate::scratch::size_of_folder;
use crate::watchdog::{Slot, Watchdog};
use crate::{Command, End, Finished, Limits, census, checked, memory_file, system_call};

/// How often a run is measured. Most are over before the first time.
const TICK: Duration = Duration::from_millis(15);

/// A running tree. It is held to its limits while it is waited for, and ends when dropped.
pub struct Process {
    group: pid_t,
    /// Present until the tree has been reaped.
    slot: Option<Slot>,
    /// Readable once the first process has ended. Old kernels have none.
    exit: Option<OwnedFd>,
    listener: Option<OwnedFd>,
    are_forks_asked: bool,
    pipe: PipeReader,
    /// Held so that the pipe never wakes us just to say that it has closed.
    _writer: PipeWriter,
    output: Vec<u8>,
    folder: PathBuf,
    limits: Limits,
    requests: Requests,
    clock: Clock,
}

struct Clock {
    started: Instant,
    measured: Instant,
    /// CPU time that earlier jobs used; unknown until the first measurement of this one.
    earlier: Option<Duration>,
    cpu: Duration,
    asleep: Duration,
}

impl Clock {
    fn new(earlier: Option<Duration>) -> Self {
        let now = Instant::now();
        Self { started: now, measured: now, earlier, cpu: Duration::ZERO, asleep: Duration::ZERO }
    }
}

/// What the kernel says of a tree that has ended.
#[derive(Default)]
struct Remains {
    status: i32,
    cpu: Duration,
    peak_memory: u64,
}

impl Process {
    pub fn start(command: &Command) -> io::Result<Self> {
        let slot = Watchdog::get()?.reserve()?;
        let stdin = memory_file(command.stdin)?;
        let (pipe, writer) = io::pipe()?;
        // SAFETY: no pointers.
        checked(unsafe { libc::fcntl(pipe.as_raw_fd(), libc::F_SETFL, libc::O_NONBLOCK) })?;
        let errors = if command.merge_errors { writer.as_fd() } else { null_device()? };
        let launched = launch(command, [stdin.as_fd(), writer.as_fd(), errors], &slot)?;
        // SAFETY: no pointers, and the new descriptor has no other owner.
        let exit = unsafe {
            system_call(libc::SYS_pidfd_open, [launched.process as _]).ok().map(|fd| OwnedFd::from_raw_fd(fd))
        };
        Ok(Self {
            group: launched.process,
            slot: Some(slot),
            exit,
            are_forks_asked: launched.listener.is_some() && command.standing() == Standing::Stranger,
            listener: launched.listener,
            pipe,
            _writer: writer,
            output: Vec::new(),
            folder: command.folder.path().to_owned(),
            limits: command.limits,
            requests: Requests::new(command),
            clock: Clock::new(Some(Duration::ZERO)),
        })
    }

    /// Waits for the first process to end, and ends the rest.
    pub fn finish(mut self, cancelled: &dyn Fn() -> bool) -> io::Result<Finished> {
        let end = self.wait(None, cancelled)?.expect("only an end was waited for");
        self.output.truncate(self.limits.output);
        Ok(Finished {
            end,
            output: std::mem::take(&mut self.output),
            time: self.clock.cpu + self.clock.asleep,
        })
    }

    /// For a process that serves many jobs: gives the next one the limits afresh, with this much `time`.
    pub fn next_job(&mut self, time: Duration) {
        self.limits.time = time;
        self.clock = Clock::new(None);
        self.output.clear();
        (self.requests.folders, self.requests.shared_memory) = (0, 0);
    }

    /// How many processes and threads the tree has started, where that can be known.
    pub fn forks(&self) -> Option<u64> {
        self.are_forks_asked.then_some(self.requests.forks)
    }

    /// Waits until there is something to read from `reply`, or else says how the tree ended.
    pub fn wait(
        &mut self,
        reply: Option<BorrowedFd>,
        cancelled: &dyn Fn() -> bool,
    ) -> io::Result<Option<End>> {
        if self.slot.is_none() {
            return Err(io::Error::other("the process has already ended"));
        }
        let breach = loop {
            if cancelled() {
                return Err(io::ErrorKind::Interrupted.into());
            }
            let [printed, asked, ended, replied] = self.poll(reply)?;
            if printed != 0 && self.read_output()? {
                break Some(End::OutputLimit);
            }
            match &self.listener {
                Some(listener) if asked & libc::POLLIN != 0 => {
                    self.requests.answer_one(listener.as_fd(), self.group, &self.limits);
                }
                Some(_) if asked != 0 => self.listener = None,
                _ => {}
            }
            if replied & libc::POLLIN != 0 {
                return Ok(None);
            }
            if ended != 0 || self.exit.is_none() && self.has_ended()? {
                break None;
            }
            if self.clock.measured.elapsed() >= TICK
                && let Some(breach) = self.measure()
            {
                break Some(breach);
            }
        };
        let remains = self.reap()?;
        let flooded = self.read_output()?;
        self.clock.cpu =
            self.clock.cpu.max(self.clock.earlier.map_or(Duration::ZERO, |e| remains.cpu.saturating_sub(e)));
        Ok(Some(breach.or(flooded.then_some(End::OutputLimit)).unwrap_or_else(|| self.judge(&remains))))
    }

    fn poll(&self, reply: Option<BorrowedFd>) -> io::Result<[i16; 4]> {
        let (listener, exit) = (self.listener.as_ref().map(AsFd::as_fd), self.exit.as_ref().map(AsFd::as_fd));
        let mut watched = [Some(self.pipe.as_fd()), listener, exit, reply].map(|descriptor| libc::pollfd {
            fd: descriptor.map_or(-1, |descriptor| descriptor.as_raw_fd()),
            events: libc::POLLIN,
            revents: 0,
        });
        let left =
            if exit.is_some() { TICK.saturating_sub(self.clock.measured.elapsed()) } else { Duration::ZERO };
        // SAFETY: the array has four entries.
        match checked(unsafe { libc::poll(watched.as_mut_ptr(), 4, left.as_millis() as i32 + 1) }) {
            Err(error) if error.kind() != io::ErrorKind::Interrupted => Err(error),
            _ => Ok(watched.map(|entry| entry.revents)),
        }
    }

    /// Takes what is in the pipe, and says whether that is past the limit.
    fn read_output(&mut self) -> io::Result<bool> {
        let room = self.limits.output.saturating_add(1) - self.output.len();
        match (&self.pipe).take(room as u64).read_to_end(&mut self.output) {
            Err(error) if error.kind() != io::ErrorKind::WouldBlock => Err(error),
            _ => Ok(self.output.len() > self.limits.output),
        }
    }

    /// Leaves it unreaped, so that the number of its group cannot pass to another.
    fn has_ended(&self) -> io::Result<bool> {
        // SAFETY: the structure is plain data, and the call fills it in or leaves it zeroed.
        unsafe {
            let mut info: libc::siginfo_t = std::mem::zeroed();
            let flags = libc::WEXITED | libc::WNOHANG | libc::WNOWAIT;
            checked(libc::waitid(libc::P_PID, self.group as _, &mut info, flags))?;
            Ok(info.si_pid() != 0)
        }
    }

    /// Which limit, if any, the tree is now past.
    fn measure(&mut self) -> Option<End> {
        let members = if self.forks() == Some(0) { vec![self.group] } else { census::members(self.group) };
        let (census, clock) = (census::take(&members), &mut self.clock);
        if !census.is_busy {
            // After a long gap it is we who were kept waiting.
            clock.asleep += clock.measured.elapsed().min(2 * TICK);
        }
        clock.measured = Instant::now();
        clock.cpu = clock.cpu.max(census.cpu.saturating_sub(*clock.earlier.get_or_insert(census.cpu)));
        // A folder that cannot be measured was built to hide something.
        let files = size_of_folder(&self.folder).unwrap_or(u64::MAX);
        if census.resident > self.limits.memory {
            Some(End::MemoryLimit)
        } else if clock.cpu + clock.asleep > self.limits.time || clock.started.elapsed() > self.limits.wall()
        {
            Some(End::TimeLimit)
        } else if files.saturating_add(census::removed_bytes(&members, &self.folder)) > self.limits.files {
            Some(End::OutputLimit)
        } else {
            (!self.are_forks_asked && census.tasks > self.limits.processes)
                .then_some(End::Signal(libc::SIGKILL))
        }
    }

    /// Kills the whole group and waits until it is gone.
    fn reap(&mut self) -> io::Result<Remains> {
        // SAFETY: no pointers. The first process is still unreaped, so the group is still ours.
        unsafe { libc::kill(-self.group, libc::SIGKILL) };
        self.slot = None;
        let mut remains = Remains::default();
        loop {
            // SAFETY: the structure is plain data, and both outlive the call.
            let (mut status, mut usage) = (0, unsafe { std::mem::zeroed::<libc::rusage>() });
            match checked(unsafe { libc::wait4(-self.group, &mut status, libc::__WALL, &mut usage) }) {
                Ok(process) if process == self.group => remains.status = status,
                Ok(_) => {}
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                Err(error) if error.raw_os_error() == Some(libc::ECHILD) => return Ok(remains),
                Err(error) => return Err(error),
            }
            let duration =
                |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
            remains.cpu += duration(usage.ru_utime) + duration(usage.ru_stime);
            remains.peak_memory = remains.peak_memory.max(usage.ru_maxrss as u64 * 1024);
        }
    }

    /// How a tree ended that was not stopped. It may have passed a limit between two measurements.
    fn judge(&self, remains: &Remains) -> End {
        // A child's peak starts from ours, since it began in our memory.
        if remains.peak_memory > self.limits.memory && remains.peak_memory > own_peak_memory() {
            End::MemoryLimit
        } else if self.clock.cpu > self.limits.time {
            End::TimeLimit
        } else if libc::WIFEXITED(remains.status) {
            End::Exit(libc::WEXITSTATUS(remains.status))
        } else {
            match libc::WTERMSIG(remains.status) {
                libc::SIGXFSZ => End::OutputLimit,
                signal => End::Signal(signal),
            }
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        if self.slot.is_some() {
            _ = self.reap();
        }
    }
}

fn own_peak_memory() -> u64 {
    // SAFETY: the structure is plain data, and outlives the call.
    unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        libc::getrusage(libc::RUSAGE_SELF, &mut usage);
        // The kernel's counts lag by some pages for each core.
        usage.ru_maxrss as u64 * 1024 + (4 << 20)
    }
}
