//! The rough types of declarations and expressions.

use bstr::ByteSlice;

use super::{Survey, operator};
use crate::c::edits::java_sorts;
use crate::c::streams::{bare, is_manipulator, is_sent_out, is_stream};
use crate::c::syntax::Node;
use crate::c::tokens::library::{self, Holding};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Class {
    Char,
    Int,
    Long,
    Float,
    Double,
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sort {
    pub class: Class,
    /// Levels of arrays and pointers.
    pub depth: u8,
}

impl Sort {
    pub(super) const INT: Self = Self { class: Class::Int, depth: 0 };
    pub const TEXT: Self = Self { class: Class::Char, depth: 1 };
    pub const OTHER: Self = Self { class: Class::Other, depth: 0 };

    pub(super) fn element(self) -> Self {
        Self { depth: self.depth.saturating_sub(1), ..self }
    }

    pub fn is_number(self) -> bool {
        self.depth == 0 && self.class != Class::Other
    }

    pub fn is_integer(self) -> bool {
        self.depth == 0 && self.class <= Class::Long
    }
}

impl Survey<'_> {
    /// A container counts as an array of what it holds.
    pub(super) fn sort_named(&self, text: &[u8]) -> Sort {
        if self.syntax.is_java() {
            return java_sorts::named(text);
        }
        let text = bare(text.trim_ascii());
        let (name, arguments) = text.split_once_str("<").unwrap_or((text, b""));
        let arguments = arguments.strip_suffix(b">").unwrap_or(arguments);
        let held = match library::class(name.trim_ascii()).filter(|_| self.syntax.is_cpp()) {
            None => {
                return self
                    .aliases
                    .get(text.as_bstr())
                    .copied()
                    .unwrap_or(Sort { class: self.class_named(text), depth: 0 });
            }
            Some(Holding::Other) => return Sort::OTHER,
            Some(Holding::Text) => Sort { class: Class::Char, depth: 0 },
            Some(Holding::Table) => {
                self.sort_named(arguments.split_once_str(",").map_or(b"", |(_, value)| value))
            }
            Some(_) => self.sort_named(arguments.split_str(",").next().unwrap_or_default()),
        };
        Sort { depth: held.depth.saturating_add(1), ..held }
    }

    fn class_named(&self, text: &[u8]) -> Class {
        let has = |word: &str| text.fields().any(|part| part == word.as_bytes());
        match () {
            () if has("double") => Class::Double,
            () if has("float") => Class::Float,
            () if has("long") || has("size_t") || text.contains_str("int64") => Class::Long,
            () if has("char") => Class::Char,
            () if ["int", "short", "unsigned", "bool", "_Bool", "enum"].into_iter().any(has) => Class::Int,
            () => self.aliases.get(text.as_bstr()).map_or(Class::Other, |sort| sort.class),
        }
    }

    pub fn sort(&self, node: Node) -> Sort {
        if let Some(sort) = self.syntax.is_java().then(|| self.java_sort(node)).flatten() {
            return sort;
        }
        let of = |field: &str| node.field(field).map_or(Sort::INT, |child| self.sort(child));
        let member = |field: &str| node.field(field).and_then(|name| self.members.get(name.text()).copied());
        let plain = |class| Sort { class, depth: 0 };
        let is_foreign = is_sent_out(node)
            && self.variable(node).is_none()
            && (is_manipulator(node) || bare(node.text()) == b"endl");
        match (node.kind(), operator(node)) {
            _ if is_foreign || is_stream(node) => Sort::OTHER,
            ("lambda_expression" | "initializer_list" | "new_expression", _) => Sort::OTHER,
            ("identifier", _) if node.parent().is_some_and(|it| it.kind() == "qualified_identifier") => {
                Sort::OTHER
            }
            ("field_expression", _) if node.role() == "function" => Sort::OTHER,
            ("identifier", _) => self.variable(node).map_or(Sort::INT, |variable| variable.sort),
            ("number_literal", _) if node.text().contains(&b'.') => plain(Class::Double),
            ("number_literal", _) if node.text().len() > 10 || node.text().ends_with(b"L") => {
                plain(Class::Long)
            }
            ("char_literal", _) => plain(Class::Char),
            ("string_literal" | "concatenated_string", _) => Sort { class: Class::Char, depth: 1 },
            ("pointer_expression", "&") => {
                let target = of("argument");
                Sort { depth: target.depth.saturating_add(1), ..target }
            }
            ("pointer_expression" | "subscript_expression", _) => of("argument").element(),
            ("field_expression", _) => member("field").unwrap_or(Sort::INT),
            ("call_expression", _) => member("function")
                .or_else(|| self.library_result(node))
                .unwrap_or_else(|| match node.callee().map_or(&b""[..], |name| name) {
                    b"sqrt" | b"pow" | b"fabs" | b"ceil" | b"floor" | b"round" | b"log" => {
                        plain(Class::Double)
                    }
                    b"strlen" | b"llabs" | b"labs" => plain(Class::Long),
                    _ => Sort::INT,
                }),
            ("cast_expression", _) => {
                let text = node.field("type").map_or(&b""[..], |ty| ty.text());
                Sort { class: self.class_named(text), depth: text.find_iter("*").count() as u8 }
            }
            ("binary_expression", "+" | "-" | "*" | "/" | "%" | "<<" | ">>" | "&" | "|" | "^") => {
                let (left, right) = (of("left"), of("right"));
                if left.depth > 0 { left } else { plain(left.class.max(right.class).max(Class::Int)) }
            }
            ("assignment_expression", _) => of("left"),
            ("conditional_expression", _) => of("consequence"),
            ("update_expression", _) | ("unary_expression", "-" | "+" | "~") => of("argument"),
            ("parenthesized_expression", _) if node.unwrapped() != node => self.sort(node.unwrapped()),
            _ => Sort::INT,
        }
    }

    /// What a call to C++'s library gives.
    fn library_result(&self, call: Node) -> Option<Sort> {
        let function = call.field("function").filter(|_| self.syntax.is_cpp())?;
        let first = || Some(self.sort(call.field("arguments")?.children().next()?));
        let owner = function.field("argument").map(|owner| self.sort(owner));
        match (call.member_called().or(call.callee())?.as_bytes(), owner) {
            (b"front" | b"back" | b"top" | b"at", Some(owner)) => Some(owner.element()),
            (b"substr" | b"to_string", _) => Some(Sort { class: Class::Char, depth: 1 }),
            (b"size" | b"length" | b"count" | b"empty", _) => Some(Sort::INT),
            (name, Some(_)) => Some(self.members.get(name.as_bstr()).copied().unwrap_or(Sort::OTHER)),
            (b"min" | b"max" | b"abs", None) => first(),
            (name, None) if library::class(name).is_some() || name.ends_with(b"_bound") => Some(Sort::OTHER),
            (b"int" | b"double" | b"float" | b"char", None) => Some(self.sort_named(function.text())),
            _ => None,
        }
    }

    pub fn is_character(&self, node: Node) -> bool {
        let node = node.unwrapped();
        let reads =
            node.field("right").unwrap_or(node).callee().is_some_and(|name| name.contains_str("getc"));
        reads
            || self.sort(node).class == Class::Char
            || self.variable(node).is_some_and(|variable| variable.is_character)
    }
}
