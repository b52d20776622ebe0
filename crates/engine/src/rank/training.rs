//! Trains the neural ranker on observations whose faulty lines are known.
//!
//! Each member of the ensemble leaves out some problems. Their scores for those calibrate the whole, and
//! say how it will do on problems that it has not seen.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::ControlFlow;

use anyhow::{Result, ensure};
use faultlens_core::Line;
use faultlens_model::adam::AdamSettings;
use faultlens_model::fit::{Schedule, Step, fit};
use faultlens_model::random::Random;
pub use faultlens_model::ranker::Depth;
use faultlens_model::ranker::{Ensemble, Layout, Lesson, Network, Scaling, Statements};
use faultlens_model::tensors::Tensors;
use rayon::prelude::*;

use super::abnr::{Notes, feature_names};
use super::calibration::{Calibration, Circumstances};
use super::features::RELATIONS;
use super::{Abnr, Placing, Ranker, Source, Thinning};
use crate::evidence::Evidence;
use crate::{Event, Observations, Progress, diagnose};

/// Also the fewest cases that can be trained on.
pub const MEMBERS: usize = 5;
const WIDTH: usize = 12;
/// What a thinned copy of a case counts for.
const THINNED_WEIGHT: f32 = 0.5;

/// A failing program whose faulty lines are known.
pub struct Labelled {
    pub seen: Observations,
    pub faulty: BTreeSet<Line>,
    /// Cases of one problem are left out together.
    pub problem: String,
    pub weight: f32,
}

impl Labelled {
    /// Its lines with their scores, as `locate` would report them.
    pub fn ranked(&self, ranker: &Ranker) -> Vec<(Line, f64)> {
        let ranking = diagnose(&self.seen, ranker).ranking;
        ranking
            .iter()
            .map(|it| (Line { file: it.place.span.file, number: it.place.line }, it.score))
            .collect()
    }

    pub fn placing(&self, ranking: &[(Line, f64)]) -> Placing {
        Placing::new(&self.seen.program, ranking, &self.faulty)
    }
}

#[derive(Clone, Copy)]
pub struct Recipe<'a> {
    /// Weights to adapt. `depth` and `left_out` are then theirs.
    pub start: Option<&'a Abnr>,
    pub depth: Depth,
    pub left_out: &'a [Source],
    pub seed: u64,
}

impl Default for Recipe<'_> {
    fn default() -> Self {
        Self { start: None, depth: Depth::Aggregation, left_out: &[], seed: 1 }
    }
}

pub struct Trained {
    pub ranker: Abnr,
    /// For each case, its lines' chances from the member that did not learn from its problem.
    pub held_out: Vec<Vec<(Line, f64)>>,
}

/// One case, with all of its evidence or with less.
struct Example {
    case: usize,
    is_whole: bool,
    lines: Vec<Line>,
    statements: Statements,
    circumstances: Circumstances,
    faulty: Vec<bool>,
    weight: f32,
}

impl Recipe<'_> {
    pub fn train(&self, cases: &[&Labelled], progress: &dyn Progress) -> Result<Trained> {
        ensure!(
            cases.len() >= MEMBERS,
            "training needs at least {MEMBERS} faulty programs, and has {}",
            cases.len()
        );
        let notes = self.start.map_or_else(|| self.first_notes(), |start| start.notes.clone());
        let examples: Vec<Example> = cases
            .par_iter()
            .enumerate()
            .flat_map_iter(|(number, case)| examples(&notes, number, case))
            .collect();
        let mut ranker = self.start.cloned().unwrap_or_else(|| self.untrained(notes, &examples));
        let folds = folds(cases, ranker.ensemble.members.len(), &mut Random::new(self.seed));
        let (network, schedule) = (ranker.ensemble.network(), self.schedule());
        let total = (ranker.ensemble.members.len() * schedule.epochs) as u64;
        progress.event(Event::Stage { name: "training", total: Some(total) });
        let watch = |step| {
            if let Step::Epoch(_) = step {
                progress.event(Event::Advanced(1));
            }
            if progress.is_cancelled() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        let ensemble = &ranker.ensemble;
        let lesson = |it: &Example| ensemble.lesson(&it.statements, &it.faulty, it.weight);
        let learn = |(member, weights): (usize, &Tensors)| {
            let lessons: Vec<Lesson> =
                examples.iter().filter(|it| folds[it.case] != member).map(lesson).collect();
            let (mut weights, seed) = (weights.clone(), schedule.seed.wrapping_add(member as u64));
            fit(&network, &mut weights, &lessons, &[], &Schedule { seed, ..schedule }, watch);
            weights
        };
        let members: Vec<Tensors> = ensemble.members.par_iter().enumerate().map(learn).collect();
        progress.check()?;

        let scored: Vec<(&Example, Vec<f32>)> = examples
            .par_iter()
            .map(|it| (it, it.circumstances.adjusted(network.scores(&members[folds[it.case]], &lesson(it)))))
            .collect();
        let decisions =
            scored.iter().flat_map(|(it, scores)| it.circumstances.decisions(scores, &it.faulty, it.weight));
        let stiffness = if self.start.is_some() { 20.0 } else { 2.0 };
        let calibration = ranker.notes.calibration.fitted(&decisions.collect::<Vec<_>>(), stiffness);
        let held_out = scored.iter().filter(|(it, _)| it.is_whole).map(|(it, scores)| {
            it.lines.iter().copied().zip(calibration.chances(&it.circumstances, scores)).collect()
        });
        let held_out = held_out.collect();
        (ranker.ensemble.members, ranker.notes.calibration) = (members, calibration);
        Ok(Trained { ranker, held_out })
    }

    fn first_notes(&self) -> Notes {
        let features = feature_names().into_iter().map(|(name, _)| name).collect();
        Notes { features, left_out: self.left_out.to_vec(), calibration: Calibration::default() }
    }

    fn untrained(&self, notes: Notes, examples: &[Example]) -> Abnr {
        let groups = feature_names().into_iter().map(|(_, source)| source.group()).collect();
        let layout = Layout { groups, relations: RELATIONS, width: WIDTH, depth: self.depth };
        let rows = examples.iter().flat_map(|it| {
            it.faulty.iter().enumerate().map(|(row, &is_faulty)| (it.statements.features.row(row), is_faulty))
        });
        let mut random = Random::new(self.seed);
        let members = (0..MEMBERS).map(|_| Network::new(&layout, &mut random).1).collect();
        let ensemble = Ensemble { layout, scaling: Scaling::fit(&rows.collect::<Vec<_>>()), members };
        Abnr { ensemble, notes }
    }

    /// The epochs are fixed: stopping by the held-out problems would flatter the figures for them.
    fn schedule(&self) -> Schedule {
        let (epochs, rate) = if self.start.is_some() { (12, 0.002) } else { (8, 0.01) };
        let adam = AdamSettings { weight_decay: 0.2, max_norm: 5.0, ..AdamSettings::default() };
        Schedule { epochs, patience: epochs, batch: 16, rate, dropout: 0.2, adam, seed: self.seed }
    }
}

/// The case whole, then thinned in one way.
fn examples(notes: &Notes, number: usize, case: &Labelled) -> [Example; 2] {
    let example = |seen: &Observations, is_whole: bool| {
        let evidence = Evidence::gather(seen);
        let (features, circumstances) = notes.view(seen, &evidence);
        let lines: Vec<Line> = evidence.lines.iter().map(|line| line.line).collect();
        Example {
            case: number,
            is_whole,
            faulty: lines.iter().map(|line| case.faulty.contains(line)).collect(),
            lines,
            statements: features.statements,
            circumstances,
            weight: case.weight * if is_whole { 1.0 } else { THINNED_WEIGHT },
        }
    };
    // That the search names a line with no statement on it would be evidence too.
    let unsearched =
        notes.left_out.contains(&Source::Experiments).then(|| Thinning::NoExperiments.apply(&case.seen));
    let seen = unsearched.as_ref().unwrap_or(&case.seen);
    [example(seen, true), example(&Thinning::ALL[number % Thinning::ALL.len()].apply(seen), false)]
}

/// For each case, the member that leaves it out. With too few problems, programs are left out one by one.
fn folds(cases: &[&Labelled], count: usize, random: &mut Random) -> Vec<usize> {
    let mut by_problem: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
    cases.iter().zip(0..).for_each(|(case, at)| by_problem.entry(&case.problem).or_default().push(at));
    let mut groups: Vec<Vec<usize>> = by_problem.into_values().collect();
    if groups.len() < count {
        groups = (0..cases.len()).map(|at| vec![at]).collect();
    }
    random.shuffle(&mut groups);
    groups.sort_by_key(|group| std::cmp::Reverse(group.len()));
    let (mut folds, mut sizes) = (vec![0; cases.len()], vec![0; count]);
    for group in groups {
        let smallest = (0..count).min_by_key(|&fold| sizes[fold]).unwrap_or(0);
        sizes[smallest] += group.len();
        group.into_iter().for_each(|at| folds[at] = smallest);
    }
    folds
}
