//! Which toolchains and protections work here, found by trying them.

use std::sync::LazyLock;

use anyhow::{Context, Result, ensure};
use faultlens_lang::{LANGUAGES, Language};
use faultlens_sandbox::{Trial, self_test};
use serde::{Deserialize, Serialize};

use crate::{Judge, Options, Silent, Suite, Test};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Check {
    pub name: String,
    pub ok: bool,
    pub detail: String,
    /// How to get what is missing; absent when nothing is.
    pub advice: Option<String>,
    /// Whether faultlens does its job, and safely, without it.
    pub optional: bool,
}

static TRIALS: LazyLock<Vec<Trial>> = LazyLock::new(self_test);

pub fn doctor() -> Vec<Check> {
    let toolchain = |language: &&'static dyn Language| {
        let advice = language.installation_advice();
        let result =
            try_compiler(*language).map_err(|error| format!("{error:#}").replace(&format!("; {advice}"), ""));
        check(format!("{} compiler", language.name()), result, advice, false)
    };
    let protection = |trial: &Trial| {
        let result = trial.failure.clone().map_or(Ok(trial.promise.to_owned()), Err);
        check(format!("sandbox: {}", trial.name), result, trial.advice, trial.is_optional)
    };
    let mut toolchains: Vec<Check> = LANGUAGES.iter().map(toolchain).collect();
    // One language is enough to work with.
    let has_any = toolchains.iter().any(|check| check.ok);
    toolchains.iter_mut().for_each(|check| check.optional = has_any);
    toolchains.into_iter().chain(TRIALS.iter().map(protection)).collect()
}

/// Whether strangers' programs are safe to run here. The first call takes a fraction of a second.
pub fn is_confined() -> bool {
    TRIALS.iter().all(|trial| trial.is_optional || trial.failure.is_none())
}

fn check(name: String, result: Result<String, String>, advice: &str, optional: bool) -> Check {
    let ok = result.is_ok();
    Check {
        name,
        ok,
        detail: result.unwrap_or_else(|failure| failure),
        advice: (!ok).then(|| advice.to_owned()),
        optional,
    }
}

fn try_compiler(language: &'static dyn Language) -> Result<String> {
    let (suite, options) = (Suite::default(), Options::default());
    let judge = Judge::new(language, &suite, &options, &Silent)?;
    let (path, build) = (judge.compiler().path().display(), judge.build(&language.sample())?);
    let executable = build.executable.with_context(|| {
        format!(
            "{path} rejects a correct program: {}",
            build.messages.first().map_or("", |message| &message.text)
        )
    })?;
    let outcome = judge.run(&executable, &Test { expected: Some("42".into()), ..Test::default() })?;
    ensure!(outcome.verdict.is_good(), "a program built by {path} does not run correctly");
    Ok(format!("{path} builds a program that runs"))
}
