//! The port to which the Competitive Companion browser extension posts problems. It can do one
//! thing: leave a problem for the editor to collect.

use std::sync::{Arc, Mutex, PoisonError};

use axum::Router;
use axum::extract::{Request, State};
use axum::http::{StatusCode, header};
use axum::routing::post;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::refusal::Refusal;
use super::{body, guard};

/// Enough for a whole contest at once.
const MOST_PROBLEMS: usize = 32;
const MOST_BYTES: usize = 2 << 20;
const EXTENSION_ORIGINS: [&str; 3] = ["chrome-extension://", "moz-extension://", "safari-web-extension://"];

/// A problem, in the extension's own form.
#[derive(Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Problem {
    name: String,
    tests: Vec<Sample>,
    /// Milliseconds.
    time_limit: Option<f64>,
    /// Megabytes.
    memory_limit: Option<f64>,
    #[serde(default)]
    interactive: bool,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct Sample {
    input: String,
    output: String,
}

#[derive(Clone, Default)]
pub struct Inbox(Arc<Mutex<Vec<Problem>>>);

impl Inbox {
    pub fn take(&self) -> Vec<Problem> {
        std::mem::take(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner))
    }
}

pub fn router(inbox: Inbox) -> Router {
    Router::new().route("/", post(deliver)).with_state(inbox)
}

async fn deliver(State(inbox): State<Inbox>, request: Request) -> Result<(), Refusal> {
    guard::require_local_host(request.headers())?;
    let origin = guard::text(request.headers(), header::ORIGIN);
    if origin.is_some_and(|origin| !EXTENSION_ORIGINS.iter().any(|scheme| origin.starts_with(scheme))) {
        return Err(Refusal::new(StatusCode::FORBIDDEN, "only a browser extension may send a problem"));
    }
    let problem = body::read(request, MOST_BYTES).await?;
    let mut problems = inbox.0.lock().unwrap_or_else(PoisonError::into_inner);
    if problems.len() >= MOST_PROBLEMS {
        return Err(Refusal::busy());
    }
    problems.push(problem);
    Ok(())
}
