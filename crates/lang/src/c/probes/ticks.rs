//! Makes every loop and jump count a step, those inside macros too.

use super::super::Dialect;
use super::super::syntax::Syntax;
use super::super::tokens::lexer::lex;
use crate::weave::Weave;
use crate::{Probed, Token, TokenKind};

/// Each keyword, and the macro of `probes.h` that stands in for it.
const STAND_INS: [(&str, &[u8]); 3] = [("for", b"_Fo"), ("while", b"_Whil"), ("goto", b"_Got")];

pub fn finish(weave: Weave, syntax: &Syntax) -> Probed {
    let mut probed = weave.finish(syntax.program);
    probed.program.files.iter_mut().for_each(|file| count_loops(Dialect::of(syntax.program), &mut file.text));
    probed
}

fn count_loops(dialect: Dialect, text: &mut [u8]) {
    let mut tokens = Vec::new();
    lex(dialect, text, 0, &mut tokens);
    for (at, token) in tokens.iter().enumerate() {
        let (stand_in, rest) =
            (STAND_INS.iter().find(|(keyword, _)| token.word == *keyword), &tokens[at + 1..]);
        if let Some((_, stand_in)) = stand_in
            && !(token.word == "while" && declares(rest))
            && !has_switch(text, rest)
        {
            text[token.span.range()].copy_from_slice(stand_in);
        }
        // Optimising hundreds of copies would take longer than running them.
        if token.word == "#pragma"
            && tokens.get(at + 2).is_some_and(|name| &text[name.span.range()] == b"optimize")
        {
            text[tokens[at + 2].span.range()].copy_from_slice(b"ignoring");
        }
    }
}

/// Errors inside a macro's arguments have no place of their own, so such a loop counts in its body.
fn has_switch(text: &[u8], rest: &[Token]) -> bool {
    let mut depth = 0;
    let mut header = rest.iter().take_while(|token| {
        depth += i32::from(token.word == "(") - i32::from(token.word == ")");
        depth > 0
    });
    header.any(|token| &text[token.span.range()] == b"faultlens_edit")
}

/// Whether a condition starts as a declaration does.
fn declares(condition: &[Token]) -> bool {
    let is_type =
        |token: &Token| matches!(token.kind, TokenKind::Name | TokenKind::Keyword) && token.word != "not";
    matches!(condition, [_, first, second, ..] if first.word == "auto" || is_type(first) && second.kind == TokenKind::Name)
}

#[cfg(test)]
mod tests {
    use bstr::ByteSlice;

    use super::*;

    #[test]
    fn only_keywords_change() {
        let mut text =
            *b"for(;1'0;) /* for */ fork(R\"(\" for)\", '\"'); while (n and m) goto x; while (int a = 1);";
        count_loops(Dialect::Cpp, &mut text);
        let expected =
            "_Fo(;1'0;) /* for */ fork(R\"(\" for)\", '\"'); _Whil (n and m) _Got x; while (int a = 1);";
        assert_eq!(text.as_bstr(), expected);
    }
}
