//! Puts new text around pieces of a program, and remembers where it went.

use std::cmp::Reverse;

use bstr::BString;
use faultlens_core::{Program, SourceFile, Span};

use crate::Probed;

/// New text, in stretches that may each belong to a probe or an edit.
#[derive(Clone, Debug, Default)]
pub struct Thread(Vec<(BString, Option<usize>)>);

impl Thread {
    pub fn plain(text: impl Into<BString>) -> Self {
        Self(vec![(text.into(), None)])
    }

    pub fn of(part: usize, text: impl Into<BString>) -> Self {
        Self(vec![(text.into(), Some(part))])
    }

    pub fn then(mut self, next: Thread) -> Self {
        self.0.extend(next.0);
        self
    }
}

impl FromIterator<Thread> for Thread {
    fn from_iter<I: IntoIterator<Item = Thread>>(threads: I) -> Self {
        Self(threads.into_iter().flat_map(|thread| thread.0).collect())
    }
}

#[derive(Default)]
pub struct Weave {
    wraps: Vec<(Span, Thread, Thread)>,
}

impl Weave {
    /// Spans must nest or lie apart. Of two around the same span, the earlier is the outer.
    pub fn wrap(&mut self, span: Span, before: Thread, after: Thread) {
        self.wraps.push((span, before, after));
    }

    /// Puts text after all that ends at the start of `span`, and before all that begins there.
    pub fn insert(&mut self, span: Span, text: Thread) {
        self.wrap(span.before(), text, Thread::default());
    }

    pub fn finish(self, program: &Program) -> Probed {
        let mut insertions = Vec::new();
        for (order, (span, before, after)) in (0i64..).zip(self.wraps) {
            if span.start == span.end {
                insertions.push(((span.file, span.start, 1, Reverse(0), order), before.then(after)));
            } else {
                insertions.push(((span.file, span.start, 2, Reverse(span.end), order), before));
                insertions.push(((span.file, span.end, 0, Reverse(span.start), -order), after));
            }
        }
        insertions.sort_by_key(|(key, _)| *key);
        let (mut insertions, mut parts) = (insertions.into_iter().peekable(), Vec::new());
        let weave = |(file, number): (&SourceFile, u32)| {
            let (mut text, mut copied) = (BString::default(), 0);
            while let Some(((_, at, ..), thread)) = insertions.next_if(|(key, _)| key.0 == number) {
                text.extend_from_slice(&file.text[copied..at as usize]);
                copied = at as usize;
                for (stretch, part) in thread.0 {
                    parts
                        .extend(part.map(|p| (Span::new(number, text.len()..text.len() + stretch.len()), p)));
                    text.extend_from_slice(&stretch);
                }
            }
            text.extend_from_slice(&file.text[copied..]);
            SourceFile { path: file.path.clone(), text }
        };
        let files = program.files.iter().zip(0..).map(weave).collect();
        Probed { program: Program { files }, parts }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wraps_that_touch_nest_properly() {
        let mut weave = Weave::default();
        for (range, before, after) in [(0..1, "(", ")"), (1..2, "<", ">"), (0..2, "[", "]"), (0..1, "{", "}")]
        {
            weave.wrap(Span::new(0, range), Thread::plain(before), Thread::plain(after));
        }
        weave.insert(Span::new(0, 1..2), Thread::of(7, "+"));
        let probed = weave.finish(&Program::single("a", "ab"));
        assert_eq!(probed.program.files[0].text, "[({a})+<b>]");
        assert_eq!(probed.parts, [(Span::new(0, 6..7), 7)]);
    }
}
