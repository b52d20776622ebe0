//! Scaled dot-product attention among the feature groups of each statement (equation 7).
//!
//! A statement has one row for each group. A row of `projected` is a query, a key and a value, side by side.

use crate::matrix::Matrix;
use crate::vector::{add_scaled, exp};

pub const MOST_GROUPS: usize = 8;

/// Rows are too short to repay the set-up of the wide dot product.
fn dot(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// Adds what each group attends to onto its row of `mixed`. `shares` keeps the attention for [`backward`].
pub fn forward(projected: &Matrix, groups: usize, shares: &mut Matrix, mixed: &mut [f32]) {
    let width = projected.columns() / 3;
    let scale = (width as f32).powf(-0.5);
    shares.reshape(projected.rows(), groups);
    for (row, out) in mixed.chunks_exact_mut(width).enumerate() {
        let (query, shares) = (&projected.row(row)[..width], shares.row_mut(row));
        let others = || projected.band(row - row % groups..projected.rows()).chunks_exact(3 * width);
        for (share, other) in shares.iter_mut().zip(others()) {
            *share = exp(scale * dot(query, &other[width..]));
        }
        let total: f32 = shares.iter().sum();
        for (share, other) in shares.iter_mut().zip(others()) {
            *share /= total;
            add_scaled(out, *share, &other[2 * width..]);
        }
    }
}

/// Overwrites `gradient` with that of `projected`.
pub fn backward(projected: &Matrix, shares: &Matrix, mixed_gradient: &[f32], gradient: &mut Matrix) {
    let (width, groups) = (projected.columns() / 3, shares.columns());
    let scale = (width as f32).powf(-0.5);
    gradient.reset(projected.rows(), 3 * width);
    for (row, out) in mixed_gradient.chunks_exact(width).enumerate() {
        let (first, shares) = (row - row % groups, shares.row(row));
        let mut pulls = [0.0; MOST_GROUPS];
        for (group, pull) in pulls[..groups].iter_mut().enumerate() {
            *pull = dot(out, &projected.row(first + group)[2 * width..]);
        }
        let mean = dot(shares, &pulls);
        for (other, (share, pull)) in (first..).zip(shares.iter().zip(pulls)) {
            let affinity = scale * share * (pull - mean);
            add_scaled(&mut gradient.row_mut(row)[..width], affinity, &projected.row(other)[width..]);
            add_scaled(&mut gradient.row_mut(other)[width..2 * width], affinity, projected.row(row));
            add_scaled(&mut gradient.row_mut(other)[2 * width..], *share, out);
        }
    }
}
