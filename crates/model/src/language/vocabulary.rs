//! The words that a model knows.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::recurrent::WordId;

/// Stands before and after every sequence.
pub const BOUNDARY: WordId = 0;
pub const UNKNOWN: WordId = 1;
/// The answer for a place where no word belongs.
pub const NOTHING: WordId = 2;

/// Every prediction costs time for each word, so only the commonest are kept.
pub(super) const MAX_WORDS: usize = 2048;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "Vec<String>", into = "Vec<String>")]
pub struct Vocabulary {
    words: Vec<String>,
    ids: FxHashMap<String, WordId>,
}

impl From<Vec<String>> for Vocabulary {
    fn from(words: Vec<String>) -> Self {
        Self { ids: words.iter().cloned().zip(0..=WordId::MAX).collect(), words }
    }
}

impl From<Vocabulary> for Vec<String> {
    fn from(vocabulary: Vocabulary) -> Self {
        vocabulary.words
    }
}

impl Default for Vocabulary {
    fn default() -> Self {
        ["<boundary>", "<unknown>", "<nothing>"].map(String::from).to_vec().into()
    }
}

impl Vocabulary {
    /// This vocabulary, then the new words that `text` uses at least `min_count` times.
    pub fn extended<'a>(&self, text: impl Iterator<Item = &'a str>, min_count: usize) -> Self {
        let mut counts = BTreeMap::new();
        text.filter(|word| !self.ids.contains_key(*word))
            .for_each(|word| *counts.entry(word).or_insert(0) += 1);
        let mut new: Vec<_> = counts.into_iter().filter(|&(_, count)| count >= min_count).collect();
        new.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        let words = self.words.iter().cloned().chain(new.into_iter().map(|(word, _)| word.to_owned()));
        words.take(MAX_WORDS).collect::<Vec<_>>().into()
    }

    pub fn size(&self) -> usize {
        self.words.len()
    }

    pub fn id(&self, word: &str) -> WordId {
        self.ids.get(word).copied().unwrap_or(UNKNOWN)
    }

    pub fn word(&self, id: WordId) -> &str {
        &self.words[usize::from(id)]
    }
}
