//! Fits the verdict, its threshold, and the choice of the faulty line.

use anyhow::Result;
use faultlens_core::{Line, Program};
use faultlens_model::linear::{Decision, Features, Linear};
use faultlens_model::vector::sigmoid;
use rayon::prelude::*;

use super::{Mistake, Rehearsal};
use crate::check::evidence::Evidence;
use crate::check::tuning::{Judgement, Tuning};
use crate::{Compiler, Progress};

/// Chances are stated for a stream of programs of which this share is incorrect.
const INCORRECT_SHARE: f32 = 0.25;
/// The share of unseen correct programs that may pass the threshold.
const FALSE_ALARMS: f32 = 0.01;
/// The most programs of each kind that a rehearsal judges, since each costs a run of the compiler.
const MOST_JUDGED: usize = 1000;
/// How firmly weights keep to their earlier values.
const VERDICT_STIFFNESS: f32 = 12.0;
const LINE_STIFFNESS: f32 = 3.0;
const LEAST_WEIGHT: f32 = 0.02;
const PHRASE_STIFFNESS: f32 = 0.3;

/// A verdict on a program that the judging model had not seen.
#[derive(Clone, Copy, Debug)]
pub struct Rehearsed {
    pub error_probability: f32,
    pub is_called_incorrect: bool,
    pub is_incorrect: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Truth {
    Correct,
    Incorrect,
    Broken,
    /// It may be correct or not.
    Compiles,
}

struct Observation<'a> {
    fold: usize,
    truth: Truth,
    faulty_lines: &'a [u32],
    evidence: Evidence<'a>,
}

fn spread<T>(all: &[T]) -> impl Iterator<Item = &T> {
    let count = all.len().min(MOST_JUDGED);
    (0..count).map(move |number| &all[number * all.len() / count])
}

fn observe<'a>(
    rehearsals: &'a [Rehearsal],
    compiler: Option<&Compiler>,
    progress: &dyn Progress,
) -> Result<Vec<Observation<'a>>> {
    let mut cases: Vec<(usize, Truth, &Program, &[u32])> = Vec::new();
    for (fold, Rehearsal { unseen, .. }) in rehearsals.iter().enumerate() {
        let case = |truth| move |mistake: &'a Mistake| (fold, truth, &mistake.program, &mistake.lines[..]);
        cases.extend(spread(&unseen.correct).map(|program| (fold, Truth::Correct, program, &[][..])));
        cases.extend(spread(&unseen.incorrect).map(case(Truth::Incorrect)));
        cases.extend(spread(&unseen.broken).map(case(Truth::Broken)));
    }
    let observe = |(fold, truth, program, faulty_lines): (usize, _, &Program, _)| {
        progress.check()?;
        let checker = &rehearsals[fold].checker;
        let compiler = compiler.filter(|_| truth != Truth::Broken);
        let mut warnings =
            compiler.map(|compiler| compiler.check_syntax(program)).transpose()?.unwrap_or_default();
        warnings.retain(|message| !message.is_error);
        // An author's fix of a compile error is listed as correct, but may be no more than compilable.
        let is_doubtful =
            truth == Truth::Correct && warnings.iter().any(|warning| checker.language.is_grave(warning));
        let is_fix =
            || rehearsals[fold].unseen.broken.iter().any(|mistake| mistake.fixed.as_ref() == Some(program));
        let truth = if is_doubtful && is_fix() { Truth::Compiles } else { truth };
        let evidence = checker.evidence(program, &checker.language.tokens(program), &warnings);
        Ok(Observation { fold, truth, faulty_lines, evidence })
    };
    cases.into_par_iter().map(observe).collect()
}

/// Gives the verdicts on the programs that compile.
pub(super) fn fit(
    tuning: &mut Tuning,
    rehearsals: &[Rehearsal],
    compiler: Option<&Compiler>,
    progress: &dyn Progress,
) -> Result<Vec<Rehearsed>> {
    let all = observe(rehearsals, compiler, progress)?;
    let compiled: Vec<_> =
        all.iter().filter(|seen| matches!(seen.truth, Truth::Correct | Truth::Incorrect)).collect();
    // Phrases are fitted without the fold that they judge, for the same reason as the models.
    let mut phrases = vec![tuning.phrases.clone(); rehearsals.len()];
    if rehearsals
        .iter()
        .any(|rehearsal| rehearsal.unseen.is_one_problem && !rehearsal.unseen.incorrect.is_empty())
    {
        let fitted = |without: Option<usize>| {
            let others = compiled.iter().filter(|seen| Some(seen.fold) != without);
            let decisions = others
                .map(|seen| Decision::binary(seen.evidence.phrases(), seen.truth != Truth::Correct, 1.0));
            Linear::default().fitted(&decisions.collect::<Vec<_>>(), PHRASE_STIFFNESS)
        };
        phrases = (0..rehearsals.len()).map(|fold| fitted(Some(fold))).collect();
        tuning.phrases = fitted(None);
    }
    refit(
        &mut tuning.alone,
        &all.iter().collect::<Vec<_>>(),
        Truth::Broken,
        &vec![Linear::default(); rehearsals.len()],
    );
    Ok(refit(&mut tuning.compiled, &compiled, Truth::Incorrect, &phrases))
}

/// Teaches `judgement` to tell the observations that are `sought` from the others. `phrases` has one entry a fold.
fn refit(
    judgement: &mut Judgement,
    observations: &[&Observation],
    sought: Truth,
    phrases: &[Linear],
) -> Vec<Rehearsed> {
    let incorrect = observations.iter().filter(|seen| seen.truth == sought).count();
    let correct = observations.len() - incorrect;
    let incorrect_weight =
        INCORRECT_SHARE / (1.0 - INCORRECT_SHARE) * correct as f32 / incorrect.max(1) as f32;
    let features = |seen: &Observation| {
        without_warnings_if(sought == Truth::Broken, seen.evidence.features(&phrases[seen.fold]))
    };
    let verdict = |without: Option<usize>| {
        let decision = |seen: &&Observation| {
            let is_sought = seen.truth == sought;
            Decision::binary(features(seen), is_sought, if is_sought { incorrect_weight } else { 1.0 })
        };
        let decisions: Vec<_> = observations
            .iter()
            .filter(|seen| incorrect > 0 && Some(seen.fold) != without)
            .map(decision)
            .collect();
        judgement.verdict.fitted(&decisions, VERDICT_STIFFNESS).pruned(LEAST_WEIGHT)
    };
    let by_fold: Vec<_> = (0..phrases.len()).map(|fold| verdict(Some(fold))).collect();
    judgement.verdict = verdict(None);
    let located = observations.iter().filter(|seen| seen.truth == sought && !seen.faulty_lines.is_empty());
    let lines = located.map(|seen| {
        let is_faulty = |line: Line| line.file == 0 && seen.faulty_lines.contains(&line.number);
        let choices =
            seen.evidence.lines.iter().map(|line| (line.features(&phrases[seen.fold]), is_faulty(line.line)));
        Decision { choices: choices.collect(), weight: 1.0 }
    });
    judgement.lines = judgement.lines.fitted(&lines.collect::<Vec<_>>(), LINE_STIFFNESS).pruned(LEAST_WEIGHT);

    let mut scored: Vec<_> = observations
        .iter()
        .map(|seen| (by_fold[seen.fold].score(&features(seen)), seen.truth == sought))
        .collect();
    scored.sort_by(|one, other| other.0.total_cmp(&one.0));
    if let Some((threshold, _)) =
        scored.iter().filter(|(_, is_incorrect)| !is_incorrect).nth((FALSE_ALARMS * correct as f32) as usize)
    {
        judgement.threshold = threshold.max(0.0);
    }
    let rehearsed = |(odds, is_incorrect)| Rehearsed {
        error_probability: sigmoid(odds),
        is_called_incorrect: odds > judgement.threshold,
        is_incorrect,
    };
    scored.into_iter().map(rehearsed).collect()
}

fn without_warnings_if(is_alone: bool, mut features: Features) -> Features {
    features.retain(|(name, _)| !(is_alone && name.contains("warned")));
    features
}
