//! Gives C++'s nodes the shapes that C's have for the same things, so that one body of code reads both.

use faultlens_core::Span;

use super::{Entry, Node, Syntax};

/// The kind of a node that is to give way to its children.
const DISSOLVED: &str = "";

#[derive(Default)]
struct Changes {
    kinds: Vec<(u32, &'static str)>,
    roles: Vec<(u32, &'static str)>,
    spans: Vec<(u32, Span)>,
}

/// `macros` holds, in order, where each loop macro's `if` starts and where its name really is.
pub fn reshape(syntax: &mut Syntax, macros: &[(Span, Span)]) {
    let mut changes = Changes::default();
    for node in syntax.nodes() {
        changes.reshape(node);
        if node.kind() == "if_statement"
            && let Ok(found) = macros.binary_search_by_key(&node.span().before(), |(start, _)| *start)
        {
            changes.loop_macro(node, macros[found].1);
        }
    }
    changes.kinds.iter().for_each(|&(index, kind)| syntax.nodes[index as usize].kind = kind);
    changes.roles.iter().for_each(|&(index, role)| syntax.nodes[index as usize].field = role);
    changes.spans.iter().for_each(|&(index, span)| syntax.nodes[index as usize].span = span);
    if changes.kinds.iter().any(|(_, kind)| *kind == DISSOLVED) {
        syntax.nodes = without_dissolved(&syntax.nodes);
    }
}

fn only_child(node: Node) -> Option<Node> {
    node.children().next().filter(|_| node.children().count() == 1)
}

impl Changes {
    fn kind(&mut self, node: Node, kind: &'static str) {
        self.kinds.push((node.index, kind));
    }

    fn role(&mut self, node: Node, role: &'static str) {
        self.roles.push((node.index, role));
    }

    fn reshape(&mut self, node: Node) {
        match (node.kind(), only_child(node)) {
            ("condition_clause", Some(value)) if value.kind() != "declaration" => {
                self.kind(node, "parenthesized_expression");
                self.role(value, "");
            }
            ("subscript_argument_list", Some(index)) => {
                self.kind(node, DISSOLVED);
                self.role(index, "index");
            }
            ("reference_declarator", Some(inner)) => self.role(inner, "declarator"),
            ("optional_parameter_declaration", _) => self.kind(node, "parameter_declaration"),
            ("for_range_loop", _) => self.kind(node, "for_range_statement"),
            ("and", _) => self.kind(node, "&&"),
            ("or", _) => self.kind(node, "||"),
            ("not", _) => self.kind(node, "!"),
            ("function_declarator", _) => self.construction(node),
            _ => {}
        }
    }

    /// In a function, `vector<int> a(n);` parses as the declaration of another function.
    fn construction(&mut self, declarator: Node) {
        let Some(list) = declarator.field("parameters") else { return };
        let name = |parameter| only_child(parameter).filter(|name: &Node| name.kind() == "type_identifier");
        let block = declarator.parent().filter(|it| it.kind() == "declaration").and_then(Node::parent);
        if declarator.syntax.is_cpp()
            && block.is_some_and(|block| block.kind() == "compound_statement")
            && list.children().next().is_some()
            && list.children().all(|parameter| name(parameter).is_some())
        {
            self.kind(declarator, "init_declarator");
            self.kind(list, "argument_list");
            self.role(list, "value");
            for (parameter, name) in list.children().filter_map(|it| Some((it, name(it)?))) {
                self.kind(parameter, DISSOLVED);
                self.kind(name, "identifier");
                self.role(name, "");
            }
        }
    }

    /// It gets `arguments`, of which a leading name is the `declarator`, and a `body`.
    fn loop_macro(&mut self, node: Node, name: Span) {
        self.kind(node, "macro_statement");
        self.spans.push((node.index, Span { start: name.start, ..node.span() }));
        self.spans.push((node.index + 1, name));
        node.field("consequence").into_iter().for_each(|body| self.role(body, "body"));
        let Some(list) = node.field("condition") else { return };
        self.kind(list, "argument_list");
        self.role(list, "arguments");
        let (mut arguments, mut rest) = (Vec::new(), list.children().next());
        while let Some(pair) = rest.filter(|it| it.kind() == "comma_expression") {
            self.kind(pair, DISSOLVED);
            arguments.extend(pair.field("left"));
            rest = pair.field("right");
        }
        for (at, argument) in arguments.iter().copied().chain(rest).enumerate() {
            let is_counter = at == 0 && !arguments.is_empty() && argument.kind() == "identifier";
            self.role(argument, if is_counter { "declarator" } else { "" });
        }
    }
}

fn without_dissolved(nodes: &[Entry]) -> Vec<Entry> {
    // For each old index, how many nodes before it stay.
    let mut kept_before = vec![0];
    for node in nodes {
        kept_before.push(kept_before[kept_before.len() - 1] + u32::from(node.kind != DISSOLVED));
    }
    let moved = |node: &Entry| {
        let mut outer = std::iter::successors(node.parent, |&parent| nodes[parent as usize].parent);
        let parent = outer.find(|&parent| nodes[parent as usize].kind != DISSOLVED);
        Entry {
            parent: parent.map(|parent| kept_before[parent as usize]),
            end: kept_before[node.end as usize],
            ..*node
        }
    };
    nodes.iter().filter(|node| node.kind != DISSOLVED).map(moved).collect()
}
