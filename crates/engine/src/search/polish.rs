//! Makes a repair as small as it can be, and free of undefined behaviour.

use anyhow::Result;
use faultlens_core::{Edit, EditKind};

use super::COMMON_COST;
use super::laboratory::Laboratory;
use crate::Repair;

/// So many run-time faults are mended, at most, besides what the tests need.
const MOST_EXTRAS: usize = 4;

/// Each of `repairs` without the parts that the active tests do not need.
pub fn minimised(laboratory: &mut Laboratory, mut repairs: Vec<Repair>) -> Result<Vec<Repair>> {
    let tests = laboratory.cases.active.clone();
    let mut open: Vec<usize> = (0..repairs.len()).collect();
    loop {
        let mut owners = Vec::new();
        let mut smaller = Vec::new();
        for &owner in open.iter().filter(|&&owner| repairs[owner].parts.len() > 1) {
            for dropped in 0..repairs[owner].parts.len() {
                let mut repair = repairs[owner].clone();
                repair.parts.remove(dropped);
                owners.push(owner);
                smaller.push(repair);
            }
        }
        if smaller.is_empty() {
            return Ok(repairs);
        }
        let proofs = laboratory.prove(laboratory.bench, &smaller, &tests)?;
        open.clear();
        for ((owner, repair), proof) in owners.into_iter().zip(smaller).zip(proofs) {
            if proof.has_passed && open.last() != Some(&owner) {
                repairs[owner] = repair;
                open.push(owner);
            }
        }
    }
}

/// `repair` with its run-time faults mended where that is easy. `None` if it passes only through luck.
pub fn made_sound(laboratory: &mut Laboratory, repair: &Repair) -> Result<Option<Repair>> {
    let mut repair = repair.clone();
    let had_faults = laboratory
        .seen
        .tests
        .iter()
        .flat_map(|test| &test.faults)
        .any(|it| !laboratory.seen.is_test_code(it.span));
    // A repair never has more faults than the original.
    if !had_faults || !laboratory.language.has_undefined_behaviour() {
        return Ok(Some(with_prerequisites(laboratory, &repair)));
    }
    let (tests, allowance) = (laboratory.all_tests(), laboratory.budget / 8);
    laboratory.budget = laboratory.budget.max(laboratory.spent + allowance);
    for _ in 0..MOST_EXTRAS {
        let standing = laboratory.survey(&repair.replacements())?;
        let Some(standing) = standing.filter(|it| it.marks.iter().any(|mark| mark.faults > 0)) else { break };
        let mut edits = laboratory.propose(&standing, 0.0..COMMON_COST);
        // These kinds remove a fault without changing what the program means.
        edits.retain(|edit| matches!(edit.kind, EditKind::InitialValue | EditKind::Type) || edit.cost < 1.7);
        let scored = laboratory.score(&standing, edits, allowance)?;
        let cure = scored.into_iter().filter(|(_, effect)| effect.passes(&standing) && effect.faults < 0);
        let Some((edit, _)) = cure.min_by(|a, b| a.0.cost.total_cmp(&b.0.cost)) else { break };
        let cured = repair.with(laboratory.original(), &edit, false);
        if !laboratory.prove(laboratory.bench, std::slice::from_ref(&cured), &tests)?[0].has_passed {
            break;
        }
        repair = cured;
    }
    Ok((!needs_luck(laboratory, &repair, tests)?).then(|| with_prerequisites(laboratory, &repair)))
}

/// Faults that the original already had in a test are not held against the repair, unless most failing tests have them.
fn needs_luck(laboratory: &mut Laboratory, repair: &Repair, mut tests: Vec<usize>) -> Result<bool> {
    let (seen, bench) = (laboratory.seen, laboratory.bench);
    let is_widespread =
        2 * seen.failing().filter(|test| !test.faults.is_empty()).count() >= seen.failing().count();
    tests
        .retain(|&at| seen.tests[at].faults.is_empty() || is_widespread && !seen.tests[at].verdict.is_good());
    Ok(!laboratory.prove(&*bench.unlucky(), std::slice::from_ref(repair), &tests)?[0].has_passed)
}

pub fn with_prerequisites(laboratory: &Laboratory, repair: &Repair) -> Repair {
    let original = laboratory.original();
    let made = repair.replacements();
    let mut replacements = laboratory.language.prerequisites(original, &original.edited(&made));
    if !laboratory.scope.is_whole() {
        replacements.retain(|needed| made.iter().any(|new| new.span.file == needed.span.file));
    }
    repair.with(original, &Edit { kind: EditKind::Insertion, replacements, cost: 0.0 }, false)
}
