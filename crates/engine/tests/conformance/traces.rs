//! A traced program does what the plain one does, and its trace is what the marks in its comments say.

use bstr::ByteSlice;
use faultlens_core::{End, Line, LineIndex, SiteId, Trace};
use faultlens_engine::bench::Bench;

use super::*;

#[test]
fn traces_match_their_marks() {
    for_each_fixture(|fixture| {
        let (program, name) = (&fixture.program, fixture.path.display());
        let (outline, lines) =
            (fixture.judge.compiler().language().outline(program), LineIndex::new(program));
        let traces = fixture.bench.trace(program, &outline, &[fixture.job(); 2], 1000).unwrap();
        let [trace, again]: [Trace; 2] =
            traces.unwrap_or_else(|| panic!("{name} is not traced")).try_into().unwrap();
        if !program.files[0].text.contains_str("@varies") {
            assert_eq!((&trace.coverage, &trace.run), (&again.coverage, &again.run), "{name}");
        }
        let line_of = |site: SiteId| lines.line(outline.site(site).span);
        let text_of = |line: Line| program.text(lines.span(line)).to_str_lossy().into_owned();
        for (file, source) in (0..).zip(&program.files) {
            for (number, text) in
                (1..).zip(source.text.lines()).filter(|(_, it)| !it.trim().starts_with(b"@"))
            {
                let here = Line { file, number };
                for mark in text.to_str_lossy().trim_end().trim_end_matches("*/").split('@').skip(1) {
                    let (kind, rest) = mark.trim().split_once(' ').unwrap_or((mark.trim(), ""));
                    let is_here = |site: SiteId| line_of(site) == here;
                    let mut hits = trace.coverage.iter().filter(|hits| is_here(hits.site));
                    let mut steps = trace.steps.iter().filter(|step| is_here(step.site));
                    let holds = match kind {
                        "runs" if rest == "0" => hits.next().is_none(),
                        "runs" => hits.any(|hits| hits.count.to_string() == rest),
                        "taken" => hits.any(|hits| hits.taken.to_string() == rest),
                        "value" => steps.any(|step| step.value.as_deref() == Some(rest)),
                        "from" => steps.flat_map(|step| &step.sources).any(|&source| {
                            text_of(line_of(trace.steps[source as usize].site))
                                .contains(&format!("@is {rest}"))
                        }),
                        "prints" => printer(&trace, rest).is_some_and(is_here),
                        "stack" => {
                            trace.stack.get(rest.parse::<usize>().unwrap()).copied().is_some_and(is_here)
                        }
                        "fault" => trace.faults.iter().any(|fault| {
                            let said = format!("{:?} {}", fault.kind, fault.message);
                            lines.line(fault.span) == here && said.starts_with(rest)
                        }),
                        "ends" => {
                            let limit = if rest == "time" { End::TimeLimit } else { End::OutputLimit };
                            trace.run.end == limit && hits.next().is_some()
                        }
                        _ => kind == "is" || kind == "varies",
                    };
                    let Trace { run, faults, stack, .. } = &trace;
                    assert!(holds, "{name}:{number}: @{mark}\n{:?} {faults:?} {stack:?}", run.end);
                }
            }
        }
        for fault in &trace.faults {
            assert!(text_of(lines.line(fault.span)).contains("@fault"), "{name}: unmarked {fault:?}");
        }
        if trace.faults.is_empty() && !program.files[0].text.contains_str("@ends") {
            let plain = fixture.plain_run(program).unwrap();
            assert_eq!((&trace.run.output, trace.run.end), (&plain.output, plain.end), "{name}");
        }
    });
}

/// The site that printed the first `text`.
fn printer(trace: &Trace, text: &str) -> Option<SiteId> {
    let at = trace.run.output.find(text)?;
    trace.prints.iter().find(|print| print.end as usize > at).map(|print| print.site)
}
