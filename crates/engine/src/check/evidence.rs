//! What the model and the compiler's warnings say of a program and of each line, as named numbers.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use faultlens_core::{CompilerMessage, Line, LineIndex, Program, Span};
use faultlens_lang::{TokenKind, TokenList};
use faultlens_model::language::Questions;
use faultlens_model::linear::{Features, Linear};

use super::Checker;
use super::doubts::{Change, Doubt, class_of, sort_of};

const LEAST_CHANCE: f32 = 0.01;
/// Brings nats to about the scale of the features that are 0 or 1.
const NATS: f32 = 5.0;
const COMMON_WORDS: [&str; 13] = [";", ",", ":", "(", ")", "[", "]", "{", "}", "&", "=", "==", "0"];
const PHRASE_LENGTHS: [usize; 3] = [1, 3, 6];

#[derive(Clone)]
pub(super) struct Evidence<'a> {
    whole: Features,
    /// Each line that has a token, in order.
    pub lines: Vec<LineEvidence<'a>>,
}

#[derive(Clone)]
pub(super) struct LineEvidence<'a> {
    pub line: Line,
    pub span: Span,
    /// The change to this line that makes the program likeliest, if any makes it likelier.
    pub change: Option<Change<'a>>,
    pub warnings: Vec<CompilerMessage>,
    features: Features,
    phrases: BTreeSet<String>,
}

/// Keeps the largest value given for each name.
#[derive(Default)]
struct Peaks(BTreeMap<String, f32>);

impl Peaks {
    fn raise(&mut self, name: impl Into<String>, value: f32) {
        let peak = self.0.entry(name.into()).or_insert(value);
        *peak = peak.max(value);
    }

    /// A stray `)` and an unusual constant may gain alike, but only one of them is surely wrong.
    fn raise_for(&mut self, list: &TokenList, doubt: &Doubt, change: &Change) {
        let gain = change.gain / NATS;
        // A rare word's weight would fit the few programs that have it.
        let new = change.word.map(|word| if COMMON_WORDS.contains(&word) { word } else { "<other>" });
        match (list.tokens[doubt.at.clone()].first().map(class_of), new) {
            (None, new) => self.raise(format!("insert {}", new.unwrap_or_default()), gain),
            (Some(old), None) => self.raise(format!("delete {old}"), gain),
            (Some(old), Some(new)) => {
                self.raise(format!("replace {old}"), gain);
                self.raise(format!("write {new}"), gain);
            }
        }
    }
}

fn mean_surprise(doubts: &[Doubt]) -> f32 {
    doubts.iter().map(|doubt| doubt.surprise).sum::<f32>() / doubts.len().max(1) as f32
}

impl Checker {
    pub(super) fn evidence(
        &self,
        program: &Program,
        list: &TokenList,
        warnings: &[CompilerMessage],
    ) -> Evidence<'_> {
        let index = LineIndex::new(program);
        let mut doubts = self.doubts(list, 0..list.tokens.len(), Questions::Best, LEAST_CHANCE);
        let foreign = self.language.foreign(program, list);
        doubts.retain(|doubt| {
            let next = foreign.partition_point(|line| line.end < doubt.at.end);
            foreign.get(next).is_none_or(|line| doubt.at.start < line.start)
        });
        let usual = mean_surprise(&doubts);
        let mut extents: BTreeMap<Line, (Range<usize>, Vec<_>)> = BTreeMap::new();
        for (number, token) in list.tokens.iter().enumerate() {
            extents.entry(index.line(token.span)).or_insert((number..number, Vec::new())).0.end = number + 1;
        }
        for doubt in &doubts {
            let change = self.changes(program, list, doubt).next().filter(|change| change.gain > 0.0);
            let span = match (&list.tokens[doubt.at.clone()], &change) {
                ([token], _) => Some(token.span),
                (_, Some(change)) => Some(change.replacement.span),
                _ => list.tokens[..doubt.at.start].last().map(|token| token.span),
            };
            if let Some((_, own)) = span.and_then(|span| extents.get_mut(&index.line(span))) {
                own.push((doubt, change));
            }
        }
        let (mut whole, mut lines) = (Peaks::default(), Vec::new());
        for (line, (tokens, own)) in extents {
            let mut peaks = Peaks::default();
            for (doubt, change) in &own {
                let class = list.tokens[doubt.at.clone()].first().map_or("<gap>", class_of);
                for peaks in [&mut peaks, &mut whole].into_iter().filter(|_| doubt.surprise > 1.0) {
                    peaks.raise(format!("surprise at {class}"), doubt.surprise / NATS);
                    change.iter().for_each(|change| peaks.raise_for(list, doubt, change));
                }
            }
            let surprise: f32 = own.iter().map(|(doubt, _)| doubt.surprise).sum();
            let change =
                own.into_iter().filter_map(|(_, change)| change).max_by(|a, b| a.gain.total_cmp(&b.gain));
            let gain = change.as_ref().map_or(0.0, |change| change.gain);
            peaks.raise("gain", gain / NATS);
            peaks.raise("gain over the usual", (gain / (1.0 + 10.0 * usual)).ln_1p());
            peaks.raise("surprise", surprise.ln_1p());
            peaks.raise("surprise a token", (surprise / tokens.len() as f32).ln_1p());
            peaks.raise("length", (tokens.len() as f32).ln());
            peaks.raise("position", tokens.start as f32 / list.tokens.len() as f32);
            let own = &list.tokens[tokens.clone()];
            peaks.raise(format!("starts with {}", sort_of(&own[0].word)), 1.0);
            for token in own.iter().filter(|token| token.kind != TokenKind::Text) {
                peaks.raise(format!("has {}", class_of(token)), 0.5);
            }
            let is_here =
                |warning: &&CompilerMessage| warning.span.is_some_and(|span| index.line(span) == line);
            let mut warnings: Vec<_> = warnings.iter().filter(is_here).cloned().collect();
            warnings.sort_by_key(|warning| !self.language.is_grave(warning));
            for warning in &warnings {
                let name = if self.language.is_grave(warning) {
                    "gravely warned".to_owned()
                } else {
                    format!("warned of {}", warning.code)
                };
                for peaks in [&mut peaks, &mut whole] {
                    peaks.raise("warned", 1.0);
                    peaks.raise(&name, 1.0);
                }
            }
            let span = own[0].span.to(own[own.len() - 1].span);
            let features = peaks.0.into_iter().collect();
            lines.push(LineEvidence {
                line,
                span,
                change,
                warnings,
                features,
                phrases: phrases(list, tokens),
            });
        }
        let mut gains: Vec<f32> = lines.iter().filter_map(|line| Some(line.change.as_ref()?.gain)).collect();
        gains.sort_by(|one, other| other.total_cmp(one));
        for (gain, rank) in gains.iter().zip(1..=3) {
            whole.raise(format!("gain {rank}"), gain / NATS);
        }
        whole.raise("bias", 1.0);
        whole.raise("usual surprise", (10.0 * usual).ln_1p());
        whole.raise("length", (list.tokens.len() as f32 / 200.0).ln_1p());
        Evidence { whole: whole.0.into_iter().collect(), lines }
    }
}

/// The runs of words that end at `tokens`.
fn phrases(list: &TokenList, tokens: Range<usize>) -> BTreeSet<String> {
    let phrase = |end: usize, length: usize| {
        let words = list.tokens[(end + 1).saturating_sub(length)..=end].iter();
        let words =
            words.map(|token| if token.kind == TokenKind::Name { sort_of(&token.word) } else { &token.word });
        words.collect::<Vec<_>>().join(" ")
    };
    tokens.flat_map(|end| PHRASE_LENGTHS.map(|length| phrase(end, length))).collect()
}

fn presence<'a>(phrases: impl IntoIterator<Item = &'a String>) -> Features {
    phrases.into_iter().map(|phrase| (phrase.clone(), 0.25)).collect()
}

impl Evidence<'_> {
    pub fn phrases(&self) -> Features {
        presence(self.lines.iter().flat_map(|line| &line.phrases).collect::<BTreeSet<_>>())
    }

    pub fn features(&self, phrases: &Linear) -> Features {
        with_phrases(&self.whole, phrases, || self.phrases())
    }
}

impl LineEvidence<'_> {
    pub fn features(&self, phrases: &Linear) -> Features {
        with_phrases(&self.features, phrases, || presence(&self.phrases))
    }
}

fn with_phrases(features: &Features, weights: &Linear, phrases: impl FnOnce() -> Features) -> Features {
    let score = (!weights.is_empty()).then(|| ("phrases".to_owned(), weights.score(&phrases())));
    features.iter().cloned().chain(score).collect()
}
