//! What the student's page and the teacher's share. They hold no script and need no other file.

use faultlens_core::SourceFile;
use maud::{DOCTYPE, Markup, PreEscaped, html};

use crate::report::displayed;

pub fn page(title: &str, body: Markup) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'";
                title { (title) }
                style { (PreEscaped(include_str!("page.css"))) }
            }
            body { h1 { (title) } (body) }
        }
    };
    page.into_string()
}

/// Text in which back quotes mark code.
pub fn prose(text: &str) -> Markup {
    html! { @for (at, part) in text.split('`').enumerate() { @if at % 2 == 1 { code { (part) } } @else { (part) } } }
}

/// The numbered lines of `file` that `is_shown`, with those that `is_marked` standing out.
pub fn listing(file: &SourceFile, is_shown: impl Fn(u32) -> bool, is_marked: impl Fn(u32) -> bool) -> Markup {
    let text = displayed(&file.text);
    html! {
        pre {
            @for (line, number) in text.lines().zip(1..).filter(|&(_, number)| is_shown(number)) {
                span.number { (number) }
                @if is_marked(number) { mark { (line) } } @else { (line) }
                "\n"
            }
        }
    }
}

pub fn patch(patch: &str) -> Markup {
    html! {
        pre {
            @for line in patch.lines() {
                @match line.get(..1).filter(|_| !line.starts_with("+++ ") && !line.starts_with("--- ")) {
                    Some("+") => { ins { (line) } }
                    Some("-") => { del { (line) } }
                    _ => { (line) }
                }
                "\n"
            }
        }
    }
}
