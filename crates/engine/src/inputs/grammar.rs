//! The layout that a suite's inputs share: which lines there are, and which numbers count what.

use super::parser::{Line, Parsed, Parser, lines};

/// Longer runs of lines or words are taken for lists, even if every input has as many.
pub const MOST_FIXED: usize = 8;
/// The most blocks in one of an input's several cases.
const MOST_IN_A_CASE: usize = 5;

/// What a line of any number of words counts against a layout.
const VAGUE: usize = 8;

/// A place in the grammar: a row's number, and a word of its head or else [`TAIL`].
pub type Slot = (usize, usize);
pub const TAIL: usize = usize::MAX;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Times {
    /// The value that a slot last had, less the second number.
    Counted(Slot, usize),
    Any,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Block {
    /// `letters` is for a lone word whose length is given earlier.
    Row {
        id: usize,
        head: usize,
        tail: Option<Times>,
        letters: Option<Slot>,
    },
    Repeat(Times, Vec<Block>),
}

#[derive(Clone, Debug)]
pub struct Grammar(Vec<Block>);

impl Grammar {
    /// Long inputs are often cut short, as judges show them. So if no counts fit all, the shortest decide.
    pub fn of(texts: &[&[u8]]) -> Self {
        let (whole, mut shortest) = (Self::fitting(texts), texts.to_vec());
        shortest.sort_by_key(|text| text.len());
        let has_counts = |grammar: &Self, text: &[u8]| {
            grammar.parse(text).is_some_and(|parsed| parsed.lists.iter().any(|list| list.counter.is_some()))
        };
        if vagueness(&whole.0) < VAGUE {
            return whole;
        }
        let counts = std::iter::successors(Some(texts.len() / 2), |count| Some(count / 2));
        let mut partial =
            counts.take_while(|&count| count >= 3).map(|count| Self::fitting(&shortest[..count]));
        partial.find(|it| vagueness(&it.0) < VAGUE && has_counts(it, shortest[0])).unwrap_or(whole)
    }

    /// The simplest of a few usual layouts that fits all of `texts`. The last resort fits any text.
    fn fitting(texts: &[&[u8]]) -> Self {
        let lines: Vec<Vec<Line>> = texts.iter().map(|text| lines(text)).collect();
        let start: Vec<Parser> =
            texts.iter().zip(&lines).map(|(text, lines)| Parser::new(text, lines)).collect();
        let flat = follow(start.clone(), 0);
        let prefixes = |blocks: &[Block]| -> Vec<Vec<Block>> {
            (1..=blocks.len().min(MOST_IN_A_CASE)).map(|length| blocks[..length].to_vec()).collect()
        };
        let mut choices = vec![flat.clone()];
        let count = Block::Row { id: 0, head: 1, tail: None, letters: None };
        if let Some(rest) = advanced(&start, &count) {
            let cases = |case| vec![count.clone(), Block::Repeat(Times::Counted((0, 0), 0), case)];
            let forgetful = rest.into_iter().map(Parser::forgetful);
            choices.extend(prefixes(&follow(forgetful.collect(), 1)).into_iter().map(cases));
        }
        let is_open = lines.iter().any(|own| own.len() != lines[0].len() || own.len() > MOST_FIXED);
        let any_line = |id| vec![Block::Row { id, head: 0, tail: Some(Times::Any), letters: None }];
        if is_open {
            choices.extend(prefixes(&flat).into_iter().map(|case| vec![Block::Repeat(Times::Any, case)]));
            for head in prefixes(&flat) {
                let like_next = flat.get(head.len()).map(|next| vec![next.clone()]);
                let with = |case| [&head[..], &[Block::Repeat(Times::Any, case)]].concat();
                choices.extend(like_next.map(with));
            }
        }
        choices.push(vec![Block::Repeat(Times::Any, any_line(0))]);
        let fitting =
            choices.into_iter().map(Self).filter(|it| texts.iter().all(|text| it.parse(text).is_some()));
        fitting.min_by_key(|grammar| vagueness(&grammar.0)).expect("the last choice fits any text")
    }

    pub fn parse(&self, text: &[u8]) -> Option<Parsed> {
        let lines = lines(text);
        let mut parser = Parser::new(text, &lines);
        self.0.iter().try_for_each(|block| parser.block(block))?;
        parser.finish()
    }
}

fn vagueness(blocks: &[Block]) -> usize {
    let of = |block: &Block| match block {
        Block::Row { tail: Some(Times::Any), .. } => VAGUE,
        Block::Row { .. } => 1,
        Block::Repeat(Times::Any, inner) => 3 + vagueness(inner),
        Block::Repeat(_, inner) => vagueness(inner),
    };
    blocks.iter().map(of).sum()
}

fn advanced<'a>(parsers: &[Parser<'a>], block: &Block) -> Option<Vec<Parser<'a>>> {
    parsers.iter().cloned().map(|mut parser| parser.block(block).map(|()| parser)).collect()
}

/// Block by block, the most telling one that fits every input, for as long as all have lines left.
fn follow(mut parsers: Vec<Parser>, first_id: usize) -> Vec<Block> {
    let (mut blocks, mut counters) = (Vec::new(), Vec::<Slot>::new());
    for id in first_id..first_id + MOST_FIXED {
        let widths: Vec<usize> = parsers.iter().filter_map(Parser::next_width).collect();
        let Some(&width) = widths.iter().min() else { break };
        // A number that is 1 in every input counts nothing.
        let exceeds =
            |slot, least| parsers.iter().any(|parser| parser.count(slot).is_some_and(|(_, n)| n > least));
        counters.retain(|&slot| exceeds(slot, 1));
        let row = |head, tail, letters| Block::Row { id, head, tail, letters };
        let mut rows: Vec<Block> =
            counters.iter().map(|&slot| row(0, Some(Times::Counted(slot, 0)), None)).collect();
        rows.extend(counters.iter().map(|&slot| row(1, None, Some(slot))));
        if widths.iter().all(|&other| other == width) && width <= MOST_FIXED {
            rows.push(row(width, None, None));
        }
        rows.extend(
            [(1, 0), (2, 0), (2, 1)].map(|(head, at)| row(head, Some(Times::Counted((id, at), 0)), None)),
        );
        let mut choices = Vec::new();
        for less in [0, 1] {
            for &slot in counters.iter().filter(|&&slot| exceeds(slot, 1 + less)) {
                choices.extend(
                    rows.iter().map(|row| Block::Repeat(Times::Counted(slot, less), vec![row.clone()])),
                );
            }
        }
        choices.extend(rows.into_iter().chain([row(0, Some(Times::Any), None)]));
        let Some((block, rest)) =
            choices.into_iter().find_map(|block| advanced(&parsers, &block).map(|rest| (block, rest)))
        else {
            break;
        };
        if let Block::Row { head, .. } = block {
            counters.splice(..0, (0..head).map(|at| (id, at)));
        }
        blocks.push(block);
        parsers = rest;
    }
    blocks
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_are_tied_to_what_they_count() {
        let cases: [(&[&str], &str, &str); 8] = [
            (
                &[
                    "1\n7",
                    "2\n1 2\n3 4",
                    "2\n5 6\n7 8",
                    "9\n1 2 3 4 5 6 7 8 9\n1 2...",
                    "8\n11 22 33 44...",
                    "7\n1 2 3 4 5 6...",
                ],
                "1\n1",
                "2\n1\n1",
            ),
            (&["3\n5 1 2\n", "2\n7 7\n"], "1\n9", "2\n9"),
            (&["2 3\n#.#\n...\n", "1 2\n##\n"], "1 1\n#", "1 2\n#"),
            (&["3\n1 2\n2 3\n", "4\n1 2\n1 3\n1 4\n"], "2\n1 2", "2\n1 2\n1 2"),
            (&["2\n2\n1 5\n3\n4 4 4\n", "1\n4\n1 2 3 4\n"], "1\n1\n8", "2\n1\n8"),
            (&["3 1 2 3\n", "1 5\n"], "2 4 4", "2 4"),
            (&["6 3\n5 2\n", "1 3\n"], "1 1\n2 2\n3 3", "1 1\n2"),
            (&["4\n5\n6\n", "7\n8\n9\n"], "1\n1\n1", "1\n1"),
        ];
        for (given, good, bad) in cases {
            let grammar = Grammar::of(&given.iter().map(|text| text.as_bytes()).collect::<Vec<_>>());
            assert!(
                grammar.parse(good.as_bytes()).is_some() && grammar.parse(bad.as_bytes()).is_none(),
                "{grammar:?}"
            );
        }
    }
}
