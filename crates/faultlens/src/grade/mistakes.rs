//! Groups the failing programs: by their fix where there is one, and otherwise by how they fail.

use std::collections::BTreeMap;

use faultlens_core::{EditKind, Replacement, SiteKind};
use faultlens_engine::Suite;
use faultlens_lang::TokenKind;

use super::{Marked, Record, Student};
use crate::assess::Spot;
use crate::report::wording::{count, verdict};

const MOST_TESTS_NAMED: usize = 4;

pub struct Mistake<'a> {
    pub title: String,
    /// The one with the shortest program first.
    pub students: Vec<(&'a Student, &'a Marked)>,
}

/// The commonest first.
pub fn common<'a>(records: &'a [Record], suite: &Suite) -> Vec<Mistake<'a>> {
    let mut groups: BTreeMap<(String, Vec<usize>), Vec<_>> = BTreeMap::new();
    for record in records {
        if let Some(marked) = record.marked().filter(|marked| !marked.marks.verdict().is_good()) {
            groups.entry(kind(marked, suite)).or_default().push((&record.student, marked));
        }
    }
    let mut mistakes: Vec<_> =
        groups.into_iter().map(|((title, _), students)| Mistake { title, students }).collect();
    for mistake in &mut mistakes {
        let size = |marked: &Marked| marked.submission.own_files().map(|file| file.text.len()).sum::<usize>();
        mistake.students.sort_by_key(|(_, marked)| (marked.explanation.fix.is_none(), size(marked)));
    }
    mistakes.sort_by_key(|mistake| std::cmp::Reverse(mistake.students.len()));
    mistakes
}

/// A title, and the failing tests where those are what the group shares.
fn kind(marked: &Marked, suite: &Suite) -> (String, Vec<usize>) {
    if !marked.marks.errors.is_empty() {
        return ("Does not compile".into(), Vec::new());
    }
    if let Some(fix) = &marked.explanation.fix {
        let spots = &marked.explanation.spots;
        let spot = spots.iter().find(|spot| spot.edit.is_some()).or(spots.first());
        return (swapped_symbol(marked, fix).unwrap_or_else(|| title(spot).into()), Vec::new());
    }
    let failing: Vec<usize> = (0..suite.tests.len()).filter(|&test| !marked.marks.passes(test)).collect();
    let names: Vec<&str> = failing.iter().take(MOST_TESTS_NAMED).map(|&at| &*suite.tests[at].name).collect();
    let tests = match failing.len() {
        all if all == suite.tests.len() => "every test".to_owned(),
        ..=MOST_TESTS_NAMED => names.join(", "),
        many => format!("{}, from {}", count(many, "test"), names.join(", ")),
    };
    (format!("No fix found: {} on {tests}", verdict(marked.marks.verdict())), failing)
}

/// Where the whole fix is one operator or keyword for another.
fn swapped_symbol(marked: &Marked, fix: &[Replacement]) -> Option<String> {
    let (language, program) = (marked.submission.language, &marked.submission.program);
    let [old, new] = [program, &program.edited(fix)].map(|program| language.tokens(program).tokens);
    let changed: Vec<_> = old.iter().zip(&new).filter(|(old, new)| old.word != new.word).take(2).collect();
    let [(from, to)] = changed[..] else { return None };
    let is_plain =
        [from, to].iter().all(|token| matches!(token.kind, TokenKind::Symbol | TokenKind::Keyword));
    (is_plain && old.len() == new.len()).then(|| format!("`{}` where `{}` is needed", from.word, to.word))
}

fn title(spot: Option<&Spot>) -> &'static str {
    match spot.and_then(|spot| spot.edit) {
        Some(EditKind::Text) => "Wrong text or format",
        Some(EditKind::Type) => "Wrong type or size",
        Some(EditKind::InitialValue) => "Wrong or missing starting value",
        Some(EditKind::Constant) => "Wrong number",
        Some(EditKind::Operator) => "Wrong operator",
        Some(EditKind::Variable) => "Wrong variable",
        Some(EditKind::Order) => "Things in the wrong order",
        Some(EditKind::Expression) => "Wrong calculation",
        Some(EditKind::Condition | EditKind::Guard) => "Wrong or missing condition",
        Some(EditKind::Deletion) => "A statement too many",
        Some(EditKind::Insertion) => "A missing statement",
        Some(EditKind::Structure) => "Wrong shape of a loop or branch",
        _ => match spot.and_then(|spot| spot.site) {
            Some(SiteKind::Read) => "Input is read wrongly",
            Some(SiteKind::Print) => "The wrong thing is printed",
            Some(SiteKind::Loop) => "A loop stops at the wrong time",
            Some(SiteKind::Branch) => "Wrong or missing condition",
            Some(SiteKind::Return) => "The wrong thing is returned",
            _ => "A wrong statement",
        },
    }
}
