//! The variables and constants of a program, and which of them are at hand where.

mod shapes;
mod sorts;

use bstr::{BStr, BString, ByteSlice};
use faultlens_core::{Program, Span};
use rustc_hash::FxHashMap;

use super::super::syntax::{Node, Syntax};
use crate::Term;
use crate::editing::nearest_distinct;
pub use shapes::{
    bracketed, in_place_of, is_observer, is_pure, is_target, is_tested, operator, precedence, precedence_of,
};
pub use sorts::{Class, Sort};

/// The most variables, and the most other terms, offered at one place: the nearest.
const NEAREST: usize = 14;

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
        let found = function.descendants().filter(|&node| wanted(node));
        nearest_distinct(found, span, NEAREST, |node| self.fits_at(node, span))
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
