//! A submission's fields, as Judge0 names and checks them.

use base64::prelude::{BASE64_STANDARD, Engine};
use bstr::BString;
use faultlens_core::SourceFile;
use faultlens_lang::language_of;
use serde_json::{Value, json};

use crate::assess::MOST_SOURCE_BYTES;
use crate::serve::judge::Service;
use crate::serve::judge::task::{Single, Task};
use crate::serve::requests;

/// Judge0's numbers, each with the name that it gives the source file.
pub const LANGUAGES: [(u32, &str); 4] =
    [(50, "main.c"), (54, "main.cpp"), (62, "Main.java"), (71, "script.py")];
/// Passing over one of these would quietly give another result than Judge0's.
const UNSUPPORTED: [&str; 5] =
    ["additional_files", "callback_url", "compiler_options", "enable_network", "redirect_stderr_to_stdout"];

/// A field, and what is wrong with it.
pub type Complaint = (&'static str, String);

pub fn refusal((field, complaint): Complaint) -> Value {
    json!({field: [complaint]})
}

pub fn task(fields: &Value, is_base64: bool, service: &Service) -> Result<Task, Complaint> {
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
        requests::set_limits(&mut service.options.clone(), time, memory)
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
