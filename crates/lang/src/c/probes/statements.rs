//! Where new text can stand without changing what a program means.

use faultlens_core::Span;

use super::super::syntax::Node;

pub fn is_block(node: Node) -> bool {
    matches!(node.kind(), "compound_statement" | "case_statement") || node.kind().starts_with("preproc_")
}

/// The statements that a block or a `case` lists.
pub fn listed<'s>(block: Node<'s>) -> impl Iterator<Item = Node<'s>> {
    block.children().filter(|child| child.role().is_empty())
}

/// Whether it is the whole body of an `if`, an `else`, a loop or a label.
pub fn is_lone_body(node: Node) -> bool {
    let is_body = matches!(node.role(), "body" | "consequence")
        || node.parent().is_some_and(|parent| matches!(parent.kind(), "else_clause" | "labeled_statement"));
    is_body && node.kind().ends_with("_statement") && node.kind() != "compound_statement"
}

/// Whether it starts and ends where it seems to. Next to a macro that acts as a keyword, it may not.
pub fn is_sound(statement: Node) -> bool {
    let is_whole = |node: Node| {
        node.kind() != "ERROR"
            && (matches!(node.text().last(), Some(b';' | b'}' | b':')) || node.kind().starts_with("preproc_"))
    };
    let earlier = statement
        .parent()
        .filter(|parent| is_block(*parent))
        .and_then(|block| listed(block).take_while(|other| *other != statement).last());
    is_whole(statement) && earlier.is_none_or(is_whole)
}

/// The body of the function or lambda that `node` is, if it runs only at run time and can take probes.
pub fn probed_body<'s>(node: Node<'s>) -> Option<Node<'s>> {
    let is_function = match node.kind() {
        "function_definition" => {
            !node.ancestors().any(|outer| outer.kind() == "compound_statement") || is_member(node)
        }
        kind => kind == "lambda_expression",
    };
    let is_constant = || node.children().any(|part| part.text() == "constexpr" || part.text() == "consteval");
    node.field("body").filter(|body| is_function && body.kind() == "compound_statement" && !is_constant())
}

fn is_member(function: Node) -> bool {
    function.parent().is_some_and(|parent| parent.kind() == "field_declaration_list")
}

/// The innermost function or lambda around `node`, unless that takes no probes.
pub fn owner<'s>(node: Node<'s>) -> Option<Node<'s>> {
    node.ancestors().find(|outer| probed_body(*outer).is_some_and(|body| body.span().contains(node.span())))
}

/// The empty span after a body's opening brace.
pub fn opening(body: Node) -> Span {
    Span { start: body.span().start + 1, ..body.span() }.before()
}

/// The expression that a condition tests, unless it declares a variable.
pub fn tested<'s>(condition: Node<'s>) -> Option<Node<'s>> {
    let inner = match condition.kind() {
        "condition_clause" => condition.field("value")?,
        "parenthesized_expression" if condition.parent()?.kind() != "for_statement" => {
            condition.children().next()?
        }
        _ => condition,
    };
    let is_constant = condition.parent()?.parts().any(|part| part.kind() == "constexpr");
    (inner.kind() != "declaration" && !is_constant && !condition.is_broken()).then_some(inner)
}
