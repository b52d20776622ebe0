//! Submissions in the shape of Judge0's API, with a `diagnosis` added to each answer.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use axum::extract::{Path, Query, Request, State};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use base64::prelude::{BASE64_STANDARD, Engine};
use bstr::BString;
use faultlens_core::{End, SourceFile, Verdict};
use faultlens_lang::language_of;
use serde_json::{Map, Value, json};

use super::super::api::{Answer, Shared};
use super::super::refusal::Refusal;
use super::super::{Server, body, work};
use super::task::{Ending, Judged, Single, Task};
use super::{Progress, Service, no_such};
use crate::assess::MOST_SOURCE_BYTES;

/// Judge0's numbers, each with the name that it gives the source file.
const LANGUAGES: [(u32, &str); 4] = [(50, "main.c"), (54, "main.cpp"), (62, "Main.java"), (71, "script.py")];
/// Numbered from 1.
const STATUSES: [&str; 14] = [
    "In Queue",
    "Processing",
    "Accepted",
    "Wrong Answer",
    "Time Limit Exceeded",
    "Compilation Error",
    "Runtime Error (SIGSEGV)",
    "Runtime Error (SIGXFSZ)",
    "Runtime Error (SIGFPE)",
    "Runtime Error (SIGABRT)",
    "Runtime Error (NZEC)",
    "Runtime Error (Other)",
    "Internal Error",
    "Exec Format Error",
];
const USUAL_FIELDS: &str = "token,status,stdout,stderr,compile_output,message,time,memory,diagnosis";
/// Passing over one of these would quietly give another result than Judge0's.
const UNSUPPORTED: [&str; 5] =
    ["additional_files", "callback_url", "compiler_options", "enable_network", "redirect_stderr_to_stdout"];
const MOST_IN_A_BATCH: usize = 20;
const MOST_TIME_TO_WAIT: Duration = Duration::from_secs(120);

type Parameters = Query<HashMap<String, String>>;
/// A field, and what is wrong with it.
type Complaint = (&'static str, String);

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

fn refusal((field, complaint): Complaint) -> Value {
    json!({field: [complaint]})
}

fn task(fields: &Value, is_base64: bool, service: &Service) -> Result<Task, Complaint> {
    let is_given = |name: &str| ![json!(null), json!(false), json!("")].contains(&fields[name]);
    if let Some(name) = UNSUPPORTED.into_iter().find(|name| is_given(name)) {
        return Err((name, "is not supported by faultlens".into()));
    }
    let bytes = |name: &'static str| -> Result<Option<BString>, Complaint> {
        match &fields[name] {
            Value::Null => Ok(None),
            Value::String(text) if is_base64 => {
                match BASE64_STANDARD.decode(text.replace(['\n', '\r'], "")) {
                    Ok(bytes) => Ok(Some(bytes.into())),
                    Err(_) => Err((name, "is not Base64".into())),
                }
            }
            Value::String(text) => Ok(Some(text.as_str().into())),
            _ => Err((name, "must be text".into())),
        }
    };
    // Clients send numbers in quotes too.
    let number = |name: &'static str| -> Result<Option<f64>, Complaint> {
        let value = fields[name].as_f64().or_else(|| fields[name].as_str()?.parse().ok());
        if value.is_none() && is_given(name) { Err((name, "is not a number".into())) } else { Ok(value) }
    };
    let blank = |name| (name, "can't be blank".to_owned());

    let text = bytes("source_code")?.filter(|text| !text.is_empty()).ok_or(blank("source_code"))?;
    if text.len() > MOST_SOURCE_BYTES {
        return Err(("source_code", format!("is over the limit of {} MB", MOST_SOURCE_BYTES >> 20)));
    }
    let id = number("language_id")?.ok_or(blank("language_id"))?;
    let known = LANGUAGES
        .iter()
        .find(|(known, file)| f64::from(*known) == id && language_of(file.as_ref()).is_some());
    let (_, path) = known.ok_or(("language_id", format!("language with id {id} doesn't exist")))?;
    let args = faultlens_engine::split_arguments(
        fields["command_line_arguments"].as_str().unwrap_or_default().as_bytes(),
    );
    let args = args.map_err(|error| ("command_line_arguments", format!("cannot be used: {error}")))?;
    let time_limit_ms = number("cpu_time_limit")?.map(|seconds| seconds * 1e3);
    let memory_limit_mb = number("memory_limit")?.map(|kilobytes| kilobytes / 1024.0);
    for (name, time, memory) in
        [("cpu_time_limit", time_limit_ms, None), ("memory_limit", None, memory_limit_mb)]
    {
        work::set_limits(&mut service.options.clone(), time, memory)
            .map_err(|refusal| (name, refusal.error))?;
    }
    Ok(Task::Single(Single {
        file: SourceFile { path: (*path).to_owned(), text },
        stdin: bytes("stdin")?.unwrap_or_default(),
        args,
        expected: bytes("expected_output")?,
        time_limit_ms,
        memory_limit_mb,
    }))
}

fn status(id: usize) -> Value {
    json!({"id": id, "description": STATUSES[id - 1]})
}

fn status_id(judged: &Judged) -> usize {
    match (judged.feedback.verdict, judged.run.as_ref().map(|run| run.end)) {
        (Verdict::Accepted, _) => 3,
        (Verdict::WrongAnswer, _) => 4,
        (Verdict::TimeLimit, _) => 5,
        (Verdict::CompileError, _) => 6,
        (_, Some(End::Signal(signal_hook::consts::SIGSEGV))) => 7,
        (Verdict::OutputLimit, _) => 8,
        (_, Some(End::Signal(signal_hook::consts::SIGFPE))) => 9,
        (_, Some(End::Signal(signal_hook::consts::SIGABRT))) => 10,
        (_, Some(End::Exit(_))) => 11,
        _ => 12,
    }
}

fn view(token: &str, progress: Progress, parameters: &Parameters) -> Result<Value, Refusal> {
    let bad = |error: String| Refusal::new(StatusCode::BAD_REQUEST, error);
    let text = |bytes: &[u8]| match str::from_utf8(bytes) {
        Ok("") => Ok(Value::Null),
        _ if is_set(parameters, "base64_encoded") => Ok(BASE64_STANDARD.encode(bytes).into()),
        Ok(text) => Ok(text.into()),
        Err(_) => Err(bad("the output is not UTF-8; ask again with base64_encoded=true".into())),
    };
    let (id, judged, failure) = match &progress.ending {
        None => (if progress.attempts == 0 { 1 } else { 2 }, None, ""),
        Some(Ending::Judged(judged)) => (status_id(judged), Some(judged), ""),
        Some(Ending::Failed(error)) => (13, None, error.as_str()),
    };
    let run = judged.and_then(|judged| judged.run.as_ref());
    let (exit_code, exit_signal, message) = match run.map(|run| run.end) {
        Some(End::Exit(0)) => (Some(0), None, String::new()),
        Some(End::Exit(code)) => (Some(code), None, format!("Exited with error status {code}")),
        Some(End::Signal(signal)) => (None, Some(signal), format!("Caught fatal signal {signal}")),
        Some(End::TimeLimit) => (None, None, "Time limit exceeded".into()),
        Some(End::MemoryLimit) => (None, None, "Memory limit exceeded".into()),
        Some(End::OutputLimit) => (None, None, "Output limit exceeded".into()),
        None => (None, None, failure.to_owned()),
    };
    let names = match parameters.get("fields").map(String::as_str) {
        None | Some("") => USUAL_FIELDS.to_owned(),
        Some("*") => format!("{USUAL_FIELDS},status_id,exit_code,exit_signal"),
        Some(names) => names.to_owned(),
    };
    let field = |name: &str| {
        let value = match name {
            "token" => json!(token),
            "status" => status(id),
            "status_id" => json!(id),
            "stdout" => text(run.map_or(&[][..], |run| &run.output))?,
            "compile_output" => {
                text(judged.map(|it| it.feedback.errors.join("\n")).unwrap_or_default().as_bytes())?
            }
            "message" => text(message.as_bytes())?,
            "time" => json!(run.map(|run| format!("{:.3}", run.seconds))),
            "exit_code" => json!(exit_code),
            "exit_signal" => json!(exit_signal),
            "diagnosis" => json!(judged.and_then(|judged| judged.diagnosis.as_ref())),
            "stderr" | "memory" => Value::Null,
            _ => return Err(bad(format!("invalid fields: [{name}]"))),
        };
        Ok((name.to_owned(), value))
    };
    names.split(',').map(|name| field(name.trim())).collect::<Result<Map<_, _>, _>>().map(Value::Object)
}
