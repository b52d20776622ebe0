//! The things in a program's text that the ranker counts.

use bstr::ByteSlice;
use faultlens_core::{Outline, Program, Span};

use crate::{TokenKind, TokenList};

/// One place may carry several, such as `Token` and `Keyword`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    /// A whole literal counts as one.
    Token,
    Keyword,
    Operator,
    Comparison,
    Number,
    Text,
    Null,
    Comment,
    Annotation,
    Label,
    /// The declaration of a variable outside any function, and inside one.
    Global,
    Local,
    /// A field or a method, reached through its object.
    Member,
}

impl Mark {
    pub const COUNT: usize = Self::Member as usize + 1;
}

/// The marks that tokens alone reveal, by the spellings that common languages share.
pub fn marks_of(program: &Program, outline: &Outline, list: &TokenList) -> Vec<(Span, Mark)> {
    let text = |index: usize| list.tokens.get(index).map_or(&b""[..], |token| program.text(token.span));
    let mut marks = Vec::new();
    for (index, token) in list.tokens.iter().enumerate() {
        let before = index.checked_sub(1).map(|index| &list.tokens[index]);
        let before = before.filter(|before| before.span.file == token.span.file);
        let start = before.map_or(0, |before| before.span.end).min(token.span.start);
        marks.extend(comments(program, Span { start, end: token.span.start, ..token.span }));
        if list.tokens.get(index + 1).is_none_or(|next| next.span.file != token.span.file) {
            let end = program.file(token.span).text.len() as u32;
            marks.extend(comments(program, Span { end, ..token.span.after() }));
        }
        let goes_on = before.is_some_and(|it| it.kind == token.kind && it.span.end == token.span.start);
        let mark = match (token.kind, text(index)) {
            (TokenKind::Text | TokenKind::CloseQuote, _) | (_, b"") => continue,
            (TokenKind::Number, _) if goes_on => continue,
            (TokenKind::Number, _) => Some(Mark::Number),
            (TokenKind::OpenQuote, _) => Some(Mark::Text),
            (_, b"NULL" | b"nullptr" | b"null" | b"None") => Some(Mark::Null),
            (_, b"@" | b"#pragma" | b"__attribute__") => Some(Mark::Annotation),
            (TokenKind::Keyword, _) => Some(Mark::Keyword),
            (_, b"." | b"->") => Some(Mark::Member),
            (_, b"<" | b"<=" | b">" | b">=" | b"==" | b"!=") => Some(Mark::Comparison),
            (TokenKind::Symbol, [first, ..]) if !b"()[]{},;:".contains(first) => Some(Mark::Operator),
            _ => None,
        };
        let is_label = matches!(text(index), b"case" | b"default")
            || token.starts_line && token.kind != TokenKind::Keyword && text(index + 1) == b":";
        let all = [Some(Mark::Token), mark, is_label.then_some(Mark::Label)];
        marks.extend(all.into_iter().flatten().map(|mark| (token.span, mark)));
    }
    for binding in list.bindings.iter().filter(|binding| text(binding.token + 1) != b"(") {
        let span = list.tokens[binding.token].span;
        let is_local = outline.site_from(span).is_some_and(|site| outline.site(site).function.is_some());
        marks.push((span, if is_local { Mark::Local } else { Mark::Global }));
    }
    marks
}

/// One for each line of comment in the `gap` between two tokens.
fn comments(program: &Program, gap: Span) -> impl Iterator<Item = (Span, Mark)> {
    let mut start = gap.start;
    program.text(gap).lines_with_terminator().filter_map(move |line| {
        let span = Span { start, end: start + line.len() as u32, ..gap };
        start = span.end;
        let is_comment = line.iter().any(|byte| byte.is_ascii_graphic() && *byte != b'\\');
        is_comment.then_some((span, Mark::Comment))
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::language_of;

    #[test]
    fn each_mark_is_counted() {
        let text = "\u{feff}#pragma once\nint *g = NULL; /* a\n b */\nint f(int n) {\n  int k = 100;\n\
                    again:\n  if (n <= k + s.x) puts(\"a + b\");\n} // end";
        let (program, c) = (Program::single("a.c", text), language_of("a.c".as_ref()).unwrap());
        let marks = c.marks(&program, &c.outline(&program));
        let count = |wanted| marks.iter().filter(|(_, mark)| *mark == wanted).count();
        use Mark::*;
        let once = [Annotation, Null, Global, Label, Comparison, Member, Number, Text];
        assert_eq!(once.map(count), [1; 8]);
        assert_eq!([Comment, Local, Keyword, Operator].map(count), [3, 2, 5, 4]);
    }
}
