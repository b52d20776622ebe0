//! Which lines of a program are faulty, given its author's fix. Only the first file is compared.

use std::collections::BTreeSet;

use anyhow::Result;
use faultlens_core::{Line, LineIndex, Program, Replacement, Span};
use faultlens_lang::Language;
use similar::{Algorithm, DiffTag, capture_diff_slices};

use crate::Judge;

/// A fix that needs more changed statements than this is a new program.
const MOST_CHANGES: usize = 4;
const REWRITTEN: &str = "its fix changes too much to say where the fault was";

pub struct Label {
    /// The faulty program with only the changes that the tests need.
    pub fixed: Program,
    pub lines: BTreeSet<Line>,
}

/// A site, or a token outside all sites.
struct Piece {
    words: Vec<u8>,
    span: Span,
    is_site: bool,
}

/// One stretch in which two programs differ.
struct Change {
    replacement: Replacement,
    lines: Vec<Line>,
    /// 0 if it touches only keywords and brackets.
    statements: usize,
}

impl Label {
    /// Or else why the pair has none. Each of up to `most_places` differences costs a build.
    pub fn new(
        judge: &Judge,
        faulty: &Program,
        fixed: &Program,
        most_places: usize,
    ) -> Result<Result<Self, &'static str>> {
        let mut needed = changes(judge.compiler().language(), faulty, fixed);
        let statements = |changes: &[Change]| changes.iter().map(|change| change.statements).sum::<usize>();
        if needed.is_empty() {
            return Ok(Err("its fix is the same program"));
        }
        if needed.len() > most_places || statements(&needed) > 2 * most_places {
            return Ok(Err(REWRITTEN));
        }
        let with = |changes: &mut dyn Iterator<Item = &Change>| {
            faulty.edited(&changes.map(|change| change.replacement.clone()).collect::<Vec<_>>())
        };
        if passes(judge, &with(&mut needed.iter()))? != Some(true) {
            return Ok(Err("its fix does not pass the tests"));
        }
        match passes(judge, faulty)? {
            None => return Ok(Err("it does not compile")),
            Some(true) => return Ok(Err("it passes every test")),
            Some(false) => {}
        }
        // Brackets come in pairs, so they are first dropped together.
        let (brackets, others) =
            (needed.iter().filter(|change| change.statements == 0).count(), needed.len());
        if (2..others).contains(&brackets)
            && passes(judge, &with(&mut needed.iter().filter(|change| change.statements > 0)))? == Some(true)
        {
            needed.retain(|change| change.statements > 0);
        }
        for dropped in (0..needed.len()).rev() {
            let mut rest = needed[..dropped].iter().chain(&needed[dropped + 1..]);
            if needed.len() > 1 && passes(judge, &with(&mut rest))? == Some(true) {
                needed.remove(dropped);
            }
        }
        let lines = needed.iter().flat_map(|change| change.lines.iter().copied()).collect();
        let label = Self { fixed: with(&mut needed.iter()), lines };
        Ok(if statements(&needed) <= MOST_CHANGES { Ok(label) } else { Err(REWRITTEN) })
    }
}

/// The lines of every difference, whether or not the tests need it.
pub fn changed_lines(language: &dyn Language, faulty: &Program, fixed: &Program) -> BTreeSet<Line> {
    changes(language, faulty, fixed).into_iter().flat_map(|change| change.lines).collect()
}

/// `None` if it does not compile.
fn passes(judge: &Judge, program: &Program) -> Result<Option<bool>> {
    let Some(executable) = judge.build(program)?.executable else { return Ok(None) };
    for test in &judge.suite().tests {
        if !judge.run(&executable, test)?.verdict.is_good() {
            return Ok(Some(false));
        }
    }
    Ok(Some(true))
}

fn pieces(language: &dyn Language, program: &Program) -> Vec<Piece> {
    let (outline, mut pieces, mut last) = (language.outline(program), Vec::<Piece>::new(), None);
    for token in language.tokens(program).tokens.iter().filter(|token| token.span.file == 0) {
        let site = outline.site_from(token.span).filter(|&site| outline.site(site).span.contains(token.span));
        let text = program.text(token.span);
        let word = if text.trim_ascii().is_empty() { token.word.as_bytes() } else { text };
        match pieces.last_mut() {
            Some(piece) if site.is_some() && site == last => {
                piece.words.extend([b" ", word].concat());
                piece.span = piece.span.to(token.span);
            }
            _ => pieces.push(Piece { words: word.to_vec(), span: token.span, is_site: site.is_some() }),
        }
        last = site;
    }
    pieces
}

fn changes(language: &dyn Language, faulty: &Program, fixed: &Program) -> Vec<Change> {
    let (old, new, index) = (pieces(language, faulty), pieces(language, fixed), LineIndex::new(faulty));
    let [old_words, new_words] =
        [&old, &new].map(|pieces| pieces.iter().map(|piece| &piece.words).collect::<Vec<_>>());
    // With the space on both sides, which may hold a line's end or its indentation.
    let stretch = |program: &Program, pieces: &[Piece], range: &std::ops::Range<usize>| {
        let start = range.start.checked_sub(1).map_or(0, |earlier| pieces[earlier].span.end as usize);
        let end =
            pieces.get(range.end).map_or(program.files[0].text.len(), |later| later.span.start as usize);
        Span::new(0, start..end.max(start))
    };
    let differences = capture_diff_slices(Algorithm::Myers, &old_words, &new_words);
    let change = |(_, removed, added): (DiffTag, std::ops::Range<usize>, std::ops::Range<usize>)| {
        let sites = |pieces: &[Piece]| pieces.iter().filter(|piece| piece.is_site).count();
        let mut blamed: Vec<&Piece> = old[removed.clone()].iter().filter(|piece| piece.is_site).collect();
        // What is missing is laid to the statements on both sides of the gap.
        if blamed.is_empty() {
            blamed.extend(&old[removed.clone()]);
            blamed.extend(old[..removed.start].iter().rfind(|piece| piece.is_site));
            blamed.extend(old[removed.end..].iter().find(|piece| piece.is_site));
        }
        Change {
            replacement: Replacement::new(
                stretch(faulty, &old, &removed),
                fixed.text(stretch(fixed, &new, &added)),
            ),
            lines: blamed.iter().flat_map(|piece| index.lines(piece.span)).collect(),
            statements: sites(&old[removed]).max(sites(&new[added])),
        }
    };
    differences
        .iter()
        .map(|op| op.as_tag_tuple())
        .filter(|(tag, ..)| *tag != DiffTag::Equal)
        .map(change)
        .collect()
}

#[cfg(test)]
mod tests {
    use faultlens_lang::language_of;

    use super::*;

    const FIXED: &str = "int main() {\n  int n = 0;\n  read(&n);\n\n  n++;\n  return n < 3;\n}\n";

    fn lines(from: &str, to: &str) -> Vec<u32> {
        let [faulty, fixed] = [&FIXED.replace(from, to), FIXED].map(|text| Program::single("a.c", text));
        let lines = changed_lines(language_of("a.c".as_ref()).unwrap(), &faulty, &fixed);
        lines.iter().map(|line| line.number).collect()
    }

    #[test]
    fn changed_statements_count_and_layout_does_not() {
        assert_eq!(lines("n < 3", "n <= 3"), [6]);
        assert_eq!(lines("n++;", "n++;\n  show();"), [6]);
        assert_eq!(lines("  n++;\n", "n ++; /* one more */\r\n\n"), [0; 0]);
    }

    #[test]
    fn a_missing_statement_is_blamed_on_both_its_neighbours() {
        assert_eq!(lines("  read(&n);\n", ""), [2, 4]);
    }
}
