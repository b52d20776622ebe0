//! Cuts a C program into sites and functions.

use faultlens_core::{Function, Outline, Site, SiteId, SiteKind, Span};

use super::syntax::{Node, Syntax};

pub fn is_print(function: &[u8]) -> bool {
    matches!(
        function,
        b"printf" | b"puts" | b"putchar" | b"fprintf" | b"fputs" | b"fputc" | b"putc" | b"fwrite"
    )
}

pub fn is_read(function: &[u8]) -> bool {
    matches!(function, b"scanf" | b"getchar" | b"gets" | b"fgets" | b"fscanf" | b"fgetc" | b"getc" | b"fread")
}

pub fn outline(syntax: &Syntax) -> Outline {
    let mut builder = Builder::default();
    for root in syntax.roots() {
        builder.visit(root, None);
    }
    let Builder { mut outline, guards, .. } = builder;
    // A `do` loop's condition comes after what it guards, so guards are numbered last.
    for (index, guard) in guards.into_iter().enumerate() {
        outline.sites[index].guard =
            guard.and_then(|span| outline.site_from(span)).filter(|&g| g != index as SiteId);
    }
    outline
}

#[derive(Default)]
struct Builder {
    outline: Outline,
    guards: Vec<Option<Span>>,
    function: Option<u32>,
}

impl Builder {
    fn visit(&mut self, node: Node, guard: Option<Span>) {
        match node.kind() {
            "function_definition" => self.function(node, guard),
            "if_statement" | "switch_statement" => self.control(node, SiteKind::Branch, guard),
            "while_statement" | "do_statement" | "for_statement" => self.control(node, SiteKind::Loop, guard),
            "expression_statement" => self.add(node, statement_kind(node), guard),
            "declaration" => self.add(node, SiteKind::Declaration, guard),
            "return_statement" => self.add(node, SiteKind::Return, guard),
            "break_statement" | "continue_statement" | "goto_statement" => {
                self.add(node, SiteKind::Jump, guard)
            }
            "preproc_def"
            | "preproc_function_def"
            | "type_definition"
            | "struct_specifier"
            | "enum_specifier" => {
                self.add(node, SiteKind::Definition, guard);
            }
            _ => node.children().for_each(|child| self.visit(child, guard)),
        }
    }

    fn function(&mut self, node: Node, guard: Option<Span>) {
        let (Some(declarator), Some(body)) = (node.field("declarator"), node.field("body")) else { return };
        let header = Span { end: declarator.span().end, ..node.span() };
        // Inside a function, this is how a loop written with a macro parses.
        if self.function.is_some() {
            self.add_span(declarator, header, SiteKind::Loop, guard);
            return self.visit(body, Some(header));
        }
        let name = declarator.declared_name().or(node.field("type")).unwrap_or(declarator).text().to_string();
        self.function = Some(self.outline.functions.len() as u32);
        self.outline.functions.push(Function { name, span: node.span() });
        self.add_span(declarator, header, SiteKind::Signature, None);
        self.visit(body, None);
        self.function = None;
    }

    fn control(&mut self, node: Node, kind: SiteKind, guard: Option<Span>) {
        let inner = node.field("condition").map(Node::span).or(guard);
        for child in node.children() {
            match child.role() {
                "condition" => self.add(child, kind, guard),
                "initializer" if child.kind() == "declaration" => {
                    self.add(child, SiteKind::Declaration, guard)
                }
                "initializer" => self.add(child, SiteKind::Statement, guard),
                "update" => self.add(child, SiteKind::Statement, inner),
                _ => self.visit(child, inner),
            }
        }
    }

    fn add(&mut self, node: Node, kind: SiteKind, guard: Option<Span>) {
        let length = node.text().trim_ascii_end().len() as u32;
        self.add_span(node, Span { end: node.span().start + length, ..node.span() }, kind, guard);
    }

    fn add_span(&mut self, node: Node, span: Span, kind: SiteKind, guard: Option<Span>) {
        let named = node.descendants().filter(|node| matches!(node.kind(), "identifier" | "type_identifier"));
        let mut names: Vec<String> = named.map(|node| node.text().to_string()).collect();
        names.sort();
        names.dedup();
        self.outline.sites.push(Site { span, kind, function: self.function, guard: None, names });
        self.guards.push(guard);
    }
}

fn statement_kind(statement: Node) -> SiteKind {
    let calls =
        |test: fn(&[u8]) -> bool| statement.descendants().filter_map(Node::callee).any(|name| test(name));
    if calls(is_print) {
        SiteKind::Print
    } else if calls(is_read) {
        SiteKind::Read
    } else {
        SiteKind::Statement
    }
}

#[cfg(test)]
mod tests {
    use faultlens_core::Program;

    use super::*;

    #[test]
    fn sites_know_their_kind_and_guard() {
        let program = Program::single("a.c", "#define N 3\nint main() { do { if (x) puts(s); } while (y); }");
        let sites = outline(&Syntax::parse(&program)).sites;
        let seen: Vec<_> =
            sites.iter().map(|s| (str::from_utf8(program.text(s.span)).unwrap(), s.kind, s.guard)).collect();
        let expected = [
            ("#define N 3", SiteKind::Definition, None),
            ("int main()", SiteKind::Signature, None),
            ("(x)", SiteKind::Branch, Some(4)),
            ("puts(s);", SiteKind::Print, Some(2)),
            ("(y)", SiteKind::Loop, None),
        ];
        assert_eq!(seen, expected);
    }
}
