//! A best-first search over edits of edits. Each is kept because it brings the output closer.

use std::rc::Rc;

use anyhow::Result;
use faultlens_core::{Edit, EditKind};
use rustc_hash::{FxHashMap, FxHashSet};

use super::laboratory::Laboratory;
use super::standing::Standing;
use super::trials::{Effect, NOTICEABLE};
use super::{COMMON_COST, conditions, experiments, polish, values};
use crate::{Findings, Repair};

/// Dearer repairs pass by accident more often than not. The limit grows with the bytes that the tests check.
const DEAREST: std::ops::Range<f32> = 8.0..22.0;
const DEARER_FOR_A_BYTE: f32 = 0.6;
/// Once there is a repair, rivals are sought that cost up to this much more.
const RIVALRY: f32 = 1.3;
/// An edit this cheap mends a plain slip, so it is worth building on even where it does not help yet.
const SURE: f32 = 2.15;
const CHILDREN: usize = 12;
const KEPT_REPAIRS: usize = 48;
const KEPT_ADVANCES: usize = 24;

/// The batches in which the edits of one version are tried.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Stage {
    Common,
    Uncommon,
    Synthesised,
    Rare,
}

impl Stage {
    fn costs(self) -> std::ops::Range<f32> {
        match self {
            Self::Common => 0.0..COMMON_COST,
            Self::Uncommon => COMMON_COST..4.45,
            Self::Synthesised => 3.6..9.0,
            Self::Rare => 4.45..9.0,
        }
    }

    /// The next one, with how much later than a version's first it comes.
    fn next(self) -> Option<(Self, f32)> {
        match self {
            Self::Common => Some((Self::Uncommon, 1.5)),
            Self::Uncommon => Some((Self::Synthesised, 2.3)),
            Self::Synthesised => Some((Self::Rare, 3.5)),
            Self::Rare => None,
        }
    }
}

/// A version of the program whose edits are still to be tried.
struct Lead {
    repair: Repair,
    stage: Stage,
    /// Lower comes first.
    promise: f32,
    wait: f32,
    standing: Option<Rc<Standing>>,
    /// New statements that helped somewhere, and might help more under a condition.
    insertions: Vec<Edit>,
}

struct Explorer<'l, 'a> {
    laboratory: &'l mut Laboratory<'a>,
    leads: Vec<Lead>,
    /// The distance of the original.
    start: f32,
    dearest: f32,
    /// How many versions have been taken up that behave in each way.
    behaviours: FxHashMap<u64, u32>,
    versions: FxHashSet<Vec<faultlens_core::Replacement>>,
    singles: experiments::Record,
    findings: Findings,
}

pub fn explore(laboratory: &mut Laboratory) -> Result<Findings> {
    let Some(standing) = laboratory.survey(&[])?.filter(|standing| standing.distance > 0.0).map(Rc::new)
    else {
        return Ok(Findings::default());
    };
    let repair = Repair { distance: 1.0, ..Repair::default() };
    let root = Lead {
        repair,
        stage: Stage::Common,
        promise: 0.0,
        wait: 0.0,
        standing: Some(standing.clone()),
        insertions: Vec::new(),
    };
    let checked_bytes = laboratory.cases.checked_bytes();
    let mut explorer = Explorer {
        dearest: (DEAREST.start + DEARER_FOR_A_BYTE * checked_bytes as f32).min(DEAREST.end),
        laboratory,
        leads: vec![root],
        start: standing.distance,
        behaviours: FxHashMap::default(),
        versions: FxHashSet::default(),
        singles: experiments::Record::default(),
        findings: Findings::default(),
    };
    while let Some(lead) = explorer.next_lead() {
        explorer.follow(lead)?;
    }
    let Explorer { singles, mut findings, .. } = explorer;
    (findings.experiments, findings.tallies) = singles.finish();
    Ok(findings)
}

fn promise(repair: &Repair) -> f32 {
    9.0 * repair.distance + 0.45 * repair.cost()
}

impl Explorer<'_, '_> {
    fn dearest_wanted(&self) -> f32 {
        self.findings.repairs.first().map_or(self.dearest, |best| best.cost() + RIVALRY)
    }

    fn next_lead(&mut self) -> Option<Lead> {
        let dearest = self.dearest_wanted();
        self.leads.retain(|lead| lead.repair.cost() + lead.stage.costs().start.max(2.0) <= dearest);
        let order = |lead: &Lead| lead.promise + lead.wait;
        let (best, _) = self.leads.iter().enumerate().min_by(|a, b| order(a.1).total_cmp(&order(b.1)))?;
        (self.laboratory.left() > 0).then(|| self.leads.remove(best))
    }

    fn follow(&mut self, mut lead: Lead) -> Result<()> {
        let standing = match lead.standing.take() {
            Some(standing) => standing,
            None => match self.laboratory.survey(&lead.repair.replacements())? {
                Some(standing) if !standing.failing().is_empty() => Rc::new(standing),
                _ => return Ok(()),
            },
        };
        let (is_root, room) = (lead.repair.parts.is_empty(), self.dearest_wanted() - lead.repair.cost());
        // No one batch may use up what the others need.
        let allowance = self.laboratory.budget / if is_root { 3 } else { 8 };
        let costs = lead.stage.costs();
        let mut edits = if lead.stage == Stage::Synthesised {
            let mut edits =
                conditions::synthesise(self.laboratory, &standing, &lead.insertions, allowance / 2);
            edits.extend(values::synthesise(self.laboratory, &standing));
            edits
        } else {
            self.laboratory
                .propose(&standing, costs.start..costs.end.min(room.max(Stage::Common.costs().end)))
        };
        edits.retain(|edit| is_root || edit.kind != EditKind::Forced);
        let mut scored = self.laboratory.score(&standing, edits, allowance)?;
        if is_root {
            scored.iter().for_each(|(edit, effect)| self.singles.note(&standing, edit, effect));
        }
        scored.retain(|(edit, _)| edit.kind != EditKind::Forced);
        if lead.stage != Stage::Rare {
            lead.insertions.extend(worth_guarding(&scored));
        }
        let (passing, others) = scored.into_iter().partition(|(_, effect)| effect.passes(&standing));
        self.take_repairs(&lead, passing)?;
        self.take_leads(&lead, &standing, others);

        if let Some((stage, wait)) = lead.stage.next() {
            // All likely single edits come first: they are the evidence.
            let promise =
                if is_root && stage != Stage::Uncommon { promise(&lead.repair) - 2.0 } else { lead.promise };
            self.leads.push(Lead { stage, wait, promise, standing: Some(standing), ..lead });
        }
        Ok(())
    }

    /// Those of `passing` that also pass the tests in reserve are repairs. The others become leads.
    fn take_repairs(&mut self, lead: &Lead, mut passing: Vec<(Edit, Effect)>) -> Result<()> {
        passing.sort_by(|a, b| a.0.cost.total_cmp(&b.0.cost));
        let laboratory = &mut *self.laboratory;
        let mut repairs: Vec<Repair> = (passing.iter().take(KEPT_REPAIRS))
            .map(|(edit, _)| Repair { distance: 0.0, ..lead.repair.with(laboratory.original(), edit, true) })
            .collect();
        repairs = polish::minimised(laboratory, repairs)?;
        repairs.retain(|repair| repair.cost() <= self.dearest && self.versions.insert(repair.replacements()));
        let (end, is_first) = (laboratory.spent + laboratory.budget / 4, self.findings.repairs.is_empty());
        let batch = if laboratory.overheads.call > laboratory.budget / 100 { KEPT_REPAIRS } else { 4 };
        for batch in repairs.chunks(batch) {
            let reserve = laboratory.cases.reserve.clone();
            let proofs = if reserve.is_empty() {
                Vec::new()
            } else {
                laboratory.prove(laboratory.bench, batch, &reserve)?
            };
            for (number, repair) in batch.iter().cloned().enumerate() {
                match proofs.get(number).and_then(|proof| proof.refuted_by) {
                    None => self.findings.repairs.push(repair),
                    Some(test) => {
                        laboratory.cases.promote(test);
                        let distance = (0.5 * laboratory.cases.all[test].weight / self.start).min(0.9);
                        let repair = Repair { distance, ..repair };
                        self.findings.advances.push(repair.clone());
                        self.leads.push(Lead::new(repair, 1.0 + number as f32));
                    }
                }
            }
            if laboratory.spent > end {
                break;
            }
        }
        self.findings.repairs.sort_by(|a, b| a.cost().total_cmp(&b.cost()));
        self.findings.repairs.truncate(KEPT_REPAIRS);
        if is_first && !self.findings.repairs.is_empty() {
            // Rivals are worth a little more work, but not a long wait.
            laboratory.budget = laboratory.budget.min(laboratory.spent + laboratory.budget / 8);
        }
        Ok(())
    }

    fn take_leads(&mut self, lead: &Lead, standing: &Standing, scored: Vec<(Edit, Effect)>) {
        let left =
            |effect: &Effect| (standing.distance - effect.gain.max(0.0) + effect.loss).max(0.0) / self.start;
        let helps = |effect: &Effect| effect.is_complete && effect.gain - effect.loss > NOTICEABLE;
        let mut children: Vec<(f32, Edit, Effect)> = (scored.into_iter())
            .filter(|(edit, effect)| {
                helps(effect) || edit.cost < SURE && effect.changed > 0 && effect.broken == 0
            })
            .map(|(edit, effect)| (left(&effect), edit, effect))
            .collect();
        let order = |(distance, edit, _): &(f32, Edit, Effect)| 9.0 * distance + 0.7 * edit.cost;
        children.sort_by(|a, b| order(a).total_cmp(&order(b)));
        let parent = standing.marks.iter().fold(0u64, |hash, mark| hash.rotate_left(5) ^ mark.fingerprint);
        let mut taken = 0;
        for (distance, edit, effect) in children {
            let repeats = self.behaviours.entry(parent ^ effect.behaviour).or_default();
            *repeats += 1;
            let repair = Repair { distance, ..lead.repair.with(self.laboratory.original(), &edit, true) };
            if *repeats > 3 || !self.versions.insert(repair.replacements()) {
                continue;
            }
            if helps(&effect) && !repair.parts.is_empty() {
                self.findings.advances.push(repair.clone());
            }
            // Many children of one version, or of one behaviour, must not crowd out all others.
            taken += 1;
            self.leads.push(Lead::new(repair, (taken as f32).ln() * 0.7 + 1.5 * (*repeats - 1) as f32));
            if taken == CHILDREN {
                break;
            }
        }
        self.findings.advances.sort_by(|a, b| promise(a).total_cmp(&promise(b)));
        self.findings.advances.truncate(KEPT_ADVANCES);
    }
}

impl Lead {
    fn new(repair: Repair, crowding: f32) -> Self {
        let promise = promise(&repair) + crowding;
        Self { repair, stage: Stage::Common, promise, wait: 0.0, standing: None, insertions: Vec::new() }
    }
}

fn worth_guarding(scored: &[(Edit, Effect)]) -> Vec<Edit> {
    let mut helpful: Vec<_> =
        scored.iter().filter(|(edit, effect)| edit.kind == EditKind::Insertion && effect.fixed > 0).collect();
    helpful.sort_by(|a, b| (a.0.cost - 2.0 * a.1.gain).total_cmp(&(b.0.cost - 2.0 * b.1.gain)));
    helpful.into_iter().take(10).map(|(edit, _)| edit.clone()).collect()
}
