//! Reads one input by the blocks of a grammar, into words and lists.

use std::ops::Range;

use bstr::ByteSlice;

use super::grammar::{Block, MOST_FIXED, Slot, TAIL, Times};

#[derive(Clone, Debug)]
pub struct Word {
    pub slot: Slot,
    pub at: Range<usize>,
}

#[derive(Clone, Debug)]
pub struct List {
    /// The same for lists that play one part.
    pub role: (usize, &'static str),
    /// The word that says how long it is.
    pub counter: Option<usize>,
    pub items: Vec<Range<usize>>,
}

#[derive(Clone, Debug, Default)]
pub struct Parsed {
    pub words: Vec<Word>,
    pub lists: Vec<List>,
}

impl List {
    pub fn separator(&self) -> &'static str {
        self.role.1
    }
}

#[derive(Clone)]
pub struct Parser<'a> {
    text: &'a [u8],
    lines: &'a [Line],
    next: usize,
    parsed: Parsed,
}

pub struct Line {
    at: Range<usize>,
    words: Vec<Range<usize>>,
}

pub fn lines(text: &[u8]) -> Vec<Line> {
    let range = |part: &[u8]| {
        let start = part.as_ptr().addr() - text.as_ptr().addr();
        start..start + part.len()
    };
    let words =
        |line: &[u8]| line.split(u8::is_ascii_whitespace).filter(|w| !w.is_empty()).map(range).collect();
    text.trim_ascii_end().lines().map(|line| Line { at: range(line), words: words(line) }).collect()
}

impl<'a> Parser<'a> {
    pub fn new(text: &'a [u8], lines: &'a [Line]) -> Self {
        Self { text, lines, next: 0, parsed: Parsed::default() }
    }

    /// The same place in the text, with no word read so far.
    pub fn forgetful(self) -> Self {
        Self { parsed: Parsed::default(), ..self }
    }

    /// How many words the next line has, if there is one.
    pub fn next_width(&self) -> Option<usize> {
        Some(self.lines.get(self.next)?.words.len())
    }

    /// `None` if lines are left.
    pub fn finish(self) -> Option<Parsed> {
        (self.next == self.lines.len()).then_some(self.parsed)
    }

    /// The latest word in `slot`, and its value.
    pub fn count(&self, slot: Slot) -> Option<(usize, usize)> {
        let index = self.parsed.words.iter().rposition(|word| word.slot == slot)?;
        Some((index, self.text[self.parsed.words[index].at.clone()].to_str().ok()?.parse().ok()?))
    }

    /// The word that counts, and the count, where there is one.
    fn times(&self, times: Times) -> Option<Option<(usize, usize)>> {
        let Times::Counted(slot, less) = times else { return Some(None) };
        let (word, count) = self.count(slot)?;
        Some(Some((word, count.checked_sub(less)?)))
    }

    fn note(
        &mut self,
        role: (usize, &'static str),
        count: Option<(usize, usize)>,
        items: Vec<Range<usize>>,
    ) -> Option<()> {
        let fits = count.is_none_or(|(_, count)| count == items.len());
        fits.then(|| self.parsed.lists.push(List { role, counter: count.map(|(word, _)| word), items }))
    }

    pub fn block(&mut self, block: &Block) -> Option<()> {
        match *block {
            Block::Row { id, head, tail, letters } => {
                let words = &self.lines.get(self.next)?.words;
                self.next += 1;
                let rest = words.get(head..).filter(|rest| tail.is_some() || rest.is_empty())?;
                let slot = |at| (id, if at < head { at } else { TAIL });
                self.parsed.words.extend(
                    words.iter().zip(0..).map(|(word, at)| Word { slot: slot(at), at: word.clone() }),
                );
                if let Some(slot) = letters {
                    self.note(
                        (id, ""),
                        Some(self.count(slot)?),
                        words[0].clone().map(|at| at..at + 1).collect(),
                    )?;
                }
                tail.map_or(Some(()), |times| self.note((id, " "), self.times(times)?, rest.to_vec()))
            }
            Block::Repeat(times, ref inner) => {
                let (count, mut items) = (self.times(times)?, Vec::new());
                while self.next < self.lines.len() && count.is_none_or(|(_, count)| items.len() < count) {
                    let first = self.next;
                    inner.iter().try_for_each(|block| self.block(block))?;
                    items.push(self.lines[first].at.start..self.lines.get(self.next.checked_sub(1)?)?.at.end);
                    if self.next == first {
                        return None;
                    }
                }
                self.note((first_row(inner) + MOST_FIXED * 2 * inner.len(), "\n"), count, items)
            }
        }
    }
}

fn first_row(blocks: &[Block]) -> usize {
    match &blocks[0] {
        Block::Row { id, .. } => *id,
        Block::Repeat(_, inner) => first_row(inner),
    }
}
