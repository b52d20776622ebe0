//! Quotes that are missing, extra, misplaced, unescaped or typeset.

use bstr::ByteSlice;
use faultlens_core::{Replacement, Span};

use super::Mender;
use crate::mending::retyped;
use crate::tokens::TokenKind;

const MOST_PLACES: usize = 24;

impl Mender<'_> {
    pub(super) fn quotes(&mut self) {
        let line = self.list.line_of(self.at);
        let line = line.start.max(self.near.start)..line.end.min(self.near.end);
        let (text, start) = (self.text_of(line.clone()), self.token(line.start).span);
        let edit = |at: usize, length: usize, new: &str| {
            let at = start.start as usize + at;
            Replacement::new(Span::new(start.file, at..at + length), new)
        };
        let typeset = text.char_indices().filter_map(|(at, end, _)| {
            Some(edit(at, end - at, str::from_utf8(&retyped(&text[at..end])?).ok()?))
        });
        self.offer("retype a character", typeset.collect::<Vec<_>>());
        let places = |bytes: &[u8]| {
            (0..text.len()).filter(|&at| bytes.contains(&text[at])).take(MOST_PLACES).collect::<Vec<_>>()
        };
        for at in places(b"\"'`") {
            self.offer("drop a quote", [edit(at, 1, "")]);
            self.offer("swap a quote", [edit(at, 1, if text[at] == b'"' { "'" } else { "\"" })]);
            self.offer("escape a quote", [edit(at, 0, "\\")]);
            match &text[at + 1..] {
                [b'\'', ..] if text[at] == b'\'' => {
                    self.offer("fill a character", [edit(at + 1, 0, " ")]);
                    self.offer("fill a character", [edit(at + 1, 0, "\\0")]);
                    self.offer("swap a quote", [edit(at, 2, "\"")]);
                }
                [b'\\', letter, ..] if letter.is_ascii() => {
                    let moved = format!("\\{}\"", char::from(*letter));
                    self.offer("move an escape inside", [edit(at, 3, &moved)]);
                }
                [b'/', b'n', ..] => self.offer("move an escape inside", [edit(at, 3, "\\n\"")]),
                _ => {}
            }
            if text[..at].ends_with(b",") {
                self.offer("move a comma outside", [edit(at - 1, 2, "\",")]);
            }
        }
        if let [_, inner @ .., _] = &places(b"\"")[..] {
            let unescaped = inner.iter().filter(|&&at| text[at - 1] != b'\\');
            self.offer("escape the inner quotes", unescaped.map(|&at| edit(at, 0, "\\")).collect::<Vec<_>>());
        }
        let count = |kind| line.clone().filter(|&index| self.is(index, kind)).count();
        if count(TokenKind::OpenQuote) > count(TokenKind::CloseQuote) {
            for quote in ["\"", "'"].into_iter().filter(|quote| text.contains_str(quote)) {
                for at in places(b",);") {
                    self.offer("close a quote", [edit(at, 0, quote)]);
                }
                for at in places(b"(,=") {
                    self.offer("open a quote", [edit(at + 1, 0, quote)]);
                }
            }
        }
        let is_call = |&open: &usize| {
            line.clone().any(|index| {
                self.is(index, TokenKind::Library)
                    && text[..open].trim_ascii_end().ends_with(self.text(index))
            })
        };
        if let Some(open) = places(b"(").into_iter().find(is_call) {
            for end in places(b",)").into_iter().filter(|&end| end > open + 1) {
                if !text[open..end].contains(&b'"') {
                    self.offer("quote an argument", [edit(open + 1, 0, "\""), edit(end, 0, "\"")]);
                }
            }
            if let Some(&quote) = places(b"\"").first().filter(|&&quote| quote > open + 1) {
                self.offer("open a quote sooner", [edit(open + 1, 0, "\""), edit(quote, 1, "")]);
            }
        }
        for index in line {
            self.bare_character(index);
        }
    }

    /// A character or an escape written with no quotes.
    fn bare_character(&mut self, index: usize) {
        if !matches!(self.word_before(index), "=" | "==" | "!=" | "(" | ",") || index + 1 >= self.near.end {
            return;
        }
        match (self.text(index), self.text(index + 1)) {
            (b"\\" | b"/", &[letter]) if letter.is_ascii_alphanumeric() => {
                for quote in [b'\'', b'"'] {
                    self.rewrite("quote an escape", index..index + 2, [quote, b'\\', letter, quote]);
                }
            }
            (&[symbol], b";" | b")" | b"&&" | b"||")
                if symbol.is_ascii_punctuation() && !b"()\"'".contains(&symbol) =>
            {
                self.rewrite("quote a symbol", index..index + 1, [b'\'', symbol, b'\'']);
            }
            _ => {}
        }
    }
}
