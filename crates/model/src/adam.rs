//! The Adam optimiser, with decoupled weight decay and a cap on the gradient's length.

use crate::tensors::Tensors;
use crate::vector::vectorized;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct AdamSettings {
    pub beta1: f32,
    pub beta2: f32,
    pub weight_decay: f32,
    /// A longer gradient is scaled down to this.
    pub max_norm: f32,
}

impl Default for AdamSettings {
    fn default() -> Self {
        Self { beta1: 0.9, beta2: 0.999, weight_decay: 0.0, max_norm: 1.0 }
    }
}

pub struct Adam {
    settings: AdamSettings,
    steps: i32,
    means: Tensors,
    squares: Tensors,
}

impl Adam {
    pub fn new(weights: &Tensors, settings: AdamSettings) -> Self {
        Self { settings, steps: 0, means: weights.zeros_like(), squares: weights.zeros_like() }
    }

    /// Moves `weights` against `gradients / count`, where `gradients` is a sum over `count` examples.
    pub fn step(&mut self, weights: &mut Tensors, gradients: &Tensors, count: f32, rate: f32) {
        const EPSILON: f32 = 1e-8;
        let AdamSettings { beta1, beta2, weight_decay, max_norm } = self.settings;
        self.steps += 1;
        let scale = (1.0 / count).min(max_norm / gradients.norm());
        let step = rate / (1.0 - beta1.powi(self.steps));
        let square_correction = 1.0 / (1.0 - beta2.powi(self.steps));
        let kept = 1.0 - rate * weight_decay;
        let moments = self.means.iter_mut().zip(self.squares.iter_mut());
        for (((_, weights), (_, gradients)), ((_, means), (_, squares))) in
            weights.iter_mut().zip(gradients.iter()).zip(moments)
        {
            let moments = means.values_mut().iter_mut().zip(squares.values_mut());
            let all = weights.values_mut().iter_mut().zip(gradients.values()).zip(moments);
            vectorized!(for ((weight, gradient), (mean, square)) in all {
                // The tiny addend keeps idle moments from decaying into slow subnormal numbers.
                let gradient = gradient * scale + 1e-16;
                *mean = beta1 * *mean + (1.0 - beta1) * gradient;
                *square = beta2 * *square + (1.0 - beta2) * gradient * gradient;
                *weight = kept * *weight - step * *mean / ((*square * square_correction).sqrt() + EPSILON);
            });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::matrix::Matrix;

    #[test]
    fn the_first_step_has_the_length_of_the_rate_whatever_the_gradient() {
        let mut weights = Tensors::default();
        let id = weights.add("w", Matrix::zeros(1, 2));
        let mut gradients = weights.zeros_like();
        gradients[id].values_mut().copy_from_slice(&[300.0, -0.5]);
        Adam::new(&weights, AdamSettings::default()).step(&mut weights, &gradients, 1.0, 0.1);
        assert!((weights[id].values()[0] + 0.1).abs() < 1e-4 && (weights[id].values()[1] - 0.1).abs() < 1e-4);
    }
}
