//! New inputs like the given ones.

use bstr::{BString, ByteSlice};
use faultlens_core::Input;
use faultlens_model::random::Random;
use rustc_hash::FxHashSet;

use super::parser::Parsed;
use super::shape::{Shape, Strictness, Values};
use super::splicing::{number, resized, spliced, written_like};

/// Larger inputs are varied only if there are no others.
const SMALL: usize = 2000;
const MOST_CHANGES: usize = 10;
/// After so many tries in a row that give nothing new, there is taken to be nothing left.
const PATIENCE: usize = 200;

/// Inputs with the layout, the ranges and the orders that the given ones share. Only standard input varies.
/// No input comes twice, and the same inputs and seed give the same sequence.
pub struct Varier {
    shape: Shape,
    parents: Vec<Input>,
    known: FxHashSet<BString>,
    random: Random,
}

impl Varier {
    pub fn new(given: &[&Input], seed: u64) -> Self {
        let mut given = given.to_vec();
        given.sort_by_key(|input| (input.stdin.trim_ascii().is_empty(), input.stdin.len()));
        let shape = Shape::of(&given.iter().map(|input| input.stdin.as_slice()).collect::<Vec<_>>());
        let known = given.iter().map(|input| input.stdin.clone()).collect();
        let small = given.iter().enumerate().filter(|(at, input)| *at == 0 || input.stdin.len() <= SMALL);
        let parents = small
            .map(|(_, &input)| input.clone())
            .filter(|input| shape.parse(&input.stdin).is_some())
            .collect();
        Self { shape, parents, known, random: Random::new(seed) }
    }

    fn change(&mut self, text: &[u8]) -> Option<BString> {
        let parsed = self.shape.parse(text)?;
        let changed = match self.random.below(8) {
            0 | 1 => self.resize(text, &parsed),
            2 => self.swap(text, &parsed),
            _ => self.replace(text, &parsed),
        };
        changed.filter(|changed| self.shape.admits(changed, Strictness::Whole))
    }

    fn pick(&mut self, count: usize) -> Option<usize> {
        (count > 0).then(|| self.random.below(count))
    }

    fn resize(&mut self, text: &[u8], parsed: &Parsed) -> Option<BString> {
        let list = self.pick(parsed.lists.len())?;
        let first = self.pick(parsed.lists[list].items.len())?;
        let most = parsed.lists[list].items.len() - first;
        let count = if self.random.below(3) == 0 { 1 + self.random.below(most) } else { 1 };
        resized(text, parsed, list, first..first + count, self.random.below(2) == 0)
    }

    fn swap(&mut self, text: &[u8], parsed: &Parsed) -> Option<BString> {
        let items = &parsed.lists[self.pick(parsed.lists.len())?].items;
        let (a, b) = (items[self.pick(items.len())?].clone(), items[self.pick(items.len())?].clone());
        Some(spliced(text, vec![(a.clone(), text[b.clone()].into()), (b, text[a].into())]))
    }

    fn replace(&mut self, text: &[u8], parsed: &Parsed) -> Option<BString> {
        let (word, other) =
            (&parsed.words[self.pick(parsed.words.len())?], &parsed.words[self.pick(parsed.words.len())?]);
        let (values, old) = (self.shape.slots.get(&word.slot)?, &text[word.at.clone()]);
        let new = match (&values.range, number(old)) {
            (Some(range), Some(value)) => {
                let (low, high, random) = (*range.start(), *range.end(), &mut self.random);
                let share = random.below(1 << 30) as f64 / f64::from(1 << 30);
                let step = random.below(5) as f64 - 2.0;
                // Faults show at edges and at ties.
                let value = match random.below(8) {
                    0 => [low, high, 0.0][random.below(3)] + step.trunc() / 2.0,
                    1 => value + step,
                    2 => number(&text[other.at.clone()])? + (step / 2.0).trunc(),
                    3 => number(&values.samples[random.below(values.samples.len())])?,
                    4 => low.max(0.0) + (high - low.max(0.0) + 1.0).abs().powf(share) - 1.0,
                    _ => low + (high - low) * share,
                };
                written_like(value.clamp(low, high), old)
            }
            _ => other_word(values, old, &mut self.random)?,
        };
        Some(spliced(text, vec![(word.at.clone(), new)]))
    }
}

fn other_word(values: &Values, old: &[u8], random: &mut Random) -> Option<BString> {
    let sample = &values.samples[random.below(values.samples.len())];
    // Digits among other signs are likely a format, such as a time, that a new character would break.
    let is_formatted = old.iter().any(u8::is_ascii_digit) && old.iter().any(u8::is_ascii_punctuation);
    if values.is_closed() || is_formatted || !old.is_ascii() || random.below(3) == 0 {
        return Some(sample.clone());
    }
    let (at, letter) = (random.below(old.len()), sample[random.below(sample.len())]);
    let (removed, added) = [(1, 1), (1, 1), (1, 0), (0, 1)][random.below(4)];
    let new = [&old[..at], &[letter][..added], &old[at + removed..]].concat();
    let lengths = || values.samples.iter().map(|sample| sample.len());
    (new.is_ascii() && (lengths().min()?..=lengths().max()?).contains(&new.len()))
        .then(|| new.as_bstr().into())
}

impl Iterator for Varier {
    type Item = Input;

    fn next(&mut self) -> Option<Input> {
        for _ in 0..PATIENCE {
            let parent = self.pick(self.parents.len())?;
            let mut input = self.parents[parent].clone();
            for _ in 0..=self.random.below(MOST_CHANGES) {
                input.stdin = self.change(&input.stdin).unwrap_or(input.stdin);
            }
            if self.known.insert(input.stdin.clone()) {
                return Some(input);
            }
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn varied(given: &[&str]) -> Vec<String> {
        let given: Vec<Input> =
            given.iter().map(|&text| Input { stdin: text.into(), ..Input::default() }).collect();
        Varier::new(&given.iter().collect::<Vec<_>>(), 1)
            .take(200)
            .map(|input| input.stdin.to_string())
            .collect()
    }

    #[test]
    fn counts_ranges_and_orders_are_kept() {
        let given = ["3 2\n10 20 35\n", "5 5\n-4 0 0 7 90\n", "2 1\n8 9\n"];
        let made = varied(&given);
        assert_eq!((made.len(), &made), (200, &varied(&given)));
        for text in &made {
            let numbers: Vec<i64> = text.split_whitespace().map(|word| word.parse().unwrap()).collect();
            let [n, k, items @ ..] = &numbers[..] else { panic!("{text}") };
            assert!(*n as usize == items.len() && (2..=5).contains(n) && (1..=*n).contains(k), "{text}");
            assert!(items.is_sorted() && items.iter().all(|item| (-4..=90).contains(item)), "{text}");
        }
        assert!(made.iter().any(|text| text.starts_with("4 ")));
    }

    #[test]
    fn commands_and_the_mark_of_the_end_are_kept() {
        for text in varied(&["add 1\nadd 5\nsub 2\nend 0\n", "sub 9\nadd 3\nend 0\n"]) {
            assert!(text.ends_with("end 0\n"), "{text}");
            assert!(
                text.lines().all(|line| ["add ", "sub ", "end "].iter().any(|name| line.starts_with(name))),
                "{text}"
            );
        }
    }

    #[test]
    fn it_ends_when_nothing_can_vary() {
        assert_eq!([varied(&[]), varied(&[""]), varied(&["7\n"])], [[""; 0]; 3]);
    }
}
