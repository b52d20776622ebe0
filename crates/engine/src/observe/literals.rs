//! Finds the string literals whose text stands where the output goes wrong. In a large program the call that
//! prints is a helper far from the text, and may be in another process.

use bstr::{ByteSlice, ByteVec};
use faultlens_core::{Program, SiteId, Span};
use faultlens_lang::{Language, Token, TokenKind};

use crate::{Observations, TestRecord};

/// With fewer visible characters a text says nothing of where it came from; with more it says no more.
const TELLING: std::ops::Range<usize> = 4..12;
/// In bytes of output.
const FARTHEST: usize = 60;
/// For a text that is right, and next to what is wrong or missing.
const BESIDE: f32 = 0.6;

pub struct Literals(Vec<Piece>);

/// A part of a literal that is printed as it stands.
struct Piece {
    span: Span,
    text: Vec<u8>,
    weight: f32,
}

/// An output, and where it parts from the other.
pub type Parted<'a> = (&'a [u8], usize);

impl Literals {
    pub fn new(language: &dyn Language, program: &Program) -> Self {
        let is_text = |token: &Token| token.kind == TokenKind::Text;
        let (tokens, mut pieces) = (language.tokens(program).tokens, Vec::new());
        for literal in tokens.chunk_by(|a, b| is_text(a) && is_text(b)).filter(|run| is_text(&run[0])) {
            let span = literal[0].span.to(literal[literal.len() - 1].span);
            let whole = Vec::unescape_bytes(program.text(span).to_str_lossy().replace("\\\"", "\""));
            let whole = whole.replace("\\b", "\x08").replace("\\'", "'");
            for (number, text) in whole.split_str("%").enumerate() {
                let conversion = text.iter().position(|byte| byte.is_ascii_alphabetic() && *byte != b'l');
                let text = &text[conversion.filter(|_| number > 0).map_or(0, |at| at + 1)..];
                let visible = text.iter().filter(|byte| byte.is_ascii_graphic()).count();
                let weight = visible.min(TELLING.end) as f32 / TELLING.end as f32;
                pieces.extend((visible >= TELLING.start).then(|| Piece { span, text: text.into(), weight }));
            }
        }
        Self(pieces)
    }

    /// Those that `test` may have printed near the wrong byte, each with how near and how surely, up to 1.
    pub fn printed(
        &self,
        seen: &Observations,
        test: &TestRecord,
        expected: Parted,
        actual: Parted,
    ) -> Vec<(Span, f32)> {
        let nearness = |piece: &Piece| {
            let gap = piece.gap(actual)?;
            let is_wrong = gap == 0 && piece.gap(expected).is_none();
            let nearness = if is_wrong { 1.0 } else { BESIDE / (1.0 + gap as f32 / 12.0) };
            skipped(seen, test, piece).is_none().then_some((piece.span, nearness * piece.weight))
        };
        self.0.iter().filter_map(nearness).collect()
    }

    /// The sites that `test` did not run, and that hold the text which it lacks.
    pub fn missing(
        &self,
        seen: &Observations,
        test: &TestRecord,
        expected: Parted,
        actual: Parted,
    ) -> Vec<SiteId> {
        let is_missing = |piece: &&Piece| {
            piece.weight == 1.0 && piece.gap(expected) == Some(0) && piece.gap(actual).is_none()
        };
        self.0.iter().filter(is_missing).filter_map(|piece| skipped(seen, test, piece)).collect()
    }
}

fn skipped(seen: &Observations, test: &TestRecord, piece: &Piece) -> Option<SiteId> {
    let is_skipped = |&site: &SiteId| seen.outline.site(site).kind.runs() && test.hits(site).is_none();
    seen.outline.site_from(piece.span).filter(is_skipped)
}

impl Piece {
    /// How many bytes its nearest copy in the output lies from the wrong one.
    fn gap(&self, (output, wrong): Parted) -> Option<usize> {
        let reach = FARTHEST + self.text.len();
        let start = wrong.saturating_sub(reach);
        let starts =
            output[start..output.len().min(wrong + reach)].find_iter(&self.text).map(|at| start + at);
        starts.map(|at| at.saturating_sub(wrong).max((wrong + 1).saturating_sub(at + self.text.len()))).min()
    }
}
