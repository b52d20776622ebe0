//! Python's classes, whose attributes are whatever they store.

use bstr::BString;

use super::syntax::{Node, Syntax};
use crate::Class;

pub fn classes(syntax: &Syntax) -> Vec<Class> {
    syntax.nodes().filter(|it| it.kind() == "class_definition").filter_map(class).collect()
}

fn names(node: Node) -> impl Iterator<Item = BString> {
    node.descendants().filter(|it| it.kind() == "identifier").map(|it| it.text().into())
}

/// The attribute that `target` stands for: a name in the class's body, or a member of a method's first parameter.
fn attribute<'s>(target: Node<'s>, class: Node) -> Option<Node<'s>> {
    match target.function().filter(|method| class.span().contains(method.span())) {
        None => target.is_name().then_some(target),
        Some(method) => {
            let own = method.field("parameters")?.children().next()?;
            target
                .field("attribute")
                .filter(|_| target.field("object").is_some_and(|it| it.text() == own.text()))
        }
    }
}

fn class(node: Node) -> Option<Class> {
    let body = node.block()?;
    let is_own = |it: &Node| it.ancestors().find(|it| it.kind() == "class_definition") == Some(node);
    let (mut attributes, mut held) = (Vec::<BString>::new(), Vec::new());
    for assignment in body.descendants().filter(|it| it.kind() == "assignment").filter(is_own) {
        let Some(stored) = assignment.field("left").and_then(|it| attribute(it, node)) else { continue };
        attributes.push(stored.text().into());
        held.extend(["type", "right"].into_iter().filter_map(|it| assignment.field(it)).flat_map(names));
    }
    attributes.sort_unstable();
    attributes.dedup();
    let methods = body.children().map(|it| it.field("definition").unwrap_or(it));
    Some(Class {
        name: node.field("name")?.text().into(),
        span: node.extent(),
        bases: node.field("superclasses").into_iter().flat_map(names).collect(),
        attributes,
        held,
        methods: methods.filter(|it| it.kind() == "function_definition").count() as u32,
    })
}
