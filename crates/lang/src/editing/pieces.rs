//! Chooses the pieces of correct solutions, and gives them a program's own names.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Mutex, PoisonError};

use bstr::{BStr, BString, ByteSlice};
use faultlens_core::Program;

use super::Maker;
use crate::Piece;
use crate::syntax::Node;

const MAX_PIECES: usize = 120;
/// A piece is a small edit, never a passage of someone else's program.
pub const MAX_TOKENS: usize = 32;
pub const MAX_VARIABLES: usize = 4;
/// The most ways of naming one piece's variables that are tried at one place.
const MAX_NAMINGS: usize = 24;

/// `pieces_of` must depend on nothing but its program, whose path tells the language.
pub fn commonest_pieces(
    references: &[Program],
    pieces_of: impl Fn(&Program) -> BTreeSet<Piece>,
) -> Vec<Piece> {
    // A whole class is diagnosed against the same references.
    static LAST: Mutex<(Vec<Program>, Vec<Piece>)> = Mutex::new((Vec::new(), Vec::new()));
    let last = || LAST.lock().unwrap_or_else(PoisonError::into_inner);
    if let (known, pieces) = &*last()
        && known == references
    {
        return pieces.clone();
    }
    let pieces = commonest(references.iter().flat_map(pieces_of));
    *last() = (references.to_vec(), pieces.clone());
    pieces
}

fn commonest(pieces: impl Iterator<Item = Piece>) -> Vec<Piece> {
    let mut counts = BTreeMap::<Piece, usize>::new();
    for piece in pieces {
        *counts.entry(piece).or_default() += 1;
    }
    let mut pieces: Vec<_> = counts.into_iter().collect();
    pieces.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
    pieces.into_iter().take(MAX_PIECES).map(|(piece, _)| piece).collect()
}

impl<Survey> Maker<'_, Survey> {
    /// Each piece in the names that are in scope, those that `near` uses first, with its cost.
    pub fn fitted_pieces<'v, Facts>(
        &self,
        near: Node<Facts>,
        variables: impl Iterator<Item = (&'v BStr, u8)>,
        is_condition: bool,
        base: f32,
    ) -> Vec<(BString, f32)> {
        let is_near = |name: &BStr| near.descendants().take(200).any(|node| node.text() == name);
        let mut variables: Vec<_> = variables.map(|variable| (is_near(variable.0), variable)).collect();
        variables.sort_by_key(|(is_near, _)| !is_near);
        let mut found = Vec::new();
        for (rank, piece) in
            self.clues.pieces.iter().enumerate().filter(|(_, piece)| piece.is_condition == is_condition)
        {
            let mut namings: Vec<Vec<usize>> = vec![Vec::new()];
            for &sort in &piece.variables {
                let fitting = || (0..variables.len()).filter(|&index| variables[index].1.1 == sort);
                let longer = namings.iter().flat_map(|naming| {
                    fitting()
                        .filter(|index| !naming.contains(index))
                        .map(|index| [&naming[..], &[index]].concat())
                });
                namings = longer.take(MAX_NAMINGS).collect();
            }
            for naming in namings {
                let strangers = naming.iter().filter(|&&index| !variables[index].0).count();
                let cost = base + 0.25 * (rank as f32 + 1.0).ln() + 0.3 * strangers as f32;
                if cost < self.costs.end && cost + 0.3 >= self.costs.start {
                    let names = piece
                        .uses
                        .iter()
                        .map(|&number| variables[naming[number]].1.0.as_bytes())
                        .chain([&b""[..]]);
                    let parts =
                        piece.texts.iter().zip(names).flat_map(|(text, name)| [text.as_bytes(), name]);
                    found.push((parts.collect::<Vec<_>>().concat().into(), cost));
                }
            }
        }
        found
    }
}
