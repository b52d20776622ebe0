//! Refuses a program whose nesting or expressions no person wrote, before anything slow is done with it.

use anyhow::{Result, bail};
use faultlens_core::{LineIndex, Program};
use faultlens_lang::{Token, TokenKind, TokenList};

/// As clang allows.
const MAX_BRACKETS: usize = 256;
const MAX_OPERATORS: usize = 2000;

pub fn admit(program: &Program, list: &TokenList) -> Result<()> {
    let place = |token: &Token| {
        format!("{}:{}", program.file(token.span).path, LineIndex::new(program).line(token.span).number)
    };
    // The operators of the expression under way, and of those in whose brackets it stands.
    let (mut operators, mut outer) = (0, Vec::new());
    for token in &list.tokens {
        match (token.kind, &*token.word) {
            (TokenKind::Symbol, "(" | "[" | "{") => outer.push(std::mem::take(&mut operators)),
            (TokenKind::Symbol, ")" | "]") => operators = outer.pop().unwrap_or(0),
            (TokenKind::Symbol, "}") => (_, operators) = (outer.pop(), 0),
            (TokenKind::Symbol, "," | ";" | ":") | (TokenKind::Directive, _) => operators = 0,
            (TokenKind::Symbol, _) => operators += 1,
            _ => {}
        }
        if outer.len() > MAX_BRACKETS {
            bail!("{} has brackets nested over {MAX_BRACKETS} deep, which is the limit", place(token));
        } else if operators > MAX_OPERATORS {
            bail!("{} has an expression of over {MAX_OPERATORS} operators; split it up", place(token));
        }
    }
    Ok(())
}
