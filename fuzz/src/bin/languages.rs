//! Each language's tokens, outline, mends, edits and probes, on any text.

#![no_main]

use bstr::ByteSlice;
use faultlens_core::{CompilerMessage, Program, Replacement, Span};
use faultlens_lang::{Answers, Clues, LANGUAGES, Language};

/// The language that the text looks like, or now and then another.
fn language(text: &[u8]) -> &'static dyn Language {
    let marks = [("C++", "std"), ("Java", "class "), ("C", ";\n"), ("Python", "")];
    let (name, _) = marks.iter().find(|(_, mark)| text.contains_str(mark)).unwrap();
    match text.len() % 16 {
        at @ 0..4 => LANGUAGES[at % LANGUAGES.len()],
        _ => *LANGUAGES.iter().find(|language| language.name() == *name).unwrap(),
    }
}

#[track_caller]
fn check_span(program: &Program, span: Span) {
    assert!(program.file(span).text.get(span.range()).is_some(), "{span:?} is no part of the text");
}

#[track_caller]
fn check_change(program: &Program, replacements: &[Replacement]) {
    for replacement in replacements {
        check_span(program, replacement.span);
    }
    let is_ordered = replacements.is_sorted_by(|a, b| a.span.after() <= b.span.before());
    assert!(is_ordered, "{replacements:?} cannot be applied");
}

fn mend(language: &dyn Language, program: &Program) {
    const ERRORS: [&str; 8] = [
        "expected ';' before 'x'",
        "'x' undeclared (first use in this function)",
        "missing terminating \" character",
        "stray '\\302' in program",
        "cannot find symbol",
        "invalid syntax",
        "unindent does not match any outer indentation level",
        "undefined reference to `main'",
    ];
    let (list, length) = (language.tokens(program), program.files[0].text.len());
    list.tokens.iter().for_each(|token| check_span(program, token.span));
    let count = list.tokens.len();
    for (number, at) in [0, count / 3, count / 2, length % (count + 1), count].into_iter().enumerate() {
        let (span, text) = (list.tokens.get(at).map(|it| it.span), ERRORS[(length + number) % 8].to_owned());
        let error = CompilerMessage { span, is_error: true, code: String::new(), text };
        for mend in language.mends(program, &list, &error, at) {
            check_change(program, &mend.replacements);
        }
        for word in [None, Some("}"), Some(";"), Some(list.word(count / 4)).filter(|it| !it.is_empty())] {
            for range in [at..at, at..count.min(at + 1)] {
                let change = language.spell(program, &list, range, word);
                change.into_iter().for_each(|change| check_span(program, change.span));
            }
        }
    }
    language.may_not_link(program, &list, &[]);
}

fn read(text: &[u8]) {
    let language = language(text);
    let program = &Program::single(&format!("a.{}", language.extensions()[0]), text);
    language.local_includes(text);
    language.staged(program);
    mend(language, program);

    let outline = language.outline(program);
    outline.sites.iter().for_each(|site| check_span(program, site.span));
    language.marks(program, &outline);
    language.with_probes(program, &outline, &[]);

    let mut focus: Vec<Span> =
        outline.sites.iter().map(|site| site.span).skip(text.len() % 5).take(4).collect();
    focus.sort();
    let answers = Answers::new([&b"sum: 1.50\nno\n"[..], b"sum: 07\nno\n"].into_iter());
    let pieces = language.pieces(std::slice::from_ref(program));
    let clues = Clues { answers: &answers, unset: &[], focus: &focus, is_confined: false, pieces: &pieces };
    let edits = language.edits(program, &clues, 0.0..100.0);
    edits.iter().for_each(|edit| check_change(program, &edit.replacements));
    let some: Vec<_> = edits.iter().step_by(edits.len() / 40 + 1).collect();
    for hole in
        language.condition_holes(program, &clues, &[]).iter().chain(&language.value_holes(program, &clues))
    {
        check_change(program, &hole.edit.replacements);
    }
    language.with_switches(program, &some);
    language.bundled(program, &some[..some.len().min(2)]);
    if let Some(edit) = some.last() {
        language.prerequisites(program, &program.edited(&edit.replacements));
    }
}

libfuzzer_sys::fuzz_target!(init: faultlens_fuzz::keep_findings(), |data: &[u8]| faultlens_fuzz::run(data, read));
