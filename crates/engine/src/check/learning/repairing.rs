//! Fits the choice among repairs to the fixes that authors made.

use anyhow::Result;
use faultlens_core::{CompilerMessage, LineIndex, Program, shared_ends};
use faultlens_lang::Language;
use faultlens_model::linear::{Decision, Linear};
use rayon::prelude::*;

use super::{Mistake, Rehearsal};
use crate::check::Checker;
use crate::check::compiling::Compiling;
use crate::check::repair::{STAGES, Scene};
use crate::check::wording::visible_part;
use crate::{Compiler, Event, Progress};

const STIFFNESS: f32 = 1.5;
/// Smaller weights come from a single case, and would make the model slower to load.
const LEAST_WEIGHT: f32 = 0.12;
/// Of the wrong proposals, twice this many of the best are kept, and a sample of this many of the rest.
const RIVALS: usize = 50;
/// The weight of a case in which no proposal is the whole of the author's fix.
const PART_WEIGHT: f32 = 0.5;

struct Lesson<'a> {
    checker: &'a Checker,
    mistake: &'a Mistake,
    fixed: &'a Program,
    error: CompilerMessage,
}

pub(super) fn fit(
    weights: &mut [Linear; STAGES],
    rehearsals: &[Rehearsal],
    compiler: &Compiler,
    progress: &dyn Progress,
) -> Result<()> {
    let compiling = Compiling { compiler, is_whole: false, progress };
    let broken = rehearsals
        .iter()
        .flat_map(|rehearsal| rehearsal.unseen.broken.iter().map(|mistake| (&rehearsal.checker, mistake)));
    let lessons = broken.collect::<Vec<_>>().into_par_iter().map(|(checker, mistake)| {
        let error = compiling.messages(&mistake.program)?.errors.into_iter().next();
        Ok(mistake.fixed.as_ref().zip(error).map(|(fixed, error)| Lesson { checker, mistake, fixed, error }))
    });
    let lessons: Vec<Lesson> = lessons.filter_map(Result::transpose).collect::<Result<_>>()?;
    for stage in (0..STAGES).filter(|_| !lessons.is_empty()) {
        progress.event(Event::Stage {
            name: &format!("learning repairs, stage {} of {STAGES}", stage + 1),
            total: None,
        });
        let decisions: Vec<_> =
            lessons.par_iter().map(|lesson| lesson.decision(&weights[..=stage])).collect();
        progress.check()?;
        weights[stage] = weights[stage].fitted(&decisions, STIFFNESS).pruned(LEAST_WEIGHT);
    }
    Ok(())
}

fn texts<'a>(language: &dyn Language, program: &'a Program) -> Vec<&'a [u8]> {
    language.tokens(program).tokens.iter().map(|token| program.text(token.span)).collect()
}

/// How many tokens must change to turn one into the other.
fn distance(one: &[&[u8]], other: &[&[u8]]) -> usize {
    let (start, end) = shared_ends(one, other);
    strsim::generic_levenshtein(
        &one[start..one.len() - end].to_vec(),
        &other[start..other.len() - end].to_vec(),
    )
}

impl Lesson<'_> {
    /// The right proposals are those that come closest to the author's fix, on the author's line if any is.
    fn decision(&self, weights: &[Linear]) -> Decision {
        let (language, program) = (self.checker.language, &self.mistake.program);
        let (index, goal) = (LineIndex::new(program), texts(language, self.fixed));
        let proposals = Scene::new(self.checker, program, &self.error).sifted(weights);
        let (first, last) = changed_lines(program, self.fixed);
        let start = distance(&texts(language, program), &goal);
        let misses: Vec<(usize, bool)> = (proposals.iter())
            .map(|proposal| {
                let line = index.line(visible_part(program, proposal.replacements[0].span)).number;
                let is_near = (first.saturating_sub(3)..=last + 3).contains(&line);
                let left = if is_near {
                    distance(&texts(language, &program.edited(&proposal.replacements)), &goal)
                } else {
                    start
                };
                (left, !self.mistake.lines.contains(&line))
            })
            .collect();
        let best = misses.iter().copied().min().filter(|best| best.0 < start);
        let step = proposals.len().div_ceil(RIVALS).max(1);
        let choices =
            proposals.into_iter().zip(misses).map(|(proposal, miss)| (proposal.features, Some(miss) == best));
        let kept = choices
            .enumerate()
            .filter(|(rank, (_, is_right))| *is_right || *rank < 2 * RIVALS || rank % step == 0);
        let weight = if best.is_some_and(|best| best.0 == 0) { 1.0 } else { PART_WEIGHT };
        Decision { choices: kept.map(|(_, choice)| choice).collect(), weight }
    }
}

/// The first and last line of `old` that differ from `new`.
fn changed_lines(old: &Program, new: &Program) -> (u32, u32) {
    let [old, new] =
        [old, new].map(|program| program.files[0].text.split(|&byte| byte == b'\n').collect::<Vec<_>>());
    let (start, end) = shared_ends(&old, &new);
    (start as u32 + 1, (old.len() - end) as u32)
}
