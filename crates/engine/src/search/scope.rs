//! Where in the program edits are worth trying, and where they are not allowed.

use std::collections::BTreeMap;

use faultlens_core::{Edit, Replacement, SiteId, Span, span_before};
use faultlens_lang::is_assertion;

use crate::evidence::{Evidence, Spectra};
use crate::{Observations, Ranker};

/// For a site that coverage says nothing about.
const UNKNOWN: f32 = 0.7;

pub struct Scope<'a> {
    seen: &'a Observations,
    /// By site, from 0 to 1; `None` where nothing is edited.
    suspicion: Vec<Option<f32>>,
    is_whole: bool,
}

/// The sites under test, each once with its chance on the evidence so far, the likeliest first. An assertion is a
/// test too, wherever it stands.
pub fn ranked_sites(seen: &Observations) -> Vec<(SiteId, f64)> {
    let (evidence, mut best) = (Evidence::gather(seen), BTreeMap::<SiteId, f64>::new());
    for (line, score) in evidence.lines.iter().zip(Ranker::Weighted.score(seen, &evidence)) {
        for &site in &line.sites {
            let known = best.entry(site).or_default();
            *known = known.max(score.as_ref().map_or(0.0, |score| score.value));
        }
    }
    let mut scored: Vec<(SiteId, f64)> = best.into_iter().collect();
    scored.retain(|&(site, _)| !is_assertion(seen.program.text(seen.outline.site(site).span)));
    scored.sort_by(|a, b| b.1.total_cmp(&a.1));
    scored
}

impl<'a> Scope<'a> {
    pub fn whole(seen: &'a Observations) -> Self {
        let (spectra, sites) = (Spectra::new(seen), 0..seen.outline.sites.len() as SiteId);
        let top = sites.clone().map(|site| spectra.ochiai(site)).fold(f64::MIN_POSITIVE, f64::max);
        let of = |site| {
            if seen.outline.site(site).kind.runs() { (spectra.ochiai(site) / top) as f32 } else { UNKNOWN }
        };
        Self { seen, suspicion: sites.map(of).map(Some).collect(), is_whole: true }
    }

    /// The first `count` of [`ranked_sites`].
    pub fn likeliest(seen: &'a Observations, count: usize) -> Self {
        let (scored, mut suspicion) = (ranked_sites(seen), vec![None; seen.outline.sites.len()]);
        for &(site, value) in scored.iter().take(count) {
            suspicion[site as usize] = Some((value / scored[0].1.max(f64::MIN_POSITIVE)) as f32);
        }
        Self { seen, suspicion, is_whole: false }
    }

    pub fn is_whole(&self) -> bool {
        self.is_whole
    }

    /// For a span of the program as `made` leaves it.
    pub fn suspicion(&self, span: Span, made: &[Replacement]) -> Option<f32> {
        match self.seen.outline.site_near(span_before(span, made)) {
            Some(site) => self.suspicion[site as usize],
            None => self.is_whole.then_some(UNKNOWN),
        }
    }

    /// Whether `edit` of the program as `made` leaves it keeps to the scope.
    pub fn admits(&self, edit: &Edit, made: &[Replacement]) -> bool {
        let (outline, program) = (&self.seen.outline, &self.seen.program);
        let is_admitted = |new: &Replacement| {
            let span = span_before(new.span, made);
            let from = outline.site_from(span).map_or(&[][..], |site| &outline.sites[site as usize..]);
            let mut touched =
                from.iter().take_while(|site| site.span.file == span.file && site.span.start < span.end);
            self.suspicion(new.span, made).is_some()
                && !touched.any(|site| is_assertion(program.text(site.span)))
        };
        self.is_whole || edit.replacements.iter().all(is_admitted)
    }
}
