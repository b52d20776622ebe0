//! Other operators, and other brackets.

use faultlens_core::{EditKind::*, Replacement};

use super::super::streams::is_stream;
use super::super::syntax::Node;
use super::Maker;
use super::survey::{bracketed, in_place_of, is_tested, operator, precedence, precedence_of};
use crate::editing::alternatives;

pub fn is_comparison(node: Node) -> bool {
    matches!(operator(node), "<" | "<=" | ">" | ">=" | "==" | "!=")
}

impl<'s> Maker<'s> {
    pub(super) fn operator_edits(&mut self, node: Node<'s>) {
        if node.kind() == "parenthesized_expression" && node.role() != "condition" {
            let inner = node.unwrapped();
            if in_place_of(node, precedence(inner), "".into()).len() == 2 {
                self.put(Expression, 3.5, node.span(), inner.text());
            }
        }
        let Some(sign) = node.field("operator").filter(|_| !is_stream(node)) else { return };
        match (node.kind(), node.field("left"), node.field("right"), node.field("argument")) {
            ("binary_expression", Some(left), Some(right), _) => self.binary_edits(node, left, right),
            ("assignment_expression", Some(left), Some(right), _) => self.assignment_edits(node, left, right),
            ("update_expression", _, _, Some(argument)) => self.step_edits(node, argument),
            ("unary_expression", ..) => return self.put(Operator, 2.8, sign.span(), ""),
            _ => return,
        }
        for (other, cost) in alternatives(sign.kind()) {
            self.put(Operator, *cost, sign.span(), other);
        }
    }

    fn binary_edits(&mut self, node: Node, left: Node, right: Node) {
        let sign = operator(node);
        let between = faultlens_core::Span { start: left.span().end, end: right.span().start, ..node.span() };
        if sign == "=="
            && node
                .parent()
                .is_some_and(|parent| parent.kind() == "expression_statement" || node.role() == "initializer")
        {
            self.put(Operator, 1.0, between, self.survey.spell("="));
        }
        if let Some(middle) = left.field("right").filter(|_| is_comparison(node) && is_comparison(left)) {
            self.put(Operator, 1.0, middle.span().after(), cat![self.survey.spell("&&"), middle.text()]);
        }
        // `x == 1 || 2`
        if let Some(subject) =
            left.field("left").filter(|_| matches!(sign, "&&" | "||") && right.kind().ends_with("_literal"))
        {
            self.wrap(Operator, 1.5, right, cat![subject.text(), self.survey.spell(operator(left))], "");
        }
        if matches!(sign, "-" | "/" | "%" | "<<") {
            self.swap(3.0, left, right);
        }
        let (kind, cost) = if matches!(sign, "&&" | "||") { (Condition, 2.9) } else { (Expression, 3.1) };
        if !is_comparison(node) {
            self.put(kind, cost, between.to(right.span()), "");
            self.put(kind, cost + 0.1, left.span().to(between), "");
        }
        // Brackets that make a looser operator bind before its neighbour.
        for (child, other_side) in [(right, "left"), (left, "right")] {
            let inner = child.field(other_side).filter(|_| child.kind() == "binary_expression");
            let Some(inner) = inner.filter(|_| {
                precedence(child) != precedence(node) || !matches!(operator(child), "+" | "&&" | "||")
            }) else {
                continue;
            };
            let (first, last) = if child == right { (left, inner) } else { (inner, right) };
            let brackets = vec![
                Replacement::new(first.span().before(), "("),
                Replacement::new(last.span().after(), ")"),
            ];
            if is_comparison(node) == is_comparison(child)
                || precedence(child) > precedence_of("<") && !is_comparison(node)
                || matches!(sign, "&" | "|")
            {
                self.add(Expression, 3.0, brackets);
            }
        }
        if sign == "/" && self.survey.sort(node).is_integer() {
            self.put(Type, 2.8, left.span(), cat!["(double)", bracketed(left, 12)]);
            let (plus, minus) = (self.survey.spell("+"), self.survey.spell("-"));
            self.put(Expression, 4.0, left.span(), cat!["(", left.text(), plus, right.text(), minus, "1)"]);
        }
        if matches!(sign, "*" | "<<" | "+")
            && self.survey.sort(node).class <= super::survey::Class::Int
            && left.kind() != "binary_expression"
        {
            self.widen_calculation(left, if sign == "+" { 3.5 } else { 2.5 });
        }
    }

    fn assignment_edits(&mut self, node: Node, left: Node, right: Node) {
        let Some(sign) = node.field("operator").filter(|sign| sign.kind() == "=") else { return };
        if is_tested(node) {
            self.put(Operator, 1.0, sign.span(), "==");
            // `c = getchar() != EOF`
            let leftmost = std::iter::successors(Some(right), |node| {
                node.field("left").filter(|_| node.kind() == "binary_expression")
            });
            if let Some(first) = leftmost.skip(1).last() {
                self.add(
                    Expression,
                    1.0,
                    vec![
                        Replacement::new(left.span().before(), "("),
                        Replacement::new(first.span().after(), ")"),
                    ],
                );
            }
        }
        if let ("unary_expression", typed @ ("+" | "-"), Some(argument)) =
            (right.kind(), operator(right), right.field("argument"))
        {
            self.put(Operator, 1.2, sign.span().to(argument.span().before()), cat![typed, "= "]);
        }
        if matches!(right.kind(), "identifier" | "subscript_expression" | "field_expression") {
            self.swap(3.2, left, right);
        }
    }

    fn step_edits(&mut self, node: Node, argument: Node<'s>) {
        let sign = operator(node);
        let is_whole = node.parent().is_some_and(|p| {
            matches!(p.kind(), "expression_statement" | "for_statement" | "comma_expression")
        });
        if !is_whole {
            let other_side = if argument.span().start == node.span().start {
                cat![sign, argument.text()]
            } else {
                cat![argument.text(), sign]
            };
            self.put(Operator, 3.0, node.span(), other_side);
            self.put(Operator, 3.3, node.span(), argument.text());
            self.put(
                Operator,
                3.3,
                node.span(),
                in_place_of(node, 11, cat![argument.text(), self.survey.spell(&sign[1..]), "1"]),
            );
        } else if self.explores(node.span(), 3.6, 4.8) {
            let by = cat![argument.text(), self.survey.spell(if sign == "++" { "+=" } else { "-=" })];
            self.put(Expression, 3.6, node.span(), cat![by, "2"]);
            self.put(Expression, 4.4, node.span(), cat![argument.text(), self.survey.spell("="), "1"]);
            for term in self.survey.terms(argument, node.span()) {
                self.put(Expression, 4.4 + term.cost, node.span(), cat![by, term.text]);
            }
        }
    }
}
