//! Follows a few failing runs step by step, from the first wrong byte back to its causes.

use std::collections::VecDeque;

use anyhow::Result;
use bstr::{BString, ByteSlice};
use faultlens_core::{Difference, End, Outline, SiteId, Step, Trace, Verdict};
use rustc_hash::FxHashMap;

use super::literals::Literals;
use super::{Probed, Verdicts, assertions};
use crate::{Detail, Judge, Observations, Parting};

const DETAILED_TESTS: usize = 5;
/// Characters shown on each side of a difference.
const CONTEXT: usize = 40;
const LONGEST_CHAIN: usize = 8;

pub fn record(
    seen: &mut Observations,
    judge: &Judge,
    verdicts: &Verdicts,
    probed: Option<&Probed>,
) -> Result<()> {
    // The shortest are the easiest to follow, for the reader too.
    let mut chosen: Vec<usize> = verdicts.failing().collect();
    let (is_large, checks_itself) = (seen.is_large(), judge.suite().checks_itself);
    let steps = |at: usize| probed.filter(|_| checks_itself || is_large).map(|it| it.traces[at].run.steps);
    chosen.sort_by_key(|&at| (!verdicts.tests[at].made_up, steps(at), verdicts.tests[at].input.stdin.len()));
    chosen.truncate(DETAILED_TESTS);
    let mut traces = Vec::new();
    if let Some(probed) = probed {
        let jobs: Vec<_> = chosen.iter().map(|&at| probed.jobs[at]).collect();
        let steps = judge.scale().followed_steps;
        traces = probed.bench().trace(&seen.program, &seen.outline, &jobs, steps)?.unwrap_or_default();
    }
    let literals =
        (is_large && !checks_itself).then(|| Literals::new(judge.compiler().language(), &seen.program));
    for (number, &at) in chosen.iter().enumerate() {
        let (test, run) = (verdicts.tests[at], &verdicts.outcomes[at].run);
        if checks_itself {
            let has_spoken = verdicts.outcomes[at].verdict == Verdict::WrongAnswer
                || !run.output.is_empty() && matches!(run.end, End::Exit(_));
            let mut detail = Detail::of_check(&run.output, if has_spoken { End::Exit(0) } else { run.end });
            if let Some(trace) = traces.get(number) {
                follow(&mut detail, &seen.outline, trace, None, assertions::failed(seen, &run.output, trace));
            }
            seen.tests[at].detail = Some(Box::new(detail));
            continue;
        }
        let parting = |output: &[u8]| {
            judge.suite().comparison_for(test).first_difference(test.expected.as_ref()?, output)
        };
        let start = |text: &[u8]| BString::from(&text[..text.len().min(Detail::KEPT_BYTES)]);
        let parted = test.expected.as_ref().zip(parting(&run.output));
        let mut detail = Detail {
            input: start(&test.input.stdin),
            expected: test.expected.as_ref().map(|text| start(text)),
            output: start(&run.output),
            difference: parted.map(|(expected, offsets)| describe(expected, &run.output, offsets)),
            ..Detail::of_check(b"", run.end)
        };
        if let Some((literals, (expected, offsets))) = literals.as_ref().zip(parted) {
            let (expected, actual) = ((&expected[..], offsets.0), (&run.output[..], offsets.1));
            detail.literals = literals.printed(seen, &seen.tests[at], expected, actual);
            detail.unprinted = literals.missing(seen, &seen.tests[at], expected, actual);
        }
        if let Some(trace) = traces.get(number) {
            if trace.run.output.starts_with(&detail.output) {
                let shown = trace.prints.partition_point(|print| (print.end as usize) < detail.output.len());
                detail.prints = trace.prints.iter().take(shown + 1).copied().collect();
            }
            let wrong_at = parting(&trace.run.output).map(|(_, offset)| offset);
            follow(&mut detail, &seen.outline, trace, wrong_at, None);
        }
        seen.tests[at].detail = Some(Box::new(detail));
    }
    Ok(())
}

fn follow(
    detail: &mut Detail,
    outline: &Outline,
    trace: &Trace,
    wrong_at: Option<usize>,
    assertion: Option<SiteId>,
) {
    let wrong = wrong_at.and_then(|at| trace.prints.iter().find(|print| print.end as usize > at));
    detail.culprit = wrong.map(|print| print.site);
    if wrong.is_none() && wrong_at.is_some() {
        detail.last_print = trace.prints.last().map(|print| print.site);
    }
    let last_run = |site: SiteId| trace.steps.iter().rposition(|step| step.site == site);
    let at_fault = || last_run(outline.site_from(trace.faults.first()?.span)?);
    // Missing output is down to the last decision made.
    let last_decision = || trace.steps.iter().rposition(|step| outline.site(step.site).kind.is_condition());
    let start = match (trace.run.end, wrong) {
        (End::Exit(_), Some(print)) => print.step.map(|step| step as usize).or(last_run(print.site)),
        (End::Exit(_), None) if wrong_at.is_some() => last_decision(),
        (End::Exit(0), None) => at_fault(),
        _ => trace.stack.first().and_then(|&site| last_run(site)),
    };
    if let Some(start) = assertion.and_then(last_run).or(start) {
        let deciders = deciders(outline, &trace.steps);
        detail.slice = slice(&trace.steps, &deciders, start);
        detail.chain = chain(&trace.steps, &deciders, start);
    }
    let sources = |step: &Step| -> Vec<_> {
        step.sources.iter().map(|&source| (trace.steps[source as usize].site, step.site)).collect()
    };
    detail.flows = trace.steps.iter().flat_map(sources).filter(|(from, to)| from != to).collect();
    detail.flows.sort_unstable();
    detail.flows.dedup();
}

/// For each step, the step that decided that it would run.
fn deciders(outline: &Outline, steps: &[Step]) -> Vec<Option<u32>> {
    let mut latest = vec![None; outline.sites.len()];
    let decider = |(step, index): (&Step, u32)| {
        let decider = outline.site(step.site).guard.and_then(|guard| latest[guard as usize]);
        latest[step.site as usize] = Some(index);
        decider
    };
    steps.iter().zip(0..).map(decider).collect()
}

fn slice(steps: &[Step], deciders: &[Option<u32>], start: usize) -> Vec<(SiteId, u32)> {
    let (mut is_reached, mut depths) = (vec![false; steps.len()], FxHashMap::default());
    let mut queue = VecDeque::from([(start, 0)]);
    while let Some((at, depth)) = queue.pop_front() {
        if !std::mem::replace(&mut is_reached[at], true) {
            depths.entry(steps[at].site).or_insert(depth);
            queue.extend(
                steps[at].sources.iter().chain(&deciders[at]).map(|&cause| (cause as usize, depth + 1)),
            );
        }
    }
    let mut slice: Vec<_> = depths.into_iter().collect();
    slice.sort_unstable();
    slice
}

/// Goes back past the turns of a loop that only repeat a site.
fn chain(steps: &[Step], deciders: &[Option<u32>], start: usize) -> Vec<(SiteId, Option<String>)> {
    // What the deciding condition also read is mostly a loop's counter, and says less than the data does.
    let is_counter = |at: usize, source: &u32| {
        deciders[at].is_some_and(|decider| steps[decider as usize].sources.contains(source))
    };
    let mut is_visited = vec![false; steps.len()];
    let cause = |&at: &usize| {
        is_visited[at] = true;
        let sources = steps[at].sources.iter().copied().filter(|&source| !is_visited[source as usize]);
        let source = sources.max_by_key(|source| (!is_counter(at, source), *source));
        source.or(deciders[at]).map(|cause| cause as usize).filter(|&cause| !is_visited[cause])
    };
    let mut chain: Vec<(SiteId, Option<String>)> = Vec::new();
    for step in std::iter::successors(Some(start), cause).map(|at| &steps[at]) {
        if chain.len() < LONGEST_CHAIN && chain.iter().all(|(site, _)| *site != step.site) {
            chain.push((step.site, step.value.clone()));
        }
    }
    chain
}

fn describe(expected: &[u8], actual: &[u8], (in_expected, in_actual): (usize, usize)) -> Parting {
    let line_start = |text: &[u8], at: usize| text[..at].rfind_byte(b'\n').map_or(0, |end| end + 1);
    let before = &actual[line_start(actual, in_actual)..in_actual];
    let skipped = before.chars().count().saturating_sub(CONTEXT);
    let line = |text: &[u8], at: usize| {
        let line = text[line_start(text, at)..].lines().next()?;
        Some(line.chars().skip(skipped).take(2 * CONTEXT).collect())
    };
    let starts_word = before.last().is_none_or(u8::is_ascii_whitespace);
    let shown = Difference {
        line: actual[..in_actual].find_iter("\n").count() as u32 + 1,
        word: (before.fields().count() + usize::from(starts_word)) as u32,
        column: (before.chars().count() - skipped) as u32 + 1,
        expected: line(expected, in_expected),
        actual: line(actual, in_actual),
    };
    Parting { shown, expected: word_at(expected, in_expected), actual: word_at(actual, in_actual) }
}

fn word_at(text: &[u8], at: usize) -> BString {
    let is_letter = |byte: &&u8| byte.is_ascii_alphanumeric() || !byte.is_ascii();
    let (back, ahead) = (text[..at].iter().rev(), text[at..].iter());
    match (
        back.take(CONTEXT).take_while(is_letter).count(),
        ahead.take(CONTEXT).take_while(is_letter).count(),
    ) {
        (_, 0) => text[at..text.len().min(at + 1)].into(),
        (back, ahead) => text[at - back..at + ahead].into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_difference_has_its_line_word_and_column() {
        let parting = describe(b"a\n1 25 5\n", b"a\n1 26 5\n", (5, 5));
        assert_eq!((parting.shown.line, parting.shown.word, parting.shown.column), (2, 2, 4));
        assert_eq!([parting.expected, parting.actual], ["25", "26"]);
        assert_eq!(describe(b"a\nb\n", b"a\n", (2, 2)).shown.actual, None);
    }

    #[test]
    fn a_slice_follows_data_and_control_and_leaves_the_rest() {
        let step = |site, sources: &[u32]| Step { site, sources: sources.to_vec(), value: None };
        let steps = [step(0, &[]), step(1, &[]), step(2, &[0]), step(3, &[]), step(4, &[3])];
        let deciders = [None, None, None, Some(2), None];
        assert_eq!(slice(&steps, &deciders, 4), [(0, 3), (2, 2), (3, 1), (4, 0)]);
    }
}
