//! What the commands that stay running, `serve` and `lsp`, ask of the engine.

use std::path::Path;

use anyhow::{Result, anyhow};
use faultlens_core::Diagnosis;
use faultlens_engine::{self as engine, Checker, Progress};
use faultlens_lang::{LANGUAGES, Language};

use crate::job::Inputs;

pub fn locate(inputs: Inputs, progress: &dyn Progress) -> Result<Diagnosis> {
    let Inputs { program, language, suite, options } = inputs;
    Ok(engine::diagnose(&engine::observe(language, &program, suite, &options, progress)?, &options.ranker))
}

/// The language models, read once.
pub struct Checkers(Vec<(&'static str, Result<Checker>)>);

impl Checkers {
    /// A model is for one language: the others keep their built-in ones, and it is refused if it fits none.
    pub fn new(model: Option<&Path>) -> Result<Self> {
        let mut all: Vec<_> =
            LANGUAGES.iter().map(|&language| (language.name(), Checker::new(language, model))).collect();
        if all.iter().all(|(_, checker)| checker.is_err()) {
            all.swap_remove(0).1?;
        }
        for ((_, checker), &language) in all.iter_mut().zip(LANGUAGES) {
            if checker.is_err() && model.is_some() {
                *checker = Checker::new(language, None);
            }
        }
        Ok(Self(all))
    }

    pub fn of(&self, language: &dyn Language) -> Result<&Checker> {
        let (_, checker) =
            self.0.iter().find(|(name, _)| *name == language.name()).expect("every language is listed");
        checker.as_ref().map_err(|error| anyhow!("{error:#}"))
    }
}
