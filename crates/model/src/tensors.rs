//! A model's named weights. Its gradients, and the optimiser's moments, have the same form.

use std::ops::{Index, IndexMut};

use crate::matrix::Matrix;
use crate::vector::{add_scaled, dot, vectorized};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TensorId(usize);

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tensors {
    entries: Vec<(String, Matrix)>,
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
        self.entries.iter_mut().map(|(name, matrix)| (name.as_str(), matrix))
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
        &mut self.entries[id.0].1
    }
}
