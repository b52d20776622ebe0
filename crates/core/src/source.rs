//! Source files, kept as bytes, and places in them.

use std::ops::Range;

use bstr::{BString, ByteSlice};
use serde::{Deserialize, Serialize};

/// The byte order mark that some editors put before UTF-8.
pub const BOM: &[u8] = b"\xEF\xBB\xBF";

pub fn without_bom(text: &[u8]) -> &[u8] {
    text.strip_prefix(BOM).unwrap_or(text)
}

/// A range of bytes in one file of a [`Program`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Span {
    /// An index into [`Program::files`].
    pub file: u32,
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn new(file: u32, bytes: Range<usize>) -> Self {
        Self { file, start: bytes.start as u32, end: bytes.end as u32 }
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    pub fn contains(self, other: Span) -> bool {
        self.file == other.file && self.start <= other.start && other.end <= self.end
    }

    /// The empty span where this one starts.
    pub fn before(self) -> Self {
        Self { end: self.start, ..self }
    }

    /// The empty span where this one ends.
    pub fn after(self) -> Self {
        Self { start: self.end, ..self }
    }

    pub fn to(self, last: Span) -> Self {
        Self { end: last.end, ..self }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SourceFile {
    /// The path as the user would write it; reports and patches show this.
    pub path: String,
    pub text: BString,
}

impl SourceFile {
    /// The last part of its path.
    pub fn name(&self) -> &str {
        self.path.rsplit('/').next().unwrap_or_default()
    }

    /// The line end that new lines of this file should use.
    pub fn line_end(&self) -> &'static str {
        match self.text.find_byte(b'\n') {
            Some(at) if self.text[..at].ends_with(b"\r") => "\r\n",
            _ => "\n",
        }
    }
}

/// The file that the user named, then the local files that it draws in.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Program {
    pub files: Vec<SourceFile>,
}

impl Program {
    pub fn single(path: &str, text: impl Into<BString>) -> Self {
        Self { files: vec![SourceFile { path: path.to_owned(), text: text.into() }] }
    }

    /// The bytes of all its files.
    pub fn size(&self) -> usize {
        self.files.iter().map(|file| file.text.len()).sum()
    }

    pub fn file(&self, span: Span) -> &SourceFile {
        &self.files[span.file as usize]
    }

    pub fn text(&self, span: Span) -> &[u8] {
        &self.file(span).text[span.range()]
    }
}

/// One line of one file. Lines count from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Line {
    pub file: u32,
    pub number: u32,
}

/// Turns byte offsets into lines and back.
#[derive(Clone, Debug)]
pub struct LineIndex {
    /// For each file, where each line starts, then the file's length.
    starts: Vec<Vec<u32>>,
}

impl LineIndex {
    pub fn new(program: &Program) -> Self {
        let starts = |file: &SourceFile| {
            let later = file.text.find_iter("\n").map(|at| at + 1).filter(|&at| at < file.text.len());
            [0].into_iter().chain(later).chain([file.text.len()]).map(|at| at as u32).collect()
        };
        Self { starts: program.files.iter().map(starts).collect() }
    }

    /// The line on which `span` starts.
    pub fn line(&self, span: Span) -> Line {
        let starts = &self.starts[span.file as usize];
        let number = starts[..starts.len() - 1].partition_point(|&start| start <= span.start);
        Line { file: span.file, number: number as u32 }
    }

    /// Every line that `span` touches.
    pub fn lines(&self, span: Span) -> impl Iterator<Item = Line> + use<> {
        let last = self.line(Span { start: span.end.saturating_sub(1).max(span.start), ..span });
        (self.line(span).number..=last.number).map(move |number| Line { number, ..last })
    }

    pub fn count(&self, file: u32) -> u32 {
        self.starts[file as usize].len() as u32 - 1
    }

    /// The bytes of `line`, with its line end. A line past the end of the file stands for the last.
    pub fn span(&self, line: Line) -> Span {
        let starts = &self.starts[line.file as usize];
        let number = line.number.clamp(1, self.count(line.file)) as usize;
        Span { file: line.file, start: starts[number - 1], end: starts[number] }
    }

    /// The bytes of `line` without the white space around them.
    pub fn code(&self, program: &Program, line: Line) -> Span {
        let whole = self.span(line);
        let text = program.text(whole).trim_ascii_end();
        let end = whole.start + text.len() as u32;
        Span { start: end - text.trim_ascii_start().len() as u32, end, ..whole }
    }

    /// The column, in characters from 1, at which `span` starts.
    pub fn column(&self, program: &Program, span: Span) -> u32 {
        let before = program.text(Span { end: span.start, ..self.span(self.line(span)) });
        without_bom(before).chars().count() as u32 + 1
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn offsets_become_lines_and_character_columns() {
        let program = Program::single("a", "\u{feff}ab\r\né x\n");
        let index = LineIndex::new(&program);
        let place = |at| {
            let span = Span::new(0, at..at);
            (index.line(span).number, index.column(&program, span))
        };
        assert_eq!([place(4), place(7), place(10)], [(1, 2), (2, 1), (2, 3)]);
        assert_eq!(index.count(0), 2);
        assert_eq!(index.lines(Span::new(0, 0..7)).count(), 1);
    }
}
