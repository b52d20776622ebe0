//! Turns a change of words into a change of text, spaced as a person would write it.

use std::ops::Range;

use bstr::ByteSlice;
use faultlens_core::{Program, Replacement, Span};

use crate::lexing::{MORE_DIGITS, TEXT, is_name_byte};
use crate::tokens::{Token, TokenKind, TokenList};

/// As [`crate::Tokens::spell`]. `is_literal` says whether a word is written just as it is.
pub fn spell(
    program: &Program,
    list: &TokenList,
    at: Range<usize>,
    word: Option<&str>,
    is_literal: impl Fn(&str) -> bool,
) -> Option<Replacement> {
    let (before, replaced, after) =
        (list.tokens[..at.start].last(), &list.tokens[at.clone()], list.tokens.get(at.end));
    let is_structural = |token: &Token| {
        matches!(token.kind, TokenKind::OpenQuote | TokenKind::CloseQuote | TokenKind::Directive)
    };
    if replaced.iter().any(is_structural) {
        return None;
    }
    let continues_number =
        |token: &Token| token.kind == TokenKind::Number && token.word.starts_with(MORE_DIGITS);
    let in_quotes = before.is_some_and(|token| matches!(token.kind, TokenKind::OpenQuote | TokenKind::Text));
    let splits_number = after.is_some_and(continues_number);
    let exact = |text: &str| {
        let span = replaced.first().zip(replaced.last()).map(|(first, last)| first.span.to(last.span));
        Some(Replacement::new(span.or(before.map(|token| token.span.after()))?, text))
    };
    let Some(word) = word else {
        return if in_quotes || splits_number || replaced.first().is_some_and(continues_number) {
            exact("")
        } else {
            write(program, list, at, b"")
        };
    };
    if let Some(text) = word.strip_prefix(TEXT) {
        return exact(text).filter(|_| in_quotes && !matches!(text, "\"" | "'"));
    }
    if let Some(digit) = word.strip_prefix(MORE_DIGITS).filter(|digit| digit.len() == 1) {
        return exact(digit).filter(|_| before.is_some_and(|token| token.kind == TokenKind::Number));
    }
    let is_digit = matches!(word.as_bytes(), [b'0'..=b'9']);
    if in_quotes || replaced.first().is_some_and(continues_number) {
        return None;
    }
    if splits_number {
        return exact(word).filter(|_| is_digit && !replaced.is_empty());
    }
    let text = if is_digit || is_literal(word) {
        word.as_bytes()
    } else {
        program.text(list.visible(at.start).find(|token| token.word == word)?.span)
    };
    write(program, list, at, text)
}

/// Puts `text`, which is whole tokens, in place of the tokens `at`.
pub fn write(program: &Program, list: &TokenList, at: Range<usize>, text: &[u8]) -> Option<Replacement> {
    let (before, after) = (list.tokens[..at.start].last(), list.tokens.get(at.end));
    let span = match (&list.tokens[at], before, after) {
        ([first, .., last], ..) if first.span.file != last.span.file => return None,
        ([first, .., last], ..) => first.span.to(last.span),
        ([only], ..) => only.span,
        ([], Some(before), _) if !before.span.range().is_empty() && clings_to_left(text, before, after) => {
            before.span.after()
        }
        ([], _, after) => after?.span.before(),
    };
    let source = &program.file(span).text;
    let (left, right) = (&source[..span.start as usize], &source[span.end as usize..]);
    if text.is_empty() {
        return Some(erase(left, span, right));
    }
    let space = |left: &[u8], right: &[u8]| if would_join(left, right) { &b" "[..] } else { b"" };
    // A new separator is followed by a space in a file that does so elsewhere.
    let is_spaced = matches!(text, b"," | b";")
        && span.start == span.end
        && right.first().is_some_and(|byte| is_name_byte(*byte) || *byte == b'&');
    let trailing = if is_spaced && source.find(", ").is_some() { b" " } else { space(text, right) };
    let opens_block = text == b"{" && left.ends_with(b")") && source.find(") {").is_some();
    let leading = if opens_block { b" " } else { space(left, text) };
    Some(Replacement::new(span, [leading, text, trailing].concat()))
}

/// Whether new text between two tokens belongs with the first.
fn clings_to_left(text: &[u8], before: &Token, after: Option<&Token>) -> bool {
    let ends_statement = matches!(&*before.word, ";" | "{" | "}");
    match (text.first(), after) {
        (Some(b';' | b',' | b')' | b']' | b'[' | b'{' | b'}'), _) | (_, None) => true,
        (_, Some(after)) => after.starts_line && !ends_statement,
    }
}

fn would_join(left: &[u8], right: &[u8]) -> bool {
    let (Some(&left), Some(&right)) = (left.last(), right.first()) else { return false };
    (is_name_byte(left) && is_name_byte(right))
        || matches!(&[left, right], b"/*" | b"->")
        || (left == right && b"+-*/<>&|#".contains(&left))
        || (right == b'=' && b"=+-*/%<>!&|^".contains(&left))
}

/// Removes `span`, and its line too if nothing else is on it.
fn erase(left: &[u8], span: Span, right: &[u8]) -> Replacement {
    let is_blank = |byte: &&u8| b" \t\r".contains(byte);
    let (blanks_left, blanks_right) =
        (left.iter().rev().take_while(is_blank).count(), right.iter().take_while(is_blank).count());
    let starts_line = left[..left.len() - blanks_left].ends_with(b"\n");
    let ends_line = right.get(blanks_right).is_none_or(|&byte| byte == b'\n');
    let (grow_left, grow_right) = match (starts_line, ends_line) {
        (true, true) => (blanks_left, right.len().min(blanks_right + 1)),
        (false, true) => (blanks_left, 0),
        _ if blanks_left > 0 => (0, blanks_right),
        _ => (0, 0),
    };
    let grown = Span { start: span.start - grow_left as u32, end: span.end + grow_right as u32, ..span };
    Replacement::new(grown, if grown == span && would_join(left, right) { " " } else { "" })
}
