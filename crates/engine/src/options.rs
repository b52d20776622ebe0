//! What a caller may choose about one diagnosis.

use std::time::Duration;

use anyhow::Result;
use faultlens_core::Program;
use faultlens_lang::SIMULATOR_STACK;
use rayon::{ThreadPool, ThreadPoolBuilder};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Effort {
    Quick,
    #[default]
    Normal,
    Deep,
}

/// A limit left unset comes from the suite, or else from the default.
#[derive(Clone, Debug, Default)]
pub struct Options {
    pub effort: Effort,
    /// It decides what evidence is gathered.
    pub ranker: crate::Ranker,
    /// A language model in place of the shipped one.
    pub model: Option<std::path::PathBuf>,
    /// Threads and programs at once; every core if unset.
    pub jobs: Option<usize>,
    /// CPU time for one test.
    pub time_limit: Option<Duration>,
    /// Bytes for one test.
    pub memory_limit: Option<u64>,
    pub compiler: Option<String>,
    pub compiler_flags: Vec<String>,
    pub ignore_exit_code: bool,
    /// Correct solutions to the same problem.
    pub references: Vec<Program>,
    /// The words of a command that prints an input, given a seed as its last argument.
    pub generator: Option<Vec<String>>,
}

impl Options {
    /// How many threads and programs run at once.
    pub fn threads(&self) -> usize {
        self.jobs.unwrap_or_else(|| std::thread::available_parallelism().map_or(1, Into::into))
    }

    /// A pool of that many, on which any of the engine's work can run.
    pub fn thread_pool(&self) -> Result<ThreadPool> {
        Ok(ThreadPoolBuilder::new()
            .num_threads(self.jobs.unwrap_or(0))
            .stack_size(SIMULATOR_STACK)
            .build()?)
    }

    /// The share of the time limit `whole` that every test gets first, so that an endless loop is paid for once.
    pub(crate) fn first_limit(&self, whole: Duration) -> Duration {
        if self.effort == Effort::Deep { whole } else { whole / 20 }
    }
}
