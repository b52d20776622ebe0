//! A row-major matrix whose storage is aligned for the widest vector instructions.

use std::ops::Range;

use crate::product::View;
use crate::random::Random;

const LINE: usize = 16;

#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(64))]
struct CacheLine([f32; LINE]);

// SAFETY: sixteen floats fill the 64 bytes exactly, and any bits are valid floats.
#[allow(unsafe_code)]
unsafe impl bytemuck::Zeroable for CacheLine {}
#[allow(unsafe_code)]
unsafe impl bytemuck::Pod for CacheLine {}

#[derive(Clone, Debug, Default)]
pub struct Matrix {
    rows: usize,
    columns: usize,
    storage: Vec<CacheLine>,
}

impl PartialEq for Matrix {
    fn eq(&self, other: &Self) -> bool {
        self.shape() == other.shape() && self.values() == other.values()
    }
}

impl Matrix {
    pub fn zeros(rows: usize, columns: usize) -> Self {
        let mut matrix = Self::default();
        matrix.reshape(rows, columns);
        matrix
    }

    /// `value` is called for each row and column, in storage order.
    pub fn from_fn(rows: usize, columns: usize, mut value: impl FnMut(usize, usize) -> f32) -> Self {
        let mut matrix = Self::zeros(rows, columns);
        for row in 0..rows {
            for (column, slot) in matrix.row_mut(row).iter_mut().enumerate() {
                *slot = value(row, column);
            }
        }
        matrix
    }

    /// Values spread evenly between `-limit` and `limit`.
    pub fn uniform(rows: usize, columns: usize, limit: f32, random: &mut Random) -> Self {
        if random.is_idle {
            return Self::zeros(rows, columns);
        }
        Self::from_fn(rows, columns, |_, _| (2.0 * random.unit() - 1.0) * limit)
    }

    /// Takes a new shape and keeps the allocation. The values are then arbitrary.
    pub fn reshape(&mut self, rows: usize, columns: usize) {
        (self.rows, self.columns) = (rows, columns);
        let lines = (rows * columns).div_ceil(LINE);
        if lines > self.storage.len() {
            self.storage.resize(lines, CacheLine::default());
        }
    }

    /// Becomes zeros of a new shape, and keeps the allocation.
    pub fn reset(&mut self, rows: usize, columns: usize) {
        self.reshape(rows, columns);
        self.values_mut().fill(0.0);
    }

    #[inline(always)]
    pub fn rows(&self) -> usize {
        self.rows
    }

    #[inline(always)]
    pub fn columns(&self) -> usize {
        self.columns
    }

    pub fn shape(&self) -> [usize; 2] {
        [self.rows, self.columns]
    }

    #[inline(always)]
    pub fn values(&self) -> &[f32] {
        &bytemuck::cast_slice(&self.storage)[..self.rows * self.columns]
    }

    #[inline(always)]
    pub fn values_mut(&mut self) -> &mut [f32] {
        &mut bytemuck::cast_slice_mut(&mut self.storage)[..self.rows * self.columns]
    }

    #[inline(always)]
    pub fn row(&self, row: usize) -> &[f32] {
        self.band(row..row + 1)
    }

    #[inline(always)]
    pub fn row_mut(&mut self, row: usize) -> &mut [f32] {
        self.band_mut(row..row + 1)
    }

    /// The values of some consecutive rows.
    #[inline(always)]
    pub fn band(&self, rows: Range<usize>) -> &[f32] {
        &self.values()[rows.start * self.columns..rows.end * self.columns]
    }

    #[inline(always)]
    pub fn band_mut(&mut self, rows: Range<usize>) -> &mut [f32] {
        let columns = self.columns;
        &mut self.values_mut()[rows.start * columns..rows.end * columns]
    }

    pub fn view(&self) -> View<'_> {
        self.band_view(0..self.rows)
    }

    pub fn band_view(&self, rows: Range<usize>) -> View<'_> {
        View::new(self.band(rows.clone()), rows.len(), self.columns)
    }

    pub fn transposed(&self) -> Self {
        let values = self.values();
        Self::from_fn(self.columns, self.rows, |row, column| values[column * self.columns + row])
    }
}
