//! The few tests on which a large program's edits are run, and how a failing one's output is scored.

use bstr::ByteSlice;
use faultlens_core::{Edit, Run, SiteId};
use faultlens_lang::forced_outcome;
use rustc_hash::FxHashMap;

use super::super::laboratory::Laboratory;
use super::super::trials::work_of;
use crate::observe::Probed;
use crate::{Observations, TestRecord};

const FAILING_TESTS: usize = 5;
/// Passing tests that take more than so many times the work of the first failing one are tried last.
const SLOWER: u64 = 3;
/// An output is moved where it goes wrong if it changes first within so many bytes of that.
const NEAR: usize = 80;

pub struct Panel<'a> {
    /// The quickest first.
    pub failing: Vec<Failure<'a>>,
    /// Those most like the first failing test come first, since they are the likeliest to tell on an edit.
    pub passing: Vec<usize>,
    /// Of one run.
    pub usual_work: u64,
}

pub struct Failure<'a> {
    pub case: usize,
    /// The original's.
    pub run: &'a Run,
    expected: &'a [u8],
    wrong_bytes: usize,
}

impl<'a> Panel<'a> {
    /// `None` if no test fails on the bench.
    pub fn new<'b: 'a>(laboratory: &Laboratory<'b>, probed: &'a Probed) -> Option<Self> {
        let (cases, seen) = (&laboratory.cases, laboratory.seen);
        let work = |at: usize| work_of(&probed.traces[at].run, laboratory.overheads);
        let (mut failing, mut passing): (Vec<usize>, Vec<usize>) =
            laboratory.all_tests().into_iter().partition(|&at| cases.all[at].was_failing);
        failing.retain(|&at| cases.distance(&cases.all[at], &probed.traces[at].run) > 0.0);
        failing.truncate(FAILING_TESTS);
        let first = *failing.first()?;
        passing.sort_by_cached_key(|&at| {
            (work(at) > SLOWER * work(first), apart(&seen.tests[first], &seen.tests[at]))
        });
        // Tests that take the same path tell the same, so one of each comes before the rest.
        let mut repeats: FxHashMap<usize, usize> = FxHashMap::default();
        let mut turns: Vec<(usize, usize)> = Vec::new();
        for at in passing {
            let count = repeats.entry(seen.tests[at].coverage.len()).or_default();
            *count += 1;
            turns.push((*count + usize::from(work(at) > SLOWER * work(first)), at));
        }
        turns.sort_by_key(|&(turn, _)| turn);
        let failure = |case: usize| {
            let (run, test) = (&probed.traces[case].run, cases.all[case].test);
            let expected = test.expected.as_ref().map_or(&[][..], |text| text);
            Failure { case, run, expected, wrong_bytes: unmatched(expected, &run.output) }
        };
        Some(Self {
            usual_work: work(first),
            failing: failing.into_iter().map(failure).collect(),
            passing: turns.into_iter().map(|(_, at)| at).collect(),
        })
    }

    pub fn reaches(&self, seen: &Observations, site: SiteId) -> bool {
        self.failing.iter().any(|failure| reaches(seen, failure.case, site))
    }

    /// Whether `edit` forces a branch the way that it always went in the failing tests.
    pub fn is_idle(&self, seen: &Observations, site: SiteId, edit: &Edit) -> bool {
        let Some(is_true) = forced_outcome(edit) else { return false };
        let mut hits = self.failing.iter().filter_map(|failure| seen.tests[failure.case].hits(site));
        hits.all(|hits| hits.taken == if is_true { hits.count } else { 0 })
    }
}

/// Coverage says nothing of what is outside functions.
pub fn reaches(seen: &Observations, case: usize, site: SiteId) -> bool {
    seen.outline.site(site).function.is_none() || seen.tests[case].hits(site).is_some()
}

/// How many sites only one of the two runs.
fn apart(one: &TestRecord, other: &TestRecord) -> usize {
    let shared = one.coverage.iter().filter(|hits| other.hits(hits.site).is_some()).count();
    one.coverage.len() + other.coverage.len() - 2 * shared
}

impl Failure<'_> {
    /// The share of the wrong output that `run` puts right. Negative if it adds more.
    pub fn gain(&self, run: &Run) -> f32 {
        let left = unmatched(self.expected, &run.output);
        (self.wrong_bytes as f32 - left as f32) / left.max(self.wrong_bytes).max(1) as f32
    }

    /// Whether `run`, which differs from the original's, starts to do so where that goes wrong.
    pub fn is_moved_by(&self, run: &Run) -> bool {
        let (wrong, changed) =
            (shared(self.expected, &self.run.output), shared(&run.output, &self.run.output));
        run.output == self.run.output || changed.abs_diff(wrong) <= NEAR
    }
}

/// The length of the start that they share.
fn shared(a: &[u8], b: &[u8]) -> usize {
    const BLOCK: usize = 256;
    let whole = a.chunks_exact(BLOCK).zip(b.chunks_exact(BLOCK)).take_while(|(a, b)| a == b).count() * BLOCK;
    whole + a[whole..].iter().zip(&b[whole..]).take_while(|(a, b)| a == b).count()
}

/// The bytes in lines that one text has and the other lacks, between the first difference and the last.
fn unmatched(a: &[u8], b: &[u8]) -> usize {
    let start = shared(a, b);
    let (a, b) = (&a[start..], &b[start..]);
    let end = a.iter().rev().zip(b.iter().rev()).take_while(|(a, b)| a == b).count();
    let mut surplus: FxHashMap<&[u8], isize> = FxHashMap::default();
    for (text, sign) in [(a, 1), (b, -1)] {
        for line in text[..text.len() - end].lines_with_terminator() {
            *surplus.entry(line).or_default() += sign;
        }
    }
    let bytes: usize = surplus.iter().map(|(line, count)| line.len() * count.unsigned_abs()).sum();
    bytes.max(usize::from(a != b))
}

#[test]
fn only_what_differs_is_counted_however_long_the_rest() {
    let text = |middle: &str| format!("{}{middle}{}", "same\n".repeat(500), "end\n".repeat(500)).into_bytes();
    assert_eq!(unmatched(&text("a1\n"), &text("a1\n")), 0);
    assert_eq!(unmatched(&text("a1\n"), &text("a2\n")), 2);
    assert_eq!(unmatched(&text("1\nlong and right\n2\n"), &text("3\nlong and right\n4\n")), 6);
}
