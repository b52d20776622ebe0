//! Bounds how much work runs, how much waits and for how long, and stops work that nobody awaits.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use axum::http::StatusCode;
use faultlens_engine::{Event, Progress};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use super::refusal::Refusal;
use crate::panics;
use crate::terminal::interrupt;

pub struct Queue {
    places: Arc<Semaphore>,
    workers: Arc<Semaphore>,
    /// For waiting, and again for working.
    time_limit: Duration,
}

/// A place in a queue.
pub struct Place {
    permit: OwnedSemaphorePermit,
    workers: Arc<Semaphore>,
    time_limit: Duration,
}

/// The right to work now.
pub struct Turn {
    _permits: [OwnedSemaphorePermit; 2],
    time_limit: Duration,
}

impl Queue {
    pub fn new(workers: usize, waiting: usize, time_limit: Duration) -> Self {
        let [places, workers] = [workers + waiting, workers].map(|permits| Arc::new(Semaphore::new(permits)));
        Self { places, workers, time_limit }
    }

    pub fn join(&self) -> Result<Place, Refusal> {
        let permit = self.places.clone().try_acquire_owned().map_err(|_| Refusal::busy())?;
        Ok(Place { permit, workers: self.workers.clone(), time_limit: self.time_limit })
    }
}

impl Place {
    pub async fn wait(self) -> Result<Turn, Refusal> {
        match tokio::time::timeout(self.time_limit, self.workers.acquire_owned()).await {
            Ok(Ok(worker)) => Ok(Turn { _permits: [self.permit, worker], time_limit: self.time_limit }),
            _ => Err(Refusal::busy()),
        }
    }

    pub async fn run<T: Send + 'static>(
        self,
        work: impl FnOnce(&dyn Progress) -> Result<T, Refusal> + Send + 'static,
    ) -> Result<T, Refusal> {
        self.wait().await?.run(|_| {}, work).await
    }
}

impl Turn {
    /// Does `work` on a thread of its own. Dropping the future cancels it, and the turn ends only
    /// once it has really stopped.
    pub async fn run<T: Send + 'static>(
        self,
        listener: impl Fn(Event) + Send + Sync + 'static,
        work: impl FnOnce(&dyn Progress) -> Result<T, Refusal> + Send + 'static,
    ) -> Result<T, Refusal> {
        let awaited = Awaited(Arc::default());
        let watch =
            Watch { listener, abandoned: awaited.0.clone(), deadline: Instant::now() + self.time_limit };
        let task = tokio::task::spawn_blocking(move || {
            let turn = self;
            let _hold = interrupt::Hold::new();
            work(&watch).map_err(|refusal| match watch.is_cancelled() {
                true => out_of_time(turn.time_limit),
                false => refusal,
            })
        });
        let failed = |_| Refusal::new(StatusCode::INTERNAL_SERVER_ERROR, panics::MESSAGE);
        task.await.map_err(failed)?
    }
}

fn out_of_time(limit: Duration) -> Refusal {
    let advice = "try fewer tests or less effort, or raise --request-time-limit";
    Refusal::new(StatusCode::SERVICE_UNAVAILABLE, format!("the work was stopped after {limit:?}; {advice}"))
}

struct Awaited(Arc<AtomicBool>);

impl Drop for Awaited {
    fn drop(&mut self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

struct Watch<L> {
    listener: L,
    abandoned: Arc<AtomicBool>,
    deadline: Instant,
}

impl<L: Fn(Event) + Sync> Progress for Watch<L> {
    fn event(&self, event: Event) {
        (self.listener)(event);
    }

    fn is_cancelled(&self) -> bool {
        self.abandoned.load(Ordering::Relaxed) || interrupt::is_received() || Instant::now() > self.deadline
    }
}
