//! Fits the verdict, its threshold, and the choice of the faulty line.

use anyhow::Result;
use faultlens_core::{CompilerMessage, LineIndex, Program};
use faultlens_model::linear::{Decision, Linear};
use rayon::prelude::*;

use super::{Mistake, Rehearsal};
use crate::check::evidence::Evidence;
use crate::check::tuning::{Judgement, Tuning};
use crate::{Compiler, Progress};

/// Chances are stated for a stream of programs of which this share is incorrect.
const INCORRECT_SHARE: f32 = 0.25;
/// The share of unseen correct programs that may pass the threshold.
const FALSE_ALARMS: f32 = 0.015;
/// The most programs of each kind that a rehearsal judges, since each costs a run of the compiler.
const MOST_JUDGED: usize = 1000;
/// How firmly weights keep to their earlier values.
const VERDICT_STIFFNESS: f32 = 4.0;
const LINE_STIFFNESS: f32 = 3.0;
const PHRASE_STIFFNESS: f32 = 0.3;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Truth {
    Correct,
    Incorrect,
    Broken,
}

struct Observation<'a> {
    fold: usize,
    truth: Truth,
    faulty_lines: &'a [u32],
    index: LineIndex,
    evidence: Evidence<'a>,
    warnings: Vec<CompilerMessage>,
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
        let warnings =
            compiler.map(|compiler| compiler.check_syntax(program)).transpose()?.unwrap_or_default();
        Ok(Observation {
            fold,
            truth,
            faulty_lines,
            index: LineIndex::new(program),
            evidence: checker.evidence(program, &checker.language.tokens(program)),
            warnings: warnings.into_iter().filter(|message| !message.is_error).collect(),
        })
    };
    cases.into_par_iter().map(observe).collect()
}

pub(super) fn fit(
    tuning: &mut Tuning,
    rehearsals: &[Rehearsal],
    compiler: Option<&Compiler>,
    progress: &dyn Progress,
) -> Result<()> {
    let all = observe(rehearsals, compiler, progress)?;
    let compiled: Vec<_> = all.iter().filter(|seen| seen.truth != Truth::Broken).collect();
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
    if compiler.is_some() {
        refit(&mut tuning.compiled, &compiled, &phrases, true);
    }
    refit(&mut tuning.alone, &all.iter().collect::<Vec<_>>(), &phrases, false);
    Ok(())
}

fn refit(judgement: &mut Judgement, observations: &[&Observation], phrases: &[Linear], is_warned: bool) {
    let correct = observations.iter().filter(|seen| seen.truth == Truth::Correct).count();
    let incorrect = observations.len() - correct;
    let incorrect_weight =
        INCORRECT_SHARE / (1.0 - INCORRECT_SHARE) * correct as f32 / incorrect.max(1) as f32;
    let (mut verdicts, mut lines) = (Vec::new(), Vec::new());
    for seen in observations {
        let (warnings, phrases) = (if is_warned { &seen.warnings[..] } else { &[] }, &phrases[seen.fold]);
        let is_incorrect = seen.truth != Truth::Correct;
        let weight = if is_incorrect { incorrect_weight } else { 1.0 };
        verdicts.push(Decision::binary(seen.evidence.of_program(warnings, phrases), is_incorrect, weight));
        if !seen.faulty_lines.is_empty() {
            let choices = seen.evidence.lines.iter().map(|line| {
                let is_faulty = line.line.file == 0 && seen.faulty_lines.contains(&line.line.number);
                (line.features(&seen.index, warnings, phrases), is_faulty)
            });
            lines.push(Decision { choices: choices.collect(), weight: 1.0 });
        }
    }
    if incorrect > 0 {
        judgement.verdict = judgement.verdict.fitted(&verdicts, VERDICT_STIFFNESS);
    }
    if !lines.is_empty() {
        judgement.lines = judgement.lines.fitted(&lines, LINE_STIFFNESS);
    }
    let of_correct =
        verdicts.iter().map(|decision| &decision.choices[0]).filter(|(_, is_incorrect)| !is_incorrect);
    let mut odds: Vec<f32> = of_correct.map(|(features, _)| judgement.verdict.score(features)).collect();
    odds.sort_by(|one, other| other.total_cmp(one));
    if let Some(threshold) = odds.get((FALSE_ALARMS * odds.len() as f32) as usize) {
        judgement.threshold = threshold.max(0.0);
    }
}
