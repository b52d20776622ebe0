//! What faultlens knows about each language. Knows nothing of how processes start, or of ranking.

#![forbid(unsafe_code)]

/// Joins bytes and strings.
macro_rules! cat {
    ($($part:expr),*) => { bstr::BString::from([$(AsRef::<[u8]>::as_ref(&$part)),*].concat()) };
}

mod answers;
mod c;
mod classes;
mod editing;
mod edits;
mod java;
mod lexing;
mod marks;
mod mending;
mod probing;
mod projects;
mod python;
mod recipe;
mod simulator;
mod spelling;
mod syntax;
mod tokens;
mod toolchain;
mod weave;

use std::path::Path;

use faultlens_core::{Outline, Program, Span};

pub use answers::Answers;
pub use classes::Class;
pub use edits::{Clues, Edits, GAP, Hole, Piece, Term, forced_outcome, is_assertion};
pub use marks::{Mark, marks_of};
pub use mending::{CALLED_FOR, Mend, Mending, respelling, spelling_distance};
pub use probing::{Costs, Fate, Flow, Legend, Place, Probed, Probing, Switched, Variable, Variant};
pub use projects::{Assembler, Inventory, Projects, Runner, Tools, Workplace};
pub use recipe::Recipe;
pub use simulator::{Flip, Luck, SIMULATOR_STACK, Sample, Setting, Simulation, Simulator};
pub use tokens::{Binding, Token, TokenKind, TokenList, Tokens, UNDECLARED};
pub use toolchain::{EXECUTABLE, Goal, Launch, Library, Needs, ResolvedFlags, Setup, Toolchain};

/// A language is the sum of a few narrow jobs, each a trait with a file of its own.
pub trait Language: Sync + Toolchain + Simulation + Edits + Tokens + Mending + Probing {
    fn name(&self) -> &'static str;
    fn extensions(&self) -> &'static [&'static str];

    /// Whether `path` is one of its files, by the extension.
    fn owns(&self, path: &Path) -> bool {
        language_of(path).is_some_and(|its| its.name() == self.name())
    }

    /// Never fails: text that does not parse has fewer sites.
    fn outline(&self, program: &Program) -> Outline;

    /// In the order of the text. A structure counts as one only if it has methods.
    fn classes(&self, program: &Program) -> Vec<Class>;

    /// `None` if only its one-file programs can be run.
    fn projects(&self) -> Option<&dyn Projects> {
        None
    }

    /// What the ranker counts in the text, in no set order.
    fn marks(&self, program: &Program, outline: &Outline) -> Vec<(Span, Mark)> {
        marks_of(program, outline, &self.tokens(program))
    }
}

pub const LANGUAGES: &[&dyn Language] = &[&c::Dialect::C, &c::Dialect::Cpp, &python::Python, &java::Java];

/// The language of a file, by its extension.
pub fn language_of(path: &Path) -> Option<&'static dyn Language> {
    let extension = path.extension()?.to_str()?;
    LANGUAGES.iter().copied().find(|language| language.extensions().contains(&extension))
}
