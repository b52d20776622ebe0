//! A compiler that stays for many builds, since it is slow to start. `docs/probes.md` has the protocol.

use std::fs::{self, File};
use std::io::{self, PipeReader, PipeWriter, Read, Seek, Write};
use std::os::fd::AsFd;
use std::os::unix::fs::FileExt;
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::Result;
use faultlens_sandbox::{Command, End, Finished, Process, memory_file};

use super::sandbox_error;
use crate::Progress;

const LIFETIME: Duration = Duration::from_secs(3600);

pub struct Resident {
    process: Process,
    requests: PipeWriter,
    replies: PipeReader,
    words: File,
    output: File,
    /// For one build.
    time: Duration,
    has_ended: bool,
    /// Held so that the pipes stay open whatever the compiler does.
    _far_ends: (PipeReader, PipeWriter),
}

impl Resident {
    /// The time limit of `command` holds for each build.
    pub fn start(command: Command) -> Result<Self> {
        let ((taken, requests), (replies, sent)) = (io::pipe()?, io::pipe()?);
        let (words, output) = (memory_file(b"")?, memory_file(b"")?);
        let mut command: Command = command;
        let time = std::mem::replace(&mut command.limits.time, LIFETIME);
        command.inherited = vec![taken.as_fd(), sent.as_fd(), words.as_fd(), output.as_fd()];
        command.sees_itself = true;
        let process = Process::start(&command).map_err(sandbox_error)?;
        drop(command);
        Ok(Self {
            process,
            requests,
            replies,
            words,
            output,
            time,
            has_ended: false,
            _far_ends: (taken, sent),
        })
    }

    /// Whether the last build ended the compiler too.
    pub fn has_ended(&self) -> bool {
        self.has_ended
    }

    pub fn build(&mut self, arguments: &[String], progress: &dyn Progress) -> Result<Finished> {
        progress.check()?;
        self.words.set_len(0)?;
        self.words.write_all_at(arguments.join("\0").as_bytes(), 0)?;
        self.output.set_len(0)?;
        let start = Instant::now();
        self.process.next_job(self.time);
        self.requests.write_all(b"\n")?;
        self.has_ended = true;
        let ended = self.process.wait(Some(self.replies.as_fd()), &|| progress.is_cancelled());
        let end = match ended.map_err(sandbox_error)? {
            // To leave without an answer is to fail.
            Some(End::Exit(0)) => End::Exit(1),
            Some(end) => end,
            None => {
                let mut status = [0];
                self.replies.read_exact(&mut status)?;
                self.has_ended = false;
                End::Exit(status[0].into())
            }
        };
        let mut output = Vec::new();
        self.output.rewind()?;
        self.output.read_to_end(&mut output)?;
        Ok(Finished { end, output, time: start.elapsed() })
    }
}

/// Moves all that one folder holds into another.
pub fn move_all(from: &Path, to: &Path) -> io::Result<()> {
    fs::read_dir(from)?
        .try_for_each(|entry| entry.and_then(|it| fs::rename(it.path(), to.join(it.file_name()))))
}
