//! A thread that does one kind of analysis, always on the newest text.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};
use std::thread::{self, JoinHandle};

use anyhow::Result;
use faultlens_core::Diagnosis;
use faultlens_engine::{Event, Progress};

use super::documents::{Documents, Snapshot, Source};
use crate::panics::contained;
use crate::terminal::interrupt;

pub struct Worker {
    /// Asks for a program to be analysed. Its end is the thread's.
    requests: Option<mpsc::Sender<PathBuf>>,
    stopping: Arc<AtomicBool>,
    thread: Option<JoinHandle<()>>,
}

impl Worker {
    pub fn start(
        source: Source,
        documents: Arc<Documents>,
        analyse: impl Fn(&Task) -> Result<Diagnosis> + Send + 'static,
    ) -> Self {
        let (requests, receiver) = mpsc::channel::<PathBuf>();
        let stopping = Arc::new(AtomicBool::new(false));
        let stop = stopping.clone();
        let thread = thread::spawn(move || {
            let mut waiting: Vec<PathBuf> = Vec::new();
            while let Some(path) = waiting.pop().or_else(|| receiver.recv().ok()) {
                // The text is read after this, so one analysis answers every request made so far.
                for other in receiver.try_iter().filter(|other| *other != path) {
                    if !waiting.contains(&other) {
                        waiting.push(other);
                    }
                }
                let Some(snapshot) = documents.snapshot(&path, source) else { continue };
                let _hold = interrupt::Hold::new();
                let task = Task { path: &path, snapshot, source, documents: &documents, stopping: &stop };
                task.answer(contained(|| analyse(&task)));
            }
        });
        Self { requests: Some(requests), stopping, thread: Some(thread) }
    }

    pub fn request(&self, program: PathBuf) {
        self.requests.iter().for_each(|requests| drop(requests.send(program.clone())));
    }
}

/// Waits for the work to stop, so that it leaves no scratch files.
impl Drop for Worker {
    fn drop(&mut self) {
        self.stopping.store(true, Ordering::Relaxed);
        self.requests = None;
        self.thread.take().map(JoinHandle::join);
    }
}

/// One analysis under way. It is cancelled once its text is out of date.
pub struct Task<'a> {
    pub path: &'a Path,
    pub snapshot: Snapshot,
    source: Source,
    documents: &'a Documents,
    stopping: &'a AtomicBool,
}

impl Task<'_> {
    /// A later answer replaces an earlier one.
    pub fn answer(&self, outcome: Result<Diagnosis>) {
        if !self.is_cancelled() {
            self.documents.answer(self.path, self.source, &self.snapshot, outcome);
        }
    }
}

impl Progress for Task<'_> {
    fn event(&self, _: Event) {}

    fn is_cancelled(&self) -> bool {
        let flags = [self.stopping, &self.snapshot.outdated];
        flags.iter().any(|flag| flag.load(Ordering::Relaxed)) || interrupt::is_received()
    }
}
