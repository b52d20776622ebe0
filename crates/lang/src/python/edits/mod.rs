//! The edits to try on a Python program, with costs on the scale of C's.

mod borrowed;
mod calls;
mod conditions;
mod grafts;
mod insertions;
mod layout;
mod names;
mod operators;
mod printing;
mod reading;
mod structure;
mod survey;
mod values;

use std::ops::Range;

use faultlens_core::{Edit, Program};

use super::syntax;
use crate::{Clues, Edits, Piece};
use survey::Survey;

type Maker<'s> = crate::editing::Maker<'s, Survey<'s>>;

impl Edits for super::Python {
    fn edits(&self, program: &Program, clues: &Clues, costs: Range<f32>) -> Vec<Edit> {
        let syntax = syntax::parse(program);
        let survey = Survey::new(&syntax);
        let mut maker = Maker::new(program, &survey, clues, costs);
        for node in syntax.nodes().filter(|node| clues.is_in_focus(node.span())) {
            maker.operator_edits(node);
            maker.name_edits(node);
            maker.value_edits(node);
            maker.graft_edits(node);
            maker.call_edits(node);
            maker.condition_edits(node);
            maker.printing_edits(node);
            maker.reading_edits(node);
            maker.structure_edits(node);
        }
        maker.insertions();
        maker.borrow_pieces();
        maker.finish()
    }

    fn pieces(&self, references: &[Program]) -> Vec<Piece> {
        borrowed::pieces(references)
    }
}
