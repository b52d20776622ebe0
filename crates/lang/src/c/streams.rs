//! Chains of `<<` and `>>` on C++'s streams.

use bstr::ByteSlice;

use super::syntax::Node;

/// What shapes the output and is no part of it.
const MANIPULATORS: &[&str] =
    &["fixed", "setprecision", "setw", "setfill", "setiosflags", "left", "right", "flush"];

/// `a << b << c`, from its outermost operator.
pub struct Chain<'s> {
    pub whole: Node<'s>,
    pub stream: Node<'s>,
    pub items: Vec<Node<'s>>,
    pub is_input: bool,
}

fn direction(node: Node) -> Option<&'static str> {
    let sign = node.field("operator").filter(|_| node.kind() == "binary_expression")?.kind();
    matches!(sign, "<<" | ">>").then_some(sign)
}

/// The name without `std::`.
pub fn bare(name: &[u8]) -> &[u8] {
    name.strip_prefix(b"std::").unwrap_or(name)
}

/// Whether it is a stream, or one with items sent to it or taken from it.
pub fn is_stream(node: Node) -> bool {
    if let Some(left) = direction(node).and(node.field("left")) {
        return is_stream(left);
    }
    node.syntax.is_cpp()
        && node.kind().ends_with("identifier")
        && (matches!(bare(node.text()), b"cin" | b"cout" | b"cerr" | b"clog")
            || node.syntax.facts.streams.iter().any(|name| name == node.text()))
}

/// The variables whose type is a stream of some sort.
pub fn declared<'s>(nodes: impl Iterator<Item = Node<'s>>) -> Vec<faultlens_core::Span> {
    let is_typed = |node: &Node| node.field("type").is_some_and(|ty| ty.text().ends_with_str("stream"));
    let declarators =
        nodes.filter(is_typed).flat_map(Node::children).filter(|part| part.role() == "declarator");
    declarators.filter_map(Node::declared_name).map(Node::span).collect()
}

pub fn is_manipulator(item: Node) -> bool {
    let name = bare(item.callee().unwrap_or(item.text()));
    MANIPULATORS.iter().any(|known| known.as_bytes() == name)
}

/// The direction of the chain of which it is an item.
fn sent(item: Node) -> Option<&'static str> {
    item.parent().filter(|link| item.role() == "right" && is_stream(*link)).and_then(direction)
}

pub fn is_sent_out(item: Node) -> bool {
    sent(item) == Some("<<")
}

pub fn is_read_in(item: Node) -> bool {
    sent(item) == Some(">>")
}

impl<'s> Chain<'s> {
    pub fn of(whole: Node<'s>) -> Option<Self> {
        let sign = direction(whole).filter(|_| is_stream(whole))?;
        if whole.role() == "left" && whole.parent().and_then(direction).is_some() {
            return None;
        }
        let links = || std::iter::successors(Some(whole), |link| direction(*link).and(link.field("left")));
        let mut items: Vec<Node> =
            links().filter_map(|link| direction(link).and(link.field("right"))).collect();
        items.reverse();
        Some(Self { whole, stream: links().last()?, items, is_input: sign == ">>" })
    }
}
