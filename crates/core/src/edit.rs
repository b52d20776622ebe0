//! Changes to a program's text.

use bstr::BString;
use serde::{Deserialize, Serialize};

use crate::{Program, SourceFile, Span};

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Replacement {
    pub span: Span,
    pub text: BString,
}

impl Replacement {
    pub fn new(span: Span, text: impl Into<BString>) -> Self {
        Self { span, text: text.into() }
    }
}

/// What sort of mistake an edit undoes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum EditKind {
    /// Printed text, or a format for reading or printing.
    Text,
    /// The type of a variable or of a calculation; the size of an array.
    Type,
    InitialValue,
    Constant,
    Operator,
    Variable,
    /// Operands, arguments or statements in another order.
    Order,
    /// An expression made larger or smaller.
    Expression,
    /// A term added to, or taken from, a condition.
    Condition,
    /// A statement made conditional.
    Guard,
    Deletion,
    Insertion,
    /// Braces, `else`, or the kind of a loop or jump.
    Structure,
    /// A piece of a correct program.
    Borrowed,
    /// What a language model expects.
    Suggested,
    /// A branch made to go one way always: evidence, and never part of a fix.
    Forced,
}

/// One idea for a change. It may touch several places.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Edit {
    pub kind: EditKind,
    /// In order, and not overlapping.
    pub replacements: Vec<Replacement>,
    /// How unlikely a person is to need this edit: about 1 for the commonest, 8 for the far-fetched.
    pub cost: f32,
}

impl SourceFile {
    /// Appends to `out` this file's text with those of `replacements` that lie in file number `file`.
    pub fn write_edited(&self, file: u32, replacements: &[Replacement], out: &mut Vec<u8>) {
        let mut copied = 0;
        for replacement in replacements.iter().filter(|r| r.span.file == file) {
            out.extend_from_slice(&self.text[copied..replacement.span.start as usize]);
            out.extend_from_slice(&replacement.text);
            copied = replacement.span.end as usize;
        }
        out.extend_from_slice(&self.text[copied..]);
    }
}

impl Program {
    /// This program with `replacements`, which are in order and do not overlap.
    pub fn edited(&self, replacements: &[Replacement]) -> Program {
        let edit = |(file, number): (&SourceFile, u32)| {
            let mut text = Vec::with_capacity(file.text.len());
            file.write_edited(number, replacements, &mut text);
            SourceFile { path: file.path.clone(), text: text.into() }
        };
        Program { files: self.files.iter().zip(0..).map(edit).collect() }
    }
}

/// How many items two sequences share at their start, and how many of the rest at their end.
pub fn shared_ends<T: PartialEq>(one: &[T], other: &[T]) -> (usize, usize) {
    let start = one.iter().zip(other).take_while(|(a, b)| a == b).count();
    let rests = one[start..].iter().rev().zip(other[start..].iter().rev());
    (start, rests.take_while(|(a, b)| a == b).count())
}

/// Where `span` of an edited text stood before `replacements`. New text stands for what it replaced.
pub fn span_before(span: Span, replacements: &[Replacement]) -> Span {
    let back = |offset: u32, is_end: bool| {
        let mut growth = 0i64;
        for replacement in replacements.iter().filter(|r| r.span.file == span.file) {
            let start = i64::from(replacement.span.start) + growth;
            let length = replacement.text.len() as i64;
            if i64::from(offset) < start + i64::from(is_end || length > 0) {
                break;
            }
            if i64::from(offset) < start + length + i64::from(is_end) {
                return if is_end { replacement.span.end } else { replacement.span.start };
            }
            growth += length - replacement.span.range().len() as i64;
        }
        (i64::from(offset) - growth) as u32
    };
    let start = back(span.start, false);
    Span { file: span.file, start, end: back(span.end, true).max(start) }
}

/// The replacements that do to `original` what `first` does and `second` then does to the result.
pub fn compose(original: &Program, first: &[Replacement], second: &[Replacement]) -> Vec<Replacement> {
    let middle = original.edited(first);
    // Both lists as spans of the middle text, with how much `first` grew the text there.
    let mut touched: Vec<(Span, i64)> = second.iter().map(|r| (r.span, 0)).collect();
    let (mut file, mut growth) = (0, 0i64);
    for replacement in first {
        if replacement.span.file != file {
            (file, growth) = (replacement.span.file, 0);
        }
        let start = (i64::from(replacement.span.start) + growth) as usize;
        let grown = replacement.text.len() as i64 - replacement.span.range().len() as i64;
        touched.push((Span::new(file, start..start + replacement.text.len()), grown));
        growth += grown;
    }
    touched.sort();
    let mut merged: Vec<(Span, i64)> = Vec::new();
    for (span, grown) in touched {
        match merged.last_mut() {
            Some((last, total)) if last.file == span.file && span.start <= last.end => {
                last.end = last.end.max(span.end);
                *total += grown;
            }
            _ => merged.push((span, grown)),
        }
    }
    (file, growth) = (0, 0);
    let mut composed = Vec::new();
    for (span, grown) in merged {
        if span.file != file {
            (file, growth) = (span.file, 0);
        }
        let (mut text, mut copied) = (BString::default(), span.start);
        for inner in second.iter().filter(|r| span.contains(r.span)) {
            text.extend_from_slice(middle.text(Span { start: copied, end: inner.span.start, file }));
            text.extend_from_slice(&inner.text);
            copied = inner.span.end;
        }
        text.extend_from_slice(middle.text(Span { start: copied, ..span }));
        let (start, end) = (i64::from(span.start) - growth, i64::from(span.end) - growth - grown);
        growth += grown;
        let span = Span::new(file, start as usize..end as usize);
        if original.text(span) != text {
            composed.push(Replacement { span, text });
        }
    }
    composed
}

#[cfg(test)]
mod tests {
    use super::*;

    fn random_replacements(seed: &mut u64, length: usize) -> Vec<Replacement> {
        let mut next = |below: usize| {
            *seed = seed.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
            (*seed >> 33) as usize % below
        };
        let (mut replacements, mut at) = (Vec::new(), next(6));
        while at + 3 <= length {
            let end = at + next(4);
            replacements.push(Replacement::new(Span::new(0, at..end), &"XYZ"[..next(4)]));
            at = end + next(9);
        }
        replacements
    }

    #[test]
    fn composing_equals_editing_twice() {
        let original = Program::single("a", "abcdefghijklmnopqrstuvwxyz");
        let mut seed = 1;
        for _ in 0..2000 {
            let first = random_replacements(&mut seed, 26);
            let middle = original.edited(&first);
            let second = random_replacements(&mut seed, middle.files[0].text.len());
            assert_eq!(original.edited(&compose(&original, &first, &second)), middle.edited(&second));
        }
    }

    #[test]
    fn spans_map_back_past_and_into_new_text() {
        let replacements = [Replacement::new(Span::new(0, 2..3), "long")];
        let back = |range| span_before(Span::new(0, range), &replacements).range();
        assert_eq!([back(0..2), back(3..5), back(6..8)], [0..2, 2..3, 3..5]);
    }
}
