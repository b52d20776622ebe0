//! The training loop that every sequence model shares: batches, Adam, a falling rate, early stopping.

use std::ops::{Add, ControlFlow};

use rayon::prelude::*;

use crate::adam::{Adam, AdamSettings};
use crate::random::Random;
use crate::tensors::Tensors;

/// A batch is always cut in this many parts, so the result does not depend on the number of threads.
const SHARDS: usize = 2;

/// Sums over some predictions, in nats.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Loss {
    /// All that training lowers.
    pub total: f64,
    /// The part of `total` that perplexity is measured on.
    pub measured: f64,
    pub count: usize,
}

impl Add for Loss {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            total: self.total + other.total,
            measured: self.measured + other.measured,
            count: self.count + other.count,
        }
    }
}

impl Loss {
    pub fn perplexity(self) -> f64 {
        (self.measured / self.count.max(1) as f64).exp()
    }
}

/// Asks for the gradient as well as the loss.
pub struct Learning<'a> {
    /// The gradient of the summed loss is added to these.
    pub gradients: &'a mut Tensors,
    pub dropout: f32,
    pub random: Random,
}

pub trait Objective: Sync {
    type Example: Sync;
    /// Buffers kept from one batch to the next.
    type Scratch: Default + Send;

    /// Examples of like length are batched together.
    fn length(example: &Self::Example) -> usize;

    fn loss(
        &self,
        weights: &Tensors,
        batch: &[&Self::Example],
        learning: Option<Learning>,
        scratch: &mut Self::Scratch,
    ) -> Loss;
}

#[derive(Clone, Copy, Debug)]
pub struct Schedule {
    pub epochs: usize,
    /// Stop after this many epochs in which the held-out loss does not fall.
    pub patience: usize,
    pub batch: usize,
    /// The rate at the start; it falls in a straight line to nothing.
    pub rate: f32,
    pub dropout: f32,
    pub adam: AdamSettings,
    pub seed: u64,
}

#[derive(Clone, Copy, Debug)]
pub struct Epoch {
    pub held_out: Loss,
}

#[derive(Clone, Copy, Debug)]
pub enum Step {
    /// Examples of this total length were learned from.
    Batch(usize),
    Epoch(Epoch),
}

/// Trains `weights`, and leaves them as they were after the epoch that did best on `held_out`
/// (the last, if that is empty). `watch` may end it early.
pub fn fit<O: Objective>(
    objective: &O,
    weights: &mut Tensors,
    training: &[O::Example],
    held_out: &[O::Example],
    schedule: &Schedule,
    mut watch: impl FnMut(Step) -> ControlFlow<()>,
) -> Vec<Epoch> {
    let mut random = Random::new(schedule.seed);
    let mut adam = Adam::new(weights, schedule.adam);
    let mut shards: Vec<_> = (0..SHARDS).map(|_| (weights.zeros_like(), O::Scratch::default())).collect();
    let steps = (schedule.epochs * training.len().div_ceil(schedule.batch)) as f32;
    let (mut step, mut epochs) = (0.0, Vec::new());
    let (mut best, mut best_loss, mut best_epoch) = (weights.clone(), f64::INFINITY, 0);
    'epochs: for number in 0..schedule.epochs {
        for batch in batches::<O>(training, schedule.batch, &mut random) {
            let seed = random.bits();
            let learn = |(shard, (gradients, scratch)): (usize, &mut (Tensors, O::Scratch))| {
                let part: Vec<_> = batch.iter().copied().skip(shard).step_by(SHARDS).collect();
                gradients.clear();
                let learning = Learning {
                    gradients,
                    dropout: schedule.dropout,
                    random: Random::new(seed ^ shard as u64),
                };
                objective.loss(weights, &part, Some(learning), scratch)
            };
            let losses: Vec<Loss> = shards.par_iter_mut().enumerate().map(learn).collect();
            let loss = losses.into_iter().fold(Loss::default(), Loss::add);
            let ((gradients, _), others) = shards.split_first_mut().expect("there is a shard");
            others.iter().for_each(|(other, _)| gradients.add_scaled(1.0, other));
            let rate = schedule.rate * (1.0 - step / steps) * ((step + 1.0) / (0.02 * steps)).min(1.0);
            adam.step(weights, gradients, loss.count as f32, rate);
            step += 1.0;
            if watch(Step::Batch(batch.iter().map(|example| O::length(example)).sum())).is_break() {
                break 'epochs;
            }
        }
        let epoch = Epoch { held_out: evaluate(objective, weights, held_out) };
        epochs.push(epoch);
        if epoch.held_out.total <= best_loss {
            (best, best_loss, best_epoch) = (weights.clone(), epoch.held_out.total, number);
        }
        if watch(Step::Epoch(epoch)).is_break() || number - best_epoch >= schedule.patience {
            break;
        }
    }
    *weights = best;
    epochs
}

pub fn evaluate<O: Objective>(objective: &O, weights: &Tensors, examples: &[O::Example]) -> Loss {
    let losses: Vec<Loss> = batches::<O>(examples, 16, &mut Random::new(0))
        .par_iter()
        .map_init(O::Scratch::default, |scratch, batch| objective.loss(weights, batch, None, scratch))
        .collect();
    losses.into_iter().fold(Loss::default(), Loss::add)
}

/// Random batches, each of examples of about one length.
fn batches<'a, O: Objective>(
    examples: &'a [O::Example],
    size: usize,
    random: &mut Random,
) -> Vec<Vec<&'a O::Example>> {
    let mut order: Vec<_> = examples.iter().collect();
    random.shuffle(&mut order);
    order.chunks_mut(size * 8).for_each(|pool| pool.sort_by_key(|example| O::length(example)));
    let mut batches: Vec<_> = order.chunks(size).map(<[_]>::to_vec).collect();
    random.shuffle(&mut batches);
    batches
}

/// For each tensor, how far its gradient is from the one found by nudging the weights, as a share of
/// its length. For tests of an [`Objective`], on a small model.
pub fn gradient_errors<O: Objective>(
    objective: &O,
    weights: &Tensors,
    batch: &[&O::Example],
) -> Vec<(String, f64)> {
    const NUDGE: f32 = 0.01;
    let mut scratch = O::Scratch::default();
    let mut run = |weights: &Tensors| {
        let mut gradients = weights.zeros_like();
        let learning = Learning { gradients: &mut gradients, dropout: 0.2, random: Random::new(1) };
        (objective.loss(weights, batch, Some(learning), &mut scratch).total, gradients)
    };
    let (_, gradients) = run(weights);
    let mut errors = Vec::new();
    for (tensor, (name, gradient)) in gradients.iter().enumerate() {
        let (mut error, mut length) = (0.0, 1e-6);
        for (index, &claimed) in gradient.values().iter().enumerate() {
            let [above, below] = [NUDGE, -NUDGE].map(|nudge| {
                let mut nudged = weights.clone();
                nudged.iter_mut().nth(tensor).expect("the same tensors").1.values_mut()[index] += nudge;
                run(&nudged).0
            });
            let found = (above - below) / f64::from(2.0 * NUDGE);
            error += (found - f64::from(claimed)).powi(2);
            length += found * found;
        }
        errors.push((name.to_owned(), (error / length).sqrt()));
    }
    errors
}
