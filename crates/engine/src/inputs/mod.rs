//! Small inputs on which a program and a correct one differ.

mod grammar;
mod parser;
mod referee;
mod shape;
mod shrink;
mod splicing;
mod vary;

use anyhow::{Result, ensure};
use bstr::{BString, ByteSlice};
use faultlens_core::{Input, Verdict};
use faultlens_sandbox::{End, Scratch};
use rayon::prelude::*;

pub use vary::Varier;

use crate::files::tidy;
use crate::judge::tool::Tool;
use crate::judge::{describe, end_of, run_confined};
use crate::observe::Verdicts;
use crate::{Event, Executable, Judge, Reference, Test};
use referee::Referee;
use shape::{Shape, Strictness};

/// An input of so few words can be taken in at a glance.
const FEW_WORDS: usize = 8;
/// Inputs tried at once. It is fixed, so that the number of threads changes nothing.
const BATCH: usize = 8;

/// A failing test that is smaller than any given one, or the only one. `None` without a reference.
pub(crate) fn made_up_failure(
    judge: &Judge,
    program: &Executable,
    verdicts: &Verdicts,
    notes: &mut Vec<String>,
) -> Result<Option<Test>> {
    let length = |at: &usize| verdicts.tests[*at].input.stdin.len();
    let failing = verdicts.failing().min_by_key(length);
    let Some(sample) = failing.or((0..verdicts.tests.len()).min_by_key(length)) else { return Ok(None) };
    let (given, is_readable) =
        (verdicts.tests[sample], |text: &BString| text.fields().count() <= FEW_WORDS && text.len() < 80);
    if verdicts.varying.is_some() || failing.is_some() && is_readable(&given.input.stdin) {
        return Ok(None);
    }
    let Some(reference) = Reference::first(judge)? else {
        let has_generator = judge.options().generator.is_some();
        ensure!(
            !has_generator,
            "--generator needs a correct program to compare with; name one with --reference"
        );
        return Ok(None);
    };
    let path = reference.program.files[0].path.clone();
    let Some(referee) = Referee::new(judge, program, reference, given)? else {
        notes.push(format!("the reference {path} fails test {}, so no inputs were made up", given.name));
        return Ok(None);
    };
    let inputs: Vec<&Input> = verdicts.tests.iter().map(|test| &test.input).collect();
    let (mut test, verdict) = match failing {
        Some(at) => (given.clone(), verdicts.outcomes[at].verdict),
        None => match find_failure(judge, &referee, &inputs)? {
            Ok(found) => found,
            Err(tried) => {
                notes.extend(
                    (tried > 0).then(|| format!("it also agrees with {path} on {tried} made-up inputs")),
                );
                return Ok(None);
            }
        },
    };

    judge.progress().event(Event::Stage { name: "shrinking a failing input", total: None });
    referee.renew();
    let start = test.input.clone();
    let texts: Vec<&[u8]> = [&start].into_iter().chain(inputs).map(|input| input.stdin.as_slice()).collect();
    let shape = Shape::of(&texts);
    // Lists shorter than any given may break a rule of the problem, so they are the last resort.
    let stages = if referee.has_validators() {
        &[Strictness::Layout][..]
    } else {
        &[Strictness::Whole, Strictness::Shorter]
    };
    for &strictness in stages {
        let text = test.input.stdin.clone();
        if strictness == Strictness::Shorter && is_readable(&text) {
            break;
        }
        shrink::shrink(&text, &shape, strictness, &mut |stdin| {
            if !referee.has_budget() {
                return Ok(None);
            }
            let found =
                referee.failure(Input { stdin: stdin.clone(), ..start.clone() }, |seen| seen == verdict)?;
            Ok(Some(found.map(|(smaller, _)| test = smaller).is_some()))
        })?;
    }
    Ok(Some(test)
        .filter(|test| test.made_up && (failing.is_none() || test.input.stdin.len() < start.stdin.len())))
}

/// The first new input that the program fails, or else how many were tried.
fn find_failure(
    judge: &Judge,
    referee: &Referee,
    given: &[&Input],
) -> Result<Result<(Test, Verdict), usize>> {
    judge.progress().event(Event::Stage { name: "making up inputs", total: None });
    let generator = judge.options().generator.as_ref().map(|words| Tool::from_words(words, judge.progress()));
    let (generator, mut varier, mut tried) = (generator.transpose()?, Varier::new(given, 1), 0);
    while referee.has_budget() {
        let batch: Vec<Input> = match &generator {
            Some(generator) => {
                referee.spend(generator.cost() * BATCH as u64 / 4);
                let seeds = (tried + 1..=tried + BATCH).into_par_iter();
                let made: Vec<_> = seeds.map(|seed| generate(judge, generator, seed, given[0])).collect();
                // In order, so that the error is always the first seed's.
                made.into_iter().collect::<Result<_>>()?
            }
            None => varier.by_ref().take(BATCH).collect(),
        };
        if batch.is_empty() {
            break;
        }
        tried += batch.len();
        let failures: Vec<_> =
            batch.into_par_iter().map(|input| referee.failure(input, |_| true)).collect::<Result<_>>()?;
        if let Some(found) = failures.into_iter().flatten().min_by_key(|(test, _)| test.input.stdin.len()) {
            return Ok(Ok(found));
        }
    }
    Ok(Err(tried))
}

fn generate(judge: &Judge, generator: &Tool, seed: usize, model: &Input) -> Result<Input> {
    let folder = Scratch::new()?;
    let mut command = generator.command(&folder);
    command.words.push(seed.to_string().into());
    let finished = run_confined(&command, judge.progress())?;
    ensure!(
        finished.end == End::Exit(0),
        "the generator {} with seed {seed}; it must print one input, given a seed as its last argument",
        describe(end_of(finished.end))
    );
    Ok(Input { stdin: tidy(finished.output), ..model.clone() })
}
