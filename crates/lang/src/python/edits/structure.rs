//! Statements removed, moved or indented otherwise; `else`; and the kinds of loops and jumps.

use faultlens_core::{EditKind::*, Replacement, Span};

use super::super::syntax::Node;
use super::Maker;
use super::layout::{self, following, margin};

/// The blocks that a statement after `node` could join by being indented further, outermost first.
fn open_blocks(node: Node) -> impl Iterator<Item = Node> {
    fn last_block(node: Node) -> Option<Node> {
        let last = node.children().last().filter(|_| node.kind() != "function_definition")?;
        if last.kind() == "block" {
            Some(last)
        } else {
            last.block().filter(|_| last.kind().ends_with("_clause"))
        }
    }
    std::iter::successors(last_block(node), |block| last_block(block.children().last()?))
}

impl<'s> Maker<'s> {
    pub(super) fn structure_edits(&mut self, node: Node<'s>) {
        let keyword = node.parts().next().unwrap_or(node).span();
        if matches!(node.kind(), "elif_clause" | "else_clause") {
            self.clause_edits(node, keyword);
        }
        if !node.is_statement()
            || node.kind().ends_with("_definition")
            || node.kind().contains("import")
            || node.kind() == "pass_statement"
        {
            return;
        }
        let removal = layout::removed(node);
        let cost = match node.kind() {
            "expression_statement" if node.descendants().any(Node::is_print) => 1.7,
            "expression_statement" | "break_statement" | "continue_statement" => 2.9,
            _ => 3.3,
        };
        self.put(
            Deletion,
            cost + if removal.text.is_empty() { 0.0 } else { 0.4 },
            removal.span,
            removal.text,
        );
        match node.kind() {
            "if_statement" => self.branch_edits(node, keyword),
            "while_statement" => self.put(Structure, 3.3, keyword, "if"),
            "break_statement" => self.put(Structure, 2.9, keyword, "continue"),
            "continue_statement" => self.put(Structure, 2.9, keyword, "break"),
            "return_statement" => {
                self.put(Structure, 3.3, node.span(), "break");
                node.children().for_each(|value| {
                    self.put(Structure, 3.3, node.span(), cat!["print(", value.text(), ")"])
                });
            }
            _ => {}
        }
        self.indentation_edits(node);
        let Some(next) = following(node).next() else { return };
        let swapped =
            layout::replaced(node, next, &cat![layout::loosened(next), "\n", layout::loosened(node)]);
        self.add(Order, 3.2, swapped.into_iter().collect());
        if let Some(first) = next.block().and_then(|block| block.children().next()) {
            self.relocate(3.1, node, layout::before(first, &layout::loosened(node)));
        }
    }

    pub(super) fn relocate(&mut self, cost: f32, statement: Node, insertion: Option<Replacement>) {
        if let Some(insertion) = insertion {
            self.add(Structure, cost, vec![insertion, layout::removed(statement)]);
        }
    }

    /// A block that ends too early or too late.
    fn indentation_edits(&mut self, node: Node<'s>) {
        let rest: Vec<_> = following(node).take(4).collect();
        for (depth, inner) in
            open_blocks(node).filter_map(|block| margin(block.children().next()?)).take(3).enumerate()
        {
            for (count, &last) in rest.iter().enumerate() {
                self.add(
                    Structure,
                    2.4 + 0.5 * (count + depth) as f32,
                    layout::shifted(rest[0], last, inner),
                );
            }
        }
        let Some(block) = node.parent().filter(|block| block.children().next() != Some(node)) else {
            let owner =
                node.ancestors().find(|it| it.is_statement()).filter(|it| it.is_loop() && !rest.is_empty());
            return self.relocate(
                3.0,
                node,
                owner.and_then(|owner| layout::before(owner, &layout::loosened(node))),
            );
        };
        let last = block.children().last().unwrap_or(node);
        let owners = node
            .ancestors()
            .filter(|it| it.is_statement())
            .take_while(|it| it.kind() != "function_definition");
        for (depth, owner) in owners.take(2).enumerate().filter(|_| rest.len() < 3) {
            let cost = 2.2 + 0.5 * (rest.len() + depth) as f32;
            match margin(owner) {
                Some(outer) if owner.extent().end == last.extent().end => {
                    self.add(Structure, cost, layout::shifted(node, last, outer))
                }
                _ if rest.is_empty() => {
                    self.relocate(cost + 0.7, node, layout::after(owner, &layout::loosened(node)))
                }
                _ => {}
            }
        }
    }

    fn branch_edits(&mut self, node: Node<'s>, keyword: Span) {
        let Some(body) = node.block() else { return };
        if node.field("alternative").is_none() {
            self.put(Structure, 2.9, keyword, "while");
            let lines: Vec<_> = body.children().map(layout::loosened).collect();
            self.add(Condition, 3.2, layout::replaced(node, node, &lines.join(&b'\n')).into_iter().collect());
        }
        if node.children().any(|clause| clause.kind() == "else_clause") {
            return;
        }
        let rest: Vec<_> = following(node).take(5).collect();
        if let Some(next) = rest.first().filter(|next| next.kind() == "if_statement") {
            self.put(Structure, 2.2, next.span().before(), "el");
        }
        for (count, &last) in rest.iter().enumerate() {
            self.add(
                Structure,
                if count == 0 { 2.9 } else { 3.6 },
                layout::enclosed(rest[0], last, b"else:", 1, b""),
            );
        }
    }

    fn clause_edits(&mut self, clause: Node<'s>, keyword: Span) {
        let (Some(owner), Some(body)) = (clause.parent(), clause.block()) else { return };
        let removal = layout::removed(clause);
        self.put(Deletion, 3.3, removal.span, removal.text);
        if let Some(condition) = clause.field("condition") {
            self.put(Structure, 2.7, keyword, "if");
            self.put(Condition, 3.0, keyword.to(condition.span()), "else");
            let earlier = owner
                .children()
                .take_while(|it| *it != clause)
                .filter(|it| it.kind() == "elif_clause")
                .last()
                .unwrap_or(owner);
            if let (Some(other), Some(its)) = (earlier.field("condition"), earlier.block()) {
                let (one, other) = (condition.span().to(body.extent()), other.span().to(its.extent()));
                self.add(
                    Order,
                    3.3,
                    vec![
                        Replacement::new(one, self.program.text(other)),
                        Replacement::new(other, self.program.text(one)),
                    ],
                );
            }
            return;
        }
        let lines: Vec<_> = body.children().map(layout::loosened).collect();
        self.add(Structure, 2.9, layout::replaced(clause, clause, &lines.join(&b'\n')).into_iter().collect());
        // An `else` that belongs to the loop around its `if`, or to an `if` inside.
        let outer = owner
            .ancestors()
            .find(|it| it.is_statement())
            .filter(|it| it.extent().end == clause.extent().end);
        let inner = owner.block().and_then(|block| block.children().last()).filter(|it| it.block().is_some());
        for new in outer.into_iter().chain(inner).filter_map(margin) {
            self.add(Structure, 2.6, layout::shifted(clause, clause, new));
        }
        if self.explores(clause.span(), 4.5, 7.0) {
            for (test, cost) in self.new_conditions(owner.field("condition").unwrap_or(owner)) {
                self.put(Condition, 4.5 + cost, keyword, cat!["elif ", test]);
            }
        }
    }
}
