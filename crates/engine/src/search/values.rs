//! New expressions: finds the values that would make the tests pass, then the smallest formula that gives them.

use bstr::{BString, ByteSlice};
use faultlens_core::Edit;
use faultlens_lang::{Flip, Hole, Simulator};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::cases::Cases;
use super::holes::{filled, load};
use super::laboratory::Laboratory;
use super::standing::Standing;
use crate::bench::SimulatedBench;

const SAMPLED_TESTS: usize = 16;
const SAMPLES: usize = 200;
/// A formula that fits fewer different values may fit them by chance.
const LEAST_VALUES: usize = 3;
const FORMULAS_FOR_A_HOLE: usize = 4;
const SIGNS: [(&str, f32); 5] = [("+", 0.5), ("-", 0.5), ("*", 0.7), ("/", 0.8), ("%", 0.8)];

pub fn synthesise(laboratory: &mut Laboratory, standing: &Standing) -> Vec<Edit> {
    let Some(bench) = laboratory.simulated else { return Vec::new() };
    let holes = laboratory.language.value_holes(&standing.program, &laboratory.clues(standing));
    let study = |hole: &Hole| {
        let mut work = 2 * laboratory.overheads.edit;
        let examples = bench.with_simulator(|simulator| {
            examples(simulator, bench, &laboratory.cases, standing, hole, &mut work)
        });
        (examples.map_or(Vec::new(), |examples| formulas(hole, &examples, &mut work)), work)
    };
    let (edits, work): (Vec<Vec<Edit>>, Vec<u64>) = holes.par_iter().map(study).unzip();
    laboratory.spend(work.iter().sum());
    edits.into_iter().flatten().collect()
}

/// The values of the terms, and what the expression should then be.
type Example = (Vec<f64>, i64);

fn integers(text: &[u8]) -> impl Iterator<Item = i64> {
    text.fields_with(|c| !c.is_ascii_digit() && c != '-').filter_map(|word| word.to_str().ok()?.parse().ok())
}

/// Supposes that the first wrong number printed is the last such value of the expression.
fn examples(
    simulator: &mut dyn Simulator,
    bench: &SimulatedBench,
    cases: &Cases,
    standing: &Standing,
    hole: &Hole,
    work: &mut u64,
) -> Option<Vec<Example>> {
    load(simulator, &standing.program, hole)?;
    let mut examples = Vec::new();
    for mark in standing.marks.iter().take(SAMPLED_TESTS) {
        let (run, samples, count) = simulator.watch(bench.setting(mark.job), Flip::None, SAMPLES);
        *work += 60 + run.steps + 30 * samples.len() as u64;
        let mut numbers = integers(&run.output).zip(integers(cases.all[mark.case].test.expected.as_ref()?));
        let found = if mark.distance > 0.0 {
            let wrong = numbers.find(|(printed, wanted)| printed != wanted);
            wrong.and_then(|(printed, wanted)| {
                Some((samples.into_iter().rfind(|it| it.value == printed as f64)?.terms, wanted))
            })
        } else {
            samples
                .into_iter()
                .next_back()
                .filter(|last| numbers.any(|(printed, _)| printed as f64 == last.value))
                .map(|last| (last.terms, last.value as i64))
        };
        examples.extend(found.filter(|_| count <= SAMPLES));
        if mark.distance == 0.0 && examples.is_empty() {
            return None;
        }
    }
    let distinct: FxHashSet<i64> = examples.iter().map(|(_, wanted)| *wanted).collect();
    (distinct.len() >= LEAST_VALUES).then_some(examples)
}

#[derive(Clone)]
struct Formula {
    text: BString,
    /// Its outermost sign, or "".
    sign: &'static str,
    values: Vec<i64>,
    cost: f32,
}

fn apply(a: i64, sign: &str, b: i64) -> Option<i64> {
    match sign {
        "+" => a.checked_add(b),
        "-" => a.checked_sub(b),
        "*" => a.checked_mul(b),
        "/" => a.checked_div(b),
        _ => a.checked_rem(b),
    }
}

impl Formula {
    fn values<'a>(&'a self, sign: &'a str, right: &'a Self) -> impl Iterator<Item = Option<i64>> {
        self.values.iter().zip(&right.values).map(move |(&a, &b)| apply(a, sign, b))
    }

    fn joined(&self, (sign, cost): (&'static str, f32), right: &Self, spaced: bool) -> Option<Self> {
        let values = self.values(sign, right).collect::<Option<_>>()?;
        let level = |sign| match sign {
            "+" | "-" => 1,
            "" => 3,
            _ => 2,
        };
        let side = |side: &Self, needed| {
            if level(side.sign) < needed { [b"(", &side.text[..], b")"].concat() } else { side.text.to_vec() }
        };
        let words = [side(self, level(sign)), sign.into(), side(right, level(sign) + 1)];
        let text = words.join(if spaced { &b" "[..] } else { b"" }).into();
        Some(Self { text, sign, values, cost: self.cost + right.cost + cost })
    }
}

/// Formulas of up to three terms that give every example's value.
fn formulas(hole: &Hole, examples: &[Example], work: &mut u64) -> Vec<Edit> {
    let wanted: Vec<i64> = examples.iter().map(|(_, wanted)| *wanted).collect();
    let single = |(at, term): (usize, &faultlens_lang::Term)| {
        let values = examples.iter().map(|(terms, _)| terms[at].is_finite().then_some(terms[at] as i64));
        let values = values.collect::<Option<_>>().filter(|_| term.is_integer)?;
        Some(Formula { text: term.text.clone(), sign: "", values, cost: term.cost })
    };
    let singles: Vec<Formula> = hole.terms.iter().enumerate().filter_map(single).collect();
    let mut pairs: Vec<Formula> = Vec::new();
    for (left, right) in singles.iter().flat_map(|left| singles.iter().map(move |right| (left, right))) {
        pairs.extend(SIGNS.into_iter().filter_map(|sign| left.joined(sign, right, hole.spaced)));
    }
    pairs.sort_by(|a, b| a.cost.total_cmp(&b.cost));
    let mut known: FxHashSet<Vec<i64>> = singles.iter().map(|single| single.values.clone()).collect();
    *work += 20 * pairs.len() as u64;
    pairs.retain(|pair| known.insert(pair.values.clone()));
    *work += (3 * pairs.len() * singles.len()) as u64;
    let mut found: Vec<Formula> =
        singles.iter().chain(&pairs).filter(|formula| formula.values == wanted).cloned().collect();
    for (pair, single) in pairs.iter().flat_map(|pair| singles.iter().map(move |single| (pair, single))) {
        for (sign, (left, right)) in
            SIGNS.into_iter().flat_map(|sign| [(sign, (pair, single)), (sign, (single, pair))])
        {
            if left.values(sign.0, right).zip(&wanted).all(|(value, wanted)| value == Some(*wanted)) {
                found.extend(left.joined(sign, right, hole.spaced));
            }
        }
    }
    found.sort_by(|a, b| a.cost.total_cmp(&b.cost));
    found
        .iter()
        .take(FORMULAS_FOR_A_HOLE)
        .map(|formula| filled(hole, &formula.text, 0.5 + formula.cost))
        .collect()
}
