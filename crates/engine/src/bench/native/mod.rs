//! The bench for any program that its toolchain builds: probed builds that wait in the sandbox to be run.

mod build;
mod records;
mod server;
mod sources;

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use anyhow::Result;
use faultlens_core::{Caps, Edit, EditKind, Input, Outline, Program, Trace};
use faultlens_lang::{Costs, Legend, Luck, Switched};
use rayon::prelude::*;

use super::{Bench, Job, Overheads, Trial};
use crate::{Effort, Executable, Judge};
use build::{Builder, Traced};
use server::{Request, Servers};

/// The most edits in one build.
const BATCH: usize = 1200;
/// Or as many as cost so many times the build itself.
const BATCH_BUILDS: u64 = 2;
/// The most whole copies of a program in one build.
const BUNDLE: usize = 20;
const WORK_IN_A_MICROSECOND: u64 = 50;
/// The clock stops what steps do not, such as a sleep; never sooner than this.
const LEAST_TIME: Duration = Duration::from_secs(1);

/// Its runs count no run-time faults, since only its traces look for them.
pub struct NativeBench<'a> {
    judge: &'a Judge<'a>,
    inputs: Vec<&'a Input>,
    luck: Luck,
    /// The program that was traced last, and its build.
    traced: Mutex<Option<(Program, Option<Arc<Tracing<'a>>>)>>,
    /// For each input, the microseconds of its slowest traced run; 0 before the first.
    slowest: Vec<AtomicU64>,
    /// What is left for edits that need builds of their own, as [`Costs`] count it.
    allowance: AtomicU64,
}

type Attempt<'t> = (&'t Edit, &'t mut dyn Trial);

struct Tracing<'a> {
    servers: Servers<'a>,
    legend: Legend,
}

impl<'a> NativeBench<'a> {
    pub fn new(judge: &'a Judge<'a>, inputs: Vec<&'a Input>, luck: Luck) -> Self {
        let allowance = match judge.options().effort {
            Effort::Quick => 800_000,
            Effort::Normal => 3_000_000,
            Effort::Deep => 30_000_000,
        };
        let slowest = inputs.iter().map(|_| AtomicU64::new(0)).collect();
        Self { judge, inputs, luck, traced: Mutex::default(), slowest, allowance: allowance.into() }
    }

    /// A trace of `program` on any input, with at most `recorded` of its steps.
    pub fn trace_input(
        &self,
        program: &Program,
        outline: &Outline,
        input: &Input,
        caps: Caps,
        recorded: usize,
    ) -> Result<Option<Trace>> {
        let Some(tracing) = self.traced(program, outline)? else { return Ok(None) };
        let time = self.judge.time_limit().saturating_mul(2);
        let reply = tracing.servers.run(&Request { switch: 0, input, caps, recorded, time })?;
        Ok(reply.map(|reply| records::read_trace(program, outline, &tracing.legend, reply)))
    }

    fn costs(&self, program: &Program) -> Costs {
        let language = self.judge.compiler().language();
        self.judge.workshop().map_or_else(|| language.costs(program), |workshop| workshop.costs(program))
    }

    fn traced(&self, program: &Program, outline: &Outline) -> Result<Option<Arc<Tracing<'a>>>> {
        let mut last = self.traced.lock().unwrap_or_else(PoisonError::into_inner);
        if last.as_ref().is_none_or(|(known, _)| known != program) {
            let built = Builder::new(self.judge, self.luck)?.map(|builder| builder.traced(program, outline));
            let tracing = |Traced { executable, legend }| Tracing {
                servers: Servers::new(self.judge, executable),
                legend,
            };
            *last = Some((program.clone(), built.transpose()?.flatten().map(tracing).map(Arc::new)));
        }
        Ok(last.as_ref().and_then(|(_, traced)| traced.clone()))
    }

    fn request(&self, job: Job, switch: usize) -> Request<'_> {
        let most = self.judge.time_limit().saturating_mul(2);
        let time = match self.slowest[job.input].load(Relaxed) {
            0 => most,
            slowest => {
                LEAST_TIME
                    + Duration::from_micros(slowest.saturating_mul(5).saturating_add(job.caps.steps / 5))
            }
        };
        Request { switch, input: self.inputs[job.input], caps: job.caps, recorded: 0, time: time.min(most) }
    }

    fn try_on(&self, executable: &Executable, trials: Vec<(usize, &mut dyn Trial)>) -> Result<()> {
        let servers = Servers::new(self.judge, executable.clone());
        trials.into_par_iter().try_for_each(|(switch, trial)| {
            let mut job = trial.next(None);
            while let Some(next) = job {
                job =
                    servers.run(&self.request(next, switch))?.and_then(|reply| trial.next(Some(&reply.run)));
            }
            Ok(())
        })
    }

    /// Tries edits in builds of at most `most`, and returns those that `combine` has no place for.
    fn try_together<'t>(
        &self,
        builder: &Builder,
        program: &Program,
        all: Vec<Attempt<'t>>,
        most: usize,
        combine: &(dyn Fn(&[&Edit]) -> Option<Switched> + Sync),
    ) -> Result<Vec<Attempt<'t>>> {
        let length = all.len().div_ceil(all.len().div_ceil(most).max(1)).max(1);
        let try_batch = |attempts: Vec<Attempt<'t>>| {
            let batch = builder.switched(
                program,
                &attempts.iter().map(|(edit, _)| *edit).collect::<Vec<_>>(),
                combine,
            )?;
            let mut attempts: Vec<_> = attempts.into_iter().map(Some).collect();
            for (executable, switches) in &batch.servers {
                let taken =
                    switches.iter().filter_map(|&(index, switch)| Some((switch, attempts[index].take()?.1)));
                self.try_on(executable, taken.collect())?;
            }
            Ok(batch.alone.into_iter().filter_map(|index| attempts[index].take()).collect())
        };
        let left: Vec<Vec<Attempt>> =
            all.into_par_iter().chunks(length).map(try_batch).collect::<Result<_>>()?;
        Ok(left.into_iter().flatten().collect())
    }

    /// How many of `wanted` builds to make now. Half of the allowance is kept for later calls.
    fn afford(&self, cost: u64, wanted: usize) -> usize {
        let (cost, left) = (cost.max(1), self.allowance.load(Relaxed));
        let count = (left / cost).div_ceil(2).min(wanted as u64);
        self.allowance.store(left - count * cost, Relaxed);
        count as usize
    }
}

impl Bench for NativeBench<'_> {
    fn trace(
        &self,
        program: &Program,
        outline: &Outline,
        jobs: &[Job],
        steps: usize,
    ) -> Result<Option<Vec<Trace>>> {
        // Built before the clock starts.
        self.traced(program, outline)?;
        let trace = |job: &Job| {
            let start = Instant::now();
            let trace = self.trace_input(program, outline, self.inputs[job.input], job.caps, steps);
            self.slowest[job.input].fetch_max(start.elapsed().as_micros() as u64, Relaxed);
            trace
        };
        jobs.par_iter().map(trace).collect()
    }

    fn try_edits(&self, program: &Program, edits: &[&Edit], trials: &mut [&mut dyn Trial]) -> Result<()> {
        let Some(builder) = Builder::new(self.judge, self.luck)? else { return Ok(()) };
        let language = self.judge.compiler().language();
        let all = edits.iter().zip(trials).map(|(edit, trial)| (*edit, &mut **trial as _)).collect();
        let Costs { build, edit, .. } = self.costs(program);
        let batch = BATCH.max((BATCH_BUILDS * build / edit.max(1)) as usize);
        let mut alone = self.try_together(&builder, program, all, batch, &|edits| {
            Some(language.with_switches(program, edits))
        })?;
        // A model's guesses outside functions seldom compile, and would use up the builds.
        alone.retain(|(edit, _)| edit.kind != EditKind::Suggested);
        alone.sort_by(|a, b| a.0.cost.total_cmp(&b.0.cost));
        if alone.len() > 1 && language.bundled(program, &[]).is_some() {
            // Each copy adds about a tenth to the build.
            alone.truncate(BUNDLE * self.afford(3 * build, alone.len().div_ceil(BUNDLE)));
            return self
                .try_together(&builder, program, alone, BUNDLE, &|edits| language.bundled(program, edits))
                .map(drop);
        }
        alone.truncate(self.afford(build, alone.len()));
        alone.into_par_iter().try_for_each(|(edit, trial)| match builder.alone(program, edit)? {
            Some(executable) => self.try_on(&executable, vec![(0, trial)]),
            None => Ok(()),
        })
    }

    fn forgo_own_builds(&self) {
        self.allowance.store(0, Relaxed);
    }

    fn overheads(&self, program: &Program) -> Overheads {
        let Costs { build, edit, run, million_steps } = self.costs(program);
        let work = |microseconds: u64| microseconds * WORK_IN_A_MICROSECOND;
        let hundred_steps = (work(million_steps) / 10_000).max(1);
        Overheads { call: work(build), edit: work(edit), run: work(run), hundred_steps }
    }

    fn unlucky(&self) -> Box<dyn Bench + '_> {
        Box::new(Self::new(self.judge, self.inputs.clone(), Luck::Bad))
    }
}
