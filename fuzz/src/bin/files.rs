//! The readers of files. An input is a line that names a reader, then files: `%% NAME` on a line, and the contents.

#![no_main]

use std::fs;
use std::io::Write;
use std::path::Path;

use bstr::ByteSlice;
use faultlens_core::{Input, Program};
use faultlens_engine::{
    Checker, Formula, Observations, Project, Ranker, Suite, SuiteOptions, Varier, diagnose, observe_coverage,
};
use faultlens_lang::LANGUAGES;
use faultlens_model::file::Format;
use faultlens_model::language::{Architecture, LanguageModel, Questions, Vocabulary};
use flate2::write::GzEncoder;

type Files<'a> = [(&'a [u8], &'a [u8])];

fn write_out(files: &Files) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, contents) in files {
        let name = name.to_str().ok().filter(|name| !name.starts_with('/') && !name.contains(".."));
        if let Some(path) = name.map(|name| folder.path().join(name)) {
            _ = fs::create_dir_all(path.parent().unwrap()).and_then(|()| fs::write(&path, contents));
        }
    }
    folder
}

fn coverage(root: &Path) {
    if let Ok(seen) = observe_coverage(root, &[root.join("report")], &[]) {
        diagnose(&seen, &Ranker::Formula(Formula::Ochiai));
    }
}

fn suite(root: &Path) {
    for tests in [None, Some(root.join("a.prob"))] {
        _ = Suite::load(&root.join("a.c"), &SuiteOptions { tests, ..SuiteOptions::default() });
    }
    _ = Project::load(root, &SuiteOptions::default());
}

fn inputs(files: &Files) {
    let input = |(_, text): &(_, &[u8])| Input { stdin: (*text).into(), ..Input::default() };
    let given: Vec<Input> = files.iter().map(input).collect();
    Varier::new(&given.iter().collect::<Vec<_>>(), 1).take(3).count();
}

fn messages(source: &[u8], output: &[u8]) {
    for language in LANGUAGES {
        let program = Program::single(&format!("a.{}", language.extensions()[0]), source);
        for message in language.messages(&program, output, &|path| path.contains("a.").then_some(0)) {
            message.span.map(|span| program.text(span));
        }
    }
}

/// A checksum would stop every change, so the file is also made whole around the fuzzed header.
fn model(header: &[u8], bytes: &[u8]) {
    _ = LanguageModel::from_bytes::<serde_json::Value>(bytes);
    let Ok(header) = serde_json::from_slice::<serde_json::Value>(header) else { return };
    let sample = LanguageModel::new(Architecture::TwoWay.settings(1), Vocabulary::default(), 1);
    let whole =
        Format { kind: "language model", version: 1 }.encode_with_appendix(&header, sample.weights(), bytes);
    if let Ok(checker) = Checker::new(LANGUAGES[0], Some(&write_out(&[(b"m", &whole)]).path().join("m"))) {
        let words = checker.word_ids(&LANGUAGES[0].tokens(&LANGUAGES[0].sample()).tokens[..3]);
        checker.model().surprises(&[&words], Questions::Next);
    }
}

fn recording(text: &[u8]) {
    let mut packer = GzEncoder::new(Vec::new(), flate2::Compression::none());
    packer.write_all(text).unwrap();
    if let Ok(seen) = Observations::load(&write_out(&[(b"r", &packer.finish().unwrap())]).path().join("r")) {
        diagnose(&seen, &Ranker::default());
    }
}

fn read(input: &[u8]) {
    let mut parts = input.split_str("\n%% ");
    let reader = parts.next().unwrap_or_default();
    let files: Vec<_> = parts.filter_map(|part| part.split_once_str("\n")).take(12).collect();
    match (reader, &files[..]) {
        (b"coverage", _) => coverage(write_out(&files).path()),
        (b"suite", _) => suite(write_out(&files).path()),
        (b"inputs", [_, ..]) => inputs(&files),
        (b"messages", [source, output]) => messages(source.1, output.1),
        (b"model", [header, bytes]) => model(header.1, bytes.1),
        (b"recording", [text]) => recording(text.1),
        _ => {}
    }
}

libfuzzer_sys::fuzz_target!(init: faultlens_fuzz::keep_findings(), |data: &[u8]| faultlens_fuzz::run(data, read));
