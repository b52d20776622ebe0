//! Mends for the compile errors in C that take more than one word, or a word that no model can spell.

mod declarations;
mod names;
mod phrases;
mod quotes;
#[cfg(test)]
mod tests;
mod warnings;

use std::ops::Range;

use faultlens_core::{CompilerMessage, Program, Replacement};

use super::Dialect;
use crate::mending::{Mend, Mending};
use crate::spelling;
use crate::tokens::{Token, TokenKind, TokenList};

/// How many tokens on each side of an error are looked at, if its line has more.
const REACH: usize = 160;

impl Mending for Dialect {
    fn mends(&self, program: &Program, list: &TokenList, error: &CompilerMessage, at: usize) -> Vec<Mend> {
        mends(*self, program, list, at, |mender| {
            mender.names(error);
            mender.declarations();
        })
    }

    fn is_grave(&self, warning: &CompilerMessage) -> bool {
        warnings::is_grave(warning)
    }

    fn may_not_link(&self, program: &Program, list: &TokenList, warnings: &[CompilerMessage]) -> bool {
        names::may_not_link(program, list, warnings)
    }
}

/// The mends that suit any language with C's quotes and punctuation.
pub fn of_quotes_and_phrases(program: &Program, list: &TokenList, at: usize) -> Vec<Mend> {
    mends(Dialect::C, program, list, at, |_| {})
}

fn mends(
    dialect: Dialect,
    program: &Program,
    list: &TokenList,
    at: usize,
    first: impl FnOnce(&mut Mender),
) -> Vec<Mend> {
    let Some(last) = list.tokens.len().checked_sub(1) else { return Vec::new() };
    let at = at.min(last);
    // An error at the start of a line often lies at the end of the one before.
    let near = list.line_of(at.saturating_sub(1)).start.max(at.saturating_sub(REACH))
        ..list.line_of(at).end.min(at + REACH);
    let mut mender = Mender { dialect, program, list, at, near, mends: Vec::new() };
    first(&mut mender);
    mender.quotes();
    mender.phrases();
    // A bracket left open in one file may be closed in the next.
    mender.mends.retain(|mend| {
        mend.replacements.iter().all(|change| {
            change.span.start <= change.span.end
                && change.span.end as usize <= program.file(change.span).text.len()
        })
    });
    mender.mends
}

struct Mender<'a> {
    dialect: Dialect,
    program: &'a Program,
    list: &'a TokenList,
    /// The token that the compiler names.
    at: usize,
    near: Range<usize>,
    mends: Vec<Mend>,
}

impl<'a> Mender<'a> {
    fn token(&self, index: usize) -> &'a Token {
        &self.list.tokens[index]
    }

    fn word(&self, index: usize) -> &'a str {
        self.list.word(index)
    }

    fn word_before(&self, index: usize) -> &'a str {
        self.word(index.wrapping_sub(1))
    }

    fn is(&self, index: usize, kind: TokenKind) -> bool {
        self.list.tokens.get(index).is_some_and(|token| token.kind == kind)
    }

    fn text(&self, index: usize) -> &'a [u8] {
        self.program.text(self.token(index).span)
    }

    /// The source of some tokens; empty if they lie in two files.
    fn text_of(&self, at: Range<usize>) -> &'a [u8] {
        let (first, last) = (self.token(at.start).span, self.token(at.end - 1).span);
        if first.file == last.file { self.program.text(first.to(last)) } else { &[] }
    }

    fn before(&self, index: usize, text: &str) -> Replacement {
        Replacement::new(self.token(index).span.before(), text)
    }

    fn after(&self, index: usize, text: impl AsRef<[u8]>) -> Replacement {
        Replacement::new(self.token(index).span.after(), text.as_ref())
    }

    fn offer(&mut self, kind: &'static str, replacements: impl Into<Vec<Replacement>>) {
        let mut mend = Mend::new(kind, replacements);
        mend.replacements.sort_by_key(|replacement| replacement.span);
        self.mends.push(mend);
    }

    /// Offers `text` in place of the tokens `at`.
    fn rewrite(&mut self, kind: &'static str, at: Range<usize>, text: impl AsRef<[u8]>) {
        if let Some(replacement) = spelling::write(self.program, self.list, at, text.as_ref()) {
            self.offer(kind, [replacement]);
        }
    }

    /// Offers a line of its own before the line of token `index`, indented alike.
    fn add_line(&mut self, kind: &'static str, index: usize, text: &[u8]) {
        let span = self.token(self.list.line_of(index).start).span.before();
        let file = self.program.file(span);
        let left = &file.text[..span.start as usize];
        let blanks = left.iter().rev().take_while(|byte| b" \t".contains(byte)).count();
        let line = [text, file.line_end().as_bytes(), &left[left.len() - blanks..]].concat();
        self.offer(kind, [Replacement::new(span, line)]);
    }

    /// The token that closes the bracket at `open`.
    fn closer(&self, open: usize) -> Option<usize> {
        let mut depth = 0;
        (open..self.list.tokens.len()).find(|&index| {
            depth += i32::from(matches!(self.word(index), "(" | "[" | "{"))
                - i32::from(matches!(self.word(index), ")" | "]" | "}"));
            depth <= 0
        })
    }
}
