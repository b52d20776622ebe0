//! GZoltar's text report: `matrix.txt` has a row for each test and a column for each line of `spectra.csv`.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use faultlens_core::{Line, Verdict};

use super::{Covered, Report};
use crate::files::{Reader, find, folder_of};

pub const MATRIX: &str = "matrix.txt";

pub fn read(matrix: &Path, reader: &mut Reader) -> Result<Report> {
    let [spectra, tests] = ["spectra.csv", "tests.csv"]
        .map(|name| find(folder_of(matrix), &[name]).unwrap_or(matrix.with_file_name(name)));
    let (mut report, mut columns) = (Report::default(), Vec::new());
    for row in reader.string(&spectra)?.lines().filter(|row| !matches!(row.trim(), "" | "name")) {
        let (source, number) = place(row.trim()).with_context(|| {
            format!(
                "{} lists `{row}`, which is no line; run GZoltar with line granularity",
                spectra.display()
            )
        })?;
        if report.sources.last() != Some(&source) {
            report.sources.push(source);
        }
        columns.push(Line { file: report.sources.len() as u32 - 1, number });
    }
    let listed = if tests.is_file() { reader.string(&tests)? } else { String::new() };
    let named: Vec<_> = listed.lines().filter_map(name_and_message).collect();
    let text = reader.string(matrix)?;
    let rows: Vec<&str> = text.lines().filter(|row| !row.trim().is_empty()).collect();
    ensure!(!rows.is_empty(), "{} holds no test", matrix.display());
    for (at, row) in rows.iter().enumerate() {
        let mut cells: Vec<&str> = row.split_ascii_whitespace().collect();
        let verdict = match (cells.pop(), cells.len() == columns.len()) {
            (Some("+"), true) => Verdict::Accepted,
            (Some("-"), true) => Verdict::WrongAnswer,
            _ => bail!(
                "row {} of {} should have {} numbers, one for each line of spectra.csv, and then + or -",
                at + 1,
                matrix.display(),
                columns.len()
            ),
        };
        let (name, message) = match named.len() == rows.len() {
            true => (named[at].0.to_owned(), named[at].1.to_owned()),
            false => ((at + 1).to_string(), String::new()),
        };
        let ran = columns.iter().zip(cells).filter(|(line, cell)| *cell != "0" && line.number > 0);
        report.tests.push(Covered {
            name,
            verdict,
            message,
            lines: ran.map(|(line, _)| (*line, 1)).collect(),
        });
    }
    Ok(report)
}

/// From `org.shop$Cart$Item#price(int):12`.
fn place(row: &str) -> Option<(String, u32)> {
    let (package, classes) = row.split_once('#')?.0.split_once('$')?;
    let folders = package.split('.').filter(|part| !part.is_empty());
    let path: Vec<&str> = folders.chain(classes.split('$').next()).collect();
    Some((format!("{}.java", path.join("/")), row.rsplit_once(':')?.1.parse().ok()?))
}

/// From `NAME,OUTCOME,RUNTIME,STACKTRACE`. Nothing is quoted, and a name may hold commas.
fn name_and_message(row: &str) -> Option<(&str, &str)> {
    let splits = [",PASS", ",FAIL"].into_iter().filter_map(|outcome| row.split_once(outcome));
    let (name, rest) = splits.min_by_key(|(name, _)| name.len())?;
    let trace = rest.splitn(3, ',').nth(2).unwrap_or("");
    Some((name, trace.split(" at ").next().unwrap_or("")))
}
