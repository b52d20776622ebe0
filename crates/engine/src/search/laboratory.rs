//! Tries edits on the bench, and counts the work against the budget.

use anyhow::Result;
use faultlens_core::{Edit, EditKind, Program, Replacement, SiteKind, Span};
use faultlens_lang::{Answers, Clues, Language, Piece};

use super::cases::Cases;
use super::scope::Scope;
use super::standing::Standing;
use super::trials::{Effect, Proving, Scoring};
use crate::bench::{Bench, Overheads, SimulatedBench, Trial};
use crate::{Checker, Event, Observations, Progress, Repair};

/// The work of making up one edit, and of parsing a hundred bytes.
const EDIT_WORK: u64 = 80;
const PARSING_WORK: u64 = 2500;

pub struct Laboratory<'a> {
    pub language: &'static dyn Language,
    pub seen: &'a Observations,
    pub checker: &'a Checker,
    /// What the language model would change in the original.
    pub suggestions: Vec<Edit>,
    pub scope: Scope<'a>,
    pub bench: &'a dyn Bench,
    pub simulated: Option<&'a SimulatedBench<'a>>,
    pub overheads: Overheads,
    pub cases: Cases<'a>,
    pub answers: Answers,
    pub pieces: Vec<Piece>,
    pub progress: &'a dyn Progress,
    pub spent: u64,
    pub budget: u64,
}

/// How a whole change did on a list of tests.
#[derive(Clone, Copy)]
pub struct Proof {
    pub has_passed: bool,
    pub refuted_by: Option<usize>,
}

impl Laboratory<'_> {
    pub fn original(&self) -> &Program {
        &self.seen.program
    }

    pub fn left(&self) -> u64 {
        if self.cases.is_overdue() { 0 } else { self.budget.saturating_sub(self.spent) }
    }

    pub fn spend(&mut self, work: u64) {
        self.progress.event(Event::Advanced(work.min(self.left())));
        self.spent += work;
    }

    fn spend_on_parsing(&mut self) {
        self.spend(self.original().size() as u64 * PARSING_WORK / 100);
    }

    pub fn clues<'s>(&'s self, standing: &'s Standing) -> Clues<'s> {
        Clues {
            answers: &self.answers,
            unset: &standing.unset,
            focus: &standing.focus,
            is_confined: false,
            pieces: &self.pieces,
        }
    }

    /// How the program does with `replacements`. `None` if it cannot be probed.
    pub fn survey(&mut self, replacements: &[Replacement]) -> Result<Option<Standing>> {
        let prior = |span| self.scope.suspicion(span, replacements).unwrap_or(0.0);
        let standing =
            Standing::of(self.original(), replacements, self.language, self.bench, &self.cases, prior)?;
        let Overheads { call, run, hundred_steps, .. } = self.overheads;
        self.spend_on_parsing();
        // The original was built for its first traces.
        let call = if replacements.is_empty() { 0 } else { call };
        self.spend(
            call + standing
                .as_ref()
                .map_or(0, |it| it.marks.len() as u64 * 4 * run + it.steps * hundred_steps / 50),
        );
        Ok(standing)
    }

    /// The language's edits of `standing` within `costs`, each once.
    pub fn propose(&mut self, standing: &Standing, costs: std::ops::Range<f32>) -> Vec<Edit> {
        let mut edits = self.language.edits(&standing.program, &self.clues(standing), costs.clone());
        if standing.program == *self.original() {
            edits.extend(self.suggestions.iter().filter(|edit| costs.contains(&edit.cost)).cloned());
        }
        self.spend_on_parsing();
        self.spend(EDIT_WORK * edits.len() as u64);
        edits.retain(|edit| self.scope.admits(edit, &standing.made));
        edits.sort_by(|a, b| a.cost.total_cmp(&b.cost));
        let mut known = rustc_hash::FxHashSet::default();
        let is_new: Vec<bool> = edits.iter().map(|edit| known.insert(&edit.replacements)).collect();
        edits.into_iter().zip(is_new).filter_map(|(edit, is_new)| is_new.then_some(edit)).collect()
    }

    /// Scores the likeliest of `edits` that a failing test reaches, until `allowance` is spent.
    pub fn score(
        &mut self,
        standing: &Standing,
        edits: Vec<Edit>,
        allowance: u64,
    ) -> Result<Vec<(Edit, Effect)>> {
        let marks = if standing.failing().is_empty() { &standing.marks } else { standing.failing() };
        let mut waiting: Vec<_> = (edits.into_iter())
            .map(|edit| (edit.cost + 2.0 * standing.delay(&edit), standing.reach(&edit), edit))
            .filter(|(_, reach, _)| marks.iter().any(|mark| mark.reaches(reach)))
            .collect();
        waiting.sort_by(|a, b| a.0.total_cmp(&b.0));
        let Overheads { call, edit, run, hundred_steps } = self.overheads;
        let first_steps = marks.first().map_or(0, |mark| mark.job.caps.steps / 4);
        let (mut each, end) =
            (edit + 2 * run + first_steps * hundred_steps / 100, self.spent + allowance.min(self.left()));
        let (mut waiting, mut scored) = (waiting.into_iter(), Vec::new());
        while self.spent < end && waiting.len() > 0 && !self.cases.is_overdue() {
            // Where a call is dear, one call takes all that the allowance can pay for.
            let share = if call > (end - self.spent) / 20 { 1 } else { 2 };
            let count = ((end - self.spent) / each / share).max(8) as usize;
            let (reaches, edits): (Vec<_>, Vec<Edit>) =
                waiting.by_ref().take(count).map(|(_, reach, edit)| (reach, edit)).unzip();
            let mut trials: Vec<_> = reaches
                .into_iter()
                .map(|reach| Scoring::new(&self.cases, standing, reach, self.overheads))
                .collect();
            try_all(self.bench, &standing.program, &edits, &mut trials)?;
            let effects: Vec<Effect> = trials.iter().map(|trial| trial.effect).collect();
            let work: u64 = effects.iter().map(|effect| effect.work).sum();
            each = (work / edits.len() as u64).max(1);
            self.spend(call + work);
            scored.extend(edits.into_iter().zip(effects).filter(|(_, effect)| effect.is_built));
        }
        scored.iter().for_each(|(edit, effect)| standing.learn(edit, effect));
        Ok(scored)
    }

    /// Runs each of `repairs` on `tests`.
    pub fn prove(&mut self, bench: &dyn Bench, repairs: &[Repair], tests: &[usize]) -> Result<Vec<Proof>> {
        let whole = |repair: &Repair| Edit {
            kind: EditKind::Structure,
            replacements: repair.replacements(),
            cost: 0.0,
        };
        let edits: Vec<Edit> = repairs.iter().map(whole).collect();
        let affected: Vec<Vec<usize>> = edits.iter().map(|edit| self.affected(edit, tests)).collect();
        let mut trials: Vec<_> =
            affected.iter().map(|tests| Proving::new(&self.cases, tests, self.overheads)).collect();
        try_all(bench, self.original(), &edits, &mut trials)?;
        let work: u64 = trials.iter().map(|trial| trial.work).sum();
        let proof = |it: &Proving| Proof { has_passed: it.has_passed, refuted_by: it.refuted_by };
        let proofs = trials.iter().map(proof).collect();
        self.spend(self.overheads.call + work);
        Ok(proofs)
    }

    /// Those of `tests` that fail, or that enter a function that `edit` of the original changes.
    fn affected(&self, edit: &Edit, tests: &[usize]) -> Vec<usize> {
        let outline = &self.seen.outline;
        let body_around = |new: &Replacement| {
            let site = outline.site(outline.site_near(new.span)?);
            let whole = outline.functions[site.function? as usize].span;
            (site.kind != SiteKind::Signature && whole.contains(new.span)).then_some(whole)
        };
        let Some(bodies) = edit.replacements.iter().map(body_around).collect::<Option<Vec<Span>>>() else {
            return tests.to_vec();
        };
        let is_affected = |&at: &usize| {
            let test = &self.seen.tests[at];
            let is_inside = |site| bodies.iter().any(|body| body.contains(outline.site(site).span));
            !test.verdict.is_good() || test.coverage.iter().any(|hits| is_inside(hits.site))
        };
        tests.iter().copied().filter(is_affected).collect()
    }

    /// Every test that can be run on the bench, the likeliest to fail first.
    pub fn all_tests(&self) -> Vec<usize> {
        let Cases { active, reserve, .. } = &self.cases;
        active.iter().chain(reserve.iter().filter(|at| !active.contains(at))).copied().collect()
    }
}

pub fn try_all(
    bench: &dyn Bench,
    program: &Program,
    edits: &[Edit],
    trials: &mut [impl Trial],
) -> Result<()> {
    let mut trials: Vec<&mut dyn Trial> = trials.iter_mut().map(|trial| trial as &mut dyn Trial).collect();
    bench.try_edits(program, &edits.iter().collect::<Vec<_>>(), &mut trials)
}
