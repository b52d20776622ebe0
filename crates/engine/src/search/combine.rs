//! Adds an edit of an edited program to the edits of the original.

use faultlens_core::{Edit, Program, Replacement, compose};

use crate::Repair;

impl Repair {
    /// With `edit`, which is of the program as this leaves it. Edits that touch become one.
    pub(crate) fn with(&self, original: &Program, edit: &Edit, is_needed: bool) -> Self {
        let mut rest: Vec<Replacement> = compose(original, &self.replacements(), &edit.replacements);
        let mut new = Edit { replacements: Vec::new(), ..*edit };
        let mut absorbs_part = false;
        let mut keep = |edits: &[Edit], are_parts: bool| -> Vec<Edit> {
            let (kept, absorbed): (Vec<Edit>, Vec<Edit>) =
                edits.iter().cloned().partition(|old| old.replacements.iter().all(|one| rest.contains(one)));
            rest.retain(|one| !kept.iter().any(|old| old.replacements.contains(one)));
            new.cost += absorbed.iter().map(|old| old.cost).sum::<f32>();
            absorbs_part |= are_parts && !absorbed.is_empty();
            kept
        };
        let (mut parts, mut extras) = (keep(&self.parts, true), keep(&self.extras, false));
        if !rest.is_empty() {
            if is_needed || absorbs_part { &mut parts } else { &mut extras }
                .push(Edit { replacements: rest, ..new });
        }
        Self { parts, extras, ..*self }
    }
}

#[cfg(test)]
mod tests {
    use faultlens_core::{EditKind, Span};

    use super::*;

    #[test]
    fn distant_edits_stay_apart_and_touching_ones_merge() {
        let original = Program::single("a", "one two three");
        let edit = |range, text: &str| Edit {
            kind: EditKind::Text,
            replacements: vec![Replacement::new(Span::new(0, range), text)],
            cost: 1.0,
        };
        let repair = Repair::default().with(&original, &edit(0..3, "1"), true).with(
            &original,
            &edit(6..11, "3"),
            true,
        );
        assert_eq!(repair.parts, [edit(0..3, "1"), edit(8..13, "3")]);
        let repair = repair.with(&original, &edit(1..1, "0"), false);
        assert_eq!(original.edited(&repair.replacements()).files[0].text, "10 two 3");
        assert_eq!((repair.parts.len(), repair.cost()), (2, 3.0));
    }
}
