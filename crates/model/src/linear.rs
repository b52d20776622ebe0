//! A log-linear model over named features: it picks among choices, or gives the odds of one.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::adam::{Adam, AdamSettings};
use crate::matrix::Matrix;
use crate::tensors::Tensors;
use crate::vector::softmax;

/// Names with values. A name that is absent has the value 0.
pub type Features = Vec<(String, f32)>;

/// Some choices, and which of them are right.
pub struct Decision {
    pub choices: Vec<(Features, bool)>,
    pub weight: f32,
}

impl Decision {
    /// Yes or no: a choice between `features` and nothing, so that the score is the log odds of yes.
    pub fn binary(features: Features, answer: bool, weight: f32) -> Self {
        Self { choices: vec![(features, answer), (Features::new(), !answer)], weight }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Linear {
    weights: BTreeMap<String, f32>,
}

impl<'a> FromIterator<(&'a str, f32)> for Linear {
    fn from_iter<I: IntoIterator<Item = (&'a str, f32)>>(weights: I) -> Self {
        Self { weights: weights.into_iter().map(|(name, weight)| (name.to_owned(), weight)).collect() }
    }
}

impl Linear {
    pub fn is_empty(&self) -> bool {
        self.weights.is_empty()
    }

    /// With each weight rounded to hundredths, and without those under `least`: quicker to store and read.
    pub fn pruned(&self, least: f32) -> Self {
        let kept = self.weights.iter().filter(|(_, weight)| weight.abs() >= least);
        kept.map(|(name, weight)| (name.as_str(), (weight * 100.0).round() / 100.0)).collect()
    }

    pub fn score(&self, features: &Features) -> f32 {
        features.iter().map(|(name, value)| self.weights.get(name).map_or(0.0, |weight| weight * value)).sum()
    }

    /// The weights that make the right choices likeliest, each tied to its present value by a Gaussian
    /// prior whose precision is `stiffness`.
    pub fn fitted(&self, decisions: &[Decision], stiffness: f32) -> Self {
        const ROUNDS: usize = 200;
        /// A smaller weight changes no decision, and is not worth storing.
        const NEGLIGIBLE: f32 = 0.02;
        let mut names: BTreeMap<&str, usize> = self.weights.keys().map(String::as_str).zip(0..).collect();
        let mut numbered = Vec::new();
        for decision in decisions.iter().filter(|decision| decision.choices.iter().any(|choice| choice.1)) {
            let mut choices = Vec::new();
            for (features, right) in &decision.choices {
                let features = features.iter().map(|(name, value)| {
                    let next = names.len();
                    (*names.entry(name).or_insert(next), *value)
                });
                choices.push((features.collect::<Vec<_>>(), *right));
            }
            numbered.push((choices, decision.weight));
        }
        let mut prior: Vec<f32> = self.weights.values().copied().collect();
        prior.resize(names.len(), 0.0);
        let mut tensors = Tensors::default();
        let id = tensors.add("weights", Matrix::from_fn(1, prior.len(), |_, index| prior[index]));
        let mut gradients = tensors.zeros_like();
        let settings = AdamSettings { beta2: 0.99, max_norm: f32::INFINITY, ..Default::default() };
        let mut adam = Adam::new(&tensors, settings);
        for round in 0..ROUNDS {
            let (weights, gradient) = (tensors[id].values(), gradients[id].values_mut());
            for index in 0..prior.len() {
                gradient[index] = stiffness * (weights[index] - prior[index]);
            }
            for (choices, weight) in &numbered {
                let score =
                    |features: &[(usize, f32)]| features.iter().map(|&(id, value)| weights[id] * value).sum();
                let mut chances: Vec<f32> = choices.iter().map(|choice| score(&choice.0)).collect();
                softmax(&mut chances);
                let right: f32 =
                    choices.iter().zip(&chances).filter(|(choice, _)| choice.1).map(|(_, p)| p).sum();
                for ((features, is_right), chance) in choices.iter().zip(chances) {
                    let error = weight * (chance - if *is_right { chance / right } else { 0.0 });
                    features.iter().for_each(|&(id, value)| gradient[id] += error * value);
                }
            }
            adam.step(&mut tensors, &gradients, 1.0, 0.2 * (1.0 - round as f32 / ROUNDS as f32));
        }
        let weights = names.into_iter().map(|(name, index)| (name, tensors[id].values()[index]));
        weights
            .filter(|(name, weight)| weight.abs() >= NEGLIGIBLE || self.weights.contains_key(*name))
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fitted_odds_are_the_odds_seen_and_unseen_weights_stay() {
        let features = || vec![("x".to_owned(), 1.0)];
        let decisions = [Decision::binary(features(), true, 30.0), Decision::binary(features(), false, 10.0)];
        let fitted = Linear::from_iter([("y", 2.0)]).fitted(&decisions, 0.01);
        assert!((fitted.score(&features()).exp() - 3.0).abs() < 0.05);
        assert!((fitted.score(&vec![("y".to_owned(), 1.0)]) - 2.0).abs() < 0.01);
    }
}
