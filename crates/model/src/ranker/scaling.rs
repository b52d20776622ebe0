//! Min-max scaling (equation 5), and a weight for each feature from mutual information (equations 11 to 17).

use serde::{Deserialize, Serialize};

use crate::matrix::Matrix;

const BINS: usize = 10;
/// Mutual information spans four orders of magnitude. This root of it keeps weak features able to count.
const TEMPERING: f32 = 0.25;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Scaling(Vec<Range>);

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Range {
    least: f32,
    most: f32,
    weight: f32,
}

impl Range {
    /// A value beyond those trained on counts as the nearest of them.
    fn unit(self, value: f32) -> f32 {
        if self.most > self.least {
            ((value - self.least) / (self.most - self.least)).clamp(0.0, 1.0)
        } else {
            0.0
        }
    }
}

impl Scaling {
    /// From the features of every statement, each with whether it is faulty.
    pub fn fit(statements: &[(&[f32], bool)]) -> Self {
        let features = statements.first().map_or(0, |(row, _)| row.len());
        let mut ranges = vec![Range { least: f32::MAX, most: f32::MIN, weight: 0.0 }; features];
        for (row, _) in statements {
            for (range, &value) in ranges.iter_mut().zip(*row) {
                (range.least, range.most) = (range.least.min(value), range.most.max(value));
            }
        }
        let mut tables = vec![[[0.0; 2]; BINS]; features];
        for (row, is_faulty) in statements {
            for ((table, range), &value) in tables.iter_mut().zip(&ranges).zip(*row) {
                // The least value has a bin to itself, as it mostly means that there is no such evidence.
                table[(range.unit(value) * (BINS - 1) as f32).ceil() as usize][usize::from(*is_faulty)] +=
                    1.0;
            }
        }
        let information: Vec<f32> = tables.iter().map(|table| normalised_information(table) as f32).collect();
        let top = information.iter().copied().fold(f32::MIN_POSITIVE, f32::max);
        for (range, information) in ranges.iter_mut().zip(information) {
            range.weight = (information / top).powf(TEMPERING);
        }
        Self(ranges)
    }

    pub(super) fn features(&self) -> usize {
        self.0.len()
    }

    /// Some `columns` of `features`, scaled and weighed.
    pub(super) fn apply(&self, features: &Matrix, columns: &[usize]) -> Matrix {
        Matrix::from_fn(features.rows(), columns.len(), |row, at| {
            let range = self.0[columns[at]];
            range.weight * range.unit(features.row(row)[columns[at]])
        })
    }
}

fn entropy(counts: impl Iterator<Item = f64> + Clone) -> f64 {
    let total: f64 = counts.clone().sum();
    counts.filter(|&count| count > 0.0).map(|count| count / total * (total / count).ln()).sum()
}

/// The mutual information of a table's rows and columns, over the mean of their entropies.
pub(super) fn normalised_information(table: &[[f64; 2]]) -> f64 {
    let feature = entropy(table.iter().map(|[sound, faulty]| sound + faulty));
    let label = entropy((0..2).map(|class| table.iter().map(|row| row[class]).sum()));
    let shared = feature + label - entropy(table.iter().flatten().copied());
    if shared > 1e-12 { 2.0 * shared / (feature + label) } else { 0.0 }
}
