//! What holds in all of a suite's inputs, and so is taken to be a rule of the problem.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use bstr::{BString, ByteSlice};

use super::grammar::{Grammar, Slot, TAIL};
use super::parser::{List, Parsed, Word};
use super::splicing::number;

/// Only so many inputs, and so many bytes of them, are studied.
const MOST_INPUTS: usize = 200;
const MOST_BYTES: usize = 4 << 20;
const MOST_SAMPLES: usize = 500;
/// An order seen fewer times than this is put down to chance.
const CONVINCING: usize = 3;

pub struct Shape {
    grammar: Grammar,
    pub slots: BTreeMap<Slot, Values>,
    lengths: BTreeMap<(usize, &'static str), RangeInclusive<usize>>,
    rules: BTreeSet<Rule>,
    /// The last line of every input, which is how some problems mark the end.
    ending: Option<BString>,
}

#[derive(Default)]
pub struct Values {
    /// Distinct words.
    pub samples: Vec<BString>,
    pub occurrences: usize,
    /// `None` unless all are numbers.
    pub range: Option<RangeInclusive<f64>>,
    has_words: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Rule {
    /// Between the latest numbers in two slots, or for one slot, between neighbours.
    AtMost(Slot, Slot),
    Falling(Slot),
    Differ(Slot, Slot),
    /// No two items of a list are the same.
    Distinct((usize, &'static str)),
}

/// How much of a [`Shape`] an input must keep.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Strictness {
    /// Only its layout, since a validator knows the rest.
    Layout,
    /// All but the least lengths of lists.
    Shorter,
    Whole,
}

impl Shape {
    /// The first of `texts` is always studied.
    pub fn of(texts: &[&[u8]]) -> Self {
        let (mut bytes, mut known) = (0, BTreeSet::new());
        let texts: Vec<&[u8]> =
            texts.iter().copied().filter(|text| known.insert(text.trim_ascii_end())).collect();
        let fits = |(at, text): &(usize, &[u8])| {
            bytes += text.len();
            *at == 0 || bytes < MOST_BYTES && !text.trim_ascii().is_empty()
        };
        let texts: Vec<&[u8]> =
            texts.iter().copied().enumerate().filter(fits).map(|(_, text)| text).take(MOST_INPUTS).collect();
        fn last_line(text: &[u8]) -> Option<&[u8]> {
            text.trim_ascii_end().rsplit_once_str("\n").map(|(_, last)| last)
        }
        let ending = texts.first().and_then(|text| last_line(text));
        let ending = ending.filter(|&last| {
            let is_usual = last.fields().all(|word| word == b"0" || word == b"-1");
            (texts.len() > 1 || is_usual) && texts.iter().all(|text| last_line(text) == Some(last))
        });
        let (grammar, ending) = (Grammar::of(&texts), ending.map(Into::into));
        let mut shape = Self {
            grammar,
            slots: BTreeMap::new(),
            lengths: BTreeMap::new(),
            rules: BTreeSet::new(),
            ending,
        };
        let mut tallies: BTreeMap<Rule, (usize, bool)> = BTreeMap::new();
        for text in texts {
            let Some(parsed) = shape.grammar.parse(text) else { continue };
            parsed
                .words
                .iter()
                .for_each(|word| shape.slots.entry(word.slot).or_default().note(&text[word.at.clone()]));
            for list in &parsed.lists {
                let length = list.items.len();
                let range = shape.lengths.entry(list.role).or_insert(length..=length);
                *range = length.min(*range.start())..=length.max(*range.end());
            }
            check_rules(text, &parsed, |rule, holds| {
                let (count, always) = tallies.entry(rule).or_insert((0, true));
                (*count, *always) = (*count + 1, *always && holds);
            });
        }
        let convincing = tallies.into_iter().filter(|(_, (count, always))| *always && *count >= CONVINCING);
        shape.rules = convincing.map(|(rule, _)| rule).collect();
        shape
    }

    pub fn parse(&self, text: &[u8]) -> Option<Parsed> {
        self.grammar.parse(text)
    }

    pub fn admits(&self, text: &[u8], strictness: Strictness) -> bool {
        let Some(parsed) = self.parse(text) else { return false };
        let has_ending =
            self.ending.as_ref().is_none_or(|last| text.trim_ascii_end().lines().next_back() == Some(last));
        if strictness == Strictness::Layout || !has_ending {
            return has_ending;
        }
        let may_be_short = strictness == Strictness::Shorter;
        let counters: BTreeSet<usize> = parsed.lists.iter().filter_map(|list| list.counter).collect();
        let is_in_range = |(at, word): (usize, &Word)| {
            let range = self.slots.get(&word.slot).and_then(|values| values.range.as_ref());
            counters.contains(&at)
                || range
                    .is_none_or(|range| number(&text[word.at.clone()]).is_some_and(|n| range.contains(&n)))
        };
        let is_long_enough = |list: &List| {
            let (length, range) = (list.items.len(), self.lengths.get(&list.role));
            range.is_none_or(|range| {
                range.contains(&length) || may_be_short && (1..*range.start()).contains(&length)
            })
        };
        let mut obeys = true;
        check_rules(text, &parsed, |rule, holds| obeys &= holds || !self.rules.contains(&rule));
        obeys && parsed.words.iter().enumerate().all(is_in_range) && parsed.lists.iter().all(is_long_enough)
    }
}

impl Values {
    fn note(&mut self, word: &[u8]) {
        self.occurrences += 1;
        if self.samples.len() < MOST_SAMPLES && !self.samples.iter().any(|known| known == word) {
            self.samples.push(word.into());
        }
        self.has_words |= number(word).is_none();
        self.range = number(word).filter(|_| !self.has_words).map(|value| match &self.range {
            Some(range) => value.min(*range.start())..=value.max(*range.end()),
            None => value..=value,
        });
    }

    /// Whether its words seem to be names from a fixed set, such as commands.
    pub fn is_closed(&self) -> bool {
        self.range.is_none() && 2 * self.samples.len() <= self.occurrences
    }
}

/// Tells `check` of each rule that applies somewhere in `text`, and whether it holds there.
fn check_rules(text: &[u8], parsed: &Parsed, mut check: impl FnMut(Rule, bool)) {
    let mut latest: BTreeMap<Slot, f64> = BTreeMap::new();
    for word in &parsed.words {
        let Some(value) = number(&text[word.at.clone()]) else { continue };
        // Later rows belong to an earlier case, and so does a list that another has followed.
        latest.retain(|slot, _| *slot <= word.slot || slot.0 == word.slot.0 && word.slot.1 != 0);
        for (&slot, &other) in latest.iter().filter(|(slot, _)| slot.1 != TAIL || **slot == word.slot) {
            if slot == word.slot {
                check(Rule::AtMost(slot, slot), other <= value);
                check(Rule::Falling(slot), value <= other);
            } else {
                check(Rule::AtMost(word.slot, slot), value <= other);
                if slot.0 == word.slot.0 && word.slot.1 != TAIL {
                    check(Rule::AtMost(slot, word.slot), other <= value);
                    check(Rule::Differ(slot, word.slot), other != value);
                }
            }
        }
        latest.insert(word.slot, value);
    }
    for list in parsed.lists.iter().filter(|list| !list.separator().is_empty()) {
        let mut seen = BTreeSet::new();
        for (at, item) in list.items.iter().enumerate() {
            let is_new = seen.insert(&text[item.clone()]);
            if at > 0 {
                check(Rule::Distinct(list.role), is_new);
            }
        }
    }
}
