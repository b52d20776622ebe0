//! What expected outputs say about the text that a program should print.
//!
//! Only forms, and text that several tests share, are kept, so that no edit can paste in one test's answer.

use std::collections::BTreeMap;

use bstr::{BString, ByteSlice};

/// Only the start of each answer, and only so many answers, are read.
const READ_BYTES: usize = 600;
const READ_ANSWERS: usize = 60;

#[derive(Clone, Debug, Default)]
pub struct Answers {
    /// Short runs of spaces and punctuation, the commonest first.
    pub separators: Vec<BString>,
    /// Words with a letter in them, to correct the spelling of a literal.
    pub words: Vec<BString>,
    /// Messages that several tests expect.
    pub shared_lines: Vec<BString>,
    /// The text around the numbers of a line or of a whole answer: one more piece than numbers.
    pub shapes: Vec<Vec<BString>>,
    /// Digits after a decimal point.
    pub decimals: Vec<usize>,
    /// Widths of numbers with leading zeros.
    pub paddings: Vec<usize>,
}

/// For each thing, the answers that hold it.
struct Tally<T>(BTreeMap<T, (usize, usize)>);

impl<T: Ord> Tally<T> {
    fn new() -> Self {
        Self(BTreeMap::new())
    }

    fn note(&mut self, thing: T, answer: usize) {
        let (count, last) = self.0.entry(thing).or_insert((0, usize::MAX));
        *count += usize::from(std::mem::replace(last, answer) != answer);
    }

    fn commonest(self, least: usize, most: usize) -> Vec<T> {
        let mut things: Vec<_> = self.0.into_iter().filter(|(_, (count, _))| *count >= least).collect();
        things.sort_by_key(|(_, (count, _))| std::cmp::Reverse(*count));
        things.into_iter().take(most).map(|(thing, _)| thing).collect()
    }
}

impl Answers {
    pub fn new<'a>(answers: impl Iterator<Item = &'a [u8]>) -> Self {
        let (mut separators, mut words, mut lines) = (Tally::new(), Tally::new(), Tally::new());
        let (mut shapes, mut decimals, mut paddings) = (Tally::new(), Tally::new(), Tally::new());
        let mut count = 0;
        for (answer, text) in answers.take(READ_ANSWERS).enumerate() {
            count += 1;
            let rows: Vec<_> = text[..text.len().min(READ_BYTES)]
                .trim_ascii_end()
                .lines()
                .map(<[u8]>::trim_ascii_end)
                .collect();
            let whole = rows.join(&b'\n');
            for run in whole.chunk_by(|a, b| a.is_ascii_alphanumeric() == b.is_ascii_alphanumeric()) {
                if run.iter().any(u8::is_ascii_alphabetic) {
                    words.note(BString::from(run), answer);
                } else if !run[0].is_ascii_digit() && run.len() <= 2 {
                    separators.note(BString::from(run), answer);
                }
            }
            for row in rows.iter().copied().chain([&whole[..]]).filter(|row| (1..=80).contains(&row.len())) {
                // A message or a usual stand-in for one, and never a result that has to be worked out.
                let is_message =
                    row.iter().any(u8::is_ascii_alphabetic) && !row.iter().any(u8::is_ascii_digit);
                if !row.contains(&b'\n') && (is_message || matches!(row, b"0" | b"-1")) {
                    lines.note(BString::from(row), answer);
                }
                let (mut shape, numbers) = split_at_numbers(row);
                for number in &numbers {
                    match number.find_byte(b'.') {
                        Some(point) => decimals.note(number.len() - point - 1, answer),
                        None if number.len() > 1 && number[0] == b'0' => paddings.note(number.len(), answer),
                        None => {}
                    }
                }
                if let (1..=4, Some(last)) = (numbers.len(), shape.last_mut()) {
                    last.push(b'\n');
                    shapes.note(shape, answer);
                }
            }
        }
        let mut separators = separators.commonest(1, 4);
        for usual in [" ", "\n"].map(BString::from) {
            if !separators.contains(&usual) {
                separators.push(usual);
            }
        }
        Self {
            separators,
            words: words.commonest(1, 200),
            shared_lines: lines.commonest(2, 4),
            shapes: shapes.commonest(count.min(2), 4),
            decimals: decimals.commonest(1, 2),
            paddings: paddings.commonest(1, 1),
        }
    }
}

/// The text around the numbers of `row`, and the numbers.
fn split_at_numbers(mut row: &[u8]) -> (Vec<BString>, Vec<&[u8]>) {
    let (mut texts, mut numbers) = (Vec::new(), Vec::new());
    while let Some(start) = row.iter().position(u8::is_ascii_digit) {
        let inside = |at: &usize| {
            row[*at].is_ascii_digit() || (row[*at] == b'.' && row.get(at + 1).is_some_and(u8::is_ascii_digit))
        };
        let end = start + (start..row.len()).take_while(inside).count();
        texts.push(row[..start].strip_suffix(b"-").unwrap_or(&row[..start]).into());
        numbers.push(&row[start..end]);
        row = &row[end..];
    }
    texts.push(row.into());
    (texts, numbers)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn forms_are_kept_and_single_answers_are_not() {
        let answers =
            Answers::new([&b"at 07:1.50\r\nno\r\n"[..], b"at 12:-3.25\nno", b"only here 5"].into_iter());
        assert_eq!(answers.shared_lines, ["no"]);
        assert_eq!(answers.shapes, [["at ", ":", "\n"], ["at ", ":", "\nno\n"]]);
        assert_eq!((answers.decimals, answers.paddings), (vec![2], vec![2]));
    }
}
