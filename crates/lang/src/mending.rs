//! What a language knows about mending compile errors. The engine already tries every change of one
//! word, so a language needs none of this: `impl Mending for X {}` will do.

use faultlens_core::{CompilerMessage, Program, Replacement};

use crate::tokens::TokenList;

/// A trait of a mend that the compiler's message all but names. It is tried first, whatever has been learned.
pub const CALLED_FOR: &str = "called for";

/// One idea for mending a compile error.
#[derive(Clone, Debug, PartialEq)]
pub struct Mend {
    /// Names the sort of idea. How likely each sort is gets learned under this name.
    pub kind: &'static str,
    /// In order, and not overlapping.
    pub replacements: Vec<Replacement>,
    /// Further facts to learn a weight for, such as how alike two spellings are.
    pub traits: Vec<(&'static str, f32)>,
}

impl Mend {
    pub fn new(kind: &'static str, replacements: impl Into<Vec<Replacement>>) -> Self {
        Self { kind, replacements: replacements.into(), traits: Vec::new() }
    }
}

pub trait Mending {
    /// Ideas for `error`, which lies at token `at`: the number of tokens if it is at the end or nowhere.
    fn mends(
        &self,
        _program: &Program,
        _list: &TokenList,
        _error: &CompilerMessage,
        _at: usize,
    ) -> Vec<Mend> {
        Vec::new()
    }

    /// Whether `warning` almost always means that the program is wrong.
    fn is_grave(&self, _warning: &CompilerMessage) -> bool {
        false
    }

    /// Mistakes peculiar to the language that could be made at token `at`, to learn the mends from.
    fn slips(&self, _program: &Program, _list: &TokenList, _at: usize) -> Vec<Replacement> {
        Vec::new()
    }

    /// Whether a program that got only these `warnings` from the quick check may still fail a full build.
    fn may_not_link(&self, _program: &Program, _list: &TokenList, _warnings: &[CompilerMessage]) -> bool {
        false
    }
}

/// The ASCII for a character that a word processor or an East Asian keyboard has put in its place.
pub fn retyped(character: &[u8]) -> Option<[u8; 1]> {
    Some([match bstr::decode_utf8(character).0? {
        wide @ '\u{ff01}'..='\u{ff5e}' => (u32::from(wide) - 0xfee0) as u8,
        '\u{201c}' | '\u{201d}' => b'"',
        '\u{2018}' | '\u{2019}' => b'\'',
        '\u{2013}' | '\u{2212}' => b'-',
        '\u{d7}' => b'*',
        '\u{a0}' | '\u{3000}' => b' ',
        '\u{37e}' => b';',
        _ => return None,
    }])
}

/// How many slips of the finger part two names. A change of case counts as half of one, however long.
pub fn spelling_distance(one: &[u8], other: &[u8]) -> f32 {
    /// Keeps the comparison of absurd names quick.
    const LONGEST: usize = 64;
    let lower = |name: &[u8]| String::from_utf8_lossy(&name[..name.len().min(LONGEST)]).to_lowercase();
    match strsim::osa_distance(&lower(one), &lower(other)) {
        0 if one != other => 0.5,
        slips => slips as f32,
    }
}

/// Puts `name` in place of each of the tokens `at`, which are spelled alike.
pub fn respelling(
    kind: &'static str,
    program: &Program,
    list: &TokenList,
    at: &[usize],
    name: &[u8],
) -> Mend {
    let old = program.text(list.tokens[at[0]].span);
    let mut replacements: Vec<_> =
        at.iter().map(|&at| Replacement::new(list.tokens[at].span, name)).collect();
    replacements.sort_by_key(|replacement| replacement.span);
    let (distance, longer) = (spelling_distance(old, name), old.len().max(name.len()) as f32);
    let shared_start = old.iter().zip(name).take_while(|(a, b)| a.eq_ignore_ascii_case(b)).count();
    let traits = vec![
        ("likeness", 1.0 - distance / longer),
        ("one slip", f32::from(distance <= 1.0 && longer > 2.0)),
        ("case only", f32::from(distance == 0.5)),
        ("same initial", f32::from(shared_start > 0)),
        ("shortened", f32::from(shared_start == old.len().min(name.len()))),
        ("both one letter", f32::from(longer == 1.0)),
    ];
    Mend { kind, replacements, traits }
}

#[test]
fn a_swap_is_one_slip_and_a_change_of_case_is_less() {
    let distances = [("count", "coutn"), ("max", "MAX"), ("i", "i"), ("sum", "total")];
    assert_eq!(distances.map(|(a, b)| spelling_distance(a.as_bytes(), b.as_bytes())), [1.0, 0.5, 0.0, 5.0]);
}
