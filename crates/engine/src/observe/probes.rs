//! Chooses the bench that behaves as the plain build does, and traces every test on it.

use anyhow::Result;
use faultlens_core::{Caps, End, Outline, Program, Run, Trace};
use faultlens_lang::Luck;

use super::Verdicts;
use crate::bench::{Bench, Job, NativeBench, SimulatedBench};
use crate::{Judge, Outcome};

/// The work for tracing all tests, and the least and most for one.
const ALL_TESTS_WORK: u64 = 30_000_000;
const ONE_TEST_WORK: (u64, u64) = (200_000, 3_000_000);
/// What a test that checks itself may print.
const CHATTER: usize = 16 << 20;
const LONG_TEST_WORK: u64 = 60_000_000;

pub struct Probed<'a> {
    bench: Chosen<'a>,
    /// One for each test, without steps.
    pub traces: Vec<Trace>,
    /// For each test, whether its trace tells of the same run as the plain build's.
    pub is_faithful: Vec<bool>,
    pub jobs: Vec<Job>,
}

enum Chosen<'a> {
    Simulated(SimulatedBench<'a>),
    Native(NativeBench<'a>),
}

impl<'a> Probed<'a> {
    pub fn new(
        judge: &'a Judge,
        program: &Program,
        outline: &Outline,
        verdicts: &Verdicts<'a>,
    ) -> Result<Option<Self>> {
        let inputs: Vec<_> = verdicts.tests.iter().map(|test| &test.input).collect();
        let on = |bench| Self::on(bench, judge, program, outline, verdicts);
        let simulated = SimulatedBench::new(judge.compiler().language(), inputs.clone(), judge.progress());
        let simulated = simulated.filter(|_| judge.scale().is_self_contained);
        let mut best = simulated.map(|bench| on(Chosen::Simulated(bench))).transpose()?.flatten();
        for luck in [Luck::Good, Luck::Bad] {
            if best.as_ref().is_some_and(|best| best.is_enough(judge, verdicts)) {
                break;
            }
            let Some(native) = on(Chosen::Native(NativeBench::new(judge, inputs.clone(), luck)))? else {
                break;
            };
            if best.as_ref().is_none_or(|best| native.shown(judge, verdicts) > best.shown(judge, verdicts)) {
                best = Some(native);
            }
        }
        Ok(best)
    }

    /// How many failing tests are seen to fail on this bench too, and how many tests it is faithful on.
    fn shown(&self, judge: &Judge, verdicts: &Verdicts) -> (usize, usize) {
        let fails = |&at: &usize| {
            let run = &self.traces[at].run;
            let passes = judge.accepts(verdicts.tests[at], run).is_ok_and(|verdict| verdict.is_good());
            self.is_faithful[at] && (run.faults > 0 || !passes)
        };
        (verdicts.failing().filter(fails).count(), self.is_faithful.iter().filter(|is| **is).count())
    }

    /// Another bench costs a build, which a few large tests that ran out of steps are not worth.
    fn is_enough(&self, judge: &Judge, verdicts: &Verdicts) -> bool {
        let (failing, _) = self.shown(judge, verdicts);
        let has_faults = self.traces.iter().any(|trace| !trace.faults.is_empty());
        let disagrees =
            |(trace, is_faithful): (&Trace, &bool)| !is_faithful && trace.run.end != End::TimeLimit;
        match self.bench {
            Chosen::Simulated(_) => failing > 0 && !self.traces.iter().zip(&self.is_faithful).any(disagrees),
            Chosen::Native(_) => !has_faults || 2 * failing > verdicts.failing().count(),
        }
    }

    fn on(
        bench: Chosen<'a>,
        judge: &Judge,
        program: &Program,
        outline: &Outline,
        verdicts: &Verdicts,
    ) -> Result<Option<Self>> {
        let mut probed = Self { bench, traces: Vec::new(), is_faithful: Vec::new(), jobs: Vec::new() };
        let work = (ALL_TESTS_WORK / verdicts.tests.len() as u64).clamp(ONE_TEST_WORK.0, ONE_TEST_WORK.1);
        let work = judge.scale().tracing_shares * work;
        let checks_itself = judge.suite().checks_itself;
        let steps = work * 100 / probed.bench().overheads(program).hundred_steps;
        probed.jobs = (verdicts.tests.iter().zip(&verdicts.outcomes).enumerate())
            .map(|(input, (test, outcome))| {
                let printed =
                    outcome.run.output.len().max(test.expected.as_ref().map_or(0, |text| text.len()));
                // The start of an endless run says as much as the rest.
                let steps = if is_endless(&outcome.run) { steps / 4 } else { steps };
                Job {
                    input,
                    caps: Caps { steps, output: if checks_itself { CHATTER } else { printed + 4096 } },
                }
            })
            .collect();
        let Some(mut traces) = probed.bench().trace(program, outline, &probed.jobs, 0)? else {
            return Ok(None);
        };
        let is_cut =
            |&at: &usize| traces[at].run.end == End::TimeLimit && !is_endless(&verdicts.outcomes[at].run);
        let shortest = verdicts.failing().min_by_key(|&at| verdicts.tests[at].input.stdin.len());
        // Where every failing test is long, one is followed to its end, or no edit could be scored.
        if let Some(at) =
            shortest.filter(|_| probed.simulated().is_none() && verdicts.failing().all(|at| is_cut(&at)))
        {
            probed.jobs[at].caps.steps = steps * (LONG_TEST_WORK / work).max(1);
            let longer = probed.bench().trace(program, outline, &probed.jobs[at..=at], 0)?;
            longer.into_iter().flatten().for_each(|trace| traces[at] = trace);
        }
        probed.is_faithful = traces
            .iter()
            .zip(&verdicts.outcomes)
            .map(|(trace, plain)| match checks_itself {
                true => ends_alike(&trace.run, plain),
                false => is_faithful(trace, &plain.run),
            })
            .collect();
        probed.traces = traces;
        Ok(Some(probed))
    }

    pub fn bench(&self) -> &dyn Bench {
        match &self.bench {
            Chosen::Simulated(bench) => bench,
            Chosen::Native(bench) => bench,
        }
    }

    pub fn simulated(&self) -> Option<&SimulatedBench<'a>> {
        match &self.bench {
            Chosen::Simulated(bench) => Some(bench),
            Chosen::Native(_) => None,
        }
    }
}

fn is_endless(run: &Run) -> bool {
    matches!(run.end, End::TimeLimit | End::OutputLimit | End::MemoryLimit)
}

fn ends_alike(probed: &Run, plain: &Outcome) -> bool {
    match probed.end {
        End::Exit(0) => plain.verdict.is_good(),
        _ if is_endless(probed) => is_endless(&plain.run),
        _ => !plain.verdict.is_good(),
    }
}

/// After a run-time fault the language allows anything, so any difference is then fair.
fn is_faithful(trace: &Trace, plain: &Run) -> bool {
    let probed = &trace.run;
    match (probed.end, plain.end) {
        (End::Exit(_), End::Exit(_)) if probed.output == plain.output => true,
        (End::TimeLimit, End::Exit(_)) => false,
        // What a crashed process had not flushed is lost.
        (End::Signal(_), End::Signal(_)) => true,
        _ => !trace.faults.is_empty() || is_endless(probed) && !matches!(plain.end, End::Exit(_)),
    }
}
