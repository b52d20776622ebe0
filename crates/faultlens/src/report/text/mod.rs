//! The report for a terminal. It always has colours; printing drops them where they are not wanted.

mod change;
mod failure;
mod snippet;

use faultlens_core::{Diagnosis, Finding, Place, Severity};
use unicode_width::UnicodeWidthStr;

use super::remarks::{self, Kind, Remark};
use super::{Report, Sources, wording};
use crate::terminal::{BOLD, DIM, GREEN, RED, YELLOW, visible, visible_lines};

/// Later compile errors mostly follow from the first.
const MOST_REMARKS: usize = 5;
const MOST_ALTERNATIVES: usize = 3;
const MOST_FUNCTIONS: usize = 8;
const MOST_STEPS: usize = 8;

pub fn text(report: &Report) -> String {
    let diagnosis = report.diagnosis;
    let sources = Sources::new(report.program);
    let remarks = remarks::remarks(diagnosis);
    let shown = if diagnosis.faults.len() > 1 { remarks.len() } else { remarks.len().min(MOST_REMARKS) };

    let mut paragraphs = vec![headline(report)];
    paragraphs.extend(failure::failures(diagnosis));
    paragraphs.extend(remarks[..shown].iter().map(|remark| snippet::snippet(&sources, remark)));
    if shown < remarks.len() {
        paragraphs.push(format!("and {} more: mend these first, then try again", remarks.len() - shown));
    }
    paragraphs.extend(chain(diagnosis));
    if remarks.first().is_some_and(|remark| remark.kind == Kind::Fault) {
        paragraphs.extend(alternatives(diagnosis, &remarks));
        paragraphs.extend(functions(diagnosis));
    }
    paragraphs.extend(
        diagnosis.notes.iter().map(|note| format!("{YELLOW}note:{YELLOW:#} {}", visible_lines(note))),
    );
    paragraphs.extend(change::change(report));
    paragraphs.join("\n\n") + "\n"
}

fn headline(report: &Report) -> String {
    let diagnosis = report.diagnosis;
    let colour = if diagnosis.verdict.is_good() { GREEN } else { RED };
    // `check` takes many files, so each of its reports says which one it is about.
    let file = report.program.files.first().filter(|_| diagnosis.error_probability.is_some());
    let file = file.map_or(String::new(), |file| format!("{}: ", visible(&file.path)));
    let (verdict, outcome) = (wording::verdict(diagnosis.verdict), wording::outcome(diagnosis));
    format!("{file}{colour}{verdict}:{colour:#} {BOLD}{outcome}{BOLD:#}")
}

fn location(place: &Place) -> String {
    format!("{}:{}", visible(&place.file), place.line)
}

fn pad(text: &str, width: usize) -> String {
    format!("{text}{}", " ".repeat(width.saturating_sub(text.width())))
}

/// Places and what happened there, one a line. A long list keeps both of its ends.
fn steps(steps: &[Finding]) -> Vec<String> {
    let width = steps.iter().map(|step| location(&step.place).width()).max().unwrap_or(0);
    let line = |step: &Finding| format!("{}  {}", pad(&location(&step.place), width), visible(&step.message));
    let mut lines: Vec<String> = steps.iter().map(line).collect();
    if lines.len() > MOST_STEPS {
        let left_out = MOST_STEPS - 3..lines.len() - 2;
        let gap = format!("{DIM}... {} more{DIM:#}", left_out.len());
        lines.splice(left_out, [gap]);
    }
    lines
}

fn chain(diagnosis: &Diagnosis) -> Option<String> {
    let (test, failure) =
        remarks::main_failure(diagnosis).filter(|(_, failure)| !failure.chain.is_empty())?;
    let title = format!("{BOLD}how {} went wrong,{BOLD:#} from the end backwards:", failure::name(test));
    Some(format!("{title}\n  {}", steps(&failure.chain).join("\n  ")))
}

fn alternatives(diagnosis: &Diagnosis, told: &[Remark]) -> Option<String> {
    let least = if diagnosis.calibrated { 0.01 } else { f64::MIN_POSITIVE };
    let others: Vec<String> = diagnosis
        .ranking
        .iter()
        .filter(|suspect| !told.iter().any(|remark| remarks::same_line(remark.place, &suspect.place)))
        .filter(|suspect| suspect.score >= least)
        .take(MOST_ALTERNATIVES)
        .map(|suspect| format!("{} ({})", location(&suspect.place), wording::score(diagnosis, suspect.score)))
        .collect();
    (!others.is_empty()).then(|| format!("also possible: {}", others.join(", ")))
}

/// The worst functions first.
fn functions(diagnosis: &Diagnosis) -> Option<String> {
    let mut functions: Vec<_> = diagnosis.functions.iter().collect();
    if functions.len() < 2 {
        return None;
    }
    functions.sort_by(|one, other| one.quality.total_cmp(&other.quality));
    let left_out = functions.len().saturating_sub(MOST_FUNCTIONS);
    functions.truncate(MOST_FUNCTIONS);
    let width =
        functions.iter().map(|function| visible(&function.name).width()).fold("function".len(), usize::max);
    let mut lines =
        vec![format!("{BOLD}{}  red  orange  green  quality  look at{BOLD:#}", pad("function", width))];
    for function in functions {
        let (red, orange, green) = (function.red, function.orange, function.green);
        let mut line = format!("{}  {red:3}  {orange:6}  {green:5}", pad(&visible(&function.name), width));
        line += &format!("  {:>7}", wording::percent(function.quality));
        if red + orange > 0 || Severity::of_chance(1.0 - function.quality) != Severity::Green {
            line += &format!("  {}:{}", visible(&function.place.file), function.most_suspicious_line);
        }
        lines.push(line);
    }
    if left_out > 0 {
        lines.push(format!("{DIM}... {left_out} more{DIM:#}"));
    }
    Some(lines.join("\n"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::report::samples;

    #[test]
    fn every_sample_reads_as_its_snapshot() {
        for (name, program, diagnosis) in samples::all() {
            let command = Some("faultlens fix sum.c --write");
            let styled = text(&Report { fix_command: command, ..Report::new(&program, &diagnosis) });
            assert!(!styled.contains("\x1b[2J"), "{name} lets the user's escape code through");
            insta::assert_snapshot!(name, anstream::adapter::strip_str(&styled).to_string());
        }
    }
}
