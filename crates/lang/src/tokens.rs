//! A program as the words that a language model reads, and the way back from words to text.

use std::borrow::Cow;
use std::ops::Range;

use faultlens_core::{Program, Replacement, Span};

/// The word for a name that the program never declares and the language does not know.
pub const UNDECLARED: &str = "<undeclared>";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    Keyword,
    Symbol,
    /// One of the program's own names. Its word is a sort and a number, so renaming changes nothing.
    Name,
    /// A name from the standard library.
    Library,
    /// One character of a number.
    Number,
    /// One character or escape between quotes.
    Text,
    OpenQuote,
    CloseQuote,
    /// Part of an instruction to the toolchain, such as an import.
    Directive,
    /// Bytes that mean nothing in the language.
    Stray,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Token {
    pub span: Span,
    pub kind: TokenKind,
    pub word: Cow<'static, str>,
    pub starts_line: bool,
}

/// What one of the numbered words stands for, over part of a program.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Binding {
    /// The index of the token that declares it.
    pub token: usize,
    /// The index of the first token that no longer sees it.
    pub end: usize,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct TokenList {
    /// File by file, a file before those that draw it in. No comments and no layout.
    pub tokens: Vec<Token>,
    /// In the order of their tokens.
    pub bindings: Vec<Binding>,
}

impl TokenList {
    /// `lex` adds one file's tokens, given its text and number. `resolve` then gives the names their words.
    pub(crate) fn new(
        program: &Program,
        lex: impl Fn(&[u8], u32, &mut Vec<Token>),
        resolve: impl FnOnce(&Program, &mut Vec<Token>) -> Vec<Binding>,
    ) -> Self {
        let mut tokens = Vec::new();
        for (number, file) in program.files.iter().enumerate().rev() {
            lex(&file.text, number as u32, &mut tokens);
        }
        Self { bindings: resolve(program, &mut tokens), tokens }
    }

    /// The word of token `index`; empty past the end.
    pub fn word(&self, index: usize) -> &str {
        self.tokens.get(index).map_or("", |token| &token.word)
    }

    /// The tokens on the line of token `index`; none past the end.
    pub fn line_of(&self, index: usize) -> Range<usize> {
        let Some(later) = self.tokens.get(index + 1..) else { return index..index };
        let start = self.tokens[..=index].iter().rposition(|token| token.starts_line).unwrap_or(0);
        start..index + 1 + later.iter().take_while(|token| !token.starts_line).count()
    }

    /// The tokens that declare the names visible at token `index`, the latest first.
    pub fn visible(&self, index: usize) -> impl Iterator<Item = &Token> {
        let earlier = &self.bindings[..self.bindings.partition_point(|binding| binding.token < index)];
        earlier
            .iter()
            .rev()
            .filter(move |binding| index < binding.end)
            .map(|binding| &self.tokens[binding.token])
    }

    /// The token that holds the start of `span`, or else the next one; the number of tokens if none is left.
    pub fn index_at(&self, span: Span) -> usize {
        self.tokens.partition_point(|token| {
            token.span.file > span.file || (token.span.file == span.file && token.span.end <= span.start)
        })
    }
}

/// Words for language models. Nothing here needs the text to parse.
pub trait Tokens {
    fn tokens(&self, program: &Program) -> TokenList;

    /// The edit that puts `word`, or nothing, in place of the tokens `at`. None if the word cannot stand
    /// there, such as a name out of its scope or a keyword between quotes.
    fn spell(
        &self,
        program: &Program,
        list: &TokenList,
        at: Range<usize>,
        word: Option<&str>,
    ) -> Option<Replacement> {
        crate::spelling::spell(program, list, at, word, |word| self.is_written_as_is(word))
    }

    /// Whether `word` is a symbol, a keyword or a name from the library.
    fn is_written_as_is(&self, word: &str) -> bool;

    /// The tokens that a model cannot judge, since the program has given them a grammar of its own.
    fn foreign(&self, _program: &Program, _list: &TokenList) -> Vec<Range<usize>> {
        Vec::new()
    }

    /// The file of the model that ships for this language.
    fn shipped_model(&self) -> &'static [u8];
}
