//! The matrix product. The only module that knows `gemm`.

/// A borrowed matrix, which may be read transposed at no cost.
#[derive(Clone, Copy)]
pub struct View<'a> {
    values: &'a [f32],
    rows: usize,
    columns: usize,
    row_stride: isize,
    column_stride: isize,
}

impl<'a> View<'a> {
    /// `values` holds one row after another.
    pub fn new(values: &'a [f32], rows: usize, columns: usize) -> Self {
        assert_eq!(Some(values.len()), rows.checked_mul(columns));
        Self { values, rows, columns, row_stride: columns as isize, column_stride: 1 }
    }

    pub fn rows(self) -> usize {
        self.rows
    }

    /// The values, if they lie one row after another.
    pub fn in_rows(self) -> Option<&'a [f32]> {
        (self.column_stride == 1 && self.row_stride == self.columns as isize).then_some(self.values)
    }

    pub fn transposed(self) -> Self {
        Self {
            values: self.values,
            rows: self.columns,
            columns: self.rows,
            row_stride: self.column_stride,
            column_stride: self.row_stride,
        }
    }
}

/// `out = left × right`, row by row.
pub fn multiply(out: &mut [f32], left: View, right: View) {
    product(out, left, right, false);
}

/// `out += left × right`, row by row.
pub fn multiply_add(out: &mut [f32], left: View, right: View) {
    product(out, left, right, true);
}

#[allow(unsafe_code)]
fn product(out: &mut [f32], left: View, right: View, add: bool) {
    assert_eq!(left.columns, right.rows);
    assert_eq!(Some(out.len()), left.rows.checked_mul(right.columns));
    // SAFETY: each slice has just the length that its shape and strides imply, and `out` is exclusive.
    unsafe {
        gemm::gemm(
            left.rows,
            right.columns,
            left.columns,
            out.as_mut_ptr(),
            1,
            right.columns as isize,
            add,
            left.values.as_ptr(),
            left.column_stride,
            left.row_stride,
            right.values.as_ptr(),
            right.column_stride,
            right.row_stride,
            1.0,
            1.0,
            false,
            false,
            false,
            gemm::Parallelism::None,
        );
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::matrix::Matrix;
    use crate::random::Random;

    #[test]
    fn products_match_the_definition_in_any_shape() {
        let mut random = Random::new(1);
        for [rows, inner, columns] in [[1, 7, 33], [5, 1, 3], [19, 40, 70], [3, 0, 2], [0, 4, 4]] {
            let left = Matrix::uniform(inner, rows, 1.0, &mut random);
            let right = Matrix::uniform(inner, columns, 1.0, &mut random);
            let mut out = Matrix::uniform(rows, columns, 1.0, &mut random);
            multiply(out.values_mut(), left.view().transposed(), right.view());
            multiply_add(out.values_mut(), left.transposed().view(), right.view());
            let expected = Matrix::from_fn(rows, columns, |row, column| {
                (0..inner).map(|k| 2.0 * left.row(k)[row] * right.row(k)[column]).sum()
            });
            assert!(out.values().iter().zip(expected.values()).all(|(a, b)| (a - b).abs() < 1e-4));
        }
    }
}
