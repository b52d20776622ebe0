//! The syntax tree of a whole program. The only module that knows tree-sitter.

use bstr::{BStr, ByteSlice};
use faultlens_core::{Program, Span};
use tree_sitter::Parser;

/// Deeper nodes are dropped, so that recursion over the tree cannot overflow the stack.
const MAX_DEPTH: usize = 400;
/// The kinds of node that can be a long table of data, and how many nodes of one are worth editing.
const TABLES: [&str; 5] = ["initializer_list", "list", "tuple", "set", "dictionary"];
const EDITED_IN_A_TABLE: u32 = 600;

/// Nodes in pre-order, without comments, so a node's descendants follow it.
pub struct Syntax<'p, Facts> {
    pub program: &'p Program,
    /// Whatever else its language knows of the program.
    pub facts: Facts,
    pub nodes: Vec<Entry>,
}

#[derive(Clone, Copy)]
pub struct Entry {
    pub kind: &'static str,
    pub field: &'static str,
    pub span: Span,
    pub named: bool,
    pub broken: bool,
    pub parent: Option<u32>,
    /// The index after its last descendant.
    pub end: u32,
}

pub struct Node<'s, Facts> {
    pub syntax: &'s Syntax<'s, Facts>,
    pub index: u32,
}

impl<Facts> Copy for Node<'_, Facts> {}

impl<Facts> Clone for Node<'_, Facts> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<'p, Facts> Syntax<'p, Facts> {
    /// `texts` are those of the files, perhaps with parts masked that the grammar would not follow.
    pub fn new(
        grammar: &'static Grammar,
        program: &'p Program,
        texts: impl Iterator<Item = impl AsRef<[u8]>>,
        facts: Facts,
    ) -> Self {
        let mut parser = Parser::new();
        parser.set_language(&grammar.language).expect("the grammar matches the library");
        let mut nodes: Vec<Entry> = Vec::new();
        for (text, number) in texts.zip(0..) {
            let tree = parser.parse(text, None).expect("parsing is never cancelled");
            let (mut cursor, mut open) = (tree.walk(), Vec::<u32>::new());
            'walk: loop {
                let node = cursor.node();
                let kind = grammar.kinds.get(usize::from(node.kind_id())).map_or("ERROR", String::as_str);
                if !kind.ends_with("comment") && kind != "line_continuation" {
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
        Self { program, facts, nodes }
    }

    /// Every node of every file, in pre-order.
    pub fn nodes(&self) -> impl Iterator<Item = Node<'_, Facts>> {
        (0..self.nodes.len() as u32).map(|index| Node { syntax: self, index })
    }

    /// The same, but only the start of a long table, whose every entry would cost a walk along all the others.
    pub fn nodes_to_edit(&self) -> impl Iterator<Item = Node<'_, Facts>> {
        let mut left_out = 0..0;
        self.nodes().filter(move |node| {
            if node.index >= left_out.end && TABLES.contains(&node.kind()) {
                left_out = node.index + EDITED_IN_A_TABLE..node.entry().end;
            }
            !left_out.contains(&node.index)
        })
    }

    /// The root of each file.
    pub fn roots(&self) -> impl Iterator<Item = Node<'_, Facts>> {
        let at = |index: u32| ((index as usize) < self.nodes.len()).then_some(Node { syntax: self, index });
        std::iter::successors(at(0), move |root| at(root.entry().end))
    }
}

pub struct Grammar {
    language: tree_sitter::Language,
    kinds: Vec<String>,
    fields: Vec<String>,
}

impl Grammar {
    pub fn new(language: impl Into<tree_sitter::Language>) -> Self {
        let language = language.into();
        let own = |name: Option<&str>| name.unwrap_or_default().to_owned();
        let kinds =
            (0..language.node_kind_count() as u16).map(|id| own(language.node_kind_for_id(id))).collect();
        let fields =
            (0..=language.field_count() as u16).map(|id| own(language.field_name_for_id(id))).collect();
        Self { language, kinds, fields }
    }
}

impl<Facts> PartialEq for Node<'_, Facts> {
    fn eq(&self, other: &Self) -> bool {
        self.index == other.index
    }
}

impl<'s, Facts> Node<'s, Facts> {
    pub fn entry(self) -> &'s Entry {
        &self.syntax.nodes[self.index as usize]
    }

    fn at(self, index: u32) -> Self {
        Self { index, ..self }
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

    pub fn program(self) -> &'s Program {
        self.syntax.program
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
}
