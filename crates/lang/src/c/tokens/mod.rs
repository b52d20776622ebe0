//! C as words for a language model.

pub(super) mod lexer;
pub(super) mod library;
pub(super) mod names;
#[cfg(test)]
mod tests;

use std::ops::Range;

use faultlens_core::Program;

use super::Dialect;
use super::syntax::loop_macros;
use crate::tokens::{TokenList, Tokens};

impl Tokens for Dialect {
    fn tokens(&self, program: &Program) -> TokenList {
        let lex = |text: &[u8], file, tokens: &mut _| lexer::lex(*self, text, file, tokens);
        TokenList::new(program, lex, |program, tokens| names::resolve(*self, program, tokens))
    }

    fn is_written_as_is(&self, word: &str) -> bool {
        lexer::SYMBOLS.contains(&word)
            || lexer::keywords(*self).any(|keyword| keyword == word)
            || word == "::" && *self == Self::Cpp
            || word == "main"
            || library::find(*self, word.as_bytes()).is_some()
    }

    /// The lines that define or use a loop macro, as `rep(i, n) cin >> x;` does.
    fn foreign(&self, program: &Program, list: &TokenList) -> Vec<Range<usize>> {
        let (names, mut lines) = (loop_macros(program), Vec::<Range<usize>>::new());
        for (at, token) in list.tokens.iter().enumerate() {
            if names.iter().any(|name| name == program.text(token.span))
                && lines.last().is_none_or(|line| line.end <= at)
            {
                lines.push(list.line_of(at));
            }
        }
        lines
    }

    fn shipped_model(&self) -> &'static [u8] {
        match self {
            Self::C => include_bytes!("../../../models/c.safetensors"),
            Self::Cpp => include_bytes!("../../../models/cpp.safetensors"),
        }
    }
}
