//! Reads words in one direction, and gives a vector for each: embedding, recurrence, attention.

use super::attention::Attention;
use super::{Cell, Packing, WordId};
use crate::dense::Dense;
use crate::matrix::Matrix;
use crate::product::multiply_add;
use crate::random::Random;
use crate::tensors::{TensorId, Tensors};
use crate::vector::{add_scaled, dropout, tanh, vectorized};

#[derive(Clone, Copy, Debug)]
pub struct ReaderShape {
    pub cell: Cell,
    pub words: usize,
    pub embedding: usize,
    pub hidden: usize,
    /// How many earlier states attention sees; 0 for no attention.
    pub memory: usize,
}

#[derive(Clone, Copy, Debug)]
pub struct Reader {
    shape: ReaderShape,
    embedding: TensorId,
    input: Dense,
    recurrence: TensorId,
    /// Equation 10. Its three matrices act as one linear map, which is learned directly.
    mix: Option<Dense>,
}

/// What one pass computed, and the room that it needs.
#[derive(Default)]
pub struct ReaderState {
    /// A row for each packed word.
    pub output: Matrix,
    /// To be filled in before [`Reader::backward`].
    pub output_gradient: Matrix,
    gates: Matrix,
    states: Matrix,
    hidden: Matrix,
    hidden_gradient: Matrix,
    attention: Attention,
    joined_gradient: Matrix,
    dropout: (f32, u32),
}

impl Reader {
    pub fn new(tensors: &mut Tensors, name: &str, shape: ReaderShape, random: &mut Random) -> Self {
        let ReaderShape { cell, words, embedding: size, hidden, memory } = shape;
        let gates = cell.gates() * hidden;
        let embedding = tensors.add(format!("{name}.embedding"), Matrix::uniform(words, size, 1.0, random));
        let input = Dense::new(tensors, &format!("{name}.input"), size, gates, random);
        if cell == Cell::Lstm {
            // An open forget gate lets gradients reach far back from the start.
            tensors[input.bias].values_mut()[hidden..2 * hidden].fill(1.0);
        }
        let recurrence = Matrix::uniform(hidden, gates, (hidden as f32).powf(-0.5), random);
        let recurrence = tensors.add(format!("{name}.recurrence"), recurrence);
        let mix =
            (memory > 0).then(|| Dense::new(tensors, &format!("{name}.mix"), 2 * hidden, hidden, random));
        Self { shape, embedding, input, recurrence, mix }
    }

    /// The weights whose inputs all lie between -1 and 1, when not learning.
    pub fn bounded(&self) -> impl Iterator<Item = TensorId> {
        [self.recurrence].into_iter().chain(self.mix.map(|mix| mix.weight))
    }

    /// What each word adds to the gates. The vocabulary is small, so reading a word is a look-up.
    pub fn input_table(&self, weights: &Tensors) -> Matrix {
        let mut table = Matrix::default();
        self.input.forward(weights, weights[self.embedding].view(), &mut table);
        table
    }

    /// Fills `state.output`. `learning` is a dropout rate and seed, and keeps what `backward` needs.
    pub fn forward(
        &self,
        weights: &Tensors,
        table: &Matrix,
        (packing, words): (&Packing, &[WordId]),
        learning: Option<(f32, u32)>,
        state: &mut ReaderState,
    ) {
        let (width, rows) = (self.shape.hidden, packing.rows());
        let ReaderState { gates, states, hidden, output, .. } = state;
        // Unless learning, every step reuses the first band, which stays in the cache.
        let kept = |step| if learning.is_some() { packing.band(step) } else { 0..packing.band(step).len() };
        let kept_rows = (0..packing.steps()).map(|step| kept(step).end).max().unwrap_or(0);
        gates.reshape(kept_rows, table.columns());
        states.reshape(kept_rows, width);
        hidden.reshape(rows, width);
        for step in 0..packing.steps() {
            let (band, kept) = (packing.band(step), kept(step));
            for (row, &word) in kept.clone().zip(&words[band.clone()]) {
                gates.row_mut(row).copy_from_slice(table.row(word.into()));
            }
            if step == 0 {
                states.band_mut(kept.clone()).fill(0.0);
            } else {
                let before = packing.band_before(step);
                weights.multiply_add(
                    gates.band_mut(kept.clone()),
                    hidden.band_view(before.clone()),
                    self.recurrence,
                );
                if learning.is_some() {
                    states
                        .values_mut()
                        .copy_within(before.start * width..before.end * width, kept.start * width);
                }
            }
            vectorized!(for (kept, row) in kept.zip(band) {
                self.shape.cell.forward(gates.row_mut(kept), states.row_mut(kept), hidden.row_mut(row));
            });
        }
        if let Some(mix) = self.mix {
            state.attention.forward(packing, hidden, self.shape.memory);
            mix.forward(weights, state.attention.joined.view(), output);
            vectorized!(for value in output.values_mut() {
                *value = tanh(*value);
            });
        } else {
            output.reshape(rows, width);
            output.values_mut().copy_from_slice(hidden.values());
        }
        state.dropout = learning.unwrap_or_default();
        dropout(output.values_mut(), state.dropout.0, state.dropout.1);
    }

    /// Adds to `gradients`, given `state.output_gradient`. Uses up the state.
    pub fn backward(
        &self,
        weights: &Tensors,
        gradients: &mut Tensors,
        (packing, words): (&Packing, &[WordId]),
        state: &mut ReaderState,
    ) {
        self.backward_to_hidden(weights, gradients, packing, state);
        let ReaderState { gates, states, hidden, hidden_gradient, output: hidden_before, .. } = state;
        let width = self.shape.hidden;
        let recurrence = weights[self.recurrence].transposed();
        let mut table_gradient = Matrix::zeros(self.shape.words, gates.columns());
        let lanes = if packing.steps() == 0 { 0 } else { packing.band(0).len() };
        let (mut state_gradient, zeros) = (Matrix::zeros(lanes, width), vec![0.0; width]);
        for step in (0..packing.steps()).rev() {
            let (band, before) = (packing.band(step), (step > 0).then(|| packing.band_before(step)));
            vectorized!(for (lane, row) in band.clone().enumerate() {
                let state_before =
                    before.as_ref().map_or(&zeros[..], |before| states.row(before.start + lane));
                let (gates, states) = (gates.row_mut(row), [state_before, states.row(row)]);
                self.shape.cell.backward(
                    gates,
                    states,
                    hidden_gradient.row(row),
                    state_gradient.row_mut(lane),
                );
                add_scaled(table_gradient.row_mut(words[row].into()), 1.0, gates);
            });
            match before {
                Some(before) => {
                    hidden_before.band_mut(band.clone()).copy_from_slice(hidden.band(before.clone()));
                    multiply_add(hidden_gradient.band_mut(before), gates.band_view(band), recurrence.view());
                }
                None => hidden_before.band_mut(band).fill(0.0),
            }
        }
        multiply_add(
            gradients[self.recurrence].values_mut(),
            hidden_before.view().transposed(),
            gates.view(),
        );
        let mut embedding_gradient = Matrix::zeros(self.shape.words, self.shape.embedding);
        let embedding = weights[self.embedding].view();
        self.input.backward(weights, gradients, embedding, &table_gradient, embedding_gradient.values_mut());
        add_scaled(gradients[self.embedding].values_mut(), 1.0, embedding_gradient.values());
    }

    fn backward_to_hidden(
        &self,
        weights: &Tensors,
        gradients: &mut Tensors,
        packing: &Packing,
        state: &mut ReaderState,
    ) {
        let ReaderState {
            output, output_gradient, hidden, hidden_gradient, attention, joined_gradient, ..
        } = state;
        let (rate, seed) = state.dropout;
        dropout(output_gradient.values_mut(), rate, seed);
        let Some(mix) = self.mix else { return std::mem::swap(hidden_gradient, output_gradient) };
        vectorized!(
            for (gradient, dropped) in output_gradient.values_mut().iter_mut().zip(output.values()) {
                let value = dropped * (1.0 - rate);
                *gradient *= 1.0 - value * value;
            }
        );
        joined_gradient.reshape(output.rows(), 2 * self.shape.hidden);
        mix.backward(
            weights,
            gradients,
            attention.joined.view(),
            output_gradient,
            joined_gradient.values_mut(),
        );
        attention.backward(packing, hidden, joined_gradient, hidden_gradient);
    }
}
