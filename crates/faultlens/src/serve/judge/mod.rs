//! The service for online judges: problems are registered, submissions queued, and results polled.

pub mod api;
mod database;
pub mod judge0;
mod memory;
pub mod monitoring;
mod problem;
mod store;
mod task;
mod worker;

use std::sync::Arc;

use anyhow::Result;
use axum::http::StatusCode;
pub use database::Database;
use faultlens_engine::Options;
pub use memory::Memory;
use monitoring::Counters;
pub use store::Store;
use task::{Ending, Task};

use super::refusal::Refusal;

pub struct Service {
    store: Store,
    /// What applies where a problem says nothing.
    options: Options,
    float_tolerance: Option<f64>,
    counters: Counters,
}

/// How far a submission has got.
struct Progress {
    attempts: u32,
    ending: Option<Ending>,
}

impl Service {
    pub fn new(store: Store, flags: &crate::flags::RunFlags) -> Arc<Self> {
        let (options, float_tolerance) = (flags.options(), flags.float_tolerance);
        Arc::new(Self { store, options, float_tolerance, counters: Counters::default() })
    }

    /// Starts `count` workers, which go on until the process is told to stop.
    pub fn start_workers(self: &Arc<Self>, count: usize) {
        for _ in 0..count {
            tokio::spawn(worker::run(self.clone(), task::perform));
        }
    }

    async fn submit(&self, task: &Task) -> Result<String, Refusal> {
        let id = super::new_token()?;
        let task = serde_json::to_string(task).expect("a task is plain data");
        if !self.store.submit(&id, task).await.map_err(unavailable)? {
            return Err(Refusal::busy());
        }
        self.counters.submitted.add(1);
        Ok(id)
    }

    async fn progress(&self, id: &str) -> Result<Option<Progress>, Refusal> {
        let find = async || -> Result<_> {
            let Some((attempts, ending)) = self.store.find(id).await? else { return Ok(None) };
            Ok(Some(Progress { attempts, ending: ending.as_deref().map(serde_json::from_str).transpose()? }))
        };
        if is_id(id) { find().await.map_err(unavailable) } else { Ok(None) }
    }
}

fn is_id(text: &str) -> bool {
    (1..=100).contains(&text.len())
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte))
}

/// The cause is for the operator, not the client.
fn unavailable(error: anyhow::Error) -> Refusal {
    crate::terminal::print_error(&error);
    Refusal::new(StatusCode::SERVICE_UNAVAILABLE, "the queue is not available; try again in a moment")
}

fn no_such(what: &str) -> Refusal {
    Refusal::new(StatusCode::NOT_FOUND, format!("there is no such {what}"))
}
