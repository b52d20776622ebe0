//! New conditions: finds the branch outcomes that would help, then the simplest tests of variables that give them.

use faultlens_core::Edit;
use faultlens_lang::{Flip, Hole, Sample, Simulator, Term};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::cases::Cases;
use super::holes::{filled, load};
use super::laboratory::Laboratory;
use super::standing::{Mark, Standing};
use super::trials::NOTICEABLE;
use crate::bench::SimulatedBench;

const FAILING_TESTS: usize = 3;
const SAMPLED_TESTS: usize = 24;
const SAMPLES: usize = 64;
/// So many of a condition's first evaluations are flipped, one at a time, and so many of its last.
const FLIPS: usize = 9;
const CONDITIONS_FOR_A_HOLE: usize = 10;

pub fn synthesise(
    laboratory: &mut Laboratory,
    standing: &Standing,
    insertions: &[Edit],
    allowance: u64,
) -> Vec<Edit> {
    let Some(bench) = laboratory.simulated else { return Vec::new() };
    let insertions: Vec<&Edit> = insertions.iter().collect();
    let mut holes =
        laboratory.language.condition_holes(&standing.program, &laboratory.clues(standing), &insertions);
    let order = |hole: &Hole| hole.edit.cost + 2.0 * standing.delay(&hole.edit);
    holes.sort_by(|a, b| order(a).total_cmp(&order(b)));
    let (mut edits, end) = (Vec::new(), laboratory.spent + allowance.min(laboratory.left()));
    for holes in holes.chunks(16) {
        let study = |hole: &Hole| {
            bench.with_simulator(|simulator| {
                let mut study =
                    Study { bench, cases: &laboratory.cases, simulator, work: 2 * laboratory.overheads.edit };
                (study.conditions(standing, hole).unwrap_or_default(), study.work)
            })
        };
        let (found, work): (Vec<Vec<Edit>>, Vec<u64>) = holes.par_iter().map(study).unzip();
        edits.extend(found.into_iter().flatten());
        laboratory.spend(work.iter().sum());
        if laboratory.spent >= end {
            break;
        }
    }
    edits
}

struct Study<'a> {
    bench: &'a SimulatedBench<'a>,
    cases: &'a Cases<'a>,
    simulator: &'a mut dyn Simulator,
    work: u64,
}

/// One test's evaluations of the condition.
struct Course {
    samples: Vec<Sample>,
    /// For each, what the test gains if the first change of outcome is there. Empty if not tried.
    gains: Vec<f32>,
    is_failing: bool,
}

impl Study<'_> {
    fn watch(&mut self, mark: &Mark, flip: Flip, samples: usize) -> (f32, Vec<Sample>) {
        let (run, samples, _) = self.simulator.watch(self.bench.setting(mark.job), flip, samples);
        self.work += 60 + run.steps + self.cases.scoring_work(run) + 30 * samples.len() as u64;
        (mark.distance - self.cases.distance(&self.cases.all[mark.case], run), samples)
    }

    fn course(&mut self, mark: &Mark, tries_flips: bool) -> Course {
        let (_, samples) = self.watch(mark, Flip::None, SAMPLES);
        let mut gains = Vec::new();
        if tries_flips && !samples.is_empty() {
            let is_tried = |at: usize| at < FLIPS || at + FLIPS >= samples.len();
            gains = (0..samples.len())
                .map(|at| if is_tried(at) { self.watch(mark, Flip::One(at), 0).0 } else { 0.0 })
                .collect();
            if samples.len() > 1 {
                gains[0] = gains[0].max(self.watch(mark, Flip::All, 0).0);
            }
        }
        Course { samples, gains, is_failing: mark.distance > 0.0 }
    }

    fn conditions(&mut self, standing: &Standing, hole: &Hole) -> Option<Vec<Edit>> {
        load(self.simulator, &standing.program, hole)?;
        let flipped = standing.failing().len().min(FAILING_TESTS);
        let mut courses: Vec<Course> =
            standing.marks[..flipped].iter().map(|mark| self.course(mark, true)).collect();
        courses.iter().flat_map(|course| &course.gains).find(|gain| **gain > NOTICEABLE)?;
        courses.extend(
            standing.marks[flipped..].iter().take(SAMPLED_TESTS).map(|mark| self.course(mark, false)),
        );

        let hole = &with_seen_characters(hole, &mut courses);
        let mut ranked = Vec::new();
        for test in Comparison::all(&hole.terms) {
            // Where the new condition would first depart from the old, and on which evaluations.
            let departures = |course: &Course| {
                let departs =
                    |sample: &Sample| test.holds(&sample.terms).map(|holds| holds != (sample.value != 0.0));
                course
                    .samples
                    .iter()
                    .enumerate()
                    .try_fold(0u64, |bits, (at, sample)| Some(bits | u64::from(departs(sample)?) << at))
            };
            let gain_of = |course: &Course| {
                Some(*course.gains.get(departures(course)?.trailing_zeros() as usize).unwrap_or(&0.0))
            };
            self.work += 8;
            let Some(gain) =
                courses[..flipped].iter().map(gain_of).sum::<Option<f32>>().filter(|gain| *gain > NOTICEABLE)
            else {
                continue;
            };
            self.work += 4 * courses.len() as u64;
            let Some(all) = courses.iter().map(departures).collect::<Option<Vec<u64>>>() else { continue };
            let departing = |is_failing| {
                courses
                    .iter()
                    .zip(&all)
                    .filter(|(it, bits)| it.is_failing == is_failing && **bits != 0)
                    .count()
            };
            let (failing, passing) = (departing(true), departing(false));
            // A condition that singles out one test may only be a way to name that test.
            let cost = test.cost + if failing + passing == 1 { 1.0 } else { 0.0 };
            let harm =
                passing as f32 / courses.iter().filter(|course| !course.is_failing).count().max(1) as f32;
            ranked.push((cost + 3.0 * harm - 4.0 * gain / flipped as f32, cost, test, all));
        }
        ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut known = FxHashSet::default();
        let distinct =
            ranked.into_iter().filter_map(|(_, cost, test, all)| known.insert(all).then_some((cost, test)));
        Some(
            distinct
                .take(CONDITIONS_FOR_A_HOLE)
                .map(|(cost, test)| filled(hole, &test.text(hole), cost))
                .collect(),
        )
    }
}

/// Adds as constants the letters and signs that were in hand where a flip helps several tests.
fn with_seen_characters(hole: &Hole, courses: &mut [Course]) -> Hole {
    let mut counts = [0; 128];
    for course in courses.iter() {
        let helpful = course.samples.iter().zip(&course.gains).filter(|(_, gain)| **gain > NOTICEABLE);
        let held = helpful.flat_map(|(sample, _)| hole.terms.iter().zip(&sample.terms));
        let characters: FxHashSet<u8> = held
            .filter(|(term, _)| term.is_character && !term.is_constant)
            .map(|(_, value)| *value as u8)
            .collect();
        characters
            .into_iter()
            .filter(u8::is_ascii_graphic)
            .for_each(|character| counts[usize::from(character)] += 1);
    }
    let mut hole = hole.clone();
    for character in (0..128u8).filter(|&character| counts[usize::from(character)] > 1) {
        let text = format!("'{}'", character.escape_ascii()).into();
        hole.terms.push(Term { text, is_constant: true, is_character: true, is_integer: true, cost: 0.6 });
        courses
            .iter_mut()
            .flat_map(|course| &mut course.samples)
            .for_each(|sample| sample.terms.push(character.into()));
    }
    hole
}

/// `left sign right`, or `left % right sign 0`.
#[derive(Clone, Copy)]
struct Comparison {
    left: usize,
    sign: &'static str,
    right: usize,
    is_remainder: bool,
    cost: f32,
}

impl Comparison {
    fn all(terms: &[Term]) -> Vec<Self> {
        let mut all = Vec::new();
        for (left, a) in terms.iter().enumerate().filter(|(_, term)| !term.is_constant) {
            for (right, b) in terms.iter().enumerate().filter(|(right, _)| *right != left) {
                if a.is_character != b.is_character && (b.is_character || !b.is_constant) {
                    continue;
                }
                let cost = a.cost
                    + b.cost
                    + if b.is_constant { 0.3 } else { 0.6 }
                    + if a.is_character == b.is_character { 0.0 } else { 0.5 };
                if b.is_constant || left < right {
                    let signs =
                        [("==", 0.0), ("!=", 0.0), (">", 0.0), ("<", 0.05), (">=", 0.1), ("<=", 0.15)];
                    all.extend(signs.map(|(sign, more)| Self {
                        left,
                        sign,
                        right,
                        is_remainder: false,
                        cost: cost + more,
                    }));
                }
                if a.is_integer && b.is_integer && !a.is_character && b.text != "0" && b.text != "1" {
                    let cost = a.cost + if b.text == "2" { 0.9 } else { b.cost + 1.2 };
                    all.extend(["==", "!="].map(|sign| Self { left, sign, right, is_remainder: true, cost }));
                }
            }
        }
        all
    }

    /// `None` if evaluating it would be a fault.
    fn holds(self, values: &[f64]) -> Option<bool> {
        let (mut a, mut b) = (values[self.left], values[self.right]);
        if self.is_remainder {
            (a, b) = ((a as i64).checked_rem(b as i64).filter(|_| !a.is_nan())? as f64, 0.0);
        }
        let order = a.partial_cmp(&b)?;
        Some(match self.sign {
            "==" => order.is_eq(),
            "!=" => order.is_ne(),
            "<" => order.is_lt(),
            "<=" => order.is_le(),
            ">" => order.is_gt(),
            _ => order.is_ge(),
        })
    }

    fn text(self, hole: &Hole) -> Vec<u8> {
        let (left, right, sign) =
            (&hole.terms[self.left].text[..], &hole.terms[self.right].text[..], self.sign.as_bytes());
        let words: &[&[u8]] =
            if self.is_remainder { &[left, b"%", right, sign, b"0"] } else { &[left, sign, right] };
        words.join(if hole.spaced { &b" "[..] } else { b"" })
    }
}
