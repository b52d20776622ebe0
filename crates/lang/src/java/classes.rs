//! The names by which the toolchain knows a program's classes.

use bstr::ByteSlice;
use faultlens_core::Program;

use crate::c::syntax::{Node, Syntax};

fn has_modifier(declaration: Node, modifier: &str) -> bool {
    declaration.children().take(1).flat_map(Node::parts).any(|part| part.kind() == modifier)
}

pub fn package<'s>(syntax: &'s Syntax) -> Option<Node<'s>> {
    syntax.roots().next()?.children().find(|it| it.kind() == "package_declaration")?.children().last()
}

/// The class in the first file that has `main`, as `java` wants it named. A public one is preferred.
pub fn main_class(program: &Program) -> Option<String> {
    let syntax = Syntax::parse(program);
    let is_main = |node: &Node| {
        node.kind() == "function_definition"
            && has_modifier(*node, "static")
            && node.declared_name().is_some_and(|it| it.text() == "main")
    };
    let mains = syntax.roots().next()?.descendants().filter(is_main);
    let classes = |main| Node::ancestors(main).filter(|it| it.kind() == "class_specifier");
    let main = mains
        .min_by_key(|main| (!classes(*main).any(|it| has_modifier(it, "public")), classes(*main).count()))?;
    let mut names: Vec<_> =
        classes(main).filter_map(|class| Some(class.field("name")?.text().to_str_lossy())).collect();
    names.reverse();
    Some(package(&syntax).map(|name| format!("{}.", name.text())).unwrap_or_default() + &names.join("$"))
}

/// Whether the first file has any method of that name. From 25 on, Java asks no more of it.
pub fn has_main(program: &Program) -> bool {
    let text = &program.files[0].text;
    let is_main = |pair: &[crate::Token]| {
        text[pair[0].span.start as usize..].starts_with(b"void") && &text[pair[1].span.range()] == b"main"
    };
    super::tokens::lexed(text).windows(2).any(is_main)
}

/// The name that javac wants the first file to have. Found from tokens, since the file may not parse.
pub fn public_class(text: &[u8]) -> Option<String> {
    let (tokens, mut depth, mut is_public) = (super::tokens::lexed(text), 0, false);
    tokens.windows(2).find_map(|pair| {
        let [word, next] = [&pair[0], &pair[1]].map(|token| &text[token.span.range()]);
        depth += i32::from(pair[0].word == "{") - i32::from(pair[0].word == "}");
        is_public = depth == 0 && (is_public || word == b"public");
        let is_named = is_public && matches!(word, b"class" | b"interface" | b"enum" | b"record");
        (is_named && next.iter().all(|byte| crate::lexing::is_name_byte(*byte)))
            .then(|| next.to_str_lossy().into_owned())
    })
}

#[test]
fn the_main_class_is_found_in_its_package_and_its_outer_class() {
    let text = "package a.b; class Aid { static void main(String[] a) {} }\n\
                public final class Outer { public static class In { public static void main(String[] a) {} } }";
    assert_eq!(main_class(&Program::single("x.java", text)).unwrap(), "a.b.Outer$In");
    assert_eq!(public_class(text.as_bytes()).unwrap(), "Outer");
    assert_eq!(public_class(b"class A { public class B {"), None);
}
