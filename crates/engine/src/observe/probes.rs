//! Chooses the bench that behaves as the plain build does, and traces every test on it.

use anyhow::Result;
use faultlens_core::{Caps, End, Outline, Program, Run, Trace};

use super::Verdicts;
use crate::Judge;
use crate::bench::{Bench, Job, SimulatedBench};

/// The work for tracing all tests, and the least and most for one.
const ALL_TESTS_WORK: u64 = 30_000_000;
const ONE_TEST_WORK: (u64, u64) = (200_000, 3_000_000);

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
}

impl<'a> Probed<'a> {
    pub fn new(
        judge: &'a Judge,
        program: &Program,
        outline: &Outline,
        verdicts: &Verdicts<'a>,
    ) -> Result<Option<Self>> {
        let inputs: Vec<_> = verdicts.tests.iter().map(|test| &test.input).collect();
        match SimulatedBench::new(judge.compiler().language(), inputs, judge.progress()) {
            Some(bench) => Self::on(Chosen::Simulated(bench), program, outline, verdicts),
            None => Ok(None),
        }
    }

    fn on(
        bench: Chosen<'a>,
        program: &Program,
        outline: &Outline,
        verdicts: &Verdicts,
    ) -> Result<Option<Self>> {
        let mut probed = Self { bench, traces: Vec::new(), is_faithful: Vec::new(), jobs: Vec::new() };
        let work = (ALL_TESTS_WORK / verdicts.tests.len() as u64).clamp(ONE_TEST_WORK.0, ONE_TEST_WORK.1);
        let steps = work * 100 / probed.bench().overheads(program).hundred_steps;
        probed.jobs = (verdicts.tests.iter().zip(&verdicts.outcomes).enumerate())
            .map(|(input, (test, outcome))| {
                let printed =
                    outcome.run.output.len().max(test.expected.as_ref().map_or(0, |text| text.len()));
                // The start of an endless run says as much as the rest.
                let steps = if is_endless(&outcome.run) { steps / 4 } else { steps };
                Job { input, caps: Caps { steps, output: printed + 4096 } }
            })
            .collect();
        let Some(traces) = probed.bench().trace(program, outline, &probed.jobs, 0)? else { return Ok(None) };
        probed.is_faithful = traces
            .iter()
            .zip(&verdicts.outcomes)
            .map(|(trace, plain)| is_faithful(&trace.run, &plain.run))
            .collect();
        probed.traces = traces;
        Ok(Some(probed))
    }

    pub fn bench(&self) -> &dyn Bench {
        match &self.bench {
            Chosen::Simulated(bench) => bench,
        }
    }

    pub fn simulated(&self) -> Option<&SimulatedBench<'a>> {
        match &self.bench {
            Chosen::Simulated(bench) => Some(bench),
        }
    }
}

fn is_endless(run: &Run) -> bool {
    matches!(run.end, End::TimeLimit | End::OutputLimit | End::MemoryLimit)
}

/// After a run-time fault the language allows anything, so any difference is then fair.
fn is_faithful(probed: &Run, plain: &Run) -> bool {
    match (probed.end, plain.end) {
        (End::Exit(_), End::Exit(_)) if probed.output == plain.output => true,
        (End::TimeLimit, End::Exit(_)) => false,
        // What a crashed process had not flushed is lost.
        (End::Signal(_), End::Signal(_)) => true,
        _ => probed.faults > 0 || is_endless(probed) && !matches!(plain.end, End::Exit(_)),
    }
}
