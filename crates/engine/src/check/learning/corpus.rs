//! The programs that a checker learns from, and fair ways to part them.

use anyhow::{Result, ensure};
use faultlens_core::Program;
use faultlens_lang::{Language, TokenList};
use faultlens_model::random::Random;
use rustc_hash::FxHashSet;

/// One program in this many is held out.
const HELD_OUT: usize = 8;
/// How much of a program's opening decides its side of a split.
const OPENING_BYTES: usize = 120;

#[derive(Clone, Debug, Default)]
pub struct Corpus {
    pub correct: Vec<Program>,
    /// Programs that compile, and are wrong.
    pub incorrect: Vec<Mistake>,
    /// Programs that do not compile.
    pub broken: Vec<Mistake>,
    /// Whether all solve one problem, so that a phrase can be right or wrong in itself.
    pub is_one_problem: bool,
}

#[derive(Clone, Debug)]
pub struct Mistake {
    pub program: Program,
    /// The faulty lines of its first file, if they are known.
    pub lines: Vec<u32>,
    /// The author's own fix.
    pub fixed: Option<Program>,
}

impl Mistake {
    pub fn unexplained(program: Program) -> Self {
        Self { program, lines: Vec::new(), fixed: None }
    }
}

/// An order that looks random, but keeps together programs that open alike, as one author's attempts do.
type Key = (u64, u64);

fn key(program: &Program, list: &TokenList) -> Key {
    let text = list
        .tokens
        .first()
        .map_or(&[][..], |first| &program.file(first.span).text[first.span.start as usize..]);
    let hash = |length| {
        let bytes = text.iter().filter(|&&byte| byte != b'\r' && byte.is_ascii()).take(length);
        bytes.fold(0, |key, &byte| Random::new(key ^ u64::from(byte)).bits())
    };
    (hash(OPENING_BYTES), hash(usize::MAX))
}

/// The programs that differ in their words, in the order of their keys.
fn distinct<'a>(language: &dyn Language, programs: &'a [Program]) -> Vec<(Key, &'a Program)> {
    let (mut seen, mut keyed) = (FxHashSet::default(), Vec::new());
    for program in programs {
        let list = language.tokens(program);
        let key = key(program, &list);
        if !list.tokens.is_empty()
            && seen.insert(list.tokens.into_iter().map(|token| token.word).collect::<Vec<_>>())
        {
            keyed.push((key, program));
        }
    }
    keyed.sort_by_key(|&(key, _)| key);
    keyed
}

/// Correct programs without repeats: those to learn from, and those that say when to stop.
pub struct Split<'a> {
    pub learned: Vec<&'a Program>,
    pub held_out: Vec<&'a Program>,
}

impl<'a> Split<'a> {
    pub fn new(language: &dyn Language, programs: &'a [Program]) -> Result<Self> {
        let mut held_out: Vec<_> =
            distinct(language, programs).into_iter().map(|(_, program)| program).collect();
        ensure!(held_out.len() >= 2, "training needs at least two different {} programs", language.name());
        let learned = held_out.split_off(held_out.len().div_ceil(HELD_OUT));
        Ok(Self { learned, held_out })
    }
}

impl Corpus {
    /// For each of `count` parts: the correct programs of the others, and the part itself.
    pub fn folds(&self, language: &dyn Language, count: usize) -> Vec<(Vec<Program>, Corpus)> {
        let correct = distinct(language, &self.correct);
        let fold_at = |rank: usize| (rank * count / correct.len().max(1)).min(count - 1);
        // A mistake goes with its fix, which no model that judges it may have seen.
        let fold_of = |mistake: &Mistake| {
            let program = mistake.fixed.as_ref().unwrap_or(&mistake.program);
            let key = key(program, &language.tokens(program));
            fold_at(correct.partition_point(|known| known.0 < key))
        };
        let mut folds =
            vec![(Vec::new(), Corpus { is_one_problem: self.is_one_problem, ..Corpus::default() }); count];
        for (rank, &(_, program)) in correct.iter().enumerate() {
            for (fold, (seen, unseen)) in folds.iter_mut().enumerate() {
                if fold == fold_at(rank) { &mut unseen.correct } else { seen }.push(program.clone());
            }
        }
        self.incorrect.iter().for_each(|mistake| folds[fold_of(mistake)].1.incorrect.push(mistake.clone()));
        self.broken.iter().for_each(|mistake| folds[fold_of(mistake)].1.broken.push(mistake.clone()));
        folds
    }
}
