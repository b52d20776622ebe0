//! Other operators, and other brackets.

use faultlens_core::{EditKind::*, Replacement};

use super::super::syntax::Node;
use super::Maker;
use super::survey::{Sort, bracketed, in_place_of, needed_at, precedence};
use crate::editing;

/// Where Python differs from C.
fn alternatives(operator: &str) -> &'static [(&'static str, f32)] {
    match operator {
        "and" => &[("or", 2.2)],
        "or" => &[("and", 2.0)],
        "&" => &[(" and ", 2.0), ("|", 3.5)],
        "|" => &[(" or ", 2.0), ("&", 3.5)],
        "^" => &[("**", 1.6), ("|", 3.8), ("&", 3.8)],
        "**" => &[("*", 3.0)],
        "*" => &[("**", 3.0), ("/", 3.2), ("+", 3.3), ("//", 3.5), ("-", 3.8)],
        "/" => &[("//", 1.7), ("%", 2.8), ("*", 3.2)],
        "//" => &[("/", 2.0), ("%", 2.8), ("*", 3.4)],
        "%" => &[("//", 2.8), ("/", 3.4), ("-", 3.6)],
        "/=" => &[("//=", 1.7), ("%=", 3.0), ("*=", 3.5)],
        "//=" => &[("/=", 2.4), ("%=", 3.0), ("-=", 3.8)],
        "%=" => &[("//=", 3.0), ("-=", 3.6)],
        "in" => &[("not in", 2.6), ("==", 3.0)],
        "not in" => &[("in", 2.6), ("!=", 3.0)],
        "is" => &[("==", 1.8), ("is not", 2.8)],
        "is not" => &[("!=", 1.8), ("is", 2.8)],
        other => editing::alternatives(other),
    }
}

impl<'s> Maker<'s> {
    pub(super) fn operator_edits(&mut self, node: Node<'s>) {
        if matches!(node.role(), "operator" | "operators")
            && node
                .parent()
                .is_some_and(|it| it.kind() != "unary_operator" && self.survey.sort(it) != Sort::Text)
        {
            for (other, cost) in alternatives(node.kind()) {
                self.put(Operator, *cost, node.span(), other);
            }
        }
        let (first, last) = (node.children().next(), node.children().last());
        let (Some(first), Some(last)) = (first, last) else { return };
        match node.kind() {
            "parenthesized_expression" if precedence(first) < needed_at(node) => {
                self.put(Expression, 3.5, node.span(), first.text())
            }
            "not_operator" | "unary_operator" => {
                self.put(Operator, 2.8, node.span().to(first.span().before()), "")
            }
            "binary_operator" | "boolean_operator"
                if self.survey.sort(first) != Sort::Text || node.operator() != "%" =>
            {
                self.binary_edits(node, first, last)
            }
            "comparison_operator"
                if node.operator() == "=="
                    && node.parent().is_some_and(|it| it.kind() == "expression_statement") =>
            {
                self.put(
                    Operator,
                    1.0,
                    first.span().after().to(last.span().before()),
                    self.survey.spell("="),
                );
            }
            "comparison_operator" if last.kind() == "integer" && node.children().count() == 2 => {
                self.threshold_edits(node, first, last)
            }
            "assignment" => self.assignment_edits(node, first, last),
            "conditional_expression" => self.swap(3.0, first, last),
            _ => {}
        }
    }

    /// A test for one number that should take in its neighbour too.
    fn threshold_edits(&mut self, node: Node, left: Node, number: Node) {
        let Some(value) = str::from_utf8(number.text()).ok().and_then(|it| it.parse::<i32>().ok()) else {
            return;
        };
        let signs = match node.operator() {
            "==" => ["<=", ">="],
            "!=" => [">", "<"],
            _ => return,
        };
        for (sign, bound) in signs.into_iter().zip([1, -1].map(|step| i64::from(value) + step)) {
            let text = cat![self.survey.spell(sign), bound.to_string()];
            self.put(Condition, 3.5, left.span().after().to(number.span()), text);
        }
    }

    fn binary_edits(&mut self, node: Node, left: Node, right: Node) {
        let (sign, is_logical) = (node.operator(), node.kind() == "boolean_operator");
        let between = left.span().after().to(right.span().before());
        // `x == 1 or 2`
        let comparison = std::iter::successors(Some(left), |it| it.field("left"))
            .find(|it| it.kind() == "comparison_operator");
        if let (Some(comparison), true) =
            (comparison, is_logical && matches!(right.kind(), "integer" | "string" | "identifier"))
        {
            let subject = comparison.children().next().unwrap_or(left).text();
            self.put(
                Operator,
                1.5,
                right.span().before(),
                cat![subject, self.survey.spell(comparison.operator())],
            );
        }
        if matches!(sign, "-" | "/" | "//" | "%" | "**")
            || is_logical
            || self.survey.sort(node) != Sort::Number
        {
            self.swap(if is_logical { 3.6 } else { 3.0 }, left, right);
        }
        let (kind, cost) = if is_logical { (Condition, 2.9) } else { (Expression, 3.1) };
        self.put(kind, if right.text() == "1" { 1.9 } else { cost }, between.to(right.span()), "");
        self.put(kind, cost + 0.1, left.span().to(between), "");
        // Brackets that make a looser operator bind before its neighbour.
        for (child, side) in [(right, "left"), (left, "right")] {
            let matters =
                precedence(child) != precedence(node) || !matches!(child.operator(), "+" | "and" | "or");
            let Some(inner) = child.field(side).filter(|_| child.kind() == node.kind() && matters) else {
                continue;
            };
            let (first, last) = if child == right { (left, inner) } else { (inner, right) };
            self.add(
                Expression,
                3.0,
                vec![
                    Replacement::new(first.span().before(), "("),
                    Replacement::new(last.span().after(), ")"),
                ],
            );
        }
        if matches!(sign, "/" | "//") {
            let [plus, minus, floor] = ["+", "-", "//"].map(|sign| self.survey.spell(sign));
            let rounded_up = cat!["(", left.text(), plus, right.text(), minus, "1)", floor];
            self.put(Expression, 3.8, left.span().to(between), rounded_up);
        }
        if sign == "//" {
            let [divide, plus] = ["/", "+"].map(|sign| self.survey.spell(sign));
            self.put(
                Expression,
                3.4,
                node.span(),
                cat!["int(", left.text(), divide, right.text(), plus, "0.5)"],
            );
        }
        // `[[0] * m] * n` is one row, many times.
        if let (Some(row), "list", "*") = (left.children().next(), left.kind(), sign)
            && self.survey.sort(row) == Sort::List
        {
            self.put(
                Expression,
                1.2,
                node.span(),
                cat!["[", row.text(), " for _ in range(", right.unwrapped().text(), ")]"],
            );
        }
        if sign == "*" && left.kind() == "list" {
            let longer = cat![bracketed(right, 10), self.survey.spell("+"), "1"];
            self.put(Type, 2.4, right.span(), in_place_of(right, 10, longer));
        }
    }

    fn assignment_edits(&mut self, node: Node, left: Node, right: Node) {
        let Some(sign) = node.parts().find(|part| part.kind() == "=") else { return };
        let is_first = self
            .survey
            .scopes
            .index_of(left)
            .is_some_and(|index| self.survey.scopes.variables[index].name == left);
        if !is_first && left.kind() != "pattern_list" {
            for (other, cost) in alternatives("=") {
                self.put(Operator, *cost, sign.span(), other);
            }
            if matches!(right.kind(), "identifier" | "subscript" | "attribute") {
                self.swap(3.2, left, right);
            }
        }
        if let (Some(argument), "unary_operator", false) = (right.field("argument"), right.kind(), is_first) {
            self.put(Operator, 1.6, sign.span().to(argument.span().before()), cat![right.operator(), "= "]);
        }
    }
}
