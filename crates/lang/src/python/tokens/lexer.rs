//! Cuts any bytes into tokens, with one for each end of a line and each change of indentation.

use bstr::ByteSlice;

use crate::lexing::{END_OF_LINE, continuation, run};
use crate::tokens::{Token, TokenKind, UNDECLARED};

pub const INDENT: &str = "<indent>";
pub const DEDENT: &str = "<dedent>";
/// Indentation that matches no open block.
pub const ASKEW: &str = "<askew>";

pub const KEYWORDS: &[&str] = &[
    "if", "for", "in", "else", "return", "def", "import", "from", "and", "or", "not", "elif", "while",
    "True", "False", "None", "break", "continue", "class", "as", "is", "lambda", "try", "except", "finally",
    "pass", "raise", "with", "yield", "del", "global", "nonlocal", "assert", "async", "await",
];

/// A longer symbol before any that it starts with.
pub const SYMBOLS: &[&str] = &[
    "(", ")", ",", ":=", ":", "[", "]", "==", "=", "...", ".", "+=", "+", "-=", "->", "-", "**=", "**", "*=",
    "*", "//=", "//", "/=", "/", "%=", "%", "<<=", "<<", "<=", "<", ">>=", ">>", ">=", ">", "!=", "{", "}",
    "&=", "&", "|=", "|", "^=", "^", "~", ";", "@",
];
/// Words that start a statement wherever they start a line, even after a bracket that was left open.
const STARTERS: &[&[u8]] = &[b"def ", b"return ", b"while ", b"elif ", b"else:", b"import ", b"class "];
const DEEPEST_STRING: usize = 8;

#[derive(Default)]
struct Blocks<'a> {
    /// The indentation of each open block.
    margins: Vec<&'a [u8]>,
    brackets: usize,
    strings: usize,
    /// Whether a statement has begun and not ended.
    is_open: bool,
}

type Lexer<'a> = crate::lexing::Lexer<'a, Blocks<'a>>;

pub fn lex(text: &[u8], file: u32, tokens: &mut Vec<Token>) {
    let mut lexer = Lexer::new(text, file, tokens, Blocks::default());
    while lexer.at < text.len() {
        lexer.step();
    }
    lexer.end_statement();
}

fn is_name_start(text: &[u8]) -> bool {
    bstr::decode_utf8(text).0.is_some_and(|first| first.is_alphanumeric() || first == '_')
}

fn name_length(text: &[u8]) -> usize {
    text.char_indices().find(|&(at, ..)| !is_name_start(&text[at..])).map_or(text.len(), |(at, ..)| at)
}

/// The length of the letters and of the quote that open a string, if `text` starts with one.
fn opening(text: &[u8]) -> Option<(usize, usize)> {
    let letters = run(text, |byte| b"rbfuRBFU".contains(&byte));
    let quote = *text.get(letters).filter(|byte| letters <= 2 && b"'\"".contains(byte))?;
    Some((letters, if text[letters..].starts_with(&[quote; 3]) { 3 } else { 1 }))
}

impl Lexer<'_> {
    /// A token with no text, at the end of the one before.
    fn mark(&mut self, kind: TokenKind, word: &'static str) {
        if let Some(span) =
            self.tokens.last().map(|token| token.span.after()).filter(|it| it.file == self.file)
        {
            self.tokens.push(Token { span, kind, word: word.into(), starts_line: false });
        }
    }

    fn end_statement(&mut self) {
        if std::mem::take(&mut self.state.is_open) {
            self.mark(TokenKind::Directive, END_OF_LINE);
        }
        self.state.brackets = 0;
    }

    fn begin_statement(&mut self) {
        let before = &self.text[..self.at];
        let margin = &before[before.trim_end_with(|it| it == ' ' || it == '\t').len()..];
        self.state.is_open = true;
        let current = |blocks: &Blocks| blocks.margins.last().map_or(0, |it| it.len());
        if margin.len() > current(&self.state)
            && margin.starts_with(self.state.margins.last().unwrap_or(&&[][..]))
        {
            self.state.margins.push(margin);
            return self.mark(TokenKind::Directive, INDENT);
        }
        if !margin.is_empty() && !self.state.margins.contains(&margin) {
            return self.mark(TokenKind::Directive, ASKEW);
        }
        while margin.len() < current(&self.state) {
            self.state.margins.pop();
            self.mark(TokenKind::Directive, DEDENT);
        }
    }

    /// Passes over a string that is a whole statement, since it is a comment.
    fn skip_documentation(&mut self) -> bool {
        let rest = self.rest();
        let Some((letters, quotes)) = opening(rest) else { return false };
        let (quote, inside) = rest[letters..].split_at(quotes);
        let Some(end) = inside.find(quote).filter(|&end| quotes == 3 || !inside[..end].contains(&b'\n'))
        else {
            return false;
        };
        let is_alone = inside[end + quotes..].lines().next().is_none_or(|line| line.trim_ascii().is_empty());
        self.at += if is_alone { letters + end + 2 * quotes } else { 0 };
        is_alone
    }

    fn step(&mut self) {
        let rest = self.rest();
        match rest {
            [b'\n' | b'\r', next @ ..] => {
                if self.state.brackets == 0
                    || STARTERS.iter().any(|word| next.trim_ascii_start().starts_with(word))
                {
                    self.end_statement();
                }
                self.starts_line = true;
                self.at += run(rest, |byte| byte.is_ascii_whitespace());
            }
            [b' ' | b'\t' | b'\x0C', ..] => self.at += 1,
            [b'#', ..] => self.at += run(rest, |byte| !b"\r\n".contains(&byte)),
            _ if !self.state.is_open => {
                if !self.skip_documentation() {
                    self.begin_statement();
                }
            }
            [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => self.number(b""),
            _ => match (opening(rest), continuation(rest)) {
                (Some((letters, quotes)), _) => self.string(letters, quotes),
                (_, Some(length)) => self.at += length,
                _ => self.word(),
            },
        }
    }

    fn word(&mut self) {
        let rest = self.rest();
        let name = &rest[..name_length(rest)];
        if let Some(&keyword) = KEYWORDS.iter().find(|keyword| keyword.as_bytes() == name) {
            self.push(TokenKind::Keyword, name.len(), keyword);
        } else if !name.is_empty() {
            self.push(TokenKind::Name, name.len(), UNDECLARED);
        } else if let Some(&symbol) = SYMBOLS.iter().find(|symbol| rest.starts_with(symbol.as_bytes())) {
            let brackets = self.state.brackets + usize::from(matches!(symbol, "(" | "[" | "{"));
            self.state.brackets = brackets.saturating_sub(matches!(symbol, ")" | "]" | "}").into());
            self.push(TokenKind::Symbol, symbol.len(), symbol);
        } else {
            self.push(TokenKind::Stray, bstr::decode_utf8(rest).1, "<stray>");
        }
    }

    /// An unclosed quote runs to the end of its line.
    fn string(&mut self, letters: usize, quotes: usize) {
        let (prefix, quote) = self.rest()[..letters + quotes].split_at(letters);
        let is_formatted = prefix.find_byteset("fF").is_some() && self.state.strings < DEEPEST_STRING;
        self.push(TokenKind::OpenQuote, letters + quotes, if is_formatted { "<f\"" } else { "<\"" });
        let mut fields = 0;
        loop {
            match self.rest() {
                [] => return,
                [b'\n' | b'\r', ..] if quotes == 1 => return,
                [b'\r', ..] => self.at += 1,
                rest if rest.starts_with(quote) => return self.push(TokenKind::CloseQuote, quotes, "\">"),
                [b'{', b'{', ..] if is_formatted => self.push(TokenKind::Text, 2, "`{{"),
                [b'{', ..] if is_formatted => {
                    fields += 1;
                    self.field(quote[0]);
                }
                [b'}', ..] if fields > 0 => {
                    fields -= 1;
                    self.push(TokenKind::Directive, 1, "}>");
                }
                rest => match continuation(rest) {
                    Some(length) => self.at += length,
                    None => self.character(),
                },
            }
        }
    }

    /// The expression in an f-string's braces.
    fn field(&mut self, quote: u8) {
        self.push(TokenKind::Directive, 1, "<{");
        let outer = std::mem::take(&mut self.state.brackets);
        self.state.strings += 1;
        loop {
            match self.rest() {
                [] | [b'\n' | b'\r' | b'#', ..] => break,
                [b'!', b'=', ..] => self.step(),
                [first, ..] if self.state.brackets == 0 && [b'}', b':', b'!', quote].contains(first) => break,
                _ => self.step(),
            }
        }
        self.state.strings -= 1;
        self.state.brackets = outer;
    }
}
