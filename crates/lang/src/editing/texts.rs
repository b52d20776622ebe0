//! The text between a literal's quotes.

use bstr::{BString, ByteSlice};
use faultlens_core::EditKind::Text;
use faultlens_core::{Span, shared_ends};

use super::Maker;

/// Text as it is written inside a string literal, or inside a format.
pub fn escaped(text: &[u8], in_format: bool) -> BString {
    let text = text.replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n").replace("\t", "\\t");
    if in_format { text.replace("%", "%%") } else { text }.into()
}

/// The spans of the characters and escapes in `text`, which starts at `span`.
fn units(text: &[u8], span: Span) -> Vec<Span> {
    let (mut units, mut at) = (Vec::new(), 0);
    while at < text.len() {
        let length =
            if text[at] == b'\\' { 2.min(text.len() - at) } else { bstr::decode_utf8(&text[at..]).1 };
        units.push(Span::new(span.file, span.start as usize + at..span.start as usize + at + length));
        at += length;
    }
    units
}

/// Whether one word looks like a misspelling of the other.
fn is_near(a: &[u8], b: &[u8]) -> bool {
    let (a, b) = (a.to_ascii_lowercase(), b.to_ascii_lowercase());
    let (front, back) = shared_ends(&a, &b);
    let differing = a.len().max(b.len()) - front - back;
    differing <= (a.len().max(b.len()) / 2).min(3)
}

impl<Survey> Maker<'_, Survey> {
    /// Mistyped escapes, and words spelled as the expected outputs spell them.
    pub fn spelling_edits(&mut self, whole: Span) {
        let (program, text) = (self.program, self.program.text(whole));
        for at in text.find_iter("/n").chain(text.find_iter("/t")) {
            self.put(
                Text,
                0.8,
                Span::new(whole.file, whole.start as usize + at..whole.start as usize + at + 1),
                "\\",
            );
        }
        let units = units(text, whole);
        let is_letter = |unit: &Span| matches!(program.text(*unit), [byte] if byte.is_ascii_alphanumeric());
        for word in
            units.chunk_by(|a, b| is_letter(a) && is_letter(b)).filter(|word| is_letter(&word[0])).take(40)
        {
            let span = word[0].to(word[word.len() - 1]);
            let (old, words) = (program.text(span), &self.clues.answers.words);
            for new in
                words.iter().filter(|new| is_near(old, new) && !words.iter().any(|word| word == old)).take(3)
            {
                self.put(Text, 1.2, span, new);
            }
        }
    }

    /// One character too many in printed text.
    pub fn trimming_edits(&mut self, whole: Span) {
        let units = units(self.program.text(whole), whole);
        for (index, unit) in
            units.iter().enumerate().filter(|(index, _)| *index < 2 || index + 12 >= units.len())
        {
            self.put(Text, if index == 0 || index + 1 == units.len() { 2.3 } else { 2.9 }, *unit, "");
        }
    }
}
