//! The edits to try on a C program, each with a cost that says how seldom people need it.
//!
//! Edits are proposed from syntax and rough types alone; those that do not compile are dropped when tried.

mod borrowed;
mod containers;
mod declarations;
mod expressions;
pub mod format;
pub(super) mod headers;
mod holes;
pub mod insertions;
pub mod java_sorts;
pub mod layout;
mod operands;
mod operators;
mod streamed;
mod structure;
pub mod survey;
mod texts;

use std::ops::Range;

use faultlens_core::{Edit, Program, Replacement};

use super::syntax::Syntax;
use crate::{Clues, Edits, Hole, Piece};
pub use borrowed::pieces;
use survey::Survey;

pub type Maker<'s> = crate::editing::Maker<'s, Survey<'s>>;

impl Edits for super::Dialect {
    fn edits(&self, program: &Program, clues: &Clues, costs: Range<f32>) -> Vec<Edit> {
        let syntax = Syntax::parse(program);
        let survey = Survey::new(&syntax);
        let mut maker = Maker::new(program, &survey, clues, costs);
        maker.family_edits();
        maker.finish()
    }

    fn condition_holes(&self, program: &Program, clues: &Clues, insertions: &[&Edit]) -> Vec<Hole> {
        let syntax = Syntax::parse(program);
        holes::conditions(&Survey::new(&syntax), clues, insertions)
    }

    fn value_holes(&self, program: &Program, clues: &Clues) -> Vec<Hole> {
        let syntax = Syntax::parse(program);
        holes::values(&Survey::new(&syntax), clues)
    }

    fn pieces(&self, references: &[Program]) -> Vec<Piece> {
        pieces(references)
    }

    fn prerequisites(&self, original: &Program, edited: &Program) -> Vec<Replacement> {
        headers::missing(original, edited)
    }
}

impl Maker<'_> {
    pub fn family_edits(&mut self) {
        let clues = self.clues;
        for node in
            self.survey.syntax.nodes_to_edit().filter(|it| !clues.is_confined || clues.is_in_focus(it.span()))
        {
            self.operator_edits(node);
            self.operand_edits(node);
            self.expression_edits(node);
            self.text_edits(node);
            self.declaration_edits(node);
            self.structure_edits(node);
            if self.survey.syntax.is_cpp() {
                self.stream_edits(node);
                self.container_edits(node);
            }
        }
        self.widen_everything();
        self.insertions();
        self.borrow_pieces();
    }
}
