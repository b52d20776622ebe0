//! The rough types of Java's declarations and expressions, where they are not C's.

use bstr::ByteSlice;

use super::super::syntax::Node;
use super::survey::{Class, Sort, Survey, operator};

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
            ("binary_expression", "+") if is_text("right") => Some(Sort::TEXT),
            ("binary_expression", "<" | "<=" | ">" | ">=" | "==" | "!=" | "&&" | "||")
            | ("unary_expression", "!") => Some(Sort::OTHER),
            ("call_expression", _) => Some(self.java_result(node)),
            _ => None,
        }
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
