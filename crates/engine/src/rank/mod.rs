//! Orders the lines. Every ranker is a pure function of the observations.

mod abnr;
mod calibration;
mod centrality;
mod features;
mod formulas;
mod labels;
mod placing;
mod source;
#[cfg(test)]
mod tests;
mod training;
mod weighted;

use std::str::FromStr;
use std::sync::Arc;

use faultlens_core::SiteId;

use crate::Observations;
use crate::evidence::{Counts, Evidence, LineEvidence, Signal};
pub use abnr::Abnr;
pub use formulas::Formula;
pub use labels::{Label, changed_lines};
pub use placing::Placing;
pub use source::{Source, Thinning};
pub use training::{Depth, Labelled, MEMBERS, Recipe, Trained};

#[derive(Clone, Debug, Default)]
pub enum Ranker {
    /// The neural ranker, with the shipped weights.
    #[default]
    Abnr,
    /// The same, over the second paper's features alone.
    AbnrPaper,
    /// The same, with weights from a file.
    Trained(Arc<Abnr>),
    /// Fixed weights over all the evidence.
    Weighted,
    Formula(Formula),
    Sncm,
    FlcnS,
    Metallaxis,
}

/// What a ranker makes of one line.
pub struct Score {
    pub value: f64,
    /// The signals that raised it, the strongest first.
    pub grounds: Vec<Signal>,
}

impl Ranker {
    /// Every ranker that needs no file.
    pub fn all() -> impl Iterator<Item = Self> {
        let first = [Self::Abnr, Self::AbnrPaper, Self::Weighted];
        first.into_iter().chain(Formula::ALL.map(Self::Formula)).chain([
            Self::Sncm,
            Self::FlcnS,
            Self::Metallaxis,
        ])
    }

    /// Those of [`Self::all`].
    pub const NAMES: &[&str] = &[
        "abnr",
        "abnr-paper",
        "weighted",
        "ochiai",
        "tarantula",
        "jaccard",
        "dstar",
        "op2",
        "sncm",
        "flcn-s",
        "metallaxis",
    ];

    pub fn name(&self) -> &'static str {
        match self {
            Self::Abnr => "abnr",
            Self::AbnrPaper => "abnr-paper",
            Self::Trained(_) => "abnr-trained",
            Self::Weighted => "weighted",
            Self::Formula(formula) => formula.name(),
            Self::Sncm => "sncm",
            Self::FlcnS => "flcn-s",
            Self::Metallaxis => "metallaxis",
        }
    }

    /// Those of a neural ranker.
    pub fn weights(&self) -> Option<&Abnr> {
        match self {
            Self::Abnr => Some(Abnr::shipped()),
            Self::AbnrPaper => Some(Abnr::of_the_paper()),
            Self::Trained(weights) => Some(weights),
            _ => None,
        }
    }

    /// Whether its scores are chances.
    pub fn is_calibrated(&self) -> bool {
        matches!(self, Self::Abnr | Self::AbnrPaper | Self::Trained(_) | Self::Weighted)
    }

    /// If not, the search need not run.
    pub fn uses_experiments(&self) -> bool {
        match self {
            Self::Trained(weights) => weights.uses_experiments(),
            _ => matches!(self, Self::Abnr | Self::Weighted | Self::Metallaxis),
        }
    }

    /// One score for each of `evidence.lines`; `None` for a line that it has no opinion of.
    pub fn score(&self, seen: &Observations, evidence: &Evidence) -> Vec<Option<Score>> {
        let spectra = &evidence.spectra;
        let from_table = |values: Vec<f64>| by_site(evidence, |site| values[site as usize]);
        match self {
            Self::Abnr => Abnr::shipped().score(seen, evidence),
            Self::AbnrPaper => Abnr::of_the_paper().score(seen, evidence),
            Self::Trained(weights) => weights.score(seen, evidence),
            Self::Weighted => weighted::score(evidence),
            Self::Formula(formula) => {
                by_site(evidence, |site| formula.value(spectra.ran[site as usize], spectra.total))
            }
            Self::Sncm => from_table(centrality::sncm(seen)),
            Self::FlcnS => from_table(centrality::flcn_s(seen)),
            Self::Metallaxis => evidence.lines.iter().map(metallaxis).collect(),
        }
    }
}

/// Each line scores as the best of its sites that ever ran.
fn by_site(evidence: &Evidence, value: impl Fn(SiteId) -> f64) -> Vec<Option<Score>> {
    let has_run = |site: &SiteId| evidence.spectra.ran[*site as usize] != Counts::default();
    let score = |line: &LineEvidence| {
        let value = line.sites.iter().copied().filter(has_run).map(&value).reduce(f64::max)?;
        Some(Score { value, grounds: vec![Signal::Ochiai] })
    };
    evidence.lines.iter().map(score).collect()
}

/// Only lines that a failing test reaches are edited.
fn metallaxis(line: &LineEvidence) -> Option<Score> {
    let value = f64::from(line.signal(Signal::Metallaxis));
    (value > 0.0 || line.signal(Signal::Reached) > 0.0)
        .then(|| Score { value, grounds: vec![Signal::Strength] })
}

/// Names only: a name from a request must never open a file.
impl FromStr for Ranker {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        Self::all()
            .find(|ranker| ranker.name() == name)
            .ok_or_else(|| format!("there is no ranker `{name}`; choose from {}", Self::NAMES.join(", ")))
    }
}
