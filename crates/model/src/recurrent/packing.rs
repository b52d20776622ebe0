//! Sequences of unequal length laid out step by step, with no padding.

use std::cmp::Reverse;
use std::ops::Range;

/// Each step has a band of rows, one for each sequence still going, the longest first.
#[derive(Clone, Debug, Default)]
pub struct Packing {
    /// Where each step's band starts, then the number of rows.
    starts: Vec<usize>,
    /// For each sequence, its place within a band.
    lanes: Vec<usize>,
}

impl Packing {
    pub fn new(lengths: &[usize]) -> Self {
        let mut order: Vec<usize> = (0..lengths.len()).collect();
        order.sort_by_key(|&sequence| Reverse(lengths[sequence]));
        let mut lanes = vec![0; lengths.len()];
        for (lane, &sequence) in order.iter().enumerate() {
            lanes[sequence] = lane;
        }
        let mut starts = vec![0];
        for step in 0..lengths.iter().copied().max().unwrap_or(0) {
            starts.push(starts[step] + order.partition_point(|&sequence| lengths[sequence] > step));
        }
        Self { starts, lanes }
    }

    pub fn steps(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn rows(&self) -> usize {
        self.starts[self.steps()]
    }

    #[inline(always)]
    pub fn band(&self, step: usize) -> Range<usize> {
        self.starts[step]..self.starts[step + 1]
    }

    /// The rows of the step before, for the sequences that reach `step`.
    pub fn band_before(&self, step: usize) -> Range<usize> {
        self.starts[step - 1]..self.starts[step - 1] + self.band(step).len()
    }

    #[inline(always)]
    pub fn row(&self, sequence: usize, step: usize) -> usize {
        self.starts[step] + self.lanes[sequence]
    }

    /// Where the bands of up to `count` steps before `step` start.
    #[inline(always)]
    pub(super) fn starts_before(&self, step: usize, count: usize) -> &[usize] {
        &self.starts[step.saturating_sub(count)..step]
    }

    /// One value a row, from each sequence's values in step order.
    pub fn pack<T: Copy + Default>(
        &self,
        sequences: impl Iterator<Item = impl Iterator<Item = T>>,
    ) -> Vec<T> {
        let mut packed = vec![T::default(); self.rows()];
        for (sequence, values) in sequences.enumerate() {
            values.enumerate().for_each(|(step, value)| packed[self.row(sequence, step)] = value);
        }
        packed
    }
}
