//! Cuts C text into tokens, and reads literals.

use faultlens_core::{BOM, Span};
use rustc_hash::FxHashMap;

use super::Refusal;
use super::types::Scalar;
use crate::lexing::is_name_byte;

pub type Symbol = u32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Name,
    Keyword,
    Punctuation,
    Number,
    Character,
    String,
    /// Harmless in text that the preprocessor skips.
    Stray,
    End,
}

#[derive(Clone, Copy, Debug)]
pub struct Token {
    pub kind: Kind,
    /// The spelling of a keyword or of punctuation; otherwise empty.
    pub word: &'static str,
    /// The spelling of anything but punctuation. A quoted literal's is without its quotes.
    pub symbol: Symbol,
    pub span: Span,
    pub starts_line: bool,
}

#[rustfmt::skip]
const KEYWORDS: &[&str] = &[
    "", "auto", "break", "case", "char", "const", "continue", "default", "do", "double", "else", "enum",
    "extern", "float", "for", "goto", "if", "inline", "int", "long", "register", "restrict", "return",
    "short", "signed", "sizeof", "static", "struct", "switch", "typedef", "union", "unsigned", "void",
    "volatile", "while", "_Bool", "__inline", "__inline__", "typeof", "__typeof", "__typeof__",
];

/// Numbers each distinct spelling. Keywords come first.
pub struct Symbols {
    numbers: FxHashMap<Box<[u8]>, Symbol>,
    spellings: Vec<Box<[u8]>>,
}

impl Default for Symbols {
    fn default() -> Self {
        let mut symbols = Self { numbers: FxHashMap::default(), spellings: Vec::new() };
        for keyword in KEYWORDS {
            symbols.intern(keyword.as_bytes());
        }
        symbols
    }
}

impl Symbols {
    pub fn intern(&mut self, spelling: &[u8]) -> Symbol {
        if let Some(&symbol) = self.numbers.get(spelling) {
            return symbol;
        }
        let symbol = self.spellings.len() as Symbol;
        self.numbers.insert(spelling.into(), symbol);
        self.spellings.push(spelling.into());
        symbol
    }

    pub fn spelling(&self, symbol: Symbol) -> &[u8] {
        &self.spellings[symbol as usize]
    }

    pub fn count(&self) -> usize {
        self.spellings.len()
    }
}

pub fn lex(text: &[u8], file: u32, symbols: &mut Symbols, tokens: &mut Vec<Token>) {
    let in_name = |byte: u8| is_name_byte(byte) || !byte.is_ascii();
    let (mut at, mut starts_line) = (if text.starts_with(BOM) { BOM.len() } else { 0 }, true);
    while at < text.len() {
        let rest = &text[at..];
        let (kind, word, length) = match rest {
            [b' ' | b'\t' | 0x0B | 0x0C, ..] => {
                at += 1;
                continue;
            }
            [b'\n' | b'\r', ..] => {
                (at, starts_line) = (at + 1, true);
                continue;
            }
            [b'\\', b'\n', ..] | [b'\\', b'\r', b'\n', ..] | [b'/', b'/' | b'*', ..] => {
                at += skipped_length(rest);
                continue;
            }
            [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => {
                let goes_on = |&n: &usize| {
                    let signed = matches!(rest[n], b'+' | b'-') && matches!(rest[n - 1], b'e' | b'E');
                    in_name(rest[n]) || rest[n] == b'.' || signed
                };
                (Kind::Number, "", 1 + (1..rest.len()).take_while(goes_on).count())
            }
            [first, ..] if in_name(*first) => {
                (Kind::Name, "", rest.iter().take_while(|&&b| in_name(b)).count())
            }
            [quote @ (b'"' | b'\''), ..] => match quoted_length(rest) {
                Some(length) => (if *quote == b'"' { Kind::String } else { Kind::Character }, "", length),
                None => (Kind::Stray, "", 1),
            },
            _ => match punctuation(rest) {
                "" => (Kind::Stray, "", 1),
                word => (Kind::Punctuation, word, word.len()),
            },
        };
        let symbol = match kind {
            Kind::Punctuation => 0,
            Kind::String | Kind::Character => symbols.intern(&rest[1..length - 1]),
            _ => symbols.intern(&rest[..length]),
        };
        let (kind, word) = match KEYWORDS.get(symbol as usize) {
            Some(keyword) if kind == Kind::Name => (Kind::Keyword, *keyword),
            _ => (kind, word),
        };
        tokens.push(Token { kind, word, symbol, span: Span::new(file, at..at + length), starts_line });
        (at, starts_line) = (at + length, false);
    }
}

/// The length of the comment or spliced line end that `text` starts with.
fn skipped_length(text: &[u8]) -> usize {
    use bstr::ByteSlice;
    match text[1] {
        b'*' => text[2..].find("*/").map_or(text.len(), |end| end + 4),
        b'/' => text.find_byte(b'\n').unwrap_or(text.len()),
        b'\r' => 3,
        _ => 2,
    }
}

fn quoted_length(text: &[u8]) -> Option<usize> {
    let mut at = 1;
    loop {
        match *text.get(at)? {
            b'\n' => return None,
            b'\\' => at += if text[at + 1..].starts_with(b"\r\n") { 3 } else { 2 },
            byte if byte == text[0] => return Some(at + 1),
            _ => at += 1,
        }
    }
}

fn punctuation(text: &[u8]) -> &'static str {
    let longest_first: &[&'static str] = match text[0] {
        b'(' => return "(",
        b')' => return ")",
        b'[' => return "[",
        b']' => return "]",
        b'{' => return "{",
        b'}' => return "}",
        b',' => return ",",
        b';' => return ";",
        b'?' => return "?",
        b':' => return ":",
        b'~' => return "~",
        b'=' => &["==", "="],
        b'!' => &["!=", "!"],
        b'<' => &["<<=", "<<", "<=", "<"],
        b'>' => &[">>=", ">>", ">=", ">"],
        b'+' => &["++", "+=", "+"],
        b'-' => &["--", "-=", "->", "-"],
        b'*' => &["*=", "*"],
        b'/' => &["/=", "/"],
        b'%' => &["%=", "%"],
        b'&' => &["&&", "&=", "&"],
        b'|' => &["||", "|=", "|"],
        b'^' => &["^=", "^"],
        b'.' => &["...", "."],
        b'#' => &["##", "#"],
        _ => &[],
    };
    let fits = |word: &str| text.len() >= word.len() && word.bytes().zip(text).all(|(a, &b)| a == b);
    longest_first.iter().find(|word| fits(word)).unwrap_or(&"")
}

/// The value and type of a number.
pub fn number(spelling: &[u8]) -> Result<(u64, Scalar), Refusal> {
    const BAD: Refusal = "a malformed number";
    let text = str::from_utf8(spelling).map_err(|_| BAD)?;
    let (radix, digits) = match spelling {
        [b'0', b'x' | b'X', ..] => (16, &text[2..]),
        [b'0', b'b' | b'B', ..] => (2, &text[2..]),
        _ if spelling.iter().any(|byte| matches!(byte, b'.' | b'e' | b'E')) => {
            let value: f64 = text.trim_end_matches(['f', 'F', 'l', 'L']).parse().map_err(|_| BAD)?;
            let single = text.ends_with(['f', 'F']);
            let (value, scalar) =
                if single { (f64::from(value as f32), Scalar::F32) } else { (value, Scalar::F64) };
            return Ok((value.to_bits(), scalar));
        }
        [b'0', ..] => (8, text),
        _ => (10, text),
    };
    let (digits, suffix) = digits.split_at(digits.trim_end_matches(['u', 'U', 'l', 'L']).len());
    let value = u64::from_str_radix(digits, radix).map_err(|_| BAD)?;
    let (unsigned, long) = (suffix.contains(['u', 'U']), suffix.contains(['l', 'L']));
    let scalar = match value {
        ..=0x7FFF_FFFF if !long && !unsigned => Scalar::I32,
        ..=0xFFFF_FFFF if !long && (unsigned || radix != 10) => Scalar::U32,
        ..=0x7FFF_FFFF_FFFF_FFFF if !unsigned => Scalar::I64,
        _ => Scalar::U64,
    };
    Ok((value, scalar))
}

/// Appends the bytes that the inside of a quoted literal stands for.
pub fn unescape(mut text: &[u8], out: &mut Vec<u8>) {
    let digits = |text: &[u8], radix: u32, most: usize| {
        let values = text.iter().take(most).map_while(|&byte| char::from(byte).to_digit(radix));
        values.fold((0u32, 0), |(value, length), digit| {
            (value.wrapping_mul(radix).wrapping_add(digit), length + 1)
        })
    };
    loop {
        let (byte, length) = match text {
            [] => return,
            [b'\\', b'\n', rest @ ..] | [b'\\', b'\r', b'\n', rest @ ..] => {
                text = rest;
                continue;
            }
            [b'\\', b'0'..=b'7', ..] => {
                let (value, length) = digits(&text[1..], 8, 3);
                (value as u8, 1 + length)
            }
            [b'\\', b'x', rest @ ..] => {
                let (value, length) = digits(rest, 16, usize::MAX);
                (value as u8, 2 + length)
            }
            [b'\\', letter, ..] => {
                let known = b"abtnvfr".iter().position(|known| known == letter);
                (known.map_or(if *letter == b'e' { 27 } else { *letter }, |index| 7 + index as u8), 2)
            }
            [byte, ..] => (*byte, 1),
        };
        out.push(byte);
        text = &text[length..];
    }
}
