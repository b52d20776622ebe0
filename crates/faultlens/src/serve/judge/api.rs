//! The routes for registered problems.

use std::sync::Arc;

use axum::Json;
use axum::extract::{Path, Request, State};
use axum::http::StatusCode;
use faultlens_core::Diagnosis;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::problem::{Problem, ProblemRequest};
use super::task::{Ending, Task};
use super::{Progress, is_id, no_such, unavailable};
use crate::assess::Feedback;
use crate::serve::api::{Answer, Refusals, Shared};
use crate::serve::messages::SourceText;
use crate::serve::refusal::Refusal;
use crate::serve::{Server, body, requests};

#[derive(Serialize, ToSchema)]
struct Registered {
    id: String,
    tests: usize,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct SubmissionRequest {
    /// The id under which it was registered.
    problem: String,
    files: Vec<SourceText>,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
enum SubmissionState {
    Queued,
    Running,
    Done,
    Failed,
}

#[derive(Serialize, ToSchema)]
struct SubmissionStatus {
    id: String,
    state: SubmissionState,
    /// How many times a worker has taken it.
    attempts: u32,
    /// Once `done`. It holds nothing from a hidden test.
    feedback: Option<Feedback>,
    /// Once `failed`: why faultlens could not do the job.
    error: Option<String>,
}

impl SubmissionStatus {
    fn new(id: String, Progress { attempts, ending }: Progress) -> Self {
        let (state, feedback, error) = match ending {
            None if attempts == 0 => (SubmissionState::Queued, None, None),
            None => (SubmissionState::Running, None, None),
            Some(Ending::Judged(judged)) => (SubmissionState::Done, Some(judged.feedback), None),
            Some(Ending::Failed(error)) => (SubmissionState::Failed, None, Some(error)),
        };
        Self { id, state, attempts, feedback, error }
    }
}

pub fn router() -> OpenApiRouter<Arc<Server>> {
    OpenApiRouter::new()
        .routes(routes!(register))
        .routes(routes!(submit))
        .routes(routes!(poll))
        .routes(routes!(diagnosis))
}

/// Register a problem, or replace the one with this id
#[utoipa::path(put, path = "/api/judge/problems/{id}",
    params(("id" = String, Path, description = "Up to 100 letters, digits or any of `-_.`")),
    request_body = ProblemRequest,
    responses((status = OK, description = "It is registered", body = Registered), Refusals))]
async fn register(State(server): Shared, Path(id): Path<String>, request: Request) -> Answer<Registered> {
    let (place, definition): (_, serde_json::Value) =
        body::admit(&server.errands, request, server.most_body_bytes).await?;
    if !is_id(&id) {
        return Err(Refusal::invalid("a problem's id is up to 100 letters, digits or any of `-_.`"));
    }
    let service = server.judge.clone();
    let check =
        move |definition: String| Ok((Problem::parse(&definition, &service)?.suite.tests.len(), definition));
    let (tests, definition) = place.run(move |_| check(definition.to_string())).await?;
    match server.judge.store.register(&id, definition).await.map_err(unavailable)? {
        true => Ok(Json(Registered { id, tests })),
        false => Err(Refusal::too_large("this server has no room for more problems; give it a --database")),
    }
}

/// Queue a submission to a registered problem
#[utoipa::path(post, path = "/api/judge/submissions", request_body = SubmissionRequest,
    responses((status = ACCEPTED, description = "It is queued", body = SubmissionStatus), Refusals))]
async fn submit(
    State(server): Shared,
    request: Request,
) -> Result<(StatusCode, Json<SubmissionStatus>), Refusal> {
    let (_place, request): (_, SubmissionRequest) =
        body::admit(&server.intake, request, server.most_body_bytes).await?;
    let (problem, files) = (request.problem, requests::files(request.files, None)?.files);
    if files.iter().all(|file| faultlens_lang::language_of(file.path.as_ref()).is_none()) {
        return Err(Refusal::invalid("no file is in a known language, going by its extension"));
    }
    if !is_id(&problem) || !server.judge.store.has_problem(&problem).await.map_err(unavailable)? {
        return Err(no_such("problem; register it first"));
    }
    let id = server.judge.submit(&Task::Registered { problem, files }).await?;
    Ok((StatusCode::ACCEPTED, Json(SubmissionStatus::new(id, Progress { attempts: 0, ending: None }))))
}

/// How far a submission has got, and then what its author may be told
#[utoipa::path(get, path = "/api/judge/submissions/{id}", params(("id" = String, Path)),
    responses((status = OK, description = "Its state", body = SubmissionStatus), Refusals))]
async fn poll(State(server): Shared, Path(id): Path<String>) -> Answer<SubmissionStatus> {
    let progress = server.judge.progress(&id).await?.ok_or_else(|| no_such("submission"))?;
    Ok(Json(SubmissionStatus::new(id, progress)))
}

/// The whole diagnosis of a failing submission; it shows hidden tests, so it is for staff
#[utoipa::path(get, path = "/api/judge/submissions/{id}/diagnosis", params(("id" = String, Path)),
    responses((status = OK, description = "The diagnosis", body = Diagnosis), Refusals))]
async fn diagnosis(State(server): Shared, Path(id): Path<String>) -> Answer<Diagnosis> {
    let diagnosis = match server.judge.progress(&id).await?.and_then(|progress| progress.ending) {
        Some(Ending::Judged(judged)) => judged.diagnosis,
        _ => None,
    };
    diagnosis.map(Json).ok_or_else(|| no_such("diagnosis; only a submission that is done and fails has one"))
}
