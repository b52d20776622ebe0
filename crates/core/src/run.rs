//! What goes into one run of a program, and what comes out.

use bstr::BString;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Accepted,
    WrongAnswer,
    RuntimeError,
    TimeLimit,
    MemoryLimit,
    OutputLimit,
    CompileError,
    /// From `check`, which runs nothing.
    Correct,
    /// From `check`, which runs nothing.
    Incorrect,
}

impl Verdict {
    pub fn is_good(self) -> bool {
        matches!(self, Self::Accepted | Self::Correct)
    }
}

/// All that a program may see of a test.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Input {
    pub stdin: BString,
    pub args: Vec<BString>,
    /// Relative paths in the working folder, with their contents.
    pub files: Vec<(String, BString)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum End {
    Exit(i32),
    Signal(i32),
    /// Past the limit on time, or on steps.
    TimeLimit,
    MemoryLimit,
    OutputLimit,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Run {
    pub end: End,
    pub output: BString,
    /// Sites run; 0 where they are not counted.
    pub steps: u64,
    /// How many different run-time faults were seen; 0 where they are not looked for.
    pub faults: u32,
}

/// Where a run under probes is stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Caps {
    pub steps: u64,
    pub output: usize,
}
