//! Teaches a checker's language model from correct programs.

use std::ops::ControlFlow;

use anyhow::Result;
use faultlens_core::Program;
use faultlens_model::adam::AdamSettings;
use faultlens_model::fit::{Epoch, Schedule, Step};
use faultlens_model::language::LanguageModel;

use super::Split;
use crate::check::Checker;
use crate::{Effort, Event, Progress};

/// A rarer word is read as the unknown word, which the model must also learn.
const MIN_WORD_COUNT: usize = 8;

#[derive(Clone, Copy, Debug)]
pub struct Training {
    pub schedule: Schedule,
    /// How many rehearsals the weights are fitted to.
    pub folds: usize,
}

impl Training {
    pub fn from_nothing() -> Self {
        let adam = AdamSettings { beta2: 0.99, weight_decay: 0.05, ..AdamSettings::default() };
        let schedule =
            Schedule { epochs: 30, patience: 6, batch: 16, rate: 0.01, dropout: 0.15, adam, seed: 1 };
        Self { schedule, folds: 2 }
    }

    pub fn from_a_model(effort: Effort) -> Self {
        let (epochs, folds) = match effort {
            Effort::Quick => (4, 2),
            Effort::Normal => (8, 3),
            Effort::Deep => (24, 5),
        };
        let schedule =
            Schedule { epochs, patience: 3, batch: 8, rate: 0.003, ..Self::from_nothing().schedule };
        Self { schedule, folds }
    }
}

impl Checker {
    /// How many words the model hesitates between, on average, as it reads `programs` from the left.
    pub fn perplexity(&self, programs: &[&Program]) -> f64 {
        let words = programs.iter().map(|program| self.word_ids(&self.language.tokens(program).tokens));
        self.model.loss(&words.collect::<Vec<_>>()).perplexity()
    }

    /// Goes on training the language model, and keeps the epoch that does best on the held-out programs.
    pub fn learn(
        &mut self,
        split: &Split,
        schedule: &Schedule,
        stage: &str,
        progress: &dyn Progress,
    ) -> Result<Vec<Epoch>> {
        let [learned, held_out] = [&split.learned, &split.held_out]
            .map(|programs| programs.iter().map(|program| self.language.tokens(program)).collect::<Vec<_>>());
        let words = learned.iter().flat_map(|list| &list.tokens).map(|token| &*token.word);
        let vocabulary = self.model.vocabulary().extended(words, MIN_WORD_COUNT);
        self.model = if *self.model.vocabulary() == Default::default() {
            LanguageModel::new(self.model.settings(), vocabulary, schedule.seed)
        } else {
            self.model.with_vocabulary(vocabulary)
        };
        let [learned, held_out] = [learned, held_out]
            .map(|lists| lists.iter().map(|list| self.word_ids(&list.tokens)).collect::<Vec<_>>());
        let total = Some(learned.iter().map(|words| words.len() as u64).sum());
        progress.event(Event::Stage { name: &format!("{stage}: epoch 1"), total });
        let mut done = 0;
        let epochs = self.model.train(&learned, &held_out, schedule, |step| {
            match step {
                Step::Batch(words) => progress.event(Event::Advanced(words as u64)),
                Step::Epoch(epoch) => {
                    done += 1;
                    let name = format!(
                        "{stage}: epoch {} (perplexity so far {:.3})",
                        done + 1,
                        epoch.held_out.perplexity()
                    );
                    progress.event(Event::Stage { name: &name, total });
                }
            }
            if progress.is_cancelled() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        progress.check()?;
        Ok(epochs)
    }
}
