//! A folder of recorded runs: `NAME.recording`, and beside it `NAME.json` with the truth about it.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use faultlens_core::Line;
use faultlens_engine::Observations;
use faultlens_engine::rank::Labelled;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::data::Side;

/// The search makes the very edits that plant faults, so it finds those more easily than real ones.
const PLANTED_WEIGHT: f32 = 0.3;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Truth {
    pub problem: String,
    pub split: Side,
    /// The number of the file that `lines` are in.
    #[serde(default)]
    pub file: u32,
    pub lines: Vec<u32>,
    pub is_planted: bool,
}

pub struct Slot(PathBuf);

impl Slot {
    pub fn new(folder: &Path, name: &str) -> Self {
        Self(folder.join(format!("{name}.json")))
    }

    pub fn is_filled(&self) -> bool {
        self.0.exists()
    }

    /// The truth goes last, so an interrupted run leaves no half of a case.
    pub fn fill(&self, seen: &Observations, truth: &Truth) -> Result<()> {
        seen.save(&self.0.with_extension("recording"))?;
        std::fs::write(&self.0, serde_json::to_vec(truth)?)
            .with_context(|| format!("cannot write {}", self.0.display()))
    }
}

/// The recordings in one folder.
pub struct DataSet {
    pub name: String,
    pub train: Vec<Labelled>,
    pub test: Vec<Labelled>,
}

impl DataSet {
    /// Only the cases on `sides` are read.
    pub fn read(folder: &Path, sides: &[Side]) -> Result<Self> {
        let entries =
            std::fs::read_dir(folder).with_context(|| format!("cannot read {}", folder.display()))?;
        let mut paths = entries.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
        paths.retain(|path| path.extension().is_some_and(|extension| extension == "json"));
        ensure!(!paths.is_empty(), "{} holds no recording; see `ranker-record`", folder.display());
        paths.sort();
        let read = |path: &PathBuf| -> Result<_> {
            let truth: Truth = serde_json::from_slice(&std::fs::read(path)?)
                .with_context(|| format!("cannot read {}", path.display()))?;
            if !sides.contains(&truth.split) {
                return Ok(None);
            }
            let case = Labelled {
                seen: Observations::load(&path.with_extension("recording"))?,
                faulty: truth.lines.iter().map(|&number| Line { file: truth.file, number }).collect(),
                problem: truth.problem,
                weight: if truth.is_planted { PLANTED_WEIGHT } else { 1.0 },
            };
            Ok(Some((truth.split, case)))
        };
        let name = folder.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let mut set = Self { name, train: Vec::new(), test: Vec::new() };
        for (side, case) in paths.par_iter().map(read).collect::<Result<Vec<_>>>()?.into_iter().flatten() {
            if side == Side::Train { &mut set.train } else { &mut set.test }.push(case);
        }
        Ok(set)
    }

    pub fn read_all(folders: &[PathBuf], sides: &[Side]) -> Result<Vec<Self>> {
        folders.iter().map(|folder| Self::read(folder, sides)).collect()
    }
}

pub fn training_cases<'a>(sets: impl IntoIterator<Item = &'a DataSet>) -> Vec<&'a Labelled> {
    sets.into_iter().flat_map(|set| &set.train).collect()
}
