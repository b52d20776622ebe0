//! Writes made-up tests into a tests folder, beside whatever is there.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use faultlens_engine::Test;

/// Every ending that makes a file a part of a test.
const ENDINGS: [&str; 5] = ["in", "out", "ans", "args", "files"];

/// Fails before the work, and not after it.
pub fn check_folder(folder: &Path) -> Result<()> {
    ensure!(
        folder.is_dir() || !folder.exists(),
        "{} is a file; give --save-tests a folder",
        folder.display()
    );
    Ok(())
}

/// Saves `test` under the first free name, unless it is there already. Returns the path of its input.
pub fn save(folder: &Path, test: &Test) -> Result<PathBuf> {
    let parts = parts(test)?;
    for number in 1.. {
        let path = |ending: &str| folder.join(format!("made-up-{number}.{ending}"));
        if ENDINGS.iter().all(|ending| path(ending).symlink_metadata().is_err()) {
            for (ending, bytes) in &parts {
                create(&path(ending), bytes)
                    .with_context(|| format!("cannot save {}", path(ending).display()))?;
            }
        } else if !parts.iter().all(|(ending, bytes)| fs::read(path(ending)).is_ok_and(|old| old == *bytes)) {
            continue;
        }
        return Ok(path("in"));
    }
    unreachable!("some name is free")
}

/// The files of a test, each named by what follows `NAME.`.
fn parts(test: &Test) -> Result<Vec<(String, Vec<u8>)>> {
    let mut parts = vec![("in".to_owned(), test.input.stdin.to_vec())];
    parts.extend(test.expected.iter().map(|expected| ("out".to_owned(), expected.to_vec())));
    if !test.input.args.is_empty() {
        parts.push((
            "args".to_owned(),
            shlex::bytes::try_join(test.input.args.iter().map(|word| word.as_slice()))?,
        ));
    }
    parts.extend(test.input.files.iter().map(|(name, bytes)| (format!("files/{name}"), bytes.to_vec())));
    Ok(parts)
}

fn create(path: &Path, bytes: &[u8]) -> std::io::Result<()> {
    path.parent().map(fs::create_dir_all).transpose()?;
    File::create_new(path)?.write_all(bytes)
}

#[test]
fn a_test_is_saved_once_and_overwrites_nothing() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("made-up-1.ans"), "mine").unwrap();
    let mut test = Test { expected: Some("3\n".into()), ..Test::default() };
    test.input.args = vec!["a b".into()];
    for _ in 0..2 {
        assert_eq!(save(folder.path(), &test).unwrap(), folder.path().join("made-up-2.in"));
    }
    let read = |name| fs::read_to_string(folder.path().join(name)).unwrap();
    assert_eq!(["made-up-1.ans", "made-up-2.out", "made-up-2.args"].map(read), ["mine", "3\n", "'a b'"]);
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 4);
}
