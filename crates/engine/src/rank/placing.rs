//! Where a ranking puts the faulty lines. Equal scores count as a random order.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use bstr::ByteSlice;
use faultlens_core::{Line, Program};

/// Around one faulty line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Tie {
    above: usize,
    size: usize,
    faulty: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Placing {
    first: Tie,
    last: Tie,
    /// The lines that hold more than braces, in the first file and in the ranked ones of its kind.
    pub code_lines: usize,
}

impl Placing {
    /// Lines of code that `ranking` leaves out tie for last place, and with no ranking the fault is
    /// found last. `faulty` is not empty.
    pub fn new(program: &Program, ranking: &[(Line, f64)], faulty: &BTreeSet<Line>) -> Self {
        let ending = |file: u32| Path::new(&program.files[file as usize].path).extension();
        let named = ranking.iter().map(|(line, _)| line).chain(faulty).map(|line| line.file);
        let files: BTreeSet<u32> = named.chain([0]).collect();
        let mut code: Vec<Line> = Vec::new();
        for file in files.into_iter().filter(|&file| ending(file) == ending(0)) {
            let rows = program.files[file as usize].text.split_str("\n").zip(1..);
            let rows = rows.filter(|(row, _)| row.iter().any(|byte| !b" \t\r{}".contains(byte)));
            code.extend(rows.map(|(_, number)| Line { file, number }));
        }
        let mut scores: BTreeMap<Line, f64> =
            code.iter().chain(faulty).map(|&line| (line, f64::NEG_INFINITY)).collect();
        scores.extend(ranking.iter().copied());
        let tie = |pick: fn(f64, f64) -> f64| {
            let score = faulty.iter().map(|line| scores[line]).reduce(pick).unwrap_or(f64::NEG_INFINITY);
            Tie {
                above: scores.values().filter(|&&other| other > score).count(),
                size: scores.values().filter(|&&other| other == score).count(),
                faulty: faulty.iter().filter(|line| scores[line] == score).count(),
            }
        };
        if ranking.is_empty() {
            let end = Tie { above: code.len().saturating_sub(1), size: 1, faulty: 1 };
            return Self { first: end, last: end, code_lines: code.len() };
        }
        Self { first: tie(f64::max), last: tie(f64::min), code_lines: code.len() }
    }

    /// The chance that a faulty line is among the first `count`.
    pub fn within(&self, count: usize) -> f64 {
        let Tie { above, size, faulty } = self.first;
        let drawn = 0..count.saturating_sub(above).min(size);
        1.0 - drawn.map(|n| (size - faulty).saturating_sub(n) as f64 / (size - n) as f64).product::<f64>()
    }

    /// How many lines one expects to read, up to and including the first faulty one.
    pub fn examined(&self) -> f64 {
        let Tie { above, size, faulty } = self.first;
        above as f64 + (size + 1) as f64 / (faulty + 1) as f64
    }

    /// The same, up to the last faulty one.
    pub fn examined_to_last(&self) -> f64 {
        let Tie { above, size, faulty } = self.last;
        above as f64 + (faulty * (size + 1)) as f64 / (faulty + 1) as f64
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ties_count_as_a_random_order_and_unranked_lines_come_last() {
        let (program, line) =
            (Program::single("a", "a\nb\nc\nd\n }\r\ne\nf\n"), |number| Line { file: 0, number });
        let ranking = [(line(1), 0.9), (line(2), 0.5), (line(3), 0.5), (line(4), 0.5)];
        let placing = Placing::new(&program, &ranking, &[line(3), line(7)].into());
        assert_eq!((placing.examined(), placing.examined_to_last(), placing.code_lines), (3.0, 5.5, 6));
        assert_eq!(
            [1, 2, 3, 4, 9].map(|count| (3.0 * placing.within(count)).round()),
            [0.0, 1.0, 2.0, 3.0, 3.0]
        );
    }
}
