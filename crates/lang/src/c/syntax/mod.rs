//! The syntax trees of C and its kin, all in C's shapes.

mod java;
mod macros;
mod portability;
mod reshape;

use std::sync::LazyLock;

use bstr::{BStr, BString, ByteSlice};
use faultlens_core::{Program, Span};

use super::{Dialect, streams};
use crate::syntax::{Entry, Grammar};
pub use macros::loop_macros;

pub type Syntax<'p> = crate::syntax::Syntax<'p, Facts>;
pub type Node<'s> = crate::syntax::Node<'s, Facts>;

pub struct Facts {
    /// The names of variables that are streams.
    pub streams: Vec<BString>,
    dialect: Dialect,
    is_java: bool,
    loop_macros: Vec<BString>,
}

impl<'p> Syntax<'p> {
    pub fn parse(program: &'p Program) -> Self {
        Self::with_macros(program, loop_macros(program))
    }

    /// Some other text, read as it would be in this program.
    pub fn parse_part<'q>(&self, part: &'q Program) -> Syntax<'q> {
        Syntax::with_macros(part, self.facts.loop_macros.clone())
    }

    pub fn is_cpp(&self) -> bool {
        self.facts.dialect == Dialect::Cpp
    }

    pub fn is_java(&self) -> bool {
        self.facts.is_java
    }

    fn with_macros(program: &'p Program, loop_macros: Vec<BString>) -> Self {
        static C: LazyLock<Grammar> = LazyLock::new(|| Grammar::new(tree_sitter_c::LANGUAGE));
        static CPP: LazyLock<Grammar> = LazyLock::new(|| Grammar::new(tree_sitter_cpp::LANGUAGE));
        static JAVA: LazyLock<Grammar> = LazyLock::new(|| Grammar::new(tree_sitter_java::LANGUAGE));
        let (dialect, mut macro_uses, mut texts) = (Dialect::of(program), Vec::new(), Vec::new());
        for (file, number) in program.files.iter().zip(0..) {
            let (text, uses) = macros::masked(dialect, &file.text, &loop_macros);
            let placed = |(start, name): (u32, Span)| {
                (Span { file: number, start, end: start }, Span { file: number, ..name })
            };
            macro_uses.extend(uses.into_iter().map(placed));
            texts.push(text);
        }
        let is_java = program.files.first().is_some_and(|file| file.path.ends_with(".java"));
        let facts = Facts { streams: Vec::new(), dialect, is_java, loop_macros };
        if is_java {
            let syntax = Self::new(&JAVA, program, texts.iter(), facts);
            let nodes = java::reshaped(&syntax);
            return Self { nodes, ..syntax };
        }
        portability::simplify(dialect, &mut texts);
        let mut syntax =
            Self::new(if dialect == Dialect::Cpp { &CPP } else { &C }, program, texts.iter(), facts);
        if syntax.is_cpp() || !macro_uses.is_empty() {
            reshape::reshape(&mut syntax, &macro_uses);
            let names = streams::declared(syntax.nodes());
            syntax.facts.streams = names.into_iter().map(|name| program.text(name).into()).collect();
        }
        syntax
    }
}

impl<'s> Node<'s> {
    /// The name of the function that a call expression calls.
    pub fn callee(self) -> Option<&'s BStr> {
        let function = (self.kind() == "call_expression").then(|| self.field("function"))??;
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
