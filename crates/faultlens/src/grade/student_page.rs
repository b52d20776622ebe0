//! One student's page of feedback.

use faultlens_core::{SourceFile, Verdict};
use maud::{Markup, html};

use super::page::{listing, page, patch, prose};
use crate::assess::{Example, Feedback};
use crate::report::wording;

pub fn unmarked(name: &str, message: &str) -> String {
    page(&format!("Feedback for {name}"), html! { p.headline { (message) } })
}

pub fn marked<'a>(name: &str, feedback: &Feedback, files: impl Iterator<Item = &'a SourceFile>) -> String {
    let passed = feedback.tests.iter().filter(|test| test.verdict.is_good()).count();
    let body = html! {
        p.headline {
            (badge(feedback.verdict)) " Mark: " strong { (feedback.mark) " of " (feedback.out_of) } ". "
            "Tests passed: " (passed) " of " (feedback.tests.len()) "."
        }
        @if !feedback.errors.is_empty() {
            h2 { "What the compiler says" }
            pre { (feedback.errors.join("\n")) }
        }
        @if !feedback.pointers.is_empty() { h2 { "Where to look" } }
        @for pointer in &feedback.pointers {
            p { strong { (prose(&pointer.sentence())) } @if let Some(hint) = &pointer.hint { " " (hint) } }
            @if !pointer.reasons.is_empty() { ul { @for reason in &pointer.reasons { li { (reason) } } } }
        }
        @if let Some(fix) = &feedback.fix {
            h2 { "A change that passes every test" }
            (patch(fix))
        }
        @if feedback.fix_withheld { p { "A fix was found, but showing it could give away too much." } }
        h2 { "Your program" }
        @for file in files {
            h3 { (file.path) }
            (listing(file, |_| true, |line| {
                feedback.pointers.iter().any(|pointer| pointer.file == file.path && pointer.line == Some(line))
            }))
        }
        h2 { "Tests" }
        table {
            @for test in &feedback.tests {
                tr {
                    th { (test.name) }
                    td {
                        (badge(test.verdict))
                        @for (title, text) in test.example.iter().flat_map(parts) { h4 { (title) } pre { "\n" (text) } }
                    }
                }
            }
        }
    };
    page(&format!("Feedback for {name}"), body)
}

fn badge(verdict: Verdict) -> Markup {
    html! { span class=(if verdict.is_good() { "passed" } else { "failed" }) { (wording::verdict(verdict)) } }
}

/// A failing public test, as titles and texts.
pub fn parts(example: &Example) -> Vec<(&'static str, String)> {
    let optional = |title, text: String| (!text.is_empty()).then_some((title, text));
    let parts = [
        optional("Arguments", example.arguments.join(" ")),
        optional("Input", example.input.clone()),
        Some(("Expected output", example.expected.clone())),
        Some(("Your output", example.actual.clone())),
        optional("What happened, from the failure backwards", example.steps.join("\n")),
    ];
    parts.into_iter().flatten().collect()
}
