//! Lets a test that needs a missing tool say so, in place of failing.

use std::collections::BTreeMap;
use std::io::{Write, stderr};
use std::process::Command;
use std::sync::Mutex;

/// Says that `what` is skipped. Under CI that is a failure.
pub fn skip(what: &str, reason: &str) {
    assert!(std::env::var_os("CI").is_none(), "{reason}");
    // Unlike `eprintln!`, this is shown for a test that passes.
    let _ = stderr().write_all(format!("SKIPPED: {what}, since {reason}\n").as_bytes());
}

/// Whether `tool --version` works. If not, the running test is named as skipped.
pub fn has(tool: &'static str) -> bool {
    static KNOWN: Mutex<BTreeMap<&str, bool>> = Mutex::new(BTreeMap::new());
    let ask = || Command::new(tool).arg("--version").output().is_ok_and(|it| it.status.success());
    let works = *KNOWN.lock().unwrap().entry(tool).or_insert_with(ask);
    if !works {
        skip(std::thread::current().name().unwrap_or("a test"), &format!("`{tool}` is not installed"));
    }
    works
}

/// The same for the compiler of files that end in `extension`.
pub fn has_compiler_for(extension: &str) -> bool {
    match extension {
        "cpp" => has("g++"),
        "java" => has("javac"),
        "py" => has("python3"),
        _ => true,
    }
}

/// Ends the test unless each of these tools is installed.
#[macro_export]
macro_rules! needs {
    ($($tool:literal),+) => {
        if ![$($tool),+].into_iter().all($crate::has) {
            return;
        }
    };
}
