//! The bench for programs that their language can simulate.

use std::sync::Mutex;

use anyhow::Result;
use faultlens_core::{Edit, Input, Outline, Program, Trace};
use faultlens_lang::{Language, Luck, Setting, Simulator};
use rayon::prelude::*;

use super::{Bench, Job, Overheads, Trial};
use crate::Progress;

/// Must be used in a thread pool whose stacks are [`faultlens_lang::SIMULATOR_STACK`] deep.
pub struct SimulatedBench<'a> {
    language: &'static dyn Language,
    inputs: Vec<&'a Input>,
    luck: Luck,
    progress: &'a dyn Progress,
    idle: Mutex<Vec<Box<dyn Simulator>>>,
}

impl<'a> SimulatedBench<'a> {
    /// `None` if the language has no simulator.
    pub fn new(
        language: &'static dyn Language,
        inputs: Vec<&'a Input>,
        progress: &'a dyn Progress,
    ) -> Option<Self> {
        let idle = Mutex::new(vec![language.simulator()?]);
        Some(Self { language, inputs, luck: Luck::Good, progress, idle })
    }

    pub fn setting(&self, job: Job) -> Setting<'a> {
        Setting { input: self.inputs[job.input], caps: job.caps, luck: self.luck }
    }

    pub fn with_simulator<T>(&self, work: impl FnOnce(&mut dyn Simulator) -> T) -> T {
        let idle = || self.idle.lock().expect("no thread panics while it holds the lock");
        let found = idle().pop();
        let mut simulator = found.or_else(|| self.language.simulator()).expect("it had one before");
        let result = work(&mut *simulator);
        idle().push(simulator);
        result
    }
}

/// Enough pieces to keep every thread busy, and few enough that taking a simulator costs nothing.
fn piece_length(items: usize) -> usize {
    items.div_ceil(16 * rayon::current_num_threads()).max(1)
}

impl Bench for SimulatedBench<'_> {
    fn trace(
        &self,
        program: &Program,
        outline: &Outline,
        jobs: &[Job],
        steps: usize,
    ) -> Result<Option<Vec<Trace>>> {
        let trace_all = |jobs: &[Job]| {
            self.with_simulator(|simulator| {
                simulator.load(program, &[]).ok()?;
                let wanted = jobs.iter().take_while(|_| !self.progress.is_cancelled());
                Some(wanted.map(|&job| simulator.trace(self.setting(job), program, outline, steps)).collect())
            })
        };
        let pieces: Option<Vec<Vec<Trace>>> =
            jobs.par_chunks(piece_length(jobs.len())).map(trace_all).collect();
        self.progress.check()?;
        Ok(pieces.map(|pieces| pieces.into_iter().flatten().collect()))
    }

    fn try_edits(&self, program: &Program, edits: &[&Edit], trials: &mut [&mut dyn Trial]) -> Result<()> {
        let length = piece_length(edits.len());
        edits.par_chunks(length).zip(trials.par_chunks_mut(length)).for_each(|(edits, trials)| {
            self.with_simulator(|simulator| {
                for (edit, trial) in edits.iter().zip(trials).take_while(|_| !self.progress.is_cancelled()) {
                    let mut job =
                        simulator.load(program, &edit.replacements).ok().and_then(|()| trial.next(None));
                    while let Some(next) = job {
                        job = trial.next(Some(simulator.run(self.setting(next))));
                    }
                }
            });
        });
        Ok(self.progress.check()?)
    }

    fn unlucky(&self) -> Box<dyn Bench + '_> {
        Box::new(Self { inputs: self.inputs.clone(), luck: Luck::Bad, idle: Mutex::default(), ..*self })
    }

    fn overheads(&self, program: &Program) -> Overheads {
        let bytes = program.size() as u64;
        Overheads { call: 2000, edit: 200 + bytes * 2 / 3, run: 60, hundred_steps: 100 }
    }
}
