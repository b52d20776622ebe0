//! Expressions rebuilt from what the same function already says, since a fix seldom needs anything new.

use bstr::{BStr, BString};
use faultlens_core::EditKind::*;
use rustc_hash::FxHashSet;

use super::super::syntax::Node;
use super::Maker;
use super::survey::{ATOM, Sort, bracketed, in_place_of, needed_at};

const MOST_DONORS: usize = 5;
/// Longer expressions are neither replaced nor copied.
const LONGEST: usize = 60;

fn names<'s>(node: Node<'s>) -> FxHashSet<&'s BStr> {
    node.descendants().filter(|it| it.kind() == "identifier").map(Node::text).collect()
}

/// The share of their names that two expressions have in common.
fn likeness(a: Node, b: Node) -> f32 {
    let (a, b) = (names(a), names(b));
    a.intersection(&b).count() as f32 / a.union(&b).count().max(1) as f32
}

fn is_graft(node: Node) -> bool {
    let is_used =
        node.role() != "function" && node.parent().is_some_and(|it| it.kind() != "expression_statement");
    is_used
        && node.text().len() <= LONGEST
        && matches!(node.kind(), "subscript" | "attribute" | "call" | "binary_operator")
        && !node.descendants().any(|it| it.is_read() || it.is_print())
}

impl<'s> Maker<'s> {
    pub(super) fn graft_edits(&mut self, node: Node<'s>) {
        if !self.explores(node.span(), 3.2, 6.0) {
            return;
        }
        if is_graft(node) || node.is_name() && !node.is_target() && self.is_passed_on(node) {
            self.replace_by_donors(node);
        }
        if node.kind() == "list" && node.children().next().is_none() {
            self.fill_empty_list(node);
        }
        if self.is_passed_on(node) {
            self.sequence_edits(node);
        }
        if node.role() == "right" && node.parent().is_some_and(|it| it.kind() == "assignment")
            || node.parent().is_some_and(|it| it.kind() == "return_statement")
        {
            self.bound_edits(node);
        }
    }

    /// Whether it is a whole value that is stored, returned, walked through or given to a function.
    fn is_passed_on(&self, node: Node<'s>) -> bool {
        let is_whole = node.parent().is_some_and(|parent| match parent.kind() {
            "argument_list" | "return_statement" | "yield" => node.kind() != "keyword_argument",
            "assignment" | "augmented_assignment" | "for_statement" | "for_in_clause" => {
                node.role() == "right"
            }
            _ => false,
        });
        is_whole && node.entry().named && self.survey.sort(node) != Sort::Code
    }

    fn replace_by_donors(&mut self, node: Node<'s>) {
        let (survey, sort) = (self.survey, self.survey.sort(node));
        let is_visible = |name: Node| {
            let variable = survey.scopes.index_of(name);
            variable.is_none() || survey.scopes.find(name.text(), node) == variable
        };
        let fits = |other: Node<'s>| {
            is_graft(other)
                && other.text() != node.text()
                && !other.span().contains(node.span())
                && !node.span().contains(other.span())
                && (!node.is_target() || matches!(other.kind(), "subscript" | "attribute"))
                && survey.sort(other).may_be(sort)
                && other.descendants().all(is_visible)
        };
        let mut donors: Vec<(f32, Node)> = (survey.nearby(node, fits).into_iter())
            .map(|other| (likeness(node, other) + 0.3 * f32::from(other.kind() == node.kind()), other))
            .collect();
        donors.sort_by(|a, b| b.0.total_cmp(&a.0));
        for (likeness, donor) in donors.into_iter().take(MOST_DONORS) {
            self.put(Expression, 4.9 - 1.3 * likeness, node.span(), bracketed(donor, needed_at(node)));
        }
        // A variable may already hold what this works out.
        let holders = survey.in_scope(node).into_iter().filter(|(_, other)| other.may_be(sort));
        for (name, _) in holders.take(8).filter(|_| !node.is_name() && !node.is_target()) {
            self.put(Expression, 4.6, node.span(), name);
        }
    }

    /// The base case of a recursion, or the first entry of a list that grows.
    fn fill_empty_list(&mut self, list: Node<'s>) {
        let own = self.survey.in_scope(list).into_iter().take(5).map(|(name, _)| (name.into(), 3.7));
        let usual = [("[]", 3.5), ("0", 3.9), ("1", 4.0)].map(|(text, cost)| (BString::from(text), cost));
        for (element, cost) in usual.into_iter().chain(own) {
            self.put(InitialValue, cost, list.span(), cat!["[", element, "]"]);
        }
    }

    /// A part of a sequence, a copy of it, or more of it.
    fn sequence_edits(&mut self, node: Node<'s>) {
        let is_walked = node.parent().is_some_and(|it| it.kind().starts_with("for_"));
        let is_sequence = |sort, name: &BStr| match sort {
            Sort::List | Sort::Text => true,
            Sort::Unknown => self.survey.is_used_as_a_container(name, node),
            _ => false,
        };
        let sort = self.survey.sort(node);
        if !is_sequence(sort, node.text()) && !is_walked || node.called() == b"range" {
            return;
        }
        let mut others = self.survey.in_scope(node);
        others.retain(|&(name, other)| name != node.text() && other.may_be(sort) && is_sequence(other, name));
        if node.is_name() {
            for (ending, cost) in [("[1:]", 3.4), ("[:-1]", 3.7), ("[:]", 3.6), ("[::-1]", 4.0)] {
                self.put(Expression, cost, node.span().after(), ending);
            }
            for (term, dearer) in self.survey.terms(node).into_iter().take(5) {
                self.put(Expression, 4.3 + dearer, node.span().after(), cat!["[", term, ":]"]);
                self.put(Expression, 4.4 + dearer, node.span().after(), cat!["[:", term, "]"]);
            }
        }
        let (plus, own) = (self.survey.spell("+"), bracketed(node, 11));
        for (other, _) in others.into_iter().take(4) {
            for text in [cat![other, plus, own], cat![own, plus, other]] {
                self.put(Expression, 4.7, node.span(), in_place_of(node, 10, text));
            }
        }
    }

    /// A value that must not pass a bound, or be worse than the best so far.
    fn bound_edits(&mut self, value: Node<'s>) {
        if !value.entry().named
            || !self.survey.sort(value).may_be(Sort::Number)
            || matches!(value.called(), b"max" | b"min")
            || !value.descendants().any(Node::is_name)
        {
            return;
        }
        let stored = value.parent().and_then(|it| it.field("left")).filter(|it| {
            let is_first = |index: usize| self.survey.scopes.variables[index].name == *it;
            it.kind() != "pattern_list" && !self.survey.scopes.index_of(*it).is_some_and(is_first)
        });
        let stored = stored.map(|it| (bracketed(it, ATOM), 3.8));
        let terms = self.survey.terms(value).into_iter().take(4).map(|(term, dearer)| (term, 5.3 + dearer));
        for (bound, cost) in stored.into_iter().chain([("0".into(), 4.1)]).chain(terms) {
            for (function, dearer) in [("max(", 0.0), ("min(", 0.2)] {
                let text = cat![function, bound, ", ", bracketed(value, 2), ")"];
                self.put(Expression, cost + dearer, value.span(), text);
            }
        }
    }
}
