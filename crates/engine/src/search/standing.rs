//! How one version of the program does on the active tests, and where its failing runs go.

use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

use anyhow::Result;
use faultlens_core::{Edit, FaultKind, Outline, Program, Replacement, SiteId, SiteKind, Span};
use faultlens_lang::Language;

use super::cases::{Cases, fingerprint, has_finished};
use super::trials::Effect;
use crate::bench::{Bench, Job};

/// In a larger program, statements and expressions are made up only at so many sites.
const MOST_IN_FOCUS: usize = 70;

pub struct Standing {
    pub program: Program,
    /// What turned the original into it.
    pub made: Vec<Replacement>,
    pub outline: Outline,
    /// The failing ones first.
    pub marks: Vec<Mark>,
    pub distance: f32,
    pub focus: Vec<Span>,
    pub unset: Vec<Span>,
    /// For each site, from 0 to 1.
    suspicion: Vec<f32>,
    /// For each site, the largest percentage of the distance that one of its edits has removed so far.
    helped: Vec<AtomicU8>,
    /// The steps that finding this out took.
    pub steps: u64,
}

/// The result of one test.
pub struct Mark {
    pub case: usize,
    pub job: Job,
    pub distance: f32,
    pub fingerprint: u64,
    pub faults: u32,
    /// By site.
    pub ran: Vec<bool>,
}

impl Standing {
    /// `prior` says how suspect a span of `program` is from all tests, where that is known.
    pub fn of(
        original: &Program,
        made: &[Replacement],
        language: &dyn Language,
        bench: &dyn Bench,
        cases: &Cases,
        prior: impl Fn(Span) -> f32,
    ) -> Result<Option<Self>> {
        let (program, made) = (original.edited(made), made.to_vec());
        let outline = language.outline(&program);
        let jobs: Vec<Job> = cases.active.iter().map(|&at| cases.all[at].job).collect();
        let Some(traces) = bench.trace(&program, &outline, &jobs, 0)? else { return Ok(None) };
        let (mut marks, mut unset) = (Vec::new(), Vec::new());
        for (mut job, trace) in jobs.into_iter().zip(&traces) {
            let mut ran = vec![false; outline.sites.len()];
            trace.coverage.iter().for_each(|hits| ran[hits.site as usize] = true);
            unset.extend(
                trace
                    .faults
                    .iter()
                    .filter(|fault| fault.kind == FaultKind::Unset)
                    .filter_map(|fault| fault.declared),
            );
            if has_finished(&trace.run) {
                job.caps.steps = job.caps.steps.max(2 * trace.run.steps);
            }
            let (case, run) = (job.input, &trace.run);
            let distance = cases.distance(&cases.all[case], run);
            marks.push(Mark { case, job, distance, fingerprint: fingerprint(run), faults: run.faults, ran });
        }
        marks.sort_by_key(|mark| mark.distance == 0.0);
        unset.sort_unstable();
        unset.dedup();
        let distance = marks.iter().map(|mark| cases.all[mark.case].weight * mark.distance).sum();
        let suspicion = outline.sites.iter().map(|site| prior(site.span)).collect();
        let steps = traces.iter().map(|trace| trace.run.steps).sum();
        let helped = outline.sites.iter().map(|_| AtomicU8::new(0)).collect();
        let mut standing = Self {
            program,
            made,
            outline,
            marks,
            distance,
            focus: Vec::new(),
            unset,
            suspicion,
            helped,
            steps,
        };
        let marks = if standing.failing().is_empty() { &standing.marks } else { standing.failing() };
        let ran: Vec<bool> =
            (0..standing.outline.sites.len()).map(|site| marks.iter().any(|mark| mark.ran[site])).collect();
        standing.focus_on(MOST_IN_FOCUS, |site| ran[site]);
        Ok(Some(standing))
    }

    pub fn failing(&self) -> &[Mark] {
        &self.marks[..self.marks.partition_point(|mark| mark.distance > 0.0)]
    }

    /// On the `most` likeliest of the sites that `has_run`, or that never run.
    pub fn focus_on(&mut self, most: usize, has_run: impl Fn(usize) -> bool) {
        let mut sites: Vec<usize> = (0..self.outline.sites.len())
            .filter(|&site| !self.outline.sites[site].kind.runs() || has_run(site))
            .collect();
        sites.sort_by(|&a, &b| self.suspicion[b].total_cmp(&self.suspicion[a]));
        sites.truncate(most);
        sites.sort_unstable();
        self.focus = sites.into_iter().map(|site| self.outline.sites[site].span).collect();
    }

    /// What to add to the cost of `edit` to try the likeliest places first.
    pub fn delay(&self, edit: &Edit) -> f32 {
        let sites = edit.replacements.iter().filter_map(|new| self.outline.site_near(new.span));
        let promise = |site: SiteId| {
            self.suspicion[site as usize] + f32::from(self.helped[site as usize].load(Relaxed)) / 100.0
        };
        1.0 - sites.map(promise).fold(0.0, f32::max)
    }

    /// Where a common edit comes close, a rarer one may arrive.
    pub fn learn(&self, edit: &Edit, effect: &Effect) {
        let share = ((effect.gain - effect.loss) / self.distance).min(1.0);
        for site in edit.replacements.iter().filter_map(|new| self.outline.site_near(new.span)) {
            self.helped[site as usize].fetch_max((100.0 * share) as u8, Relaxed);
        }
    }

    /// Sites of which a run must reach one for `edit` to matter. `None` if it may matter to any run.
    pub fn reach(&self, edit: &Edit) -> Option<Vec<SiteId>> {
        let entrance = |span: Span| {
            let id = self.outline.site_near(span)?;
            let site = self.outline.site(id);
            let is_inside =
                site.span.contains(span) && span.start < site.span.end && site.span.start < span.end;
            match site.kind {
                SiteKind::Declaration | SiteKind::Definition | SiteKind::Signature => None,
                _ if is_inside => Some(id),
                // New text beside a statement may be an `else` or a brace, and run where the statement does not.
                _ if site.span.contains(span) && site.kind != SiteKind::Loop => site.guard,
                _ => None,
            }
        };
        edit.replacements.iter().map(|new| entrance(new.span)).collect()
    }
}

impl Mark {
    pub fn reaches(&self, reach: &Option<Vec<SiteId>>) -> bool {
        reach.as_ref().is_none_or(|sites| sites.iter().any(|&site| self.ran[site as usize]))
    }
}
