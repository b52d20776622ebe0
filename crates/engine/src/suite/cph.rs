//! The `.prob` files of Competitive Programming Helper.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use faultlens_core::Input;
use serde::Deserialize;

use super::{Suite, Test};
use crate::files::{Reader, entries, folder_of, tidy};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Problem {
    tests: Vec<Case>,
    /// Milliseconds.
    time_limit: Option<f64>,
    /// Megabytes.
    memory_limit: Option<f64>,
    #[serde(default)]
    interactive: bool,
}

#[derive(Deserialize)]
struct Case {
    input: String,
    output: String,
}

/// The name ends in a hash of the source's whole path, which a moved folder no longer has: take the newest.
pub fn find(source: &Path) -> Option<PathBuf> {
    let prefix = format!(".{}_", source.file_name()?.to_string_lossy());
    let is_hash = |text: &str| text.len() == 32 && text.bytes().all(|byte| byte.is_ascii_hexdigit());
    let is_ours = |name: &str| {
        name.strip_prefix(&prefix).and_then(|rest| rest.strip_suffix(".prob")).is_some_and(is_hash)
    };
    let saved =
        entries(&folder_of(source).join(".cph")).ok()?.into_iter().filter(|entry| is_ours(&entry.name));
    saved.map(|entry| entry.path).max_by_key(|path| path.metadata().and_then(|file| file.modified()).ok())
}

pub fn load(path: &Path) -> Result<Suite> {
    let problem: Problem = serde_json::from_str(&Reader::for_tests().string(path)?)
        .with_context(|| format!("{} is not a Competitive Programming Helper file", path.display()))?;
    ensure!(
        !problem.interactive,
        "{} is an interactive problem, which cannot be judged here",
        path.display()
    );
    let test = |(case, number): (Case, u32)| Test {
        name: number.to_string(),
        input: Input { stdin: tidy(case.input.into_bytes()), ..Input::default() },
        expected: Some(tidy(case.output.into_bytes())),
        made_up: false,
    };
    let positive = |limit: Option<f64>| limit.filter(|&limit| limit > 0.0);
    Ok(Suite {
        tests: problem.tests.into_iter().zip(1..).map(test).collect(),
        time_limit: positive(problem.time_limit).and_then(|ms| Duration::try_from_secs_f64(ms / 1000.0).ok()),
        memory_limit: positive(problem.memory_limit).map(|megabytes| (megabytes * f64::from(1 << 20)) as u64),
        ..Suite::default()
    })
}
