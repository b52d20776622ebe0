//! The classes of C++ and Java.

use bstr::BString;

use super::syntax::{Node, Syntax};
use crate::Class;

pub fn classes(syntax: &Syntax) -> Vec<Class> {
    let specifiers = syntax.nodes().filter(|it| matches!(it.kind(), "class_specifier" | "struct_specifier"));
    specifiers.filter_map(class).collect()
}

fn type_names(node: Node) -> impl Iterator<Item = BString> {
    node.descendants().filter(|it| it.kind() == "type_identifier").map(|it| it.text().into())
}

fn is_method(member: Node) -> bool {
    let mut header =
        member.descendants().take_while(|it| !matches!(it.role(), "body" | "value" | "default_value"));
    header.any(|it| it.kind() == "function_declarator")
}

fn class(node: Node) -> Option<Class> {
    let (name, body) = (node.field("name")?, node.field("body")?);
    let (methods, others): (Vec<Node>, Vec<Node>) = body.children().partition(|it| is_method(*it));
    let fields = || others.iter().copied().filter(|it| it.kind() == "field_declaration");
    let declarators = fields().flat_map(Node::children).filter(|it| it.role() == "declarator");
    let clauses = node.children().filter(|it| {
        matches!(it.kind(), "base_class_clause" | "superclass" | "super_interfaces" | "extends_interfaces")
    });
    (node.kind() == "class_specifier" || !methods.is_empty()).then(|| Class {
        name: name.text().into(),
        span: node.span(),
        bases: clauses.flat_map(type_names).collect(),
        attributes: declarators.filter_map(|it| Some(it.declared_name()?.text().into())).collect(),
        held: fields().flat_map(type_names).collect(),
        methods: methods.len() as u32,
    })
}
