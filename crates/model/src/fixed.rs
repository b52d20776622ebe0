//! Weights as 16-bit integers, for scoring on processors with AVX-512 VNNI: twice the products for each
//! instruction and half the memory to read, for an error of about a thousandth.

use crate::matrix::Matrix;
use crate::vector::vectorized;

const LANES: usize = 16;
/// What an input of 1 becomes.
const ONE: f32 = 4096.0;
/// Inputs are converted this many rows at a time, which stay in the cache.
const ROWS_AT_ONCE: usize = 48;

#[derive(Clone, Debug)]
pub struct Fixed {
    inputs: usize,
    outputs: usize,
    /// A row for each 16 columns. Each cell holds the bits of two weights, for two inputs in a row.
    blocks: Matrix,
    /// For each column, what a sum of 1 stands for.
    units: Vec<f32>,
}

/// Two numbers that fit in 16 bits, rounded and side by side.
#[inline(always)]
fn pair(low: f32, high: f32) -> u32 {
    // Adding this leaves the nearest integer in the low bits.
    const ROUNDER: f32 = 12_582_912.0;
    ((low + ROUNDER).to_bits() & 0xFFFF) | ((high + ROUNDER).to_bits() << 16)
}

impl Fixed {
    /// None where the processor lacks the instructions.
    pub fn new(weights: &Matrix) -> Option<Self> {
        if !kernel::is_available() {
            return None;
        }
        let [inputs, outputs] = weights.shape();
        let mut blocks = Matrix::zeros(outputs.div_ceil(LANES), inputs.div_ceil(2) * LANES);
        let (mut sums, mut peaks) = (vec![0.0f32; outputs], vec![f32::EPSILON; outputs]);
        vectorized!(for row in 0..inputs {
            for ((sum, peak), weight) in sums.iter_mut().zip(&mut peaks).zip(weights.row(row)) {
                *sum += weight.abs();
                *peak = if weight.abs() > *peak { weight.abs() } else { *peak };
            }
        });
        // As large as fits in 16 bits, and leaves every sum within 31.
        let scale = |(sum, peak): (&f32, &f32)| (32_000.0 / peak).min(2.0e9 / ONE / sum);
        let scales: Vec<f32> = sums.iter().zip(&peaks).map(scale).collect();
        let (zeros, mut pairs) = (vec![0.0; outputs], vec![0.0; blocks.rows() * LANES]);
        vectorized!(for row in (0..inputs).step_by(2) {
            let (low, high) =
                (weights.row(row), if row + 1 < inputs { weights.row(row + 1) } else { &zeros });
            for (((out, low), high), scale) in pairs.iter_mut().zip(low).zip(high).zip(&scales) {
                *out = f32::from_bits(pair(low * scale, high * scale));
            }
            for (block, cells) in pairs.as_chunks::<LANES>().0.iter().enumerate() {
                blocks.row_mut(block)[row / 2 * LANES..][..LANES].copy_from_slice(cells);
            }
        });
        Some(Self {
            inputs,
            outputs,
            blocks,
            units: scales.iter().map(|scale| 1.0 / (scale * ONE)).collect(),
        })
    }

    /// `out += left × self`, row by row. Every value of `left` must lie between -1 and 1.
    pub fn multiply_add(&self, out: &mut [f32], left: &[f32]) {
        let width = self.inputs.div_ceil(2);
        let mut pairs = vec![0; (left.len() / self.inputs).min(ROWS_AT_ONCE) * width];
        for (out, left) in
            out.chunks_mut(ROWS_AT_ONCE * self.outputs).zip(left.chunks(ROWS_AT_ONCE * self.inputs))
        {
            vectorized!(
                for (pairs, row) in pairs.chunks_exact_mut(width).zip(left.chunks_exact(self.inputs)) {
                    let (twos, odd) = row.as_chunks::<2>();
                    for (out, [low, high]) in pairs.iter_mut().zip(twos) {
                        *out = pair(low * ONE, high * ONE);
                    }
                    if let [last] = odd {
                        pairs[width - 1] = pair(last * ONE, 0.0);
                    }
                }
            );
            kernel::multiply_add(self, out, &pairs[..left.len() / self.inputs * width]);
        }
    }
}

#[cfg(not(target_arch = "x86_64"))]
mod kernel {
    pub fn is_available() -> bool {
        false
    }

    pub fn multiply_add(_: &super::Fixed, _: &mut [f32], _: &[u32]) {
        unreachable!("no weights are fixed on this processor")
    }
}

#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code)]
mod kernel {
    use std::arch::x86_64::*;

    use super::{Fixed, LANES};

    pub fn is_available() -> bool {
        is_x86_feature_detected!("avx512f") && is_x86_feature_detected!("avx512vnni")
    }

    pub fn multiply_add(fixed: &Fixed, out: &mut [f32], pairs: &[u32]) {
        let width = fixed.inputs.div_ceil(2);
        let (rows, blocks) = (pairs.len() / width, fixed.blocks.rows());
        let mut block = 0;
        while block < blocks {
            let (mut row, is_wide) = (0, block + 4 <= blocks);
            while row < rows {
                let (out, pairs) = (&mut out[row * fixed.outputs..], &pairs[row * width..]);
                // SAFETY: a `Fixed` exists only where the instructions are available.
                row += unsafe {
                    match (rows - row, is_wide) {
                        (6.., true) => tile::<6, 4>(fixed, out, pairs, block),
                        (2.., true) => tile::<2, 4>(fixed, out, pairs, block),
                        (_, true) => tile::<1, 4>(fixed, out, pairs, block),
                        (6.., false) => tile::<6, 1>(fixed, out, pairs, block),
                        (_, false) => tile::<1, 1>(fixed, out, pairs, block),
                    }
                };
            }
            block += if is_wide { 4 } else { 1 };
        }
    }

    /// Adds to the first `ROWS` rows, in `BLOCKS` blocks from `first`. Gives `ROWS`.
    #[target_feature(enable = "avx512f,avx512vnni")]
    fn tile<const ROWS: usize, const BLOCKS: usize>(
        fixed: &Fixed,
        out: &mut [f32],
        pairs: &[u32],
        first: usize,
    ) -> usize {
        let width = fixed.inputs.div_ceil(2);
        let (pairs, weights) = (&pairs[..ROWS * width], fixed.blocks.band(first..first + BLOCKS));
        let mut sums = [[_mm512_setzero_si512(); BLOCKS]; ROWS];
        for step in 0..width {
            for (row, sums) in sums.iter_mut().enumerate() {
                for (block, sum) in sums.iter_mut().enumerate() {
                    // SAFETY: `pairs` has `ROWS` rows of `width`, and `weights` has `BLOCKS` rows of `width` vectors.
                    let (input, weight) = unsafe {
                        let weight = weights.as_ptr().add((block * width + step) * LANES);
                        (*pairs.get_unchecked(row * width + step), _mm512_loadu_si512(weight.cast()))
                    };
                    *sum = _mm512_dpwssd_epi32(*sum, _mm512_set1_epi32(input as i32), weight);
                }
            }
        }
        for (out, sums) in out.chunks_exact_mut(fixed.outputs).zip(sums) {
            let blocks =
                out[first * LANES..].chunks_mut(LANES).zip(fixed.units[first * LANES..].chunks(LANES));
            for ((out, units), sum) in blocks.zip(sums) {
                let mask = ((1u32 << out.len()) - 1) as u16;
                // SAFETY: the mask keeps to the length of `out`, which `units` shares.
                unsafe {
                    let [old, units] = [
                        _mm512_maskz_loadu_ps(mask, out.as_ptr()),
                        _mm512_maskz_loadu_ps(mask, units.as_ptr()),
                    ];
                    _mm512_mask_storeu_ps(
                        out.as_mut_ptr(),
                        mask,
                        _mm512_fmadd_ps(_mm512_cvtepi32_ps(sum), units, old),
                    );
                }
            }
        }
        ROWS
    }
}

#[test]
fn fixed_products_are_close_to_plain_ones_in_any_shape() {
    let mut random = crate::random::Random::new(1);
    for [rows, inputs, outputs] in [[1, 7, 33], [5, 1, 3], [57, 40, 150], [0, 4, 4], [9, 2048, 64]] {
        let mut left = Matrix::uniform(rows, inputs, 1.0, &mut random);
        let weights = Matrix::uniform(inputs, outputs, 3.0 / (inputs as f32).sqrt(), &mut random);
        let Some(fixed) = Fixed::new(&weights) else { return };
        // The input that comes nearest to overflowing the first column.
        for (input, value) in left.values_mut().iter_mut().take(inputs).enumerate() {
            *value = weights.row(input)[0].signum();
        }
        let mut plain = Matrix::uniform(rows, outputs, 1.0, &mut random);
        let mut out = plain.clone();
        crate::product::multiply_add(plain.values_mut(), left.view(), weights.view());
        fixed.multiply_add(out.values_mut(), left.values());
        assert!(out.values().iter().zip(plain.values()).all(|(a, b)| (a - b).abs() < 0.02), "{inputs}");
    }
}
