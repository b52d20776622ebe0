//! C as words for a language model.

pub(super) mod lexer;
pub(super) mod library;
pub(super) mod names;
#[cfg(test)]
mod tests;

use std::ops::Range;

use faultlens_core::{Program, Replacement};

use super::Dialect;
use crate::spelling;
use crate::tokens::{TokenList, Tokens};

impl Tokens for Dialect {
    fn tokens(&self, program: &Program) -> TokenList {
        let mut tokens = Vec::new();
        for (number, file) in program.files.iter().enumerate().rev() {
            lexer::lex(*self, &file.text, number as u32, &mut tokens);
        }
        let bindings = names::resolve(*self, program, &mut tokens);
        TokenList { tokens, bindings }
    }

    fn spell(
        &self,
        program: &Program,
        list: &TokenList,
        at: Range<usize>,
        word: Option<&str>,
    ) -> Option<Replacement> {
        spelling::spell(program, list, at, word, |word| {
            lexer::SYMBOLS.contains(&word)
                || lexer::keywords(*self).any(|keyword| keyword == word)
                || word == "::" && *self == Self::Cpp
                || word == "main"
                || library::find(*self, word.as_bytes()).is_some()
        })
    }

    fn shipped_model(&self) -> &'static [u8] {
        match self {
            Self::C => include_bytes!("../../../models/c.safetensors"),
            Self::Cpp => include_bytes!("../../../models/cpp.safetensors"),
        }
    }
}
