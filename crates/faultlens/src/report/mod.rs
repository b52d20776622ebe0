//! A diagnosis in each output format. Every renderer is a pure function.

pub mod html;
pub mod remarks;
#[cfg(test)]
mod samples;
pub mod sarif;
mod sources;
mod text;
pub mod wording;

use anyhow::Result;
use faultlens_core::{Diagnosis, Program};
pub use sources::{Sources, displayed};
pub use text::text;

use crate::terminal;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    Text,
    Json,
    Sarif,
    Html,
}

/// A diagnosis, with the program that it is about.
#[derive(Clone, Copy)]
pub struct Report<'a> {
    pub program: &'a Program,
    pub diagnosis: &'a Diagnosis,
    /// The command that applies the fix.
    pub fix_command: Option<&'a str>,
}

impl<'a> Report<'a> {
    pub fn new(program: &'a Program, diagnosis: &'a Diagnosis) -> Self {
        Self { program, diagnosis, fix_command: None }
    }
}

/// Prints reports on standard output. JSON takes one line a report.
pub fn print(format: Format, reports: &[Report]) -> Result<()> {
    let json_line = |report: &Report| serde_json::to_string(report.diagnosis).map(|json| json + "\n");
    let document = match format {
        Format::Text => {
            return terminal::print_styled(&reports.iter().map(text).collect::<Vec<_>>().join("\n"));
        }
        Format::Json => reports.iter().map(json_line).collect::<Result<String, _>>()?,
        Format::Sarif => format!("{:#}\n", sarif::log(reports)),
        Format::Html => match reports {
            [report] => html::html(report),
            _ => anyhow::bail!("an HTML report shows one program: name one file, or choose another format"),
        },
    };
    terminal::print_bytes(document.as_bytes())
}
