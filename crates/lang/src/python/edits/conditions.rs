//! Conditions forced, negated and extended, and statements put under new ones.

use bstr::BString;
use faultlens_core::EditKind::*;

use super::super::syntax::Node;
use super::survey::{Sort, bracketed, in_place_of, is_tested, precedence_of};
use super::{Maker, layout};
use crate::editing::comparisons;

impl<'s> Maker<'s> {
    pub(super) fn condition_edits(&mut self, node: Node<'s>) {
        if node.kind() == "expression_statement"
            || matches!(node.kind(), "break_statement" | "return_statement")
        {
            self.guard_edits(node);
        }
        if !node.parent().is_some_and(|parent| is_tested(node) && !is_tested(parent)) || node.text() == "if" {
            return;
        }
        let condition = node.unwrapped();
        self.put(Condition, 3.3, condition.span(), cat!["not ", bracketed(condition, precedence_of("not"))]);
        for outcome in ["False", "True"] {
            self.put(Forced, 2.0, node.span(), cat![" ", outcome, " "]);
        }
        if !self.explores(node.span(), 4.2, 7.0) {
            return;
        }
        for (test, cost) in self.new_conditions(node) {
            if matches!(condition.kind(), "true" | "integer") {
                self.put(Condition, 4.2 + cost, condition.span(), test);
                continue;
            }
            for sign in ["and", "or"] {
                let text = cat![bracketed(condition, precedence_of(sign)), self.survey.spell(sign), test];
                self.put(
                    Condition,
                    4.3 + cost,
                    condition.span(),
                    in_place_of(condition, precedence_of(sign), text),
                );
            }
        }
    }

    fn guard_edits(&mut self, statement: Node<'s>) {
        if !self.explores(statement.span(), 4.7, 7.5) {
            return;
        }
        let extra = if statement.descendants().any(Node::is_print) { 0.0 } else { 0.4 };
        for (test, cost) in self.new_conditions(statement).into_iter().filter(|(_, cost)| *cost < 1.0) {
            self.add(
                Guard,
                4.7 + extra + cost,
                layout::enclosed(statement, statement, &cat!["if ", test, ":"], 1, b""),
            );
        }
    }

    /// The likeliest tests of the variables at `place`, those that it names first, with what each adds to a cost.
    pub(super) fn new_conditions(&self, place: Node<'s>) -> Vec<(BString, f32)> {
        let (numbers, others): (Vec<_>, Vec<_>) =
            self.survey.in_scope(place).into_iter().partition(|it| it.1.may_be(Sort::Number));
        let mut tests =
            comparisons(place, numbers.into_iter().map(|it| it.0), |sign| self.survey.spell(sign));
        tests.extend(
            others.into_iter().take(3).flat_map(|(name, _)| [(name.into(), 0.3), (cat!["not ", name], 0.4)]),
        );
        tests
    }
}
