//! The edits to try on a Java program: C's, put into Java's words, and some for its library.

mod conditions;
mod library;
mod objects;
mod printing;
mod wording;

use std::ops::Range;

use faultlens_core::{Edit, Program};

use crate::c::edits::survey::Survey;
use crate::c::edits::{self, Maker};
use crate::c::syntax::{Node, Syntax};
use crate::{Clues, Edits, Piece};

impl Edits for super::Java {
    fn edits(&self, program: &Program, clues: &Clues, costs: Range<f32>) -> Vec<Edit> {
        let syntax = Syntax::parse(program);
        let mut survey = Survey::new(&syntax);
        keep_constants_in_focus(&mut survey, clues);
        let methods: Vec<Node> = syntax.nodes().filter(|node| node.kind() == "function_definition").collect();
        let mut maker = Maker::new(program, &survey, clues, costs);
        maker.family_edits();
        for node in syntax.nodes().filter(|node| clues.is_in_focus(node.span())) {
            maker.java_library_edits(node);
            maker.java_printing_edits(node);
            maker.new_condition_edits(node);
            maker.object_edits(node, &methods);
        }
        maker.java_insertions();
        let wording = wording::Wording::new(&syntax);
        maker.finish().into_iter().filter_map(|edit| wording.translated(edit)).collect()
    }

    fn pieces(&self, references: &[Program]) -> Vec<Piece> {
        edits::pieces(references)
    }
}

/// A constant from a far file is seldom meant, and one from a test would only fit that test.
fn keep_constants_in_focus(survey: &mut Survey, clues: &Clues) {
    if survey.program().files.len() == 1 {
        return;
    }
    let is_near = |root: &Node| clues.focus.iter().any(|site| site.file == root.span().file);
    let near: Vec<Node> = survey.syntax.roots().filter(is_near).flat_map(Node::descendants).collect();
    for (kind, constants) in
        [("number_literal", &mut survey.numbers), ("char_literal", &mut survey.characters)]
    {
        let mut seen = rustc_hash::FxHashSet::default();
        *constants = near.iter().filter(|node| node.kind() == kind).map(|node| node.text()).collect();
        constants.retain(|text| seen.insert(*text));
    }
}
