//! Plants a fault in a correct program, with the edits that the search makes to mend one.

use std::collections::BTreeMap;

use faultlens_core::{Edit, EditKind, Line, Program, Span};
use faultlens_engine::rank::changed_lines;
use faultlens_lang::{Answers, Clues, Language};
use faultlens_model::random::Random;

/// Dearer edits look like no mistake that a person makes.
const DEAREST: f32 = 4.45;
/// In a larger program, a fault goes to one of so many sites, drawn at random.
const MOST_SITES: usize = 300;

pub struct Planted {
    pub program: Program,
    /// All in one file.
    pub lines: Vec<Line>,
}

/// Each kind of edit is as likely as another, however many there are of it. The result may still be correct.
pub fn plant(
    language: &dyn Language,
    program: &Program,
    may_change: impl Fn(u32) -> bool,
    random: &mut Random,
) -> Option<Planted> {
    let sites = language.outline(program).sites.into_iter().map(|site| site.span);
    let mut focus: Vec<Span> = sites.filter(|span| may_change(span.file)).collect();
    let is_sampled = focus.len() > MOST_SITES;
    if is_sampled {
        random.shuffle(&mut focus);
        focus.truncate(MOST_SITES);
        focus.sort_unstable();
    }
    let clues = Clues {
        answers: &Answers::default(),
        unset: &[],
        focus: &focus,
        is_confined: is_sampled,
        pieces: &[],
    };
    let is_wanted = |edit: &Edit| {
        let file = edit.replacements[0].span.file;
        let fits = |span: Span| {
            let with_neighbours = Span { start: span.start.saturating_sub(1), end: span.end + 1, file };
            span.file == file && (!is_sampled || clues.is_in_focus(with_neighbours))
        };
        edit.kind != EditKind::Forced
            && may_change(file)
            && edit.replacements.iter().all(|new| fits(new.span))
    };
    let mut by_kind: BTreeMap<EditKind, Vec<_>> = BTreeMap::new();
    for edit in language.edits(program, &clues, 0.0..DEAREST).into_iter().filter(is_wanted) {
        by_kind.entry(edit.kind).or_default().push(edit);
    }
    let edits = by_kind.values().nth(random.below(by_kind.len().max(1)))?;
    let replacements = &edits[random.below(edits.len())].replacements;
    let (faulty, file) = (program.edited(replacements), replacements[0].span.file);
    let alone = |whole: &Program| Program { files: vec![whole.files[file as usize].clone()] };
    let lines = changed_lines(language, &alone(&faulty), &alone(program));
    let lines: Vec<Line> = lines.into_iter().map(|line| Line { file, ..line }).collect();
    (!lines.is_empty()).then_some(Planted { program: faulty, lines })
}

#[cfg(test)]
mod tests {
    use faultlens_core::SourceFile;
    use faultlens_lang::language_of;

    use super::*;

    #[test]
    fn a_fault_goes_to_an_allowed_file_and_is_labelled_there_in_every_language() {
        let body = "int twice(int n) {\n  int sum = n + n;\n  return sum;\n}\n";
        let class = format!("class A {{ static {body} }}");
        let python = "def twice(n):\n    total = n + n\n    return total\n";
        for (ending, text) in [("c", body), ("cpp", body), ("java", &class), ("py", python)] {
            let file = |name| SourceFile { path: format!("{name}.{ending}"), text: text.into() };
            let correct = Program { files: vec![file("a"), file("b")] };
            let language = language_of(correct.files[0].path.as_ref()).unwrap();
            let mut random = Random::new(1);
            let planted: Vec<_> =
                (0..8).filter_map(|_| plant(language, &correct, |file| file == 1, &mut random)).collect();
            assert!(!planted.is_empty(), "{ending}");
            for Planted { program, lines } in planted {
                assert!(program.files[0] == correct.files[0] && program.files[1] != correct.files[1]);
                assert!(lines.iter().all(|line| line.file == 1));
            }
        }
    }
}
