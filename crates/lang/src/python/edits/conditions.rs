//! Conditions forced, negated and extended, and statements put under new ones.

use bstr::{BStr, BString};
use faultlens_core::EditKind::*;

use super::super::syntax::Node;
use super::survey::{Sort, bracketed, in_place_of, is_tested, precedence_of};
use super::{Maker, layout};
use crate::editing::comparisons;

const MOST_PRECONDITIONS: usize = 8;

impl<'s> Maker<'s> {
    pub(super) fn condition_edits(&mut self, node: Node<'s>) {
        if node.kind() == "expression_statement"
            || matches!(node.kind(), "break_statement" | "return_statement")
        {
            self.guard_edits(node);
        }
        if matches!(node.kind(), "true" | "false")
            && node.parent().is_some_and(|it| it.kind() == "return_statement")
        {
            self.answer_edits(node);
        }
        if !node.parent().is_some_and(|parent| is_tested(node) && !is_tested(parent)) || node.text() == "if" {
            return;
        }
        let condition = node.unwrapped();
        self.put(Condition, 3.3, condition.span(), cat!["not ", bracketed(condition, precedence_of("not"))]);
        for outcome in ["False", "True"] {
            self.put(Forced, 2.0, node.span(), cat![" ", outcome, " "]);
        }
        if !self.explores(node.span(), 3.2, 7.0) {
            return;
        }
        for (holds, fails, cost) in preconditions(condition, |sign| self.survey.spell(sign)) {
            for (test, sign) in [(holds, "and"), (fails, "or")] {
                let rest = bracketed(condition, precedence_of(sign));
                self.put(Condition, 3.2 + cost, condition.span(), cat![test, self.survey.spell(sign), rest]);
            }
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

    /// An answer that should depend on something.
    fn answer_edits(&mut self, constant: Node<'s>) {
        if self.explores(constant.span(), 3.9, 6.0) {
            for (test, cost) in self.new_conditions(constant) {
                self.put(Condition, 3.9 + cost, constant.span(), test);
            }
        }
    }

    fn guard_edits(&mut self, statement: Node<'s>) {
        if !self.explores(statement.span(), 4.0, 7.5) {
            return;
        }
        for (holds, _, cost) in preconditions(statement, |sign| self.survey.spell(sign)) {
            let header = cat!["if ", holds, ":"];
            self.add(Guard, 4.0 + cost, layout::enclosed(statement, statement, &header, 1, b""));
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
        let is_number = |&(name, sort): &(&BStr, Sort)| {
            sort == Sort::Number || sort == Sort::Unknown && !self.survey.is_used_as_a_container(name, place)
        };
        let (numbers, containers): (Vec<_>, Vec<_>) =
            self.survey.in_scope(place).into_iter().partition(is_number);
        let mut tests = comparisons(place, numbers.iter().map(|it| it.0), |sign| self.survey.spell(sign));
        for &(name, _) in containers.iter().take(3) {
            tests.extend([(name.into(), 0.2), (cat!["not ", name], 0.3)]);
            for (member, _) in numbers.iter().take(3) {
                tests.extend([(cat![member, " not in ", name], 0.7), (cat![member, " in ", name], 0.8)]);
            }
        }
        for (name, _) in numbers.iter().filter(|it| it.1 == Sort::Unknown).take(3) {
            tests.extend([(cat![name, " is None"], 0.7), (cat![name, " is not None"], 0.7)]);
        }
        tests
    }
}

/// What must hold for `node` not to raise an exception: each test, its opposite, and what it adds to a cost.
fn preconditions(node: Node, spell: impl Fn(&str) -> String) -> Vec<(BString, BString, f32)> {
    let mut tests = Vec::new();
    for part in node.descendants().take(100) {
        if let Some(object) = part.field("object").filter(|it| it.text() != "self" && it.kind() != "string") {
            tests.push((cat![object.text(), " is not None"], cat![object.text(), " is None"], 0.0));
        }
        if let Some((list, index)) = part.field("value").zip(part.field("subscript")) {
            let (list, at) = (list.text(), bracketed(index, precedence_of("|")));
            tests.push((list.into(), cat!["not ", list], 0.2));
            if !matches!(index.kind(), "slice" | "integer") {
                let length = |sign| cat![at, spell(sign), "len(", list, ")"];
                tests.push((length("<"), length(">="), 0.1));
                tests.push((cat![at, " in ", list], cat![at, " not in ", list], 0.3));
            }
        }
        if let Some(divisor) = part.field("right").filter(|it| it.is_name())
            && matches!(part.operator(), "/" | "//" | "%")
        {
            let zero = |sign| cat![divisor.text(), spell(sign), "0"];
            tests.push((zero("!="), zero("=="), 0.2));
        }
    }
    tests.truncate(MOST_PRECONDITIONS);
    tests
}
