//! What the API takes and gives, beside the diagnosis.

use faultlens_core::{Diagnosis, Verdict};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

#[derive(Clone, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct SourceText {
    /// A relative path. The first file's extension chooses the language.
    pub path: String,
    pub text: String,
}

#[derive(Clone, Copy, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Effort {
    Quick,
    Normal,
    Deep,
}

impl From<Effort> for faultlens_engine::Effort {
    fn from(effort: Effort) -> Self {
        match effort {
            Effort::Quick => Self::Quick,
            Effort::Normal => Self::Normal,
            Effort::Deep => Self::Deep,
        }
    }
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct CheckRequest {
    /// The program, then the files that it draws in.
    pub files: Vec<SourceText>,
    /// The project of which `files` are a version.
    pub project: Option<String>,
    /// `quick` if absent.
    pub effort: Option<Effort>,
    /// If false, compile errors come sooner, with no fix.
    pub repair: Option<bool>,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct LocateRequest {
    /// The program, then the files that it draws in.
    pub files: Vec<SourceText>,
    pub tests: Vec<TestRequest>,
    /// The project of which `files` are a version. Its limits and its way of comparing outputs apply.
    pub project: Option<String>,
    /// The text of a correct solution.
    pub reference: Option<String>,
    pub effort: Option<Effort>,
    pub ranker: Option<String>,
    /// CPU time for one test.
    pub time_limit_ms: Option<f64>,
    /// Memory for one test.
    pub memory_limit_mb: Option<f64>,
    pub float_tolerance: Option<f64>,
    pub ignore_exit_code: Option<bool>,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct TestRequest {
    /// Its number, if absent.
    pub name: Option<String>,
    /// Standard input. If absent, this is the project's test of that name.
    pub input: Option<String>,
    /// If absent, it comes from the reference; with none, only a crash or a hang fails the test.
    pub expected: Option<String>,
    /// Arguments, quoted as in a shell.
    pub args: Option<String>,
}

/// One line of a streamed answer. The last is `done` or `error`.
#[derive(Serialize, ToSchema)]
#[serde(tag = "event", rename_all = "snake_case")]
pub enum LocateEvent {
    Stage { name: String },
    Tested { name: String, verdict: Verdict },
    Done { diagnosis: Box<Diagnosis>, outcome: String },
    Error { error: String },
}

#[derive(Serialize, ToSchema)]
pub struct Info {
    pub version: &'static str,
    pub languages: Vec<LanguageInfo>,
    /// The served folder's programs, then the examples.
    pub projects: Vec<ProjectName>,
    pub folder: Option<String>,
    /// Where Competitive Companion may deliver problems.
    pub companion_port: Option<u16>,
}

#[derive(Serialize, ToSchema)]
pub struct LanguageInfo {
    pub name: &'static str,
    /// Of file names, without the dot; the usual one first.
    pub extensions: Vec<&'static str>,
}

#[derive(Serialize, ToSchema)]
pub struct ProjectName {
    pub id: String,
    pub name: String,
}

/// A program that the server holds, with its tests.
#[derive(Serialize, ToSchema)]
pub struct Project {
    pub id: String,
    pub files: Vec<SourceText>,
    pub tests: Vec<StoredTest>,
    pub writable: bool,
    /// Why its tests could not be read.
    pub note: Option<String>,
}

#[derive(Serialize, ToSchema)]
pub struct StoredTest {
    pub name: String,
    pub input: String,
    pub expected: Option<String>,
    pub args: String,
    /// Whether these texts are less than the test, which is long or is not UTF-8.
    pub partial: bool,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct SaveRequest {
    pub files: Vec<SourceText>,
    /// The files as they were read. A file that has changed since is not overwritten.
    pub base: Vec<SourceText>,
}
