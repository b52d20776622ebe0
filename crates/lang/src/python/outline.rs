//! Cuts a Python program into sites and functions.

use faultlens_core::{Function, Outline, Site, SiteId, SiteKind, Span};

use super::syntax::{Node, Syntax};

pub fn outline(syntax: &Syntax) -> Outline {
    let mut builder = Builder::default();
    syntax.roots().for_each(|root| builder.visit(root, None));
    builder.outline
}

#[derive(Default)]
struct Builder {
    outline: Outline,
    function: Option<u32>,
}

impl Builder {
    fn visit(&mut self, node: Node, guard: Option<SiteId>) {
        let kind = match node.kind() {
            "function_definition" => return self.function(node),
            "if_statement" | "while_statement" => return self.chain(node, guard),
            "for_statement" | "with_statement" | "match_statement" | "case_clause" | "except_clause"
            | "class_definition" => {
                return self.headed(node, guard);
            }
            "expression_statement" if node.children().all(|it| it.kind() == "string") => return,
            "expression_statement" if node.descendants().any(Node::is_print) => SiteKind::Print,
            "expression_statement" if node.descendants().any(Node::is_read) => SiteKind::Read,
            "return_statement" => SiteKind::Return,
            "break_statement" | "continue_statement" | "raise_statement" => SiteKind::Jump,
            "global_statement" | "nonlocal_statement" => SiteKind::Definition,
            "try_statement" => return node.children().for_each(|child| self.visit(child, guard)),
            kind if kind.contains("import_") => SiteKind::Definition,
            kind if kind.ends_with("_statement") => SiteKind::Statement,
            _ => return node.children().for_each(|child| self.visit(child, guard)),
        };
        self.add(node, node.span(), kind, guard);
    }

    fn function(&mut self, node: Node) {
        let name = node.field("name").map(|name| name.text().to_string()).unwrap_or_default();
        let outer = self.function.replace(self.outline.functions.len() as u32);
        self.outline.functions.push(Function { name, span: node.extent() });
        self.add(node, node.header(), SiteKind::Signature, None);
        node.block().into_iter().for_each(|body| self.visit(body, None));
        self.function = outer;
    }

    /// Each `elif` is guarded by the condition before it.
    fn chain(&mut self, node: Node, mut guard: Option<SiteId>) {
        let kind = if node.is_loop() { SiteKind::Loop } else { SiteKind::Branch };
        for clause in [node].into_iter().chain(node.children().filter(|it| it.role() == "alternative")) {
            if let Some(condition) = clause.field("condition") {
                guard = self.add(condition, condition.span(), kind, guard);
            }
            clause.block().into_iter().for_each(|body| self.visit(body, guard));
        }
    }

    fn headed(&mut self, node: Node, guard: Option<SiteId>) {
        let kind = match node.kind() {
            "for_statement" => SiteKind::Loop,
            "case_clause" | "except_clause" => SiteKind::Branch,
            "class_definition" => SiteKind::Definition,
            _ => SiteKind::Statement,
        };
        let header = node.header();
        let own = self.add(node, header, kind, guard);
        for child in node.children().filter(|child| child.span().start >= header.end) {
            self.visit(child, if kind.is_condition() { own } else { guard });
        }
    }

    fn add(&mut self, node: Node, span: Span, kind: SiteKind, guard: Option<SiteId>) -> Option<SiteId> {
        let inside = node.descendants().take_while(|part| part.span().start < span.end);
        let mut names: Vec<_> =
            inside.filter(|it| it.kind() == "identifier").map(|it| it.text().to_string()).collect();
        names.sort();
        names.dedup();
        self.outline.sites.push(Site { span, kind, function: self.function, guard, names });
        Some(self.outline.sites.len() as SiteId - 1)
    }
}

#[test]
fn sites_know_their_kind_and_guard() {
    let text = "import os\ndef f(a):\n  'doc'\n  for x in a:\n    if x: print(x)\n    elif a: break\n";
    let program = faultlens_core::Program::single("a.py", text);
    let sites = outline(&super::syntax::parse(&program)).sites;
    let seen: Vec<_> = sites.iter().map(|site| (&text[site.span.range()], site.kind, site.guard)).collect();
    let expected = [
        ("import os", SiteKind::Definition, None),
        ("def f(a)", SiteKind::Signature, None),
        ("for x in a", SiteKind::Loop, None),
        ("x", SiteKind::Branch, Some(2)),
        ("print(x)", SiteKind::Print, Some(3)),
        ("a", SiteKind::Branch, Some(3)),
        ("break", SiteKind::Jump, Some(5)),
    ];
    assert_eq!(seen, expected);
}
