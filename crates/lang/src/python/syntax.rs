//! Python's grammar, and what is peculiar to its trees.

use std::sync::LazyLock;

use bstr::{BStr, ByteSlice};
use faultlens_core::{Program, Span};

use super::Python;
use crate::syntax::Grammar;

pub type Syntax<'p> = crate::syntax::Syntax<'p, Python>;
pub type Node<'s> = crate::syntax::Node<'s, Python>;

pub fn parse(program: &Program) -> Syntax<'_> {
    static GRAMMAR: LazyLock<Grammar> = LazyLock::new(|| Grammar::new(tree_sitter_python::LANGUAGE));
    Syntax::new(&GRAMMAR, program, program.files.iter().map(|file| &file.text), Python)
}

impl<'s> Node<'s> {
    /// The name of the function or method that a call calls, without what comes before its dot.
    pub fn called(self) -> &'s [u8] {
        let function = self.field("function").filter(|_| self.kind() == "call");
        function.map_or(b"", |function| function.field("attribute").unwrap_or(function).text().as_bytes())
    }

    /// What a method is called on.
    pub fn receiver(self) -> Option<Self> {
        self.field("function")?.field("object")
    }

    /// The arguments of a call that are given by position.
    pub fn arguments(self) -> Vec<Self> {
        match self.field("arguments") {
            Some(list) if list.kind() == "argument_list" => {
                list.children().filter(|argument| argument.kind() != "keyword_argument").collect()
            }
            other => other.into_iter().collect(),
        }
    }

    pub fn keyword(self, name: &str) -> Option<Self> {
        self.field("arguments")?.children().find(|it| it.field("name").is_some_and(|it| it.text() == name))
    }

    /// The call of which it is an argument.
    pub fn passed_to(self) -> Option<Self> {
        self.parent().filter(|list| list.kind() == "argument_list")?.parent()
    }

    pub fn is_print(self) -> bool {
        matches!(self.called(), b"print" | b"write" | b"writelines")
    }

    pub fn is_read(self) -> bool {
        matches!(self.called(), b"input" | b"raw_input" | b"readline" | b"readlines" | b"read")
    }

    /// The operator of an expression, or "". Of a chain of comparisons, the first.
    pub fn operator(self) -> &'static str {
        match self.kind() {
            "not_operator" => "not",
            "assignment" => "=",
            _ => self.field("operator").or(self.field("operators")).map_or("", Self::kind),
        }
    }

    pub fn is_statement(self) -> bool {
        self.parent().is_some_and(|parent| matches!(parent.kind(), "block" | "module"))
            && (self.kind().ends_with("_statement") || self.kind().ends_with("_definition"))
    }

    pub fn is_loop(self) -> bool {
        matches!(self.kind(), "for_statement" | "while_statement")
    }

    /// The first block of a compound statement or of a clause.
    pub fn block(self) -> Option<Self> {
        self.children().find(|child| child.kind() == "block")
    }

    /// Its span without the comments that may trail a block.
    pub fn extent(self) -> Span {
        let last =
            self.descendants().filter(|it| it.parts().next().is_none() && !it.text().is_empty()).last();
        self.span().to(last.unwrap_or(self).span())
    }

    /// A compound statement or a clause up to its colon.
    pub fn header(self) -> Span {
        let last = self.parts().take_while(|part| part.kind() != ":").last();
        self.span().to(last.unwrap_or(self).span())
    }

    /// The function whose body it lies in.
    pub fn function(self) -> Option<Self> {
        self.ancestors().find(|node| node.kind() == "function_definition")
    }

    /// Whether it names a variable, a function or a module, and not an attribute or a keyword argument.
    pub fn is_name(self) -> bool {
        self.kind() == "identifier"
            && self.role() != "attribute"
            && !(self.role() == "name" && self.parent().is_some_and(|it| it.kind() == "keyword_argument"))
    }

    /// Whether it names what is assigned to.
    pub fn is_target(self) -> bool {
        self.parent().is_some_and(|parent| match parent.kind() {
            "assignment" | "augmented_assignment" | "for_statement" | "for_in_clause" => {
                self.role() == "left"
            }
            "pattern_list" | "tuple_pattern" | "list_pattern" | "list_splat_pattern"
            | "as_pattern_target" => true,
            "parameters" | "lambda_parameters" | "dictionary_splat_pattern" => true,
            "typed_parameter" => self.role() != "type",
            "named_expression" | "default_parameter" | "typed_default_parameter" => self.role() == "name",
            _ => false,
        })
    }

    /// The name that an import binds, if this is one of the things that it lists.
    pub fn imported_name(self) -> Option<Self> {
        let is_listed = self.role() == "name"
            && self
                .parent()
                .is_some_and(|it| matches!(it.kind(), "import_statement" | "import_from_statement"));
        self.field("alias").or(self.children().next()).filter(|_| is_listed)
    }
}

/// The modules that a program imports, as it spells them.
pub fn imports<'s>(syntax: &'s Syntax) -> Vec<&'s BStr> {
    let module = |node: Node<'s>| match node.parent()?.kind() {
        "import_statement" if node.role() == "name" => Some(node.field("name").unwrap_or(node).text()),
        _ => (node.role() == "module_name").then(|| node.text()),
    };
    syntax.nodes().filter_map(module).collect()
}
