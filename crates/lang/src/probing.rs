//! How a program becomes a server that runs it many times, traced or with an edit switched on.
//!
//! `docs/probes.md` describes what the server and the engine say to each other.

use std::path::Path;

use faultlens_core::{Edit, Outline, Program, Span};

use crate::{Launch, Library, Luck, Setup};

pub trait Probing {
    /// The server and whatever probes call.
    fn runtime(&self, compiler: &Path) -> Library;

    /// `program` with every probe but those in `lost`. A probe's number is that of its place in the legend.
    fn with_probes(&self, program: &Program, outline: &Outline, lost: &[usize]) -> (Probed, Legend);

    /// `program`, counting its steps, with edit `n` made whenever the server is asked for `n + 1`.
    fn with_switches(&self, program: &Program, edits: &[&Edit]) -> Switched;

    /// The same for edits whose fate is [`Fate::Alone`], where whole copies of `program` can share a build.
    fn bundled(&self, _program: &Program, _edits: &[&Edit]) -> Option<Switched> {
        None
    }

    /// As [`crate::Toolchain::arguments`], for a probed program. With no lists, nothing is compiled.
    fn server_arguments(&self, setup: &Setup, runtime: &Path, variant: Variant) -> Vec<Vec<String>>;

    /// How to start the server that was built in the folder `built`.
    fn server(&self, setup: &Setup, runtime: &Path, built: &Path) -> Launch;

    fn costs(&self, program: &Program) -> Costs;

    /// Whether a program can go on after a run-time fault, and so pass a test by [`Luck`].
    fn has_undefined_behaviour(&self) -> bool {
        false
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Variant {
    pub is_traced: bool,
    pub luck: Luck,
}

#[derive(Clone, Debug)]
pub struct Probed {
    /// The same files in the same order, and perhaps more after them.
    pub program: Program,
    /// Where the text of each probe or edit lies in `program`, so that a compiler's error can be blamed on it.
    pub parts: Vec<(Span, usize)>,
}

#[derive(Clone, Debug)]
pub struct Switched {
    pub probed: Probed,
    /// One for each edit.
    pub fates: Vec<Fate>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    Switched,
    /// It needs a build of its own.
    Alone,
    /// It is not worth a build.
    Invalid,
}

/// What the numbers in a server's trace mean.
#[derive(Clone, Debug, Default)]
pub struct Legend {
    /// What a fault can name: each site of the outline, then any smaller things.
    pub places: Vec<Place>,
    /// One for each site.
    pub flows: Vec<Flow>,
}

#[derive(Clone, Copy, Debug)]
pub struct Place {
    pub span: Span,
    /// The declaration of the variable concerned.
    pub declared: Option<Span>,
}

/// The variables that a site uses. A function's header writes its parameters.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Flow {
    pub reads: Vec<Variable>,
    pub writes: Vec<Variable>,
    /// Changed in part, as by `a[i] = x`: both read and written, and if a parameter, the caller sees it.
    pub updates: Vec<Variable>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Variable {
    /// Any text that tells it from the others.
    pub name: String,
    /// Whether each call has one of its own.
    pub is_local: bool,
}

/// Rough CPU times in microseconds. They only divide the effort, so they need not fit the machine.
#[derive(Clone, Copy, Debug)]
pub struct Costs {
    /// Building and starting a server with no edits.
    pub build: u64,
    /// One more switched edit.
    pub edit: u64,
    /// Starting one run.
    pub run: u64,
    pub million_steps: u64,
}
