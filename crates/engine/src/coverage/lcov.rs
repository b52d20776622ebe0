//! LCOV tracefiles: `TN:` names a test, `SF:` a source, and `DA:` a line with its count.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use faultlens_core::Line;
use rustc_hash::FxHashMap;

use crate::files::{Reader, has_extension};

#[derive(Default)]
pub struct Traces {
    pub sources: Vec<String>,
    /// By test name, the lines that ran.
    pub tests: BTreeMap<String, Vec<(Line, u32)>>,
}

/// Files of other kinds are passed over. A file that names no test is named for its test.
pub fn read(files: &[PathBuf], reader: &mut Reader) -> Result<Traces> {
    let (mut traces, mut numbers) = (Traces::default(), FxHashMap::default());
    for path in files.iter().filter(|path| !has_extension(path, "xml")) {
        let (text, stem) = (reader.string(path)?, path.file_stem().unwrap_or_default().to_string_lossy());
        let (mut test, mut source) = (&*stem, None);
        for (row, number) in text.lines().zip(1..) {
            match row.trim().split_once(':') {
                Some(("TN", name)) => test = if name.trim().is_empty() { &stem } else { name.trim() },
                Some(("SF", name)) => {
                    let file = *numbers.entry(name.to_owned()).or_insert_with(|| {
                        traces.sources.push(name.to_owned());
                        traces.sources.len() as u32 - 1
                    });
                    source = Some((file, traces.tests.entry(test.to_owned()).or_default()));
                }
                Some(("DA", fields)) => {
                    let damaged = || format!("line {number} of {} is not valid LCOV", path.display());
                    let ((file, lines), (number, count)) =
                        source.as_mut().zip(counted(fields)).with_context(damaged)?;
                    lines.extend((count > 0 && number > 0).then_some((Line { file: *file, number }, count)));
                }
                _ => {}
            }
        }
    }
    ensure!(
        !traces.sources.is_empty(),
        "--coverage holds no coverage; give LCOV files, or GZoltar's matrix.txt with spectra.csv beside it"
    );
    Ok(traces)
}

/// Counts can be huge, fractional, or negative through a race in the tool.
fn counted(fields: &str) -> Option<(u32, u32)> {
    let mut fields = fields.split(',').map(str::trim);
    Some((fields.next()?.parse().ok()?, fields.next()?.parse::<f64>().ok()?.ceil() as u32))
}
