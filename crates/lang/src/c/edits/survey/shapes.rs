//! What an expression's syntax alone tells: its effects, its role and how tightly it holds together.

use bstr::BString;

use crate::c::streams::{is_read_in, is_stream};
use crate::c::syntax::Node;

/// Whether it calls a member of the standard containers that changes nothing.
pub fn is_observer(call: Node) -> bool {
    const NAMES: &[&str] = &[
        "size", "length", "empty", "count", "find", "front", "back", "top", "at", "substr", "c_str",
        "compare", "charAt", "get", "isEmpty", "equals",
    ];
    call.member_called().is_some_and(|member| NAMES.iter().any(|name| member == *name))
}

/// The operator of an expression, or "".
pub fn operator(node: Node) -> &'static str {
    node.field("operator").map_or("", Node::kind)
}

/// Whether evaluating it changes nothing.
pub fn is_pure(node: Node) -> bool {
    node.descendants().all(|part| match part.kind() {
        "assignment_expression" | "update_expression" | "ERROR" => false,
        "call_expression" => {
            part.callee().is_some_and(|name| name == "strlen" || name == "abs") || is_observer(part)
        }
        "binary_expression" => !is_stream(part),
        _ => true,
    })
}

/// Whether it names what is written to, or has its address taken.
pub fn is_target(node: Node) -> bool {
    node.parent().is_some_and(|parent| match parent.kind() {
        "assignment_expression" => node.role() == "left",
        "update_expression" => true,
        "pointer_expression" => operator(parent) == "&",
        _ => is_read_in(node),
    })
}

/// Whether it is used for its truth.
pub fn is_tested(node: Node) -> bool {
    node.role() == "condition" && node.parent().is_some_and(|parent| parent.kind() != "switch_statement")
        || node.parent().is_some_and(|parent| match parent.kind() {
            "parenthesized_expression" => is_tested(parent),
            _ => matches!(operator(parent), "&&" | "||" | "!"),
        })
}

/// How tightly an expression holds together.
pub fn precedence(node: Node) -> u8 {
    match node.kind() {
        "comma_expression" => 0,
        "assignment_expression" => 1,
        "conditional_expression" => 2,
        "binary_expression" => precedence_of(operator(node)),
        "unary_expression" | "cast_expression" | "pointer_expression" => 13,
        _ => 14,
    }
}

pub fn precedence_of(operator: &str) -> u8 {
    let levels: [&[&str]; 10] = [
        &["||"],
        &["&&"],
        &["|"],
        &["^"],
        &["&"],
        &["==", "!="],
        &["<", "<=", ">", ">="],
        &["<<", ">>"],
        &["+", "-"],
        &["*", "/", "%"],
    ];
    levels.iter().position(|level| level.contains(&operator)).map_or(14, |level| level as u8 + 3)
}

/// Its text, in brackets if it would not hold together beside an operator of precedence `needed`.
pub fn bracketed(node: Node, needed: u8) -> BString {
    if precedence(node) < needed { cat!["(", node.text(), ")"] } else { node.text().into() }
}

/// `text`, whose precedence is `own`, in brackets if it would not hold together in the place of `node`.
pub fn in_place_of(node: Node, own: u8, text: BString) -> BString {
    let needed = node.parent().map_or(0, |parent| match parent.kind() {
        "binary_expression" => precedence(parent) + u8::from(node.role() == "right"),
        "unary_expression" | "cast_expression" | "pointer_expression" => 13,
        _ => 0,
    });
    if own < needed { cat!["(", text, ")"] } else { text }
}
