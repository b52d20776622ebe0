//! Statements removed or moved; braces, `else`, and the kinds of loops and jumps.

use faultlens_core::{EditKind::*, Replacement, Span};

use super::super::outline::is_printing;
use super::super::syntax::Node;
use super::Maker;
use super::layout::{Layout, following, is_listed, is_loop, is_statement, last_body, statements_of};

fn prints(statement: Node) -> bool {
    statement.descendants().any(is_printing)
}

impl<'s> Maker<'s> {
    pub(super) fn structure_edits(&mut self, node: Node<'s>) {
        if !is_statement(node) || node.kind() == "compound_statement" || !self.explores(node.span(), 0.0, 4.6)
        {
            return;
        }
        let layout = Layout(self.survey.program());
        if node.text() == ";" {
            return self.put(Structure, 1.0, node.span(), "");
        }
        let removal = layout.remove(node, node);
        let cost = match node.kind() {
            "expression_statement" if prints(node) => 1.7,
            "expression_statement" | "break_statement" | "continue_statement" => 2.9,
            _ => 3.3,
        };
        self.put(Deletion, cost + if is_listed(node) { 0.0 } else { 0.3 }, removal.span, removal.text);
        let keyword = node.parts().next().unwrap_or(node).span();
        match node.kind() {
            "if_statement" => self.branch_edits(node, keyword),
            "while_statement" => self.put(Structure, 3.3, keyword, "if"),
            "break_statement" => [("continue", 3.0), ("return 0", 3.3)]
                .into_iter()
                .for_each(|(other, cost)| self.put(Structure, cost, keyword, other)),
            "continue_statement" | "return_statement" => self.put(Structure, 3.2, node.span(), "break;"),
            _ => {}
        }
        if let Some(body) = last_body(node) {
            self.extent_edits(node, body);
        }
        if let Some(body) = node.field("consequence").filter(|_| node.field("alternative").is_some()) {
            self.move_out(node, body);
        }
        if let Some(next) = following(node).next().filter(|next| is_statement(*next)) {
            self.swap(3.2, node, next);
            if let Some(first) = next
                .field("body")
                .or(next.field("consequence"))
                .and_then(|body| statements_of(body).first().copied())
            {
                self.relocate(3.2, node, layout.before(first, &layout.moved(node, node, first)));
            }
        }
    }

    fn relocate(&mut self, cost: f32, statement: Node, mut insertion: Vec<Replacement>) {
        insertion.push(Layout(self.survey.program()).remove(statement, statement));
        self.add(Structure, cost, insertion);
    }

    fn branch_edits(&mut self, node: Node<'s>, keyword: Span) {
        let layout = Layout(self.survey.program());
        let Some(body) = node.field("consequence") else { return };
        let inner = statements_of(body);
        match node.field("alternative") {
            Some(clause) => {
                let Some(branch) = clause.children().next() else { return };
                self.put(Deletion, 3.3, body.span().after().to(clause.span()), "");
                self.put(Structure, 2.8, clause.span().to(branch.span().before()), "");
                if let (Some(condition), Some(other)) = (node.field("condition"), branch.field("condition")) {
                    let bodies = [(body, branch.field("consequence").unwrap_or(body)), (condition, other)];
                    let swapped = bodies.into_iter().flat_map(|(a, b)| {
                        [Replacement::new(a.span(), b.text()), Replacement::new(b.span(), a.text())]
                    });
                    self.add(Order, 3.6, swapped.collect());
                }
            }
            None => {
                self.put(Structure, 2.9, keyword, "while");
                if let (Some(&first), Some(&last), true) = (inner.first(), inner.last(), is_listed(node)) {
                    self.put(Condition, 3.2, node.span(), layout.moved(first, last, node));
                } else if node.parent().is_some_and(|parent| parent.kind() == "else_clause") {
                    self.put(Condition, 3.0, node.span().to(body.span().before()), "");
                }
            }
        }
        // What follows an `if` with no `else` at its end may belong in one.
        let open_ended = last_body(node).is_some_and(|last| last.role() == "consequence");
        let rest: Vec<_> = following(node).take_while(|next| is_statement(*next)).take(4).collect();
        for (count, last) in rest.iter().enumerate().filter(|_| open_ended) {
            if count == 0 {
                self.put(Structure, 2.7, last.span().before(), "else ");
            } else {
                let close = Replacement::new(last.span().after(), cat![layout.separator(node.span()), "}"]);
                let open =
                    Replacement::new(rest[0].span().before(), cat!["else {", layout.separator(node.span())]);
                self.add(Structure, 3.6, vec![open, close]);
            }
        }
    }

    /// A body that ends too early or too late.
    fn extent_edits(&mut self, node: Node<'s>, body: Node<'s>) {
        let layout = Layout(self.survey.program());
        let rest: Vec<_> = following(node).take_while(|next| is_statement(*next)).take(3).collect();
        for (count, &last) in rest.iter().enumerate().filter(|_| node.kind() != "do_statement") {
            let cost = 2.7 + count as f32 * 0.3;
            match statements_of(body).last() {
                _ if body.kind() != "compound_statement" => {
                    self.add(Structure, cost, layout.braces(body, last).to_vec())
                }
                Some(&inner) => {
                    let mut changes = layout.after(inner, &layout.moved(rest[0], last, inner));
                    changes.push(layout.remove(rest[0], last));
                    self.add(Structure, cost + 0.5, changes);
                }
                None => {}
            }
        }
        self.move_out(node, body);
        if is_loop(node) && body.kind() != "compound_statement" {
            self.put(Structure, 3.8, body.span().before(), cat![";", layout.separator(body.span())]);
        }
    }

    fn move_out(&mut self, node: Node<'s>, body: Node<'s>) {
        let (layout, inner) = (Layout(self.survey.program()), statements_of(body));
        let (Some(&first), Some(&last), true) = (inner.first(), inner.last(), inner.len() > 1) else {
            return;
        };
        let outer = std::iter::once(node).chain(node.ancestors()).find(|outer| {
            outer.kind() != "else_clause" && outer.parent().is_none_or(|p| p.kind() != "else_clause")
        });
        let outer = outer.unwrap_or(node);
        for (count, &from) in inner[1..].iter().rev().take(2).enumerate() {
            let mut changes = layout.after(outer, &layout.moved(from, last, outer));
            changes.push(layout.remove(from, last));
            self.add(Structure, 2.9 + count as f32 * 0.5, changes);
        }
        self.relocate(3.3, first, layout.before(outer, &layout.moved(first, first, outer)));
        if node.kind() == "if_statement" && node.field("alternative").is_none() {
            self.relocate(3.6, last, layout.otherwise(node, last.text()));
        }
    }
}
