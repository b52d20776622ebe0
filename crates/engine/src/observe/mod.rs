//! From a program and its tests to observations.

mod detail;
mod probes;
mod verdicts;

use anyhow::Result;
use faultlens_core::{Program, Verdict};
use faultlens_lang::{Language, SIMULATOR_STACK};

use crate::search::search;
use crate::{Event, Judge, Observations, Options, Progress, Suite, TestRecord, complete_suite};
pub(crate) use probes::Probed;
pub(crate) use verdicts::Verdicts;

/// Builds and tests `program`, and gathers the evidence that `options.ranker` uses.
pub fn observe(
    language: &'static dyn Language,
    program: &Program,
    mut suite: Suite,
    options: &Options,
    progress: &dyn Progress,
) -> Result<Observations> {
    let threads = rayon::ThreadPoolBuilder::new().num_threads(options.jobs.unwrap_or(0));
    threads.stack_size(SIMULATOR_STACK).build()?.install(|| {
        complete_suite(&mut suite, language, options, progress)?;
        observe_with(&Judge::new(language, &suite, options, progress)?, program)
    })
}

fn observe_with(judge: &Judge, program: &Program) -> Result<Observations> {
    let (language, progress) = (judge.compiler().language(), judge.progress());
    progress.event(Event::Stage { name: "building", total: None });
    let (build, outline) = rayon::join(|| judge.build(program), || language.outline(program));
    let build = build?;
    let mut seen = Observations::new(language.name(), program.clone(), outline);
    seen.messages = build.messages;
    let Some(executable) = build.executable else { return Ok(seen) };

    let tests: Vec<_> = judge.suite().tests.iter().collect();
    let verdicts = Verdicts::of(judge, &executable, tests)?;
    seen.notes.extend(verdicts.notes(judge));
    seen.tests = (verdicts.tests.iter().zip(&verdicts.outcomes))
        .map(|(test, outcome)| TestRecord {
            name: test.name.clone(),
            verdict: outcome.verdict,
            made_up: test.made_up,
            coverage: Vec::new(),
            faults: Vec::new(),
            stack: Vec::new(),
            detail: None,
        })
        .collect();
    if seen.verdict() == Verdict::Accepted {
        return Ok(seen);
    }

    progress.event(Event::Stage { name: "tracing", total: None });
    let probed = Probed::new(judge, program, &seen.outline, &verdicts)?;
    detail::record(&mut seen, judge, &verdicts, probed.as_ref())?;
    let Some(probed) = probed else {
        seen.notes.push("the program could not be run under probes, so the evidence is thin".into());
        return Ok(seen);
    };
    for ((record, trace), outcome) in seen.tests.iter_mut().zip(&probed.traces).zip(&verdicts.outcomes) {
        (record.coverage, record.faults) = (trace.coverage.clone(), trace.faults.clone());
        if !matches!(outcome.verdict, Verdict::Accepted | Verdict::WrongAnswer) {
            record.stack = trace.stack.clone();
        }
    }
    if judge.options().ranker.uses_experiments() {
        seen.search = search(judge, &seen, &verdicts, &probed)?;
    }
    Ok(seen)
}
