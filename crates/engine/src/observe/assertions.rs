//! Finds the assertion that a test failed, from the `FILE:LINE` that test frameworks print.

use std::path::PathBuf;

use bstr::ByteSlice;
use faultlens_core::{Line, LineIndex, SiteId, Trace};

use crate::Observations;
use crate::project::Names;

/// The first site of test code that ran and that `said` names. A crash shows its own place.
pub fn failed(seen: &Observations, said: &[u8], trace: &Trace) -> Option<SiteId> {
    if !trace.faults.is_empty() {
        return None;
    }
    let paths: Vec<PathBuf> = seen.program.files.iter().map(|file| file.path.clone().into()).collect();
    let (names, lines, said) = (Names::new(&paths), LineIndex::new(&seen.program), said.to_str_lossy());
    let site = |(path, number): (&str, u32)| {
        let file = names.find(path).or_else(|| names.find(path.rsplit('/').next()?))? as u32;
        let span = lines.code(&seen.program, Line { file, number });
        let site = seen.outline.site_from(span).filter(|_| seen.is_test_code(span))?;
        trace.coverage.binary_search_by_key(&site, |hits| hits.site).is_ok().then_some(site)
    };
    said.lines().filter(|line| !line.contains("PASS")).flat_map(places).find_map(site)
}

fn places(line: &str) -> impl Iterator<Item = (&str, u32)> {
    line.split_whitespace().filter_map(|word| {
        let parts: Vec<&str> = word.split([':', '(', ')', '[', ']']).collect();
        parts.windows(2).find_map(|pair| Some((pair[0], pair[1].trim_end_matches(',').parse().ok()?)))
    })
}

#[test]
fn places_are_read_as_frameworks_print_them() {
    let found = |line| places(line).collect::<Vec<_>>();
    assert_eq!(found("run: t/a.c:12: main: Assertion `x' failed."), [("t/a.c", 12)]);
    assert_eq!(found("t/a.c:7:test_sum:FAIL: Expected 1"), [("t/a.c", 7)]);
    assert_eq!(found("a.cpp(9): error [b.c:3]"), [("a.cpp", 9), ("b.c", 3)]);
}
