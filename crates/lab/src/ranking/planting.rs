//! Plants a fault in a correct program, with the edits that the search makes to mend one.

use std::collections::BTreeMap;

use faultlens_core::{EditKind, Program};
use faultlens_lang::{Answers, Clues, Language};
use faultlens_model::random::Random;

/// Dearer edits look like no mistake that a person makes.
const DEAREST: f32 = 4.45;

/// Each kind of edit is as likely as another, however many there are of it. The result may still be correct.
pub fn plant(language: &dyn Language, program: &Program, random: &mut Random) -> Option<Program> {
    let focus: Vec<_> = language.outline(program).sites.iter().map(|site| site.span).collect();
    let clues = Clues { answers: &Answers::default(), unset: &[], focus: &focus, pieces: &[] };
    let mut by_kind: BTreeMap<EditKind, Vec<_>> = BTreeMap::new();
    for edit in language.edits(program, &clues, 0.0..DEAREST) {
        by_kind.entry(edit.kind).or_default().push(edit);
    }
    by_kind.remove(&EditKind::Forced);
    let edits = by_kind.values().nth(random.below(by_kind.len().max(1)))?;
    Some(program.edited(&edits[random.below(edits.len())].replacements))
}
