//! What an expression does to each variable that it names, as far as its text shows.

use bstr::ByteSlice;

use super::edits::survey::{Survey, is_observer, operator};
use super::outline::{is_print, is_read};
use super::streams::is_read_in;
use super::syntax::Node;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    Read,
    Write,
    /// Read and then written, as by `+=`.
    Change,
    /// Handed to something that may read or write it.
    Lend,
}

#[derive(Clone, Copy)]
pub struct Usage<'s> {
    pub access: Access,
    /// The variable, or the element or field of it that is used.
    pub place: Node<'s>,
    pub is_whole: bool,
}

pub fn usage<'s>(survey: &Survey<'s>, name: Node<'s>) -> Usage<'s> {
    let is_part_of = |node: &Node<'s>| {
        node.parent().filter(|parent| match parent.kind() {
            "subscript_expression" | "field_expression" => node.role() == "argument",
            "pointer_expression" => operator(*parent) == "*",
            kind => kind == "parenthesized_expression" && parent.role() != "condition",
        })
    };
    let place = std::iter::successors(Some(name), is_part_of).last().unwrap_or(name);
    let parent = place.parent().unwrap_or(place);
    let access = match (parent.kind(), operator(parent)) {
        ("assignment_expression", "=") if place.role() == "left" => Access::Write,
        ("assignment_expression", _) if place.role() == "left" => Access::Change,
        ("update_expression", _) => Access::Change,
        ("pointer_expression", "&") if called_with(parent).is_some_and(is_read) => Access::Write,
        ("pointer_expression", "&") => Access::Lend,
        ("binary_expression", ">>") if is_read_in(place) => Access::Write,
        ("call_expression", _) if place.role() == "function" => {
            if place.field("field").is_none() || is_observer(parent) { Access::Read } else { Access::Lend }
        }
        ("argument_list", _) if may_change(survey, place) => Access::Lend,
        ("init_declarator", _) if parent.field("declarator").is_some_and(is_reference) => Access::Lend,
        _ => Access::Read,
    };
    Usage { access, place, is_whole: place.unwrapped() == name }
}

fn is_reference(declarator: Node) -> bool {
    declarator.kind() == "reference_declarator"
}

/// The function of which `argument` is an argument.
fn called_with<'s>(argument: Node<'s>) -> Option<&'s [u8]> {
    argument.parent()?.parent()?.callee().map(|name| name.as_bytes())
}

fn may_change<'s>(survey: &Survey<'s>, argument: Node<'s>) -> bool {
    let Some(callee) = called_with(argument).filter(|name| !is_print(name)) else { return false };
    let name = callee.rsplit_str(".").next().unwrap_or(callee);
    let takes_reference = survey.variables.iter().any(|variable| {
        is_reference(variable.declarator)
            && variable
                .name
                .ancestors()
                .find(|outer| outer.field("parameters").is_some())
                .is_some_and(|outer| outer.declared_name().is_none_or(|function| function.text() == name))
    });
    let only_reads = [&b"strlen"[..], b"strcmp", b"atoi"].contains(&name);
    matches!(name, b"swap" | b"getline" | b"tie" | b"get")
        || takes_reference
        || survey.sort(argument).depth > 0 && !only_reads
}

/// Whether `node` is evaluated whenever `root` is.
pub fn is_sure(node: Node, root: Node) -> bool {
    let chain = std::iter::once(node).chain(node.ancestors()).take_while(|outer| *outer != root);
    chain.into_iter().all(|part| match (part.parent().map_or("", Node::kind), part.role()) {
        ("conditional_expression", role) => role == "condition",
        ("binary_expression", "right") => !matches!(part.parent().map_or("", operator), "&&" | "||"),
        (kind, _) => !matches!(kind, "sizeof_expression" | "decltype"),
    })
}
