//! `/health`, and `/metrics` in Prometheus's text format. Neither says anything of a program.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use axum::extract::State;
use axum::http::{StatusCode, header};
use axum::response::IntoResponse;
use axum::routing::get;
use axum::{Json, Router};
use serde_json::{Value, json};

use super::{Service, unavailable};
use crate::serve::refusal::Refusal;
use crate::terminal::interrupt;

#[derive(Default)]
pub struct Counter(AtomicU64);

impl Counter {
    pub fn add(&self, amount: u64) {
        self.0.fetch_add(amount, Relaxed);
    }

    fn get(&self) -> f64 {
        self.0.load(Relaxed) as f64
    }
}

/// What this process has done.
#[derive(Default)]
pub struct Counters {
    pub submitted: Counter,
    pub done: Counter,
    pub failed: Counter,
    pub retries: Counter,
    pub milliseconds: Counter,
}

pub fn router<S>(service: Arc<Service>) -> Router<S> {
    Router::new().route("/health", get(health)).route("/metrics", get(metrics)).with_state(service)
}

async fn health(State(service): State<Arc<Service>>) -> Result<Json<Value>, Refusal> {
    if interrupt::is_received() {
        return Err(Refusal::new(StatusCode::SERVICE_UNAVAILABLE, "this process is stopping"));
    }
    // The cheapest question that reaches our tables.
    service.store.has_problem("").await.map_err(unavailable)?;
    Ok(Json(json!({"status": "ok"})))
}

async fn metrics(State(service): State<Arc<Service>>) -> impl IntoResponse {
    let (load, counters) = (service.store.load().await.ok(), &service.counters);
    let metrics = [
        ("queue_up", "Whether the queue answers.", Some(f64::from(load.is_some()))),
        ("queue_waiting", "Submissions that wait for a worker.", load.map(|load| load.0 as f64)),
        ("queue_running", "Submissions that a worker holds.", load.map(|load| load.1 as f64)),
        ("submitted_total", "Submissions that this process queued.", Some(counters.submitted.get())),
        ("done_total", "Submissions that this process gave a verdict.", Some(counters.done.get())),
        ("failed_total", "Submissions that this process gave up on.", Some(counters.failed.get())),
        ("retries_total", "Attempts after a submission's first.", Some(counters.retries.get())),
        ("work_seconds_total", "Time spent on submissions.", Some(counters.milliseconds.get() / 1e3)),
    ];
    let text = metrics.into_iter().filter_map(|(name, help, value)| {
        let (kind, value) = (if name.ends_with("_total") { "counter" } else { "gauge" }, value?);
        Some(format!(
            "# HELP faultlens_{name} {help}\n# TYPE faultlens_{name} {kind}\nfaultlens_{name} {value}\n"
        ))
    });
    ([(header::CONTENT_TYPE, "text/plain; version=0.0.4")], text.collect::<String>())
}
