//! Expected outputs from a correct program.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use faultlens_core::Program;
use faultlens_lang::Language;
use rayon::prelude::*;

use crate::files::tidy;
use crate::judge::describe;
use crate::{Event, Executable, Judge, Options, Progress, Suite, Test, load_program};

/// A correct program, built.
pub struct Reference {
    pub program: Program,
    pub executable: Executable,
}

impl Reference {
    /// The first that the user named, or else the first that came with the tests and is in this language.
    pub fn first(judge: &Judge) -> Result<Option<Self>> {
        match (judge.options().references.first(), packaged(judge).next()) {
            (Some(program), _) => Self::build(judge, program.clone()).map(Some),
            (None, Some(path)) => Self::build(judge, load_program(path)?.0).map(Some),
            (None, None) => Ok(None),
        }
    }

    /// Those that the user named, and those in this language that came with the tests and can be read.
    pub(crate) fn all_programs(judge: &Judge) -> Vec<Program> {
        let packaged = packaged(judge).filter_map(|path| Some(load_program(path).ok()?.0));
        judge.options().references.iter().cloned().chain(packaged).collect()
    }

    pub fn build(judge: &Judge, program: Program) -> Result<Self> {
        let build = judge.build(&program)?;
        let executable = build.executable.with_context(|| {
            let error =
                build.messages.iter().find(|message| message.is_error).map_or("", |error| &error.text);
            format!("the reference {} does not compile: {error}", program.files[0].path)
        })?;
        Ok(Self { program, executable })
    }
}

/// The solutions that came with the tests, in the language of the program.
fn packaged<'j>(judge: &'j Judge) -> impl Iterator<Item = &'j PathBuf> {
    let language = judge.compiler().language();
    judge.suite().references.iter().filter(move |path| path.is_file() && language.owns(path))
}

/// Fills in the expected outputs that are missing, from the first reference. With none, it does nothing.
pub fn complete_suite(
    suite: &mut Suite,
    language: &'static dyn Language,
    options: &Options,
    progress: &dyn Progress,
) -> Result<()> {
    let unanswered: Vec<&Test> = suite.tests.iter().filter(|test| test.expected.is_none()).collect();
    if unanswered.is_empty() || options.references.is_empty() && suite.references.is_empty() {
        return Ok(());
    }
    progress.event(Event::Stage { name: "running the reference", total: Some(unanswered.len() as u64) });
    let judge = Judge::new(language, suite, options, progress)?;
    let reference = Reference::first(&judge)?.with_context(|| {
        format!(
            "test {} has no expected output; name a correct {} program with --reference",
            unanswered[0].name,
            language.name()
        )
    })?;
    let answer = |test: &&Test| {
        let outcome = judge.run(&reference.executable, test)?;
        let (path, ending) = (&reference.program.files[0].path, describe(outcome.run.end));
        ensure!(
            outcome.verdict.is_good(),
            "the reference {path} {ending} on test {}, so it gives no expected output",
            test.name
        );
        progress.event(Event::Advanced(1));
        Ok(tidy(outcome.run.output.into()))
    };
    let answers: Vec<_> = unanswered.par_iter().map(answer).collect::<Result<_>>()?;
    for (test, answer) in suite.tests.iter_mut().filter(|test| test.expected.is_none()).zip(answers) {
        test.expected = Some(answer);
    }
    Ok(())
}
