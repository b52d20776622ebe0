//! What the model would rather see at each word and gap of a program.

use std::ops::Range;

use faultlens_core::{Program, Replacement};
use faultlens_lang::{Token, TokenKind, TokenList};
use faultlens_model::language::{NOTHING, Questions, WordId};

use super::Checker;

const MOST_ALTERNATIVES: usize = 10;

#[derive(Clone, Debug)]
pub(super) struct Doubt {
    /// One token, or the empty range of a gap.
    pub at: Range<usize>,
    /// In nats.
    pub surprise: f32,
    /// Other words with their chances, the likeliest first. [`NOTHING`] stands for a deletion.
    pub alternatives: Vec<(WordId, f32)>,
}

/// An alternative that can be written in its place.
#[derive(Clone, Debug)]
pub(super) struct Change<'a> {
    /// Absent for a deletion.
    pub word: Option<&'a str>,
    pub replacement: Replacement,
    pub chance: f32,
    /// How much likelier it makes the program, in nats.
    pub gain: f32,
}

impl Checker {
    /// In the order of the text, for the tokens `within`. No alternative is less likely than `least`.
    pub(super) fn doubts(
        &self,
        list: &TokenList,
        within: Range<usize>,
        asked: Questions,
        least: f32,
    ) -> Vec<Doubt> {
        let words = self.word_ids(&list.tokens[within.clone()]);
        let summarize = |actual: WordId, chances: &[f32]| {
            let mut alternatives = Vec::new();
            // Most places leave no room for doubt.
            if 1.0 - chances[usize::from(actual)] >= least {
                let all = (0..).zip(chances.iter().copied()).skip(NOTHING.into());
                alternatives.extend(all.filter(|&(word, chance)| chance >= least && word != actual));
                alternatives.sort_by(|one, other| other.1.total_cmp(&one.1));
                alternatives.truncate(MOST_ALTERNATIVES);
            }
            (-chances[usize::from(actual)].ln(), alternatives)
        };
        let reading = self.model.read(&[&words], asked, summarize).remove(0);
        let of_words = if reading.gaps.is_empty() { reading.next } else { reading.words };
        let place = |length: usize| {
            move |(start, (surprise, alternatives))| Doubt {
                at: start..start + length,
                surprise,
                alternatives,
            }
        };
        let mut doubts: Vec<_> = (within.start..)
            .zip(reading.gaps)
            .map(place(0))
            .chain(within.zip(of_words).map(place(1)))
            .collect();
        doubts.sort_by_key(|doubt| (doubt.at.start, doubt.at.end));
        doubts
    }

    /// The alternatives of `doubt` that can be spelled, the likeliest first.
    pub(super) fn changes<'a>(
        &'a self,
        program: &Program,
        list: &TokenList,
        doubt: &Doubt,
    ) -> impl Iterator<Item = Change<'a>> {
        doubt.alternatives.iter().filter_map(move |&(id, chance)| {
            let word = (id != NOTHING).then(|| self.model.vocabulary().word(id));
            let replacement = self.language.spell(program, list, doubt.at.clone(), word)?;
            Some(Change { word, replacement, chance, gain: chance.ln() + doubt.surprise })
        })
    }
}

/// A word without its number, so that what is learned of `int3` holds for `int4`.
pub(super) fn sort_of(word: &str) -> &str {
    word.trim_end_matches(|character: char| character.is_ascii_digit())
}

/// The broad class of a token that weights are learned for.
pub(super) fn class_of(token: &Token) -> &str {
    match token.kind {
        TokenKind::Keyword | TokenKind::Symbol | TokenKind::Stray => &token.word,
        TokenKind::Name if token.word == faultlens_lang::UNDECLARED => &token.word,
        TokenKind::Name => "<name>",
        TokenKind::Library => "<library>",
        TokenKind::Number => "<number>",
        TokenKind::Text => "<text>",
        TokenKind::OpenQuote | TokenKind::CloseQuote => "<quote>",
        TokenKind::Directive => "<directive>",
    }
}
