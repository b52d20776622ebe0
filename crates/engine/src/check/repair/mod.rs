//! Mends a program that does not compile: the model proposes, and the compiler confirms.

mod proposals;
mod ranking;
mod scene;
mod search;
mod shape;
mod sifting;

use anyhow::Result;
use faultlens_core::{CompilerMessage, Program, Replacement, Suspect};

pub(super) use self::scene::Scene;
pub(super) use self::search::Patience;
pub(super) use self::sifting::STAGES;
use super::Checker;
use super::compiling::{Compiling, Messages};
use crate::{Compiler, Effort, Progress};

#[derive(Clone, Debug, Default)]
pub struct Repairs {
    /// The lines that may need a change, best first. Never empty.
    pub ranking: Vec<Suspect>,
    /// Each makes the program compile. The likeliest to be what the author meant comes first, but long deletions last.
    pub repairs: Vec<Repair>,
    /// If there is no repair: a change that mends the first of the errors.
    pub partial: Option<Vec<Replacement>>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Repair {
    pub replacements: Vec<Replacement>,
    /// The chance that it is what the author meant.
    pub chance: f32,
}

impl Checker {
    /// Repairs for a program whose plain build failed with `messages`. A plain build confirms each.
    pub fn repair(
        &self,
        program: &Program,
        messages: &[CompilerMessage],
        compiler: &Compiler,
        effort: Effort,
        progress: &dyn Progress,
    ) -> Result<Repairs> {
        let compiling = Compiling { compiler, is_whole: true, progress };
        self.search(
            program,
            Messages::new(messages.to_vec(), false),
            compiling,
            Patience::for_several_repairs(effort),
        )
    }
}
