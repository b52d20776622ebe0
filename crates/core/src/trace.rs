//! What probes see of one run. All of it survives a crash or a time-out.

use serde::{Deserialize, Serialize};

use crate::{Run, SiteId, Span};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Trace {
    pub run: Run,
    /// The sites that ran, in site order.
    pub coverage: Vec<Hits>,
    pub faults: Vec<Fault>,
    /// The site that ran last, then the calls that led to it. Long stacks keep their inner end.
    pub stack: Vec<SiteId>,
    /// The first sites run, in order. Empty unless asked for.
    pub steps: Vec<Step>,
    /// Who printed what, in order. Empty unless steps were asked for.
    pub prints: Vec<Print>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Hits {
    pub site: SiteId,
    pub count: u32,
    /// How many times a condition was true.
    pub taken: u32,
}

/// One execution of a site.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Step {
    pub site: SiteId,
    /// The earlier steps whose values it read, and for a function's header the call.
    pub sources: Vec<u32>,
    /// What it wrote last, or the outcome of a condition, as the language would show it.
    pub value: Option<String>,
}

impl Step {
    pub const MOST_SOURCES: usize = 24;
}

/// `site` printed the output from the end of the print before it up to byte `end`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Print {
    pub site: SiteId,
    pub end: u32,
    /// An index into [`Trace::steps`], unless those had run out.
    pub step: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FaultKind {
    /// A read before any write.
    Unset,
    OutOfRange,
    Overflow,
    DivisionByZero,
    /// Null, freed, or no address at all.
    BadPointer,
    /// A format that does not fit its argument.
    BadFormat,
    StackOverflow,
    /// A failed assertion, `abort`, or a fatal signal with no better name.
    Abort,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fault {
    pub kind: FaultKind,
    pub span: Span,
    /// The declaration of the variable concerned.
    pub declared: Option<Span>,
    /// In plain words, with the values involved.
    pub message: String,
}
