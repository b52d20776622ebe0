//! What the path of a file says: whether it is test code, and which file another tool means by it.

use std::ffi::OsStr;
use std::path::{Component, Path, PathBuf};

use rustc_hash::FxHashMap;

use crate::files::normalised;

const TEST_WORDS: &[&str] =
    &["test", "tests", "testing", "testsuite", "testcases", "unittest", "unittests", "conftest"];
const FOREIGN_FOLDERS: &[&str] = &[
    "3rdparty",
    "_deps",
    "deps",
    "extern",
    "external",
    "subprojects",
    "third-party",
    "third_party",
    "thirdparty",
    "vendor",
];

pub fn is_test_code(path: &Path) -> bool {
    let is_test_name = |name: &OsStr| {
        let words = words(&name.to_string_lossy());
        let ends = words.first().into_iter().chain(words.last());
        ends.map(String::as_str).any(|word| TEST_WORDS.contains(&word))
            || matches!(&words[..], [_, .., last] if last == "spec")
    };
    path.with_extension("").iter().any(is_test_name)
}

/// Whether it lies where projects keep copies of other people's code.
pub fn is_foreign(path: &Path) -> bool {
    path.iter().any(|part| FOREIGN_FOLDERS.iter().any(|name| part == *name))
}

fn words(name: &str) -> Vec<String> {
    let pieces = name.as_bytes().chunk_by(|a, b| a.is_ascii_alphabetic() && b.is_ascii_lowercase());
    let words = pieces.filter(|piece| piece[0].is_ascii_alphabetic());
    words.map(|word| String::from_utf8_lossy(word).to_lowercase()).collect()
}

/// Finds a project's files by paths that start somewhere else: in a subfolder, a copy or another machine.
pub struct Names<'a> {
    by_file_name: FxHashMap<&'a OsStr, Vec<(usize, &'a Path)>>,
}

impl<'a> Names<'a> {
    pub fn new(paths: &'a [PathBuf]) -> Self {
        let mut by_file_name: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for (at, path) in paths.iter().enumerate() {
            by_file_name.entry(path.file_name().unwrap_or_default()).or_default().push((at, path.as_path()));
        }
        Self { by_file_name }
    }

    /// The longest path that `given` ends with, or else the only one that ends with `given`.
    pub fn find(&self, given: &str) -> Option<usize> {
        let given = normalised(Path::new(&given.replace('\\', "/")));
        if given.starts_with("/usr/include") || given.starts_with("/usr/lib") {
            return None;
        }
        let given: PathBuf = given.components().filter(|part| matches!(part, Component::Normal(_))).collect();
        let alike = self.by_file_name.get(given.file_name()?)?;
        let within = alike.iter().filter(|(_, path)| given.ends_with(path));
        let around: Vec<_> = alike.iter().filter(|(_, path)| path.ends_with(&given)).collect();
        let only = around.first().copied().filter(|_| around.len() == 1);
        let longest = within.max_by_key(|(_, path)| path.as_os_str().len());
        only.or(longest).map(|&(at, _)| at)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn test_code_is_known_by_whole_words() {
        for path in [
            "tests/a.c",
            "src/test/A.java",
            "test_a.py",
            "a_test.cc",
            "CartTest.java",
            "a.spec.ts",
            "test2.c",
        ] {
            assert!(is_test_code(Path::new(path)), "{path}");
        }
        for path in ["latest.c", "contest/a.c", "spec.c", "src/attestation.py", "a_test_bed.c"] {
            assert!(!is_test_code(Path::new(path)), "{path}");
        }
    }

    #[test]
    fn a_path_is_found_from_anywhere_unless_two_fit() {
        let paths = ["util.c", "a/util.c", "a/x.c", "b/x.c", "src/org/A.java", "string.h"].map(PathBuf::from);
        let given = ["/ci/a/util.c", "./util.c", "../b/x.c", "x.c", "org\\A.java", "/usr/include/string.h"];
        assert_eq!(
            given.map(|it| Names::new(&paths).find(it)),
            [Some(1), Some(0), Some(3), None, Some(4), None]
        );
    }
}
