//! The `#include`s that an edit makes necessary.

use bstr::ByteSlice;
use faultlens_core::{Program, Replacement, Span};

use super::super::syntax::Syntax;

/// The names that edits bring in.
const DECLARED_IN: &[(&str, &[&str])] = &[
    ("<stdio.h>", &["EOF", "printf", "putchar", "getchar", "scanf"]),
    ("<stdlib.h>", &["abs", "llabs"]),
    ("<string.h>", &["strlen", "strcpy", "strcat", "strcmp"]),
    ("<ctype.h>", &["toupper", "tolower", "isupper", "islower", "isalpha", "isdigit"]),
    ("<math.h>", &["fabs", "floor", "ceil", "round", "fmin", "fmax"]),
    ("<limits.h>", &["INT_MAX", "INT_MIN"]),
];

pub fn missing(original: &Program, edited: &Program) -> Vec<Replacement> {
    let (before, after) = (Syntax::parse(original), Syntax::parse(edited));
    let uses = |syntax: &Syntax, name: &str| {
        syntax.nodes().any(|node| node.kind() == "identifier" && node.text() == name)
    };
    let file = &edited.files[0];
    let mut text = String::new();
    for (header, names) in DECLARED_IN {
        if !file.text.contains_str(header)
            && names.iter().any(|name| uses(&after, name) && !uses(&before, name))
        {
            text += &format!("#include {header}{}", file.line_end());
        }
    }
    let includes = after
        .roots()
        .take(1)
        .flat_map(|root| root.children())
        .take_while(|node| node.kind() == "preproc_include");
    let at = includes
        .last()
        .map_or(if file.text.starts_with(b"\xEF\xBB\xBF") { 3 } else { 0 }, |node| node.span().end as usize);
    if text.is_empty() { Vec::new() } else { vec![Replacement::new(Span::new(0, at..at), text)] }
}
