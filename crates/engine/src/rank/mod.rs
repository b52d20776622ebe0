//! Orders the lines. Every ranker is a pure function of the observations.

mod formulas;
mod weighted;

use std::str::FromStr;

use crate::Observations;
use crate::evidence::{Evidence, Signal};
pub use formulas::Formula;

#[derive(Clone, Debug, Default)]
pub enum Ranker {
    /// Fixed weights over all the evidence.
    #[default]
    Weighted,
    Formula(Formula),
}

/// What a ranker makes of one line.
pub struct Score {
    pub value: f64,
    /// The signals that raised it, the strongest first.
    pub grounds: Vec<Signal>,
}

impl Ranker {
    pub const NAMES: &[&str] = &["weighted", "ochiai", "tarantula", "jaccard", "dstar", "op2"];

    pub fn name(&self) -> &'static str {
        match self {
            Self::Weighted => "weighted",
            Self::Formula(formula) => formula.name(),
        }
    }

    /// Whether its scores are chances.
    pub fn is_calibrated(&self) -> bool {
        !matches!(self, Self::Formula(_))
    }

    /// If not, coverage is all that needs to be gathered.
    pub fn uses_experiments(&self) -> bool {
        !matches!(self, Self::Formula(_))
    }

    /// One score for each of `evidence.lines`; `None` for a line that it has no opinion of.
    pub fn score(&self, _seen: &Observations, evidence: &Evidence) -> Vec<Option<Score>> {
        match self {
            Self::Weighted => weighted::score(evidence),
            Self::Formula(formula) => formula.score(evidence),
        }
    }
}

impl FromStr for Ranker {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let mut all = [Self::Weighted].into_iter().chain(Formula::ALL.map(Self::Formula));
        all.find(|ranker| ranker.name() == name)
            .ok_or_else(|| format!("there is no ranker `{name}`; choose from {}", Self::NAMES.join(", ")))
    }
}
