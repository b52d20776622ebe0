//! Code and edits in a few words.

use bstr::{BString, ByteSlice};
use faultlens_core::{Edit, Program, Replacement, Span};
use faultlens_lang::forced_outcome;

use crate::Observations;

const LONGEST_QUOTE: usize = 70;

/// `code` on one line, in back quotes, cut short if need be.
pub fn quoted(code: &[u8]) -> String {
    let lines: Vec<&[u8]> = code.lines().map(<[u8]>::trim_ascii).filter(|line| !line.is_empty()).collect();
    let text = lines.join(&b' ');
    let shown: String = text.chars().take(LONGEST_QUOTE).collect();
    format!("`{shown}{}`", if text.chars().nth(LONGEST_QUOTE).is_some() { "..." } else { "" })
}

fn is_layout(text: &[u8]) -> bool {
    text.iter().all(|byte| byte.is_ascii_whitespace() || b"{}".contains(byte))
}

/// Where `edit` changes code, leaving out the braces and white space that only make room for it.
pub fn changed_spans(program: &Program, edit: &Edit) -> Vec<Span> {
    let is_code = |new: &&Replacement| !is_layout(&new.text) || !is_layout(program.text(new.span));
    let trimmed = |new: &Replacement| {
        let (span, text) = (new.span, program.text(new.span));
        let start = if text.trim_ascii().is_empty() {
            span.start
        } else {
            span.end - text.trim_ascii_start().len() as u32
        };
        Span { start, end: start + text.trim_ascii().len() as u32, ..span }
    };
    let code: Vec<Span> = edit.replacements.iter().filter(is_code).map(trimmed).collect();
    if code.is_empty() { edit.replacements.iter().map(trimmed).collect() } else { code }
}

pub fn main_span(program: &Program, edit: &Edit) -> Span {
    changed_spans(program, edit)[0]
}

/// What `edit` does at `span`, as the start of a sentence: "with `j >= 0`".
pub fn describe_edit(seen: &Observations, edit: &Edit, span: Span) -> String {
    let program = &seen.program;
    let Some(new) = edit.replacements.iter().find(|new| new.span.contains(span)) else {
        return "with a change here".into();
    };
    let old = program.text(new.span);
    let site = seen
        .outline
        .site_near(span)
        .map(|site| seen.outline.site(site))
        .filter(|site| site.span.contains(span));
    let is_at_edge = site.is_none_or(|site| span.start == site.span.end || span.end == site.span.start);
    if let Some(outcome) = forced_outcome(edit) {
        return format!("with this condition {} true", if outcome { "always" } else { "never" });
    }
    match (is_layout(old), is_layout(&new.text), site) {
        (true, true, _) if is_at_edge => "with the body of this statement changed".into(),
        (true, false, _) if is_at_edge => format!("with {} added", quoted(&new.text)),
        (false, true, _) if site.is_none_or(|site| span.contains(site.span)) => {
            format!("without {}", quoted(old))
        }
        (.., Some(site)) if site.span.contains(new.span) => {
            let inside = edit.replacements.iter().filter(|new| site.span.contains(new.span));
            let shift = |new: &Replacement| {
                let (start, end) = (new.span.start - site.span.start, new.span.end - site.span.start);
                Replacement::new(Span { file: 0, start, end }, new.text.clone())
            };
            let edited =
                Program::single("", program.text(site.span)).edited(&inside.map(shift).collect::<Vec<_>>());
            let text: &BString = &edited.files[0].text;
            let bare = text.strip_prefix(b"(").and_then(|rest| rest.strip_suffix(b")"));
            let is_wrapped = site.kind.is_condition() && bare.is_some_and(is_balanced);
            match bare.filter(|_| is_wrapped).unwrap_or(text) {
                text if text.len() <= LONGEST_QUOTE => format!("with {}", quoted(text)),
                _ => in_place(old, &new.text),
            }
        }
        _ => in_place(old, &new.text),
    }
}

fn in_place(old: &[u8], new: &[u8]) -> String {
    match (old.is_empty(), new.is_empty()) {
        (true, _) => format!("with {} added", quoted(new)),
        (_, true) => format!("without {}", quoted(old)),
        _ => format!("with {} in place of {}", quoted(new), quoted(old)),
    }
}

fn is_balanced(text: &[u8]) -> bool {
    let step =
        |depth: u32, byte: &u8| depth.checked_add_signed(i32::from(*byte == b'(') - i32::from(*byte == b')'));
    text.iter().try_fold(0, step) == Some(0)
}

#[test]
fn a_forced_branch_is_described_by_its_outcome_in_every_language() {
    use faultlens_core::EditKind;
    use faultlens_lang::{Answers, Clues, language_of};

    let sources = [
        ("a.c", "void f(int n) { if (n > 5) g(); }"),
        ("a.cpp", "void f(int n) { if (n > 5) g(); }"),
        ("A.java", "class A { void f(int n) { if (n > 5) g(); } }"),
        ("a.py", "def f(n):\n    if n > 5: g()\n"),
    ];
    for (name, text) in sources {
        let (language, program) = (language_of(name.as_ref()).unwrap(), Program::single(name, text));
        let focus = [Span::new(0, 0..text.len())];
        let answers = Answers::default();
        let clues = Clues::new(&answers, &focus);
        let edits = language.edits(&program, &clues, 0.0..2.5);
        let seen = Observations::new(language.name(), program.clone(), language.outline(&program));
        let forced = edits.iter().filter(|edit| edit.kind == EditKind::Forced);
        let said: Vec<_> = forced.map(|edit| describe_edit(&seen, edit, main_span(&program, edit))).collect();
        assert_eq!(said, ["with this condition never true", "with this condition always true"], "{name}");
    }
}
