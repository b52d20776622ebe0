//! Running a program inside this process, which is a hundred times cheaper than building it.

use bstr::BString;
use faultlens_core::{Caps, Input, Outline, Program, Replacement, Run, Span, Trace};

/// The stack that a thread needs to use a [`Simulator`].
pub const SIMULATOR_STACK: usize = 96 << 20;

pub trait Simulation {
    fn simulator(&self) -> Option<Box<dyn Simulator>> {
        None
    }
}

/// What a run does where the language leaves the result open.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Luck {
    /// Unwritten memory holds zeros, and arrays stretch a little past their ends.
    Good,
    /// Unwritten memory holds rubbish, and a write past the end of an array is fatal.
    Bad,
}

#[derive(Clone, Copy, Debug)]
pub struct Setting<'a> {
    pub input: &'a Input,
    pub caps: Caps,
    pub luck: Luck,
}

/// One evaluation of a watched expression.
#[derive(Clone, Debug, PartialEq)]
pub struct Sample {
    pub value: f64,
    /// The value of each term just afterwards; NaN where reading it would be a fault.
    pub terms: Vec<f64>,
}

/// Which evaluations of a watched condition, counted from 0, give the opposite outcome.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flip {
    None,
    One(usize),
    All,
}

/// The simulated program touches nothing outside the simulator, and its steps, memory and output are capped.
pub trait Simulator: Send {
    /// Readies `program` with `replacements` for the runs that follow. The error says what is not understood.
    fn load(&mut self, program: &Program, replacements: &[Replacement]) -> Result<(), &'static str>;

    /// Readies `program` so that each evaluation of `expression` is sampled, along with `terms`.
    fn load_watched(
        &mut self,
        program: &Program,
        expression: Span,
        terms: &[BString],
    ) -> Result<(), &'static str>;

    fn run(&mut self, setting: Setting) -> &Run;

    /// A run of the watched program, with its first `samples` samples and the number of evaluations.
    fn watch(&mut self, setting: Setting, flip: Flip, samples: usize) -> (&Run, Vec<Sample>, usize);

    /// A run of `program`, which was loaded with no replacements, with at most `steps` of its steps.
    fn trace(&mut self, setting: Setting, program: &Program, outline: &Outline, steps: usize) -> Trace;
}
