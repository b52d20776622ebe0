//! The rough types of Java's declarations and expressions, where they are not C's.

use bstr::{BStr, ByteSlice};

use super::super::syntax::Node;
use super::survey::{Class, Sort, Survey, Variable, operator};

pub fn named(text: &[u8]) -> Sort {
    let name = text.split(|byte| b"[<. ".contains(byte)).next().unwrap_or_default();
    let depth = text.rsplit_str(">").next().unwrap_or_default().find_iter("[").count() as u8;
    let class = match name {
        b"String" => return Sort { class: Class::Char, depth: depth.saturating_add(1) },
        b"char" | b"Character" => Class::Char,
        b"int" | b"short" | b"byte" | b"Integer" => Class::Int,
        b"long" | b"Long" => Class::Long,
        b"float" | b"Float" => Class::Float,
        b"double" | b"Double" => Class::Double,
        _ => Class::Other,
    };
    Sort { class, depth }
}

/// `None` for an array whose brackets follow its name.
pub fn declared_type<'s>(variable: &Variable<'s>) -> Option<&'s BStr> {
    let is_plain = variable.name.parent().is_some_and(|it| it.kind() != "array_declarator");
    Some(variable.declarator.parent().filter(|_| is_plain)?.field("type")?.text())
}

pub fn without_arguments(ty: &[u8]) -> &[u8] {
    ty.split_str("<").next().unwrap_or(ty)
}

impl Survey<'_> {
    pub(super) fn java_sort(&self, node: Node) -> Option<Sort> {
        let is_text = |side: &str| node.field(side).is_some_and(|it| self.sort(it) == Sort::TEXT);
        match (node.kind(), operator(node)) {
            ("identifier", _) => self.variable(node).is_none().then_some(Sort::OTHER),
            (
                "true"
                | "false"
                | "null_literal"
                | "this"
                | "short_lambda"
                | "method_reference"
                | "instanceof_expression",
                _,
            ) => Some(Sort::OTHER),
            ("cast_expression", _) => Some(named(node.field("type")?.text())),
            ("field_expression", _) if node.text().starts_with(b"System.") => Some(Sort::OTHER),
            ("field_expression", _) if node.role() != "function" => self.java_field(node),
            ("binary_expression", "+") if is_text("right") => Some(Sort::TEXT),
            ("binary_expression", "<" | "<=" | ">" | ">=" | "==" | "!=" | "&&" | "||")
            | ("unary_expression", "!") => Some(Sort::OTHER),
            ("call_expression", _) => Some(self.java_result(node)),
            _ => None,
        }
    }

    /// Classes may give one name to fields of several types.
    fn java_field(&self, access: Node) -> Option<Sort> {
        let class = without_arguments(declared_type(self.variable(access.field("argument")?)?)?);
        let is_its = |field: &&Variable| {
            let owner = field.name.ancestors().find(|it| it.kind() == "class_specifier");
            field.name.kind() == "field_identifier"
                && owner.and_then(|it| it.field("name")).is_some_and(|it| it.text() == class)
        };
        let alike = self.by_name.get(access.field("field")?.text())?.iter().map(|&at| &self.variables[at]);
        alike.into_iter().find(is_its).map(|field| field.sort)
    }

    fn java_result(&self, call: Node) -> Sort {
        let name = call.member_called().or(call.callee()).unwrap_or_default();
        let first = call.field("arguments").and_then(|list| list.children().next());
        self.members.get(name).copied().unwrap_or_else(|| match (name.as_bytes(), first) {
            (b"min" | b"max" | b"abs", Some(first)) => self.sort(first),
            (b"nextInt" | b"parseInt" | b"length" | b"size" | b"indexOf" | b"compareTo" | b"get", _) => {
                named(b"int")
            }
            (b"nextLong" | b"parseLong" | b"round", _) => named(b"long"),
            (b"nextDouble" | b"nextFloat" | b"parseDouble" | b"sqrt" | b"pow" | b"ceil" | b"floor", _) => {
                named(b"double")
            }
            (b"charAt", _) => named(b"char"),
            (
                b"next" | b"nextLine" | b"readLine" | b"nextToken" | b"substring" | b"trim" | b"toString"
                | b"format" | b"toUpperCase" | b"toLowerCase",
                _,
            ) => Sort::TEXT,
            _ => Sort::OTHER,
        })
    }
}
