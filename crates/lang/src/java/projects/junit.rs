//! Which JUnit a project's tests use, and the parts of it that their class path lacks.

use std::fs;
use std::path::{Path, PathBuf};

use bstr::ByteSlice;

use super::repositories::{Artifact, Repositories, has_ending};

pub const JUPITER: &str = "org.junit.jupiter.";

struct Part {
    group: &'static str,
    name: &'static str,
    /// A class that only this part has.
    class: &'static str,
    /// The jar whose version it must have.
    sibling: &'static str,
    /// Its names in `/usr/share/java`, besides its own.
    aliases: &'static [&'static str],
}

const fn jupiter(name: &'static str, class: &'static str) -> Part {
    Part { group: "org.junit.jupiter", name, class, sibling: "junit-jupiter-api", aliases: &[] }
}

const FOUR: [Part; 2] = [
    Part {
        group: "junit",
        name: "junit",
        class: "org/junit/runner/Request",
        sibling: "junit",
        aliases: &["junit4"],
    },
    Part {
        group: "org.hamcrest",
        name: "hamcrest-core",
        class: "org/hamcrest/SelfDescribing",
        sibling: "hamcrest",
        aliases: &["hamcrest", "hamcrest/hamcrest"],
    },
];
/// Builds add the engine and the launcher by themselves, so few projects name them.
const FIVE: [Part; 3] = [
    jupiter("junit-jupiter-api", "org/junit/jupiter/api/BeforeAll"),
    jupiter("junit-jupiter-engine", "org/junit/jupiter/engine/JupiterTestEngine"),
    Part {
        group: "org.junit.platform",
        sibling: "junit-platform-commons",
        ..jupiter("junit-platform-launcher", "org/junit/platform/launcher/Launcher")
    },
];
const PARAMETERS: Part = jupiter("junit-jupiter-params", "org/junit/jupiter/params/ParameterizedTest");

/// What follows each mention of JUnit's packages, outside comments.
fn mentions(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    let is_comment = |line: &[u8]| matches!(line.trim_ascii_start(), [b'*' | b'/', ..]);
    let code = text.lines().filter(move |line| !is_comment(line));
    code.flat_map(|line| ["org.junit.", "junit.framework."].map(|name| line.split_once_str(name)))
        .flatten()
        .map(|it| it.1)
}

pub fn is_used_by(text: &[u8]) -> bool {
    mentions(text).next().is_some()
}

/// Completes `class_path`, and names the classes of the run-time library that run these tests.
pub fn complete(
    class_path: &mut Vec<PathBuf>,
    tests: &[u8],
    repositories: &Repositories,
) -> Result<Vec<&'static str>, String> {
    let uses = |name: &str| mentions(tests).any(|rest| rest.starts_with_str(name));
    let uses_four =
        mentions(tests).any(|rest| !rest.starts_with(b"jupiter.") && !rest.starts_with(b"platform."));
    let (mut parts, mut adapters) = (Vec::new(), Vec::new());
    for (is_used, own, adapter) in [(uses_four, &FOUR[..], "Junit4"), (uses("jupiter."), &FIVE, "Jupiter")] {
        parts.extend(own.iter().filter(|_| is_used));
        adapters.extend(is_used.then_some(adapter));
    }
    if adapters.is_empty() {
        return Err("found no JUnit tests; for tests of input and output, name the file that has `main`, not its folder".into());
    }
    for part in parts.into_iter().chain(uses("jupiter.params").then_some(&PARAMETERS)) {
        if !class_path.iter().any(|jar| part.is_in(jar)) {
            let found = part.find(class_path, repositories).ok_or_else(|| part.advice())?;
            class_path.extend(found);
        }
    }
    Ok(adapters)
}

impl Part {
    /// A jar lists its files' names as plain text.
    fn is_in(&self, jar: &Path) -> bool {
        let name = jar.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        let is_likely = ["junit", "hamcrest", "test", "all"].iter().any(|word| name.contains(word));
        is_likely && fs::read(jar).is_ok_and(|bytes| bytes.contains_str(format!("{}.class", self.class)))
    }

    fn find(&self, class_path: &[PathBuf], repositories: &Repositories) -> Option<Vec<PathBuf>> {
        let version = |jar: &PathBuf| {
            let stem = jar.file_stem().filter(|_| has_ending(jar, "jar"))?.to_str()?;
            Some(stem.strip_prefix(self.sibling)?.strip_prefix('-')?.to_owned())
        };
        let version = class_path.iter().find_map(version).unwrap_or_default();
        let (jars, _) = repositories.resolve(&[Artifact::new(self.group, self.name, &version)]);
        let names = self.aliases.iter().chain([&self.name]);
        let system = names.flat_map(|name| {
            ["", "junit5/"].map(|it| vec![format!("/usr/share/java/{it}{name}.jar").into()])
        });
        [jars].into_iter().chain(system).find(|jars| jars.iter().any(|jar| self.is_in(jar)))
    }

    fn advice(&self) -> String {
        let package = if self.group.starts_with("org.junit") { "junit5" } else { "junit4" };
        format!(
            "cannot find {}:{}, which the tests need. Run them once with Maven or Gradle, which fetches it; or put \
             JUnit's jars in a folder named lib, or on the CLASSPATH; or, on Debian or Ubuntu, `sudo apt install {package}`",
            self.group, self.name
        )
    }
}

#[test]
fn a_comment_makes_no_file_a_test_and_a_missing_part_is_named() {
    assert!(is_used_by(b"class A { @org.junit.Test void f() {} }") && !is_used_by(b" * See org.junit.Test."));
    let gone = jupiter("junit-gone", "a/B");
    assert!(gone.find(&[], &Repositories::of_user()).is_none());
    assert!(
        gone.advice().contains("org.junit.jupiter:junit-gone") && gone.advice().contains("install junit5")
    );
}
