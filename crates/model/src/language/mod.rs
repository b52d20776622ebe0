//! Language models over numbered words: RNN, LSTM, the attentive LSTM-AttM, and a two-way LSTM-AttM.

mod network;
mod reading;
#[cfg(test)]
mod tests;
mod vocabulary;

use std::ops::ControlFlow;
use std::sync::OnceLock;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use self::network::Network;
pub use self::network::Questions;
pub use self::reading::Reading;
pub use self::vocabulary::{BOUNDARY, NOTHING, UNKNOWN, Vocabulary};
use crate::file::{FileError, Format, fill};
use crate::fit::{Epoch, Loss, Schedule, Step, evaluate, fit};
use crate::matrix::Matrix;
use crate::random::Random;
use crate::recurrent::Cell;
pub use crate::recurrent::WordId;
use crate::tensors::Tensors;

const FORMAT: Format = Format { kind: "language model", version: 1 };
/// The most units, or attended states, that a model may have.
pub const MAX_WIDTH: usize = 1024;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Architecture {
    Rnn,
    Lstm,
    LstmAttm,
    /// An LSTM-AttM in each direction.
    TwoWay,
}

impl Architecture {
    pub const ALL: [Self; 4] = [Self::Rnn, Self::Lstm, Self::LstmAttm, Self::TwoWay];

    pub fn name(self) -> &'static str {
        match self {
            Self::Rnn => "rnn",
            Self::Lstm => "lstm",
            Self::LstmAttm => "lstm-attm",
            Self::TwoWay => "two-way",
        }
    }

    pub fn settings(self, hidden: usize) -> Settings {
        Settings {
            cell: if self == Self::Rnn { Cell::Rnn } else { Cell::Lstm },
            embedding: 64,
            hidden,
            memory: if matches!(self, Self::Rnn | Self::Lstm) { 0 } else { 16 },
            both_ways: self == Self::TwoWay,
        }
    }
}

impl std::str::FromStr for Architecture {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let found = Self::ALL.into_iter().find(|architecture| architecture.name() == name);
        found.ok_or_else(|| format!("choose one of {}", Self::ALL.map(Self::name).join(", ")))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Settings {
    pub cell: Cell,
    pub embedding: usize,
    pub hidden: usize,
    /// How many earlier states attention sees; 0 for no attention.
    pub memory: usize,
    pub both_ways: bool,
}

#[derive(Serialize, Deserialize)]
struct Header<Extra> {
    settings: Settings,
    vocabulary: Vocabulary,
    extra: Extra,
}

#[derive(Clone, Debug)]
pub struct LanguageModel {
    settings: Settings,
    vocabulary: Vocabulary,
    network: Network,
    weights: Tensors,
    /// Derived from the weights at the first reading.
    tables: OnceLock<Vec<Matrix>>,
}

impl LanguageModel {
    /// An untrained model.
    pub fn new(settings: Settings, vocabulary: Vocabulary, seed: u64) -> Self {
        let (network, weights) = Network::new(&settings, vocabulary.size(), &mut Random::new(seed));
        Self { settings, vocabulary, network, weights, tables: OnceLock::new() }
    }

    /// This model with a vocabulary that [extends](Vocabulary::extended) its own. New words start out
    /// as copies of the unknown word.
    pub fn with_vocabulary(&self, vocabulary: Vocabulary) -> Self {
        let mut grown = Self::new(self.settings, vocabulary, 0);
        for ((_, new), (_, old)) in grown.weights.iter_mut().zip(self.weights.iter()) {
            let source = |index: usize, size: usize| if index < size { index } else { UNKNOWN.into() };
            *new = Matrix::from_fn(new.rows(), new.columns(), |row, column| {
                old.row(source(row, old.rows()))[source(column, old.columns())]
            });
        }
        grown
    }

    pub fn settings(&self) -> Settings {
        self.settings
    }

    pub fn vocabulary(&self) -> &Vocabulary {
        &self.vocabulary
    }

    pub fn weights(&self) -> &Tensors {
        &self.weights
    }

    /// See [`fit`].
    pub fn train(
        &mut self,
        training: &[Vec<WordId>],
        held_out: &[Vec<WordId>],
        schedule: &Schedule,
        watch: impl FnMut(Step) -> ControlFlow<()>,
    ) -> Vec<Epoch> {
        self.tables.take();
        self.weights.freeze([]);
        let epochs = fit(&self.network, &mut self.weights, &cut(training), &cut(held_out), schedule, watch);
        self.network.freeze(&mut self.weights);
        epochs
    }

    /// The loss on `sequences`; its perplexity is the paper's equation 13, as a power.
    pub fn loss(&self, sequences: &[Vec<WordId>]) -> Loss {
        evaluate(&self.network, &self.weights, &cut(sequences))
    }

    /// The model's file, which also carries the caller's `extra` and `appendix`.
    pub fn to_bytes(&self, extra: &impl Serialize, appendix: &[u8]) -> Vec<u8> {
        FORMAT.encode_with_appendix(
            &Header { settings: self.settings, vocabulary: self.vocabulary.clone(), extra },
            &self.weights,
            appendix,
        )
    }

    pub fn from_bytes<Extra: DeserializeOwned>(bytes: &[u8]) -> Result<(Self, Extra, &[u8]), FileError> {
        let (Header { settings, vocabulary, extra }, stored, appendix) =
            FORMAT.decode_with_appendix(bytes)?;
        let fits = [settings.embedding, settings.hidden, settings.memory.max(1)]
            .iter()
            .all(|size| (1..=MAX_WIDTH).contains(size));
        if !fits || !(usize::from(NOTHING) + 1..=vocabulary::MAX_WORDS).contains(&vocabulary.size()) {
            return Err(FileError::Damaged("its sizes are out of range".to_owned()));
        }
        let (network, mut weights) = Network::new(&settings, vocabulary.size(), &mut Random::idle());
        fill(&mut weights, &stored)?;
        drop(stored);
        network.freeze(&mut weights);
        Ok((Self { settings, vocabulary, network, weights, tables: OnceLock::new() }, extra, appendix))
    }
}

/// Long sequences in even pieces, so that a batch's memory is bounded.
fn cut(sequences: &[Vec<WordId>]) -> Vec<Vec<WordId>> {
    let size = |length: usize| length.div_ceil(length.div_ceil(reading::PIECE).max(1)).max(1);
    sequences.iter().flat_map(|words| words.chunks(size(words.len()))).map(<[_]>::to_vec).collect()
}
