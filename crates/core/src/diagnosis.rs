//! The one answer that every report, editor and API shows. Its JSON is a contract.

use serde::{Deserialize, Serialize};

use crate::{Fix, LineIndex, Program, Span, Verdict};

pub const SCHEMA: u32 = 1;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Diagnosis {
    pub schema: u32,
    pub verdict: Verdict,
    pub tests: Vec<TestResult>,
    /// One entry a line, best first.
    pub ranking: Vec<Suspect>,
    /// Present only if a plain build of it passed every test.
    pub fix: Option<Fix>,
    /// The separate faults that `fix`, or else `partial_fix`, mends, the likeliest first.
    pub faults: Vec<Finding>,
    /// The best edit found, where none passes every test.
    pub partial_fix: Option<PartialFix>,
    /// The compiler's errors, in its order.
    pub errors: Vec<Finding>,
    pub functions: Vec<FunctionSummary>,
    /// Facts about the whole run, such as output that differs from one run to the next.
    pub notes: Vec<String>,
    /// The method that ranked the lines.
    pub ranker: String,
    /// Whether scores are chances, and not the values of a formula.
    pub calibrated: bool,
    /// From `check`: the chance that the program has an error.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub error_probability: Option<f64>,
    /// From `check`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub candidates: Option<Vec<Candidate>>,
}

impl Diagnosis {
    /// A diagnosis that says nothing but its verdict.
    pub fn new(verdict: Verdict, ranker: &str) -> Self {
        Self {
            schema: SCHEMA,
            verdict,
            tests: Vec::new(),
            ranking: Vec::new(),
            fix: None,
            faults: Vec::new(),
            partial_fix: None,
            errors: Vec::new(),
            functions: Vec::new(),
            notes: Vec::new(),
            ranker: ranker.to_owned(),
            calibrated: true,
            error_probability: None,
            candidates: None,
        }
    }
}

/// A span as people and editors count: lines and characters from 1, the end not included.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Place {
    pub file: String,
    pub line: u32,
    pub column: u32,
    pub end_line: u32,
    pub end_column: u32,
    #[serde(skip)]
    pub span: Span,
}

impl Place {
    pub fn new(program: &Program, lines: &LineIndex, span: Span) -> Self {
        Self {
            file: program.file(span).path.clone(),
            line: lines.line(span).number,
            column: lines.column(program, span),
            end_line: lines.line(span.after()).number,
            end_column: lines.column(program, span.after()),
            span,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct TestResult {
    pub name: String,
    pub verdict: Verdict,
    /// Whether faultlens made this input up, by shrinking or by comparing with a reference.
    pub made_up: bool,
    /// The lines of the first file that this test ran. Left empty past the first few hundred tests.
    pub lines: Vec<u32>,
    /// Present for the first few failing tests.
    pub failure: Option<Failure>,
}

/// How one test fails. Long texts are cut short.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Failure {
    pub input: String,
    pub expected: Option<String>,
    pub actual: String,
    pub difference: Option<Difference>,
    /// How the run ended, in plain words, if not with exit status 0.
    pub ending: Option<String>,
    /// `actual` in pieces, each with the place that printed it.
    pub printed: Vec<Printed>,
    /// From the wrong output or the crash, back through the values that led to it.
    pub chain: Vec<Finding>,
    /// For a crash or a hang: where it was, then the calls that led there.
    pub stack: Vec<Finding>,
}

/// The first place where two outputs part. Lines, words and characters count from 1.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Difference {
    pub line: u32,
    pub word: u32,
    /// The first character of `expected` and `actual` that differs.
    pub column: u32,
    /// That line of the expected output, cut around the difference; absent if it has no such line.
    pub expected: Option<String>,
    /// The same for the program's output.
    pub actual: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Printed {
    pub text: String,
    pub file: String,
    pub line: u32,
}

/// Something said about a place.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Finding {
    #[serde(flatten)]
    pub place: Place,
    pub message: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Suspect {
    /// The part of the line most in question.
    #[serde(flatten)]
    pub place: Place,
    pub score: f64,
    pub severity: Severity,
    /// The strongest first.
    pub reasons: Vec<Reason>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum Severity {
    Red,
    Orange,
    Green,
}

impl Severity {
    /// Red is more likely faulty than not; orange is worth reading.
    pub fn of_chance(chance: f64) -> Self {
        match chance {
            0.5.. => Self::Red,
            0.1.. => Self::Orange,
            _ => Self::Green,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Reason {
    pub kind: ReasonKind,
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum ReasonKind {
    ConfirmedEdit,
    Experiment,
    RuntimeFault,
    Stack,
    EndlessLoop,
    Provenance,
    Slice,
    Spectrum,
    Predicate,
    CompilerWarning,
    CompileError,
    Surprise,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct PartialFix {
    #[serde(flatten)]
    pub edit: Fix,
    /// What it achieves, such as "5 of 6 failing tests then pass".
    pub message: String,
}

/// The second paper's summary of a snippet.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct FunctionSummary {
    pub name: String,
    #[serde(flatten)]
    pub place: Place,
    pub red: u32,
    pub orange: u32,
    pub green: u32,
    pub most_suspicious_line: u32,
    /// From 0 to 1: the chance that none of its lines is faulty.
    pub quality: f64,
}

/// A word that a language model doubts.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Candidate {
    #[serde(flatten)]
    pub place: Place,
    pub word: String,
    pub suggestion: String,
    pub probability: f64,
}
