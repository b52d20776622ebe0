//! The syntax tree of a whole program. The only module that knows tree-sitter.

mod macros;
mod reshape;

use std::sync::LazyLock;

use bstr::{BStr, BString, ByteSlice};
use faultlens_core::{Program, Span};
use tree_sitter::Parser;

use super::{Dialect, streams};

/// Deeper nodes are dropped, so that recursion over the tree cannot overflow the stack.
const MAX_DEPTH: usize = 400;

/// Nodes in pre-order, without comments, so a node's descendants follow it.
pub struct Syntax<'p> {
    pub program: &'p Program,
    /// The names of variables that are streams.
    pub streams: Vec<&'p BStr>,
    dialect: Dialect,
    loop_macros: Vec<BString>,
    nodes: Vec<Entry>,
}

#[derive(Clone, Copy)]
struct Entry {
    kind: &'static str,
    field: &'static str,
    span: Span,
    named: bool,
    broken: bool,
    parent: Option<u32>,
    /// The index after its last descendant.
    end: u32,
}

#[derive(Clone, Copy)]
pub struct Node<'s> {
    syntax: &'s Syntax<'s>,
    index: u32,
}

impl<'p> Syntax<'p> {
    pub fn parse(program: &'p Program) -> Self {
        Self::with_macros(program, macros::loop_macros(program))
    }

    /// Some other text, read as it would be in this program.
    pub fn parse_part<'q>(&self, part: &'q Program) -> Syntax<'q> {
        Syntax::with_macros(part, self.loop_macros.clone())
    }

    pub fn is_cpp(&self) -> bool {
        self.dialect == Dialect::Cpp
    }

    fn with_macros(program: &'p Program, loop_macros: Vec<BString>) -> Self {
        static C: LazyLock<Grammar> = LazyLock::new(|| Grammar::load(tree_sitter_c::LANGUAGE.into()));
        static CPP: LazyLock<Grammar> = LazyLock::new(|| Grammar::load(tree_sitter_cpp::LANGUAGE.into()));
        let (dialect, mut macro_uses) = (Dialect::of(program), Vec::new());
        let grammar: &'static Grammar = if dialect == Dialect::Cpp { &CPP } else { &C };
        let mut parser = Parser::new();
        parser.set_language(&grammar.language).expect("the grammar matches the library");
        let mut nodes: Vec<Entry> = Vec::new();
        for (file, number) in program.files.iter().zip(0..) {
            let (text, uses) = macros::masked(dialect, &file.text, &loop_macros);
            let placed = |(start, name): (u32, Span)| {
                (Span { file: number, start, end: start }, Span { file: number, ..name })
            };
            macro_uses.extend(uses.into_iter().map(placed));
            let tree = parser.parse(&text, None).expect("parsing is never cancelled");
            let (mut cursor, mut open) = (tree.walk(), Vec::<u32>::new());
            'walk: loop {
                let node = cursor.node();
                let kind = grammar.kinds.get(usize::from(node.kind_id())).map_or("ERROR", String::as_str);
                if kind != "comment" {
                    let index = nodes.len() as u32;
                    nodes.push(Entry {
                        kind,
                        field: &grammar.fields[cursor.field_id().map_or(0, |id| usize::from(id.get()))],
                        span: Span::new(number, node.byte_range()),
                        named: node.is_named(),
                        broken: node.has_error(),
                        parent: open.last().copied(),
                        end: index + 1,
                    });
                    if open.len() < MAX_DEPTH && cursor.goto_first_child() {
                        open.push(index);
                        continue;
                    }
                }
                while !cursor.goto_next_sibling() {
                    let Some(closed) = open.pop() else { break 'walk };
                    nodes[closed as usize].end = nodes.len() as u32;
                    cursor.goto_parent();
                }
            }
        }
        let mut syntax = Self { program, streams: Vec::new(), dialect, loop_macros, nodes };
        if syntax.is_cpp() || !macro_uses.is_empty() {
            reshape::reshape(&mut syntax, &macro_uses);
            let names = streams::declared(syntax.nodes());
            syntax.streams = names.into_iter().map(|name| program.text(name).as_bstr()).collect();
        }
        syntax
    }

    /// Every node of every file, in pre-order.
    pub fn nodes(&self) -> impl Iterator<Item = Node<'_>> {
        (0..self.nodes.len() as u32).map(|index| Node { syntax: self, index })
    }

    /// The root of each file.
    pub fn roots(&self) -> impl Iterator<Item = Node<'_>> {
        self.nodes().filter(|node| node.parent().is_none())
    }
}

struct Grammar {
    language: tree_sitter::Language,
    kinds: Vec<String>,
    fields: Vec<String>,
}

impl Grammar {
    fn load(language: tree_sitter::Language) -> Self {
        let own = |name: Option<&str>| name.unwrap_or_default().to_owned();
        let kinds =
            (0..language.node_kind_count() as u16).map(|id| own(language.node_kind_for_id(id))).collect();
        let fields =
            (0..=language.field_count() as u16).map(|id| own(language.field_name_for_id(id))).collect();
        Self { language, kinds, fields }
    }
}

impl PartialEq for Node<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.index == other.index
    }
}

impl<'s> Node<'s> {
    fn entry(self) -> &'s Entry {
        &self.syntax.nodes[self.index as usize]
    }

    fn at(self, index: u32) -> Self {
        Self { index, ..self }
    }

    pub fn syntax(self) -> &'s Syntax<'s> {
        self.syntax
    }

    pub fn kind(self) -> &'static str {
        self.entry().kind
    }

    /// The name of the field that this node fills in its parent, or "".
    pub fn role(self) -> &'static str {
        self.entry().field
    }

    pub fn span(self) -> Span {
        self.entry().span
    }

    pub fn text(self) -> &'s BStr {
        self.syntax.program.text(self.span()).as_bstr()
    }

    /// Whether it holds a syntax error, which is how a macro used as a keyword looks.
    pub fn is_broken(self) -> bool {
        self.entry().broken
    }

    pub fn parent(self) -> Option<Self> {
        self.entry().parent.map(|index| self.at(index))
    }

    pub fn ancestors(self) -> impl Iterator<Item = Self> {
        std::iter::successors(self.parent(), |node| node.parent())
    }

    /// Children, punctuation and keywords included.
    pub fn parts(self) -> impl Iterator<Item = Self> {
        let within = move |index: u32| (index < self.entry().end).then(|| self.at(index));
        std::iter::successors(within(self.index + 1), move |node| within(node.entry().end))
    }

    pub fn children(self) -> impl Iterator<Item = Self> {
        self.parts().filter(|node| node.entry().named)
    }

    pub fn field(self, name: &str) -> Option<Self> {
        self.parts().find(|node| node.role() == name)
    }

    /// This node and all below it, in pre-order.
    pub fn descendants(self) -> impl Iterator<Item = Self> {
        (self.index..self.entry().end).map(move |index| self.at(index))
    }

    /// What stands inside any number of parentheses.
    pub fn unwrapped(self) -> Self {
        match self.children().next() {
            Some(inner) if self.kind() == "parenthesized_expression" => inner.unwrapped(),
            _ => self,
        }
    }

    /// The name of the function that a call expression calls.
    pub fn callee(self) -> Option<&'s BStr> {
        let function = self.field("function").filter(|_| self.kind() == "call_expression")?;
        Some(streams::bare(function.text()).as_bstr())
    }

    /// The name of the member function that a call expression calls.
    pub fn member_called(self) -> Option<&'s BStr> {
        Some(self.field("function").filter(|_| self.kind() == "call_expression")?.field("field")?.text())
    }

    /// The name that a declarator declares.
    pub fn declared_name(self) -> Option<Self> {
        match self.kind() {
            "identifier" | "field_identifier" | "type_identifier" | "operator_name" | "destructor_name" => {
                Some(self)
            }
            "qualified_identifier" => self.field("name")?.declared_name(),
            "parenthesized_declarator" => self.children().next()?.declared_name(),
            _ => self.field("declarator")?.declared_name(),
        }
    }
}
