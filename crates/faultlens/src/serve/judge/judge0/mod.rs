//! Submissions in the shape of Judge0's API, with a `diagnosis` added to each answer.

mod reading;
mod showing;

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use axum::extract::{Path, Query, Request, State};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use faultlens_lang::language_of;
use serde_json::{Value, json};

use super::no_such;
use crate::serve::api::{Answer, Shared};
use crate::serve::refusal::Refusal;
use crate::serve::{Server, body};
use reading::{LANGUAGES, refusal, task};
use showing::{STATUSES, status, view};

const MOST_IN_A_BATCH: usize = 20;
const MOST_TIME_TO_WAIT: Duration = Duration::from_secs(120);

type Parameters = Query<HashMap<String, String>>;

pub fn router() -> Router<Arc<Server>> {
    let language =
        |(id, file): &(u32, &str)| Some(json!({"id": id, "name": language_of(file.as_ref())?.name()}));
    Router::new()
        .route("/submissions", post(create))
        .route("/submissions/", post(create))
        .route("/submissions/batch", post(create_batch).get(show_batch))
        .route("/submissions/{token}", get(show))
        .route("/languages", get(Json(LANGUAGES.iter().filter_map(language).collect::<Value>())))
        .route("/statuses", get(Json((1..=STATUSES.len()).map(status).collect::<Value>())))
}

fn is_set(parameters: &Parameters, name: &str) -> bool {
    parameters.get(name).is_some_and(|value| value == "true")
}

async fn create(
    State(server): Shared,
    parameters: Parameters,
    request: Request,
) -> Result<Response, Refusal> {
    let (place, fields): (_, Value) = body::admit(&server.intake, request, server.most_body_bytes).await?;
    let task = match task(&fields, is_set(&parameters, "base64_encoded"), &server.judge) {
        Ok(task) => task,
        Err(complaint) => {
            return Ok((StatusCode::UNPROCESSABLE_ENTITY, Json(refusal(complaint))).into_response());
        }
    };
    let token = server.judge.submit(&task).await?;
    drop((place, fields, task));
    let mut answer = json!({"token": token});
    let deadline = Instant::now() + MOST_TIME_TO_WAIT;
    while is_set(&parameters, "wait") && Instant::now() < deadline {
        tokio::time::sleep(Duration::from_millis(50)).await;
        // It is queued, so whatever else goes wrong the client must learn its token.
        let Ok(Some(progress)) = server.judge.progress(&token).await else { continue };
        let has_ended = progress.ending.is_some();
        answer = view(&token, progress, &parameters)
            .unwrap_or_else(|it| json!({"token": token, "error": it.error}));
        if has_ended {
            break;
        }
    }
    Ok((StatusCode::CREATED, Json(answer)).into_response())
}

async fn create_batch(
    State(server): Shared,
    parameters: Parameters,
    request: Request,
) -> Result<Response, Refusal> {
    let (_place, batch): (_, Value) = body::admit(&server.intake, request, server.most_body_bytes).await?;
    let batch = batch["submissions"].as_array().map_or(&[][..], Vec::as_slice);
    check_batch(batch.len())?;
    let (mut answers, mut code) = (Vec::new(), StatusCode::UNPROCESSABLE_ENTITY);
    for fields in batch {
        answers.push(match task(fields, is_set(&parameters, "base64_encoded"), &server.judge) {
            Err(complaint) => refusal(complaint),
            Ok(task) => match server.judge.submit(&task).await {
                Ok(token) => {
                    code = StatusCode::CREATED;
                    json!({"token": token})
                }
                Err(refusal) if code == StatusCode::CREATED => json!(refusal),
                Err(refusal) => return Err(refusal),
            },
        });
    }
    Ok((code, Json(answers)).into_response())
}

async fn show(State(server): Shared, Path(token): Path<String>, parameters: Parameters) -> Answer<Value> {
    let progress = server.judge.progress(&token).await?.ok_or_else(|| no_such("submission"))?;
    view(&token, progress, &parameters).map(Json)
}

async fn show_batch(State(server): Shared, parameters: Parameters) -> Answer<Value> {
    let tokens: Vec<&str> =
        parameters.get("tokens").map_or(Vec::new(), |all| all.split_terminator(',').collect());
    check_batch(tokens.len())?;
    let mut views = Vec::new();
    for token in tokens {
        let progress = server.judge.progress(token).await?;
        views.push(progress.map(|progress| view(token, progress, &parameters)).transpose()?);
    }
    Ok(Json(json!({"submissions": views})))
}

fn check_batch(size: usize) -> Result<(), Refusal> {
    let refusal =
        || Refusal::new(StatusCode::BAD_REQUEST, format!("a batch has 1 to {MOST_IN_A_BATCH} submissions"));
    (1..=MOST_IN_A_BATCH).contains(&size).then_some(()).ok_or_else(refusal)
}
