//! The edits to try on a C program, each with a cost that says how seldom people need it.
//!
//! Edits are proposed from syntax and rough types alone; those that do not compile are dropped when tried.

mod borrowed;
mod containers;
mod declarations;
mod expressions;
mod format;
pub(super) mod headers;
mod holes;
mod insertions;
mod layout;
mod operands;
mod operators;
mod streamed;
mod structure;
pub(super) mod survey;
mod texts;

use std::ops::Range;

use faultlens_core::{Edit, Program, Replacement};

use super::syntax::Syntax;
use crate::{Clues, Edits, Hole, Piece};
use survey::Survey;

type Maker<'s> = crate::editing::Maker<'s, Survey<'s>>;

impl Edits for super::Dialect {
    fn edits(&self, program: &Program, clues: &Clues, costs: Range<f32>) -> Vec<Edit> {
        let syntax = Syntax::parse(program);
        let survey = Survey::new(&syntax);
        let mut maker = Maker::new(program, &survey, clues, costs);
        for node in syntax.nodes() {
            maker.operator_edits(node);
            maker.operand_edits(node);
            maker.expression_edits(node);
            maker.text_edits(node);
            maker.declaration_edits(node);
            maker.structure_edits(node);
            if syntax.is_cpp() {
                maker.stream_edits(node);
                maker.container_edits(node);
            }
        }
        maker.widen_everything();
        maker.insertions();
        maker.borrow_pieces();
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
        borrowed::pieces(references)
    }

    fn prerequisites(&self, original: &Program, edited: &Program) -> Vec<Replacement> {
        headers::missing(original, edited)
    }
}
