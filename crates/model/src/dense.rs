//! A fully connected layer.

use crate::matrix::Matrix;
use crate::product::{View, multiply, multiply_add};
use crate::random::Random;
use crate::tensors::{TensorId, Tensors};
use crate::vector::{add_scaled, vectorized};

#[derive(Clone, Copy, Debug)]
pub struct Dense {
    /// A row an input, a column an output.
    pub weight: TensorId,
    pub bias: TensorId,
}

impl Dense {
    pub fn new(
        tensors: &mut Tensors,
        name: &str,
        inputs: usize,
        outputs: usize,
        random: &mut Random,
    ) -> Self {
        let weight = Matrix::uniform(inputs, outputs, (inputs as f32).powf(-0.5), random);
        Self {
            weight: tensors.add(format!("{name}.weight"), weight),
            bias: tensors.add(format!("{name}.bias"), Matrix::zeros(1, outputs)),
        }
    }

    /// `output` takes a row for each row of `input`.
    pub fn forward(self, weights: &Tensors, input: View, output: &mut Matrix) {
        let bias = weights[self.bias].values();
        output.reshape(input.rows(), bias.len());
        output.values_mut().chunks_exact_mut(bias.len()).for_each(|row| row.copy_from_slice(bias));
        weights.multiply_add(output.values_mut(), input, self.weight);
    }

    /// Adds to this layer's `gradients`, and overwrites `input_gradient`.
    pub fn backward(
        self,
        weights: &Tensors,
        gradients: &mut Tensors,
        input: View,
        output_gradient: &Matrix,
        input_gradient: &mut [f32],
    ) {
        multiply(input_gradient, output_gradient.view(), weights[self.weight].view().transposed());
        multiply_add(gradients[self.weight].values_mut(), input.transposed(), output_gradient.view());
        let bias = gradients[self.bias].values_mut();
        vectorized!(for row in 0..output_gradient.rows() {
            add_scaled(bias, 1.0, output_gradient.row(row));
        });
    }
}
