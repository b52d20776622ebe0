//! A model's named weights. Its gradients, and the optimiser's moments, have the same form.

use std::ops::{Index, IndexMut};

use crate::fixed::Fixed;
use crate::matrix::Matrix;
use crate::product::{View, multiply_add};
use crate::vector::{add_scaled, dot, vectorized};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TensorId(usize);

#[derive(Clone, Debug, Default)]
pub struct Tensors {
    entries: Vec<(String, Matrix)>,
    /// Quicker copies of some, which any change to the tensors discards.
    frozen: Vec<(TensorId, Fixed)>,
}

impl PartialEq for Tensors {
    fn eq(&self, other: &Self) -> bool {
        self.entries == other.entries
    }
}

impl Tensors {
    pub fn add(&mut self, name: impl Into<String>, matrix: Matrix) -> TensorId {
        self.entries.push((name.into(), matrix));
        TensorId(self.entries.len() - 1)
    }

    pub fn get(&self, name: &str) -> Option<&Matrix> {
        self.iter().find(|entry| entry.0 == name).map(|entry| entry.1)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &Matrix)> {
        self.entries.iter().map(|(name, matrix)| (name.as_str(), matrix))
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = (&str, &mut Matrix)> {
        self.frozen.clear();
        self.entries.iter_mut().map(|(name, matrix)| (name.as_str(), matrix))
    }

    /// Speeds up products with some tensors, which must only ever meet inputs between -1 and 1.
    pub fn freeze(&mut self, ids: impl IntoIterator<Item = TensorId>) {
        self.frozen = ids.into_iter().filter_map(|id| Some((id, Fixed::new(&self[id])?))).collect();
    }

    /// `out += left × self[id]`, row by row.
    pub fn multiply_add(&self, out: &mut [f32], left: View, id: TensorId) {
        match (self.frozen.iter().find(|frozen| frozen.0 == id), left.in_rows()) {
            (Some((_, fixed)), Some(rows)) => fixed.multiply_add(out, rows),
            _ => multiply_add(out, left, self[id].view()),
        }
    }

    /// How many numbers they hold.
    pub fn size(&self) -> usize {
        self.iter().map(|(_, matrix)| matrix.values().len()).sum()
    }

    pub fn zeros_like(&self) -> Self {
        let mut zeros = self.clone();
        zeros.clear();
        zeros
    }

    pub fn clear(&mut self) {
        self.iter_mut().for_each(|(_, matrix)| matrix.values_mut().fill(0.0));
    }

    /// `self += scale × other`.
    pub fn add_scaled(&mut self, scale: f32, other: &Self) {
        for ((_, own), (_, other)) in self.iter_mut().zip(other.iter()) {
            vectorized!(add_scaled(own.values_mut(), scale, other.values()));
        }
    }

    pub fn norm(&self) -> f32 {
        self.iter().map(|(_, matrix)| vectorized!(dot(matrix.values(), matrix.values()))).sum::<f32>().sqrt()
    }
}

impl Index<TensorId> for Tensors {
    type Output = Matrix;

    #[inline(always)]
    fn index(&self, id: TensorId) -> &Matrix {
        &self.entries[id.0].1
    }
}

impl IndexMut<TensorId> for Tensors {
    #[inline(always)]
    fn index_mut(&mut self, id: TensorId) -> &mut Matrix {
        self.frozen.clear();
        &mut self.entries[id.0].1
    }
}
