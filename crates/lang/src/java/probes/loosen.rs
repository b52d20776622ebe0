//! What every probed program needs, since probes hide from javac what it could otherwise prove.

use bstr::ByteSlice;
use faultlens_core::{Program, Span};

use super::PROBES;
use crate::c::probes::statements::{opening, owner, probed_body};
use crate::c::syntax::{Node, Syntax};
use crate::weave::{Thread, Weave};

/// Ways out of the process, and to its descriptors, with what stands in for each.
const STAND_INS: [(&str, &str); 5] = [
    ("System.exit", "exit"),
    ("Runtime.getRuntime().exit", "exit"),
    ("Runtime.getRuntime().halt", "exit"),
    ("FileDescriptor.in", "in"),
    ("FileDescriptor.out", "out"),
];

/// The statements of a function's body, after any call of another constructor.
pub fn inside(body: Node) -> Span {
    let start = body.field("opening").map_or(opening(body), |call| call.span().after());
    Span { end: body.span().end - 1, ..start }
}

/// Gives each local variable a value and each function an end, and redirects what would leave the run.
pub fn loosen(syntax: &Syntax, weave: &mut Weave) {
    for node in syntax.nodes() {
        if let Some(body) = probed_body(node) {
            let gives = |it: Node| {
                let has_value = it.kind() == "return_statement" && it.children().next().is_some();
                has_value && owner(it) == Some(node) && !is_in_edit(it, body)
            };
            let has_result = match node.kind() {
                "function_definition" => node.field("type").is_some_and(|it| it.text() != "void"),
                _ => body.descendants().any(gives),
            };
            if has_result {
                weave.wrap(
                    inside(body),
                    Thread::plain("if (true) {"),
                    Thread::plain("} throw new java.lang.Error();"),
                );
            }
        }
        if let Some(word) = needless_final(node) {
            weave.wrap(word.span(), Thread::plain("/*"), Thread::plain("*/"));
        }
        if let Some(value) = first_value(node) {
            weave.insert(node.span().after(), Thread::plain(value));
        }
        let is_named = |name: &str| {
            node.text()
                .strip_suffix(name.as_bytes())
                .is_some_and(|rest| matches!(rest, b"" | b"java.lang." | b"java.io."))
        };
        if let Some((_, own)) =
            STAND_INS.iter().find(|(name, _)| node.kind() == "field_expression" && is_named(name))
        {
            weave.wrap(node.span(), Thread::plain("/*"), Thread::plain(format!("*/{PROBES}.{own}")));
        }
    }
}

/// An edit may return a value where none belongs. It is then blanked out, and must leave no trace.
fn is_in_edit(statement: Node, body: Node) -> bool {
    let is_switch = |condition: Node| condition.text().starts_with_str(format!("({PROBES}.edit =="));
    let mut branches =
        statement.ancestors().take_while(|it| *it != body).filter(|it| it.role() == "consequence");
    branches.any(|it| it.parent().and_then(|it| it.field("condition")).is_some_and(is_switch))
}

/// The `final` of a variable that gets its value later, which javac could no longer prove.
fn needless_final(declaration: Node) -> Option<Node> {
    let declarator = declaration.field("declarator").filter(|it| it.field("value").is_none())?;
    let is_later = declaration.kind() == "field_declaration" || first_value(declarator).is_some();
    declaration.children().take(1).flat_map(Node::parts).find(|word| is_later && word.kind() == "final")
}

/// For a declarator that has none. A variable that a lambda uses must be written only once.
fn first_value(declarator: Node) -> Option<&'static str> {
    let declaration =
        declarator.parent().filter(|it| it.kind() == "declaration" && declarator.role() == "declarator")?;
    let (name, ty) = (declarator.declared_name()?.text(), declaration.field("type")?);
    let is_closure =
        |it: &Node| matches!(it.kind(), "lambda_expression" | "short_lambda" | "field_declaration_list");
    let is_captured = || {
        declaration
            .parent()
            .into_iter()
            .flat_map(Node::descendants)
            .filter(is_closure)
            .flat_map(Node::descendants)
            .any(|it| it.text() == name)
    };
    if declarator.field("value").is_some() || is_captured() {
        return None;
    }
    Some(match (declarator.kind(), ty.kind()) {
        ("identifier", "integral_type" | "floating_point_type") => " = 0",
        ("identifier", "boolean_type") => " = false",
        _ => " = null",
    })
}

/// `program` loosened, with a step counted for each call and each turn of a loop.
pub fn counting(program: &Program) -> Program {
    let (syntax, mut weave) = (Syntax::parse(program), Weave::default());
    let tick = || Thread::plain(format!("{{{PROBES}.tick(); "));
    loosen(&syntax, &mut weave);
    for node in syntax.nodes() {
        let is_method = |it: Node| it.kind() == "function_definition";
        if is_method(node) && !node.ancestors().any(is_method) {
            weave.insert(node.span().before(), Thread::plain("/*faultlens method*/"));
        }
        let turn = node.field("body").filter(|_| crate::c::edits::layout::is_loop(node)).map(Node::span);
        if let Some(span) = probed_body(node).map(inside).or(turn) {
            weave.wrap(span, tick(), Thread::plain("}"));
        }
    }
    weave.finish(program).program
}

#[test]
fn only_a_function_with_a_result_gets_an_end() {
    let edit = "if (faultlens.Probes.edit == 1) {return 0;}";
    let text = format!(
        "class A {{ A() {{ {edit} }} void f() {{ g(() -> {{ {edit} }}); g(() -> {{ return 1; }}); }} }}"
    );
    let text = counting(&Program::single("A.java", text)).files.remove(0).text;
    assert_eq!(text.find_iter("throw new").count(), 1, "{text}");
}
