//! A classifier in the style of DP-ARNN: an LSTM in each direction, attention over all places, two classes.

use std::ops::ControlFlow;

use faultlens_model::dense::Dense;
use faultlens_model::fit::{Learning, Loss, Objective, Schedule, fit};
use faultlens_model::language::{BOUNDARY, WordId};
use faultlens_model::matrix::Matrix;
use faultlens_model::product::View;
use faultlens_model::random::Random;
use faultlens_model::recurrent::{Cell, Packing, Reader, ReaderShape, ReaderState};
use faultlens_model::tensors::Tensors;
use faultlens_model::vector::{add_scaled, dot, softmax, tanh};

use crate::language::classes::Labelled;

type Example = Labelled<Vec<WordId>>;

pub struct Attentive {
    network: Network,
    weights: Tensors,
}

struct Network {
    readers: [Reader; 2],
    key: Dense,
    relevance: Dense,
    classes: Dense,
}

impl Attentive {
    fn new(words: usize, hidden: usize) -> Self {
        let (mut weights, mut random) = (Tensors::default(), Random::new(1));
        let shape = ReaderShape { cell: Cell::Lstm, words, embedding: hidden, hidden, memory: 0 };
        let readers = ["forward", "backward"].map(|name| Reader::new(&mut weights, name, shape, &mut random));
        let mut dense = |name, inputs, outputs| Dense::new(&mut weights, name, inputs, outputs, &mut random);
        let (key, relevance) = (dense("key", 2 * hidden, hidden), dense("relevance", hidden, 1));
        Self {
            network: Network { readers, key, relevance, classes: dense("classes", 2 * hidden, 2) },
            weights,
        }
    }

    pub fn train(training: &[Example], held_out: &[Example], words: usize, schedule: &Schedule) -> Self {
        let mut model = Self::new(words, 32);
        fit(&model.network, &mut model.weights, training, held_out, schedule, |_| ControlFlow::Continue(()));
        model
    }

    /// The chance that it is incorrect.
    pub fn score(&self, program: &[WordId]) -> f32 {
        let loss =
            self.network.loss(&self.weights, &[&(program.to_vec(), true)], None, &mut Default::default());
        (-loss.total as f32).exp()
    }
}

impl Network {
    /// The loss for one program, given a row of `states` for each place. If learning, they become their gradient.
    fn classify(
        &self,
        weights: &Tensors,
        states: &mut Matrix,
        is_incorrect: bool,
        gradients: Option<&mut Tensors>,
    ) -> f32 {
        let [mut keys, mut shares, mut chances] = std::array::from_fn(|_| Matrix::default());
        self.key.forward(weights, states.view(), &mut keys);
        keys.values_mut().iter_mut().for_each(|key| *key = tanh(*key));
        self.relevance.forward(weights, keys.view(), &mut shares);
        softmax(shares.values_mut());
        let mut summary = vec![0.0; states.columns()];
        (0..states.rows()).for_each(|row| add_scaled(&mut summary, shares.values()[row], states.row(row)));
        let summary_view = View::new(&summary, 1, summary.len());
        self.classes.forward(weights, summary_view, &mut chances);
        softmax(chances.values_mut());
        let loss = -chances.values()[usize::from(is_incorrect)].ln();
        let Some(gradients) = gradients else { return loss };

        chances.values_mut()[usize::from(is_incorrect)] -= 1.0;
        let mut pull = vec![0.0; summary.len()];
        self.classes.backward(weights, gradients, summary_view, &chances, &mut pull);
        let mean = dot(&pull, &summary);
        let score_gradient = Matrix::from_fn(states.rows(), 1, |row, _| {
            shares.values()[row] * (dot(&pull, states.row(row)) - mean)
        });
        let (mut key_gradient, mut state_gradient) = (keys.clone(), states.clone());
        self.relevance.backward(weights, gradients, keys.view(), &score_gradient, key_gradient.values_mut());
        key_gradient
            .values_mut()
            .iter_mut()
            .zip(keys.values())
            .for_each(|(gradient, key)| *gradient *= 1.0 - key * key);
        self.key.backward(weights, gradients, states.view(), &key_gradient, state_gradient.values_mut());
        (0..states.rows())
            .for_each(|row| add_scaled(state_gradient.row_mut(row), shares.values()[row], &pull));
        *states = state_gradient;
        loss
    }
}

impl Objective for Network {
    type Example = Example;
    type Scratch = [ReaderState; 2];

    fn length(example: &Example) -> usize {
        example.0.len()
    }

    fn loss(
        &self,
        weights: &Tensors,
        batch: &[&Example],
        mut learning: Option<Learning>,
        scratch: &mut Self::Scratch,
    ) -> Loss {
        let padded: Vec<_> = batch.iter().map(|example| [&example.0[..], &[BOUNDARY]].concat()).collect();
        let packing = Packing::new(&padded.iter().map(Vec::len).collect::<Vec<_>>());
        let words = [
            packing.pack(padded.iter().map(|words| words.iter().copied())),
            packing.pack(padded.iter().map(|words| words.iter().rev().copied())),
        ];
        for ((reader, words), state) in self.readers.iter().zip(&words).zip(&mut *scratch) {
            let dropout = learning.as_mut().map(|learning| (learning.dropout, learning.random.bits() as u32));
            reader.forward(weights, &reader.input_table(weights), (&packing, words), dropout, state);
            state.output_gradient.reset(state.output.rows(), state.output.columns());
        }
        let (width, mut total) = (scratch[0].output.columns(), 0.0);
        for (sequence, example) in batch.iter().enumerate() {
            let last = example.0.len();
            let places = || (0..=last).flat_map(|place| [(place, 0, place), (place, 1, last - place)]);
            let mut states = Matrix::zeros(last + 1, 2 * width);
            for (place, side, step) in places() {
                states.row_mut(place)[side * width..][..width]
                    .copy_from_slice(scratch[side].output.row(packing.row(sequence, step)));
            }
            let gradients = learning.as_mut().map(|learning| &mut *learning.gradients);
            total += f64::from(self.classify(weights, &mut states, example.1, gradients));
            for (place, side, step) in places() {
                let row = scratch[side].output_gradient.row_mut(packing.row(sequence, step));
                row.copy_from_slice(&states.row(place)[side * width..][..width]);
            }
        }
        if let Some(learning) = learning {
            for ((reader, words), state) in self.readers.iter().zip(&words).zip(scratch) {
                reader.backward(weights, learning.gradients, (&packing, words), state);
            }
        }
        Loss { total, measured: total, count: batch.len() }
    }
}

#[test]
fn gradients_match_finite_differences() {
    let mut model = Attentive::new(6, 3);
    model.weights.add_scaled(2.0, &model.weights.clone());
    let batch = [(vec![3, 4, 5, 3], true), (vec![5, 2], false)];
    for (name, error) in
        faultlens_model::fit::gradient_errors(&model.network, &model.weights, &batch.each_ref())
    {
        assert!(error < 0.05, "{name}: {error}");
    }
}
