//! Macros that stand for the head of a loop, such as `rep(i, n)`. No grammar knows them, so they are
//! parsed as `if`.

use std::borrow::Cow;

use bstr::{BString, ByteSlice};
use faultlens_core::{Program, Span};

use super::super::Dialect;
use super::super::tokens::lexer::{END_OF_DIRECTIVE, is_name_byte, lex};

pub fn loop_macros(program: &Program) -> Vec<BString> {
    let mut names: Vec<BString> = Vec::new();
    for line in program.files.iter().rev().flat_map(|file| file.text.lines()) {
        let Some((name, body)) = definition(line) else { continue };
        let first = &body[..body.iter().take_while(|byte| is_name_byte(**byte)).count()];
        let is_loop = first == b"for" || first == b"while" || names.iter().any(|known| known == first);
        if is_loop && body.ends_with(b")") {
            names.push(name.into());
        }
    }
    names
}

/// The name and body of a macro with parameters.
fn definition(line: &[u8]) -> Option<(&[u8], &[u8])> {
    let rest = line.trim_ascii_start().strip_prefix(b"#")?.trim_ascii_start().strip_prefix(b"define")?;
    let (name, rest) = rest.trim_ascii_start().split_once_str("(")?;
    let body = rest.split_once_str(")")?.1.split_str("//").next()?.split_str("/*").next()?;
    name.iter().all(|byte| is_name_byte(*byte)).then_some((name, body.trim_ascii()))
}

/// The text with `if` over each use of `names`, and the true span of each name by where its `if` starts.
pub fn masked<'t>(dialect: Dialect, text: &'t [u8], names: &[BString]) -> (Cow<'t, [u8]>, Vec<(u32, Span)>) {
    let (mut masked, mut uses, mut tokens) = (Cow::Borrowed(text), Vec::new(), Vec::new());
    if !names.is_empty() {
        lex(dialect, text, 0, &mut tokens);
    }
    let mut in_directive = false;
    for pair in tokens.windows(2) {
        let span = pair[0].span;
        in_directive = (in_directive || pair[0].word.starts_with('#')) && pair[0].word != END_OF_DIRECTIVE;
        if in_directive || pair[1].word != "(" || names.iter().all(|name| *name != text[span.range()]) {
            continue;
        }
        // A name of one letter borrows the space before it.
        let start = (span.start as usize).min((span.end as usize).saturating_sub(2));
        if start == span.start as usize || matches!(text[start], b' ' | b'\t') {
            masked.to_mut()[start..span.end as usize].fill(b' ');
            masked.to_mut()[start..start + 2].copy_from_slice(b"if");
            uses.push((start as u32, span));
        }
    }
    (masked, uses)
}
