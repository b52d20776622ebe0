//! Whether a fix may be shown to a student.
//!
//! Edits take text and numbers from expected outputs, also by arithmetic, so looking for a hidden test's
//! text in a fix would miss some. Instead each new literal must be accounted for by what the student has.

use std::collections::{HashMap, HashSet};

use bstr::ByteSlice;
use faultlens_core::{Program, Replacement};
use faultlens_engine::Test;
use faultlens_lang::TokenKind;

use super::Submission;

/// More new code than this would be a passage, not an edit.
const MOST_NEW_TOKENS: usize = 40;
const LONGEST_SEPARATOR: usize = 2;

pub fn may_show(submission: &Submission, fix: &[Replacement], public: &[&Test]) -> bool {
    let old = Contents::of(submission, &submission.program);
    let new = Contents::of(submission, &submission.program.edited(fix));
    let added =
        |(token, &count): (&Vec<u8>, &usize)| count.saturating_sub(*old.code.get(token).unwrap_or(&0));
    let is_public = |text: &[u8]| {
        let texts = public.iter().flat_map(|test| [Some(&test.input.stdin), test.expected.as_ref()]);
        texts.flatten().any(|whole| holds_words(whole, text))
    };
    let is_separator =
        |text: &[u8]| text.len() <= LONGEST_SEPARATOR && text.iter().all(u8::is_ascii_punctuation);
    new.code.iter().map(added).sum::<usize>() <= MOST_NEW_TOKENS
        && new.phrases.difference(&old.phrases).all(|text| is_separator(text) || is_public(text))
        && new.numbers.difference(&old.numbers).all(|text| is_ordinary(text, &old.numbers) || is_public(text))
}

/// What the student's own files are made of.
#[derive(Default)]
struct Contents {
    /// The text between quotes, cut at escapes and placeholders.
    phrases: HashSet<Vec<u8>>,
    numbers: HashSet<Vec<u8>>,
    /// Every other token, counted.
    code: HashMap<Vec<u8>, usize>,
}

impl Contents {
    fn of(submission: &Submission, program: &Program) -> Self {
        let mut contents = Self::default();
        let mut tokens = submission.language.tokens(program).tokens;
        tokens.retain(|token| submission.is_own(&program.file(token.span).path));
        let is_literal = |kind| matches!(kind, TokenKind::Text | TokenKind::Number);
        for run in
            tokens.chunk_by(|a, b| a.kind == b.kind && is_literal(a.kind) && a.span.file == b.span.file)
        {
            let text = program.text(run[0].span.to(run[run.len() - 1].span));
            match run[0].kind {
                TokenKind::Text => contents.phrases.extend(phrases(text)),
                TokenKind::Number => _ = contents.numbers.insert(text.to_vec()),
                _ => *contents.code.entry(text.to_vec()).or_default() += 1,
            }
        }
        contents
    }
}

/// The printed text of a literal: what lies between `\n`, `%5.2f`, `{name:.2f}` and their kin.
fn phrases(mut literal: &[u8]) -> Vec<Vec<u8>> {
    let (mut phrases, mut phrase) = (Vec::new(), Vec::new());
    while let [first, rest @ ..] = literal {
        let form = rest.iter().take(6).take_while(|byte| b"-+0123456789.*lhzL".contains(byte)).count();
        let skipped = match first {
            b'\\' if rest.first().is_some_and(|byte| b"ntr0".contains(byte)) => Some(1),
            b'%' if rest.get(form).is_some_and(|byte| b"cdefginsux".contains(byte)) => Some(form + 1),
            b'{' if rest.first().is_some_and(|byte| b"}:".contains(byte)) => {
                rest.iter().take(8).position(|&byte| byte == b'}').map(|at| at + 1)
            }
            _ => None,
        };
        match skipped {
            Some(_) => phrases.push(std::mem::take(&mut phrase)),
            None => phrase.push(*first),
        }
        literal = &rest[skipped.unwrap_or(0)..];
    }
    phrases.push(phrase);
    phrases.iter().map(|phrase| phrase.trim_ascii().to_vec()).collect()
}

/// Whether `text` is in `whole`, and not as part of a longer word or number.
fn holds_words(whole: &[u8], text: &[u8]) -> bool {
    let joins =
        |a: Option<&u8>, b: Option<&u8>| [a, b].iter().all(|it| it.is_some_and(u8::is_ascii_alphanumeric));
    whole
        .find_iter(text)
        .any(|at| !joins(whole[..at].last(), text.first()) && !joins(text.last(), whole.get(at + text.len())))
}

/// 0, 1, 2, a power of ten, or within one of a number that the student wrote.
fn is_ordinary(number: &[u8], own: &HashSet<Vec<u8>>) -> bool {
    let value = |text: &[u8]| text.to_str().ok()?.trim_end_matches(char::is_alphabetic).parse::<f64>().ok();
    value(number).is_some_and(|new| {
        let is_near = |old: f64| old == new || (old - new).abs() == 1.0;
        [0.0, 2.0].contains(&new)
            || (0..10).any(|power| new == f64::from(10_u32.pow(power)))
            || own.iter().filter_map(|old| value(old)).any(is_near)
    })
}

#[cfg(test)]
mod tests {
    use faultlens_core::{SourceFile, Span};

    use super::*;

    const SOURCE: &str =
        "/* SECRET 7341 */ int main(void) { int n = 40; if (n < 5) printf(\"total %d\\n\", n); }";

    fn shows(old: &str, new: &str) -> bool {
        let file = SourceFile { path: "a.c".into(), text: SOURCE.into() };
        let submission = Submission::of_files(vec![file], &[]).unwrap();
        let public = Test { expected: Some("Sum: 365 of 17341\n".into()), ..Test::default() };
        let at = SOURCE.rfind(old).unwrap();
        may_show(&submission, &[Replacement::new(Span::new(0, at..at + old.len()), new)], &[&public])
    }

    #[test]
    fn what_the_student_already_has_may_be_shown() {
        for (old, new) in [("<", "<="), ("40", "41"), ("40", "365"), ("total", "Sum:"), ("%d", "%.2f,")] {
            assert!(shows(old, new), "{new}");
        }
    }

    #[test]
    fn other_text_and_numbers_and_long_passages_are_withheld() {
        let passage = "n = n + n; ".repeat(8) + "if";
        let text = [("total", "SECRET"), ("total", "tota"), ("total", "#$&"), ("%d", "%d 7"), ("%d", "é")];
        for (old, new) in text.into_iter().chain([("40", "7341"), ("40", "'Q'"), ("if", &passage)]) {
            assert!(!shows(old, new), "{new}");
        }
    }
}
