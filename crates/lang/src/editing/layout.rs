//! The lines and indentation around a piece of text.

use bstr::{BString, ByteSlice};
use faultlens_core::{Program, Span};

#[derive(Clone, Copy)]
pub struct Layout<'p>(pub &'p Program);

impl<'p> Layout<'p> {
    /// The text of its line before `span`.
    pub fn lead(self, span: Span) -> &'p [u8] {
        let before = &self.0.file(span).text[..span.start as usize];
        &before[before.rfind_byte(b'\n').map_or(0, |at| at + 1)..]
    }

    pub fn trail(self, span: Span) -> &'p [u8] {
        self.0.file(span).text[span.end as usize..].lines_with_terminator().next().unwrap_or_default()
    }

    pub fn starts_line(self, span: Span) -> bool {
        self.lead(span).trim_ascii().is_empty()
    }

    pub fn new_line_like(self, span: Span) -> BString {
        let lead = self.lead(span);
        cat![self.0.file(span).line_end(), lead[..lead.len() - lead.trim_ascii_start().len()]]
    }

    /// What goes between `span` and a statement beside it.
    pub fn separator(self, span: Span) -> BString {
        if self.starts_line(span) { self.new_line_like(span) } else { " ".into() }
    }
}
