//! A failing test: its input, and the first difference in its output made visible.

use faultlens_core::{Diagnosis, Difference, Failure, TestResult};
use unicode_width::UnicodeWidthStr;

use super::steps;
use crate::report::{remarks, wording};
use crate::terminal::{BOLD, DIM, RED, visible};

const MOST_TESTS: usize = 3;
const MOST_NAMES: usize = 8;
const MOST_INPUT_LINES: usize = 6;
const MOST_INPUT_COLUMNS: usize = 100;

/// One test for each way of failing, given or made up, then the names of the rest.
pub fn failures(diagnosis: &Diagnosis) -> Vec<String> {
    let mut shown: Vec<(&TestResult, &Failure)> = remarks::main_failure(diagnosis).into_iter().collect();
    for test in &diagnosis.tests {
        let is_new = shown.iter().all(|(old, _)| (old.verdict, old.made_up) != (test.verdict, test.made_up));
        let has_room = shown.len() < MOST_TESTS || test.made_up;
        shown.extend(test.failure.as_ref().filter(|_| is_new && has_room).map(|failure| (test, failure)));
    }
    shown.sort_by_key(|(test, _)| test.made_up);
    let mut paragraphs: Vec<String> = shown.iter().map(|(test, failure)| details(test, failure)).collect();

    let is_shown = |test: &TestResult| shown.iter().any(|(other, _)| std::ptr::eq(*other, test));
    let rest = || diagnosis.tests.iter().filter(|t| !t.verdict.is_good() && !t.made_up && !is_shown(t));
    let mut names: Vec<String> = rest().take(MOST_NAMES).map(|test| visible(&test.name)).collect();
    if rest().count() > MOST_NAMES {
        names.push(format!("and {} more", rest().count() - MOST_NAMES));
    }
    if !names.is_empty() && !shown.is_empty() {
        paragraphs.push(format!("also failing: {}", names.join(", ")));
    }
    paragraphs
}

pub fn name(test: &TestResult) -> String {
    if test.made_up { "the made-up test".to_owned() } else { format!("test {}", visible(&test.name)) }
}

fn details(test: &TestResult, failure: &Failure) -> String {
    let name = match test.made_up {
        true => "a test made up by faultlens, with the reference's answer".to_owned(),
        false => name(test),
    };
    let mut text = format!("{BOLD}{name}:{BOLD:#} {}", wording::verdict(test.verdict));
    if let Some(Difference { line, word, .. }) = failure.difference {
        text += &format!(" (output line {line}, word {word})");
    }
    // A test with no input and no answer checks itself, and says what went wrong.
    text += &match failure.input.is_empty() && failure.expected.is_none() {
        true => rows("said", &complaints(&failure.actual)),
        false => rows("input", &input(&failure.input)),
    };
    if let Some(difference) = &failure.difference {
        text += &compare(difference);
    }
    text += &rows("ending", &failure.ending.iter().map(visible).collect::<Vec<_>>());
    text + &rows("where", &steps(&failure.stack))
}

/// Lines under a label. Each starts with a line break.
fn rows(label: &str, lines: &[String]) -> String {
    let labels = [label].into_iter().chain(std::iter::repeat(""));
    labels.zip(lines).map(|(label, line)| format!("\n  {DIM}{label:10}{DIM:#}{line}")).collect()
}

/// The lines from the first that tells of a failure, or else the last few.
fn complaints(output: &str) -> Vec<String> {
    let lines: Vec<&str> = output.lines().filter(|line| !line.trim().is_empty()).collect();
    let complains = |line: &&str| {
        !line.ends_with("PASS")
            && ["fail", "error", "assert"].iter().any(|it| line.to_lowercase().contains(it))
    };
    let last_few = lines.len().saturating_sub(MOST_INPUT_LINES);
    let start = lines.iter().position(complains).map_or(last_few, |first| first.min(last_few));
    if lines.is_empty() { Vec::new() } else { input(&lines[start..].join("\n")) }
}

fn input(text: &str) -> Vec<String> {
    let cut = |line: &str| match line.char_indices().nth(MOST_INPUT_COLUMNS) {
        Some((at, _)) => format!("{}{DIM} ...{DIM:#}", visible(&line[..at])),
        None => visible(line),
    };
    let mut lines: Vec<String> = text.lines().take(MOST_INPUT_LINES).map(cut).collect();
    if text.lines().nth(MOST_INPUT_LINES).is_some() {
        lines.push(format!("{DIM}...{DIM:#}"));
    } else if lines.is_empty() {
        lines.push(format!("{DIM}(empty){DIM:#}"));
    }
    lines
}

/// The two lines one above the other, with a caret at the first character that differs.
fn compare(difference: &Difference) -> String {
    let index = difference.column.saturating_sub(1) as usize;
    let (Some(expected), Some(actual)) = (&difference.expected, &difference.actual) else {
        let row = |label, line: &Option<String>, absent: &str| {
            let shown = match line.as_deref() {
                None => format!("{DIM}(nothing: {absent}){DIM:#}"),
                Some("") => format!("{DIM}(an empty line){DIM:#}"),
                Some(line) => marked(line, line.trim().is_empty()),
            };
            rows(label, &[shown])
        };
        let absent =
            if difference.line == 1 { "the program printed nothing" } else { "the output has ended" };
        return row("expected", &difference.expected, "the output should end here")
            + &row("got", &difference.actual, absent);
    };
    let [wanted, got] = [expected, actual].map(|line| line.chars().nth(index));
    let is_hard_to_see = |c: Option<char>| c.is_none_or(|c| !c.is_ascii_graphic());
    let mark_spaces = is_hard_to_see(wanted) || is_hard_to_see(got);
    let show = |line: &str, differing: Option<char>| {
        marked(line, mark_spaces) + if differing.is_none() { "⏎" } else { "" }
    };
    let indent = marked(&actual.chars().take(index).collect::<String>(), mark_spaces).width();
    let mut caret = format!("{}{RED}^{RED:#}", " ".repeat(indent));
    if mark_spaces {
        caret += &format!(" expected {}, got {}", describe(wanted), describe(got));
    }
    rows("expected", &[show(expected, wanted)]) + &rows("got", &[show(actual, got), caret])
}

fn marked(line: &str, mark_spaces: bool) -> String {
    let line = visible(line).replace('\t', "→");
    if mark_spaces { line.replace(' ', "·") } else { line }
}

fn describe(character: Option<char>) -> String {
    match character {
        None | Some('\n') => "the end of the line".to_owned(),
        Some(' ') => "a space".to_owned(),
        Some('\t') => "a tab".to_owned(),
        Some(char::REPLACEMENT_CHARACTER) => "a byte that is not UTF-8 text".to_owned(),
        Some(c) if c.is_ascii_graphic() => format!("`{c}`"),
        Some(c) => format!("`{}` (U+{:04X})", visible(c.to_string()), u32::from(c)),
    }
}

#[test]
fn white_space_differences_are_made_visible() {
    let show = |expected: Option<&str>, actual: Option<&str>, column| {
        let [expected, actual] = [expected, actual].map(|line| line.map(str::to_owned));
        let text = compare(&Difference { line: 2, word: 1, column, expected, actual });
        anstream::adapter::strip_str(&text).to_string()
    };
    insta::assert_snapshot!(
        [
            show(Some("1 2"), Some("1  2"), 3),
            show(Some("1 2"), Some("1\t2"), 2),
            show(Some("1"), Some("1 2"), 2),
            show(Some("合計 5"), Some("合計 6"), 4),
            show(Some("a b"), Some("a\u{a0}b"), 2),
            show(Some("5"), None, 1),
            show(None, Some(""), 1),
        ]
        .join("\n")
    );
}
