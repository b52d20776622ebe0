//! From a program and its tests to observations.

mod assertions;
mod detail;
mod literals;
mod mending;
mod probes;
mod scale;
mod surprises;
mod verdicts;

use anyhow::Result;
use faultlens_core::{Hits, Program, Verdict};
use faultlens_lang::Language;

use crate::inputs::made_up_failure;
use crate::project::Workshop;
use crate::search::search;
use crate::{
    Build, Checker, Event, Judge, Observations, Options, Progress, Project, Suite, TestRecord, complete_suite,
};
pub(crate) use probes::Probed;
pub(crate) use scale::{Prices, Scale};
pub(crate) use verdicts::Verdicts;

/// Builds and tests `program`, and gathers the evidence that `options.ranker` uses.
pub fn observe(
    language: &'static dyn Language,
    program: &Program,
    mut suite: Suite,
    options: &Options,
    progress: &dyn Progress,
) -> Result<Observations> {
    crate::intricacy::admit(program, &language.tokens(program))?;
    options.thread_pool()?.install(|| {
        complete_suite(&mut suite, language, options, progress)?;
        let checker = Checker::new(language, options.model.as_deref())?;
        let judge = Judge::new(language, &suite, options, progress)?;
        progress.event(Event::Stage { name: "building", total: None });
        let mut seen = observe_build(&judge, &checker, program, &[], || judge.build(program))?;
        if seen.verdict() == Verdict::CompileError {
            seen.mending = Some(mending::mend(&judge, &checker, &seen)?);
        }
        Ok(seen)
    })
}

/// The same for a project, by its own build and tests.
pub fn observe_project(
    project: &Project,
    options: &Options,
    progress: &dyn Progress,
) -> Result<Observations> {
    let jobs = if project.allows_threads() { options.jobs } else { Some(1) };
    Options { jobs, ..Options::default() }.thread_pool()?.install(|| {
        progress.event(Event::Stage { name: "building", total: None });
        let checker = Checker::new(project.language, options.model.as_deref())?;
        let workshop = Workshop::new(project, options, progress)?;
        let build = workshop.build(&project.program)?;
        let suite = workshop.suite(&build)?;
        let judge = Judge::for_project(&workshop, &suite, options, progress)?;
        observe_build(&judge, &checker, &project.program, &project.test_files, || Ok(build))
    })
}

fn observe_build(
    judge: &Judge,
    checker: &Checker,
    program: &Program,
    test_files: &[u32],
    build: impl FnOnce() -> Result<Build> + Send,
) -> Result<Observations> {
    let (language, progress) = (judge.compiler().language(), judge.progress());
    let experiments = judge.options().ranker.uses_experiments();
    let read = || {
        (
            language.outline(program),
            if experiments { surprises::of(checker, program) } else { Default::default() },
        )
    };
    let (build, (outline, (surprises, suggestions))) = rayon::join(build, read);
    let build = build?;
    let mut seen = Observations::new(language.name(), program.clone(), outline);
    seen.messages = build.messages;
    seen.test_files = test_files.to_vec();
    let Some(executable) = build.executable else { return Ok(seen) };
    seen.surprises = surprises;

    let tests: Vec<_> = judge.suite().tests.iter().collect();
    let mut verdicts = Verdicts::of(judge, &executable, tests)?;
    let made_up = made_up_failure(judge, &executable, &verdicts, &mut seen.notes)?;
    made_up.iter().try_for_each(|test| verdicts.add_if_failed(judge, &executable, test))?;
    seen.made_up = verdicts.tests.iter().copied().filter(|test| test.made_up).cloned().collect();
    seen.notes.extend(verdicts.notes(judge));
    seen.unfinished.clone_from(&verdicts.cut_short);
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
    let Some(probed) = probed else {
        detail::record(&mut seen, judge, &verdicts, None)?;
        seen.notes.push("the program could not be run under probes, so the evidence is thin".into());
        return Ok(seen);
    };
    for ((record, trace), outcome) in seen.tests.iter_mut().zip(&probed.traces).zip(&verdicts.outcomes) {
        (record.coverage, record.faults) = (trace.coverage.clone(), trace.faults.clone());
        if !matches!(outcome.verdict, Verdict::Accepted | Verdict::WrongAnswer) {
            record.stack = trace.stack.clone();
        }
    }
    detail::record(&mut seen, judge, &verdicts, Some(&probed))?;
    let is_under_test = |hits: &Hits| !seen.is_test_code(seen.outline.site(hits.site).span);
    let has_run = seen.failing().flat_map(|test| &test.coverage).any(is_under_test);
    if let Some(note) = judge.scale().if_nothing_ran.filter(|_| !has_run) {
        seen.notes.push(note.into());
    } else if experiments {
        seen.search = search(judge, &seen, &verdicts, &probed, checker, suggestions)?;
    }
    Ok(seen)
}
