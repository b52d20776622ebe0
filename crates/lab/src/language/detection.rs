//! The paper's flagged words, and how many are right: its equations 14 to 16.

use std::ops::{Add, Range};

use faultlens_core::Program;
use faultlens_engine::Checker;
use faultlens_engine::check::{CANDIDATE_BELOW, INCORRECT_ABOVE};
use faultlens_model::language::{NOTHING, Questions, WordId};
use similar::{Algorithm, DiffTag, capture_diff_slices};

use crate::table::percent;

/// The model's view of one word, or of one gap.
pub struct Guess {
    at: Range<usize>,
    actual_chance: f32,
    /// The likeliest other word, and its chance.
    word: WordId,
    chance: f32,
}

impl Guess {
    pub fn is_right(&self) -> bool {
        self.actual_chance > self.chance
    }

    fn is_flagged(&self) -> bool {
        self.actual_chance < CANDIDATE_BELOW && self.chance > INCORRECT_ABOVE
    }
}

fn words(checker: &Checker, program: &Program) -> Vec<WordId> {
    checker.word_ids(&checker.language().tokens(program).tokens)
}

pub fn guesses(checker: &Checker, program: &Program, asked: Questions) -> Vec<Guess> {
    let summarize = |actual: WordId, chances: &[f32]| {
        let others = (0..).zip(chances.iter().copied()).filter(|other| other.0 != actual);
        (
            chances[usize::from(actual)],
            others.max_by(|one, other| one.1.total_cmp(&other.1)).unwrap_or_default(),
        )
    };
    let reading = checker.model().read(&[&words(checker, program)], asked, summarize).remove(0);
    let parts = [(reading.next, 1), (reading.words, 1), (reading.gaps, 0)].into_iter();
    let placed =
        parts.flat_map(|(answers, length)| (0..).map(move |start| start..start + length).zip(answers));
    placed.map(|(at, (actual_chance, (word, chance)))| Guess { at, actual_chance, word, chance }).collect()
}

/// The paper's score for a program: the highest estimated error probability of a candidate.
pub fn highest_probability(guesses: &[Guess]) -> f32 {
    guesses
        .iter()
        .filter(|guess| guess.actual_chance < CANDIDATE_BELOW)
        .map(|guess| guess.chance)
        .fold(0.0, f32::max)
}

/// The log odds of the strongest doubt, which tell 0.99 from 0.9999.
pub fn highest_odds(guesses: &[Guess]) -> f32 {
    guesses.iter().map(|guess| (guess.chance / guess.actual_chance).ln()).fold(f32::MIN, f32::max)
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Detection {
    pub flagged: usize,
    /// Flagged words that the author's fix changes.
    errors: usize,
    /// Those of them whose suggestion is the author's own word.
    corrections: usize,
}

impl Add for Detection {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            flagged: self.flagged + other.flagged,
            errors: self.errors + other.errors,
            corrections: self.corrections + other.corrections,
        }
    }
}

impl Detection {
    pub fn of(checker: &Checker, program: &Program, fixed: &Program) -> Self {
        Self::against(
            &guesses(checker, program, Questions::Best),
            &words(checker, program),
            &words(checker, fixed),
        )
    }

    fn against(guesses: &[Guess], old: &[WordId], new: &[WordId]) -> Self {
        let changes = capture_diff_slices(Algorithm::Myers, old, new);
        let changes: Vec<_> = changes
            .iter()
            .map(|change| change.as_tag_tuple())
            .filter(|change| change.0 != DiffTag::Equal)
            .collect();
        let judge = |guess: &Guess| {
            let start = guess.at.start;
            // A missing word is noticed at the word after its gap.
            let holds = |old: &Range<usize>| {
                old.contains(&start) || old.start == start || (guess.at.is_empty() && old.end == start)
            };
            let change = changes.iter().find(|change| holds(&change.1));
            let is_authors = change.is_some_and(|(_, old, written)| match guess.word {
                NOTHING => written.len() < old.len(),
                word => new.get(written.start + start - old.start) == Some(&word),
            });
            Self { flagged: 1, errors: change.is_some().into(), corrections: is_authors.into() }
        };
        guesses.iter().filter(|guess| guess.is_flagged()).map(judge).fold(Self::default(), Self::add)
    }

    /// EDA, EPA and MA.
    pub fn cell(self) -> String {
        let shares = [(self.errors, 1), (self.corrections, 1), (self.errors + self.corrections, 2)];
        shares.map(|(part, times)| percent(part, times * self.flagged).replace('%', "")).join(" / ")
    }
}

#[test]
fn a_flag_counts_only_where_the_author_made_a_change() {
    let flag = |at, word| Guess { at, actual_chance: 0.01, word, chance: 0.95 };
    let guesses = [flag(1..2, 9), flag(1..2, 8), flag(3..4, 9), Guess { chance: 0.5, ..flag(0..1, 9) }];
    let detection = Detection::against(&guesses, &[3, 4, 5, 6], &[3, 9, 5, 6]);
    assert_eq!(detection.cell(), "66.7 / 33.3 / 50.0");
}
