//! The programs, tests and limits in a request, checked and made the engine's.

use std::collections::{HashMap, HashSet};
use std::path::{Component, Path};
use std::time::Duration;

use faultlens_core::{Program, SourceFile};
use faultlens_engine::{Options, Test, load_program, split_arguments, tidy};
use faultlens_lang::{Language, language_of};

use super::merge::merged;
use super::messages::{SourceText, TestRequest};
use super::projects::Stored;
use super::refusal::{Refusal, Result};
use crate::assess::MOST_SOURCE_BYTES;

const MOST_FILES: usize = 256;
const MOST_TESTS: usize = 10_000;
const MOST_MEMORY_MEGABYTES: f64 = 2048.0;
const MOST_TIME_MILLISECONDS: f64 = 60_000.0;

/// A request may lower the server's own limits, and never raise them.
pub fn set_limits(options: &mut Options, milliseconds: Option<f64>, megabytes: Option<f64>) -> Result<()> {
    if let Some(limit) = milliseconds {
        let most = options.time_limit.map_or(MOST_TIME_MILLISECONDS, |most| most.as_secs_f64() * 1e3);
        options.time_limit = Some(Duration::from_secs_f64(bounded("time_limit_ms", limit, most)? / 1e3));
    }
    if let Some(limit) = megabytes {
        let most = options.memory_limit.map_or(MOST_MEMORY_MEGABYTES, |most| (most >> 20) as f64);
        options.memory_limit = Some((bounded("memory_limit_mb", limit, most)? as u64) << 20);
    }
    Ok(())
}

fn bounded(name: &str, value: f64, most: f64) -> Result<f64> {
    let refusal = || Refusal::invalid(format!("on this server, `{name}` is from 1 to {most}"));
    (1.0..=most).contains(&value).then_some(value).ok_or_else(refusal)
}

pub fn check_size(bytes: usize) -> Result<()> {
    let refusal =
        || Refusal::too_large(format!("a program may have {} MB of source", MOST_SOURCE_BYTES >> 20));
    (bytes <= MOST_SOURCE_BYTES).then_some(()).ok_or_else(refusal)
}

/// A served file keeps its own bytes wherever the request's text agrees with it.
pub fn files(files: Vec<SourceText>, stored: Option<&Stored>) -> Result<Program> {
    check_size(files.iter().map(|file| file.text.len()).sum())?;
    if !(1..=MOST_FILES).contains(&files.len()) {
        return Err(Refusal::invalid(format!("send from 1 to {MOST_FILES} files")));
    }
    let on_disk = match stored {
        Some(Stored::File(path)) => load_program(path)?.0.files,
        _ => Vec::new(),
    };
    let mut program = Program { files: Vec::new() };
    for SourceText { path, text } in files {
        let original = on_disk.iter().find(|file| file.path == path);
        let is_plain = !path.is_empty()
            && Path::new(&path).components().all(|part| matches!(part, Component::Normal(_)));
        if original.is_none() && !is_plain
            || program.files.iter().any(|file| Path::new(&file.path) == Path::new(&path))
        {
            return Err(Refusal::invalid(format!(
                "the path `{path}` must be relative, used once, and free of `..`"
            )));
        }
        program.files.push(SourceFile {
            path,
            text: original.map_or_else(|| text.as_str().into(), |f| merged(f, &text)),
        });
    }
    Ok(program)
}

pub fn program(texts: Vec<SourceText>, stored: Option<&Stored>) -> Result<(Program, &'static dyn Language)> {
    let program = files(texts, stored)?;
    let first = &program.files[0].path;
    let unknown = || Refusal::invalid(format!("cannot tell what language {first} is in, from its extension"));
    let language = language_of(Path::new(first)).ok_or_else(unknown)?;
    Ok((program, language))
}

pub fn tests(requests: Vec<TestRequest>, stored: Vec<Test>) -> Result<Vec<Test>> {
    if requests.is_empty() {
        return Err(Refusal::invalid("there are no tests; add an input and the output that you expect"));
    } else if requests.len() > MOST_TESTS {
        return Err(Refusal::too_large(format!("send at most {MOST_TESTS} tests")));
    }
    let mut stored: HashMap<String, Test> =
        stored.into_iter().map(|test| (test.name.clone(), test)).collect();
    let mut names = HashSet::new();
    let test = |(request, number): (TestRequest, usize)| {
        let name = request.name.unwrap_or_else(|| number.to_string());
        if !names.insert(name.clone()) {
            return Err(Refusal::invalid(format!("two tests are named {name}")));
        }
        let Some(input) = request.input else {
            let missing =
                || Refusal::invalid(format!("test {name} has no `input`, and the project has no such test"));
            return stored.remove(&name).ok_or_else(missing);
        };
        // An edited test keeps the files of the stored one.
        let mut test = stored.remove(&name).unwrap_or(Test { name, ..Test::default() });
        test.input.args = split_arguments(request.args.unwrap_or_default().as_bytes()).map_err(|error| {
            Refusal::invalid(format!("cannot use the arguments of test {}: {error}", test.name))
        })?;
        test.input.stdin = tidy(input.into());
        test.expected = request.expected.map(|expected| tidy(expected.into()));
        Ok(test)
    };
    requests.into_iter().zip(1..).map(test).collect()
}
