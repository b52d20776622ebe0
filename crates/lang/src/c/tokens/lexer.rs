//! Cuts any bytes into tokens. Names are left for `names` to number.

use bstr::ByteSlice;

use crate::c::Dialect;
pub use crate::lexing::{END_OF_LINE as END_OF_DIRECTIVE, is_name_byte};
use crate::lexing::{continuation, run};
use crate::tokens::{Token, TokenKind, UNDECLARED};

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

struct Place {
    dialect: Dialect,
    in_directive: bool,
}

type Lexer<'a> = crate::lexing::Lexer<'a, Place>;

pub fn lex(dialect: Dialect, text: &[u8], file: u32, tokens: &mut Vec<Token>) {
    let mut lexer = Lexer::new(text, file, tokens, Place { dialect, in_directive: false });
    while lexer.at < text.len() {
        lexer.step();
    }
    lexer.end_line();
}

impl Lexer<'_> {
    fn end_line(&mut self) {
        if std::mem::take(&mut self.state.in_directive) {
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
            [b'/', b'*', ..] => self.block_comment(),
            [b'#', ..] if self.starts_line => self.directive(),
            [b':', b':', ..] if self.state.dialect == Dialect::Cpp => self.push(TokenKind::Symbol, 2, "::"),
            [b'R', b'"', raw @ ..] if self.state.dialect == Dialect::Cpp => {
                let closer = [b")", raw.split_str("(").next().unwrap_or_default(), b"\""].concat();
                let length = raw.find(&closer).map_or(rest.len(), |inside| 2 + inside + closer.len());
                self.push(TokenKind::Directive, length, "<raw text>");
            }
            [quote @ (b'"' | b'\''), ..] => self.quoted(*quote),
            [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => {
                self.number(if self.state.dialect == Dialect::Cpp { b"'" } else { b"" })
            }
            [first, ..] if is_name_byte(*first) => {
                let name = &rest[..run(rest, is_name_byte)];
                match keywords(self.state.dialect).find(|keyword| keyword.as_bytes() == name) {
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
        self.state.in_directive = true;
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
}
