//! What the language model doubts, as evidence and as edits to try.

use bstr::ByteSlice;
use faultlens_core::{Edit, EditKind, Program};

use crate::{Checker, Surprise};

/// A token with less surprise than this is not evidence.
const LEAST_NATS: f32 = 2.0;
/// Larger programs take the model longer than the evidence is worth.
const MOST_BYTES: usize = 200_000;

pub fn of(checker: &Checker, program: &Program) -> (Vec<Surprise>, Vec<Edit>) {
    let (mut surprises, mut edits) = (Vec::new(), Vec::new());
    if program.size() > MOST_BYTES {
        return (surprises, edits);
    }
    for doubt in checker.surprises(program) {
        if let Some(best) = doubt.suggestions.first().filter(|_| doubt.nats >= LEAST_NATS) {
            let suggestion = best.replacement.text.trim().to_str_lossy().into_owned();
            surprises.push(Surprise { span: doubt.span, nats: doubt.nats, suggestion });
        }
        edits.extend(doubt.suggestions.into_iter().map(|suggestion| Edit {
            kind: EditKind::Suggested,
            cost: (3.2 - 0.4 * suggestion.chance.ln() - 0.08 * suggestion.gain).clamp(2.4, 6.0),
            replacements: vec![suggestion.replacement],
        }));
    }
    (surprises, edits)
}
