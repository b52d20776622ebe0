//! A language model for one language, with the weights that turn its answers into decisions.

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::OnceLock;

use anyhow::{Context, Result, ensure};
use faultlens_lang::{Language, Token};
use faultlens_model::file::{is_our_start, write_whole};
use faultlens_model::language::{LanguageModel, Settings, Vocabulary, WordId};
use serde::{Deserialize, Serialize};

use super::tuning::Tuning;
use crate::files::Reader;

const MAX_MEGABYTES: u64 = 256;

#[derive(Clone)]
pub struct Checker {
    pub(super) language: &'static dyn Language,
    pub(super) model: LanguageModel,
    /// The built-in model's is parsed at first use, since scoring a program needs none.
    tuning: OnceLock<Tuning>,
    shipped_tuning: &'static [u8],
}

#[derive(Serialize, Deserialize)]
struct Header {
    language: String,
}

/// The model in `bytes`, and the text of its tuning.
fn decode<'a>(language: &dyn Language, bytes: &'a [u8]) -> Result<(LanguageModel, &'a [u8])> {
    let (model, header, tuning): (_, Header, _) = LanguageModel::from_bytes(bytes)?;
    ensure!(
        header.language == language.name(),
        "it was trained on {}, not {}",
        header.language,
        language.name()
    );
    Ok((model, tuning))
}

fn parse_tuning(text: &[u8]) -> Result<Tuning> {
    if text.is_empty() {
        Ok(Tuning::default())
    } else {
        serde_json::from_slice(text).context("it is damaged")
    }
}

impl Checker {
    /// Reads the model at `model`, or else the one that ships for `language`.
    pub fn new(language: &'static dyn Language, model: Option<&Path>) -> Result<Self> {
        let Some(path) = model else {
            let (model, shipped_tuning) =
                decode(language, language.shipped_model()).context("cannot use the built-in model")?;
            return Ok(Self { language, model, tuning: OnceLock::new(), shipped_tuning });
        };
        let read = || -> Result<Self> {
            let bytes = Reader::new("the model", MAX_MEGABYTES).bytes(path)?;
            let (model, tuning) = decode(language, &bytes)?;
            Ok(Self { language, model, tuning: parse_tuning(tuning)?.into(), shipped_tuning: &[] })
        };
        read().with_context(|| format!("cannot use the model {}", path.display()))
    }

    /// Whether a file is empty or starts as a model does, damaged or not, and so may be replaced by one.
    pub fn may_be_model(path: &Path) -> bool {
        let mut start = Vec::new();
        let read = File::open(path).and_then(|file| file.take(64).read_to_end(&mut start));
        read.is_ok() && (start.is_empty() || is_our_start(&start))
    }

    /// A checker that knows nothing yet, to be [trained](Self::train).
    pub fn untrained(language: &'static dyn Language, settings: Settings, seed: u64) -> Self {
        let model = LanguageModel::new(settings, Vocabulary::default(), seed);
        Self { language, model, tuning: OnceLock::new(), shipped_tuning: &[] }
    }

    /// Writes its model file in one step, so that an interruption leaves the old file whole.
    pub fn save(&self, path: &Path) -> Result<()> {
        let header = Header { language: self.language.name().to_owned() };
        let bytes = self.model.to_bytes(&header, &serde_json::to_vec(self.tuning())?);
        write_whole(path, &bytes).with_context(|| format!("cannot write {}", path.display()))
    }

    pub(super) fn tuning(&self) -> &Tuning {
        self.tuning
            .get_or_init(|| parse_tuning(self.shipped_tuning).expect("a test reads each built-in model"))
    }

    pub(super) fn set_tuning(&mut self, tuning: Tuning) {
        self.tuning = tuning.into();
    }

    pub fn language(&self) -> &'static dyn Language {
        self.language
    }

    pub fn model(&self) -> &LanguageModel {
        &self.model
    }

    /// The model's number for each token.
    pub fn word_ids(&self, tokens: &[Token]) -> Vec<WordId> {
        tokens.iter().map(|token| self.model.vocabulary().id(&token.word)).collect()
    }
}
