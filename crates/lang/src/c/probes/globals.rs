//! Switches the edits outside functions that need no build of their own: a macro's number, a global's first value.

use bstr::ByteSlice;
use faultlens_core::{Edit, Replacement};
use rustc_hash::FxHashMap;

use super::super::syntax::{Node, Syntax};
use super::super::tokens::lexer::is_name_byte;
use crate::weave::{Thread, Weave};

/// Where C needs a value that is known when it compiles.
const CONSTANT_PLACES: [&str; 5] =
    ["array_declarator", "abstract_array_declarator", "initializer_list", "enumerator", "bitfield_clause"];

pub struct Globals<'s> {
    /// Each `#define` without parameters, and each declaration outside functions.
    places: Vec<Node<'s>>,
    /// How often each word stands where it cannot be a choice made at run time, its definition included.
    fixed_uses: FxHashMap<&'s [u8], u32>,
}

impl<'s> Globals<'s> {
    /// `None` for C++, where more must be constant.
    pub fn new(syntax: &'s Syntax<'s>) -> Option<Self> {
        if syntax.is_cpp() {
            return None;
        }
        let mut globals = Self { places: Vec::new(), fixed_uses: FxHashMap::default() };
        for node in syntax.nodes() {
            let is_fixed = match node.kind() {
                "preproc_def" | "declaration" => {
                    globals
                        .places
                        .extend((node.kind() == "preproc_def" || !is_in_function(node)).then_some(node));
                    false
                }
                "identifier" => !may_vary(node),
                kind => kind == "preproc_arg" || kind == "type_identifier",
            };
            for word in node.text().split(|byte| !is_name_byte(*byte)).take_while(|_| is_fixed) {
                *globals.fixed_uses.entry(word).or_default() += 1;
            }
        }
        Some(globals)
    }

    /// Whether it could write `edit` as number `number`.
    pub fn switch(&self, weave: &mut Weave, number: usize, edit: &Edit) -> bool {
        let [change] = &edit.replacements[..] else { return false };
        let Some(&place) = self.places.iter().find(|place| place.span().contains(change.span)) else {
            return false;
        };
        let (test, new) = (format!("faultlens_edit == {}", number + 1), &change.text);
        if place.kind() == "preproc_def" {
            let is_number = |text: &[u8]| text.trim_ascii().to_str_lossy().parse::<i32>().is_ok();
            let can_vary =
                place.field("name").is_some_and(|it| self.fixed_uses.get(&**it.text()) == Some(&1))
                    && place.field("value").is_some_and(|value| is_number(value.text()))
                    && is_number(place.program().text(change.span))
                    && is_number(new);
            if can_vary {
                weave.wrap(
                    change.span,
                    Thread::of(number, format!("({test} ? {new} : ")),
                    Thread::plain(")"),
                );
            }
            return can_vary;
        }
        let Some(setting) = assignment(place, change) else { return false };
        let head = format!(" __attribute__((constructor)) static void faultlens_set_{number}(void)");
        weave
            .insert(place.span().after(), Thread::of(number, format!("{head} {{ if ({test}) {setting}; }}")));
        true
    }
}

fn is_in_function(node: Node) -> bool {
    node.ancestors().any(|outer| outer.kind() == "function_definition")
}

fn may_vary(name: Node) -> bool {
    let is_constant = |outer: Node| {
        let holder = outer.parent().map_or("", Node::kind);
        CONSTANT_PLACES.contains(&outer.kind())
            || outer.role() == "value" && holder == "case_statement"
            || matches!(outer.role(), "condition" | "name") && holder.starts_with("preproc_")
            || outer.kind() == "declaration" && outer.children().any(|part| part.text() == "static")
    };
    is_in_function(name) && !is_constant(name) && !name.ancestors().any(is_constant)
}

/// What gives a plain variable of `declaration` the first value that `change` would.
fn assignment(declaration: Node, change: &Replacement) -> Option<String> {
    let is_plain =
        |part: Node| !matches!(&**part.text(), b"const" | b"extern" | b"_Thread_local" | b"__thread");
    let declarator = declaration.children().find(|part| part.span().contains(change.span))?;
    if declaration.is_broken() || declarator.role() != "declarator" || !declaration.children().all(is_plain) {
        return None;
    }
    let name = declarator.field("declarator").unwrap_or(declarator);
    let (whole, at) = (declarator.text(), |offset: u32| (offset - declarator.span().start) as usize);
    let text = [&whole[..at(change.span.start)], &change.text[..], &whole[at(change.span.end)..]].concat();
    let is_assignment = name.span().end <= change.span.start && text.contains(&b'=') && !text.contains(&b'{');
    (name.kind() == "identifier" && is_assignment).then(|| String::from_utf8(text).ok())?
}
