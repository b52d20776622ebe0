//! A submission's progress or result, in Judge0's fields and statuses.

use axum::http::StatusCode;
use base64::prelude::{BASE64_STANDARD, Engine};
use faultlens_core::{End, Verdict};
use serde_json::{Map, Value, json};
use signal_hook::consts::{SIGABRT, SIGFPE, SIGSEGV};

use super::{Parameters, is_set};
use crate::serve::judge::Progress;
use crate::serve::judge::task::{Ending, Judged};
use crate::serve::refusal::Refusal;

/// Numbered from 1.
pub(super) const STATUSES: [&str; 14] = [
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

pub(super) fn status(id: usize) -> Value {
    json!({"id": id, "description": STATUSES[id - 1]})
}

fn status_id(judged: &Judged) -> usize {
    match (judged.feedback.verdict, judged.run.as_ref().map(|run| run.end)) {
        (Verdict::Accepted, _) => 3,
        (Verdict::WrongAnswer, _) => 4,
        (Verdict::TimeLimit, _) => 5,
        (Verdict::CompileError, _) => 6,
        (_, Some(End::Signal(SIGSEGV))) => 7,
        (Verdict::OutputLimit, _) => 8,
        (_, Some(End::Signal(SIGFPE))) => 9,
        (_, Some(End::Signal(SIGABRT))) => 10,
        (_, Some(End::Exit(_))) => 11,
        _ => 12,
    }
}

pub(super) fn view(token: &str, progress: Progress, parameters: &Parameters) -> Result<Value, Refusal> {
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
