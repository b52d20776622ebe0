//! The edits to try on a C program, each with a cost that says how seldom people need it.
//!
//! Edits are proposed from syntax and rough types alone; those that do not compile are dropped when tried.

/// Joins bytes and strings.
macro_rules! cat {
    ($($part:expr),*) => { bstr::BString::from([$(AsRef::<[u8]>::as_ref(&$part)),*].concat()) };
}

mod borrowed;
mod containers;
mod declarations;
mod expressions;
mod format;
pub(super) mod headers;
mod holes;
mod insertions;
mod layout;
mod operands;
mod operators;
mod streamed;
mod structure;
pub(super) mod survey;
mod texts;

use std::collections::BTreeMap;
use std::ops::Range;

use bstr::BString;
use faultlens_core::{Edit, EditKind, Program, Replacement, Span};

use super::syntax::{Node, Syntax};
use crate::{Clues, Edits, Hole, Piece};
use survey::Survey;

/// What making one edit in several places adds to its cost.
const REPEAT_COST: f32 = 0.6;
/// Dearer edits are not repeated.
const REPEAT_LIMIT: f32 = 3.4;

impl Edits for super::Dialect {
    fn edits(&self, program: &Program, clues: &Clues, costs: Range<f32>) -> Vec<Edit> {
        let syntax = Syntax::parse(program);
        let survey = Survey::new(&syntax);
        let mut maker = Maker::new(&survey, clues, costs);
        for node in syntax.nodes() {
            maker.operator_edits(node);
            maker.operand_edits(node);
            maker.expression_edits(node);
            maker.text_edits(node);
            maker.declaration_edits(node);
            maker.structure_edits(node);
            if syntax.is_cpp() {
                maker.stream_edits(node);
                maker.container_edits(node);
            }
        }
        maker.widen_everything();
        maker.insertions();
        maker.borrow_pieces();
        maker.finish()
    }

    fn condition_holes(&self, program: &Program, clues: &Clues, insertions: &[&Edit]) -> Vec<Hole> {
        let syntax = Syntax::parse(program);
        holes::conditions(&Survey::new(&syntax), clues, insertions)
    }

    fn value_holes(&self, program: &Program, clues: &Clues) -> Vec<Hole> {
        let syntax = Syntax::parse(program);
        holes::values(&Survey::new(&syntax), clues)
    }

    fn pieces(&self, references: &[Program]) -> Vec<Piece> {
        borrowed::pieces(references)
    }

    fn prerequisites(&self, original: &Program, edited: &Program) -> Vec<Replacement> {
        headers::missing(original, edited)
    }
}

struct Maker<'s> {
    survey: &'s Survey<'s>,
    clues: &'s Clues<'s>,
    costs: Range<f32>,
    edits: Vec<Edit>,
    /// Cheap edits of one place, by what they do, to be made together as well.
    alike: BTreeMap<(EditKind, BString, BString), Vec<(Replacement, f32)>>,
}

impl<'s> Maker<'s> {
    fn new(survey: &'s Survey<'s>, clues: &'s Clues<'s>, costs: Range<f32>) -> Self {
        Self { survey, clues, costs, edits: Vec::new(), alike: BTreeMap::new() }
    }

    /// Whether edits that cost from `cheapest` to `dearest` are wanted around `span`.
    fn explores(&self, span: Span, cheapest: f32, dearest: f32) -> bool {
        cheapest < self.costs.end && self.costs.start <= dearest && self.clues.is_in_focus(span)
    }

    fn add(&mut self, kind: EditKind, cost: f32, mut replacements: Vec<Replacement>) {
        if !self.costs.contains(&cost) {
            return;
        }
        replacements.retain(|r| self.survey.program().text(r.span) != r.text);
        replacements.sort_by_key(|r| r.span);
        let apart = |pair: &[Replacement]| {
            pair[0].span.file != pair[1].span.file || pair[0].span.end <= pair[1].span.start
        };
        if !replacements.is_empty() && replacements.windows(2).all(apart) {
            self.edits.push(Edit { kind, replacements, cost });
        }
    }

    fn put(&mut self, kind: EditKind, cost: f32, span: Span, text: impl AsRef<[u8]>) {
        if cost <= REPEAT_LIMIT && self.costs.contains(&(cost + REPEAT_COST)) {
            let key = (kind, self.survey.program().text(span).into(), text.as_ref().into());
            self.alike.entry(key).or_default().push((Replacement::new(span, text.as_ref()), cost));
        }
        if self.costs.contains(&cost) {
            self.add(kind, cost, vec![Replacement::new(span, text.as_ref())]);
        }
    }

    fn wrap(
        &mut self,
        kind: EditKind,
        cost: f32,
        node: Node,
        before: impl AsRef<[u8]>,
        after: impl AsRef<[u8]>,
    ) {
        if cost < self.costs.end {
            self.put(kind, cost, node.span(), cat![before, node.text(), after]);
        }
    }

    fn swap(&mut self, cost: f32, a: Node, b: Node) {
        self.add(
            EditKind::Order,
            cost,
            vec![Replacement::new(a.span(), b.text()), Replacement::new(b.span(), a.text())],
        );
    }

    fn finish(mut self) -> Vec<Edit> {
        let lines = faultlens_core::LineIndex::new(self.survey.program());
        for ((kind, ..), mut places) in std::mem::take(&mut self.alike) {
            places.dedup_by_key(|(replacement, _)| replacement.span);
            let by_line = places.chunk_by(|a, b| lines.line(a.0.span) == lines.line(b.0.span));
            for group in by_line
                .filter(|group| group.len() < places.len())
                .chain([&places[..]])
                .filter(|g| g.len() > 1)
            {
                let cost = group.iter().map(|(_, cost)| *cost).fold(f32::MAX, f32::min) + REPEAT_COST;
                self.add(kind, cost, group.iter().map(|(replacement, _)| replacement.clone()).collect());
            }
        }
        self.edits
    }
}
