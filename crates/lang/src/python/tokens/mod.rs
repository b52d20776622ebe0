//! Python as words for a language model.

pub(super) mod lexer;
pub(super) mod library;
mod names;

use faultlens_core::Program;

use super::Python;
use crate::tokens::{TokenList, Tokens};

impl Tokens for Python {
    fn tokens(&self, program: &Program) -> TokenList {
        TokenList::new(program, lexer::lex, |program, tokens| names::resolve(program, tokens))
    }

    fn is_written_as_is(&self, word: &str) -> bool {
        lexer::SYMBOLS.contains(&word)
            || lexer::KEYWORDS.contains(&word)
            || library::find(word.as_bytes()).is_some()
    }

    fn shipped_model(&self) -> &'static [u8] {
        include_bytes!("../../../models/python.safetensors")
    }
}

#[test]
fn words_show_blocks_and_the_code_in_strings_but_no_spelling() {
    let words = |text: &str| {
        let list = Python.tokens(&Program::single("a.py", text));
        list.tokens.iter().map(|token| &*token.word).collect::<Vec<_>>().join(" ")
    };
    let expected = "def function0 ( parameter0 ) : <end of line> <indent> print ( <f\" `a <{ parameter0 `: `2 }> \"> , \
                    <undeclared> ) <end of line> <dedent> list0 = [ ] <end of line>";
    assert_eq!(words("def f(x):\n  print(f'a{x:2}',\n y) # no\n\nz = []"), expected);
    assert_eq!(words("\u{feff}def go(it):\r\n\t'doc'\r\n\tprint(f\"a{it:2}\", w)\r\nall = []\r\n"), expected);
}
