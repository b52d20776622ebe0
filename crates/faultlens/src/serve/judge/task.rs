//! What waits in the queue, what comes of it, and the work between.

use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use bstr::BString;
use faultlens_core::{Diagnosis, End, Input, Program, SourceFile};
use faultlens_engine::{Judge, Progress, Suite, Test};
use serde::{Deserialize, Serialize};

use super::Service;
use super::problem::{Problem, submission};
use crate::assess::{Explanation, Feedback, Level, Marks, Policy, TestMark, is_in};
use crate::panics::contained;
use crate::quiet::Quiet;
use crate::serve::refusal::Refusal;
use crate::serve::requests;
use crate::terminal;

/// Past this, the result has its verdict and its mark, and no diagnosis.
const MOST_TIME_TO_EXPLAIN: Duration = Duration::from_secs(60);

/// The names of the variants are the stored format's version: a new shape takes a new name.
#[derive(Serialize, Deserialize)]
pub enum Task {
    #[serde(rename = "registered/1")]
    Registered { problem: String, files: Vec<SourceFile> },
    #[serde(rename = "single/1")]
    Single(Single),
}

/// One program on one input, as Judge0 has it.
#[derive(Serialize, Deserialize)]
pub struct Single {
    pub file: SourceFile,
    pub stdin: BString,
    pub args: Vec<BString>,
    pub expected: Option<BString>,
    pub time_limit_ms: Option<f64>,
    pub memory_limit_mb: Option<f64>,
}

#[derive(Serialize, Deserialize)]
pub enum Ending {
    #[serde(rename = "judged/1")]
    Judged(Box<Judged>),
    /// faultlens could not do the job. It is no verdict on the program.
    #[serde(rename = "failed/1")]
    Failed(String),
}

#[derive(Serialize, Deserialize)]
pub struct Judged {
    pub feedback: Feedback,
    pub diagnosis: Option<Diagnosis>,
    /// For a [`Single`] that compiles.
    pub run: Option<SingleRun>,
}

#[derive(Serialize, Deserialize)]
pub struct SingleRun {
    pub end: End,
    pub output: BString,
    pub seconds: f64,
}

impl Single {
    fn problem(self, service: &Service) -> Result<(Problem, Vec<SourceFile>), Refusal> {
        let input = Input { stdin: self.stdin, args: self.args, ..Input::default() };
        let test = Test { name: "1".into(), input, expected: self.expected, ..Test::default() };
        let mut suite = Suite { tests: vec![test], ..Suite::default() };
        service.float_tolerance.map(|tolerance| suite.set_tolerance(tolerance)).transpose()?;
        let mut options = service.options.clone();
        requests::set_limits(&mut options, self.time_limit_ms, self.memory_limit_mb)?;
        let policy = Policy::new(&suite, Level::default(), Policy::USUAL_POINTS, &[], &[])?;
        Ok((Problem { suite, options, policy, supplied: Vec::new() }, vec![self.file]))
    }
}

pub fn perform(
    service: &Service,
    task: Task,
    problem: Option<String>,
    progress: &dyn Progress,
) -> Result<Judged> {
    let (is_single, plain) = (matches!(task, Task::Single(_)), |refusal: Refusal| anyhow!(refusal.error));
    let (Problem { suite, mut options, policy, supplied }, files) = match task {
        Task::Single(single) => single.problem(service).map_err(plain)?,
        Task::Registered { files, .. } => {
            (Problem::parse(&problem.context("its problem is gone")?, service).map_err(plain)?, files)
        }
    };
    let submission = submission(Program { files }, &supplied).map_err(plain)?;
    options.references.retain(|reference| is_in(submission.language, reference));
    let judge = Judge::new(submission.language, &suite, &options, progress)?;
    let (marks, run) = if is_single {
        let build = judge.build(&submission.program)?;
        let outcome = build.executable.as_ref().map(|built| judge.run(built, &suite.tests[0])).transpose()?;
        let marks = Marks::new(&submission, &build, outcome.iter().map(TestMark::new).collect());
        (
            marks,
            outcome.map(|it| SingleRun {
                end: it.run.end,
                output: it.run.output,
                seconds: it.time.as_secs_f64(),
            }),
        )
    } else {
        (Marks::of(&judge, &submission, &suite.tests)?, None)
    };

    let (mut explanation, mut diagnosis) = (Explanation::default(), None);
    if !marks.verdict().is_good() {
        let quiet = Quiet::for_at_most(progress, MOST_TIME_TO_EXPLAIN);
        match contained(|| Explanation::of(&submission, &suite, &options, &quiet)) {
            Ok(both) => (explanation, diagnosis) = (both.0, Some(both.1)),
            Err(error) => terminal::print_error(&error.context("a result has no diagnosis")),
        }
    }
    Ok(Judged { feedback: Feedback::new(&submission, &marks, &explanation, &suite, &policy), diagnosis, run })
}
