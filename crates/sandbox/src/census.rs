//! What a process group is using now, from `/proc`.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::time::Duration;

use libc::pid_t;

#[derive(Default)]
pub struct Census {
    /// Processes and threads.
    pub tasks: u32,
    pub cpu: Duration,
    pub resident: u64,
    /// Whether any task is running, or would be if the machine were free.
    pub is_busy: bool,
}

pub fn is_member(process: pid_t, group: pid_t) -> bool {
    // SAFETY: no pointers.
    unsafe { libc::getpgid(process) == group }
}

pub fn members(group: pid_t) -> Vec<pid_t> {
    numbered("/proc").filter(|&process| is_member(process, group)).collect()
}

fn numbered(folder: &str) -> impl Iterator<Item = pid_t> + use<> {
    fs::read_dir(folder)
        .into_iter()
        .flatten()
        .filter_map(|entry| entry.ok()?.file_name().to_str()?.parse().ok())
}

/// A process that ends meanwhile is left out.
pub fn take(members: &[pid_t]) -> Census {
    // SAFETY: no pointers.
    let (page, ticks) = unsafe { (libc::sysconf(libc::_SC_PAGESIZE), libc::sysconf(libc::_SC_CLK_TCK)) };
    let mut census = Census::default();
    for process in members {
        let Some(mut status) = Status::read(&format!("/proc/{process}/stat")) else { continue };
        if status.threads > 1 {
            // The first thread may sleep, or be gone with its view of the memory, while others work.
            let threads = numbered(&format!("/proc/{process}/task"));
            for thread in threads.filter_map(|id| Status::read(&format!("/proc/{process}/task/{id}/stat"))) {
                status.is_busy |= thread.is_busy;
                status.pages = status.pages.max(thread.pages);
            }
        }
        census.tasks += status.threads.max(1) as u32;
        census.cpu += Duration::from_millis(status.ticks * 1000 / ticks as u64);
        census.resident += status.pages * page as u64;
        census.is_busy |= status.is_busy;
    }
    census
}

/// Bytes on the disk of `folder` in files that `members` have removed and still hold open.
pub fn removed_bytes(members: &[pid_t], folder: &Path) -> u64 {
    let device = fs::metadata(folder).map(|folder| folder.dev()).ok();
    let open = members.iter().flat_map(|process| fs::read_dir(format!("/proc/{process}/fd"))).flatten();
    let files = open.filter_map(|entry| fs::metadata(entry.ok()?.path()).ok());
    files.filter(|file| file.nlink() == 0 && Some(file.dev()) == device).map(|file| file.blocks() * 512).sum()
}

struct Status {
    is_busy: bool,
    /// Its own, and those of the children that it has waited for.
    ticks: u64,
    threads: u64,
    pages: u64,
}

impl Status {
    fn read(path: &str) -> Option<Self> {
        let text = fs::read(path).ok()?;
        // The name, in parentheses, may hold anything.
        let after_name = str::from_utf8(text.rsplit(|&byte| byte == b')').next()?).ok()?;
        let fields: Vec<&str> = after_name.split_ascii_whitespace().collect();
        // Numbered as in proc_pid_stat(5).
        let field = |number: usize| fields.get(number - 3)?.parse::<u64>().ok();
        Some(Self {
            is_busy: matches!(*fields.first()?, "R" | "D"),
            ticks: (14..=17).filter_map(field).sum(),
            threads: field(20)?,
            pages: field(24)?,
        })
    }
}
