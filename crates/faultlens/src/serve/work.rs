//! What each request does, once it has its turn.

use std::collections::{HashMap, HashSet};
use std::path::{Component, Path};
use std::time::Duration;

use axum::http::StatusCode;
use bstr::ByteSlice;
use faultlens_core::{Diagnosis, Program, Replacement, SourceFile, Span};
use faultlens_engine::{
    CheckOptions, Effort, Options, Progress, Suite, Test, load_program, split_arguments, tidy,
};
use faultlens_lang::{Language, language_of};

use super::Server;
use super::merge::{loses_bytes, merged};
use super::messages::{
    CheckRequest, LocateRequest, Project, SaveRequest, SourceText, StoredTest, TestRequest,
};
use super::projects::Stored;
use super::refusal::Refusal;
use crate::assess::MOST_SOURCE_BYTES;
use crate::job::Inputs;
use crate::report::displayed;
use crate::{apply, resident};

const MOST_FILES: usize = 256;
const MOST_TESTS: usize = 10_000;
const MOST_MEMORY_MEGABYTES: f64 = 2048.0;
const MOST_TIME_MILLISECONDS: f64 = 60_000.0;
/// How much of a stored input or output the editor is shown, and how much of them all together.
const PREVIEW_BYTES: usize = 64 << 10;
const ALL_PREVIEW_BYTES: usize = 4 << 20;

type Result<T> = std::result::Result<T, Refusal>;

pub fn check(server: &Server, request: CheckRequest, progress: &dyn Progress) -> Result<Diagnosis> {
    let stored = request.project.map(|id| server.projects.find(&id)).transpose()?;
    let (program, language) = program(request.files, stored.as_ref())?;
    let options =
        Options { effort: request.effort.map_or(Effort::Quick, Effort::from), ..server.setup.run.options() };
    let checker = server.checkers.of(language)?;
    Ok(match request.repair {
        Some(false) => checker.check_without_repair(&program, &options, progress)?,
        _ => checker.check(&program, &options, &CheckOptions::default(), progress)?,
    })
}

pub fn locate(server: &Server, request: LocateRequest, progress: &dyn Progress) -> Result<Diagnosis> {
    let stored = request.project.as_ref().map(|id| server.projects.find(id)).transpose()?;
    let (program, language) = program(request.files, stored.as_ref())?;
    let (mut suite, mut options) = (Suite::default(), server.setup.run.options());
    let mut tolerance = request.float_tolerance;
    match stored {
        Some(Stored::File(path)) => {
            options = server.setup.options(language)?;
            match server.setup.suite(&path, None) {
                Ok(stored) => suite = stored,
                // A program with no tests on disk can still be given some in the editor.
                Err(_)
                    if server.setup.tests.checker.is_none()
                        && request.tests.iter().all(|t| t.input.is_some()) =>
                {
                    tolerance = tolerance.or(server.setup.run.float_tolerance);
                }
                Err(error) => return Err(error.into()),
            }
        }
        Some(Stored::Example(_, stored)) => suite = stored,
        None => tolerance = tolerance.or(server.setup.run.float_tolerance),
    }
    suite.tests = tests(request.tests, suite.tests)?;
    if let Some(tolerance) = tolerance {
        suite.set_tolerance(tolerance)?;
    }
    if let Some(text) = request.reference {
        check_size(text.len())?;
        options.references.push(Program::single(&program.files[0].path, text));
    }
    if let Some(name) = request.ranker {
        let known = faultlens_engine::Ranker::NAMES;
        let ranker =
            Some(name).filter(|name| known.contains(&name.as_str())).and_then(|name| name.parse().ok());
        options.ranker =
            ranker.ok_or_else(|| Refusal::invalid(format!("`ranker` is one of {}", known.join(", "))))?;
    }
    set_limits(&mut options, request.time_limit_ms, request.memory_limit_mb)?;
    options.effort = request.effort.map_or(options.effort, Effort::from);
    options.ignore_exit_code = request.ignore_exit_code.unwrap_or(options.ignore_exit_code);
    Ok(resident::locate(Inputs { program, language, suite, options }, progress)?)
}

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

fn check_size(bytes: usize) -> Result<()> {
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

fn program(texts: Vec<SourceText>, stored: Option<&Stored>) -> Result<(Program, &'static dyn Language)> {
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

pub fn project(server: &Server, id: String) -> Result<Project> {
    let (program, suite, writable) = match server.projects.find(&id)? {
        Stored::Example(program, suite) => (program, Ok(suite), false),
        Stored::File(path) => (load_program(&path)?.0, server.setup.suite(&path, None), true),
    };
    let file = |file: SourceFile| SourceText { text: displayed(&file.text), path: file.path };
    let tests = suite.as_ref().map_or(&[][..], |suite| &suite.tests);
    let most = PREVIEW_BYTES.min(ALL_PREVIEW_BYTES / tests.len().max(1));
    Ok(Project {
        id,
        files: program.files.into_iter().map(file).collect(),
        tests: tests.iter().map(|test| preview(test, most)).collect(),
        writable,
        note: suite.err().map(|error| format!("{error:#}")),
    })
}

fn preview(test: &Test, most_bytes: usize) -> StoredTest {
    let args = shlex::bytes::try_join(test.input.args.iter().map(|word| word.as_slice())).unwrap_or_default();
    let mut partial = false;
    let mut text = |bytes: &[u8]| {
        partial |= bytes.len() > most_bytes || !bytes.is_utf8();
        bytes[..bytes.len().min(most_bytes)].to_str_lossy().into_owned()
    };
    let (input, args) = (text(&test.input.stdin), text(&args));
    let expected = test.expected.as_ref().map(|expected| text(expected));
    StoredTest { name: test.name.clone(), input, expected, args, partial }
}

pub fn save(server: &Server, id: &str, request: &SaveRequest) -> Result<()> {
    let Stored::File(path) = server.projects.find(id)? else {
        return Err(Refusal::invalid("an example cannot be changed; download it instead"));
    };
    let (program, _) = load_program(&path)?;
    let mut replacements = Vec::new();
    for SourceText { path, text } in &request.files {
        let base = request.base.iter().find(|base| base.path == *path).map(|base| &base.text);
        if base == Some(text) {
            continue;
        }
        let on_disk = program.files.iter().zip(0..).find(|(file, _)| file.path == *path);
        let Some((file, number)) = on_disk.filter(|(file, _)| base == Some(&displayed(&file.text))) else {
            let advice = "download your version, or reset to the one on disk";
            return Err(Refusal::new(
                StatusCode::CONFLICT,
                format!("{path} has changed on disk, so nothing was saved; {advice}"),
            ));
        };
        if !server.projects.holds(Path::new(path)) {
            return Err(Refusal::invalid(format!(
                "{path} is outside the served folder, so nothing was saved"
            )));
        }
        let text = merged(file, text);
        if loses_bytes(file, &text) {
            return Err(Refusal::invalid(format!(
                "{path} is not UTF-8; retype or remove each \u{fffd} on the lines that you changed"
            )));
        }
        replacements.push(Replacement::new(Span::new(number, 0..file.text.len()), text));
    }
    replacements.sort_by_key(|replacement| replacement.span);
    replacements.dedup_by_key(|replacement| replacement.span);
    apply::write(&program, &replacements)?;
    Ok(())
}
