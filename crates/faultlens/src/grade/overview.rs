//! The teacher's page. It shows hidden tests' names and every fix.

use faultlens_core::Fix;
use faultlens_engine::Suite;
use maud::{Markup, html};

use super::mistakes::{self, Mistake};
use super::page::{listing, page, patch, prose};
use super::store::{PAGE, STUDENTS};
use super::{Marked, Record, Student};
use crate::assess::{Policy, hint};
use crate::report::wording::count;

const BANDS: usize = 10;
const MOST_MISTAKES: usize = 20;
const LINES_AROUND: u32 = 3;

pub fn html(records: &[Record], suite: &Suite, policy: &Policy) -> String {
    let mut marks: Vec<f64> = records.iter().filter_map(|record| record.mark(policy)).collect();
    marks.sort_by(f64::total_cmp);
    let run: Vec<&Marked> = records.iter().filter_map(Record::marked).collect();
    let accepted = run.iter().filter(|marked| marked.marks.verdict().is_good()).count();
    let pass_rates = suite.tests.iter().enumerate().map(|(at, test)| {
        let name = format!("{}{}", test.name, if policy.public[at] { " (public)" } else { "" });
        (name, run.iter().filter(|marked| marked.marks.passes(at)).count())
    });
    let mistakes = mistakes::common(records, suite);
    let common = &mistakes[..mistakes.len().min(MOST_MISTAKES)];
    let body = html! {
        p.headline {
            (count(records.len(), "student")) ": " (accepted) " accepted, " (run.len() - accepted) " failing, "
            (records.len() - run.len()) " not run."
            @if !marks.is_empty() {
                " The median mark is " (format!("{:.1}", (marks[marks.len() / 2] + marks[(marks.len() - 1) / 2]) / 2.0))
                " of " (policy.points) "."
            }
        }
        p { "This page shows hidden tests and answers. Give students only their own pages." }
        h2 { "Marks" }
        (plot(bands(&marks, policy.points), marks.len()))
        h2 { "Pass rate by test" }
        (plot(pass_rates, run.len()))
        @if !common.is_empty() {
            h2 { "Common mistakes" }
            (plot(common.iter().map(|it| (it.title.clone(), it.students.len())), run.len() - accepted))
            @for mistake in common { (example(mistake)) }
        }
        h2 { "Students" }
        table {
            tr { th { "Name" } th { "Mark" } th { "Result" } th { "Look at" } th { "Remarks" } }
            @for record in records {
                tr {
                    td { (link(&record.student)) @if record.student.is_late { " (late)" } }
                    td { @if let Some(mark) = record.mark(policy) { (mark) } }
                    td { (record.result()) }
                    td {
                        @if let Some(spot) = record.marked().and_then(|marked| marked.explanation.spots.first()) {
                            (spot.place.file) ":" (spot.place.line)
                        }
                    }
                    td { (record.remarks()) }
                }
            }
        }
    };
    page("Class overview", body)
}

/// Full marks have a band of their own.
fn bands(marks: &[f64], points: f64) -> impl Iterator<Item = (String, usize)> {
    (0..=BANDS).rev().map(move |band| {
        let name = match band * 100 / BANDS {
            100 => "100%".to_owned(),
            from => format!("{from}% to under {}%", from + 100 / BANDS),
        };
        let is_in = |&&mark: &&f64| (mark * BANDS as f64 / points + 1e-9) as usize == band;
        (name, marks.iter().filter(is_in).count())
    })
}

/// A bar for each count, as a share of `whole`.
fn plot(bars: impl Iterator<Item = (String, usize)>, whole: usize) -> Markup {
    html! {
        table.plot {
            @for (name, part) in bars {
                @let percent = format!("{:.0}%", 100.0 * part as f64 / whole.max(1) as f64);
                tr {
                    th scope="row" { (prose(&name)) }
                    td.track { div { div style={ "width:" (percent) } {} } }
                    td { (part) " (" (percent) ")" }
                }
            }
        }
    }
}

fn link(student: &Student) -> Markup {
    html! { a href={ (STUDENTS) "/" (student.folder) "/" (PAGE) } { (student.name) } }
}

fn example(mistake: &Mistake) -> Markup {
    let (student, Marked { submission, marks, explanation }) = mistake.students[0];
    html! {
        h3 { (prose(&mistake.title)) }
        p { "For example, " (link(student)) ":" }
        @if let Some(error) = marks.errors.first() { pre { (error.to_string()) } }
        @if let Some(fix) = &explanation.fix {
            (patch(&Fix::new(&submission.program, fix).patch))
        } @else if let Some(spot) = explanation.spots.first() {
            @for file in submission.own_files().filter(|file| file.path == spot.place.file) {
                (listing(file, |line| line.abs_diff(spot.place.line) <= LINES_AROUND, |line| line == spot.place.line))
            }
            p { (hint(spot)) }
        }
        details {
            summary { (count(mistake.students.len(), "student")) }
            ul { @for (student, _) in &mistake.students { li { (link(student)) } } }
        }
    }
}
