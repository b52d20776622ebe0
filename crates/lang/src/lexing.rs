//! What all lexers do alike: numbers and quoted text, cut into one word for each character.

use std::borrow::Cow;

use bstr::ByteSlice;
pub use faultlens_core::BOM;
use faultlens_core::{Program, Span};

use crate::tokens::{Token, TokenKind};

/// Starts the word of a character between quotes.
pub const TEXT: char = '`';
/// Starts the word of a number's second or later character.
pub const MORE_DIGITS: char = '_';
pub const END_OF_LINE: &str = "<end of line>";

#[inline]
pub fn is_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'$'
}

/// The length of the backslash and line end that `text` starts with, if it does.
pub fn continuation(text: &[u8]) -> Option<usize> {
    [&b"\\\n"[..], b"\\\r\n"].into_iter().find(|join| text.starts_with(join)).map(<[u8]>::len)
}

pub fn run(text: &[u8], belongs: impl Fn(u8) -> bool) -> usize {
    text.iter().take_while(|&&byte| belongs(byte)).count()
}

/// A place in a line as a compiler counts it, from 1. At 0 it is the whole line.
#[derive(Clone, Copy)]
pub enum Column {
    Byte(usize),
    Character(usize),
}

/// The word, string or single character at a column of `line`.
pub fn word_at(program: &Program, line: Span, column: Column) -> Span {
    let text = program.text(line);
    let skipped = if text.starts_with(BOM) { BOM.len() } else { 0 };
    let text = text[skipped..].trim_ascii_end();
    let start = match column {
        Column::Byte(0) | Column::Character(0) => None,
        Column::Byte(column) => Some((column - 1).min(text.len())),
        Column::Character(column) => Some(text.char_indices().nth(column - 1).map_or(text.len(), |it| it.0)),
    };
    let rest = start.map_or(text.trim_ascii_start(), |start| &text[start..]);
    let length = match rest {
        _ if start.is_none() => rest.len(),
        [quote @ (b'"' | b'\''), ..] => {
            let mut end = 1;
            while end < rest.len() && rest[end] != *quote {
                end += 1 + usize::from(rest[end] == b'\\');
            }
            end + 1
        }
        _ => run(rest, |byte| is_name_byte(byte) || !byte.is_ascii()).max(1),
    };
    let start = line.start as usize + skipped + text.len() - rest.len();
    Span::new(line.file, start..start + length.min(rest.len()))
}

/// Each language adds its own methods, for its own kind of state.
pub struct Lexer<'a, State> {
    pub text: &'a [u8],
    pub file: u32,
    pub at: usize,
    pub starts_line: bool,
    pub tokens: &'a mut Vec<Token>,
    pub state: State,
}

impl<'a, State> Lexer<'a, State> {
    pub fn new(text: &'a [u8], file: u32, tokens: &'a mut Vec<Token>, state: State) -> Self {
        let at = if text.starts_with(BOM) { BOM.len() } else { 0 };
        Self { text, file, at, starts_line: true, tokens, state }
    }

    pub fn rest(&self) -> &'a [u8] {
        &self.text[self.at..]
    }

    pub fn push(&mut self, kind: TokenKind, length: usize, word: impl Into<Cow<'static, str>>) {
        let span = Span::new(self.file, self.at..self.at + length);
        self.tokens.push(Token { span, kind, word: word.into(), starts_line: self.starts_line });
        (self.at, self.starts_line) = (self.at + length, false);
    }

    /// One character or escape between quotes.
    pub fn character(&mut self) {
        let rest = self.rest();
        let length = match rest {
            [b'\\', escaped, ..] if escaped.is_ascii() && !b"\r\n".contains(escaped) => 2,
            [first, ..] if first.is_ascii() => 1,
            // One word for a whole run, so that the file's encoding makes no difference.
            _ => return self.push(TokenKind::Text, run(rest, |byte| !byte.is_ascii()), "<not ASCII>"),
        };
        let text = rest[..length].iter().map(|&byte| char::from(byte));
        self.push(TokenKind::Text, length, [TEXT].into_iter().chain(text).collect::<String>());
    }

    /// A string or a character as C writes them. An unclosed quote runs to the end of its line.
    pub fn quoted(&mut self, quote: u8) {
        let [open, close] = if quote == b'"' { ["<\"", "\">"] } else { ["<'", "'>"] };
        self.push(TokenKind::OpenQuote, 1, open);
        loop {
            match self.rest() {
                rest if continuation(rest).is_some() => self.at += continuation(rest).unwrap_or(1),
                [] | [b'\n' | b'\r', ..] => return,
                [first, ..] if *first == quote => return self.push(TokenKind::CloseQuote, 1, close),
                _ => self.character(),
            }
        }
    }

    pub fn block_comment(&mut self) {
        match self.rest()[2..].find("*/") {
            Some(length) => self.at += length + 4,
            None => {
                self.push(TokenKind::Stray, 2, "/*");
                self.at = self.text.len();
            }
        }
    }

    /// `separators` may stand between its digits.
    pub fn number(&mut self, separators: &[u8]) {
        let first = self.rest()[0];
        self.push(
            TokenKind::Number,
            1,
            if first == b'.' { "0.".to_owned() } else { char::from(first).to_string() },
        );
        while let Some(&byte) = self.rest().first() {
            let is_exponent_sign = b"+-".contains(&byte) && b"eEpP".contains(&self.text[self.at - 1]);
            let is_separator =
                separators.contains(&byte) && self.rest().get(1).is_some_and(u8::is_ascii_digit);
            if !(is_separator || is_name_byte(byte) || byte == b'.' || is_exponent_sign) {
                break;
            }
            self.push(TokenKind::Number, 1, String::from_iter([MORE_DIGITS, char::from(byte)]));
        }
    }
}
