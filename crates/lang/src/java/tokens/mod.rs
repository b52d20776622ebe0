//! Java as words for a language model.

mod lexer;
pub(super) mod library;
mod names;

use faultlens_core::Program;

use super::Java;
use crate::tokens::{Token, TokenList, Tokens};
pub(super) use lexer::KEYWORDS;

/// The tokens of one file, with no word for any name.
pub fn lexed(text: &[u8]) -> Vec<Token> {
    let mut tokens = Vec::new();
    lexer::lex(text, 0, &mut tokens);
    tokens
}

impl Tokens for Java {
    fn tokens(&self, program: &Program) -> TokenList {
        TokenList::new(program, lexer::lex, |program, tokens| names::resolve(program, tokens))
    }

    fn is_written_as_is(&self, word: &str) -> bool {
        lexer::SYMBOLS.contains(&word) || KEYWORDS.contains(&word) || library::find(word.as_bytes()).is_some()
    }

    fn shipped_model(&self) -> &'static [u8] {
        include_bytes!("../../../models/java.safetensors")
    }
}

#[test]
fn names_become_their_sorts() {
    let text = "import x.y; class A { int f(int[] a) { long s = n, t; List<String> w; return f(a.length) + u; } int n; }";
    let list = Java.tokens(&Program::single("A.java", text));
    let words: Vec<_> = list.tokens.iter().map(|token| &*token.word).collect();
    let expected = "<import> class type0 { int function0 ( int [ ] array0 ) { long long0 = int0 , long1 ; List < String > \
                    object0 ; return function0 ( array0 . length ) + <undeclared> ; } int int0 ; }";
    assert_eq!(words.join(" "), expected);
}
