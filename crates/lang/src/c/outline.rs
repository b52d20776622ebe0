//! Cuts a C program into sites and functions.

use faultlens_core::{Function, Outline, Site, SiteId, SiteKind, Span};

use super::streams::Chain;
use super::syntax::{Node, Syntax};

pub fn is_print(function: &[u8]) -> bool {
    matches!(
        function,
        b"printf" | b"puts" | b"putchar" | b"fprintf" | b"fputs" | b"fputc" | b"putc" | b"fwrite"
    ) || [".print", ".println", ".printf", ".write"]
        .iter()
        .any(|method| function.ends_with(method.as_bytes()))
}

pub fn is_read(function: &[u8]) -> bool {
    matches!(function, b"scanf" | b"getchar" | b"gets" | b"fgets" | b"fscanf" | b"fgetc" | b"getc" | b"fread")
        || [".next", ".nextInt", ".nextLong", ".nextDouble", ".nextFloat", ".nextLine", ".readLine"]
            .iter()
            .any(|method| function.ends_with(method.as_bytes()))
}

/// Whether it is a call or a chain of `<<` that prints.
pub fn is_printing(node: Node) -> bool {
    node.callee().is_some_and(|name| is_print(name) || name == "cout.put")
        || Chain::of(node).is_some_and(|chain| !chain.is_input && !chain.stream.text().ends_with(b"cerr"))
}

fn is_reading(node: Node) -> bool {
    node.callee().is_some_and(|name| is_read(name) || name == "getline" || name.starts_with(b"cin.get"))
        || Chain::of(node).is_some_and(|chain| chain.is_input)
}

fn is_function(node: Node) -> bool {
    matches!(node.kind(), "function_definition" | "lambda_expression")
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
            "for_range_statement" | "macro_statement" => self.headed_loop(node, guard),
            "class_specifier" | "struct_specifier" if node.descendants().any(is_function) => {
                node.children().for_each(|child| self.visit(child, guard));
            }
            "expression_statement" => self.add(node, statement_kind(node), guard),
            "declaration" => self.add(node, SiteKind::Declaration, guard),
            "return_statement" => self.add(node, SiteKind::Return, guard),
            "break_statement" | "continue_statement" | "goto_statement" | "throw_statement" => {
                self.add(node, SiteKind::Jump, guard)
            }
            "preproc_def"
            | "preproc_function_def"
            | "type_definition"
            | "struct_specifier"
            | "class_specifier"
            | "alias_declaration"
            | "field_declaration"
            | "enum_specifier" => {
                self.add(node, SiteKind::Definition, guard);
            }
            _ => node.children().for_each(|child| self.visit(child, guard)),
        }
    }

    fn function(&mut self, node: Node, guard: Option<Span>) {
        let declarator = node.field("declarator").or(node.field("captures"));
        let (Some(declarator), Some(body)) = (declarator, node.field("body")) else { return };
        let header = Span { end: declarator.span().end, ..node.span() };
        let is_member = node.parent().is_some_and(|parent| parent.kind() == "field_declaration_list");
        let name = match node.kind() {
            "lambda_expression" => {
                node.parent().and_then(Node::declared_name).map_or("lambda".into(), Node::text)
            }
            // Inside a function, this is how a loop written with an unknown macro parses.
            _ if self.function.is_some() && !is_member => {
                self.add_span(declarator, header, SiteKind::Loop, guard);
                return self.visit(body, Some(header));
            }
            _ => declarator.declared_name().or(node.field("type")).unwrap_or(declarator).text(),
        };
        let outer = self.function.replace(self.outline.functions.len() as u32);
        self.outline.functions.push(Function { name: name.to_string(), span: node.span() });
        self.add_span(declarator, header, SiteKind::Signature, None);
        self.visit(body, None);
        self.function = outer;
    }

    /// A loop with no condition of its own to see: its whole head is the site.
    fn headed_loop(&mut self, node: Node, guard: Option<Span>) {
        let is_later = |part: &Node| matches!(part.role(), "body" | "alternative");
        let Some(last) = node.parts().take_while(|part| !is_later(part)).last() else { return };
        let header = node.span().to(last.span());
        self.add_span(node, header, SiteKind::Loop, guard);
        node.children().filter(is_later).for_each(|body| self.visit(body, Some(header)));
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
        // A site ends where the first function inside it starts, since sites never overlap.
        let mut inner: Vec<Node> = Vec::new();
        for function in node.descendants().filter(|part| is_function(*part)) {
            if inner.last().is_none_or(|outer| !outer.span().contains(function.span())) {
                inner.push(function);
            }
        }
        let end = inner.first().map_or(node.span().end, |function| function.span().start);
        let length = node.text()[..(end - node.span().start) as usize].trim_ascii_end().len() as u32;
        if length > 0 || inner.is_empty() {
            self.add_span(node, Span { end: node.span().start + length, ..node.span() }, kind, guard);
        }
        inner.into_iter().for_each(|function| self.function(function, guard));
    }

    fn add_span(&mut self, node: Node, span: Span, kind: SiteKind, guard: Option<Span>) {
        let own = node.descendants().take_while(|part| part.span().start < span.end);
        let named = own.filter(|node| matches!(node.kind(), "identifier" | "type_identifier"));
        let mut names: Vec<String> = named.map(|node| node.text().to_string()).collect();
        names.sort();
        names.dedup();
        self.outline.sites.push(Site { span, kind, function: self.function, guard: None, names });
        self.guards.push(guard);
    }
}

fn statement_kind(statement: Node) -> SiteKind {
    let own = || statement.descendants().take_while(|part| !is_function(*part));
    if own().any(is_printing) {
        SiteKind::Print
    } else if own().any(is_reading) {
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

    #[test]
    fn methods_lambdas_and_loop_macros_have_sites_of_their_own() {
        let text = "#define F(i, n) for (int i = 0; i < n; i++)\nstruct S { int x; int get() { return x; } };\n\
                    int main() { auto show = [&](int a) { cout << a; }; F(i, 3) cin >> n; for (int v : all) show(v); }";
        let program = Program::single("a.cpp", text);
        let Outline { sites, functions } = outline(&Syntax::parse(&program));
        let seen: Vec<_> =
            sites[1..].iter().map(|s| format!("{:?} {}", s.kind, &text[s.span.range()])).collect();
        let expected = "Definition int x;|Signature int get()|Return return x;|Signature int main()|\
                        Declaration auto show =|Signature [&](int a)|Print cout << a;|Loop F(i, 3)|Read cin >> n;|\
                        Loop for (int v : all)|Statement show(v);";
        assert_eq!(seen.join("|"), expected);
        assert_eq!(
            functions.iter().map(|function| &function.name).collect::<Vec<_>>(),
            ["get", "main", "show"]
        );
    }
}
