//! Cuts any bytes into tokens. Names are left for `names` to number.

use std::borrow::Cow;

use bstr::ByteSlice;
use faultlens_core::Span;

use crate::c::Dialect;
use crate::tokens::{Token, TokenKind, UNDECLARED};

/// Starts the word of a character between quotes.
pub const TEXT: char = '`';
/// Starts the word of a number's second or later character.
pub const MORE_DIGITS: char = '_';
pub const END_OF_DIRECTIVE: &str = "<end of line>";

const KEYWORDS: &[&str] = &[
    "int", "if", "for", "return", "else", "char", "while", "void", "float", "double", "long", "break",
    "struct", "case", "const", "continue", "default", "do", "sizeof", "switch", "typedef", "unsigned",
    "short", "signed", "static", "enum", "union", "extern", "goto", "auto", "register", "volatile", "inline",
    "restrict", "_Bool",
];

const CPP_KEYWORDS: &[&str] = &[
    "bool",
    "true",
    "false",
    "using",
    "namespace",
    "class",
    "public",
    "private",
    "protected",
    "template",
    "typename",
    "new",
    "delete",
    "this",
    "nullptr",
    "operator",
    "constexpr",
    "try",
    "catch",
    "throw",
    "friend",
    "virtual",
    "explicit",
    "override",
    "decltype",
    "static_cast",
    "const_cast",
    "dynamic_cast",
    "reinterpret_cast",
    "mutable",
    "noexcept",
    "static_assert",
    "and",
    "or",
    "not",
    "xor",
];

pub fn keywords(dialect: Dialect) -> impl Iterator<Item = &'static str> {
    KEYWORDS.iter().chain(if dialect == Dialect::Cpp { CPP_KEYWORDS } else { &[] }).copied()
}

/// The commonest first; a longer symbol before any that it starts with.
pub const SYMBOLS: &[&str] = &[
    "(", ")", ";", ",", "{", "}", "[", "]", "==", "=", "++", "+=", "+", "<<=", "<<", "<=", "<", "&&", "&=",
    "&", "--", "-=", "->", "-", ">>=", ">>", ">=", ">", "*=", "*", "/=", "/", "%=", "%", "!=", "!", "||",
    "|=", "|", "...", ".", "^=", "^", "~", "?", ":", "##", "#",
];

pub fn is_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'$'
}

struct Lexer<'a> {
    dialect: Dialect,
    text: &'a [u8],
    file: u32,
    at: usize,
    starts_line: bool,
    in_directive: bool,
    tokens: &'a mut Vec<Token>,
}

pub fn lex(dialect: Dialect, text: &[u8], file: u32, tokens: &mut Vec<Token>) {
    let at = if text.starts_with(b"\xEF\xBB\xBF") { 3 } else { 0 };
    let mut lexer = Lexer { dialect, text, file, at, starts_line: true, in_directive: false, tokens };
    while lexer.at < text.len() {
        lexer.step();
    }
    lexer.end_line();
}

/// The length of the backslash and line end that `text` starts with, if it does.
fn continuation(text: &[u8]) -> Option<usize> {
    [&b"\\\n"[..], b"\\\r\n"].into_iter().find(|join| text.starts_with(join)).map(<[u8]>::len)
}

fn run(text: &[u8], belongs: impl Fn(u8) -> bool) -> usize {
    text.iter().take_while(|&&byte| belongs(byte)).count()
}

impl<'a> Lexer<'a> {
    fn rest(&self) -> &'a [u8] {
        &self.text[self.at..]
    }

    fn push(&mut self, kind: TokenKind, length: usize, word: impl Into<Cow<'static, str>>) {
        let span = Span::new(self.file, self.at..self.at + length);
        self.tokens.push(Token { span, kind, word: word.into(), starts_line: self.starts_line });
        (self.at, self.starts_line) = (self.at + length, false);
    }

    fn end_line(&mut self) {
        if std::mem::take(&mut self.in_directive) {
            let span = self.tokens.last().expect("a directive has a token").span.after();
            self.tokens.push(Token {
                span,
                kind: TokenKind::Directive,
                word: END_OF_DIRECTIVE.into(),
                starts_line: false,
            });
        }
        self.starts_line = true;
    }

    fn step(&mut self) {
        let rest = self.rest();
        match rest {
            [b'\n' | b'\r', ..] => {
                self.end_line();
                self.at += 1;
            }
            [b' ' | b'\t' | b'\x0B' | b'\x0C', ..] => self.at += 1,
            [b'/', b'/', ..] => {
                while self.rest().first().is_some_and(|byte| !b"\r\n".contains(byte)) {
                    self.at += continuation(self.rest()).unwrap_or(1);
                }
            }
            [b'/', b'*', inside @ ..] => match inside.find("*/") {
                Some(length) => self.at += length + 4,
                None => {
                    self.push(TokenKind::Stray, 2, "/*");
                    self.at = self.text.len();
                }
            },
            [b'#', ..] if self.starts_line => self.directive(),
            [b':', b':', ..] if self.dialect == Dialect::Cpp => self.push(TokenKind::Symbol, 2, "::"),
            [b'R', b'"', raw @ ..] if self.dialect == Dialect::Cpp => {
                let closer = [b")", raw.split_str("(").next().unwrap_or_default(), b"\""].concat();
                let length = raw.find(&closer).map_or(rest.len(), |inside| 2 + inside + closer.len());
                self.push(TokenKind::Directive, length, "<raw text>");
            }
            [quote @ (b'"' | b'\''), ..] => self.quoted(*quote),
            [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => self.number(),
            [first, ..] if is_name_byte(*first) => {
                let name = &rest[..run(rest, is_name_byte)];
                match keywords(self.dialect).find(|keyword| keyword.as_bytes() == name) {
                    Some(keyword) => self.push(TokenKind::Keyword, name.len(), keyword),
                    None => self.push(TokenKind::Name, name.len(), UNDECLARED),
                }
            }
            _ => {
                match (continuation(rest), SYMBOLS.iter().find(|symbol| rest.starts_with(symbol.as_bytes())))
                {
                    (Some(length), _) => self.at += length,
                    (_, Some(&symbol)) => self.push(TokenKind::Symbol, symbol.len(), symbol),
                    _ if rest[0] == b'\\' => self.push(TokenKind::Stray, 1, "\\"),
                    _ => self.push(TokenKind::Stray, run(rest, |byte| !byte.is_ascii()).max(1), "<stray>"),
                }
            }
        }
    }

    fn directive(&mut self) {
        let blanks = |text: &[u8]| run(text, |byte| byte == b' ' || byte == b'\t');
        let rest = self.rest();
        let start = 1 + blanks(&rest[1..]);
        let name = &rest[start..start + run(&rest[start..], is_name_byte)];
        self.push(TokenKind::Directive, start + name.len(), format!("#{}", name.as_bstr()));
        self.in_directive = true;
        if name == b"include" {
            self.at += blanks(self.rest());
            let rest = self.rest();
            let line = &rest[..run(rest, |byte| byte != b'\n')];
            match line.split_first() {
                Some((b'<', inside)) => {
                    inside.find_byte(b'>').map(|end| (end + 2, line[..end + 2].as_bstr().to_string()))
                }
                Some((b'"', inside)) => {
                    inside.find_byte(b'"').map(|end| (end + 2, "<own header>".to_owned()))
                }
                _ => None,
            }
            .into_iter()
            .for_each(|(length, word)| self.push(TokenKind::Directive, length, word));
        }
    }

    /// An unclosed quote runs to the end of its line.
    fn quoted(&mut self, quote: u8) {
        let [open, close] = if quote == b'"' { ["<\"", "\">"] } else { ["<'", "'>"] };
        self.push(TokenKind::OpenQuote, 1, open);
        loop {
            let rest = self.rest();
            if let Some(length) = continuation(rest) {
                self.at += length;
                continue;
            }
            let length = match rest {
                [] | [b'\n' | b'\r', ..] => return,
                [first, ..] if *first == quote => return self.push(TokenKind::CloseQuote, 1, close),
                [b'\\', escaped, ..] if escaped.is_ascii() && !b"\r\n".contains(escaped) => 2,
                [first, ..] if first.is_ascii() => 1,
                // One word for a whole run, so that the file's encoding makes no difference.
                _ => {
                    self.push(TokenKind::Text, run(rest, |byte| !byte.is_ascii()), "<not ASCII>");
                    continue;
                }
            };
            let text = rest[..length].iter().map(|&byte| char::from(byte));
            self.push(TokenKind::Text, length, [TEXT].into_iter().chain(text).collect::<String>());
        }
    }

    fn number(&mut self) {
        let first = self.rest()[0];
        self.push(
            TokenKind::Number,
            1,
            if first == b'.' { "0.".to_owned() } else { char::from(first).to_string() },
        );
        while let Some(&byte) = self.rest().first() {
            let is_exponent_sign = b"+-".contains(&byte) && b"eEpP".contains(&self.text[self.at - 1]);
            let is_separator = byte == b'\''
                && self.dialect == Dialect::Cpp
                && self.rest().get(1).is_some_and(u8::is_ascii_digit);
            if !(is_separator || is_name_byte(byte) || byte == b'.' || is_exponent_sign) {
                break;
            }
            self.push(TokenKind::Number, 1, String::from_iter([MORE_DIGITS, char::from(byte)]));
        }
    }
}
