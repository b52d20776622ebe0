//! The layers of one network, and its ranking loss.

use super::aggregation::{self, Link};
use super::{Depth, Layout, attention};
use crate::dense::Dense;
use crate::fit::{Learning, Loss, Objective};
use crate::matrix::Matrix;
use crate::product::View;
use crate::random::Random;
use crate::tensors::Tensors;
use crate::vector::{add_scaled, dropout, softmax, tanh, vectorized};

/// Scores must lie many nats apart, which weights of ordinary size reach only when scaled up.
const GAIN: f32 = 3.0;
/// The share of the loss that asks for every faulty statement to be high. The rest asks for any one of them.
const EVERY_FAULT: f32 = 0.3;

/// One program, ready for the network.
pub struct Lesson {
    /// The scaled features of each group.
    pub(super) groups: Vec<Matrix>,
    pub(super) links: Vec<Link>,
    pub(super) snippets: Vec<u32>,
    pub(super) faulty: Vec<bool>,
    pub(super) weight: f32,
}

pub struct Network {
    depth: Depth,
    width: usize,
    /// For each group: its vector, then its part of a plain weighted sum.
    embeddings: Vec<Dense>,
    projection: Dense,
    hidden: Dense,
    /// The worth of each channel of aggregation, then the statement's own score.
    output: Dense,
}

/// What the forward pass leaves for the backward one.
#[derive(Default)]
pub struct Scratch {
    embedded: Matrix,
    vectors: Matrix,
    projected: Matrix,
    shares: Matrix,
    mixed: Matrix,
    hidden: Matrix,
    kept: Matrix,
    output: Matrix,
    suspicion: Vec<f32>,
    lags: Vec<Link>,
    gradients: [Matrix; 6],
}

/// A rate of dropout, and its seed.
type Noise = (f32, u32);

impl Network {
    pub fn new(layout: &Layout, random: &mut Random) -> (Self, Tensors) {
        let (mut weights, width, groups) = (Tensors::default(), layout.width, layout.group_count());
        let mut dense = |name: &str, inputs, outputs| Dense::new(&mut weights, name, inputs, outputs, random);
        let embedding = |group| dense(&format!("group{group}"), layout.columns(group).len(), width + 1);
        let network = Self {
            depth: layout.depth,
            width,
            embeddings: (0..groups).map(embedding).collect(),
            projection: dense("projection", width, 3 * width),
            hidden: dense("hidden", groups * width, width),
            output: dense("output", width, aggregation::channels(layout.relations) + 1),
        };
        // What training never sees, such as a kind of edge, then has no effect.
        weights[network.output.weight].values_mut().fill(0.0);
        for embedding in &network.embeddings {
            weights[embedding.weight]
                .values_mut()
                .chunks_exact_mut(width + 1)
                .for_each(|row| row[width] = 0.0);
        }
        (network, weights)
    }

    pub fn scores(&self, weights: &Tensors, lesson: &Lesson) -> Vec<f32> {
        self.forward(weights, lesson, (0.0, 0), &mut Scratch::default())
    }

    pub(super) fn own_scores(&self, weights: &Tensors, groups: &[Matrix]) -> Vec<f32> {
        self.each_alone(weights, groups, (0.0, 0), &mut Scratch::default())
    }

    fn each_alone(&self, weights: &Tensors, groups: &[Matrix], noise: Noise, pass: &mut Scratch) -> Vec<f32> {
        let (rows, width) = (groups[0].rows(), self.width);
        let mut scores = vec![0.0; rows];
        pass.vectors.reshape(rows * groups.len(), width);
        for (group, (layer, features)) in self.embeddings.iter().zip(groups).enumerate() {
            layer.forward(weights, features.view(), &mut pass.embedded);
            for (row, score) in scores.iter_mut().enumerate() {
                pass.vectors
                    .row_mut(row * groups.len() + group)
                    .copy_from_slice(&pass.embedded.row(row)[..width]);
                *score += GAIN * pass.embedded.row(row)[width];
            }
        }
        if self.depth == Depth::Linear {
            return scores;
        }
        squash(&mut pass.vectors);
        self.projection.forward(weights, pass.vectors.view(), &mut pass.projected);
        pass.mixed.reshape(rows, groups.len() * width);
        pass.mixed.values_mut().copy_from_slice(pass.vectors.values());
        attention::forward(&pass.projected, groups.len(), &mut pass.shares, pass.mixed.values_mut());
        dropout(pass.mixed.values_mut(), noise.0, noise.1);
        self.hidden.forward(weights, pass.mixed.view(), &mut pass.hidden);
        squash(&mut pass.hidden);
        pass.kept.clone_from(&pass.hidden);
        dropout(pass.kept.values_mut(), noise.0, !noise.1);
        self.output.forward(weights, pass.kept.view(), &mut pass.output);
        let own = pass.output.columns() - 1;
        scores.iter_mut().enumerate().for_each(|(row, score)| *score += GAIN * pass.output.row(row)[own]);
        scores
    }

    fn forward(&self, weights: &Tensors, lesson: &Lesson, noise: Noise, pass: &mut Scratch) -> Vec<f32> {
        let mut scores = self.each_alone(weights, &lesson.groups, noise, pass);
        if self.depth == Depth::Aggregation {
            pass.suspicion.clone_from(&scores);
            softmax(&mut pass.suspicion);
            aggregation::lags(&lesson.snippets, &pass.suspicion, &mut pass.lags);
            for link in lesson.links.iter().chain(&pass.lags) {
                let worth = pass.output.row(link.target as usize)[link.channel as usize];
                scores[link.target as usize] += worth * link.weight * pass.suspicion[link.source as usize];
            }
        }
        scores
    }

    /// `pulls` is the gradient of the scores.
    fn backward(
        &self,
        (weights, gradients): (&Tensors, &mut Tensors),
        lesson: &Lesson,
        mut pulls: Vec<f32>,
        noise: Noise,
        pass: &mut Scratch,
    ) {
        let (rows, groups, width) = (pulls.len(), lesson.groups.len(), self.width);
        let [output, hidden, mixed, projected, vectors, spare] = &mut pass.gradients;
        output.reset(rows, pass.output.columns());
        vectors.reset(rows * groups, width);
        if self.depth == Depth::Aggregation {
            let mut received = vec![0.0; rows];
            for link in lesson.links.iter().chain(&pass.lags) {
                let [source, target, channel] =
                    [link.source, link.target, link.channel].map(|at| at as usize);
                let pull = pulls[target] * link.weight;
                output.row_mut(target)[channel] += pull * pass.suspicion[source];
                received[source] += pull * pass.output.row(target)[channel];
            }
            let mean: f32 = received.iter().zip(&pass.suspicion).map(|(pull, share)| pull * share).sum();
            (0..rows).for_each(|row| pulls[row] += pass.suspicion[row] * (received[row] - mean));
        }
        if self.depth > Depth::Linear {
            (0..rows).for_each(|row| output.row_mut(row)[pass.output.columns() - 1] = GAIN * pulls[row]);
            let mut back = |layer: Dense, input: View, above: &Matrix, below: &mut Matrix| {
                below.reshape(input.rows(), weights[layer.weight].rows());
                layer.backward(weights, gradients, input, above, below.values_mut());
            };
            back(self.output, pass.kept.view(), output, hidden);
            dropout(hidden.values_mut(), noise.0, !noise.1);
            unsquash(hidden, &pass.hidden);
            back(self.hidden, pass.mixed.view(), hidden, mixed);
            dropout(mixed.values_mut(), noise.0, noise.1);
            attention::backward(&pass.projected, &pass.shares, mixed.values(), projected);
            back(self.projection, pass.vectors.view(), projected, vectors);
            add_scaled(vectors.values_mut(), 1.0, mixed.values());
            unsquash(vectors, &pass.vectors);
        }
        for (group, (layer, features)) in self.embeddings.iter().zip(&lesson.groups).enumerate() {
            for (row, pull) in pulls.iter().enumerate() {
                pass.embedded.row_mut(row)[..width].copy_from_slice(vectors.row(row * groups + group));
                pass.embedded.row_mut(row)[width] = GAIN * pull;
            }
            spare.reshape(rows, features.columns());
            layer.backward(weights, gradients, features.view(), &pass.embedded, spare.values_mut());
        }
    }
}

fn squash(matrix: &mut Matrix) {
    vectorized!(matrix.values_mut().iter_mut().for_each(|value| *value = tanh(*value)));
}

fn unsquash(gradient: &mut Matrix, squashed: &Matrix) {
    gradient.values_mut().iter_mut().zip(squashed.values()).for_each(|(pull, y)| *pull *= 1.0 - y * y);
}

/// Cross-entropy under the softmax over the program's statements. It turns `scores` into their gradient.
fn ranking_loss(scores: &mut [f32], lesson: &Lesson) -> f32 {
    softmax(scores);
    let faulty = || scores.iter().zip(&lesson.faulty).filter(|(_, is)| **is).map(|(share, _)| *share);
    let (any, count) = (faulty().sum::<f32>(), faulty().count() as f32);
    let loss = -(1.0 - EVERY_FAULT) * any.ln() - EVERY_FAULT * faulty().map(f32::ln).sum::<f32>() / count;
    for (share, &is_faulty) in scores.iter_mut().zip(&lesson.faulty) {
        let wanted = if is_faulty { (1.0 - EVERY_FAULT) * *share / any + EVERY_FAULT / count } else { 0.0 };
        *share = lesson.weight * (*share - wanted);
    }
    lesson.weight * loss
}

impl Objective for Network {
    type Example = Lesson;
    type Scratch = Scratch;

    /// Programs are not padded to one length, so any may share a batch.
    fn length(_: &Lesson) -> usize {
        1
    }

    fn loss(
        &self,
        weights: &Tensors,
        batch: &[&Lesson],
        mut learning: Option<Learning>,
        pass: &mut Scratch,
    ) -> Loss {
        let mut sum = Loss::default();
        for lesson in batch.iter().filter(|lesson| lesson.faulty.contains(&true)) {
            let noise = learning.as_mut().map_or((0.0, 0), |it| (it.dropout, it.random.bits() as u32));
            let mut scores = self.forward(weights, lesson, noise, pass);
            let loss = f64::from(ranking_loss(&mut scores, lesson));
            sum = sum + Loss { total: loss, measured: loss, count: 1 };
            if let Some(learning) = &mut learning {
                self.backward((weights, learning.gradients), lesson, scores, noise, pass);
            }
        }
        sum
    }
}
