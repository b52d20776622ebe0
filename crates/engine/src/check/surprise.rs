//! The model's plain answers, for callers that weigh them with other evidence.

use faultlens_core::{Program, Replacement, Span};
use faultlens_model::language::Questions;

use super::Checker;

/// A less likely word is not worth suggesting.
const LEAST_CHANCE: f32 = 0.02;

#[derive(Clone, Debug, PartialEq)]
pub struct Surprise {
    /// A token, or the empty span where one seems to be missing.
    pub span: Span,
    /// Minus the natural log of the chance of what stands there.
    pub nats: f32,
    /// The likeliest first.
    pub suggestions: Vec<Suggestion>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Suggestion {
    pub replacement: Replacement,
    /// The chance that this is what belongs there.
    pub chance: f32,
    /// How much likelier it makes the program, in nats; negative if less likely.
    pub gain: f32,
}

impl Checker {
    /// Every token in order, and between them each gap for which there is a suggestion.
    pub fn surprises(&self, program: &Program) -> Vec<Surprise> {
        let list = self.language.tokens(program);
        let doubts = self.doubts(&list, 0..list.tokens.len(), Questions::Best, LEAST_CHANCE);
        let surprises = doubts.iter().filter_map(|doubt| {
            let suggestions: Vec<_> = self
                .changes(program, &list, doubt)
                .map(|change| Suggestion {
                    replacement: change.replacement,
                    chance: change.chance,
                    gain: change.gain,
                })
                .collect();
            let span = match &list.tokens[doubt.at.clone()] {
                [token] => token.span,
                _ => suggestions.first()?.replacement.span,
            };
            Some(Surprise { span, nats: doubt.surprise, suggestions })
        });
        surprises.collect()
    }

    /// The natural log of each program's chance. Of two versions of a program, the more natural scores higher.
    pub fn log_likelihoods(&self, programs: &[Program]) -> Vec<f32> {
        let words: Vec<_> =
            programs.iter().map(|program| self.word_ids(&self.language.tokens(program).tokens)).collect();
        let readings =
            self.model.surprises(&words.iter().map(Vec::as_slice).collect::<Vec<_>>(), Questions::Next);
        readings.iter().map(|reading| -reading.next.iter().sum::<f32>()).collect()
    }
}
