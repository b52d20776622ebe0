//! Decides whether a made-up input is well formed, and what the program's verdict on it is.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use anyhow::Result;
use faultlens_core::{Caps, End, Input, Outline, Verdict};
use faultlens_lang::Luck;
use faultlens_sandbox::Scratch;

use crate::bench::{Bench, Job, NativeBench, SimulatedBench};
use crate::files::tidy;
use crate::judge::run_confined;
use crate::judge::tool::{self, Tool};
use crate::{Effort, Executable, Judge, Reference, Test};

/// A made-up input gets this share of the time limit.
const TIME_SHARE: u32 = 10;
const CAPS: Caps = Caps { steps: 2_000_000, output: 1 << 20 };

pub struct Referee<'a> {
    judge: &'a Judge<'a>,
    program: &'a Executable,
    reference: Reference,
    outline: Outline,
    native: NativeBench<'a>,
    /// Each with its arguments.
    validators: Vec<(Tool, Vec<String>)>,
    /// The run-time faults that the reference has even on a given input.
    usual_faults: usize,
    /// In microseconds, by rough costs and not by the clock.
    left: AtomicU64,
}

impl<'a> Referee<'a> {
    /// `None` if `reference` fails `sample`, which is a given test.
    pub fn new(
        judge: &'a Judge<'a>,
        program: &'a Executable,
        reference: Reference,
        sample: &Test,
    ) -> Result<Option<Self>> {
        if !judge.run(&reference.executable, sample)?.verdict.is_good() {
            return Ok(None);
        }
        let mut referee = Self {
            judge,
            program,
            outline: judge.compiler().language().outline(&reference.program),
            reference,
            native: NativeBench::new(judge, Vec::new(), Luck::Good),
            validators: Vec::new(),
            usual_faults: 0,
            left: AtomicU64::new(0),
        };
        referee.renew();
        let rules = judge.suite().rules_for(sample);
        for (at, path) in judge.suite().input_validators.iter().enumerate() {
            let arguments =
                rules.and_then(|rules| rules.validator_arguments.get(at)).cloned().unwrap_or_default();
            // One that does not work here is no reason to give up the diagnosis.
            let validator = Tool::build(path, judge.progress()).ok().flatten().map(|tool| (tool, arguments));
            if let Some(validator) = validator
                && referee.is_accepted_by(&validator, &sample.input)?
            {
                referee.validators.push(validator);
            }
        }
        if !referee.has_validators() {
            referee.usual_faults = referee.faults(&sample.input)?;
        }
        Ok(Some(referee))
    }

    pub fn has_validators(&self) -> bool {
        !self.validators.is_empty()
    }

    /// Gives the next stage a budget of its own.
    pub fn renew(&self) {
        let budget = match self.judge.options().effort {
            Effort::Quick => 300_000,
            Effort::Normal => 1_500_000,
            Effort::Deep => 30_000_000,
        };
        self.left.store(budget, Relaxed);
    }

    pub fn has_budget(&self) -> bool {
        self.left.load(Relaxed) > 0
    }

    pub fn spend(&self, microseconds: u64) {
        _ = self.left.fetch_update(Relaxed, Relaxed, |left| Some(left.saturating_sub(microseconds)));
    }

    /// `input` as a test, if it is well formed and the program fails it with a verdict that is `wanted`.
    pub fn failure(&self, input: Input, wanted: impl Fn(Verdict) -> bool) -> Result<Option<(Test, Verdict)>> {
        let (judge, time) = (self.judge, self.judge.time_limit() / TIME_SHARE);
        // A plain run costs several times what a server's does.
        self.spend(
            10 * judge.compiler().language().costs(&self.reference.program).run
                + input.stdin.len() as u64 / 20,
        );
        let run = |executable, test: &Test| {
            let outcome = judge.run_within(executable, test, time)?;
            self.spend(if outcome.verdict == Verdict::TimeLimit { time.as_micros() as u64 } else { 0 });
            anyhow::Ok(outcome)
        };
        let mut test = Test { name: "made-up".into(), input, expected: None, made_up: true };
        let answer = run(&self.reference.executable, &test)?;
        if !answer.verdict.is_good() {
            return Ok(None);
        }
        test.expected = Some(tidy(answer.run.output.into()));
        let verdict = match run(self.program, &test) {
            Ok(outcome) => outcome.verdict,
            // A checker may break on an input that is not well formed.
            Err(_) if judge.suite().checker.is_some() => {
                return Ok(judge.progress().check().map(|()| None)?);
            }
            Err(error) => return Err(error),
        };
        Ok((!verdict.is_good() && wanted(verdict) && self.is_well_formed(&test.input)?)
            .then_some((test, verdict)))
    }

    fn is_well_formed(&self, input: &Input) -> Result<bool> {
        for validator in &self.validators {
            if !self.is_accepted_by(validator, input)? {
                return Ok(false);
            }
        }
        Ok(self.has_validators() || self.faults(input)? <= self.usual_faults)
    }

    fn is_accepted_by(&self, (validator, arguments): &(Tool, Vec<String>), input: &Input) -> Result<bool> {
        let folder = Scratch::new()?;
        let mut command = validator.command(&folder);
        command.words.extend(arguments.iter().map(Into::into));
        command.stdin = &input.stdin;
        self.spend(validator.cost());
        Ok(run_confined(&command, self.judge.progress())?.end == tool::RIGHT)
    }

    /// The reference's run-time faults on `input`, as far as they can be seen.
    fn faults(&self, input: &Input) -> Result<usize> {
        let (program, outline, judge) = (&self.reference.program, &self.outline, self.judge);
        let simulated = SimulatedBench::new(judge.compiler().language(), vec![input], judge.progress());
        let traces = simulated.map(|bench| bench.trace(program, outline, &[Job { input: 0, caps: CAPS }], 0));
        let trace = match traces.transpose()?.flatten() {
            Some(mut traces) => traces.pop(),
            None => self.native.trace_input(program, outline, input, CAPS, 0)?,
        };
        Ok(trace.map_or(0, |trace| trace.faults.len() + usize::from(matches!(trace.run.end, End::Signal(_)))))
    }
}
