//! Takes submissions one at a time, and sees that each gets an ending.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use faultlens_engine::{Event, Progress};
use faultlens_lang::SIMULATOR_STACK;
use tokio::sync::oneshot;

use super::store::Claim;
use super::task::{Ending, Judged, Task};
use super::{Service, Store};
use crate::panics;
use crate::terminal::{self, interrupt};

/// An attempt whose worker died counts too, so that no submission can bring down workers for ever.
const MOST_ATTEMPTS: u32 = 4;
const PAUSE: Duration = Duration::from_secs(1);
/// Past this the lease has run out, and another worker does the work again.
const MOST_TRIES_TO_SAVE: u32 = 10;

/// Does a task, given the definition of its problem.
pub type Work = fn(&Service, Task, Option<String>, &dyn Progress) -> Result<Judged>;

/// A stop lets work finish where its result outlives the process.
struct Stop {
    is_at_once: bool,
}

impl Progress for Stop {
    fn event(&self, _: Event) {}

    fn is_cancelled(&self) -> bool {
        self.is_at_once && interrupt::is_received()
    }
}

pub async fn run(service: Arc<Service>, work: Work) {
    while !interrupt::is_received() {
        let hold = interrupt::Hold::new();
        let outcome = match service.store.take().await {
            Ok(Some(claim)) => see_through(&service, &claim, work).await.map(|()| true),
            other => other.map(|_| false),
        };
        drop(hold);
        match outcome {
            Ok(true) => {}
            Ok(false) => service.store.rest().await,
            Err(error) => {
                terminal::print_error(&error.context("the queue is not available"));
                tokio::time::sleep(PAUSE).await;
            }
        }
    }
}

async fn see_through(service: &Arc<Service>, claim: &Claim, work: Work) -> Result<()> {
    let Service { store, counters, .. } = &**service;
    counters.retries.add(u64::from(claim.attempt > 1));
    let ending = if claim.attempt > MOST_ATTEMPTS {
        Ending::Failed(format!("no worker finished it in {MOST_ATTEMPTS} attempts"))
    } else {
        let start = Instant::now();
        let outcome = tokio::select! {
            outcome = attempt(service, claim, work) => outcome,
            never = store.hold(claim) => match never {},
        };
        counters.milliseconds.add(start.elapsed().as_millis() as u64);
        match outcome {
            Ok(judged) => Ending::Judged(Box::new(judged)),
            Err(error) if claim.attempt == MOST_ATTEMPTS => Ending::Failed(format!("{error:#}")),
            Err(error) => {
                terminal::print_error(&error.context(format!("attempt {} at {}", claim.attempt, claim.id)));
                return store.release(claim).await;
            }
        }
    };
    if save(store, claim, &serde_json::to_string(&ending)?).await? {
        if matches!(ending, Ending::Failed(_)) { &counters.failed } else { &counters.done }.add(1);
    }
    Ok(())
}

async fn attempt(service: &Arc<Service>, claim: &Claim, work: Work) -> Result<Judged> {
    let task: Task = serde_json::from_str(&claim.task).context("another version of faultlens queued it")?;
    let problem = match &task {
        Task::Registered { problem, .. } => service.store.problem(problem).await?,
        Task::Single(_) => None,
    };
    let (service, (sender, receiver)) = (service.clone(), oneshot::channel());
    let stop = Stop { is_at_once: matches!(service.store, Store::Memory(_)) };
    let thread = std::thread::Builder::new().stack_size(SIMULATOR_STACK);
    thread.spawn(move || drop(sender.send(work(&service, task, problem, &stop))))?;
    receiver.await.context(panics::MESSAGE)?
}

/// Waits out a restart of the database, so that finished work is not lost.
async fn save(store: &Store, claim: &Claim, ending: &str) -> Result<bool> {
    for _ in 1..MOST_TRIES_TO_SAVE {
        match store.finish(claim, ending).await {
            Err(_) if !interrupt::is_received() => tokio::time::sleep(PAUSE).await,
            outcome => return outcome,
        }
    }
    store.finish(claim, ending).await
}

#[cfg(test)]
mod tests {
    use faultlens_core::Verdict;

    use super::super::{Database, Memory};
    use super::*;
    use crate::assess::Feedback;

    fn service(store: Store) -> Arc<Service> {
        let (options, counters) = Default::default();
        Arc::new(Service { store, options, float_tolerance: None, counters })
    }

    fn task() -> Task {
        Task::Registered { problem: "sum".into(), files: Vec::new() }
    }

    #[tokio::test]
    async fn work_that_keeps_failing_ends_after_the_last_attempt() {
        let service = service(Store::Memory(Memory::new(1)));
        let id = service.submit(&task()).await.unwrap();
        while let Some(claim) = service.store.take().await.unwrap() {
            see_through(&service, &claim, |_, _, _, _| anyhow::bail!("no compiler")).await.unwrap();
        }
        let progress = service.progress(&id).await.unwrap().unwrap();
        assert_eq!(progress.attempts, MOST_ATTEMPTS);
        assert!(matches!(progress.ending, Some(Ending::Failed(error)) if error == "no compiler"));
    }

    fn nothing(_: &Service, _: Task, _: Option<String>, _: &dyn Progress) -> Result<Judged> {
        let (errors, tests, pointers, fix, fix_withheld) = Default::default();
        let (verdict, mark, out_of) = (Verdict::Accepted, 1.0, 1.0);
        let feedback = Feedback { verdict, mark, out_of, errors, tests, pointers, fix, fix_withheld };
        Ok(Judged { feedback, diagnosis: None, run: None })
    }

    #[tokio::test]
    #[ignore = "a benchmark; it fills the database that DATABASE_URL names"]
    async fn jobs_a_second_with_diagnosis_stubbed_out() {
        const JOBS: u64 = 2000;
        const WORKERS: u32 = 8;
        let url = std::env::var("DATABASE_URL").unwrap();
        let database = Database::open(&url, WORKERS + 1, Duration::from_secs(30), u32::MAX).await.unwrap();
        let (service, start) = (service(Store::Database(database)), Instant::now());
        (0..WORKERS).for_each(|_| drop(tokio::spawn(run(service.clone(), nothing))));
        for _ in 0..JOBS {
            service.submit(&task()).await.unwrap();
        }
        while service.store.load().await.unwrap() != (0, 0) {
            tokio::time::sleep(Duration::from_millis(50)).await;
        }
        println!("{JOBS} jobs, {:.0} a second", JOBS as f64 / start.elapsed().as_secs_f64());
    }
}
