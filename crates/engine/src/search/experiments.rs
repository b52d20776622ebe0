//! Keeps what single edits of the original showed, as evidence about their sites.

use std::collections::BTreeMap;

use faultlens_core::{Edit, EditKind, SiteId};

use super::standing::Standing;
use super::trials::{Effect, NOTICEABLE};
use crate::{Experiment, Tally};

/// For each site, and again for its forced branches.
const KEPT: usize = 4;

#[derive(Clone, Default)]
pub struct Record {
    best: BTreeMap<(SiteId, bool), Vec<Experiment>>,
    tallies: BTreeMap<SiteId, Tally>,
}

impl Experiment {
    /// How well it speaks for its place, from 0 to 1: much gain, little harm, and a likely slip.
    pub fn strength(&self) -> f32 {
        self.gain.max(0.0) * (1.0 - self.broken).powi(2) * (-0.12 * self.edit.cost).exp()
    }
}

impl Record {
    pub fn note(&mut self, standing: &Standing, edit: &Edit, effect: &Effect) {
        if let Some(site) = standing.outline.site_near(edit.replacements[0].span) {
            self.note_at(site, edit, effect, (standing.distance, standing.failing().len()));
        }
    }

    /// For an original at `distance` from its answers, in so many `failing` tests.
    pub fn note_at(&mut self, site: SiteId, edit: &Edit, effect: &Effect, (distance, failing): (f32, usize)) {
        let tally = self.tallies.entry(site).or_insert(Tally { site, ..Tally::default() });
        tally.tried += 1;
        tally.changed += u32::from(effect.changed > 0);
        if effect.gain <= NOTICEABLE {
            return;
        }
        tally.closer += 1;
        let experiment = Experiment {
            edit: edit.clone(),
            gain: (effect.gain / distance).min(1.0),
            fixed: effect.fixed as f32 / failing as f32,
            broken: effect.broken as f32 / effect.passing_met.max(1) as f32,
        };
        let best = self.best.entry((site, edit.kind == EditKind::Forced)).or_default();
        best.insert(best.partition_point(|other| other.strength() >= experiment.strength()), experiment);
        best.truncate(KEPT);
    }

    pub fn finish(self) -> (Vec<Experiment>, Vec<Tally>) {
        (self.best.into_values().flatten().collect(), self.tallies.into_values().collect())
    }
}
