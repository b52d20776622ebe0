//! The neural ranker: its weights, its file, and the reasons for its scores.

use std::path::Path;
use std::sync::LazyLock;

use anyhow::{Context, Result, ensure};
use faultlens_core::{Outline, Program};
use faultlens_model::file::{FileError, write_whole};
use faultlens_model::matrix::Matrix;
use faultlens_model::ranker::Ensemble;
use serde::{Deserialize, Serialize};

use super::calibration::{Calibration, Circumstances};
use super::features::{Features, RELATIONS};
use super::{Score, Source, weighted};
use crate::Observations;
use crate::evidence::Evidence;

/// Evidence that moves a score by fewer nats than this is not given as a reason.
const NOTICEABLE: f32 = 0.1;
const MOST_BYTES: u64 = 64 << 20;

#[derive(Clone, Debug, PartialEq)]
pub struct Abnr {
    pub(super) ensemble: Ensemble,
    pub(super) notes: Notes,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Notes {
    pub features: Vec<String>,
    /// The evidence that it was trained without.
    pub left_out: Vec<Source>,
    pub calibration: Calibration,
}

/// The name and source of every feature, in order.
pub(super) fn feature_names() -> Vec<(String, Source)> {
    let nothing = Observations::new("", Program::single("", ""), Outline::default());
    Features::new(&nothing, &Evidence::gather(&nothing)).names
}

impl Notes {
    /// What its ranker sees of a program.
    pub(super) fn view(&self, seen: &Observations, evidence: &Evidence) -> (Features, Circumstances) {
        let mut features = Features::new(seen, evidence);
        features.select(&self.features);
        features.leave_out(&self.left_out);
        let circumstances = match self.left_out.contains(&Source::Experiments) {
            true => Circumstances::unsearched(seen, evidence),
            false => Circumstances::new(seen, evidence),
        };
        (features, circumstances)
    }
}

fn read(path: &Path) -> Result<Vec<u8>> {
    let about = path.metadata()?;
    ensure!(about.is_file() && about.len() <= MOST_BYTES, "it is not a model file");
    Ok(std::fs::read(path)?)
}

impl Abnr {
    pub(super) fn uses_experiments(&self) -> bool {
        !self.notes.left_out.contains(&Source::Experiments)
    }

    /// The shipped weights, over all the evidence.
    pub(super) fn shipped() -> &'static Self {
        static SHIPPED: LazyLock<Abnr> =
            LazyLock::new(|| Abnr::embedded(include_bytes!("../../models/abnr.safetensors")));
        &SHIPPED
    }

    /// The shipped weights over the paper's features alone.
    pub(super) fn of_the_paper() -> &'static Self {
        static SHIPPED: LazyLock<Abnr> =
            LazyLock::new(|| Abnr::embedded(include_bytes!("../../models/abnr-paper.safetensors")));
        &SHIPPED
    }

    fn embedded(bytes: &[u8]) -> Self {
        Self::decode(bytes).expect("the shipped ranker was trained on today's features")
    }

    pub fn load(path: &Path) -> Result<Self> {
        let decoded = read(path).and_then(|bytes| Self::decode(&bytes));
        decoded.with_context(|| format!("cannot read the ranker {}", path.display()))
    }

    /// Whether the file at `path` is a ranker, even one of another version.
    pub fn is_ranker(path: &Path) -> bool {
        let decoded = read(path).map(|bytes| Ensemble::decode::<serde::de::IgnoredAny>(&bytes));
        matches!(decoded, Ok(Ok(_) | Err(FileError::Version { .. })))
    }

    pub fn save(&self, path: &Path) -> Result<()> {
        write_whole(path, &self.ensemble.encode(&self.notes))
            .with_context(|| format!("cannot write {}", path.display()))
    }

    fn decode(bytes: &[u8]) -> Result<Self> {
        let (ensemble, notes): (Ensemble, Notes) = Ensemble::decode(bytes)?;
        let (layout, names) = (&ensemble.layout, feature_names());
        ensure!(
            notes.features.iter().all(|wanted| names.iter().any(|(name, _)| name == wanted))
                && (layout.groups.len(), layout.relations) == (notes.features.len(), RELATIONS),
            "it was trained on features that this faultlens does not have; use a later release"
        );
        Ok(Self { ensemble, notes })
    }

    pub(super) fn score(&self, seen: &Observations, evidence: &Evidence) -> Vec<Option<Score>> {
        let (features, circumstances) = self.notes.view(seen, evidence);
        let scores = circumstances.adjusted(self.ensemble.scores(&features.statements));
        let chances = self.notes.calibration.chances(&circumstances, &scores);
        let lines = evidence.lines.iter().zip(chances).zip(self.effects(&features, evidence));
        let scored = lines.map(|((line, value), effects)| {
            let mut grounds = Vec::new();
            for (source, _) in effects.into_iter().filter(|(_, effect)| *effect > NOTICEABLE) {
                grounds
                    .extend(weighted::grounds(line).into_iter().filter(|it| Source::of(it.kind()) == source));
            }
            Some(Score { value, grounds })
        });
        scored.collect()
    }

    /// For each line, and each kind of evidence that remarks on it, the strongest first: how far its score
    /// falls when that evidence is made the same as the average line's.
    fn effects(&self, features: &Features, evidence: &Evidence) -> Vec<Vec<(Source, f32)>> {
        let all = &features.statements.features;
        let mut means = vec![0.0; all.columns()];
        for row in 0..all.rows() {
            faultlens_model::vector::add_scaled(&mut means, 1.0 / all.rows() as f32, all.row(row));
        }
        let mut trials: Vec<(usize, Option<Source>)> = Vec::new();
        for (row, line) in evidence.lines.iter().enumerate().filter(|(_, line)| !line.remarks.is_empty()) {
            let sources = Source::IN_PAPER.into_iter().chain(Source::BEYOND_PAPER);
            let remarked = sources
                .filter(|&it| line.remarks.iter().any(|remark| Source::of(remark.signal.kind()) == it));
            trials.extend([None].into_iter().chain(remarked.map(Some)).map(|source| (row, source)));
        }
        let scores =
            self.ensemble.own_scores(&Matrix::from_fn(trials.len(), all.columns(), |trial, column| {
                let (row, source) = trials[trial];
                if source == Some(features.names[column].1) { means[column] } else { all.row(row)[column] }
            }));
        let (mut effects, mut whole) = (vec![Vec::new(); all.rows()], 0.0);
        for ((row, source), score) in trials.into_iter().zip(scores) {
            match source {
                None => whole = score,
                Some(source) => effects[row].push((source, whole - score)),
            }
        }
        effects.iter_mut().for_each(|effects| effects.sort_by(|a, b| b.1.total_cmp(&a.1)));
        effects
    }
}
