//! The engine's end of the protocol in `docs/probes.md`.

use std::fmt::Write as _;
use std::fs::File;
use std::io::{self, PipeReader, PipeWriter, Read, Seek, Write};
use std::os::fd::AsFd;
use std::os::unix::fs::FileExt;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use anyhow::Result;
use faultlens_core::{Caps, End, Input, Run};
use faultlens_sandbox::{Limits, Process, Scratch, memory_file};

use crate::judge::{end_of, sandbox_error, write_files};
use crate::{Executable, Judge};

/// A request fits a pipe, so that sending it never waits.
const MAX_REQUEST: usize = 60_000;
const MAX_TRACE: usize = 128 << 20;
const START_TIME: Duration = Duration::from_secs(20);
/// How long after its own limit a server is given to answer.
const GRACE: Duration = Duration::from_secs(3);
const LIFETIME: Duration = Duration::from_secs(3600);

pub struct Request<'a> {
    /// 0 for none.
    pub switch: usize,
    pub input: &'a Input,
    pub caps: Caps,
    /// How many steps to record.
    pub recorded: usize,
    pub time: Duration,
}

pub struct Reply {
    pub run: Run,
    pub trace: Vec<u8>,
}

/// As many servers of one build as there are threads that use it.
pub struct Servers<'a> {
    judge: &'a Judge<'a>,
    executable: Executable,
    idle: Mutex<Vec<Server>>,
}

struct Server {
    process: Process,
    folder: Scratch,
    requests: PipeWriter,
    replies: PipeReader,
    input: File,
    output: File,
    trace: File,
    /// Held so that the pipes stay open whatever the server does.
    _far_ends: (PipeReader, PipeWriter),
}

impl<'a> Servers<'a> {
    pub fn new(judge: &'a Judge<'a>, executable: Executable) -> Self {
        Self { judge, executable, idle: Mutex::default() }
    }

    /// `None` if the server does not start, or refuses the edit.
    pub fn run(&self, request: &Request) -> Result<Option<Reply>> {
        self.judge.progress().check()?;
        let line = request.line(self.judge.limits().memory);
        if line.len() > MAX_REQUEST {
            return Ok(None);
        }
        let idle = || self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        let found = idle().pop();
        let Some(mut server) = found.map_or_else(|| self.start(), |server| Ok(Some(server)))? else {
            return Ok(None);
        };
        write_files(&server.folder, request.input)?;
        let forks = server.process.forks();
        server.send(request, &line)?;
        let answer = self.answer(&mut server)?;
        let (ending, is_sound) = match answer.as_deref().map(|answer| (answer, parse_ending(answer))) {
            Ok(("refused", _)) => (None, true),
            Ok((_, Some((end, steps, is_last)))) => (Some((end, steps)), !is_last),
            Ok(_) => (None, false),
            Err(&end) => (Some((end, request.caps.steps)), false),
        };
        let mut reply = ending.map(|(end, steps)| server.collect(request.caps, end, steps)).transpose()?;
        if let Some(reply) = reply.as_mut().filter(|_| self.judge.suite().checks_itself) {
            // What such a test prints, such as its time, is no part of its result.
            reply.run.output.clear();
        }
        let has_strays =
            self.executable.launch.forks_once && server.process.forks() > forks.map(|forks| forks + 1);
        if is_sound && !has_strays && server.folder.clear().is_ok() {
            idle().push(server);
        }
        Ok(reply)
    }

    fn start(&self) -> Result<Option<Server>> {
        let (folder, usual) = (Scratch::new()?, self.judge.limits());
        let ((taken, requests), (replies, sent)) = (io::pipe()?, io::pipe()?);
        let [input, output, trace] = [memory_file(b"")?, memory_file(b"")?, memory_file(b"")?];
        let limits = Limits {
            time: LIFETIME,
            // Probes and copies make frames and heaps larger; the server holds each run to the real limit.
            memory: usual.memory.saturating_mul(2),
            stack: 8 * usual.stack,
            files: MAX_TRACE as u64,
            ..usual
        };
        let mut command = self.executable.command(&folder, limits);
        command.inherited = vec![taken.as_fd(), sent.as_fd(), input.as_fd(), output.as_fd(), trace.as_fd()];
        command.sees_itself = true;
        let mut process = Process::start(&command).map_err(sandbox_error)?;
        process.next_job(START_TIME);
        let mut server =
            Server { process, folder, requests, replies, input, output, trace, _far_ends: (taken, sent) };
        Ok((self.answer(&mut server)?.as_deref() == Ok("ready")).then_some(server))
    }

    /// The server's next line, or how it ended.
    fn answer(&self, server: &mut Server) -> Result<Result<String, End>> {
        let (mut line, mut buffer) = (Vec::new(), [0; 128]);
        while !line.ends_with(b"\n") && line.len() < buffer.len() {
            let waited =
                server.process.wait(Some(server.replies.as_fd()), &|| self.judge.progress().is_cancelled());
            if let Some(end) = waited.map_err(sandbox_error)? {
                return Ok(Err(end_of(end)));
            }
            let length = server.replies.read(&mut buffer)?;
            line.extend_from_slice(&buffer[..length]);
        }
        Ok(Ok(String::from_utf8_lossy(line.trim_ascii()).into_owned()))
    }
}

impl Request<'_> {
    fn line(&self, memory: u64) -> String {
        let Self { switch, caps: Caps { steps, output }, recorded, .. } = *self;
        let (steps, output) = (steps.min(i64::MAX as u64 / 2), output.min(MAX_TRACE - 1));
        let (time, words) = (self.time.as_millis(), &self.input.args);
        let mut line = format!("{switch} {steps} {output} {recorded} {time} {memory} {}", words.len());
        for number in
            words.iter().flat_map(|word| [word.len()].into_iter().chain(word.iter().map(|&b| b.into())))
        {
            _ = write!(line, " {number}");
        }
        line + "\n"
    }
}

impl Server {
    fn send(&mut self, request: &Request, line: &str) -> io::Result<()> {
        for mut file in [&self.input, &self.output, &self.trace] {
            file.set_len(0)?;
            file.rewind()?;
        }
        self.input.write_all_at(&request.input.stdin, 0)?;
        self.process.next_job(request.time.saturating_add(GRACE));
        self.requests.write_all(line.as_bytes())
    }

    fn collect(&self, caps: Caps, end: End, steps: u64) -> io::Result<Reply> {
        let (output, is_cut) = start_of(&self.output, caps.output)?;
        let end = if is_cut { End::OutputLimit } else { end };
        // A stray write can reach the count.
        let run = Run { end, output: output.into(), steps: steps.min(caps.steps), faults: 0 };
        Ok(Reply { run, trace: start_of(&self.trace, MAX_TRACE)?.0 })
    }
}

/// At most `most` bytes, and whether there are more.
fn start_of(file: &File, most: usize) -> io::Result<(Vec<u8>, bool)> {
    let length = file.metadata()?.len() as usize;
    let mut bytes = vec![0; length.min(most)];
    let read = file.read_at(&mut bytes, 0)?;
    bytes.truncate(read);
    Ok((bytes, length > most))
}

/// How the run ended, its steps, and whether the server must be started afresh.
fn parse_ending(answer: &str) -> Option<(End, u64, bool)> {
    let mut words = answer.split(' ');
    let (kind, number) = (words.next()?, words.next()?.parse().ok()?);
    let end = match kind {
        "exit" => End::Exit(number),
        "signal" => End::Signal(number),
        "time" => End::TimeLimit,
        "memory" => End::MemoryLimit,
        "output" => End::OutputLimit,
        _ => return None,
    };
    Some((end, words.next()?.parse().ok()?, words.next() == Some("last")))
}
