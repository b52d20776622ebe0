//! Tells the repair that an author would make from those that pass by accident.

use anyhow::Result;
use faultlens_core::{Program, span_before};

use super::laboratory::Laboratory;
use crate::Repair;

/// Only the likeliest repairs are worth a second look.
const JUDGED: usize = 16;
/// For a repair that passes by keeping code from ever running.
const DEAD_CODE: f32 = 1.2;
/// For each nat by which the language model finds it less natural than the original, up to a limit.
const PER_NAT: f32 = 0.06;
const MOST_NATS: f32 = 20.0;
/// Where this many numbers serve in one place, it needs a bound and not a value.
const MANY_NUMBERS: usize = 3;

/// Sets the doubt of each of `repairs`, and puts the least doubtful first.
pub fn weigh(laboratory: &mut Laboratory, repairs: &mut [Repair]) -> Result<()> {
    prefer_bounds(laboratory.original(), repairs);
    repairs.sort_by(|a, b| a.cost().total_cmp(&b.cost()));
    if repairs.len() < 2 {
        return Ok(());
    }
    let count = repairs.len().min(JUDGED);
    let versions = repairs[..count].iter().map(|repair| laboratory.original().edited(&repair.replacements()));
    let programs: Vec<Program> = [laboratory.original().clone()].into_iter().chain(versions).collect();
    let likelihoods = laboratory.checker.log_likelihoods(&programs);
    let mut worst = 0.0f32;
    for (repair, likelihood) in repairs.iter_mut().zip(&likelihoods[1..]) {
        repair.doubt += PER_NAT * (likelihoods[0] - likelihood).clamp(-MOST_NATS, MOST_NATS);
        // Elsewhere a trace costs a build.
        if laboratory.simulated.is_some() && leaves_dead_code(laboratory, repair)? {
            repair.doubt += DEAD_CODE;
        }
        worst = worst.max(repair.doubt);
    }
    repairs[count..].iter_mut().for_each(|repair| repair.doubt += worst);
    repairs.sort_by(|a, b| a.cost().total_cmp(&b.cost()));
    Ok(())
}

/// Whether a statement that some active test ran is still there, and none of them runs it now.
fn leaves_dead_code(laboratory: &mut Laboratory, repair: &Repair) -> Result<bool> {
    let replacements = repair.replacements();
    let Some(standing) = laboratory.survey(&replacements)? else { return Ok(false) };
    let seen = laboratory.seen;
    let is_dead = |(at, site): (usize, &faultlens_core::Site)| {
        let ran_before = |site| standing.marks.iter().any(|mark| seen.tests[mark.case].hits(site).is_some());
        site.kind.runs()
            && standing.marks.iter().all(|mark| !mark.ran[at])
            && seen.outline.site_near(span_before(site.span, &replacements)).is_some_and(ran_before)
    };
    Ok(standing.outline.sites.iter().enumerate().any(is_dead))
}

/// `least = 2` may pass a few tests, but if a billion passes too, then that is what was meant.
fn prefer_bounds(original: &Program, repairs: &mut [Repair]) {
    let number = |repair: &Repair| match &repair.replacements()[..] {
        [only] if original.text(only.span).iter().all(u8::is_ascii_digit) => {
            Some((only.span, str::from_utf8(&only.text).ok()?.parse::<i64>().ok()?.unsigned_abs()))
        }
        _ => None,
    };
    let numbers: Vec<_> = repairs.iter().map(number).collect();
    let costs: Vec<f32> = repairs.iter().map(Repair::cost).collect();
    for (repair, (span, size)) in
        repairs.iter_mut().zip(&numbers).filter_map(|(repair, number)| Some((repair, (*number)?)))
    {
        let rivals: Vec<_> = numbers
            .iter()
            .zip(&costs)
            .filter_map(|(other, cost)| other.filter(|it| it.0 == span).map(|it| (it.1, *cost)))
            .collect();
        if rivals.len() >= MANY_NUMBERS && size >= 1_000_000_000 {
            repair.doubt -=
                repair.cost() - rivals.iter().map(|(_, cost)| *cost).fold(f32::MAX, f32::min) + 1.0;
        }
    }
}
