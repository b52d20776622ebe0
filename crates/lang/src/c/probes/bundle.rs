//! Whole copies of a C++ program in one build, each in a namespace of its own.
//!
//! A build costs far more than a copy, so this is how edits to globals, headers of functions and macros
//! can be tried in any number.

use bstr::{BString, ByteSlice};
use faultlens_core::{Edit, Replacement, Span};

use super::super::edits::headers;
use super::super::messages::BOM;
use super::super::syntax::{Node, Syntax};
use super::ticks::finish;
use crate::weave::{Thread, Weave};
use crate::{Fate, Switched};

/// `None` if a copy in a namespace would not mean the same.
pub fn bundled(syntax: &Syntax, edits: &[&Edit]) -> Option<Switched> {
    let [file] = &syntax.program.files[..] else { return None };
    let is_main = |node: &Node| node.declared_name().is_some_and(|name| name.text() == "main");
    let main = syntax.nodes().filter(|node| node.kind() == "function_definition").find(is_main)?;
    let is_global_name = |node: Node| node.kind() == "qualified_identifier" && node.text().starts_with(b"::");
    let opens_std =
        |node: Node| node.kind() == "namespace_definition" && node.text().starts_with(b"namespace std");
    if !syntax.is_cpp()
        || main.is_broken()
        || syntax.nodes().any(|node| is_global_name(node) || opens_std(node))
    {
        return None;
    }
    // Only the real `main` returns 0 unasked.
    let ending = Replacement::new(Span { start: main.span().end - 1, ..main.span() }.before(), "return 0;");
    let macros = syntax.nodes().filter(|node| matches!(node.kind(), "preproc_def" | "preproc_function_def"));
    let forget: String =
        macros.filter_map(|node| Some(format!("#undef {}\n", node.field("name")?.text()))).collect();
    let (mut copies, mut fates, mut added) = (Vec::new(), Vec::new(), BString::default());
    for (number, edit) in edits.iter().enumerate() {
        let mut changes = edit.replacements.clone();
        let at = changes.partition_point(|change| change.span.start <= ending.span.start);
        if changes[..at].last().is_some_and(|change| change.span.end > ending.span.start) {
            fates.push(Fate::Invalid);
            continue;
        }
        changes.insert(at, ending.clone());
        let text = syntax.program.edited(&changes).files.remove(0).text;
        // What the original has included must not be read again.
        let text =
            text.strip_prefix(BOM).unwrap_or(&text).lines_with_terminator().filter(|line| !is_include(line));
        let head = format!("\n\n{forget}namespace faultlens_{number} {{\n");
        let tail = format!("\nFAULTLENS_COPY({});\n}}", number + 1);
        copies.push(Thread::of(
            number,
            [head.as_bytes(), &text.collect::<Vec<_>>().concat(), tail.as_bytes()].concat(),
        ));
        edit.replacements.iter().for_each(|change| added.extend([&change.text[..], b" "].concat()));
        fates.push(Fate::Switched);
    }
    let mut weave = Weave::default();
    weave.insert(headers::start(syntax.program), Thread::plain(headers::needed(syntax, &added)));
    weave.insert(Span::new(0, file.text.len()..file.text.len()), copies.into_iter().collect());
    Some(Switched { probed: finish(weave, syntax), fates })
}

fn is_include(line: &[u8]) -> bool {
    line.trim_ascii_start()
        .strip_prefix(b"#")
        .is_some_and(|rest| rest.trim_ascii_start().starts_with(b"include"))
}
