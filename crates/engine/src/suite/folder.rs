//! A folder of `NAME.in` and `NAME.out` files.

use std::collections::{HashMap, HashSet};
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use bstr::BString;
use faultlens_core::Input;

use super::{Test, split_arguments};
use crate::files::{Entry, Reader, entries, natural_order, tidy, visible_entries, walk};

#[derive(Default)]
struct Parts {
    input: Option<PathBuf>,
    out: Option<PathBuf>,
    ans: Option<PathBuf>,
    args: Option<PathBuf>,
    files: Option<PathBuf>,
}

/// A file's test, and its ending in lower case. Notepad adds `.txt` to the name that it is given.
fn split_name(name: &str) -> (&str, String) {
    let (stem, ending) = name.rsplit_once('.').unwrap_or((name, ""));
    if ending.eq_ignore_ascii_case("txt") { split_name(stem) } else { (stem, ending.to_ascii_lowercase()) }
}

/// The tests that have a file with one of `endings`.
fn stems<'a>(files: &'a [Entry], endings: [&str; 2]) -> HashSet<&'a str> {
    let parts = files.iter().filter(|entry| !entry.is_folder).map(|entry| split_name(&entry.name));
    parts.filter(|(_, ending)| endings.contains(&ending.as_str())).map(|(stem, _)| stem).collect()
}

/// A `NAME.files` folder is listed as if it were a file, so that nothing in it is taken for a test.
fn test_entries(folder: &Path) -> Result<Vec<Entry>> {
    let mut listed = visible_entries(folder)?;
    listed.iter_mut().for_each(|entry| entry.is_folder &= split_name(&entry.name).1 != "files");
    Ok(listed)
}

pub fn has_tests(folder: &Path) -> bool {
    walk(folder, &test_entries).is_ok_and(|files| !stems(&files, ["in", "args"]).is_empty())
}

/// Whether `folder` itself holds an input with its output.
pub fn has_loose_tests(folder: &Path) -> bool {
    visible_entries(folder).is_ok_and(|files| has_answer(&files))
}

/// The same, at any depth. Projects keep other files that end in `.in`.
pub fn has_answered_tests(folder: &Path) -> bool {
    walk(folder, &test_entries).is_ok_and(|files| has_answer(&files))
}

fn has_answer(files: &[Entry]) -> bool {
    !stems(files, ["in", "args"]).is_disjoint(&stems(files, ["out", "ans"]))
}

/// The tests in and below `folder`, in natural order, each name after `prefix`.
pub fn load(folder: &Path, prefix: &str, reader: &mut Reader) -> Result<Vec<Test>> {
    let mut found: HashMap<String, Parts> = HashMap::new();
    for Entry { name, path, .. } in walk(folder, &test_entries)? {
        let (stem, ending) = split_name(&name);
        let parts = found.entry(format!("{prefix}{stem}")).or_default();
        let part = match ending.as_str() {
            "in" => &mut parts.input,
            "out" => &mut parts.out,
            "ans" => &mut parts.ans,
            "args" => &mut parts.args,
            "files" => &mut parts.files,
            _ => continue,
        };
        if let Some(other) = part.replace(path.clone()) {
            bail!("{} and {} are the same part of one test; remove one", other.display(), path.display());
        }
    }
    let mut found: Vec<_> = found.into_iter().collect();
    found.sort_by(|a, b| natural_order(&a.0, &b.0));
    let mut tests = Vec::new();
    for (name, parts) in found {
        // Where there are both, `.out` is some program's output and `.ans` the answer.
        let answer = parts.ans.or(parts.out);
        if parts.input.is_none() && parts.args.is_none() && parts.files.is_none() {
            match answer {
                Some(answer) if !is_executable(&answer) => bail!(
                    "{} has no input; add {} (it may be empty), or remove it",
                    answer.display(),
                    answer.with_extension("in").display()
                ),
                _ => continue,
            }
        }
        let input = Input {
            stdin: parts.input.map(|path| reader.text(&path)).transpose()?.unwrap_or_default(),
            args: parts.args.map(|path| arguments(&path, reader)).transpose()?.unwrap_or_default(),
            files: parts.files.map(|path| files(&path, reader)).transpose()?.unwrap_or_default(),
        };
        let expected = answer.map(|path| reader.text(&path)).transpose()?;
        tests.push(Test { name, input, expected, made_up: false });
    }
    Ok(tests)
}

/// Such as `a.out`.
fn is_executable(path: &Path) -> bool {
    let mut magic = [0; 4];
    File::open(path).and_then(|mut file| file.read_exact(&mut magic)).is_ok() && magic == *b"\x7FELF"
}

fn arguments(path: &Path, reader: &mut Reader) -> Result<Vec<BString>> {
    split_arguments(&reader.text(path)?)
        .with_context(|| format!("cannot use the arguments in {}", path.display()))
}

fn files(folder: &Path, reader: &mut Reader) -> Result<Vec<(String, BString)>> {
    walk(folder, &entries)?.into_iter().map(|file| Ok((file.name, tidy(reader.bytes(&file.path)?)))).collect()
}
