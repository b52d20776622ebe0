//! What the plain build did on each test, with the whole time limit for each.

use anyhow::Result;
use bstr::ByteSlice;
use faultlens_core::{Finding, LineIndex, Place, Verdict};
use faultlens_engine::{Build, Judge, Outcome, Test};
use serde::{Deserialize, Serialize};

use super::Submission;

const MOST_ERRORS: usize = 10;
const EXCERPT_BYTES: usize = 2000;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Marks {
    /// Empty if it compiles.
    pub errors: Vec<CompileError>,
    /// One for each test that was asked for; none if it does not compile.
    pub tests: Vec<TestMark>,
}

#[derive(Clone, Serialize, Deserialize)]
pub enum CompileError {
    At(Finding),
    /// Such as the linker's.
    Nowhere(String),
}

#[derive(Clone, Serialize, Deserialize)]
pub struct TestMark {
    pub verdict: Verdict,
    /// The start of the output, if the test fails.
    pub output: String,
}

pub fn excerpt(text: &[u8]) -> String {
    match text.get(..EXCERPT_BYTES).filter(|start| start.len() < text.len()) {
        Some(start) => format!("{}…", start.to_str_lossy()),
        None => text.to_str_lossy().into_owned(),
    }
}

impl Marks {
    pub fn of<'a>(
        judge: &Judge,
        submission: &Submission,
        tests: impl IntoIterator<Item = &'a Test>,
    ) -> Result<Self> {
        let build = judge.build(&submission.program)?;
        let mut outcomes = Vec::new();
        if let Some(executable) = &build.executable {
            for test in tests {
                outcomes.push(TestMark::new(&judge.run(executable, test)?));
            }
        }
        Ok(Self::new(submission, &build, outcomes))
    }

    pub fn new(submission: &Submission, build: &Build, tests: Vec<TestMark>) -> Self {
        let (program, index) = (&submission.program, LineIndex::new(&submission.program));
        let errors = build.messages.iter().filter(|message| message.is_error).take(MOST_ERRORS);
        let errors = errors.map(|error| match (error.span, excerpt(error.text.as_bytes())) {
            (Some(span), message) => {
                CompileError::At(Finding { place: Place::new(program, &index, span), message })
            }
            (None, message) => CompileError::Nowhere(message),
        });
        Self { errors: errors.collect(), tests }
    }

    /// That of the first test that fails.
    pub fn verdict(&self) -> Verdict {
        if !self.errors.is_empty() {
            return Verdict::CompileError;
        }
        let mut verdicts = self.tests.iter().map(|test| test.verdict);
        verdicts.find(|verdict| !verdict.is_good()).unwrap_or(Verdict::Accepted)
    }

    pub fn passes(&self, test: usize) -> bool {
        self.tests.get(test).is_some_and(|test| test.verdict.is_good())
    }
}

impl TestMark {
    pub fn new(outcome: &Outcome) -> Self {
        let output = if outcome.verdict.is_good() { String::new() } else { excerpt(&outcome.run.output) };
        Self { verdict: outcome.verdict, output }
    }
}

impl std::fmt::Display for CompileError {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::At(Finding { place, message }) => {
                write!(formatter, "{}:{}: {message}", place.file, place.line)
            }
            Self::Nowhere(message) => formatter.write_str(message),
        }
    }
}
