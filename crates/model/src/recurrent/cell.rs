//! One step of one sequence: the LSTM of the paper's equations 1 to 6, or a plain RNN.

use serde::{Deserialize, Serialize};

use crate::vector::{sigmoid, tanh};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Cell {
    Rnn,
    /// Its gates lie side by side: input, forget, candidate, output.
    Lstm,
}

#[inline(always)]
fn four_gates(gates: &mut [f32], width: usize) -> [&mut [f32]; 4] {
    let (input, rest) = gates.split_at_mut(width);
    let (forget, rest) = rest.split_at_mut(width);
    let (candidate, output) = rest.split_at_mut(width);
    [input, forget, candidate, &mut output[..width]]
}

impl Cell {
    pub(super) fn gates(self) -> usize {
        match self {
            Self::Rnn => 1,
            Self::Lstm => 4,
        }
    }

    /// Turns the sums in `gates` into the gates' values, moves `state` on a step, and writes `hidden`.
    #[inline(always)]
    pub(super) fn forward(self, gates: &mut [f32], state: &mut [f32], hidden: &mut [f32]) {
        if self == Self::Rnn {
            for (gate, hidden) in gates.iter_mut().zip(hidden) {
                *gate = tanh(*gate);
                *hidden = *gate;
            }
            return;
        }
        let width = hidden.len();
        let ([input, forget, candidate, output], state) = (four_gates(gates, width), &mut state[..width]);
        for gate in [&mut *input, &mut *forget, &mut *output] {
            for value in gate {
                *value = sigmoid(*value);
            }
        }
        for unit in 0..width {
            candidate[unit] = tanh(candidate[unit]);
            state[unit] = forget[unit] * state[unit] + input[unit] * candidate[unit];
        }
        for unit in 0..width {
            hidden[unit] = output[unit] * tanh(state[unit]);
        }
    }

    /// Turns the values in `gates` into the gradient of their sums, and moves `state_gradient` back a step.
    #[inline(always)]
    pub(super) fn backward(
        self,
        gates: &mut [f32],
        [state_before, state]: [&[f32]; 2],
        hidden_gradient: &[f32],
        state_gradient: &mut [f32],
    ) {
        if self == Self::Rnn {
            for (gate, gradient) in gates.iter_mut().zip(hidden_gradient) {
                *gate = gradient * (1.0 - *gate * *gate);
            }
            return;
        }
        let width = hidden_gradient.len();
        let [input, forget, candidate, output] = four_gates(gates, width);
        let (before, state, carried) =
            (&state_before[..width], &state[..width], &mut state_gradient[..width]);
        for unit in 0..width {
            let (o, squashed) = (output[unit], tanh(state[unit]));
            carried[unit] += hidden_gradient[unit] * o * (1.0 - squashed * squashed);
            output[unit] = hidden_gradient[unit] * squashed * o * (1.0 - o);
        }
        for unit in 0..width {
            let (i, g) = (input[unit], candidate[unit]);
            input[unit] = carried[unit] * g * i * (1.0 - i);
            candidate[unit] = carried[unit] * i * (1.0 - g * g);
        }
        for unit in 0..width {
            let f = forget[unit];
            forget[unit] = carried[unit] * before[unit] * f * (1.0 - f);
            carried[unit] *= f;
        }
    }
}
