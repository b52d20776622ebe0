//! Teaches a checker: first its language model, then the weights that turn its answers into decisions.
//!
//! A model is too sure of the programs that it learned from. So the weights are fitted to rehearsals:
//! models that each learned from part of the corpus, judging the rest.

mod corpus;
mod judging;
mod planting;
mod repairing;
mod training;

use anyhow::Result;
use faultlens_model::fit::Epoch;

pub use self::corpus::{Corpus, Mistake, Split};
pub use self::judging::Rehearsed;
pub use self::planting::Planted;
pub use self::training::Training;
use super::Checker;
use crate::{Compiler, Event, Progress};

/// With fewer different correct programs, nothing can be learned about false alarms.
const LEAST_TO_CALIBRATE: usize = 16;

pub struct Rehearsal {
    pub checker: Checker,
    /// The programs that it did not learn from.
    pub unseen: Corpus,
}

/// How training went.
pub struct Trained {
    /// How many different correct programs there were.
    pub programs: usize,
    pub epochs: Vec<Epoch>,
    /// On the held-out programs.
    pub perplexity_before: f64,
    pub perplexity_after: f64,
    /// Empty if there were too few programs to calibrate.
    pub verdicts: Vec<Rehearsed>,
}

impl Checker {
    /// Learns all that `corpus` has to teach, starting from what this checker knows.
    pub fn train(
        &mut self,
        corpus: &Corpus,
        training: &Training,
        compiler: Option<&Compiler>,
        progress: &dyn Progress,
    ) -> Result<Trained> {
        let split = Split::new(self.language, &corpus.correct)?;
        let (programs, perplexity_before) =
            (split.learned.len() + split.held_out.len(), self.perplexity(&split.held_out));
        let rehearsals = if programs >= LEAST_TO_CALIBRATE {
            self.rehearse(corpus, training, progress)?
        } else {
            Vec::new()
        };
        let epochs = self.learn(&split, &training.schedule, "learning", progress)?;
        let verdicts = self.calibrate(&rehearsals, compiler, progress)?;
        Ok(Trained {
            programs,
            epochs,
            perplexity_before,
            perplexity_after: self.perplexity(&split.held_out),
            verdicts,
        })
    }

    pub fn rehearse(
        &self,
        corpus: &Corpus,
        training: &Training,
        progress: &dyn Progress,
    ) -> Result<Vec<Rehearsal>> {
        let rehearse = |((seen, unseen), number): ((Vec<_>, Corpus), usize)| {
            let (mut checker, stage) = (self.clone(), format!("rehearsal {number} of {}", training.folds));
            checker.learn(&Split::new(self.language, &seen)?, &training.schedule, &stage, progress)?;
            Ok(Rehearsal { checker, unseen })
        };
        corpus.folds(self.language, training.folds).into_iter().zip(1..).map(rehearse).collect()
    }

    /// Fits the weights to the rehearsals. What they have no examples of stays as it is.
    pub fn calibrate(
        &mut self,
        rehearsals: &[Rehearsal],
        compiler: Option<&Compiler>,
        progress: &dyn Progress,
    ) -> Result<Vec<Rehearsed>> {
        if rehearsals.is_empty() {
            return Ok(Vec::new());
        }
        let mut tuning = self.tuning().clone();
        progress.event(Event::Stage { name: "calibrating the verdict", total: None });
        let verdicts = judging::fit(&mut tuning, rehearsals, compiler, progress)?;
        if let Some(compiler) = compiler {
            repairing::fit(&mut tuning.repairs, rehearsals, compiler, progress)?;
        }
        self.set_tuning(tuning);
        Ok(verdicts)
    }
}
