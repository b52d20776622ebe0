//! Finds the text that a place in a diagnosis stands for.

use bstr::ByteSlice;
use faultlens_core::{Line, LineIndex, Program, without_bom};

pub struct Sources<'a> {
    program: &'a Program,
    index: LineIndex,
}

impl<'a> Sources<'a> {
    pub fn new(program: &'a Program) -> Self {
        Self { program, index: LineIndex::new(program) }
    }

    /// A line as columns count it: without its line end or a byte order mark.
    pub fn line(&self, file: &str, number: u32) -> Option<&'a [u8]> {
        let file = self.program.files.iter().position(|source| source.path == file)? as u32;
        let line = self.program.text(self.index.span(Line { file, number }));
        Some(without_bom(line).lines().next().unwrap_or_default())
    }
}

/// A file as the web editor holds it. Lines and columns count the same in both.
pub fn displayed(text: &[u8]) -> String {
    without_bom(text).to_str_lossy().replace("\r\n", "\n")
}
