//! What failing runs do that passing runs do not.

use faultlens_core::SiteId;
use rustc_hash::FxHashMap;

use super::{Sheet, Signal};
use crate::Observations;

/// How many failing and passing tests something holds of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    pub failed: u32,
    pub passed: u32,
}

pub struct Spectra {
    pub total: Counts,
    /// By site: the tests that run it.
    pub ran: Vec<Counts>,
    /// By site: the tests in which a condition is ever false, and ever true.
    pub outcomes: Vec<[Counts; 2]>,
}

impl Counts {
    fn add(&mut self, is_failing: bool) {
        *if is_failing { &mut self.failed } else { &mut self.passed } += 1;
    }

    pub fn ochiai(self, total: Counts) -> f64 {
        let scale = f64::from(total.failed) * f64::from(self.failed + self.passed);
        if self.failed == 0 { 0.0 } else { f64::from(self.failed) / scale.sqrt() }
    }

    fn failure_rate(self) -> f64 {
        f64::from(self.failed) / f64::from(self.failed + self.passed).max(1.0)
    }

    /// The second paper's equations 2 to 4, for a predicate that is true in `self` and evaluated in `observed`.
    pub fn importance(self, observed: Counts, total: Counts) -> f64 {
        let increase = self.failure_rate() - observed.failure_rate();
        let sensitivity =
            if total.failed == 1 { 1.0 } else { f64::from(self.failed).ln() / f64::from(total.failed).ln() };
        if increase > 0.0 && sensitivity > 0.0 { 2.0 / (1.0 / increase + 1.0 / sensitivity) } else { 0.0 }
    }

    fn in_words(self, total: Counts) -> String {
        let of = |count: u32, total: u32, kind: &str| match (count, total) {
            (0, _) => format!("no {kind} test"),
            (_, 1) => format!("the {kind} test"),
            (2, 2) => format!("both {kind} tests"),
            _ if count == total => format!("all {total} {kind} tests"),
            _ => format!("{count} of {total} {kind} tests"),
        };
        format!(
            "{} and {}",
            of(self.failed, total.failed, "failing"),
            of(self.passed, total.passed, "passing")
        )
    }
}

impl Spectra {
    pub fn new(seen: &Observations) -> Self {
        let sites = &seen.outline.sites;
        let mut spectra = Self {
            total: Counts::default(),
            ran: vec![Counts::default(); sites.len()],
            outcomes: vec![[Counts::default(); 2]; sites.len()],
        };
        for test in &seen.tests {
            let is_failing = !test.verdict.is_good();
            spectra.total.add(is_failing);
            for hits in &test.coverage {
                let site = hits.site as usize;
                spectra.ran[site].add(is_failing);
                for (outcome, happens) in
                    spectra.outcomes[site].iter_mut().zip([hits.taken < hits.count, hits.taken > 0])
                {
                    if happens && sites[site].kind.is_condition() {
                        outcome.add(is_failing);
                    }
                }
            }
        }
        spectra
    }

    pub fn ochiai(&self, site: SiteId) -> f64 {
        self.ran[site as usize].ochiai(self.total)
    }

    pub(super) fn note(&self, sheet: &mut Sheet) {
        let (sites, total) = (&sheet.seen.outline.sites, self.total);
        // For each name, the most suspect site that uses it.
        let mut uses: FxHashMap<&str, Counts> = FxHashMap::default();
        for (site, counts) in sites.iter().zip(&self.ran).filter(|(site, _)| site.kind.runs()) {
            for name in &site.names {
                let best = uses.entry(name).or_default();
                if counts.ochiai(total) > best.ochiai(total) {
                    *best = *counts;
                }
            }
        }
        for (site, id) in sites.iter().zip(0..) {
            let own = self.ran[id as usize];
            let used = site.names.iter().filter_map(|name| uses.get(name.as_str()).copied());
            let best_use = used.max_by(|a, b| a.ochiai(total).total_cmp(&b.ochiai(total)));
            let counts = best_use.filter(|_| !site.kind.runs() && own == Counts::default()).unwrap_or(own);
            let tells = total.passed > 0 && counts.passed < total.passed;
            sheet
                .say_of_site(id, Signal::Reached, counts.failed as f32 / total.failed.max(1) as f32, || None);
            sheet.say_of_site(id, Signal::Ochiai, counts.ochiai(total) as f32, || {
                tells.then(|| {
                    format!(
                        "it {} in {}",
                        if counts == own { "runs" } else { "is used" },
                        counts.in_words(total)
                    )
                })
            });
            for (outcome, word) in self.outcomes[id as usize].into_iter().zip(["false", "true"]) {
                sheet.say_of_site(id, Signal::BranchOchiai, outcome.ochiai(total) as f32, || None);
                sheet.say_of_site(id, Signal::Importance, outcome.importance(own, total) as f32, || {
                    Some(format!("the condition is {word} in {}", outcome.in_words(total)))
                });
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn importance_is_the_harmonic_mean_of_increase_and_sensitivity() {
        let counts = |failed, passed| Counts { failed, passed };
        // The increase is 1 - 1/2, and the sensitivity is log 2 / log 4.
        assert!((counts(2, 0).importance(counts(4, 4), counts(4, 4)) - 0.5).abs() < 1e-12);
        assert_eq!(counts(4, 4).importance(counts(4, 4), counts(4, 4)), 0.0);
        assert!((counts(1, 0).importance(counts(1, 1), counts(1, 1)) - 2.0 / 3.0).abs() < 1e-12);
    }
}
