//! Fills the gap of a hole, for the searches for conditions and for values.

use bstr::{BString, ByteSlice};
use faultlens_core::{Edit, Program, Span};
use faultlens_lang::{GAP, Hole, Simulator};

/// The edit of `hole` with `text` in its gap.
pub fn filled(hole: &Hole, text: &[u8], cost: f32) -> Edit {
    let mut edit = Edit { cost: hole.edit.cost + cost, ..hole.edit.clone() };
    edit.replacements.iter_mut().for_each(|new| new.text = new.text.replace([GAP], text).into());
    edit
}

/// Loads `program` with the neutral filling of `hole`, to be watched.
pub fn load(simulator: &mut dyn Simulator, program: &Program, hole: &Hole) -> Option<()> {
    let gapped = program.edited(&hole.edit.replacements);
    let file = hole.edit.replacements.iter().find(|new| new.text.contains(&GAP))?.span.file;
    let start = gapped.files[file as usize].text.find_byte(GAP)?;
    let terms: Vec<BString> = hole.terms.iter().map(|term| term.text.clone()).collect();
    let neutral = program.edited(&filled(hole, &hole.neutral, 0.0).replacements);
    simulator.load_watched(&neutral, Span::new(file, start..start + hole.neutral.len()), &terms).ok()
}
