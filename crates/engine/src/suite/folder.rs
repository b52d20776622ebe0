//! A folder of `NAME.in` and `NAME.out` files.

use std::collections::HashMap;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use bstr::BString;
use faultlens_core::Input;

use super::Test;
use crate::files::{Entry, Reader, entries, natural_order, tidy, visible_entries, walk};

#[derive(Default)]
struct Parts {
    input: Option<PathBuf>,
    out: Option<PathBuf>,
    ans: Option<PathBuf>,
    args: Option<PathBuf>,
    files: Option<PathBuf>,
}

fn is_test_file(entry: &Entry) -> bool {
    entry.name.ends_with(".in") || entry.name.ends_with(".args")
}

/// A `NAME.files` folder is listed as if it were a file, so that nothing in it is taken for a test.
fn test_entries(folder: &Path) -> Result<Vec<Entry>> {
    let mut listed = visible_entries(folder)?;
    listed.iter_mut().for_each(|entry| entry.is_folder &= !entry.name.ends_with(".files"));
    Ok(listed)
}

pub fn has_tests(folder: &Path) -> bool {
    folder.is_dir() && walk(folder, &test_entries).is_ok_and(|files| files.iter().any(is_test_file))
}

/// Whether `folder` itself holds an input with its output.
pub fn has_loose_tests(folder: &Path) -> bool {
    visible_entries(folder).is_ok_and(|all| all.iter().any(is_answered))
}

/// The same, at any depth. Projects keep other files that end in `.in`.
pub fn has_answered_tests(folder: &Path) -> bool {
    folder.is_dir() && walk(folder, &test_entries).is_ok_and(|files| files.iter().any(is_answered))
}

fn is_answered(entry: &Entry) -> bool {
    is_test_file(entry) && ["out", "ans"].iter().any(|end| entry.path.with_extension(end).is_file())
}

/// The tests in and below `folder`, in natural order, each name after `prefix`.
pub fn load(folder: &Path, prefix: &str, reader: &mut Reader) -> Result<Vec<Test>> {
    let mut found: HashMap<String, Parts> = HashMap::new();
    for Entry { name, path, .. } in walk(folder, &test_entries)? {
        let Some((stem, extension)) = name.rsplit_once('.') else { continue };
        let parts = found.entry(format!("{prefix}{stem}")).or_default();
        match extension {
            "in" => parts.input = Some(path),
            "out" => parts.out = Some(path),
            "ans" => parts.ans = Some(path),
            "args" => parts.args = Some(path),
            "files" => parts.files = Some(path),
            _ => {}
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
    let text = reader.text(path)?;
    let words = shlex::bytes::split(&text).filter(|_| !text.contains(&0));
    let words = words.with_context(|| format!("{} has an unclosed quote or a zero byte", path.display()))?;
    Ok(words.into_iter().map(BString::from).collect())
}

fn files(folder: &Path, reader: &mut Reader) -> Result<Vec<(String, BString)>> {
    walk(folder, &entries)?.into_iter().map(|file| Ok((file.name, tidy(reader.bytes(&file.path)?)))).collect()
}
