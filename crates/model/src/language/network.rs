//! The layers of a language model, and the questions that it is trained to answer.
//!
//! Every model predicts the next word (the paper's equations 11 and 12). One that reads both ways also
//! says what belongs between a left and a right context: a word, or nothing. The ratio of two such
//! answers is how much likelier a program becomes by one insertion, deletion or substitution.

use super::Settings;
use super::vocabulary::{BOUNDARY, NOTHING, UNKNOWN};
use crate::dense::Dense;
use crate::fit::{Learning, Loss, Objective};
use crate::matrix::Matrix;
use crate::product::View;
use crate::random::Random;
use crate::recurrent::{Packing, Reader, ReaderShape, ReaderState, WordId};
use crate::tensors::Tensors;
use crate::vector::{add_scaled, softmax, tanh, vectorized};

/// Predictions are made this many at a time, so that their scores stay in the cache.
const BLOCK: usize = 192;
/// The share of words hidden from a two-way model as it learns, so that it reads on past a fault.
const WORD_NOISE: f32 = 0.015;

#[derive(Clone, Debug)]
pub(super) struct Network {
    /// Left to right, then right to left if the model reads both ways.
    readers: Vec<Reader>,
    next: Dense,
    between: Option<Between>,
}

#[derive(Clone, Copy, Debug)]
struct Between {
    sides: [Dense; 2],
    output: Dense,
}

/// Which answers a reading is to have. Each kind costs time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Questions {
    /// The next word, from the left only.
    Next,
    /// Each word and gap from both sides, or else the next word if the model reads one way.
    Best,
    All,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Ask {
    /// What follows the words before `index`?
    Next,
    /// What belongs in place of word `index`?
    Word,
    /// What belongs just before word `index`?
    Gap,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Question {
    pub ask: Ask,
    pub sequence: usize,
    pub index: usize,
    /// What the sequence has there.
    pub actual: WordId,
    /// The row of each reader that it is answered from.
    rows: [usize; 2],
}

#[derive(Default)]
pub(super) struct Scratch {
    packing: Packing,
    words: [Vec<WordId>; 2],
    readers: [ReaderState; 2],
    sides: [Matrix; 2],
    side_gradients: [Matrix; 2],
    input: Matrix,
    input_gradient: Matrix,
    chances: Matrix,
}

impl Network {
    pub fn new(settings: &Settings, words: usize, random: &mut Random) -> (Self, Tensors) {
        let mut tensors = Tensors::default();
        let Settings { cell, embedding, hidden, memory, both_ways } = *settings;
        let shape = ReaderShape { cell, words, embedding, hidden, memory };
        let names = &["forward", "backward"][..1 + usize::from(both_ways)];
        let readers = names.iter().map(|name| Reader::new(&mut tensors, name, shape, random)).collect();
        let mut dense = |name, outputs| Dense::new(&mut tensors, name, hidden, outputs, random);
        let next = dense("next", words);
        let between = both_ways.then(|| Between {
            sides: [dense("left", hidden), dense("right", hidden)],
            output: dense("between", words),
        });
        (Self { readers, next, between }, tensors)
    }

    /// Readies `weights` for scoring.
    pub fn freeze(&self, weights: &mut Tensors) {
        let between =
            self.between.iter().flat_map(|between| [between.sides[0], between.sides[1], between.output]);
        let layers = between.chain([self.next]).map(|layer| layer.weight);
        weights.freeze(self.readers.iter().flat_map(Reader::bounded).chain(layers));
    }

    pub fn input_tables(&self, weights: &Tensors) -> Vec<Matrix> {
        self.readers.iter().map(|reader| reader.input_table(weights)).collect()
    }

    /// Gives `answer` each question about `batch`, with the chance of each word.
    pub fn predict(
        &self,
        weights: &Tensors,
        tables: &[Matrix],
        batch: &[&[WordId]],
        asked: Questions,
        scratch: &mut Scratch,
        mut answer: impl FnMut(&Question, &[f32]),
    ) {
        let asked = if self.between.is_some() { asked } else { Questions::Next };
        self.read(weights, tables, batch, asked, None, scratch);
        for questions in
            self.questions(batch, asked, &scratch.packing).iter().flat_map(|all| all.chunks(BLOCK))
        {
            self.answer(weights, questions, scratch);
            questions
                .iter()
                .enumerate()
                .for_each(|(row, question)| answer(question, scratch.chances.row(row)));
        }
    }

    fn read(
        &self,
        weights: &Tensors,
        tables: &[Matrix],
        batch: &[&[WordId]],
        asked: Questions,
        mut learning: Option<&mut Learning>,
        scratch: &mut Scratch,
    ) {
        let packing = Packing::new(&batch.iter().map(|words| words.len() + 1).collect::<Vec<_>>());
        let between = self.between.filter(|_| asked != Questions::Next);
        for (side, reader) in self.readers[..1 + usize::from(between.is_some())].iter().enumerate() {
            let mut words = packing.pack(batch.iter().map(|words| {
                let word = move |at: usize| words[if side == 0 { at } else { words.len() - 1 - at }];
                [BOUNDARY].into_iter().chain((0..words.len()).map(word))
            }));
            if let (Some(learning), Some(_)) = (&mut learning, between) {
                words
                    .iter_mut()
                    .filter(|_| learning.random.unit() < WORD_NOISE)
                    .for_each(|word| *word = UNKNOWN);
            }
            let dropout = learning.as_mut().map(|learning| (learning.dropout, learning.random.bits() as u32));
            let state = &mut scratch.readers[side];
            reader.forward(weights, &tables[side], (&packing, &words), dropout, state);
            if let Some(between) = between {
                between.sides[side].forward(weights, state.output.view(), &mut scratch.sides[side]);
            }
            scratch.words[side] = words;
        }
        scratch.packing = packing;
    }

    /// The questions for each output layer. Those about the next word are in the order of their rows.
    fn questions(&self, batch: &[&[WordId]], asked: Questions, packing: &Packing) -> [Vec<Question>; 2] {
        let (mut next, mut between) = (Vec::with_capacity(packing.rows()), Vec::new());
        let question = |ask, sequence: usize, index: usize| {
            let words = batch[sequence];
            let actual =
                if ask == Ask::Gap { NOTHING } else { words.get(index).copied().unwrap_or(BOUNDARY) };
            let right = words.len() - index - usize::from(ask == Ask::Word);
            Question {
                ask,
                sequence,
                index,
                actual,
                rows: [index, right].map(|step| packing.row(sequence, step)),
            }
        };
        for (sequence, words) in batch.iter().enumerate() {
            if asked != Questions::Best {
                next.extend((0..=words.len()).map(|index| question(Ask::Next, sequence, index)));
            }
            if self.between.is_some() && asked != Questions::Next {
                for index in 0..=words.len() {
                    between.push(question(Ask::Gap, sequence, index));
                    between.extend((index < words.len()).then(|| question(Ask::Word, sequence, index)));
                }
            }
        }
        next.sort_unstable_by_key(|question| question.rows[0]);
        [next, between]
    }

    /// The two-way layers, if `questions` are for them.
    fn between_for(&self, questions: &[Question]) -> Option<Between> {
        self.between.filter(|_| questions[0].ask != Ask::Next)
    }

    /// Fills `scratch.chances`, a row a question.
    fn answer(&self, weights: &Tensors, questions: &[Question], scratch: &mut Scratch) {
        let Scratch { readers, sides: [left, right], input, chances, .. } = scratch;
        if let Some(between) = self.between_for(questions) {
            input.reshape(questions.len(), left.columns());
            vectorized!(for (row, question) in questions.iter().enumerate() {
                let sides = left.row(question.rows[0]).iter().zip(right.row(question.rows[1]));
                for (out, (left, right)) in input.row_mut(row).iter_mut().zip(sides) {
                    // The product lets it tell whether the two sides fit each other.
                    *out = tanh(left + right + left * right);
                }
            });
            between.output.forward(weights, input.view(), chances);
        } else {
            self.next.forward(weights, next_input(&readers[0].output, questions), chances);
        }
        vectorized!(for row in 0..questions.len() {
            softmax(chances.row_mut(row));
        });
    }

    /// Carries the error of the last `answer` back to `side_gradients`, or else to the forward reader's output.
    fn learn_answer(
        &self,
        weights: &Tensors,
        gradients: &mut Tensors,
        questions: &[Question],
        scratch: &mut Scratch,
    ) {
        let Scratch { readers: [forward, _], sides, side_gradients, input, input_gradient, chances, .. } =
            scratch;
        for (row, question) in questions.iter().enumerate() {
            chances.row_mut(row)[usize::from(question.actual)] -= 1.0;
        }
        let Some(between) = self.between_for(questions) else {
            let first = questions[0].rows[0];
            let out = forward.output_gradient.band_mut(first..first + questions.len());
            return self.next.backward(
                weights,
                gradients,
                next_input(&forward.output, questions),
                chances,
                out,
            );
        };
        input_gradient.reshape(input.rows(), input.columns());
        between.output.backward(weights, gradients, input.view(), chances, input_gradient.values_mut());
        vectorized!(for (row, question) in questions.iter().enumerate() {
            for side in 0..2 {
                let other = sides[1 - side].row(question.rows[1 - side]);
                let sources = input_gradient.row(row).iter().zip(input.row(row)).zip(other);
                let out = side_gradients[side].row_mut(question.rows[side]);
                for (out, ((gradient, value), other)) in out.iter_mut().zip(sources) {
                    *out += gradient * (1.0 - value * value) * (1.0 + other);
                }
            }
        });
    }

    fn learn_readers(&self, weights: &Tensors, gradients: &mut Tensors, scratch: &mut Scratch) {
        for (side, (reader, state)) in self.readers.iter().zip(&mut scratch.readers).enumerate() {
            if let Some(between) = self.between {
                let (from_side, gradient) = (&mut scratch.input_gradient, &scratch.side_gradients[side]);
                from_side.reshape(gradient.rows(), gradient.columns());
                between.sides[side].backward(
                    weights,
                    gradients,
                    state.output.view(),
                    gradient,
                    from_side.values_mut(),
                );
                vectorized!(add_scaled(state.output_gradient.values_mut(), 1.0, from_side.values()));
            }
            reader.backward(weights, gradients, (&scratch.packing, &scratch.words[side]), state);
        }
    }
}

fn next_input<'a>(output: &'a Matrix, questions: &[Question]) -> View<'a> {
    output.band_view(questions[0].rows[0]..questions[0].rows[0] + questions.len())
}

impl Objective for Network {
    type Example = Vec<WordId>;
    type Scratch = Scratch;

    fn length(example: &Vec<WordId>) -> usize {
        example.len()
    }

    fn loss(
        &self,
        weights: &Tensors,
        batch: &[&Vec<WordId>],
        mut learning: Option<Learning>,
        scratch: &mut Scratch,
    ) -> Loss {
        let batch: Vec<&[WordId]> = batch.iter().map(|words| &words[..]).collect();
        self.read(weights, &self.input_tables(weights), &batch, Questions::All, learning.as_mut(), scratch);
        if learning.is_some() {
            for side in 0..self.readers.len() {
                let [rows, columns] = scratch.readers[side].output.shape();
                scratch.readers[side].output_gradient.reset(rows, columns);
                scratch.side_gradients[side].reset(scratch.sides[side].rows(), columns);
            }
        }
        let mut loss = Loss { count: scratch.packing.rows(), ..Loss::default() };
        for questions in
            self.questions(&batch, Questions::All, &scratch.packing).iter().flat_map(|all| all.chunks(BLOCK))
        {
            self.answer(weights, questions, scratch);
            for (row, question) in questions.iter().enumerate() {
                let surprise = -f64::from(scratch.chances.row(row)[usize::from(question.actual)].ln());
                loss.total += surprise;
                loss.measured += if question.ask == Ask::Next { surprise } else { 0.0 };
            }
            if let Some(learning) = &mut learning {
                self.learn_answer(weights, learning.gradients, questions, scratch);
            }
        }
        if let Some(learning) = learning {
            self.learn_readers(weights, learning.gradients, scratch);
        }
        loss
    }
}
