//! What the edits of all languages have in common.

mod conditions;
mod layout;
mod pieces;
mod tables;
mod texts;

use std::collections::BTreeMap;
use std::ops::Range;

use bstr::BString;
use faultlens_core::{Edit, EditKind, Program, Replacement, Span};

use crate::Clues;
use crate::syntax::Node;
pub use conditions::comparisons;
pub use layout::Layout;
pub use pieces::{MAX_TOKENS, MAX_VARIABLES, commonest_pieces};
pub use tables::alternatives;
pub use texts::escaped;

/// What making one edit in several places adds to its cost.
const REPEAT_COST: f32 = 0.6;
/// Dearer edits are not repeated.
pub const REPEAT_LIMIT: f32 = 3.4;

/// Of `found`, up to `count` with distinct texts that `fits` accepts, the nearest to `span` first.
pub fn nearest_distinct<'s, Facts>(
    found: impl Iterator<Item = Node<'s, Facts>>,
    span: Span,
    count: usize,
    fits: impl Fn(Node<'s, Facts>) -> bool,
) -> Vec<Node<'s, Facts>> {
    let mut found: Vec<_> = found.collect();
    found.sort_by_key(|node| node.span().start.abs_diff(span.start));
    let mut kept: Vec<Node<Facts>> = Vec::new();
    for node in found.into_iter().take(8 * count) {
        if kept.len() < count && kept.iter().all(|other| other.text() != node.text()) && fits(node) {
            kept.push(node);
        }
    }
    kept
}

/// Collects edits. Each language adds the methods that propose them, for its own kind of survey.
pub struct Maker<'s, Survey> {
    pub program: &'s Program,
    pub survey: &'s Survey,
    pub clues: &'s Clues<'s>,
    pub costs: Range<f32>,
    edits: Vec<Edit>,
    /// Cheap edits of one place, by what they do, to be made together as well.
    alike: BTreeMap<(EditKind, BString, BString), Vec<(Replacement, f32)>>,
}

impl<'s, Survey> Maker<'s, Survey> {
    pub fn new(program: &'s Program, survey: &'s Survey, clues: &'s Clues<'s>, costs: Range<f32>) -> Self {
        Self { program, survey, clues, costs, edits: Vec::new(), alike: BTreeMap::new() }
    }

    /// Whether edits that cost from `cheapest` to `dearest` are wanted around `span`.
    pub fn explores(&self, span: Span, cheapest: f32, dearest: f32) -> bool {
        cheapest < self.costs.end && self.costs.start <= dearest && self.clues.is_in_focus(span)
    }

    pub fn add(&mut self, kind: EditKind, cost: f32, mut replacements: Vec<Replacement>) {
        if !self.costs.contains(&cost) {
            return;
        }
        replacements.retain(|r| self.program.text(r.span) != r.text);
        replacements.sort_by_key(|r| r.span);
        let apart = |pair: &[Replacement]| {
            pair[0].span.file != pair[1].span.file || pair[0].span.end <= pair[1].span.start
        };
        if !replacements.is_empty() && replacements.windows(2).all(apart) {
            self.edits.push(Edit { kind, replacements, cost });
        }
    }

    pub fn put(&mut self, kind: EditKind, cost: f32, span: Span, text: impl AsRef<[u8]>) {
        if cost <= REPEAT_LIMIT && self.costs.contains(&(cost + REPEAT_COST)) {
            let key = (kind, self.program.text(span).into(), text.as_ref().into());
            self.alike.entry(key).or_default().push((Replacement::new(span, text.as_ref()), cost));
        }
        if self.costs.contains(&cost) {
            self.add(kind, cost, vec![Replacement::new(span, text.as_ref())]);
        }
    }

    pub fn wrap<Facts>(
        &mut self,
        kind: EditKind,
        cost: f32,
        node: Node<Facts>,
        before: impl AsRef<[u8]>,
        after: impl AsRef<[u8]>,
    ) {
        if cost < self.costs.end {
            self.put(kind, cost, node.span(), cat![before, node.text(), after]);
        }
    }

    pub fn swap<Facts>(&mut self, cost: f32, a: Node<Facts>, b: Node<Facts>) {
        self.add(
            EditKind::Order,
            cost,
            vec![Replacement::new(a.span(), b.text()), Replacement::new(b.span(), a.text())],
        );
    }

    pub fn finish(mut self) -> Vec<Edit> {
        let lines = faultlens_core::LineIndex::new(self.program);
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
