//! Recurrent layers that read batches of word sequences, with their backward passes.

mod attention;
mod cell;
mod packing;
mod reader;

pub use cell::Cell;
pub use packing::Packing;
pub use reader::{Reader, ReaderShape, ReaderState};

/// An index into a vocabulary.
pub type WordId = u16;
