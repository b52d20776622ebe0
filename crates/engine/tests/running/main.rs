//! Suites, builds and runs, through the engine's public interface.

mod building;
mod cpp;
mod fixing;
mod java;
mod large;
mod limits;
mod locating;
mod made_up;
mod misbehaving;
mod packages;
mod python;
mod simulating;
mod suites;

use std::fs;
use std::path::PathBuf;
use std::time::Duration;

use faultlens_core::{Diagnosis, Input, Program};
use faultlens_engine::{Judge, Options, Outcome, Silent, Suite, SuiteOptions, Test, diagnose, observe};
use faultlens_lang::{Language, language_of};
use faultlens_testing::needs;
use tempfile::TempDir;

const HEADERS: &str = "#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n#include <unistd.h>\n";

fn language() -> &'static dyn Language {
    language_of("a.c".as_ref()).unwrap()
}

/// A program whose `main` has this body.
fn program(body: &str) -> Program {
    Program::single("a.c", format!("{HEADERS}int main(int argc, char **argv) {{ {body} return 0; }}\n"))
}

fn test(stdin: &str, expected: &str) -> Test {
    let input = Input { stdin: stdin.into(), ..Input::default() };
    Test { name: "1".into(), input, expected: Some(expected.into()), made_up: false }
}

fn outcomes(program: &Program, suite: &Suite, options: &Options) -> Vec<Outcome> {
    let judge =
        Judge::new(language_of(program.files[0].path.as_ref()).unwrap(), suite, options, &Silent).unwrap();
    let build = judge.build(program).unwrap();
    let executable = build.executable.unwrap_or_else(|| panic!("{:?}", build.messages));
    suite.tests.iter().map(|test| judge.run(&executable, test).unwrap()).collect()
}

fn diagnosed_with(program: &Program, mut tests: Vec<Test>, options: Options) -> Diagnosis {
    tests.iter_mut().zip(1..).for_each(|(test, number)| test.name = format!("{number}"));
    let language = language_of(program.files[0].path.as_ref()).unwrap();
    let seen = observe(language, program, Suite { tests, ..Suite::default() }, &options, &Silent).unwrap();
    diagnose(&seen, &options.ranker)
}

fn diagnosed(program: &Program, tests: &[(&str, &str)]) -> Diagnosis {
    let options = Options { time_limit: Some(Duration::from_millis(400)), ..Options::default() };
    diagnosed_with(program, tests.iter().map(|(input, output)| test(input, output)).collect(), options)
}

/// The first line that holds `code`.
fn line_of(program: &Program, code: &str) -> u32 {
    program.files[0].text.to_string().lines().position(|line| line.contains(code)).unwrap() as u32 + 1
}

struct Folder(TempDir);

impl Folder {
    fn with(files: &[(&str, impl AsRef<[u8]>)]) -> Self {
        let folder = Self(tempfile::Builder::new().prefix("-it's a \"folder\"").tempdir().unwrap());
        for (name, contents) in files {
            fs::create_dir_all(folder.path(name).parent().unwrap()).unwrap();
            fs::write(folder.path(name), contents).unwrap();
        }
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn suite(&self) -> anyhow::Result<Suite> {
        Suite::load(&self.path("a.c"), &SuiteOptions::default())
    }
}

#[track_caller]
fn assert_refused<T>(result: anyhow::Result<T>, words: &str) {
    let message = format!("{:#}", result.err().expect("it was not refused"));
    assert!(message.contains(words), "{message}");
}
