//! Plants one error in a correct program, for corpora that have no real ones.

use faultlens_core::{LineIndex, Program, Replacement};
use faultlens_lang::{Language, TokenKind, TokenList};
use faultlens_model::random::Random;

use super::Mistake;
use crate::check::doubts::sort_of;

/// Words that can stand for one another and still compile.
const ALIKE: [&[&str]; 9] = [
    &["<", "<=", ">", ">="],
    &["==", "!="],
    &["+", "-"],
    &["/", "%"],
    &["&&", "||"],
    &["and", "or"],
    &["//", "/"],
    &["++", "--"],
    &["0", "1", "2"],
];
const SEPARATORS: [&str; 9] = [";", ",", "(", ")", "{", "}", "[", "]", ":"];
const ATTEMPTS: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Planted {
    /// A separator dropped, doubled or exchanged. A few such programs still compile.
    Syntax,
    /// An operator, a small number or a variable exchanged for its like. A few such programs are still correct.
    Logic,
}

impl Planted {
    pub fn plant(self, language: &dyn Language, program: &Program, random: &mut Random) -> Option<Mistake> {
        let list = Some(language.tokens(program)).filter(|list| !list.tokens.is_empty())?;
        (0..ATTEMPTS).find_map(|_| {
            let index = random.below(list.tokens.len());
            let change = self.change(language, program, &list, index, random)?;
            let line = LineIndex::new(program).line(list.tokens[index].span);
            (line.file == 0 && program.text(change.span) != change.text).then(|| Mistake {
                program: program.edited(&[change]),
                lines: vec![line.number],
                fixed: Some(program.clone()),
            })
        })
    }

    fn change(
        self,
        language: &dyn Language,
        program: &Program,
        list: &TokenList,
        index: usize,
        random: &mut Random,
    ) -> Option<Replacement> {
        let mut slips = if self == Self::Syntax { language.slips(program, list, index) } else { Vec::new() };
        if !slips.is_empty() {
            return Some(slips.swap_remove(random.below(slips.len())));
        }
        let word = list.word(index);
        let (end, new) = match self {
            Self::Syntax if !SEPARATORS.contains(&word) => return None,
            Self::Syntax => match random.below(4) {
                0 if word != ";" => (index, Some(word)),
                1 => (index + 1, Some(SEPARATORS[random.below(SEPARATORS.len())])),
                _ => (index + 1, None),
            },
            Self::Logic => (index + 1, Some(like(list, index, random)?)),
        };
        language.spell(program, list, index..end, new)
    }
}

fn like<'a>(list: &'a TokenList, index: usize, random: &mut Random) -> Option<&'a str> {
    let word = list.word(index);
    let choices: Vec<&str> = if list.tokens[index].kind == TokenKind::Name {
        let is_declared_here = list.bindings.iter().any(|binding| binding.token == index);
        let visible = list.visible(index).map(|token| &*token.word);
        visible
            .filter(|other| {
                sort_of(other) == sort_of(word) && !is_declared_here && list.word(index + 1) != "("
            })
            .collect()
    } else {
        ALIKE.iter().find(|group| group.contains(&word))?.to_vec()
    };
    choices.get(random.below(choices.len().max(1))).copied()
}
