//! All that a student is told. Every page and file for students is made from this alone.
//!
//! Each field is copied from a source that cannot hold a hidden test: the student's own text, the
//! compiler, a public test, or a fixed sentence. The engine's own reasons are never used.

use faultlens_core::{Finding, Fix, Verdict};
use faultlens_engine::{Suite, Test};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::marks::{CompileError, excerpt};
use super::{Explanation, Marks, Policy, Spot, Submission, disclosure, hints};

/// Each level adds to the one before.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    ToSchema,
    clap::ValueEnum,
)]
#[serde(rename_all = "snake_case")]
pub enum Level {
    /// The mark, each test's verdict, and compile errors
    Verdict,
    /// And the function to look at
    Function,
    /// And the line, with a hint
    #[default]
    Line,
    /// And why, with the values from public tests
    Reason,
    /// And a small change that passes every test
    Fix,
}

/// What the author of a submission may be shown.
#[derive(Clone, Serialize, Deserialize, ToSchema)]
pub struct Feedback {
    pub verdict: Verdict,
    pub mark: f64,
    pub out_of: f64,
    pub errors: Vec<String>,
    pub tests: Vec<TestFeedback>,
    /// Where to look, the likeliest place first.
    pub pointers: Vec<Pointer>,
    /// A unified diff.
    pub fix: Option<String>,
    /// Whether there is a fix that would give away too much.
    pub fix_withheld: bool,
}

#[derive(Clone, Serialize, Deserialize, ToSchema)]
pub struct TestFeedback {
    /// A hidden test has only a number.
    pub name: String,
    pub verdict: Verdict,
    pub worth: f64,
    /// For a public test that fails.
    pub example: Option<Example>,
}

#[derive(Clone, Serialize, Deserialize, ToSchema)]
pub struct Example {
    pub arguments: Vec<String>,
    pub input: String,
    pub expected: String,
    pub actual: String,
    /// What the program did on it.
    pub steps: Vec<String>,
}

#[derive(Clone, Serialize, Deserialize, ToSchema)]
pub struct Pointer {
    pub file: String,
    pub function: Option<String>,
    pub line: Option<u32>,
    /// Whether it is more likely faulty than not.
    pub is_likely: bool,
    pub hint: Option<String>,
    pub reasons: Vec<String>,
}

impl Feedback {
    pub fn new(
        submission: &Submission,
        marks: &Marks,
        explanation: &Explanation,
        suite: &Suite,
        policy: &Policy,
    ) -> Self {
        let public = suite.tests.iter().zip(&policy.public).filter(|(_, public)| **public);
        let public: Vec<&Test> = public.map(|(test, _)| test).collect();
        let offered = explanation.fix.as_ref().filter(|_| policy.level >= Level::Fix);
        let shown = offered.filter(|fix| disclosure::may_show(submission, fix, &public));
        let mut errors: Vec<String> = marks.errors.iter().map(|it| compile_error(submission, it)).collect();
        errors.dedup();
        Self {
            verdict: marks.verdict(),
            mark: policy.mark(marks),
            out_of: policy.points,
            errors,
            tests: tests(marks, explanation, suite, policy),
            pointers: pointers(&explanation.spots, policy.level),
            fix: shown.map(|fix| Fix::new(&submission.program, fix).patch),
            fix_withheld: offered.is_some() && shown.is_none(),
        }
    }
}

fn compile_error(submission: &Submission, error: &CompileError) -> String {
    match error {
        CompileError::At(Finding { place, .. }) if !submission.is_own(&place.file) => {
            "your code does not fit the teacher's files; check the names and types that the task asks for"
                .into()
        }
        _ => error.to_string(),
    }
}

fn tests(marks: &Marks, explanation: &Explanation, suite: &Suite, policy: &Policy) -> Vec<TestFeedback> {
    let mut hidden = 0;
    let test = |(at, test): (usize, &Test)| {
        let (mark, worth) = (marks.tests.get(at), policy.worth(at));
        let verdict = mark.map_or(Verdict::CompileError, |mark| mark.verdict);
        if !policy.public[at] {
            hidden += 1;
            return TestFeedback { name: format!("hidden test {hidden}"), verdict, worth, example: None };
        }
        let stories =
            explanation.stories.iter().filter(|it| it.test == test.name && policy.level >= Level::Reason);
        let step = |step: &Finding| format!("{}:{}: {}", step.place.file, step.place.line, step.message);
        let example = mark.filter(|_| !verdict.is_good()).map(|mark| Example {
            arguments: test.input.args.iter().map(|word| excerpt(word)).collect(),
            input: excerpt(&test.input.stdin),
            expected: test.expected.as_ref().map(|expected| excerpt(expected)).unwrap_or_default(),
            actual: mark.output.clone(),
            steps: stories.flat_map(|story| &story.steps).map(step).collect(),
        });
        TestFeedback { name: test.name.clone(), verdict, worth, example }
    };
    suite.tests.iter().enumerate().map(test).collect()
}

fn pointers(spots: &[Spot], level: Level) -> Vec<Pointer> {
    let mut pointers: Vec<Pointer> = Vec::new();
    for spot in spots.iter().filter(|_| level >= Level::Function) {
        let line = (level >= Level::Line).then_some(spot.place.line);
        let key = (&spot.place.file, &spot.function, line);
        if pointers.iter().all(|known| (&known.file, &known.function, known.line) != key) {
            pointers.push(Pointer {
                file: spot.place.file.clone(),
                function: spot.function.clone(),
                line,
                is_likely: spot.is_likely,
                hint: line.map(|_| hints::hint(spot).to_owned()),
                reasons: if level >= Level::Reason { hints::reasons(spot) } else { Vec::new() },
            });
        }
    }
    pointers
}

impl Pointer {
    /// "Look at line 5 of sum.c, in `main`."
    pub fn sentence(&self) -> String {
        let advice = if self.is_likely { "Look at" } else { "The fault may be at" };
        match (self.line, &self.function, &self.file) {
            (Some(line), Some(function), file) => format!("{advice} line {line} of {file}, in `{function}`."),
            (Some(line), None, file) => format!("{advice} line {line} of {file}."),
            (None, Some(function), file) => format!("{advice} the function `{function}` in {file}."),
            (None, None, file) => format!("{advice} the part of {file} outside any function."),
        }
    }
}
