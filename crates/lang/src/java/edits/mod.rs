//! The edits to try on a Java program: C's, put into Java's words, and some for its library.

mod conditions;
mod library;
mod printing;
mod wording;

use std::ops::Range;

use faultlens_core::{Edit, Program};

use crate::c::edits::survey::Survey;
use crate::c::edits::{self, Maker};
use crate::c::syntax::Syntax;
use crate::{Clues, Edits, Piece};

impl Edits for super::Java {
    fn edits(&self, program: &Program, clues: &Clues, costs: Range<f32>) -> Vec<Edit> {
        let syntax = Syntax::parse(program);
        let survey = Survey::new(&syntax);
        let mut maker = Maker::new(program, &survey, clues, costs);
        maker.family_edits();
        for node in syntax.nodes().filter(|node| clues.is_in_focus(node.span())) {
            maker.java_library_edits(node);
            maker.java_printing_edits(node);
            maker.new_condition_edits(node);
        }
        maker.java_insertions();
        let wording = wording::Wording::new(&syntax);
        maker.finish().into_iter().filter_map(|edit| wording.translated(edit)).collect()
    }

    fn pieces(&self, references: &[Program]) -> Vec<Piece> {
        edits::pieces(references)
    }
}
