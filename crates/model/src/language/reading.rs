//! Scores sequences of any length, many at once.

use std::ops::Range;

use rayon::prelude::*;

use super::LanguageModel;
use super::network::{Ask, Questions, Scratch};
use crate::recurrent::WordId;

/// A longer sequence is read in overlapping pieces, side by side, in bounded memory.
pub(super) const PIECE: usize = 768;
/// The context that a piece has on each side of the part that it answers for.
const MARGIN: usize = 48;
const PIECES_AT_ONCE: usize = 12;

/// A model's answers about a sequence of `n` words. Those not asked for are empty.
#[derive(Clone, Debug, PartialEq)]
pub struct Reading<T> {
    /// `n + 1` answers: each word, then the end, given the words before.
    pub next: Vec<T>,
    /// `n` answers: each word, given both sides. Empty if the model reads one way.
    pub words: Vec<T>,
    /// `n + 1` answers: what belongs before each word, and at the end. Empty if the model reads one way.
    pub gaps: Vec<T>,
}

impl<T> Default for Reading<T> {
    fn default() -> Self {
        Self { next: Vec::new(), words: Vec::new(), gaps: Vec::new() }
    }
}

struct Piece {
    sequence: usize,
    read: Range<usize>,
    /// The indices that it answers for; the last piece also answers for the end.
    kept: Range<usize>,
}

fn pieces(sequence: usize, length: usize) -> impl Iterator<Item = Piece> {
    let count = if length <= PIECE { 1 } else { length.div_ceil(PIECE - 2 * MARGIN) };
    (0..count).map(move |number| {
        let kept = (length + 1) * number / count..(length + 1) * (number + 1) / count;
        Piece { sequence, read: kept.start.saturating_sub(MARGIN)..(kept.end + MARGIN).min(length), kept }
    })
}

impl LanguageModel {
    /// Reads each sequence. `summarize` gets the word that a place has and the chance of every word there.
    pub fn read<T: Send>(
        &self,
        sequences: &[&[WordId]],
        asked: Questions,
        summarize: impl Fn(WordId, &[f32]) -> T + Sync,
    ) -> Vec<Reading<T>> {
        let tables = self.tables.get_or_init(|| self.network.input_tables(&self.weights));
        let pieces: Vec<Piece> = sequences
            .iter()
            .enumerate()
            .flat_map(|(sequence, words)| pieces(sequence, words.len()))
            .collect();
        let read_group = |scratch: &mut Scratch, group: &[Piece]| {
            let batch: Vec<_> =
                group.iter().map(|piece| &sequences[piece.sequence][piece.read.clone()]).collect();
            let mut readings: Vec<Reading<T>> = group.iter().map(|_| Reading::default()).collect();
            self.network.predict(&self.weights, tables, &batch, asked, scratch, |question, chances| {
                let (piece, reading) = (&group[question.sequence], &mut readings[question.sequence]);
                if piece.kept.contains(&(piece.read.start + question.index)) {
                    let answers = match question.ask {
                        Ask::Next => &mut reading.next,
                        Ask::Word => &mut reading.words,
                        Ask::Gap => &mut reading.gaps,
                    };
                    answers.push(summarize(question.actual, chances));
                }
            });
            readings
        };
        // A small job is not worth starting threads for.
        let groups: Vec<Vec<Reading<T>>> = if pieces.len() <= PIECES_AT_ONCE {
            vec![read_group(&mut Scratch::default(), &pieces)]
        } else {
            pieces.par_chunks(PIECES_AT_ONCE).map_init(Scratch::default, read_group).collect()
        };
        let mut readings: Vec<Reading<T>> = sequences.iter().map(|_| Reading::default()).collect();
        for (piece, part) in pieces.iter().zip(groups.into_iter().flatten()) {
            let whole = &mut readings[piece.sequence];
            whole.next.extend(part.next);
            whole.words.extend(part.words);
            whole.gaps.extend(part.gaps);
        }
        readings
    }

    /// How surprising each word and gap is, in nats.
    pub fn surprises(&self, sequences: &[&[WordId]], asked: Questions) -> Vec<Reading<f32>> {
        self.read(sequences, asked, |actual, chances| -chances[usize::from(actual)].ln())
    }
}
