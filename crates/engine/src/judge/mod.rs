//! Plain builds and plain runs. Every verdict comes from here.

pub(crate) mod compiler;
pub(crate) mod installed;
pub(crate) mod library;
pub(crate) mod resident;
pub(crate) mod tool;

use std::ffi::OsString;
use std::io;
use std::os::unix::ffi::OsStringExt;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use bstr::ByteSlice;
use faultlens_core::{End, Input, Program, Run, Verdict};
use faultlens_lang::{Goal, Language};
use faultlens_sandbox::{self as sandbox, Command, Finished, Limits, Scratch};

pub use compiler::{Build, Compiler, Executable};
use tool::Tool;

use crate::observe::Scale;
use crate::project::Workshop;
use crate::{Cancelled, Options, Progress, Suite, Test};

/// How much more than the expected output is kept of a run that had to be stopped.
const KEPT_PAST_EXPECTED: usize = 16 << 10;

/// Runs programs on a suite's tests. Any number of threads may share one.
pub struct Judge<'a> {
    compiler: Compiler,
    suite: &'a Suite,
    options: &'a Options,
    progress: &'a dyn Progress,
    checker: Option<Tool>,
    limits: Limits,
    /// For a project, what builds it in place of `compiler`.
    workshop: Option<&'a Workshop<'a>>,
    scale: Scale,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Outcome {
    pub verdict: Verdict,
    pub run: Run,
    /// As the time limit counts it.
    pub time: Duration,
}

impl Outcome {
    pub(crate) fn of_missing_test() -> Self {
        let run = Run { end: End::Exit(1), output: "the test was not run".into(), steps: 0, faults: 0 };
        Self { verdict: Verdict::RuntimeError, run, time: Duration::ZERO }
    }
}

impl<'a> Judge<'a> {
    pub fn new(
        language: &'static dyn Language,
        suite: &'a Suite,
        options: &'a Options,
        progress: &'a dyn Progress,
    ) -> Result<Self> {
        Self::with(Compiler::new(language, options)?, suite, options, progress)
    }

    pub(crate) fn for_project(
        workshop: &'a Workshop<'a>,
        suite: &'a Suite,
        options: &'a Options,
        progress: &'a dyn Progress,
    ) -> Result<Self> {
        let judge = Self::with(workshop.compiler().clone(), suite, options, progress)?;
        Ok(Self { workshop: Some(workshop), scale: Scale::PROJECT, limits: workshop.limits(), ..judge })
    }

    fn with(
        mut compiler: Compiler,
        suite: &'a Suite,
        options: &'a Options,
        progress: &'a dyn Progress,
    ) -> Result<Self> {
        let build = |path: &std::path::PathBuf| {
            Tool::build(path, progress)?.with_context(|| {
                format!(
                    "cannot tell how to run the checker {}; name an executable with --checker",
                    path.display()
                )
            })
        };
        let usual = Limits::default();
        let limits = Limits {
            time: options.time_limit.or(suite.time_limit).unwrap_or(usual.time),
            memory: options.memory_limit.or(suite.memory_limit).unwrap_or(usual.memory),
            ..usual
        };
        compiler.memory = limits.memory;
        Ok(Self {
            compiler,
            suite,
            options,
            progress,
            checker: suite.checker.as_ref().map(build).transpose()?,
            limits,
            workshop: None,
            scale: Scale::PROGRAM,
        })
    }

    pub(crate) fn workshop(&self) -> Option<&'a Workshop<'a>> {
        self.workshop
    }

    pub(crate) fn scale(&self) -> Scale {
        self.scale
    }

    pub fn compiler(&self) -> &Compiler {
        &self.compiler
    }

    pub fn suite(&self) -> &'a Suite {
        self.suite
    }

    pub fn options(&self) -> &'a Options {
        self.options
    }

    pub fn progress(&self) -> &'a dyn Progress {
        self.progress
    }

    pub fn time_limit(&self) -> Duration {
        self.limits.time
    }

    /// The plain build. A program that does not compile is a `Build` with errors, never an `Err`.
    pub fn build(&self, program: &Program) -> Result<Build> {
        match self.workshop {
            Some(workshop) => workshop.build(program),
            None => self.compiler.compile(program, Goal::Executable, self.progress),
        }
    }

    pub fn run(&self, executable: &Executable, test: &Test) -> Result<Outcome> {
        self.run_within(executable, test, self.limits.time)
    }

    /// Like [`Judge::run`], with a shorter limit on time.
    pub fn run_within(&self, executable: &Executable, test: &Test, time: Duration) -> Result<Outcome> {
        if let Some(outcome) = self.workshop.map(|it| it.outcome(executable, test)).transpose()?.flatten() {
            return Ok(outcome);
        }
        let folder = Scratch::new()?;
        let expected = test.expected.as_ref().map(|expected| expected.len());
        let output = expected.map_or(self.limits.output, |length| 4 * length + (4 << 20));
        let limits = Limits { time: time.min(self.limits.time), output, ..self.limits };
        let mut command = executable.command(&folder, limits);
        write_files(&folder, &test.input)?;
        command.words.extend(test.input.args.iter().map(|word| OsString::from_vec(word.to_vec())));
        (command.stdin, command.merge_errors) = (&test.input.stdin, self.suite.checks_itself);
        let Finished { end, mut output, time } = run_confined(&command, self.progress)?;
        if !matches!(end, sandbox::End::Exit(_)) {
            output.truncate(expected.unwrap_or(0) + KEPT_PAST_EXPECTED);
        }
        output.shrink_to_fit();
        let run = Run { end: end_of(end), output: output.into(), steps: 0, faults: 0 };
        Ok(Outcome { verdict: self.accepts(test, &run)?, run, time })
    }

    /// The verdict that `run` earns on `test`. With a checker, this may start a process.
    pub fn accepts(&self, test: &Test, run: &Run) -> Result<Verdict> {
        let expected = match (run.end, &test.expected) {
            (End::TimeLimit, _) => return Ok(Verdict::TimeLimit),
            (End::MemoryLimit, _) => return Ok(Verdict::MemoryLimit),
            (End::OutputLimit, _) => return Ok(Verdict::OutputLimit),
            (End::Signal(_), _) => return Ok(Verdict::RuntimeError),
            // A shell reports a signal as a status above 128.
            (End::Exit(129..=192), _) if self.suite.checks_itself => return Ok(Verdict::RuntimeError),
            (End::Exit(1..), _) if self.suite.checks_itself => return Ok(Verdict::WrongAnswer),
            (End::Exit(status), _) if status != 0 && !self.options.ignore_exit_code => {
                return Ok(Verdict::RuntimeError);
            }
            (End::Exit(_), None) => return Ok(Verdict::Accepted),
            (End::Exit(_), Some(expected)) => expected,
        };
        let is_right = match &self.checker {
            Some(checker) => self.ask(checker, test, expected, &run.output)?,
            None => self.suite.comparison_for(test).matches(expected, &run.output),
        };
        Ok(if is_right { Verdict::Accepted } else { Verdict::WrongAnswer })
    }

    pub(crate) fn limits(&self) -> Limits {
        self.limits
    }

    fn ask(&self, checker: &Tool, test: &Test, expected: &[u8], output: &[u8]) -> Result<bool> {
        let (given, folder) = (Scratch::new()?, Scratch::new()?);
        let mut command = checker.command(&folder);
        let files = [
            given.write("input", &test.input.stdin)?,
            given.write("answer", expected)?,
            folder.path().join(""),
        ];
        command.words.extend(files.map(OsString::from));
        command.words.extend(
            self.suite.rules_for(test).iter().flat_map(|rules| &rules.checker_arguments).map(Into::into),
        );
        command.readable.push(given.path());
        (command.stdin, command.merge_errors) = (output, true);
        let finished = run_confined(&command, self.progress)?;
        match finished.end {
            tool::RIGHT => Ok(true),
            tool::WRONG => Ok(false),
            end => bail!(
                "the checker {} on test {}; it gets INPUT ANSWER FEEDBACK_DIR as arguments and the output on \
                 stdin, and must exit with 42 (right) or 43 (wrong)\n{}",
                describe(end_of(end)),
                test.name,
                excerpt(&finished.output)
            ),
        }
    }
}

pub(crate) fn write_files(folder: &Scratch, input: &Input) -> Result<()> {
    for (name, contents) in &input.files {
        folder.write(name, contents).with_context(|| format!("cannot copy the test's file {name}"))?;
    }
    Ok(())
}

pub(crate) fn run_confined(command: &Command, progress: &dyn Progress) -> Result<Finished> {
    progress.check()?;
    command.run(&|| progress.is_cancelled()).map_err(sandbox_error)
}

pub(crate) fn sandbox_error(error: io::Error) -> anyhow::Error {
    match error.kind() {
        io::ErrorKind::Interrupted => Cancelled.into(),
        _ => anyhow::Error::new(error).context("the sandbox failed; run `faultlens doctor`"),
    }
}

pub(crate) fn end_of(end: sandbox::End) -> End {
    match end {
        sandbox::End::Exit(status) => End::Exit(status),
        sandbox::End::Signal(signal) => End::Signal(signal),
        sandbox::End::TimeLimit => End::TimeLimit,
        sandbox::End::MemoryLimit => End::MemoryLimit,
        sandbox::End::OutputLimit => End::OutputLimit,
    }
}

/// Completes "the program …".
pub(crate) fn describe(end: End) -> String {
    match end {
        End::Exit(status) => format!("exits with status {status}"),
        End::Signal(signal) => format!("crashes with signal {signal}"),
        End::TimeLimit => "passes the time limit".into(),
        End::MemoryLimit => "passes the memory limit".into(),
        End::OutputLimit => "passes the output limit".into(),
    }
}

/// The start of what a tool printed, fit for an error message.
pub(crate) fn excerpt(output: &[u8]) -> String {
    let is_shown = |character: &char| *character == '\n' || !character.is_control();
    output.trim_ascii().chars().filter(is_shown).take(1000).collect()
}
