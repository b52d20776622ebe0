//! Tries the likeliest change first, and goes on from any that gets the compiler further.

use anyhow::Result;
use faultlens_core::{LineIndex, Program, Replacement, Span, compose, span_before};

use super::{Repairs, Scene, ranking};
use crate::Effort;
use crate::check::Checker;
use crate::check::compiling::{Compiling, Messages};
use crate::check::diagnose::MAX_TOKENS;

/// The most errors that one repair mends.
const MAX_STEPS: usize = 12;
const MOST_REPAIRS: usize = 4;
/// What is left of a change's chance if it brings a warning to its line.
const WARNED: f32 = 0.3;
/// The same if it leads to an error that the compiler had not reported before.
const NEW_ERROR: f32 = 0.1;

/// A change that deletes more tokens than this is a last resort, since it throws the author's work away.
const LONG_DELETION: usize = 8;
const LAST_RESORT: f32 = 0.001;

/// How long a search goes on.
#[derive(Clone, Copy)]
pub struct Patience {
    /// Runs of the compiler. Each error that is mended earns a few more.
    compiles: usize,
    /// With a repair in hand, a change is tried only if it has this share of that repair's chance.
    rival: f32,
}

impl Patience {
    pub const NONE: Self = Self { compiles: 0, rival: 1.0 };

    pub fn for_one_repair(effort: Effort) -> Self {
        let compiles = match effort {
            Effort::Quick => 5,
            Effort::Normal => 16,
            Effort::Deep => 80,
        };
        Self { compiles, rival: 1.0 }
    }

    pub fn for_several_repairs(effort: Effort) -> Self {
        Self { rival: 0.03, ..Self::for_one_repair(effort) }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Outcome {
    Untried,
    Useless,
    /// The compiler gets further.
    Helps,
    Compiles,
}

/// A change to the original program: one step more than its parent's.
pub(super) struct Trial {
    pub replacements: Vec<Replacement>,
    /// Where its last step lies in the original.
    pub span: Span,
    pub chance: f32,
    pub outcome: Outcome,
    pub parent: Option<usize>,
    steps: usize,
    is_last_resort: bool,
    /// With their places in the original. Known once it is tried.
    messages: Messages,
}

impl Trial {
    /// How much it deserves to be tried, and offered.
    pub fn merit(&self) -> f32 {
        self.chance * if self.is_last_resort { LAST_RESORT } else { 1.0 }
    }
}

fn in_original(mut messages: Messages, replacements: &[Replacement]) -> Messages {
    for message in messages.errors.iter_mut().chain(&mut messages.warnings) {
        message.span = message.span.map(|span| span_before(span, replacements));
    }
    messages
}

fn gets_further(before: &Messages, after: &Messages, change: Span) -> bool {
    let (old, new) = (&before.errors[0], &after.errors[0]);
    let is_later = old.span.zip(new.span).is_some_and(|(old, new)| {
        old.file == new.file && new.start >= old.end.max(change.end) && new.start > old.start
    });
    let is_same = old.span == new.span && old.text == new.text;
    !is_same && (is_later || after.errors.len() < before.errors.len() || after.is_from_linking)
}

impl Checker {
    pub(in crate::check) fn search(
        &self,
        program: &Program,
        messages: Messages,
        compiling: Compiling,
        patience: Patience,
    ) -> Result<Repairs> {
        let index = LineIndex::new(program);
        let mut trials = Vec::new();
        if patience.compiles > 0 && self.language.tokens(program).tokens.len() <= MAX_TOKENS {
            self.expand(program, &messages, None, &mut trials);
        }
        let (mut left, mut deepest, mut found) = (patience.compiles, 0, Vec::<f32>::new());
        while left > 0 && found.len() < MOST_REPAIRS {
            // The last run goes to a last resort, if nothing else has worked.
            let merit =
                |trial: &Trial| if left == 1 && found.is_empty() { trial.chance } else { trial.merit() };
            let untried =
                trials.iter().enumerate().rev().filter(|(_, trial)| trial.outcome == Outcome::Untried);
            let Some((number, trial)) = untried.max_by(|one, other| merit(one.1).total_cmp(&merit(other.1)))
            else {
                break;
            };
            if found.iter().any(|best| trial.merit() < best * patience.rival) {
                break;
            }
            left -= 1;
            let raw = compiling.messages(&program.edited(&trial.replacements))?;
            let after = in_original(raw.clone(), &trial.replacements);
            let before = trial.parent.map_or(&messages, |parent| &trials[parent].messages);
            let line = |span: Option<Span>| span.map(|span| index.line(span));
            let is_warned = after.warnings.iter().any(|new| {
                line(new.span) == line(Some(trial.span))
                    && !before
                        .warnings
                        .iter()
                        .any(|old| old.code == new.code && line(old.span) == line(new.span))
            });
            let (outcome, factor) = match after.errors.first() {
                None => (Outcome::Compiles, 1.0),
                Some(_) if !gets_further(before, &after, trial.span) => (Outcome::Useless, 1.0),
                Some(new)
                    if after.is_from_linking || before.errors.iter().any(|old| old.span == new.span) =>
                {
                    (Outcome::Helps, 1.0)
                }
                // A parser that has lost its way may stay silent about a later line, but not about the next word.
                Some(new) if line(new.span) != line(before.errors[0].span) => {
                    (Outcome::Helps, NEW_ERROR.sqrt())
                }
                Some(_) => (Outcome::Helps, NEW_ERROR),
            };
            let trial = &mut trials[number];
            trial.chance *= factor * if is_warned { WARNED } else { 1.0 };
            (trial.outcome, trial.messages) = (outcome, after);
            if outcome == Outcome::Compiles {
                found.push(trial.merit());
            } else if outcome == Outcome::Helps && trial.steps < MAX_STEPS {
                if trial.steps > deepest {
                    (deepest, left) = (trial.steps, left + patience.compiles / 4 + 1);
                }
                self.expand(program, &raw, Some(number), &mut trials);
            }
        }
        Ok(ranking::conclude(program, &index, &messages.errors, &trials))
    }

    /// Adds the trials that follow `parent`, whose program got `messages`.
    fn expand(&self, program: &Program, messages: &Messages, parent: Option<usize>, trials: &mut Vec<Trial>) {
        let Some(error) = messages.errors.first() else { return };
        let (done, chance, steps) = parent.map_or((Vec::new(), 1.0, 0), |parent| {
            let Trial { replacements, chance, steps, .. } = &trials[parent];
            (replacements.clone(), *chance, *steps)
        });
        let edited = program.edited(&done);
        let scene = Scene::new(self, &edited, error);
        for proposal in scene.sifted(&self.tuning().repairs) {
            let replacements = compose(program, &done, &proposal.replacements);
            if !replacements.is_empty() && trials.iter().all(|trial| trial.replacements != replacements) {
                trials.push(Trial {
                    replacements,
                    span: span_before(proposal.replacements[0].span, &done),
                    chance: chance * proposal.chance,
                    outcome: Outcome::Untried,
                    parent,
                    steps: steps + 1,
                    is_last_resort: parent.is_some_and(|parent| trials[parent].is_last_resort)
                        || scene.deleted(&proposal.replacements) > LONG_DELETION,
                    messages: Messages::default(),
                });
            }
        }
    }
}
