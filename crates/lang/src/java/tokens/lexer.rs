//! Cuts any bytes into tokens. Names are left for `names` to number.

use bstr::ByteSlice;

use crate::lexing::{is_name_byte, run};
use crate::tokens::{Token, TokenKind, UNDECLARED};

pub const KEYWORDS: &[&str] = &[
    "int",
    "if",
    "for",
    "return",
    "new",
    "else",
    "public",
    "private",
    "static",
    "final",
    "class",
    "void",
    "char",
    "long",
    "double",
    "float",
    "boolean",
    "byte",
    "short",
    "while",
    "do",
    "break",
    "continue",
    "switch",
    "case",
    "default",
    "true",
    "false",
    "null",
    "this",
    "super",
    "try",
    "catch",
    "finally",
    "throw",
    "throws",
    "extends",
    "implements",
    "interface",
    "enum",
    "protected",
    "abstract",
    "instanceof",
    "assert",
    "synchronized",
    "volatile",
    "import",
    "package",
];

/// A longer symbol before any that it starts with.
pub const SYMBOLS: &[&str] = &[
    "(", ")", ";", ",", "...", ".", "{", "}", "[", "]", "==", "=", "++", "+=", "+", "<<=", "<<", "<=", "<",
    "&&", "&=", "&", "--", "-=", "->", "-", ">>>=", ">>>", ">>=", ">>", ">=", ">", "*=", "*", "/=", "/",
    "%=", "%", "!=", "!", "||", "|=", "|", "^=", "^", "~", "?", "::", ":", "@",
];

struct Plain;

type Lexer<'a> = crate::lexing::Lexer<'a, Plain>;

pub fn lex(text: &[u8], file: u32, tokens: &mut Vec<Token>) {
    let mut lexer = Lexer::new(text, file, tokens, Plain);
    while lexer.at < text.len() {
        lexer.step();
    }
}

impl Lexer<'_> {
    fn step(&mut self) {
        let rest = self.rest();
        let name = &rest[..run(rest, is_name_byte)];
        let end = || run(rest, |byte| !b";\n".contains(&byte));
        match rest {
            [b'\n' | b'\r', ..] => (self.at, self.starts_line) = (self.at + 1, true),
            [b' ' | b'\t' | b'\x0C', ..] => self.at += 1,
            [b'/', b'/', ..] => self.at += run(rest, |byte| !b"\r\n".contains(&byte)),
            [b'/', b'*', ..] => self.block_comment(),
            [b'"', b'"', b'"', inside @ ..] => self.push(
                TokenKind::Directive,
                inside.find("\"\"\"").map_or(rest.len(), |end| end + 6),
                "<text block>",
            ),
            [quote @ (b'"' | b'\''), ..] => self.quoted(*quote),
            [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => self.number(b""),
            // What is imported says little of the code, so a whole import is one word.
            _ if matches!(name, b"import" | b"package") && rest.get(end()) == Some(&b';') => {
                self.push(
                    TokenKind::Directive,
                    end() + 1,
                    if name == b"import" { "<import>" } else { "<package>" },
                );
            }
            _ if !name.is_empty() => match KEYWORDS.iter().find(|keyword| keyword.as_bytes() == name) {
                Some(&keyword) => self.push(TokenKind::Keyword, name.len(), keyword),
                None => self.push(TokenKind::Name, name.len(), UNDECLARED),
            },
            _ => match SYMBOLS.iter().find(|symbol| rest.starts_with(symbol.as_bytes())) {
                Some(&symbol) => self.push(TokenKind::Symbol, symbol.len(), symbol),
                None => self.push(TokenKind::Stray, bstr::decode_utf8(rest).1, "<stray>"),
            },
        }
    }
}
