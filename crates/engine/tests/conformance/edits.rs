//! An edit on the bench behaves as that edit compiled alone.

use bstr::ByteSlice;
use faultlens_core::{Edit, EditKind, End, Replacement, Span};
use faultlens_engine::bench::{Bench, Trial};

use super::*;

struct Once(Option<Run>, Job);

impl Trial for Once {
    fn next(&mut self, last: Option<&Run>) -> Option<Job> {
        self.0 = last.cloned();
        last.is_none().then_some(self.1)
    }
}

/// From changes such as `a «<→<=» b`, joined by ` AND `.
fn edit(program: &Program, line: &str) -> Edit {
    let replacement = |change: &str| {
        let change = change.replace("\\n", "\n").replace("\\\n", "\\n");
        let (before, rest) = change.split_once("«").unwrap();
        let ((old, new), after) =
            rest.split_once('»').map(|(both, after)| (both.split_once('→').unwrap(), after)).unwrap();
        let found: Vec<usize> = program.files[0].text.find_iter(&format!("{before}{old}{after}")).collect();
        assert_eq!(found.len(), 1, "{line}");
        let start = found[0] + before.len();
        Replacement::new(Span::new(0, start..start + old.len()), new)
    };
    Edit {
        kind: EditKind::Structure,
        replacements: line.split(" AND ").map(replacement).collect(),
        cost: 1.0,
    }
}

#[test]
fn switched_edits_match_plain_builds() {
    for_each_fixture(|fixture| {
        let Ok(text) = fs::read_to_string(fixture.path.with_extension("edits")) else { return };
        let lines: Vec<(&str, &str)> = text.lines().map(|line| line.split_once(": ").unwrap()).collect();
        let edits: Vec<Edit> = lines.iter().map(|(_, line)| edit(&fixture.program, line)).collect();
        let edits: Vec<&Edit> = edits.iter().collect();
        let mut results: Vec<Once> = edits.iter().map(|_| Once(None, fixture.job())).collect();
        let mut trials: Vec<&mut dyn Trial> = results.iter_mut().map(|trial| trial as _).collect();
        fixture.bench.try_edits(&fixture.program, &edits, &mut trials).unwrap();
        let fates = fixture.judge.compiler().language().with_switches(&fixture.program, &edits).fates;
        let original = fixture.plain_run(&fixture.program).unwrap();
        (0..edits.len()).into_par_iter().for_each(|at| {
            let ((kind, line), seen) = (lines[at], results[at].0.as_ref());
            match kind {
                "refused" => assert_eq!(seen, None, "{line}"),
                "endless" => assert_eq!(seen.map(|run| run.end), Some(End::TimeLimit), "{line}"),
                _ => {
                    assert_eq!(format!("{:?}", fates[at]).to_lowercase(), kind, "{line}");
                    let plain =
                        fixture.plain_run(&fixture.program.edited(&edits[at].replacements)).expect(line);
                    assert_ne!(plain, original, "{line} changes nothing");
                    assert_eq!(
                        seen.map(|run| (&run.output, run.end)),
                        Some((&plain.output, plain.end)),
                        "{line}"
                    );
                }
            }
        });
    });
}
