//! One process's own queue. It needs no other service, and ends with the process.

use std::collections::{HashMap, VecDeque};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use tokio::sync::Notify;

use super::store::Claim;

/// For problems, for unfinished submissions, and for results, each.
const MOST_BYTES: usize = 256 << 20;
const MOST_RESULTS: usize = 100_000;

pub struct Memory {
    state: Box<Mutex<State>>,
    arrivals: Notify,
    backlog: usize,
}

#[derive(Default)]
struct State {
    problems: HashMap<String, Arc<str>>,
    /// Each with its attempts so far.
    tasks: HashMap<String, (u32, String)>,
    endings: HashMap<String, (u32, String)>,
    waiting: VecDeque<String>,
    /// The oldest first.
    finished: VecDeque<String>,
    task_bytes: usize,
    ending_bytes: usize,
}

impl Memory {
    pub fn new(backlog: usize) -> Self {
        Self { state: Box::default(), arrivals: Notify::new(), backlog }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn register(&self, id: &str, problem: String) -> bool {
        let problems = &mut self.state().problems;
        let others: usize = problems.iter().filter(|(other, _)| *other != id).map(|(_, it)| it.len()).sum();
        let fits = others + problem.len() <= MOST_BYTES;
        problems.extend(fits.then(|| (id.to_owned(), problem.into())));
        fits
    }

    pub fn problem(&self, id: &str) -> Option<Arc<str>> {
        self.state().problems.get(id).cloned()
    }

    pub fn submit(&self, id: &str, task: String) -> bool {
        let mut state = self.state();
        if state.tasks.len() >= self.backlog || state.task_bytes + task.len() > MOST_BYTES {
            return false;
        }
        state.task_bytes += task.len();
        state.tasks.insert(id.to_owned(), (0, task));
        state.waiting.push_back(id.to_owned());
        self.arrivals.notify_one();
        true
    }

    pub fn find(&self, id: &str) -> Option<(u32, Option<String>)> {
        let state = self.state();
        let ended = state.endings.get(id).map(|(attempts, ending)| (*attempts, Some(ending.clone())));
        ended.or(state.tasks.get(id).map(|(attempts, _)| (*attempts, None)))
    }

    pub fn take(&self) -> Option<Claim> {
        let mut state = self.state();
        let id = state.waiting.pop_front()?;
        let (attempts, task) = state.tasks.get_mut(&id)?;
        *attempts += 1;
        Some(Claim { id, task: task.clone(), attempt: *attempts, receipt: 0 })
    }

    pub async fn arrival(&self) {
        self.arrivals.notified().await;
    }

    pub fn release(&self, claim: &Claim) {
        self.state().waiting.push_back(claim.id.clone());
        self.arrivals.notify_one();
    }

    /// The oldest results make room for it.
    pub fn finish(&self, claim: &Claim, ending: &str) -> bool {
        let mut state = self.state();
        let Some((attempts, task)) = state.tasks.remove(&claim.id) else { return false };
        state.task_bytes -= task.len();
        state.ending_bytes += ending.len();
        while (state.ending_bytes > MOST_BYTES || state.finished.len() >= MOST_RESULTS)
            && let Some(oldest) = state.finished.pop_front()
        {
            state.ending_bytes -= state.endings.remove(&oldest).map_or(0, |(_, ending)| ending.len());
        }
        state.endings.insert(claim.id.clone(), (attempts, ending.to_owned()));
        state.finished.push_back(claim.id.clone());
        true
    }

    pub fn load(&self) -> (u64, u64) {
        let state = self.state();
        (state.waiting.len() as u64, (state.tasks.len() - state.waiting.len()) as u64)
    }
}

#[test]
fn the_backlog_counts_what_is_unfinished_and_the_first_ending_stands() {
    let memory = Memory::new(1);
    assert!(memory.submit("a", "task".into()));
    let claim = memory.take().unwrap();
    assert!(!memory.submit("b", "task".into()));
    assert!(memory.finish(&claim, "first") && !memory.finish(&claim, "second"));
    assert_eq!(memory.find("a"), Some((1, Some("first".into()))));
    assert!(memory.submit("b", "task".into()));
}
