//! The fix, or the best change short of one, as numbered lines taken out and put in.

use bstr::ByteSlice;
use faultlens_core::{Fix, Program, without_bom};
use similar::{ChangeTag, TextDiff};

use crate::report::{Report, wording};
use crate::terminal::{BOLD, DIM, GREEN, RED, YELLOW, visible};

pub fn change(report: &Report) -> Option<String> {
    let diagnosis = report.diagnosis;
    if let Some(fix) = &diagnosis.fix {
        let result = wording::fix_result(diagnosis);
        let mut text =
            format!("{GREEN}fix:{GREEN:#} with this change, {result}{}", lines(report.program, fix));
        if let Some(command) = report.fix_command {
            text += &format!("\n\nrun `{BOLD}{}{BOLD:#}` to apply the change", visible(command));
        }
        return Some(text);
    }
    let partial = diagnosis.partial_fix.as_ref()?;
    let (message, lines) = (visible(&partial.message), lines(report.program, &partial.edit));
    Some(format!("{YELLOW}no full fix found,{YELLOW:#} but this change helps: {message}{lines}"))
}

/// Each line starts with a line break. Only the lines that are in the file now have numbers.
fn lines(program: &Program, fix: &Fix) -> String {
    let mut text = String::new();
    let edited = program.edited(&fix.replacements);
    for (old, new) in program.files.iter().zip(&edited.files).filter(|(old, new)| old.text != new.text) {
        if program.files.len() > 1 {
            text += &format!("\n  in {}", visible(&old.path));
        }
        let [old, new] = [old, new].map(|file| without_bom(&file.text).lines().collect::<Vec<_>>());
        let width = old.len().to_string().len() + 2;
        let diff = TextDiff::from_slices(&old, &new);
        for (index, hunk) in diff.unified_diff().context_radius(1).iter_hunks().enumerate() {
            if index > 0 {
                text += &format!("\n{DIM}{:>width$}{DIM:#}", "...");
            }
            for change in hunk.iter_changes() {
                let number = change.old_index().map_or(String::new(), |index| (index + 1).to_string());
                let (sign, style) = match change.tag() {
                    ChangeTag::Equal => ('|', DIM),
                    ChangeTag::Delete => ('-', RED),
                    ChangeTag::Insert => ('+', GREEN),
                };
                let line =
                    format!("{number:>width$} {sign} {}", visible(change.value()).replace('\t', "    "));
                text += &format!("\n{style}{}{style:#}", line.trim_end());
            }
        }
    }
    text
}
