//! SARIF 2.1.0, for code scanning and for editors that read it.

use std::collections::HashMap;

use bstr::ByteSlice;
use faultlens_core::{Change, Place};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::remarks::{self, Kind, Remark};
use super::{Report, Sources, wording};

const SCHEMA: &str =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";

/// The bytes of a path that a URI must not hold as they are.
pub const URI_ESCAPED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');

fn rule(kind: Kind) -> (&'static str, &'static str) {
    match kind {
        Kind::CompileError => ("compile-error", "The program does not compile."),
        Kind::Fault => ("suspect-line", "The evidence points to this line as the cause of a failure."),
        Kind::DoubtfulWord => ("doubtful-word", "Correct programs would have another word here."),
    }
}

pub fn log(reports: &[Report]) -> Value {
    let rules = [Kind::CompileError, Kind::Fault, Kind::DoubtfulWord].map(rule);
    let rules = rules.map(|(id, text)| json!({"id": id, "shortDescription": {"text": text}}));
    json!({
        "$schema": SCHEMA,
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {"name": "faultlens", "version": env!("CARGO_PKG_VERSION"), "rules": rules}},
            "columnKind": "unicodeCodePoints",
            "results": reports.iter().flat_map(results).collect::<Vec<_>>(),
        }],
    })
}

fn results(report: &Report) -> Vec<Value> {
    let diagnosis = report.diagnosis;
    let sources = Sources::new(report.program);
    let mut seen: HashMap<u64, u32> = HashMap::new();
    let mut results = Vec::new();
    for remark in remarks::remarks(diagnosis) {
        let hash = fingerprint(&sources, &remark);
        let occurrence = seen.entry(hash).and_modify(|count| *count += 1).or_insert(1);
        let mut result = json!({
            "ruleId": rule(remark.kind).0,
            "level": if remark.is_likely { "error" } else { "warning" },
            "message": message(&[std::slice::from_ref(&remark.title), &remark.reasons].concat().join("\n")),
            "locations": [{"physicalLocation": physical(remark.place)}],
            "partialFingerprints": {"lineText/v1": format!("{hash:016x}:{occurrence}")},
        });
        if let Some(chance) = remark.chance {
            result["rank"] = json!((chance * 100.0).clamp(0.0, 100.0));
        }
        // A fix is confirmed only as a whole, so every result that it bears on carries all of it.
        let is_mended =
            |changes: &[Change]| changes.iter().any(|c| remarks::same_line(&c.place, remark.place));
        if let Some(whole) =
            diagnosis.fix.as_ref().filter(|fix| results.is_empty() || is_mended(&fix.changes))
        {
            result["fixes"] = json!([fix("Apply the confirmed fix", &whole.changes)]);
        } else if let Some(text) = remark.suggestion {
            let change = Change { place: remark.place.clone(), text: text.to_owned() };
            result["fixes"] = json!([fix("Use the suggested word", &[change])]);
        }
        results.push(result);
    }
    match (results.first_mut(), report.program.files.first()) {
        (Some(first), _) => {
            if let Some(flow) = code_flow(report) {
                first["codeFlows"] = json!([flow]);
            }
        }
        // An empty list would read as a clean program.
        (None, Some(file)) if !diagnosis.verdict.is_good() => results.push(json!({
            "ruleId": rule(if diagnosis.tests.is_empty() { Kind::CompileError } else { Kind::Fault }).0,
            "level": "error",
            "message": message(&[&[wording::headline(diagnosis)], &diagnosis.notes[..]].concat().join("\n")),
            "locations": [{"physicalLocation": {"artifactLocation": artifact(&file.path)}}],
        })),
        (None, _) => {}
    }
    results
}

/// The chain of values, in the order in which it happened.
fn code_flow(report: &Report) -> Option<Value> {
    let (test, failure) = remarks::main_failure(report.diagnosis).filter(|(_, f)| !f.chain.is_empty())?;
    let steps = failure.chain.iter().rev().map(|step| {
        json!({"location": {"physicalLocation": physical(&step.place), "message": message(&step.message)}})
    });
    Some(json!({
        "message": message(&format!("test {}: {}", test.name, wording::verdict(test.verdict))),
        "threadFlows": [{"locations": steps.collect::<Vec<_>>()}],
    }))
}

fn fix(description: &str, changes: &[Change]) -> Value {
    let replacement = |change: &Change| json!({"deletedRegion": region(&change.place), "insertedContent": {"text": change.text}});
    let files = changes.chunk_by(|one, other| one.place.file == other.place.file).map(|changes| {
        json!({
            "artifactLocation": artifact(&changes[0].place.file),
            "replacements": changes.iter().map(replacement).collect::<Vec<_>>(),
        })
    });
    json!({"description": message(description), "artifactChanges": files.collect::<Vec<_>>()})
}

/// In a SARIF message, `{0}` is a placeholder and `[text](target)` a link.
fn message(text: &str) -> Value {
    json!({"text": text.replace('{', "{{").replace('}', "}}").replace("](", "] (")})
}

fn physical(place: &Place) -> Value {
    json!({"artifactLocation": artifact(&place.file), "region": region(place)})
}

fn artifact(path: &str) -> Value {
    let scheme = if path.starts_with('/') { "file://" } else { "" };
    json!({"uri": format!("{scheme}{}", utf8_percent_encode(path.trim_start_matches("./"), URI_ESCAPED))})
}

fn region(place: &Place) -> Value {
    json!({
        "startLine": place.line,
        "startColumn": place.column,
        "endLine": place.end_line,
        "endColumn": place.end_column,
    })
}

/// FNV-1a of the line's words, so that a result keeps its identity when the line moves or is indented.
fn fingerprint(sources: &Sources, remark: &Remark) -> u64 {
    let line = sources.line(&remark.place.file, remark.place.line).unwrap_or_default();
    let bytes = rule(remark.kind).0.bytes().chain(line.fields().flatten().copied());
    bytes.fold(0xcbf2_9ce4_8422_2325, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::report::samples;

    #[test]
    fn a_fix_and_a_candidate_read_as_their_snapshot() {
        let samples = [samples::wrong_answer(), samples::doubtful_word(), samples::accepted()];
        let reports = samples.each_ref().map(|(program, diagnosis)| Report::new(program, diagnosis));
        let mut log = log(&reports);
        log["runs"][0]["tool"]["driver"]["version"].take();
        insta::assert_snapshot!(format!("{log:#}"));
    }

    #[test]
    fn paths_become_uris() {
        assert_eq!(artifact("./a b/c#:é.c")["uri"], "a%20b/c%23%3A%C3%A9.c");
        assert_eq!(artifact("/src/a.c")["uri"], "file:///src/a.c");
    }
}
