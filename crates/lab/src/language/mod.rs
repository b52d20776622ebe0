//! What the experiments on language models share.

pub mod classes;
pub mod detection;

use anyhow::Result;
use faultlens_engine::check::Corpus;

use crate::data::{DataFolder, Kind, Side};

/// Which problems of a data folder an experiment uses.
#[derive(clap::Args)]
pub struct Selection {
    /// A data folder
    folder: std::path::PathBuf,
    /// Use only this many problems: those with the most labelled faults in `train`
    #[arg(long)]
    problems: Option<usize>,
}

pub struct Problem {
    pub name: String,
    pub train: Corpus,
    pub test: Corpus,
}

impl Selection {
    pub fn read(&self) -> Result<(&'static dyn faultlens_lang::Language, Vec<Problem>)> {
        let data = DataFolder::read(&self.folder)?;
        let mut names = data.problems();
        let faults = |name: &&str| {
            data.select(Side::Train, &[Kind::Faulty, Kind::Broken])
                .filter(|case| case.problem == *name)
                .count()
        };
        names.sort_by_cached_key(|name| std::cmp::Reverse(faults(name)));
        names.truncate(self.problems.unwrap_or(usize::MAX));
        names.sort_unstable();
        let problem = |name: &str| {
            let [mut train, mut test] =
                [(); 2].map(|()| Corpus { is_one_problem: true, ..Corpus::default() });
            data.add_to(&mut train, Side::Train, Some(name))?;
            data.add_to(&mut test, Side::Test, Some(name))?;
            // Where nothing is accepted, the authors' fixes stand for the correct programs.
            if test.correct.is_empty() {
                test.correct = test
                    .broken
                    .iter()
                    .chain(&test.incorrect)
                    .filter_map(|mistake| mistake.fixed.clone())
                    .collect();
            }
            Ok(Problem { name: name.to_owned(), train, test })
        };
        Ok((data.language()?, names.into_iter().map(problem).collect::<Result<_>>()?))
    }
}
