//! Counts of what is amiss in a program, found without parsing it.

use std::ops::Range;

use faultlens_core::{Program, Span};
use faultlens_lang::{TokenKind, TokenList, UNDECLARED};
use rustc_hash::FxHashMap;

pub const BRACKETS: [(&str, &str); 3] = [("(", ")"), ("[", "]"), ("{", "}")];
const TAB: usize = 4;

/// How many more times `open` occurs than `close`.
pub fn surplus(list: &TokenList, open: &str, close: &str) -> i64 {
    list.tokens.iter().map(|token| i64::from(token.word == open) - i64::from(token.word == close)).sum()
}

pub fn flaws(program: &Program, list: &TokenList) -> [(&'static str, f32); 5] {
    let count = |kind| list.tokens.iter().filter(|token| token.kind == kind).count();
    let brackets: u64 = BRACKETS.iter().map(|(open, close)| surplus(list, open, close).unsigned_abs()).sum();
    let quotes = count(TokenKind::OpenQuote).abs_diff(count(TokenKind::CloseQuote));
    let mut uses: FxHashMap<&[u8], usize> = FxHashMap::default();
    for token in list.tokens.iter().filter(|token| token.kind == TokenKind::Name) {
        *uses.entry(program.text(token.span)).or_default() += 1;
    }
    [
        ("unmatched", brackets as usize + quotes),
        ("stray", count(TokenKind::Stray)),
        ("undeclared", list.tokens.iter().filter(|token| token.word == UNDECLARED).count()),
        ("unused", uses.values().filter(|&&count| count == 1).count()),
        ("misindented", misindented(program, list)),
    ]
    .map(|(name, count)| (name, count as f32))
}

pub fn indentation(program: &Program, span: Span) -> usize {
    let blanks = program.file(span).text[..span.start as usize].iter().rev();
    blanks
        .map_while(|byte| [(b' ', 1), (b'\t', TAB)].iter().find(|blank| blank.0 == *byte))
        .map(|blank| blank.1)
        .sum()
}

/// How the indentation goes into the line of the tokens `at`, or of the token before their gap, and out of it.
pub fn steps_around(program: &Program, list: &TokenList, at: &Range<usize>) -> String {
    let line = list.line_of(at.end.saturating_sub(1));
    let depth = |index: usize| {
        list.tokens.get(list.line_of(index).start).map(|token| indentation(program, token.span))
    };
    let [before, own, after] = [line.start.saturating_sub(1), line.start, line.end].map(depth);
    format!("{:?} then {:?}", own.cmp(&before), after.map(|after| Some(after).cmp(&own)))
}

/// The lines whose indentation disagrees with their braces, which shows where the author meant a block to end.
pub fn misindented(program: &Program, list: &TokenList) -> usize {
    let (mut openers, mut current, mut count) = (Vec::new(), 0, 0);
    for token in &list.tokens {
        if token.starts_line {
            current = indentation(program, token.span);
            count += usize::from(match (openers.last(), &*token.word) {
                (Some(&opener), "}") => current != opener,
                (Some(&opener), _) => current <= opener,
                (None, _) => current > 0,
            });
        }
        match &*token.word {
            "{" => openers.push(current),
            "}" => _ = openers.pop(),
            _ => {}
        }
    }
    count
}
