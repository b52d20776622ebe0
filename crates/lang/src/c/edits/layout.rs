//! Adds and removes statements in the file's own layout.

use bstr::{BString, ByteSlice};
use faultlens_core::{Replacement, Span};

use super::super::syntax::Node;
pub use crate::editing::Layout;

pub fn is_statement(node: Node) -> bool {
    node.kind().ends_with("_statement") && node.kind() != "case_statement"
}

pub fn is_loop(node: Node) -> bool {
    matches!(
        node.kind(),
        "for_statement" | "while_statement" | "do_statement" | "for_range_statement" | "macro_statement"
    )
}

/// Whether it is one of a list of statements, and not the whole body of another.
pub fn is_listed(node: Node) -> bool {
    node.parent().is_some_and(|parent| matches!(parent.kind(), "compound_statement" | "case_statement"))
}

/// The statements and declarations of a body, with or without braces.
pub fn statements_of(body: Node) -> Vec<Node> {
    if body.kind() == "compound_statement" { body.children().collect() } else { vec![body] }
}

/// The body of a loop, or the last branch of an `if`.
pub fn last_body(node: Node) -> Option<Node> {
    match node.field("alternative").and_then(|clause| clause.children().next()) {
        Some(branch) if branch.kind() == "if_statement" => last_body(branch),
        Some(branch) => Some(branch),
        None => node
            .field("body")
            .filter(|_| is_loop(node))
            .or(node.field("consequence").filter(|_| is_statement(node))),
    }
}

/// What follows it in its list.
pub fn following(node: Node) -> impl Iterator<Item = Node> {
    node.parent()
        .filter(|_| is_listed(node))
        .into_iter()
        .flat_map(Node::children)
        .skip_while(move |other| *other != node)
        .skip(1)
}

impl Layout<'_> {
    /// Braces around `first` to `last`, the first of which is the body of a statement.
    pub fn braces(self, first: Node, last: Node) -> [Replacement; 2] {
        let (span, owner) = (first.span(), first.parent().map_or(first.span(), Node::span));
        let header = self.0.file(span).text[..span.start as usize].trim_ascii_end();
        let own_line = self.starts_line(span) || self.starts_line(last.span());
        let open = match header.ends_with(b")") || header.ends_with(b"else") || header.ends_with(b"do") {
            true => Replacement::new(Span::new(span.file, header.len()..header.len()), " {"),
            false => Replacement::new(span.before(), "{ "),
        };
        let close = if own_line { cat![self.new_line_like(owner), "}"] } else { " }".into() };
        [open, Replacement::new(self.end_of(last.span(), own_line), close)]
    }

    /// Where text that follows `span` goes: after its line comment, if the text starts a new line.
    fn end_of(self, span: Span, own_line: bool) -> Span {
        let trail = self.trail(span).trim_ascii_end();
        let skipped =
            if own_line && trail.trim_ascii_start().starts_with(b"//") { trail.len() as u32 } else { 0 };
        Span { start: span.end + skipped, end: span.end + skipped, ..span }
    }

    pub fn before(self, statement: Node, text: &[u8]) -> Vec<Replacement> {
        let new = Replacement::new(statement.span().before(), cat![text, self.separator(statement.span())]);
        self.within_braces(statement, new)
    }

    pub fn after(self, statement: Node, text: &[u8]) -> Vec<Replacement> {
        let span = statement.span();
        let new =
            Replacement::new(self.end_of(span, self.starts_line(span)), cat![self.separator(span), text]);
        self.within_braces(statement, new)
    }

    /// An `else` for an `if` that has none.
    pub fn otherwise(self, statement: Node, text: &[u8]) -> Vec<Replacement> {
        let first = statement
            .ancestors()
            .take_while(|a| a.kind() == "else_clause")
            .last()
            .unwrap_or(statement)
            .span();
        let first =
            if self.starts_line(first) || first == statement.span() { first } else { statement.span() };
        let separator = if self.0.text(statement.span()).contains(&b'\n') {
            self.new_line_like(first)
        } else {
            self.separator(first)
        };
        vec![Replacement::new(
            self.end_of(statement.span(), separator != " "),
            cat![separator, "else ", text],
        )]
    }

    fn within_braces(self, statement: Node, new: Replacement) -> Vec<Replacement> {
        if is_listed(statement) {
            return vec![new];
        }
        let [open, close] = self.braces(statement, statement);
        vec![open, new, close]
    }

    /// Takes out `first` to `last`, with their lines if nothing else is on them.
    pub fn remove(self, first: Node, last: Node) -> Replacement {
        let span = first.span().to(last.span());
        let (lead, trail) = (self.lead(span), self.trail(span));
        match (is_listed(first), lead.trim_ascii().is_empty() && trail.trim_ascii().is_empty()) {
            (false, _) => Replacement::new(span, "{}"),
            (true, true) => Replacement::new(
                Span { start: span.start - lead.len() as u32, end: span.end + trail.len() as u32, ..span },
                "",
            ),
            (true, false) => Replacement::new(span, ""),
        }
    }

    /// The text of `first` to `last`, indented to stand beside `neighbour`.
    pub fn moved(self, first: Node, last: Node, neighbour: Node) -> BString {
        let text = self.0.text(first.span().to(last.span()));
        text.replace(self.new_line_like(first.span()), self.new_line_like(neighbour.span())).into()
    }
}
