//! A problem as a judge registers it.

use faultlens_core::{Program, SourceFile};
use faultlens_engine::{Options, Suite};
use serde::Deserialize;
use utoipa::ToSchema;

use super::Service;
use crate::assess::{Level, Policy, Submission};
use crate::serve::messages::{SourceText, TestRequest};
use crate::serve::refusal::Refusal;
use crate::serve::requests;

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct ProblemRequest {
    /// Each with `input` and `expected`.
    tests: Vec<TestRequest>,
    /// The tests that authors may see, beside the samples. `*` stands for any text.
    public: Option<Vec<String>>,
    /// The last that names a test counts; the others weigh 1.
    weights: Option<Vec<Weight>>,
    /// The mark for passing every test; 100 if absent.
    points: Option<f64>,
    /// How much `feedback` says; `line` if absent.
    feedback: Option<Level>,
    /// Files, such as a driver or a header, to build with each submission.
    supplied: Option<Vec<SourceText>>,
    /// Correct solutions, one file each.
    references: Option<Vec<SourceText>>,
    /// CPU time for one test.
    time_limit_ms: Option<f64>,
    /// Memory for one test.
    memory_limit_mb: Option<f64>,
    float_tolerance: Option<f64>,
    ignore_exit_code: Option<bool>,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct Weight {
    tests: String,
    weight: f64,
}

pub struct Problem {
    pub suite: Suite,
    /// With the references, in any language.
    pub options: Options,
    pub policy: Policy,
    pub supplied: Vec<SourceFile>,
}

impl Problem {
    pub fn parse(definition: &str, service: &Service) -> Result<Self, Refusal> {
        let request: ProblemRequest =
            serde_json::from_str(definition).map_err(|error| Refusal::invalid(error.to_string()))?;
        let mut suite = Suite { tests: requests::tests(request.tests, Vec::new())?, ..Suite::default() };
        if let Some(test) = suite.tests.iter().find(|test| test.expected.is_none()) {
            return Err(Refusal::invalid(format!("test {} has no `expected`", test.name)));
        }
        if let Some(tolerance) = request.float_tolerance.or(service.float_tolerance) {
            suite.set_tolerance(tolerance)?;
        }
        let weights: Vec<_> = request.weights.into_iter().flatten().map(|it| (it.tests, it.weight)).collect();
        let (level, points) =
            (request.feedback.unwrap_or_default(), request.points.unwrap_or(Policy::USUAL_POINTS));
        let policy = Policy::new(&suite, level, points, &request.public.unwrap_or_default(), &weights)?;

        let supplied = request.supplied.filter(|files| !files.is_empty());
        let supplied = supplied.map(|files| requests::files(files, None)).transpose()?.map(|it| it.files);
        let supplied = supplied.unwrap_or_default();
        let mut options = service.options.clone();
        requests::set_limits(&mut options, request.time_limit_ms, request.memory_limit_mb)?;
        options.ignore_exit_code = request.ignore_exit_code.unwrap_or(options.ignore_exit_code);
        for reference in request.references.into_iter().flatten() {
            options.references.push(submission(requests::files(vec![reference], None)?, &supplied)?.program);
        }
        Ok(Self { suite, options, policy, supplied })
    }
}

/// Where several files are whole programs, the first is taken.
pub fn submission(files: Program, supplied: &[SourceFile]) -> Result<Submission, Refusal> {
    Submission::of_files(files.files, supplied)
        .ok_or_else(|| Refusal::invalid("no file of the author's own is in a known language"))
}
