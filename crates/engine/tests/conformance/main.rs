//! What the native bench must do in every language. `docs/probes.md` says how to write the fixtures.

mod edits;
mod traces;

use std::fs;
use std::path::{Path, PathBuf};

use faultlens_core::{Caps, Input, Program, Run};
use faultlens_engine::bench::{Job, NativeBench};
use faultlens_engine::{Judge, Options, Silent, Suite, Test};
use faultlens_lang::{LANGUAGES, Language, Luck, language_of};
use rayon::prelude::*;

struct Fixture<'a> {
    path: &'a Path,
    program: Program,
    judge: &'a Judge<'a>,
    bench: NativeBench<'a>,
}

impl Fixture<'_> {
    /// With as many steps as the language takes in a tenth of a second.
    fn job(&self) -> Job {
        let cost = self.judge.compiler().language().costs(&self.program).million_steps;
        Job { input: 0, caps: Caps { steps: (100_000_000_000 / cost).min(5_000_000), output: 10_000 } }
    }

    /// `None` if it does not compile.
    fn plain_run(&self, program: &Program) -> Option<Run> {
        let executable = self.judge.build(program).unwrap().executable?;
        Some(self.judge.run(&executable, &self.judge.suite().tests[0]).unwrap().run)
    }
}

fn programs(language: &dyn Language) -> Vec<PathBuf> {
    let folder =
        Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/conformance").join(language.extensions()[0]);
    let files = fs::read_dir(&folder).unwrap_or_else(|_| panic!("{} has no fixtures", language.name()));
    files.map(|file| file.unwrap().path()).filter(|path| language_of(path).is_some()).collect()
}

/// `FIXTURES` can name a part of their paths, to check only some.
fn for_each_fixture(check: impl Fn(&Fixture) + Sync) {
    let wanted = std::env::var("FIXTURES").unwrap_or_default();
    let installed = LANGUAGES.iter().filter(|it| faultlens_testing::has_compiler_for(it.extensions()[0]));
    let all = installed.flat_map(|language| programs(*language));
    let paths: Vec<PathBuf> = all.filter(|path| path.to_string_lossy().contains(&wanted)).collect();
    paths.par_iter().for_each(|path| {
        let beside = |extension| fs::read(path.with_extension(extension)).unwrap_or_default();
        let args = String::from_utf8(beside("args")).unwrap().lines().map(Into::into).collect();
        let input =
            Input { stdin: beside("in").into(), args, files: vec![("given.txt".into(), "given\n".into())] };
        let suite = Suite { tests: vec![Test { input, ..Test::default() }], ..Suite::default() };
        let options = Options { effort: faultlens_engine::Effort::Deep, ..Options::default() };
        let (program, language) = faultlens_engine::load_program(path).unwrap();
        let judge = Judge::new(language, &suite, &options, &Silent).unwrap();
        let bench = NativeBench::new(&judge, vec![&suite.tests[0].input], Luck::Good);
        check(&Fixture { path, program, judge: &judge, bench });
    });
}

#[test]
fn every_language_has_each_kind_of_fixture() {
    for language in LANGUAGES {
        let paths = programs(*language);
        let texts: String = paths.iter().map(|path| fs::read_to_string(path).unwrap()).collect();
        for mark in
            ["@runs", "@taken", "@prints", "@from", "@fault", "@stack 1", "@ends time", "@ends output"]
        {
            assert!(texts.contains(mark), "no {} fixture has `{mark}`", language.name());
        }
        assert!(paths.iter().any(|path| path.with_extension("edits").exists()));
    }
}
