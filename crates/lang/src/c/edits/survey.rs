//! The variables, constants and rough types of a program.

use bstr::{BStr, BString, ByteSlice};
use faultlens_core::{Program, Span};
use rustc_hash::FxHashMap;

use super::super::streams::{bare, is_manipulator, is_read_in, is_sent_out, is_stream};
use super::super::syntax::{Node, Syntax};
use super::super::tokens::library::{self, Holding};
use crate::Term;

/// The most variables, and the most other terms, offered at one place: the nearest.
const NEAREST: usize = 14;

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
    const INT: Self = Self { class: Class::Int, depth: 0 };
    pub const TEXT: Self = Self { class: Class::Char, depth: 1 };
    pub const OTHER: Self = Self { class: Class::Other, depth: 0 };

    fn element(self) -> Self {
        Self { depth: self.depth.saturating_sub(1), ..self }
    }

    pub fn is_number(self) -> bool {
        self.depth == 0 && self.class != Class::Other
    }

    pub fn is_integer(self) -> bool {
        self.depth == 0 && self.class <= Class::Long
    }
}

#[derive(Clone, Copy)]
pub struct Variable<'s> {
    pub name: Node<'s>,
    pub sort: Sort,
    /// The declarator with its initial value, whose parent is the declaration.
    pub declarator: Node<'s>,
    pub scope: Span,
    /// Whether it holds characters, whatever its type.
    pub is_character: bool,
}

pub struct Survey<'s> {
    pub syntax: &'s Syntax<'s>,
    pub variables: Vec<Variable<'s>>,
    /// The distinct numbers and constant macros.
    pub numbers: Vec<&'s BStr>,
    pub characters: Vec<&'s BStr>,
    /// Each function's name and number of parameters.
    pub functions: Vec<(&'s BStr, usize)>,
    pub calls: Vec<Node<'s>>,
    /// The names that structures declare.
    pub fields: Vec<Node<'s>>,
    /// Whether binary operators mostly have spaces around them.
    pub spaced: bool,
    /// Whether it prints with `cout`, whether it ends lines with `endl`, and whether these need `std::`.
    pub uses_cout: bool,
    pub uses_endl: bool,
    pub needs_std: bool,
    pub(super) by_name: FxHashMap<&'s BStr, Vec<usize>>,
    /// The sorts of fields and of functions' results.
    pub(super) members: FxHashMap<&'s BStr, Sort>,
    aliases: FxHashMap<&'s BStr, Sort>,
}

impl<'s> Survey<'s> {
    pub fn new(syntax: &'s Syntax<'s>) -> Self {
        let uses = |name: &str| syntax.is_cpp() && syntax.nodes().any(|node| node.text() == name);
        let mut survey = Self {
            syntax,
            uses_cout: uses("cout"),
            uses_endl: uses("endl"),
            needs_std: !syntax
                .nodes()
                .any(|node| node.kind() == "using_declaration" && node.text().ends_with(b"std;")),
            variables: Vec::new(),
            numbers: Vec::new(),
            characters: Vec::new(),
            functions: Vec::new(),
            calls: Vec::new(),
            fields: Vec::new(),
            spaced: true,
            by_name: FxHashMap::default(),
            members: FxHashMap::default(),
            aliases: FxHashMap::default(),
        };
        let mut spacing = 0;
        for node in syntax.nodes() {
            match node.kind() {
                "declaration"
                | "parameter_declaration"
                | "field_declaration"
                | "function_definition"
                | "for_range_statement"
                | "type_definition" => {
                    survey.declare(node);
                }
                "argument_list" if node.parent().is_some_and(|it| it.kind() == "macro_statement") => {
                    survey.declare(node)
                }
                "alias_declaration" => {
                    let alias = node.field("name").zip(node.field("type"));
                    survey
                        .aliases
                        .extend(alias.map(|(name, ty)| (name.text(), survey.sort_named(ty.text()))));
                }
                "call_expression" => survey.calls.push(node),
                "field_identifier" if node.role() == "declarator" => survey.fields.push(node),
                "preproc_def" => survey.define(node),
                "number_literal" => note(&mut survey.numbers, node.text()),
                "char_literal" => note(&mut survey.characters, node.text()),
                "binary_expression" | "assignment_expression" => {
                    let (Some(left), Some(right)) = (node.field("left"), node.field("right")) else {
                        continue;
                    };
                    let gap = right.span().start - left.span().end;
                    spacing += if gap as usize > operator(node).len() { 1 } else { -1 };
                    survey.note_character(left, right);
                    survey.note_character(right, left);
                }
                _ => {}
            }
        }
        survey.spaced = spacing >= 0;
        survey
    }

    pub fn program(&self) -> &'s Program {
        self.syntax.program
    }

    /// An operator as this file would write it.
    pub fn spell(&self, operator: &str) -> String {
        if self.spaced { format!(" {operator} ") } else { operator.to_owned() }
    }

    /// A container counts as an array of what it holds.
    fn sort_named(&self, text: &[u8]) -> Sort {
        if self.syntax.is_java() {
            return super::java_sorts::named(text);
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

    fn declare(&mut self, node: Node<'s>) {
        let named = match node.field("type") {
            Some(ty) if ty.field("body").is_some() && ty.kind() != "enum_specifier" => Sort::OTHER,
            Some(ty) => self.sort_named(ty.text()),
            None => Sort::INT,
        };
        let is_deduced = node.field("type").is_some_and(|ty| ty.text() == "auto" || ty.text() == "var");
        let declarators = node.parts().filter(|part| part.role() == "declarator");
        for (declarator, name) in declarators.flat_map(|it| names_declared(it).map(move |name| (it, name))) {
            let Sort { class, depth: held } =
                match (is_deduced, declarator.field("value"), node.field("right")) {
                    (true, ..) if name.role() != "declarator" => Sort::INT,
                    (true, Some(value), _) => self.sort(value),
                    (true, _, Some(range)) => self.sort(range).element(),
                    _ => named,
                };
            let layers = || name.ancestors().take_while(|layer| *layer != node);
            let depth = layers()
                .filter(|layer| matches!(layer.kind(), "pointer_declarator" | "array_declarator"))
                .count();
            let sort = Sort { class, depth: held.saturating_add(depth as u8) };
            let parameters = layers().find_map(|layer| layer.field("parameters"));
            if let Some(parameters) = parameters.filter(|_| node.kind() == "function_definition") {
                self.functions
                    .push((name.text(), parameters.children().filter(|p| p.text() != "void").count()));
            }
            let owner = match node.kind() {
                "type_definition" => {
                    self.aliases.insert(name.text(), if depth == 0 { sort } else { Sort::OTHER });
                    continue;
                }
                // To its class's own functions, a field is a variable.
                "field_declaration" if parameters.is_none() && has_methods(node.parent()) => {
                    self.members.insert(name.text(), sort);
                    node.parent()
                }
                "for_range_statement" => Some(node),
                "argument_list" => node.parent(),
                kind if kind == "field_declaration" || parameters.is_some() => {
                    self.members.insert(name.text(), sort);
                    continue;
                }
                "parameter_declaration" => node.ancestors().find(|a| {
                    matches!(
                        a.kind(),
                        "function_definition"
                            | "declaration"
                            | "field_declaration"
                            | "lambda_expression"
                            | "catch_clause"
                            | "type_descriptor"
                    )
                }),
                _ => node.ancestors().find(|a| {
                    matches!(a.kind(), "compound_statement" | "for_statement" | "function_definition")
                }),
            };
            let end = owner.map_or(u32::MAX, |owner| owner.span().end);
            let start = if node.kind() == "field_declaration" {
                node.parent().unwrap_or(node).span().start
            } else {
                declarator.span().end
            };
            let scope = Span { start, end, ..node.span() };
            self.by_name.entry(name.text()).or_default().push(self.variables.len());
            self.variables.push(Variable {
                name,
                sort,
                declarator,
                scope,
                is_character: class == Class::Char,
            });
            if let Some(value) = declarator.field("value") {
                self.note_character(name, value);
            }
        }
    }

    fn define(&mut self, node: Node<'s>) {
        let (Some(name), Some(value)) = (node.field("name"), node.field("value")) else { return };
        match value.text().trim_start_with(|c| c == '(' || c == '-' || c == ' ').first() {
            Some(b'0'..=b'9') => note(&mut self.numbers, name.text()),
            Some(b'\'') => note(&mut self.characters, name.text()),
            _ => drop(self.aliases.insert(name.text(), self.sort_named(value.text()))),
        }
    }

    fn note_character(&mut self, variable: Node, other: Node) {
        let reads = other.callee().is_some_and(|name| name.contains_str("getc"));
        if reads || other.kind() == "char_literal" || other.text() == "EOF" {
            let variable = variable
                .unwrapped()
                .field("left")
                .filter(|_| variable.kind() == "parenthesized_expression")
                .unwrap_or(variable);
            if let Some(index) = self.index_of(variable) {
                self.variables[index].is_character = true;
            }
        }
    }

    fn index_of(&self, name: Node) -> Option<usize> {
        let same =
            |&index: &usize| self.variables[index].name == name || self.variables[index].sees(name.span());
        self.by_name.get(name.text())?.iter().copied().rfind(same)
    }

    /// The variable that an identifier names.
    pub fn variable(&self, name: Node) -> Option<&Variable<'s>> {
        self.index_of(name).map(|index| &self.variables[index])
    }

    /// The variables in scope at `span`, the nearest declaration first.
    pub fn in_scope(&self, span: Span) -> impl Iterator<Item = &Variable<'s>> {
        let later = self.variables.partition_point(|variable| variable.scope.file <= span.file);
        let (own, included) = self.variables.split_at(later);
        let nearest_first = own.iter().rev().chain(included.iter().rev());
        nearest_first.filter(move |variable| variable.sees(span)).take(2 * NEAREST)
    }

    pub fn numbers_in_scope(&self, span: Span) -> Vec<&Variable<'s>> {
        self.in_scope(span).filter(|variable| variable.sort.is_number()).take(NEAREST).collect()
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

    /// Whether every variable in `node` means the same at `span`.
    pub fn fits_at(&self, node: Node, span: Span) -> bool {
        node.descendants()
            .filter(|n| n.kind() == "identifier")
            .filter_map(|n| self.variable(n))
            .all(|v| v.sees(span))
    }

    /// The distinct nodes of the function around `at` that `wanted` accepts and that fit there, nearest first.
    pub fn nearby(&self, at: Node<'s>, span: Span, wanted: impl Fn(Node<'s>) -> bool) -> Vec<Node<'s>> {
        let Some(function) = at.ancestors().filter(|node| node.kind() == "function_definition").last() else {
            return Vec::new();
        };
        let mut found: Vec<_> = function.descendants().filter(|&node| wanted(node)).collect();
        found.sort_by_key(|node| node.span().start.abs_diff(span.start));
        let mut kept: Vec<Node> = Vec::new();
        for node in found.into_iter().take(8 * NEAREST) {
            if kept.len() < NEAREST
                && kept.iter().all(|other| other.text() != node.text())
                && self.fits_at(node, span)
            {
                kept.push(node);
            }
        }
        kept
    }

    /// The variables and elements that hold numbers at `span`, which is in or beside `at`.
    pub fn terms(&self, at: Node<'s>, span: Span) -> Vec<Term> {
        let term = |node: Node, cost| Term {
            text: node.text().into(),
            is_constant: false,
            is_character: self.is_character(node),
            is_integer: self.sort(node).is_integer(),
            cost,
        };
        let is_element = |node: Node| {
            let named =
                matches!(node.kind(), "subscript_expression" | "field_expression" | "pointer_expression");
            (named || node.callee().is_some_and(|name| name == "strlen") || is_observer(node))
                && is_pure(node)
                && self.sort(node).is_number()
        };
        let variables = self.numbers_in_scope(span).into_iter().map(|variable| term(variable.name, 0.0));
        variables
            .chain(self.nearby(at, span, is_element).into_iter().take(8).map(|node| term(node, 0.3)))
            .collect()
    }

    /// The characters that a character is likely to be compared with.
    pub fn likely_characters(&self) -> Vec<BString> {
        let mut likely: Vec<&BStr> = ["'\\n'", "EOF", "' '", "'\\0'", "'0'"].map(BStr::new).to_vec();
        self.characters.iter().take(8).for_each(|character| note(&mut likely, character));
        likely.into_iter().map(BString::from).collect()
    }
}

impl Variable<'_> {
    fn sees(&self, span: Span) -> bool {
        let is_global = self.scope.end == u32::MAX;
        self.scope.contains(span) || (is_global && self.scope.file > span.file)
    }
}

fn note<'s>(list: &mut Vec<&'s BStr>, text: &'s BStr) {
    if list.len() < 64 && !list.contains(&text) {
        list.push(text);
    }
}

/// Several, for `auto [a, b]`.
fn names_declared(declarator: Node) -> impl Iterator<Item = Node> {
    let bound = declarator.descendants().take(3).find(|part| part.kind() == "structured_binding_declarator");
    declarator.declared_name().into_iter().chain(bound.into_iter().flat_map(Node::children))
}

fn has_methods(fields: Option<Node>) -> bool {
    fields.is_some_and(|fields| fields.children().any(|member| member.kind() == "function_definition"))
}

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
