//! A data folder: `cases.jsonl` lists its programs, and `<problem>/tests/` holds each problem's tests.
//! A project whose problem has no such folder is tested by its own tests.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use faultlens_core::Program;
use faultlens_engine::check::{Corpus, Mistake};
use faultlens_engine::{Suite, SuiteOptions};
use faultlens_lang::{Language, language_of};
use serde::Deserialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    /// Passes every test.
    Accepted,
    /// Fails a test; its faulty lines are not known.
    Rejected,
    /// Fails a test; its faulty lines are known.
    Faulty,
    /// Does not compile; its faulty lines are known.
    Broken,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, serde::Serialize, clap::ValueEnum)]
#[serde(rename_all = "snake_case")]
pub enum Side {
    Train,
    Test,
}

/// One line of `cases.jsonl`. Its paths are joined to the folder's.
#[derive(Clone, Debug, Deserialize)]
pub struct Case {
    pub kind: Kind,
    pub problem: String,
    pub split: Side,
    /// A program's source file, or a project's folder.
    pub file: PathBuf,
    /// In a project, the file that `lines` are in, from the project's folder.
    pub faulty_file: Option<PathBuf>,
    /// The author's own fix.
    pub fixed: Option<PathBuf>,
    #[serde(default)]
    pub lines: Vec<u32>,
}

impl Case {
    pub fn program(&self) -> Result<Program> {
        read_program(&self.file)
    }

    pub fn fixed_program(&self) -> Result<Program> {
        read_program(self.fixed.as_ref().with_context(|| format!("{} has no fix", self.file.display()))?)
    }
}

pub struct DataFolder {
    pub root: PathBuf,
    pub cases: Vec<Case>,
}

impl DataFolder {
    pub const INDEX: &str = "cases.jsonl";

    pub fn read(root: &Path) -> Result<Self> {
        let index = root.join(Self::INDEX);
        let text = std::fs::read(&index).with_context(|| format!("cannot read {}", index.display()))?;
        let cases = serde_json::Deserializer::from_slice(&text).into_iter().map(|case| {
            let case: Case = case.with_context(|| format!("cannot read {}", index.display()))?;
            Ok(Case {
                file: root.join(&case.file),
                fixed: case.fixed.as_ref().map(|fixed| root.join(fixed)),
                ..case
            })
        });
        Ok(Self { root: root.to_owned(), cases: cases.collect::<Result<_>>()? })
    }

    pub fn language(&self) -> Result<&'static dyn Language> {
        let language = self.cases.iter().find_map(|case| language_of(&case.file));
        language.with_context(|| format!("{} has no program in a known language", self.root.display()))
    }

    pub fn tests(&self, case: &Case) -> PathBuf {
        self.root.join(&case.problem).join("tests")
    }

    pub fn suite(&self, case: &Case) -> Result<Suite> {
        Suite::load(&case.file, &SuiteOptions { tests: Some(self.tests(case)), ..SuiteOptions::default() })
    }

    /// In order of name.
    pub fn problems(&self) -> Vec<&str> {
        self.cases.iter().map(|case| case.problem.as_str()).collect::<BTreeSet<_>>().into_iter().collect()
    }

    /// Adds the programs of one side, of one problem or of all. Only the `train` side's fixes count as correct.
    pub fn add_to(&self, corpus: &mut Corpus, side: Side, problem: Option<&str>) -> Result<()> {
        let is_wanted = |case: &&Case| case.split == side && problem.is_none_or(|name| name == case.problem);
        for case in self.cases.iter().filter(is_wanted) {
            let (program, fixed) = (case.program()?, case.fixed.as_deref().map(read_program).transpose()?);
            corpus.correct.extend(fixed.clone().filter(|_| side == Side::Train));
            let mistake = |program| Mistake { program, lines: case.lines.clone(), fixed };
            match case.kind {
                Kind::Accepted => corpus.correct.push(program),
                Kind::Rejected | Kind::Faulty => corpus.incorrect.push(mistake(program)),
                Kind::Broken => corpus.broken.push(mistake(program)),
            }
        }
        Ok(())
    }

    pub fn select<'a>(&'a self, side: Side, kinds: &'a [Kind]) -> impl Iterator<Item = &'a Case> {
        self.cases.iter().filter(move |case| case.split == side && kinds.contains(&case.kind))
    }
}

pub fn read_program(path: &Path) -> Result<Program> {
    let text = std::fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
    Ok(Program::single(&path.file_name().unwrap_or_default().to_string_lossy(), text))
}

/// Some of the faulty programs of a data folder.
#[derive(clap::Args)]
pub struct Selection {
    data: PathBuf,
    #[arg(long, value_enum, default_value = "test")]
    split: Side,
    /// About this many, evenly spread
    #[arg(long)]
    sample: Option<std::num::NonZeroUsize>,
}

impl Selection {
    pub fn folder(&self) -> Result<DataFolder> {
        DataFolder::read(&self.data)
    }

    pub fn faulty<'a>(&self, folder: &'a DataFolder) -> Vec<&'a Case> {
        let all: Vec<&Case> = folder.select(self.split, &[Kind::Faulty]).collect();
        let step = self.sample.map_or(1, |wanted| (all.len() / wanted).max(1));
        all.into_iter().step_by(step).collect()
    }
}
