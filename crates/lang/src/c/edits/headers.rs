//! The `#include`s that an edit makes necessary.

use bstr::ByteSlice;
use faultlens_core::{BOM, Program, Replacement, Span};

use super::super::Dialect;
use super::super::syntax::Syntax;
use super::super::tokens::lexer::is_name_byte;

/// The names that edits bring in, with the header for them in C, if any, and in C++.
const DECLARED_IN: &[(&str, &str, &[&str])] = &[
    ("<stdio.h>", "<cstdio>", &["EOF", "printf", "putchar", "getchar", "scanf"]),
    ("<stdlib.h>", "<cstdlib>", &["abs", "llabs"]),
    ("<string.h>", "<cstring>", &["strlen", "strcpy", "strcat", "strcmp", "memset"]),
    ("<ctype.h>", "<cctype>", &["toupper", "tolower", "isupper", "islower", "isalpha", "isdigit"]),
    ("<math.h>", "<cmath>", &["fabs", "floor", "ceil", "round", "fmin", "fmax"]),
    ("<limits.h>", "<climits>", &["INT_MAX", "INT_MIN"]),
    ("", "<iomanip>", &["setprecision", "setw", "setfill"]),
    ("", "<algorithm>", &["sort", "reverse"]),
];

fn has_word(text: &[u8], word: &str) -> bool {
    let is_name = |at: usize| text.get(at).is_some_and(|byte| is_name_byte(*byte));
    text.find_iter(word).any(|at| !is_name(at.wrapping_sub(1)) && !is_name(at + word.len()))
}

/// The lines that include what `new` text uses and the program did not.
pub fn needed(original: &Syntax, new: &[u8]) -> String {
    let file = &original.program.files[0];
    let is_old = |name: &str| original.nodes().any(|node| node.kind() == "identifier" && node.text() == name);
    let mut text = String::new();
    for &(plain, newer, names) in DECLARED_IN {
        let header = if Dialect::of(original.program) == Dialect::Cpp { newer } else { plain };
        let is_included =
            [plain, newer, "<bits/stdc++.h>"].iter().any(|it| !it.is_empty() && file.text.contains_str(it));
        if !header.is_empty() && !is_included && names.iter().any(|name| has_word(new, name) && !is_old(name))
        {
            text += &format!("#include {header}{}", file.line_end());
        }
    }
    text
}

/// Where the first line of a program goes.
pub fn start(program: &Program) -> Span {
    let at = if program.files[0].text.starts_with(BOM) { BOM.len() } else { 0 };
    Span::new(0, at..at)
}

pub fn missing(original: &Program, edited: &Program) -> Vec<Replacement> {
    let after = Syntax::parse(edited);
    let names: Vec<_> =
        after.nodes().filter(|node| node.kind() == "identifier").map(|node| node.text()).collect();
    let text = needed(&Syntax::parse(original), &bstr::join(" ", names));
    let roots = after.roots().take(1).flat_map(|root| root.children());
    let last = roots.take_while(|node| node.kind() == "preproc_include").last();
    let at = last.map_or(start(edited), |node| node.span().after());
    if text.is_empty() { Vec::new() } else { vec![Replacement::new(at, text)] }
}
