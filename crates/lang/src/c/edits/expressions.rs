//! Expressions made larger or smaller.

use faultlens_core::{EditKind::*, Replacement};

use super::super::outline::{is_print, is_read};
use super::super::streams::is_sent_out;
use super::super::syntax::Node;
use super::Maker;
use super::operators::is_comparison;
use super::survey::{Class, bracketed, in_place_of, is_pure, is_target, is_tested, operator, precedence_of};

/// Whether it is a whole value: a side of a comparison, an index, an argument, or what is stored or returned.
pub fn is_whole_value(node: Node) -> bool {
    node.parent().is_some_and(|parent| match parent.kind() {
        "binary_expression" => is_sent_out(node) || is_comparison(parent),
        "argument_list" | "return_statement" => true,
        _ => matches!(node.role(), "index" | "value" | "right" | "consequence" | "alternative" | "size"),
    })
}

fn is_expression(node: Node) -> bool {
    node.kind().ends_with("_expression")
        || node.kind() == "number_literal"
        || (node.kind() == "identifier" && !matches!(node.role(), "declarator" | "function" | "name"))
}

impl<'s> Maker<'s> {
    pub(super) fn expression_edits(&mut self, node: Node<'s>) {
        if node.kind() == "argument_list" {
            self.argument_edits(node);
        }
        if !is_expression(node) || is_target(node) {
            return;
        }
        if node.role() == "condition" && is_tested(node) {
            self.condition_edits(node.unwrapped());
        } else if !is_tested(node)
            && self.survey.sort(node).is_number()
            && self.explores(node.span(), 2.5, 7.0)
        {
            self.value_edits(node);
        }
    }

    /// `a[i] == a[j]` may need `b[i] == b[j]` beside it.
    fn repeat_with_other_name(&mut self, condition: Node<'s>) {
        if !self.explores(condition.span(), 4.5, 4.6) || !is_pure(condition) {
            return;
        }
        let last = condition
            .field("right")
            .filter(|_| matches!(operator(condition), "&&" | "||"))
            .unwrap_or(condition);
        let names: Vec<Node> =
            last.descendants().filter(|node| self.survey.variable(*node).is_some()).take(8).collect();
        for (index, name) in names
            .iter()
            .enumerate()
            .filter(|(at, name)| names[..*at].iter().all(|it| it.text() != name.text()))
        {
            let sort = self.survey.sort(*name);
            for other in self
                .survey
                .in_scope(name.span())
                .filter(|it| it.sort == sort && it.name.text() != name.text())
                .take(6)
            {
                let mut copy = bstr::BString::from(last.text());
                for same in names[index..].iter().rev().filter(|it| it.text() == name.text()) {
                    let start = (same.span().start - last.span().start) as usize;
                    copy.splice(start..start + name.text().len(), other.name.text().iter().copied());
                }
                for sign in ["&&", "||"] {
                    let text = cat![bracketed(condition, precedence_of(sign)), self.survey.spell(sign), copy];
                    self.put(Condition, 4.5, condition.span(), text);
                }
            }
        }
    }

    fn condition_edits(&mut self, condition: Node<'s>) {
        self.put(Condition, 3.3, condition.span(), cat!["!", bracketed(condition, 13)]);
        for outcome in ["0", "1"] {
            self.put(Forced, 2.0, condition.span(), outcome);
        }
        self.repeat_with_other_name(condition);
        if condition.callee().is_some_and(|name| name == "scanf") {
            self.wrap(Condition, 2.0, condition, "", cat![self.survey.spell("!="), "EOF"]);
        }
        if let (Some(left), Some(right), "&&" | "||") =
            (condition.field("left"), condition.field("right"), operator(condition))
        {
            self.swap(3.6, left, right);
        }
    }

    fn argument_edits(&mut self, list: Node) {
        let name = list.parent().and_then(Node::callee).map_or(&b""[..], |name| name);
        let arguments: Vec<_> = list
            .children()
            .filter(|it| it.kind() != "string_literal" && it.role() != "declarator")
            .take(6)
            .collect();
        for (index, &argument) in arguments.iter().enumerate() {
            for &other in &arguments[..index] {
                self.swap(if is_print(name) { 2.2 } else { 2.9 }, other, argument);
            }
            match argument
                .field("operator")
                .filter(|_| argument.kind() == "pointer_expression" && operator(argument) == "&")
            {
                Some(sign) => self.put(Operator, if is_read(name) { 3.3 } else { 1.0 }, sign.span(), ""),
                None if is_read(name) && self.survey.sort(argument).is_number() => {
                    self.put(Operator, 0.8, argument.span().before(), "&")
                }
                None => {}
            }
        }
        for turn in [1, 2].into_iter().filter(|_| arguments.len() == 3) {
            let moved = arguments
                .iter()
                .enumerate()
                .map(|(index, old)| Replacement::new(old.span(), arguments[(index + turn) % 3].text()));
            self.add(Order, 3.0, moved.collect());
        }
    }

    fn combine(&mut self, cost: f32, node: Node, sign: &str, other: impl AsRef<[u8]>) {
        if self.costs.contains(&cost) || cost <= crate::editing::REPEAT_LIMIT {
            let own = precedence_of(sign);
            let text = cat![bracketed(node, own), self.survey.spell(sign), other];
            self.put(Expression, cost, node.span(), in_place_of(node, own, text));
        }
    }

    fn value_edits(&mut self, node: Node<'s>) {
        let parent = node.parent().map_or("", Node::kind);
        if matches!(
            parent,
            "expression_statement"
                | "for_statement"
                | "comma_expression"
                | "parenthesized_expression"
                | "initializer_list"
        ) {
            return;
        }
        let (sort, is_whole, is_literal) =
            (self.survey.sort(node), is_whole_value(node), node.kind() == "number_literal");
        let in_sum = node.parent().is_some_and(|parent| matches!(operator(parent), "+" | "-"));
        let part = if is_whole { 0.0 } else { 0.6 };
        if !is_literal {
            for sign in ["+", "-"].into_iter().filter(|_| !in_sum) {
                self.combine(2.8 + part, node, sign, "1");
                self.combine(4.2 + part, node, sign, "2");
            }
            self.combine(4.1 + part, node, "*", "2");
            self.combine(4.3 + part, node, "/", "2");
            self.combine(4.9 + part, node, "%", "2");
            self.put(
                Expression,
                4.6 + part,
                node.span(),
                in_place_of(node, 10, cat!["-", bracketed(node, 13)]),
            );
            let absolute = ["abs(", "abs(", "llabs(", "fabs(", "fabs("][sort.class as usize];
            self.put(Expression, 3.9, node.span(), cat![absolute, node.unwrapped().text(), ")"]);
            self.typed_value_edits(node, is_whole);
        }
        if node.kind() != "identifier" && !is_literal && self.costs.end > 4.0 {
            self.shrink(node);
        }
        if self.costs.end <= 4.5 {
            return;
        }
        for constant in self.survey.numbers.iter().filter(|number| number.len() > 1 && !is_literal).take(6) {
            for (sign, cost) in [("%", 4.5), ("+", 5.2), ("-", 5.2), ("*", 5.6), ("/", 5.6)] {
                self.combine(cost + part, node, sign, constant);
            }
        }
        for term in self.survey.terms(node, node.span()) {
            for (sign, cost) in [("+", 4.8), ("-", 4.8), ("*", 5.2), ("/", 5.6), ("%", 5.4)] {
                if !(in_sum && precedence_of(sign) == precedence_of("+")) && (!is_literal || cost < 5.0) {
                    self.combine(cost + part + term.cost, node, sign, &term.text);
                }
            }
            if is_whole && !is_literal {
                let flipped = cat![term.text, self.survey.spell("-"), bracketed(node, 12)];
                self.put(Expression, 5.4 + term.cost, node.span(), &flipped);
                self.put(
                    Expression,
                    5.9 + term.cost,
                    node.span(),
                    cat![flipped, self.survey.spell("-"), "1"],
                );
            }
        }
    }

    fn typed_value_edits(&mut self, node: Node, is_whole: bool) {
        if self.survey.is_character(node) {
            self.combine(3.0, node, "-", "'0'");
            for function in ["toupper(", "tolower("] {
                self.wrap(Expression, 3.8, node, function, ")");
            }
            for (sign, other) in [("+", "32"), ("-", "32"), ("-", "'a'"), ("-", "'A'")] {
                self.combine(4.3, node, sign, other);
            }
        } else if self.survey.sort(node).class >= Class::Float && is_whole {
            for function in ["ceil(", "floor(", "round(", "(int)("] {
                self.wrap(Expression, 4.0, node, function, ")");
            }
            self.combine(4.3, node, "+", "0.5");
        } else if is_whole {
            self.combine(4.3, node, "+", "'0'");
        }
    }

    fn shrink(&mut self, node: Node<'s>) {
        let inner = node
            .field("arguments")
            .and_then(|list| list.children().next())
            .or(node.field("index"))
            .or(node.field("value"));
        if let Some(inner) = inner {
            self.put(Expression, 4.0, node.span(), bracketed(inner, 13));
        }
        if is_whole_value(node) || node.kind() == "subscript_expression" {
            for term in self.survey.terms(node, node.span()) {
                self.put(Expression, 4.2 + term.cost, node.span(), term.text);
            }
            for constant in ["0", "1"] {
                self.put(Expression, 4.6, node.span(), constant);
            }
        }
    }
}
