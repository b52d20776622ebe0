//! Statements and conditions of correct solutions, rewritten in the program's own names.

use bstr::BString;
use faultlens_core::{EditKind, Program, Span};

use super::super::syntax::{Node, Syntax};
use super::Maker;
use super::insertions::Gap;
use super::survey::{Class, Survey, Variable, is_tested};
use crate::Piece;
use crate::editing::{MAX_TOKENS, MAX_VARIABLES, commonest_pieces};

/// Variables of one sort can stand for one another.
fn sort_number(variable: &Variable) -> u8 {
    let class = match variable.sort.class {
        Class::Other => 3,
        Class::Float | Class::Double => 2,
        _ => u8::from(variable.is_character),
    };
    class + 4 * variable.sort.depth.min(3)
}

fn is_condition(node: Node) -> bool {
    is_tested(node)
        && node.unwrapped() == node
        && (node.role() == "condition"
            || node.parent().is_some_and(|p| p.role() == "condition" && p.unwrapped() == node))
}

fn is_simple_statement(node: Node) -> bool {
    node.kind() == "expression_statement"
        || (node.kind() == "if_statement" && node.field("alternative").is_none())
}

fn piece_of(node: Node, survey: &Survey) -> Option<Piece> {
    let mut piece = Piece {
        is_condition: is_condition(node),
        texts: vec![BString::default()],
        uses: Vec::new(),
        variables: Vec::new(),
    };
    let is_token = |part: &Node| {
        matches!(part.kind(), "string_literal" | "char_literal") || part.parts().next().is_none()
    };
    let in_literal = |part: &Node| part.parent().is_some_and(|parent| parent.kind().ends_with("_literal"));
    let tokens: Vec<_> =
        node.descendants().filter(|part| is_token(part) && !in_literal(part)).take(MAX_TOKENS + 1).collect();
    let mut names = Vec::new();
    for token in &tokens {
        let text = piece.texts.last_mut()?;
        match (token.kind(), survey.variable(*token)) {
            ("identifier", Some(variable)) => {
                let number = names.iter().position(|name| *name == token.text()).unwrap_or_else(|| {
                    names.push(token.text());
                    piece.variables.push(sort_number(variable));
                    names.len() - 1
                });
                piece.uses.push(number);
                piece.texts.push(BString::default());
            }
            // The reference's own functions and macros do not exist in the program.
            ("identifier", None)
                if survey.functions.iter().any(|(name, _)| *name == token.text())
                    || survey.numbers.contains(&token.text()) =>
            {
                return None;
            }
            _ if token.role() == "operator" && token.parent()?.field("left").is_some() => {
                text.extend_from_slice(&cat![" ", token.text(), " "])
            }
            ("," | "if" | "return" | "{", _) => text.extend_from_slice(&cat![token.text(), " "]),
            (")" | ";", _)
                if token.span().end < node.span().end
                    && (token.kind() == ";" || token.parent()?.role() == "condition") =>
            {
                text.extend_from_slice(&cat![token.text(), " "]);
            }
            _ => text.extend_from_slice(token.text()),
        }
    }
    ((2..=MAX_TOKENS).contains(&tokens.len()) && names.len() <= MAX_VARIABLES && !node.is_broken())
        .then_some(piece)
}

pub fn pieces(references: &[Program]) -> Vec<Piece> {
    commonest_pieces(references, |reference| {
        let syntax = Syntax::parse(reference);
        let survey = Survey::new(&syntax);
        let nodes = syntax.nodes().filter(|node| is_condition(*node) || is_simple_statement(*node));
        nodes.filter_map(|node| piece_of(node, &survey)).collect()
    })
}

impl<'s> Maker<'s> {
    pub(super) fn borrow_pieces(&mut self) {
        if self.clues.pieces.is_empty() {
            return;
        }
        for node in
            self.survey.syntax.nodes().filter(|node| is_condition(*node) || is_simple_statement(*node))
        {
            if self.explores(node.span(), 3.5, 7.0) {
                for (text, cost) in self.borrowed_at(node, node.span(), is_condition(node), 3.5) {
                    self.put(EditKind::Borrowed, cost, node.span(), text);
                }
            }
        }
        for gap in Gap::all(self.survey) {
            if self.explores(gap.node().span(), 4.3, 7.0) {
                for (text, cost) in self.borrowed_at(gap.node(), gap.span(), false, 4.3) {
                    self.insert(gap, EditKind::Borrowed, cost, || text);
                }
            }
        }
    }

    fn borrowed_at(&self, near: Node, span: Span, is_condition: bool, base: f32) -> Vec<(BString, f32)> {
        let variables = self.survey.in_scope(span).map(|it| (it.name.text(), sort_number(it)));
        self.fitted_pieces(near, variables, is_condition, base)
    }
}
