//! Statements and conditions of correct solutions, rewritten in the program's own names.

use bstr::BString;
use faultlens_core::{EditKind, Program};

use super::super::syntax::{self, Node};
use super::Maker;
use super::insertions::Gap;
use super::survey::{Sort, Survey};
use crate::Piece;
use crate::editing::{MAX_TOKENS, MAX_VARIABLES, commonest_pieces};

/// Variables of one sort can stand for one another.
fn sort_number(sort: Sort) -> u8 {
    if sort == Sort::Unknown { Sort::Number as u8 } else { sort as u8 }
}

fn is_piece(node: Node) -> bool {
    node.role() == "condition" || node.kind() == "expression_statement"
}

fn piece_of(node: Node, survey: &Survey) -> Option<Piece> {
    let mut piece = Piece {
        is_condition: node.role() == "condition",
        texts: Vec::new(),
        uses: Vec::new(),
        variables: Vec::new(),
    };
    let (mut names, mut rest) = (Vec::new(), node.span());
    for (name, index) in node.descendants().filter_map(|it| Some((it, survey.scopes.index_of(it)?))) {
        // The reference's own functions and imports do not exist in the program.
        let sort = Some(survey.sort(name)).filter(|sort| *sort != Sort::Code)?;
        if node.span().contains(survey.scopes.variables[index].scope.span()) {
            continue;
        }
        if !names.contains(&index) {
            names.push(index);
            piece.variables.push(sort_number(sort));
        }
        piece.uses.push(names.iter().position(|&known| known == index)?);
        piece.texts.push(node.program().text(rest.to(name.span().before())).into());
        rest.start = name.span().end;
    }
    piece.texts.push(node.program().text(rest).into());
    let tokens = node.descendants().filter(|it| it.parts().next().is_none()).count();
    ((2..=MAX_TOKENS).contains(&tokens) && names.len() <= MAX_VARIABLES && !node.text().contains(&b'\n'))
        .then_some(piece)
}

pub fn pieces(references: &[Program]) -> Vec<Piece> {
    commonest_pieces(references, |reference| {
        let syntax = syntax::parse(reference);
        let survey = Survey::new(&syntax);
        syntax.nodes().filter(|node| is_piece(*node)).filter_map(|node| piece_of(node, &survey)).collect()
    })
}

impl<'s> Maker<'s> {
    pub(super) fn borrow_pieces(&mut self) {
        if self.clues.pieces.is_empty() {
            return;
        }
        for node in self.survey.syntax.nodes().filter(|node| is_piece(*node)) {
            if self.explores(node.span(), 3.5, 7.0) {
                for (text, cost) in self.borrowed_at(node, node.role() == "condition", 3.5) {
                    self.put(EditKind::Borrowed, cost, node.span(), text);
                }
            }
        }
        for gap in Gap::all(self.survey) {
            if self.explores(gap.node().span(), 4.3, 7.0) {
                for (text, cost) in self.borrowed_at(gap.place(), false, 4.3) {
                    self.insert(gap, EditKind::Borrowed, cost, || text);
                }
            }
        }
    }

    fn borrowed_at(&self, place: Node, is_condition: bool, base: f32) -> Vec<(BString, f32)> {
        let variables = self.survey.in_scope(place).into_iter().map(|(name, sort)| (name, sort_number(sort)));
        self.fitted_pieces(place, variables, is_condition, base)
    }
}
