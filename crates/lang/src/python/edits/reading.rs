//! How input is read: prompts, lines and words, numbers and texts, and its end.

use bstr::{BString, ByteSlice};
use faultlens_core::EditKind::*;

use super::super::syntax::Node;
use super::Maker;
use super::calls::appended;
use super::layout::{self, following};

fn reads(node: Node) -> bool {
    node.descendants().any(Node::is_read)
}

/// The two sides of a statement that stores what it reads.
fn stored(statement: Node) -> Option<(Node, Node)> {
    let assignment = statement.children().next().filter(|it| it.kind() == "assignment" && reads(*it))?;
    assignment.field("left").zip(assignment.field("right"))
}

/// The function that turns what is read into a number.
fn converter(value: Node<'_>) -> &[u8] {
    value
        .descendants()
        .map(|it| it.text().as_bytes())
        .find(|text| matches!(*text, b"float" | b"eval"))
        .unwrap_or(b"int")
}

impl<'s> Maker<'s> {
    pub(super) fn reading_edits(&mut self, node: Node<'s>) {
        match (node.called(), &node.arguments()[..]) {
            (b"input" | b"raw_input", [prompt]) => self.put(Text, 0.9, prompt.span(), ""),
            (b"readline", []) => self.put(Expression, 2.2, node.span().after(), ".rstrip()"),
            (b"split", [separator]) => self.put(Text, 1.6, separator.span(), ""),
            (b"split", []) => self.add(Text, 3.2, appended(node, &self.survey.quoted(b","))),
            _ => {}
        }
        if node.is_read() {
            self.put(Expression, 3.0, node.span().after(), ".strip()");
        }
        if let Some((target, value)) = stored(node) {
            self.line_edits(node, target, value);
        }
        if node.is_statement() && reads(node) {
            self.ending_edits(node);
        }
    }

    fn line_edits(&mut self, statement: Node<'s>, target: Node<'s>, value: Node<'s>) {
        let (equals, number) = (self.survey.spell("="), converter(value));
        let words = |convert: &[u8]| cat!["map(", convert, ", input().split())"];
        let mut ways: Vec<(BString, f32)> = Vec::new();
        if target.kind() == "identifier" {
            ways.extend([
                (cat![number, "(input())"], 2.6),
                ("input()".into(), 3.2),
                ("input().split()".into(), 2.8),
                (cat!["list(", words(number), ")"], 2.6),
            ]);
            ways.extend([("int(input())".into(), 2.7), ("float(input())".into(), 2.8)]);
        } else if target.kind() != "subscript" {
            ways.extend([(words(b"int"), 1.8), (words(b"float"), 2.3), ("input().split()".into(), 2.9)]);
            let lines: Vec<_> =
                target.children().map(|name| cat![name.text(), equals, number, "(input())"]).collect();
            self.add(
                Structure,
                2.6,
                layout::replaced(statement, statement, &lines.join(&b'\n')).into_iter().collect(),
            );
        }
        ways.into_iter().for_each(|(text, cost)| self.put(Type, cost, value.span(), text));
        // Values that share a line, read as if each had its own.
        let mut names = BString::from(target.text());
        for (next, (name, _)) in following(statement).map_while(|next| Some((next, stored(next)?))).take(4) {
            names = cat![names, ", ", name.text()];
            for (text, cost) in [(words(number), 2.0), ("input().split()".into(), 2.8)] {
                self.add(
                    Structure,
                    cost,
                    layout::replaced(statement, next, &cat![names, equals, text]).into_iter().collect(),
                );
            }
        }
    }

    /// Input that goes on until it ends.
    fn ending_edits(&mut self, statement: Node<'s>) {
        let (level, block) = (layout::level(statement), statement.parent().unwrap_or(statement));
        let is_first =
            block.children().find(|it| reads(*it) && !it.kind().ends_with("_definition")) == Some(statement);
        if !is_first || statement.ancestors().any(|it| it.kind() == "try_statement") {
            return;
        }
        let last = block.children().last().unwrap_or(statement);
        if statement.ancestors().any(Node::is_loop) {
            self.add(
                Guard,
                2.0,
                layout::enclosed(
                    statement,
                    statement,
                    b"try:",
                    1,
                    &cat!["except EOFError:\n", level, "break"],
                ),
            );
        } else if !statement.is_loop() {
            let footer = cat![level, "except EOFError:\n", level, level, "break"];
            self.add(
                Structure,
                2.8,
                layout::enclosed(statement, last, &cat!["while True:\n", level, "try:"], 2, &footer),
            );
            self.add(
                Structure,
                3.4,
                layout::enclosed(statement, last, b"for _ in range(int(input())):", 1, b""),
            );
        }
    }
}
