//! Adds, removes and indents statements in the file's own layout.

use bstr::{BString, ByteSlice};
use faultlens_core::{Replacement, Span, without_bom};

use super::super::syntax::Node;
use crate::editing::Layout;

/// The indentation of a statement or a clause, if it starts its line.
pub fn margin(node: Node<'_>) -> Option<&[u8]> {
    let lead = Layout(node.program()).lead(node.span());
    Some(without_bom(lead)).filter(|lead| lead.trim_ascii().is_empty())
}

/// One level of indentation.
pub fn level(node: Node<'_>) -> &[u8] {
    let blocks = node.ancestors().last().unwrap_or(node).descendants().filter(|it| it.kind() == "block");
    blocks.filter_map(|block| margin(block.children().next()?)).next().unwrap_or(b"    ")
}

pub fn following(node: Node) -> impl Iterator<Item = Node> {
    node.parent().into_iter().flat_map(Node::children).skip_while(move |other| *other != node).skip(1)
}

fn line_end(node: Node) -> &'static str {
    node.program().file(node.span()).line_end()
}

/// `text`, whose lines have no margin yet, with `margin` before all but the first.
fn set(text: &[u8], node: Node, margin: &[u8]) -> BString {
    text.replace("\n", cat![line_end(node), margin]).into()
}

/// The text of a statement, with its own margin taken off.
pub fn loosened(node: Node) -> BString {
    node.program()
        .text(node.extent())
        .replace(cat![line_end(node), margin(node).unwrap_or_default()], "\n")
        .into()
}

pub fn before(statement: Node, text: &[u8]) -> Option<Replacement> {
    Some(Replacement::new(statement.span().before(), set(&cat![text, "\n"], statement, margin(statement)?)))
}

pub fn after(statement: Node, text: &[u8]) -> Option<Replacement> {
    let end = statement.extent().after();
    let at = end.end + Layout(statement.program()).trail(end).trim_ascii_end().len() as u32;
    Some(Replacement::new(
        Span { start: at, end: at, ..end },
        set(&cat!["\n", text], statement, margin(statement)?),
    ))
}

pub fn replaced(statement: Node, last: Node, text: &[u8]) -> Option<Replacement> {
    Some(Replacement::new(statement.span().to(last.extent()), set(text, statement, margin(statement)?)))
}

/// Takes it out, with its lines if nothing else is on them.
pub fn removed(node: Node) -> Replacement {
    let (layout, span) = (Layout(node.program()), node.extent());
    let is_alone = node.is_statement() && node.parent().is_some_and(|block| block.children().count() == 1);
    match (margin(node), layout.trail(span)) {
        (Some(margin), trail) if !is_alone && !trail.trim_ascii_start().starts_with(b";") => {
            Replacement::new(
                Span { start: span.start - margin.len() as u32, end: span.end + trail.len() as u32, ..span },
                "",
            )
        }
        _ => Replacement::new(span, "pass"),
    }
}

/// Moves `first` to `last`, which are neighbours, to a new margin.
pub fn shifted(first: Node, last: Node, new: &[u8]) -> Vec<Replacement> {
    let Some(old) = margin(first) else { return Vec::new() };
    let run = [first].into_iter().chain(following(first)).take_while(|it| it.span() <= last.span());
    let lines = run.flat_map(Node::descendants).filter(|it| {
        it.is_statement()
            || it.kind() == "decorator"
            || matches!(
                it.kind(),
                "elif_clause" | "else_clause" | "except_clause" | "finally_clause" | "case_clause"
            )
    });
    let shift = |line: Node| {
        let own = margin(line).filter(|own| own.starts_with(old))?;
        Some(Replacement::new(
            Span { start: line.span().start - own.len() as u32, ..line.span().before() },
            cat![new, own[old.len()..]],
        ))
    };
    lines.filter_map(shift).collect()
}

/// Puts `first` to `last` under new lines: `header` above, `footer` below, and `levels` deeper.
pub fn enclosed(first: Node, last: Node, header: &[u8], levels: usize, footer: &[u8]) -> Vec<Replacement> {
    let Some(own) = margin(first) else { return Vec::new() };
    let step = level(first).repeat(levels);
    let mut changes = shifted(first, last, &cat![own, step]);
    // Where the grammar has lost its way, `first` is in no block and does not shift.
    let Some(opening) = changes.first_mut() else { return changes };
    *opening = Replacement::new(first.span().before(), cat![set(&cat![header, "\n"], first, own), step]);
    changes.extend(after(last, footer).filter(|_| !footer.is_empty()));
    changes
}
