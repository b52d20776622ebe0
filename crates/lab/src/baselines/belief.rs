//! A random forest on the features of a deep belief network, which sees the words that a program has.

use anyhow::Result;
use faultlens_model::language::WordId;
use faultlens_model::matrix::Matrix;
use faultlens_model::product::{View, multiply, multiply_add};
use faultlens_model::random::Random;
use faultlens_model::vector::sigmoid;
use smartcore::ensemble::random_forest_regressor::{RandomForestRegressor, RandomForestRegressorParameters};
use smartcore::linalg::basic::matrix::DenseMatrix;

use crate::language::classes::Labelled;

const LAYERS: [usize; 2] = [100, 100];
const EPOCHS: usize = 30;
const BATCH: usize = 16;
const RATE: f32 = 0.05;
const TREES: usize = 50;

pub struct BeliefForest {
    words: usize,
    /// Restricted Boltzmann machines. Unit 0 of every layer is always on, and carries the biases.
    layers: Vec<Matrix>,
    forest: RandomForestRegressor<f32, f32, DenseMatrix<f32>, Vec<f32>>,
}

fn presence<'a>(programs: impl ExactSizeIterator<Item = &'a [WordId]>, words: usize) -> Matrix {
    let mut rows = Matrix::zeros(programs.len(), words);
    for (row, program) in programs.enumerate() {
        program.iter().chain(&[0]).for_each(|&word| rows.row_mut(row)[usize::from(word)] = 1.0);
    }
    rows
}

fn activate(input: View, weights: View, units: usize) -> Matrix {
    let mut output = Matrix::zeros(input.rows(), units);
    multiply(output.values_mut(), input, weights);
    Matrix::from_fn(
        input.rows(),
        units,
        |row, unit| if unit == 0 { 1.0 } else { sigmoid(output.row(row)[unit]) },
    )
}

/// Contrastive divergence, with one step of sampling.
fn machine(data: &Matrix, units: usize, random: &mut Random) -> Matrix {
    let mut weights = Matrix::uniform(data.columns(), units, 0.05, random);
    for start in (0..EPOCHS).flat_map(|_| (0..data.rows()).step_by(BATCH)) {
        let seen = data.band_view(start..(start + BATCH).min(data.rows()));
        let mut hidden = activate(seen, weights.view(), units);
        let sampled =
            Matrix::from_fn(seen.rows(), units, |row, unit| f32::from(random.unit() < hidden.row(row)[unit]));
        let dreamt = activate(sampled.view(), weights.view().transposed(), data.columns());
        let mut dreamt_hidden = activate(dreamt.view(), weights.view(), units);
        hidden.values_mut().iter_mut().for_each(|value| *value *= RATE / BATCH as f32);
        dreamt_hidden.values_mut().iter_mut().for_each(|value| *value *= -RATE / BATCH as f32);
        multiply_add(weights.values_mut(), seen.transposed(), hidden.view());
        multiply_add(weights.values_mut(), dreamt.view().transposed(), dreamt_hidden.view());
    }
    weights
}

fn for_forest(features: &Matrix) -> Result<DenseMatrix<f32>> {
    Ok(DenseMatrix::new(features.rows(), features.columns(), features.values().to_vec(), false)?)
}

impl BeliefForest {
    pub fn train(programs: &[Labelled<Vec<WordId>>], words: usize) -> Result<Self> {
        let (mut random, mut layers) = (Random::new(1), Vec::new());
        let mut features = presence(programs.iter().map(|program| &program.0[..]), words);
        for units in LAYERS {
            let weights = machine(&features, units, &mut random);
            features = activate(features.view(), weights.view(), units);
            layers.push(weights);
        }
        let labels: Vec<f32> = programs.iter().map(|program| program.1.into()).collect();
        let settings =
            RandomForestRegressorParameters::default().with_n_trees(TREES).with_min_samples_leaf(3);
        Ok(Self {
            words,
            layers,
            forest: RandomForestRegressor::fit(&for_forest(&features)?, &labels, settings)?,
        })
    }

    /// The share of the trees that call it incorrect.
    pub fn score(&self, program: &[WordId]) -> Result<f32> {
        let climb =
            |features: Matrix, weights: &Matrix| activate(features.view(), weights.view(), weights.columns());
        let features = self.layers.iter().fold(presence([program].into_iter(), self.words), climb);
        Ok(self.forest.predict(&for_forest(&features)?)?[0])
    }
}

#[test]
fn it_learns_which_words_mark_an_incorrect_program() {
    let program = |number: WordId| (vec![3 + number % 2, 5 + number % 2, 7 + number % 3], number % 2 == 1);
    let forest = BeliefForest::train(&(0..60).map(program).collect::<Vec<_>>(), 10).unwrap();
    assert!(forest.score(&[4, 6, 8]).unwrap() > 0.8 && forest.score(&[3, 5, 8]).unwrap() < 0.2);
}
