//! A folder with a program and its tests, and `faultlens` run inside it.

use std::fs;
use std::path::PathBuf;
use std::process::{Child, Command, Output};

pub use faultlens_testing::skip;
use serde_json::Value;
use tempfile::TempDir;

/// Sums 1 to n, but stops one short.
pub const FAULTY: &str = "\
#include <stdio.h>
int main(void) {
    int n, sum = 0;
    scanf(\"%d\", &n);
    for (int i = 1; i < n; i++)
        sum += i;
    printf(\"%d\\n\", sum);
    return 0;
}
";
pub const FAULTY_LINE: u32 = 5;
/// Inputs and expected outputs. [`FAULTY`] passes only the first.
pub const TESTS: [(&str, &str); 3] = [("0\n", "0\n"), ("3\n", "6\n"), ("10\n", "55\n")];

pub fn correct() -> String {
    FAULTY.replace("i < n", "i <= n")
}

pub struct Workspace(TempDir);

impl Workspace {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let workspace = Self(tempfile::tempdir().unwrap());
        files.iter().for_each(|(name, text)| workspace.write(name, text));
        workspace
    }

    /// `source` as sum.c, beside [`TESTS`].
    pub fn new(source: impl AsRef<[u8]>) -> Self {
        let workspace = Self(tempfile::tempdir().unwrap());
        workspace.write("sum.c", source);
        for ((input, expected), name) in TESTS.into_iter().zip(1..) {
            workspace.write(&format!("tests/{name}.in"), input);
            workspace.write(&format!("tests/{name}.out"), expected);
        }
        workspace
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    /// `arguments` are split at spaces.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_faultlens"));
        command.args(arguments.split_whitespace()).current_dir(self.0.path()).env_remove("FAULTLENS_TOKEN");
        command
    }

    /// Runs a command that must end with `status`.
    #[track_caller]
    pub fn run(&self, arguments: &str, status: i32) -> Output {
        let output = self.command(arguments).output().unwrap();
        assert_eq!(output.status.code(), Some(status), "{arguments}: {output:?}");
        output
    }

    #[track_caller]
    pub fn json(&self, arguments: &str, status: i32) -> Value {
        serde_json::from_slice(&self.run(&format!("{arguments} --format json"), status).stdout).unwrap()
    }
}

/// A process that ends with the test, even a failing one.
pub struct Running(pub Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}
