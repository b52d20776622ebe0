//! Edits with a condition or a value left open, for the engine to fill from what runs show.

use bstr::{BString, ByteSlice};
use faultlens_core::{Edit, EditKind, Replacement, Span};

use super::super::outline::is_print;
use super::super::syntax::Node;
use super::expressions::is_whole_value;
use super::insertions::Gap;
use super::layout::{Layout, is_listed, is_statement};
use super::survey::{Survey, bracketed, is_pure, is_tested, operator, precedence_of};
use crate::{Clues, GAP, Hole, Term};

struct Holes<'s> {
    survey: &'s Survey<'s>,
    found: Vec<Hole>,
}

impl<'s> Holes<'s> {
    fn add(
        &mut self,
        kind: EditKind,
        cost: f32,
        at: Node<'s>,
        neutral: impl Into<BString>,
        replacements: Vec<Replacement>,
    ) {
        let (survey, span) = (self.survey, at.span().before());
        let mut terms = survey.terms(at, span);
        // What the hole's own statement names is likelier to matter.
        for term in terms.iter_mut().filter(|term| !at.descendants().any(|node| node.text() == term.text)) {
            term.cost += 0.3;
        }
        let is_sum = |node: Node| {
            matches!(operator(node), "+" | "-" | "*" | "/" | "%")
                && node.kind() == "binary_expression"
                && is_pure(node)
        };
        for node in survey
            .nearby(at, span, |node| is_sum(node) && is_whole_value(node) && survey.sort(node).is_number())
            .into_iter()
            .take(5)
        {
            let is_integer = survey.sort(node).is_integer();
            terms.push(Term {
                text: bracketed(node, 12),
                is_constant: false,
                is_character: false,
                is_integer,
                cost: 0.7,
            });
        }
        let constant = |text: BString, is_character, cost| Term {
            is_integer: !text.contains(&b'.'),
            text,
            is_constant: true,
            is_character,
            cost,
        };
        if terms.iter().any(|term| term.is_character) {
            terms.extend(survey.likely_characters().into_iter().map(|text| constant(text, true, 0.0)));
        }
        terms.extend(
            [("0", 0.0), ("1", 0.2), ("2", 0.9)].map(|(text, cost)| constant(text.into(), false, cost)),
        );
        let own =
            survey.numbers.iter().filter(|number| !matches!(number.as_bytes(), b"0" | b"1" | b"2")).take(6);
        terms.extend(own.map(|&number| constant(number.into(), false, 0.8)));
        self.found.push(Hole {
            edit: Edit { kind, replacements, cost },
            neutral: neutral.into(),
            terms,
            spaced: survey.spaced,
        });
    }

    fn extend_condition(&mut self, condition: Node<'s>) {
        let is_whole = condition.parent().is_none_or(|parent| !matches!(operator(parent), "&&" | "||"));
        for (sign, neutral) in [("&&", "1"), ("||", "0")] {
            let outer = condition.parent().map_or("", operator);
            if !is_whole && outer == sign {
                continue;
            }
            let text = cat![bracketed(condition, precedence_of(sign)), self.survey.spell(sign), [GAP]];
            let (text, cost) = if is_whole { (text, 3.2) } else { (cat!["(", text, ")"], 3.9) };
            self.add(
                EditKind::Condition,
                cost,
                condition,
                neutral,
                vec![Replacement::new(condition.span(), text)],
            );
        }
        if is_pure(condition) && !matches!(operator(condition), "&&" | "||") {
            self.add(
                EditKind::Condition,
                3.8,
                condition,
                condition.text(),
                vec![Replacement::new(condition.span(), [GAP])],
            );
        }
    }

    /// `statement` runs only if the new condition holds.
    fn guard(&mut self, statement: Node<'s>) {
        let mut changes = vec![Replacement::new(statement.span().before(), cat!["if (", [GAP], ") "])];
        // Without braces, the new `if` would capture an `else` that follows.
        if !is_listed(statement) {
            let [open, close] = Layout(self.survey.program()).braces(statement, statement);
            changes = vec![open, changes.remove(0), close];
        }
        self.add(EditKind::Guard, 3.6, statement, "1", changes);
    }

    fn guard_insertion(&mut self, insertion: &Edit) {
        let mut replacements = insertion.replacements.clone();
        let start_of = |text: &[u8]| {
            let rest = text.trim_start_with(|c| c.is_whitespace() || c == '{' || c == '}');
            (!rest.is_empty()).then(|| text.len() - rest.strip_prefix(b"else ").unwrap_or(rest).len())
        };
        let Some((new, start)) =
            replacements.iter_mut().find_map(|r| start_of(&r.text).map(|start| (r, start)))
        else {
            return;
        };
        new.text.splice(start..start, cat!["if (", [GAP], ") "].iter().copied());
        let span = new.span;
        let beside = self.survey.syntax.nodes().filter(|node| {
            is_statement(*node) && node.kind() != "compound_statement" && node.span().file == span.file
        });
        if let Some(at) = beside.min_by_key(|node| {
            node.span().start.abs_diff(span.start).min(node.span().end.abs_diff(span.start))
        }) {
            self.add(EditKind::Insertion, insertion.cost + 0.6, at, "0", replacements);
        }
    }
}

pub fn conditions<'s>(survey: &'s Survey<'s>, clues: &Clues, insertions: &[&Edit]) -> Vec<Hole> {
    let mut holes = Holes { survey, found: Vec::new() };
    for node in survey.syntax.nodes().filter(|node| clues.is_in_focus(node.span())) {
        let is_inner_link = matches!(operator(node), "&&" | "||")
            && node.parent().is_some_and(|parent| operator(parent) == operator(node));
        if is_tested(node)
            && node.kind() != "parenthesized_expression"
            && node.kind().len() > 2
            && !is_inner_link
        {
            holes.extend_condition(node);
        }
        let is_simple = matches!(
            node.kind(),
            "expression_statement"
                | "break_statement"
                | "continue_statement"
                | "for_statement"
                | "while_statement"
        );
        if is_simple && node.text() != ";" {
            holes.guard(node);
        }
        if let Some(branch) = node
            .children()
            .next()
            .filter(|branch| node.kind() == "else_clause" && branch.kind() != "if_statement")
        {
            holes.add(
                EditKind::Guard,
                3.3,
                branch,
                "1",
                vec![Replacement::new(
                    Span { end: node.span().start + 4, ..node.span() }.after(),
                    cat![" if (", [GAP], ")"],
                )],
            );
        }
    }
    for gap in Gap::all(survey).into_iter().filter(|gap| {
        gap.is_in_loop() && !matches!(gap, Gap::Otherwise(_)) && clues.is_in_focus(gap.node().span())
    }) {
        for (jump, cost) in [("break;", 4.0), ("continue;", 4.4)] {
            let changes = gap.fill(Layout(survey.program()), &cat!["if (", [GAP], ") ", jump]);
            holes.add(EditKind::Insertion, cost, gap.node(), "0", changes);
        }
    }
    insertions.iter().for_each(|insertion| holes.guard_insertion(insertion));
    holes.found
}

pub fn values<'s>(survey: &'s Survey<'s>, clues: &Clues) -> Vec<Hole> {
    let mut holes = Holes { survey, found: Vec::new() };
    for node in survey.syntax.nodes().filter(|node| is_whole_value(*node) && clues.is_in_focus(node.span())) {
        let is_printed =
            node.parent().and_then(Node::parent).and_then(Node::callee).is_some_and(|name| is_print(name));
        let is_stored = matches!(node.role(), "right" | "value")
            && node.parent().is_some_and(|parent| parent.kind() != "binary_expression");
        if (is_printed || is_stored)
            && node.kind().len() > 2
            && survey.sort(node).is_integer()
            && is_pure(node)
        {
            holes.add(
                EditKind::Expression,
                3.5,
                node,
                node.text(),
                vec![Replacement::new(node.span(), [GAP])],
            );
        }
    }
    holes.found
}
