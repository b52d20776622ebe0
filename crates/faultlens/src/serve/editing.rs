//! Shows the editor a program that the server holds, and saves its changes.

use std::path::Path;

use axum::http::StatusCode;
use bstr::ByteSlice;
use faultlens_core::{Replacement, SourceFile, Span};
use faultlens_engine::{Test, load_program};

use super::Server;
use super::merge::{loses_bytes, merged};
use super::messages::{Project, SaveRequest, SourceText, StoredTest};
use super::projects::Stored;
use super::refusal::{Refusal, Result};
use crate::apply;
use crate::report::displayed;

/// How much of a stored input or output the editor is shown, and how much of them all together.
const PREVIEW_BYTES: usize = 64 << 10;
const ALL_PREVIEW_BYTES: usize = 4 << 20;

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
