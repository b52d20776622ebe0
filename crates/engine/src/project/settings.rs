//! `faultlens.toml`. `docs/projects.md` describes each setting.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use crate::files::{Reader, find, normalised};

pub const FILE: &str = "faultlens.toml";

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    pub build: Option<String>,
    pub test: Option<Commands>,
    pub tests: Option<PathBuf>,
    pub program: Option<PathBuf>,
    pub sources: Option<Vec<PathBuf>>,
    pub test_code: Option<Vec<PathBuf>>,
    pub writable: Vec<PathBuf>,
    pub parallel: bool,
    time_limit: Option<f64>,
    memory_limit: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(untagged, expecting = "give a command, a list of commands, or a table of commands by name")]
pub enum Commands {
    One(String),
    Listed(Vec<String>),
    Named(BTreeMap<String, String>),
}

impl Commands {
    /// Each with its name first.
    pub fn named(&self) -> Vec<(String, String)> {
        match self.clone() {
            Self::One(command) => vec![(command.clone(), command)],
            Self::Listed(commands) => commands.into_iter().map(|it| (it.clone(), it)).collect(),
            Self::Named(commands) => commands.into_iter().collect(),
        }
    }
}

impl Settings {
    pub fn load(root: &Path) -> Result<Self> {
        let Some(path) = find(root, &[FILE]) else { return Ok(Self::default()) };
        let text = Reader::new("the settings", 1).string(&path)?;
        let read = || toml::from_str::<Self>(&text)?.checked(root);
        read().with_context(|| format!("cannot use {}", path.display()))
    }

    fn checked(mut self, root: &Path) -> Result<Self> {
        ensure!(self.test.is_none() || self.tests.is_none(), "set either `test` or `tests`, not both");
        ensure!(self.test.as_ref().is_none_or(|test| !test.named().is_empty()), "`test` holds no command");
        ensure!(
            self.time_limit.is_none_or(|seconds| (0.001..=86_400.0).contains(&seconds)),
            "`time_limit` is in seconds, from 0.001 to a day"
        );
        ensure!(self.memory_limit != Some(0), "`memory_limit` is in megabytes, from 1");
        for path in self.sources.iter_mut().chain(&mut self.test_code).flatten() {
            *path = normalised(path);
            let is_inside = path.is_relative() && !path.starts_with("..") && root.join(&path).exists();
            ensure!(is_inside, "{} is no file or folder of the project", path.display());
        }
        for path in &self.writable {
            ensure!(
                path.is_absolute() && path.is_dir(),
                "{} is no absolute path of a folder",
                path.display()
            );
            let (folder, root) = (path.canonicalize()?, root.canonicalize()?);
            ensure!(
                !root.starts_with(&folder) && !folder.starts_with(&root),
                "{} cannot be writable, since tests could then change the project itself",
                path.display()
            );
        }
        Ok(self)
    }

    pub fn time_limit(&self) -> Option<Duration> {
        self.time_limit.map(Duration::from_secs_f64)
    }

    pub fn memory_limit(&self) -> Option<u64> {
        self.memory_limit.map(|megabytes| u64::from(megabytes) << 20)
    }
}
