//! Gives Java's nodes the shapes that C's have for the same things, so that one body of code reads both.

use faultlens_core::Span;

use super::{Node, Syntax};
use crate::syntax::Entry;

pub fn reshaped(syntax: &Syntax) -> Vec<Entry> {
    let mut builder = Builder::default();
    syntax.roots().for_each(|root| builder.copy(root, ""));
    builder.nodes
}

#[derive(Default)]
struct Builder {
    nodes: Vec<Entry>,
    parent: Option<u32>,
}

/// Whether it stands where a statement does.
fn is_in_statement_place(node: Node) -> bool {
    node.parent().is_some_and(|parent| match parent.kind() {
        "block" | "constructor_body" | "switch_block_statement_group" | "labeled_statement" => true,
        kind => kind.ends_with("_statement") && matches!(node.role(), "body" | "consequence" | "alternative"),
    })
}

fn kind_of(node: Node) -> &'static str {
    let parent = node.parent().map_or("", Node::kind);
    match (node.kind(), node.role()) {
        ("program", _) => "translation_unit",
        ("block" | "constructor_body", _) => "compound_statement",
        ("method_declaration" | "constructor_declaration", _) if node.field("body").is_some() => {
            "function_definition"
        }
        ("class_declaration" | "interface_declaration" | "enum_declaration" | "record_declaration", _) => {
            "class_specifier"
        }
        ("class_body" | "interface_body" | "enum_body_declarations", _) => "field_declaration_list",
        ("constant_declaration", _) => "field_declaration",
        ("local_variable_declaration", _) => "declaration",
        ("formal_parameters", _) => "parameter_list",
        ("formal_parameter" | "catch_formal_parameter" | "resource", _) => "parameter_declaration",
        ("enhanced_for_statement", _) => "for_range_statement",
        // Nothing jumps into it, and braces around its loop would spoil `continue`.
        ("labeled_statement", _) => "named_statement",
        ("switch_expression", _) if is_in_statement_place(node) => "switch_statement",
        ("switch_block", _) if node.children().any(|it| it.kind() == "switch_rule") => "rule_list",
        ("switch_block", _) => "compound_statement",
        ("switch_block_statement_group", _) => "case_statement",
        ("expression_statement", _)
            if parent == "switch_rule" && !node.ancestors().nth(2).is_some_and(is_in_statement_place) =>
        {
            "rule_value"
        }
        (";", _) if is_in_statement_place(node) => "expression_statement",
        ("lambda_expression", _) if node.field("body").is_some_and(|it| it.kind() != "block") => {
            "short_lambda"
        }
        ("method_invocation", _) => "call_expression",
        ("field_access", _) => "field_expression",
        ("array_access", _) => "subscript_expression",
        ("ternary_expression", _) => "conditional_expression",
        ("object_creation_expression" | "array_creation_expression", _) => "new_expression",
        ("array_initializer", _) => "initializer_list",
        ("character_literal", _) => "char_literal",
        (kind, _) if kind.ends_with("_integer_literal") || kind.ends_with("_point_literal") => {
            "number_literal"
        }
        ("identifier", "field") => "field_identifier",
        ("identifier", "name")
            if parent == "method_invocation"
                && node.parent().is_some_and(|it| it.field("object").is_some()) =>
        {
            "field_identifier"
        }
        ("identifier", "name")
            if node.ancestors().nth(1).is_some_and(|it| it.kind() == "field_declaration") =>
        {
            "field_identifier"
        }
        ("identifier", _) if is_no_variable(node, parent) => "type_identifier",
        (kind, _) => kind,
    }
}

/// The name of a class, a package, an annotation or a label.
fn is_no_variable(name: Node, parent: &str) -> bool {
    matches!(
        parent,
        "scoped_identifier"
            | "labeled_statement"
            | "break_statement"
            | "continue_statement"
            | "method_reference"
            | "marker_annotation"
            | "annotation"
    ) || name.role() == "name"
        && matches!(
            parent,
            "class_declaration" | "interface_declaration" | "enum_declaration" | "record_declaration"
        )
}

fn role_of(child: Node, parent: Node) -> &'static str {
    match (parent.kind(), child.role(), child.kind()) {
        (_, "object" | "array" | "operand", _) => "argument",
        ("for_statement", "init", _) => "initializer",
        ("enhanced_for_statement", "value", _) => "right",
        (
            "enhanced_for_statement" | "formal_parameter" | "catch_formal_parameter" | "resource",
            "name",
            _,
        ) => "declarator",
        ("lambda_expression", "parameters", _) => "declarator",
        ("update_expression", _, "++" | "--") => "operator",
        ("update_expression", ..) => "argument",
        ("dimensions_expr", _, kind) if !matches!(kind, "[" | "]") => "size",
        (_, _, "switch_label") => "value",
        ("switch_rule", _, kind) if kind != "->" => "body",
        (_, _, "explicit_constructor_invocation") => "opening",
        (_, role, _) => role,
    }
}

impl Builder {
    /// A node, with whatever `fill` adds as its children.
    fn add(&mut self, entry: Entry, fill: impl FnOnce(&mut Self)) {
        let index = self.nodes.len() as u32;
        self.nodes.push(Entry { parent: self.parent, ..entry });
        let outer = self.parent.replace(index);
        fill(self);
        (self.parent, self.nodes[index as usize].end) = (outer, self.nodes.len() as u32);
    }

    /// A node that C has around `parts` and Java does not.
    fn group(
        &mut self,
        kind: &'static str,
        field: &'static str,
        parts: &[Node],
        fill: impl FnOnce(&mut Self),
    ) {
        let span: Span = parts[0].span().to(parts[parts.len() - 1].span());
        let broken = parts.iter().any(|part| part.is_broken());
        self.add(Entry { kind, field, span, named: true, broken, parent: None, end: 0 }, fill);
    }

    fn copy(&mut self, node: Node, field: &'static str) {
        let parts: Vec<Node> = node.parts().collect();
        if node.kind() == "variable_declarator" && node.field("value").is_none() && !parts.is_empty() {
            return self.declarator(&parts, field);
        }
        let kind = if node.kind() == "variable_declarator" { "init_declarator" } else { kind_of(node) };
        let named = node.entry().named || kind == "expression_statement";
        self.add(Entry { kind, field, named, ..*node.entry() }, |builder| {
            let mut rest = &parts[..];
            while !rest.is_empty() {
                rest = &rest[builder.first_parts(node, rest)..];
            }
        });
    }

    /// A variable's name, perhaps with brackets after it.
    fn declarator(&mut self, parts: &[Node], field: &'static str) {
        match parts {
            [name, brackets, ..] if brackets.kind() == "dimensions" => {
                let depth = brackets.parts().count() / 2;
                self.layers(depth, &parts[..2], field, *name);
            }
            _ => self.copy(parts[0], field),
        }
    }

    fn layers(&mut self, depth: usize, parts: &[Node], field: &'static str, name: Node) {
        match depth {
            1..8 => self.group("array_declarator", field, parts, |it| {
                it.layers(depth - 1, parts, "declarator", name)
            }),
            _ => self.copy(name, field),
        }
    }

    /// Copies the first of `parts`, with those that belong to it, and says how many that was.
    fn first_parts(&mut self, node: Node, parts: &[Node]) -> usize {
        let last = parts.iter().take(6).position(|part| part.role() == "name").unwrap_or(0);
        match (node.kind(), parts[0].role(), parts) {
            ("if_statement", _, [word, branch, ..]) if word.kind() == "else" => {
                self.group("else_clause", "alternative", &parts[..2], |it| {
                    [word, branch].iter().for_each(|part| it.copy(**part, ""))
                });
                2
            }
            ("method_declaration" | "constructor_declaration", "name", [name, parameters, ..]) => {
                self.group("function_declarator", "declarator", &parts[..2], |it| {
                    it.copy(*name, "declarator");
                    it.copy(*parameters, "parameters");
                });
                2
            }
            ("method_invocation", "object", _) if last > 0 => {
                self.group("field_expression", "function", &parts[..=last], |it| {
                    it.copy(parts[0], "argument");
                    it.copy(parts[last], "field");
                });
                last + 1
            }
            ("method_invocation", "name", _) => {
                self.copy(parts[0], "function");
                1
            }
            ("variable_declarator" | "formal_parameter", "name", _) => {
                self.declarator(parts, "declarator");
                1 + usize::from(parts.get(1).is_some_and(|it| it.kind() == "dimensions"))
            }
            _ => {
                self.copy(parts[0], role_of(parts[0], node));
                1
            }
        }
    }
}
