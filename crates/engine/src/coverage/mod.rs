//! Observations from coverage that another tool measured, in any language. Nothing is built or run.

mod gzoltar;
mod junit;
mod lcov;
mod matching;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use bstr::BString;
use faultlens_core::{End, Hits, Line, LineIndex, Outline, Program, Site, SiteId, SiteKind, Span, Verdict};

use crate::files::{Reader, tidy, visible_entries, walk};
use crate::project::{Folder, Names};
use crate::{Detail, Observations, TestRecord};

const MAX_MEGABYTES: u64 = 1024;
const LISTED_NAMES: usize = 3;

/// What a tool's files say, with sources as it names them.
#[derive(Default)]
struct Report {
    sources: Vec<String>,
    tests: Vec<Covered>,
    notes: Vec<String>,
}

struct Covered {
    name: String,
    verdict: Verdict,
    /// What it said as it failed.
    message: String,
    /// With how often each ran. A line's file is an index into [`Report::sources`].
    lines: Vec<(Line, u32)>,
}

/// From the sources below `root`, and LCOV or GZoltar files. LCOV needs JUnit's `results`, unless they lie with it.
pub fn observe_coverage(root: &Path, coverage: &[PathBuf], results: &[PathBuf]) -> Result<Observations> {
    ensure!(root.is_dir(), "with --coverage, name the folder that holds the sources, not {}", root.display());
    let (files, mut reader) = (expanded(coverage)?, Reader::new("the coverage", MAX_MEGABYTES));
    let report = match files
        .iter()
        .find(|file| file.file_name().is_some_and(|name| name.eq_ignore_ascii_case(gzoltar::MATRIX)))
    {
        Some(matrix) => gzoltar::read(matrix, &mut reader)?,
        None => {
            let results = if results.is_empty() { files.clone() } else { expanded(results)? };
            let cases = junit::read(&results, &mut reader)?;
            matching::join(lcov::read(&files, &mut reader)?, cases)
        }
    };
    observations(&Folder::open(root)?, report)
}

fn expanded(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for path in paths {
        ensure!(path.exists(), "{} does not exist", path.display());
        match path.is_dir() {
            true => files.extend(walk(path, &visible_entries)?.into_iter().map(|entry| entry.path)),
            false => files.push(path.clone()),
        }
    }
    Ok(files)
}

/// The first few of `names`, for a note.
fn some_of(names: &[&str]) -> String {
    let more = names.len().saturating_sub(LISTED_NAMES);
    let listed = names[..names.len() - more].join(", ");
    if more > 0 { format!("{listed} and {more} more") } else { listed }
}

fn observations(folder: &Folder, mut report: Report) -> Result<Observations> {
    let present = folder.files()?;
    let index = Names::new(&present);
    let found: Vec<_> = report.sources.iter().map(|name| index.find(name)).collect();
    let mut used: Vec<usize> = found.iter().flatten().copied().collect();
    used.sort_unstable();
    used.dedup();
    let sources = report.sources.iter().zip(&found);
    let missing: Vec<&str> = sources.filter(|(_, found)| found.is_none()).map(|(name, _)| &**name).collect();
    let absent = format!("not found in {}: {}", folder.shown.display(), some_of(&missing));
    ensure!(!used.is_empty() || missing.is_empty(), "the covered sources were {absent}");
    report.notes.extend((!missing.is_empty()).then(|| format!("some covered sources were {absent}")));
    let names: Vec<PathBuf> = used.iter().map(|&at| present[at].clone()).collect();
    let program = folder.program(&names)?;

    let lines = LineIndex::new(&program);
    let mut sites: BTreeMap<Line, SiteId> = BTreeMap::new();
    for test in &mut report.tests {
        test.lines.retain_mut(|(line, _)| {
            let file = found[line.file as usize].and_then(|at| used.binary_search(&at).ok());
            file.map(|file| line.file = file as u32).is_some()
        });
        sites.extend(test.lines.iter().map(|&(line, _)| (line, 0)));
    }
    let mut outline = Outline::default();
    for (line, id) in &mut sites {
        let span = code_on(&program, &lines, *line).with_context(|| {
            let (path, number) = (&program.files[line.file as usize].path, line.number);
            format!("{path} has no line {number}, so it has changed; measure the coverage again")
        })?;
        *id = outline.sites.len() as SiteId;
        outline.sites.push(Site {
            span,
            kind: SiteKind::Statement,
            function: None,
            guard: None,
            names: Vec::new(),
        });
    }
    let mut seen = Observations::new("", program, outline);
    seen.test_files = folder.test_files(&names);
    seen.tests = report.tests.into_iter().map(|test| record(test, &sites)).collect();
    seen.notes = report.notes;
    ensure!(
        seen.failing().next().is_none() || seen.failing().any(|test| !test.coverage.is_empty()),
        "no failing test has any coverage; each needs its own, under its name (in LCOV, on a `TN:` line)"
    );
    Ok(seen)
}

fn code_on(program: &Program, lines: &LineIndex, line: Line) -> Option<Span> {
    (1..=lines.count(line.file)).contains(&line.number).then(|| lines.code(program, line))
}

fn record(test: Covered, sites: &BTreeMap<Line, SiteId>) -> TestRecord {
    let mut counts: BTreeMap<SiteId, u32> = BTreeMap::new();
    for (line, count) in &test.lines {
        let total = counts.entry(sites[line]).or_default();
        *total = total.saturating_add(*count);
    }
    let said: BString = tidy(test.message.into_bytes());
    TestRecord {
        name: test.name,
        verdict: test.verdict,
        made_up: false,
        coverage: counts.into_iter().map(|(site, count)| Hits { site, count, taken: 0 }).collect(),
        faults: Vec::new(),
        stack: Vec::new(),
        detail: (!test.verdict.is_good()).then(|| Box::new(Detail::of_check(&said, End::Exit(0)))),
    }
}
