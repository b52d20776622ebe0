//! Attention over the last few hidden states: the paper's equations 7 to 9.

use super::Packing;
use crate::matrix::Matrix;
use crate::vector::{add_scaled, dot, softmax, vectorized};

#[derive(Default)]
pub(super) struct Attention {
    /// A row's weights on the states before it, the oldest first.
    shares: Matrix,
    /// Each row's hidden state, then its context vector.
    pub joined: Matrix,
}

impl Attention {
    pub fn forward(&mut self, packing: &Packing, hidden: &Matrix, memory: usize) {
        let width = hidden.columns();
        self.shares.reshape(hidden.rows(), memory);
        self.joined.reshape(hidden.rows(), 2 * width);
        vectorized!(for step in 0..packing.steps() {
            let earlier = packing.starts_before(step, memory);
            for (lane, row) in packing.band(step).enumerate() {
                let shares = &mut self.shares.row_mut(row)[..earlier.len()];
                let (own, context) = self.joined.row_mut(row).split_at_mut(width);
                own.copy_from_slice(hidden.row(row));
                for (share, start) in shares.iter_mut().zip(earlier) {
                    *share = dot(own, hidden.row(start + lane));
                }
                softmax(shares);
                context.fill(0.0);
                for (&share, start) in shares.iter().zip(earlier) {
                    add_scaled(context, share, hidden.row(start + lane));
                }
            }
        });
    }

    pub fn backward(
        &self,
        packing: &Packing,
        hidden: &Matrix,
        joined_gradient: &Matrix,
        hidden_gradient: &mut Matrix,
    ) {
        let (width, memory) = (hidden.columns(), self.shares.columns());
        hidden_gradient.reshape(hidden.rows(), width);
        let mut pulls = vec![0.0; memory];
        vectorized!(for step in 0..packing.steps() {
            let earlier = packing.starts_before(step, memory);
            for (lane, row) in packing.band(step).enumerate() {
                let (shares, pulls) = (&self.shares.row(row)[..earlier.len()], &mut pulls[..earlier.len()]);
                let (own_gradient, context_gradient) = joined_gradient.row(row).split_at(width);
                hidden_gradient.row_mut(row).copy_from_slice(own_gradient);
                for (pull, start) in pulls.iter_mut().zip(earlier) {
                    *pull = dot(context_gradient, hidden.row(start + lane));
                }
                let mean = dot(shares, pulls);
                for ((&share, &pull), start) in shares.iter().zip(&*pulls).zip(earlier) {
                    let score_gradient = share * (pull - mean);
                    add_scaled(hidden_gradient.row_mut(row), score_gradient, hidden.row(start + lane));
                    let sources = context_gradient.iter().zip(hidden.row(row));
                    for (out, (context, own)) in hidden_gradient.row_mut(start + lane).iter_mut().zip(sources)
                    {
                        *out += share * context + score_gradient * own;
                    }
                }
            }
        });
    }
}
