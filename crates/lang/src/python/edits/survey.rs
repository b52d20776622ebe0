//! The variables, constants and rough types of a program.

use bstr::{BStr, BString, ByteSlice};

use super::super::scopes::Scopes;
use super::super::syntax::{Node, Syntax};
use crate::editing::nearest_distinct;

/// The most variables offered at one place: the nearest.
const NEAREST: usize = 10;
/// In nodes.
const REACH: u32 = 1500;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sort {
    Number,
    Text,
    List,
    Table,
    /// A function, a class or a module.
    Code,
    Unknown,
}

impl Sort {
    pub fn may_be(self, other: Self) -> bool {
        self == other
            || (self == Self::Unknown || other == Self::Unknown) && self != Self::Code && other != Self::Code
    }
}

pub struct Survey<'s> {
    pub syntax: &'s Syntax<'s>,
    pub scopes: Scopes<'s>,
    /// One for each variable.
    sorts: Vec<Sort>,
    /// The distinct whole numbers.
    pub numbers: Vec<&'s BStr>,
    /// The distinct attributes that are stored to.
    pub attributes: Vec<&'s BStr>,
    /// Whether operators mostly have spaces around them.
    is_spaced: bool,
    /// The quote that the file prefers.
    quote: &'static str,
}

impl<'s> Survey<'s> {
    pub fn new(syntax: &'s Syntax<'s>) -> Self {
        let (mut numbers, mut spacing, mut quotes) = (Vec::new(), 0, 0);
        for node in syntax.nodes() {
            match (node.kind(), node.field("left"), node.field("right")) {
                ("integer", ..) if numbers.len() < 64 && !numbers.contains(&node.text()) => {
                    numbers.push(node.text())
                }
                ("string_end", ..) => quotes += if node.text() == "'" { -1 } else { 1 },
                ("binary_operator" | "assignment", Some(left), Some(right)) => {
                    spacing += if (right.span().start - left.span().end) as usize > node.operator().len() {
                        1
                    } else {
                        -1
                    };
                }
                _ => {}
            }
        }
        let (scopes, quote) = (Scopes::new(syntax), if quotes < 0 { "'" } else { "\"" });
        let stored = syntax.nodes().filter(|it| it.kind() == "attribute" && it.is_target());
        let mut attributes: Vec<_> = stored.filter_map(|it| Some(it.field("attribute")?.text())).collect();
        attributes.sort_unstable();
        attributes.dedup();
        let is_spaced = spacing >= 0;
        let mut survey = Self { syntax, scopes, sorts: Vec::new(), numbers, attributes, is_spaced, quote };
        for index in 0..survey.scopes.variables.len() {
            let variable = &survey.scopes.variables[index];
            let sort = if variable.is_definition() || variable.is_import() {
                Sort::Code
            } else {
                survey.bound_sort(variable.name)
            };
            survey.sorts.push(sort);
        }
        // `a = input()` is often followed by `a = int(a)`.
        for node in syntax.nodes().filter(|node| node.is_target()) {
            if let Some(index) =
                survey.scopes.index_of(node).filter(|&index| survey.sorts[index] == Sort::Text)
                && survey.bound_sort(node) != Sort::Text
            {
                survey.sorts[index] = Sort::Unknown;
            }
        }
        survey
    }

    /// An operator as this file would write it.
    pub fn spell(&self, operator: &str) -> String {
        let is_word = operator.starts_with(char::is_alphabetic);
        if self.is_spaced || is_word { format!(" {operator} ") } else { operator.to_owned() }
    }

    /// A literal for `text`.
    pub fn quoted(&self, text: &[u8]) -> BString {
        let quote = if text.contains(&b'\'') { "\"" } else { self.quote };
        cat![quote, crate::editing::escaped(text, false), quote]
    }

    fn bound_sort(&self, name: Node) -> Sort {
        let binder = name.ancestors().take(2).find(|node| node.field("right").is_some());
        let Some((binder, value)) = binder.and_then(|binder| Some((binder, binder.field("right")?))) else {
            return Sort::Unknown;
        };
        match (binder.kind(), name.parent() == Some(binder)) {
            ("assignment" | "augmented_assignment", true) => self.sort(value),
            ("assignment", false) if value.kind() == "expression_list" => {
                let place = name.parent().and_then(|list| list.children().position(|it| it == name));
                place.and_then(|place| value.children().nth(place)).map_or(Sort::Unknown, |it| self.sort(it))
            }
            ("assignment", false) | (_, true) => self.element_sort(value),
            _ => Sort::Unknown,
        }
    }

    fn element_sort(&self, node: Node) -> Sort {
        match (node.called(), node.arguments().first()) {
            (b"range", _) => Sort::Number,
            (b"map", Some(function)) => result_sort(function.text()),
            (b"split", _) => Sort::Text,
            (b"list" | b"sorted" | b"reversed", Some(&inner)) => self.element_sort(inner),
            _ if node.kind() == "list_comprehension" => {
                node.field("body").map_or(Sort::Unknown, |it| self.sort(it))
            }
            _ if self.sort(node) == Sort::Text => Sort::Text,
            _ => Sort::Unknown,
        }
    }

    pub fn sort(&self, node: Node) -> Sort {
        let node = node.unwrapped();
        let of = |field: &str| node.field(field).map_or(Sort::Unknown, |child| self.sort(child));
        match node.kind() {
            "identifier" => self
                .scopes
                .index_of(node)
                .map_or(Sort::Code, |index| self.sorts.get(index).copied().unwrap_or(Sort::Unknown)),
            "integer" | "float" | "true" | "false" | "unary_operator" => Sort::Number,
            "string" | "concatenated_string" => Sort::Text,
            "list" | "list_comprehension" | "tuple" | "generator_expression" | "expression_list" => {
                Sort::List
            }
            "dictionary" | "set" | "dictionary_comprehension" | "set_comprehension" => Sort::Table,
            "call" => result_sort(node.called()),
            "assignment" => of("right"),
            "lambda" => Sort::Code,
            "subscript" if node.field("subscript").is_some_and(|it| it.kind() == "slice") => of("value"),
            "subscript" if of("value") == Sort::Text => Sort::Text,
            "binary_operator" => match (of("left"), node.operator()) {
                (Sort::Unknown, "+") => of("right"),
                (Sort::Unknown, _) => Sort::Number,
                (left, _) => left,
            },
            _ => Sort::Unknown,
        }
    }

    /// The variables that may have a value at `place`, the latest first.
    pub fn in_scope(&self, place: Node) -> Vec<(&'s BStr, Sort)> {
        let statement = place.ancestors().find(|it| it.is_statement()).filter(|_| !place.is_statement());
        let limit =
            statement.filter(|it| it.block().is_none()).map_or(place.span().start, |it| it.span().start);
        let is_visible = |&index: &usize| {
            let variable = &self.scopes.variables[index];
            let is_own = variable.scope.kind() == "module" && place.function().is_none()
                || place.function() == Some(variable.scope);
            self.sorts[index] != Sort::Code
                && variable.name.text() != "_"
                && (variable.name.span().start < limit || !is_own)
                && self.scopes.find(variable.name.text(), place) == Some(index)
        };
        let visible = (0..self.sorts.len()).rev().filter(is_visible).take(2 * NEAREST);
        visible.map(|index| (self.scopes.variables[index].name.text(), self.sorts[index])).collect()
    }

    /// The numbers that can be named at `place`, with what each adds to a cost.
    pub fn terms(&self, place: Node<'s>) -> Vec<(BString, f32)> {
        let term = |(name, sort): (&BStr, Sort)| match sort {
            Sort::Number => (name.into(), 0.0),
            Sort::Unknown if !self.is_used_as_a_container(name, place) => (name.into(), 0.1),
            _ => (cat!["len(", name, ")"], 0.4),
        };
        self.in_scope(place).into_iter().take(NEAREST).map(term).collect()
    }

    /// Whether the code around `place` indexes `name`, walks through it, measures it or adds to it.
    pub fn is_used_as_a_container(&self, name: &BStr, place: Node<'s>) -> bool {
        let is_such_a_use = |it: Node| {
            it.parent().is_some_and(|parent| match (parent.kind(), it.role()) {
                ("subscript", "value") | ("for_statement" | "for_in_clause", "right") => true,
                ("attribute", "object") => parent.parent().is_some_and(|call| {
                    matches!(call.called(), b"append" | b"add" | b"extend" | b"pop" | b"popleft" | b"get")
                }),
                _ => it.passed_to().is_some_and(|call| matches!(call.called(), b"len" | b"enumerate")),
            })
        };
        surroundings(place).any(|it| it.is_name() && it.text() == name && is_such_a_use(it))
    }

    /// The distinct nodes of the function around `place` that `wanted` accepts, nearest first.
    pub fn nearby(&self, place: Node<'s>, wanted: impl Fn(Node<'s>) -> bool) -> Vec<Node<'s>> {
        nearest_distinct(surroundings(place).filter(|&node| wanted(node)), place.span(), NEAREST, |_| true)
    }
}

/// The nodes of the function or file around `place`; in a long one, only the nearest.
fn surroundings(place: Node) -> impl Iterator<Item = Node> {
    let scope = place.function().or(place.ancestors().last()).unwrap_or(place);
    let near = place.index.saturating_sub(REACH).max(scope.index)..scope.entry().end.min(place.index + REACH);
    near.map(move |index| Node { index, ..place })
}

fn result_sort(function: &[u8]) -> Sort {
    match function {
        b"int" | b"float" | b"len" | b"abs" | b"sum" | b"ord" | b"round" | b"pow" | b"count" | b"index"
        | b"find" | b"sqrt" | b"ceil" | b"floor" | b"gcd" => Sort::Number,
        b"input" | b"raw_input" | b"str" | b"chr" | b"join" | b"format" | b"strip" | b"rstrip"
        | b"readline" | b"read" | b"upper" | b"lower" | b"replace" => Sort::Text,
        b"list" | b"sorted" | b"split" | b"map" | b"range" | b"deque" | b"tuple" | b"reversed"
        | b"readlines" => Sort::List,
        b"dict" | b"set" | b"defaultdict" | b"Counter" => Sort::Table,
        _ => Sort::Unknown,
    }
}

/// What needs no brackets anywhere.
pub const ATOM: u8 = 14;

/// How tightly an expression holds together.
pub fn precedence(node: Node) -> u8 {
    match node.kind() {
        "expression_list" | "lambda" | "conditional_expression" | "named_expression" => 1,
        "boolean_operator" | "not_operator" | "binary_operator" => precedence_of(node.operator()),
        "comparison_operator" => precedence_of("<"),
        "unary_operator" => 12,
        _ => ATOM,
    }
}

pub fn precedence_of(operator: &str) -> u8 {
    match operator {
        "or" => 2,
        "and" => 3,
        "not" => 4,
        "|" => 6,
        "^" => 7,
        "&" => 8,
        "<<" | ">>" => 9,
        "+" | "-" => 10,
        "*" | "/" | "//" | "%" | "@" => 11,
        "**" => 13,
        _ => 5,
    }
}

/// Its text, in brackets if it would not hold together beside an operator of precedence `needed`.
pub fn bracketed(node: Node, needed: u8) -> BString {
    if precedence(node) < needed { cat!["(", node.text(), ")"] } else { node.text().into() }
}

/// The precedence that an expression needs to hold together in the place of `node`.
pub fn needed_at(node: Node) -> u8 {
    node.parent().map_or(0, |parent| match (parent.kind(), node.role()) {
        ("attribute", _) | ("subscript", "value") | ("call", "function") => ATOM,
        (kind, role) if kind.ends_with("_operator") => {
            precedence(parent) + u8::from(role == "right" || kind == "comparison_operator")
        }
        _ => 0,
    })
}

pub fn in_place_of(node: Node, own: u8, text: BString) -> BString {
    if own < needed_at(node) { cat!["(", text, ")"] } else { text }
}

/// Whether it is used for its truth.
pub fn is_tested(node: Node) -> bool {
    node.role() == "condition"
        || node.parent().is_some_and(|parent| match parent.kind() {
            "parenthesized_expression" => is_tested(parent),
            "conditional_expression" => parent.children().nth(1) == Some(node),
            kind => matches!(kind, "boolean_operator" | "not_operator" | "if_clause"),
        })
}

/// The text between a string's quotes.
pub fn inside(string: Node) -> Option<faultlens_core::Span> {
    let (open, close) = (string.parts().next()?, string.parts().last()?);
    (string.kind() == "string" && close.kind() == "string_end" && !open.text().contains_str("b"))
        .then(|| open.span().after().to(close.span().before()))
}
