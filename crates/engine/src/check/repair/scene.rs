//! One compile error and its surroundings, and how a change relates to them.

use std::ops::Range;

use faultlens_core::{CompilerMessage, LineIndex, Program, Replacement, Span};
use faultlens_lang::{Token, TokenKind, TokenList};
use faultlens_model::linear::Features;

use crate::check::Checker;
use crate::check::doubts::class_of;
use crate::check::wording::visible_part;

/// How many words of a message tell its kind.
const MESSAGE_WORDS: usize = 4;

pub struct Scene<'a> {
    pub(super) checker: &'a Checker,
    pub(super) program: &'a Program,
    pub(super) error: &'a CompilerMessage,
    pub(super) list: TokenList,
    /// The token that the compiler names, or the number of tokens.
    pub(super) at: usize,
    /// The tokens of that line, and of the line before.
    pub(super) near: Range<usize>,
    lines: LineIndex,
    kind_of_error: String,
}

/// The start of a message without the program's own words, such as "expected ';' before _".
fn kind_of(message: &str) -> String {
    let general = |word| {
        let is_quoted = str::starts_with(word, ['\'', '"', '`', '\u{2018}']);
        if is_quoted && word.contains(char::is_alphanumeric) { "_" } else { word }
    };
    message.split_whitespace().take(MESSAGE_WORDS).map(general).collect::<Vec<_>>().join(" ")
}

impl<'a> Scene<'a> {
    pub fn new(checker: &'a Checker, program: &'a Program, error: &'a CompilerMessage) -> Self {
        let list = checker.language.tokens(program);
        let at = error.span.map_or(list.tokens.len(), |span| list.index_at(span));
        let line = list.line_of(at.min(list.tokens.len().saturating_sub(1)));
        let near = list.line_of(line.start.saturating_sub(1)).start..line.end;
        Self {
            checker,
            program,
            error,
            list,
            at,
            near,
            lines: LineIndex::new(program),
            kind_of_error: kind_of(&error.text),
        }
    }

    pub(super) fn class(&self, index: usize) -> &str {
        self.list.tokens.get(index).map_or("<end>", class_of)
    }

    /// What is known of a change from its `kind` and, for a change of one word, its `detail`.
    pub(super) fn features_of_kind(&self, kind: &str, detail: &str, first: &Replacement) -> Features {
        let (index, error) = (self.index_of(first), &self.kind_of_error);
        let offset = (index as i64 - self.at as i64).clamp(-3, 2);
        let (before, after) =
            (self.class(index.wrapping_sub(1)), self.class(self.list.index_at(first.span.after())));
        let ends_line =
            self.list.tokens.get(self.list.index_at(first.span.after())).is_none_or(|next| next.starts_line);
        let mut names = vec![
            kind.to_owned(),
            format!("{kind} for {error}"),
            format!("{kind} at {offset}"),
            format!("{kind} {detail} at {offset} for {error}"),
            format!("{kind} {detail} after {before}"),
            format!("{kind} {detail} before {after}"),
            format!("{kind} {detail} at a line's end: {ends_line}"),
        ];
        if !detail.is_empty() {
            names.extend([format!("{kind} {detail}"), format!("{kind} {detail} for {error}")]);
        }
        names.into_iter().map(|name| (name, 1.0)).collect()
    }

    /// What is known of any change from where it is and how large.
    pub(super) fn features_of_place(&self, replacements: &[Replacement]) -> Features {
        let (index, error) = (self.index_of(&replacements[0]), &self.kind_of_error);
        let line = |span: Span| self.lines.line(visible_part(self.program, span));
        let relation = match self.error.span.map(line) {
            Some(named) if replacements.iter().any(|change| line(change.span) == named) => "on the line",
            _ if (self.near.start..=self.near.end).contains(&index) => "beside the line",
            _ => "far from the line",
        };
        let removed = |span: Span| self.list.index_at(span.after()) - self.list.index_at(span.before());
        let size: usize = replacements.iter().map(|change| removed(change.span).max(1)).sum();
        vec![
            (relation.to_owned(), 1.0),
            (format!("{relation} for {error}"), 1.0),
            ("distance".to_owned(), (index.abs_diff(self.at) as f32).ln_1p()),
            ("size".to_owned(), (size as f32).ln()),
        ]
    }

    /// How many tokens `replacements` take away with nothing in their place. A string counts once.
    pub(super) fn deleted(&self, replacements: &[Replacement]) -> usize {
        let is_whole = |token: &&Token| !matches!(token.kind, TokenKind::Text | TokenKind::CloseQuote);
        let tokens = |span: Span| {
            &self.list.tokens[self.list.index_at(span.before())..self.list.index_at(span.after())]
        };
        let deletions = replacements.iter().filter(|change| change.text.trim_ascii().is_empty());
        deletions.map(|change| tokens(change.span).iter().filter(is_whole).count()).sum()
    }

    fn index_of(&self, change: &Replacement) -> usize {
        self.list.index_at(change.span)
    }
}

#[test]
fn a_messages_kind_keeps_symbols_and_drops_names() {
    assert_eq!(kind_of("expected ';' before 'total'"), "expected ';' before _");
    assert_eq!(kind_of("'n' undeclared (first use in this function)"), "_ undeclared (first use");
}
