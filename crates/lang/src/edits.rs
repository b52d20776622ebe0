//! The changes worth trying on a program.

use std::ops::Range;

use bstr::{BString, ByteSlice};
use faultlens_core::{Edit, EditKind, Program, Replacement, Span};

use crate::Answers;

/// Stands in a [`Hole`]'s edit for the text that is still to be found. No source text holds it.
pub const GAP: u8 = 0;

pub trait Edits {
    /// The edits whose cost lies in `costs`.
    fn edits(&self, program: &Program, clues: &Clues, costs: Range<f32>) -> Vec<Edit>;

    /// Places where a new condition might go, among them before each of `insertions`. Only a simulator fills holes.
    fn condition_holes(&self, _program: &Program, _clues: &Clues, _insertions: &[&Edit]) -> Vec<Hole> {
        Vec::new()
    }

    /// Expressions that might be replaced by others.
    fn value_holes(&self, _program: &Program, _clues: &Clues) -> Vec<Hole> {
        Vec::new()
    }

    /// The reusable pieces of correct solutions, the commonest first.
    fn pieces(&self, references: &[Program]) -> Vec<Piece>;

    /// What `edited` now needs and `original` did not, such as an import.
    fn prerequisites(&self, _original: &Program, _edited: &Program) -> Vec<Replacement> {
        Vec::new()
    }
}

/// The way that `edit` forces a branch, if it is of that kind.
pub fn forced_outcome(edit: &Edit) -> Option<bool> {
    let constant = edit.replacements.first().filter(|_| edit.kind == EditKind::Forced)?;
    Some(!matches!(constant.text.trim(), b"0" | b"false" | b"False"))
}

/// Whether `statement` is an `assert`, or calls something like `assertEquals`.
pub fn is_assertion(statement: &[u8]) -> bool {
    let Some(rest) = statement.strip_prefix(b"assert") else { return false };
    let suffix = rest.iter().take_while(|&&byte| byte.is_ascii_alphanumeric() || byte == b'_').count();
    suffix == 0 || rest[suffix..].trim_ascii_start().starts_with(b"(")
}

/// What the runs suggest about where to look and what to write.
#[derive(Clone, Copy)]
pub struct Clues<'a> {
    pub answers: &'a Answers,
    /// The declarations of variables that were read before any write.
    pub unset: &'a [Span],
    /// The sites, in order, around which statements and expressions may be made up.
    pub focus: &'a [Span],
    /// Whether no edit at all is wanted away from `focus`, so that the rest need not be looked at.
    pub is_confined: bool,
    pub pieces: &'a [Piece],
}

impl<'a> Clues<'a> {
    /// With nothing from runs or references.
    pub fn new(answers: &'a Answers, focus: &'a [Span]) -> Self {
        Self { answers, unset: &[], focus, is_confined: false, pieces: &[] }
    }

    pub fn is_in_focus(&self, span: Span) -> bool {
        let next = self.focus.partition_point(|site| (site.file, site.end) <= (span.file, span.start));
        self.focus
            .get(next)
            .is_some_and(|site| site.file == span.file && site.start < span.end.max(span.start + 1))
    }
}

/// An edit with one [`GAP`] in its text.
#[derive(Clone, Debug)]
pub struct Hole {
    pub edit: Edit,
    /// The filling with which the edit changes nothing.
    pub neutral: BString,
    /// What the filling may be made of.
    pub terms: Vec<Term>,
    /// Whether the file puts spaces around its operators.
    pub spaced: bool,
}

/// An expression with no side effects, which can stand beside any operator.
#[derive(Clone, Debug, PartialEq)]
pub struct Term {
    pub text: BString,
    pub is_constant: bool,
    pub is_character: bool,
    pub is_integer: bool,
    /// Added to the cost of an edit that uses it.
    pub cost: f32,
}

/// A statement or condition of a correct solution, with its variables left open.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Piece {
    pub is_condition: bool,
    /// The text before each variable, and after the last.
    pub texts: Vec<BString>,
    /// For each variable in the text, an index into `variables`.
    pub uses: Vec<usize>,
    /// The sort of each distinct variable, in the language's own numbering.
    pub variables: Vec<u8>,
}

#[test]
fn a_variable_named_like_an_assertion_is_none() {
    for statement in ["assert x > 0", "assert(x);", "assertEquals(1, x);", "assert_equal (a, b)"] {
        assert!(is_assertion(statement.as_bytes()), "{statement}");
    }
    for statement in ["assertions += 1", "asserted = check(x);", "assertions.add(x);", "x = 1"] {
        assert!(!is_assertion(statement.as_bytes()), "{statement}");
    }
}
