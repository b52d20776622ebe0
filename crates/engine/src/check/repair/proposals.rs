//! Every change worth a thought: the model's, those that suit any language, and the language's own.

use std::ops::Range;

use faultlens_core::Replacement;
use faultlens_lang::{TokenKind, UNDECLARED, respelling, spelling_distance};
use faultlens_model::language::Questions;
use faultlens_model::linear::Features;
use rustc_hash::FxHashMap;

use super::Scene;
use super::shape::{BRACKETS, steps_around, surplus};
use super::sifting::Proposal;
use crate::check::doubts::{Doubt, sort_of};

/// How many tokens the model reads before an error, and after it.
const READ: (usize, usize) = (640, 120);
/// How many tokens on each side of an error get every change, if its lines have more.
const REACH: usize = 120;
const LEAST_CHANCE: f32 = 1e-5;
/// How many of the model's strongest doubts are followed up away from the error.
const FAR_DOUBTS: usize = 12;
const LONGEST_DELETION: usize = 5;

struct Proposer<'a> {
    scene: &'a Scene<'a>,
    proposals: Vec<Proposal>,
    known: FxHashMap<Vec<Replacement>, usize>,
}

impl Scene<'_> {
    pub(super) fn proposals(&self) -> Vec<Proposal> {
        let count = self.list.tokens.len();
        let read = self.at.saturating_sub(READ.0)..(self.at + READ.1).min(count);
        let near = self.near.start.max(self.at.saturating_sub(REACH))..self.near.end.min(self.at + REACH);
        let doubts = self.checker.doubts(&self.list, read.clone(), Questions::Best, LEAST_CHANCE);
        let mut proposer = Proposer { scene: self, proposals: Vec::new(), known: FxHashMap::default() };
        let (close, mut far): (Vec<_>, Vec<_>) =
            doubts.iter().partition(|doubt| near.start <= doubt.at.start && doubt.at.end <= near.end);
        far.sort_by(|one, other| other.surprise.total_cmp(&one.surprise));
        for doubt in close.iter().filter(|doubt| !self.is_in_quotes(doubt.at.start)) {
            proposer.follow(doubt, usize::MAX);
        }
        far.iter().take(FAR_DOUBTS).for_each(|doubt| proposer.follow(doubt, 2));
        for index in near.clone().filter(|&index| !self.is_in_quotes(index)) {
            proposer.cut(index);
            proposer.swap(index);
        }
        proposer.balance(near, read);
        let mut mends = self.checker.language.mends(self.program, &self.list, self.error, self.at);
        if mends.is_empty() && self.list.word(self.at) == UNDECLARED {
            let name = self.program.text(self.list.tokens[self.at].span);
            let visible = self.list.visible(self.at).map(|token| self.program.text(token.span));
            let alike = visible.filter(|other| spelling_distance(name, other) <= 3.0);
            mends
                .extend(alike.map(|other| respelling("rename", self.program, &self.list, &[self.at], other)));
        }
        for mend in mends {
            let traits = mend.traits.iter().flat_map(|&(name, value)| {
                [(name.to_owned(), value), (format!("{} {name}", mend.kind), value)]
            });
            proposer.add(mend.kind, "", mend.replacements, traits.filter(|named| named.1 != 0.0).collect());
        }
        proposer.proposals
    }

    fn is_in_quotes(&self, index: usize) -> bool {
        self.list
            .tokens
            .get(index)
            .is_some_and(|token| matches!(token.kind, TokenKind::Text | TokenKind::CloseQuote))
    }
}

impl Proposer<'_> {
    /// A change that is proposed for several reasons gets the features of each.
    fn add(&mut self, kind: &str, detail: &str, replacements: Vec<Replacement>, mut features: Features) {
        let scene = self.scene;
        if replacements.iter().all(|change| scene.program.text(change.span) == change.text) {
            return;
        }
        features.extend(scene.features_of_kind(kind, detail, &replacements[0]));
        let number = *self.known.entry(replacements).or_insert_with_key(|replacements| {
            self.proposals.push(Proposal::new(replacements.clone(), scene.features_of_place(replacements)));
            self.proposals.len() - 1
        });
        let own = &mut self.proposals[number].features;
        features.retain(|new| own.iter().all(|old| old.0 != new.0));
        own.extend(features);
    }

    fn spell(&self, at: Range<usize>, word: Option<&str>) -> Option<Replacement> {
        self.scene.checker.language.spell(self.scene.program, &self.scene.list, at, word)
    }

    fn change_word(
        &mut self,
        at: &Range<usize>,
        word: Option<&str>,
        change: Replacement,
        mut features: Features,
    ) {
        let old = self.scene.class(at.start);
        let (kind, detail) = match word.map(sort_of) {
            None => ("delete", old.to_owned()),
            Some(new) if at.is_empty() => ("insert", new.to_owned()),
            Some(new) => ("replace", format!("{old} with {new}")),
        };
        if word.is_none() && old == "}" || word == Some("}") {
            features
                .push((format!("{kind} }} {}", steps_around(self.scene.program, &self.scene.list, at)), 1.0));
        }
        self.add(kind, &detail, vec![change], features);
    }

    fn follow(&mut self, doubt: &Doubt, most: usize) {
        let scene = self.scene;
        for change in scene.checker.changes(scene.program, &scene.list, doubt).take(most) {
            let features =
                [("expected", 1.0), ("gain", change.gain / 5.0), ("chance", change.chance.ln() / 5.0)];
            let features = features.map(|(name, value)| (name.to_owned(), value));
            self.change_word(&doubt.at, change.word, change.replacement, features.into());
        }
    }

    fn try_word(&mut self, at: Range<usize>, word: Option<&str>) {
        if let Some(change) = self.spell(at.clone(), word) {
            self.change_word(&at, word, change, Features::new());
        }
    }

    /// Deletions that start at `index`: a few tokens, the rest of a statement, or a whole line.
    fn cut(&mut self, index: usize) {
        let (scene, list) = (self.scene, &self.scene.list);
        let line = list.line_of(index);
        let mut cut = |kind: &str, end: usize| {
            // Quotes cannot be cut one by one, so the span is taken here and not spelled.
            let whole = || Replacement::new(list.tokens[index].span.to(list.tokens[end - 1].span), "");
            let change = self.spell(index..end, None).unwrap_or_else(whole);
            self.add(kind, "", vec![change], Features::new());
        };
        let is_outside_quotes = |end: &usize| !scene.is_in_quotes(*end);
        if index == line.start && line.len() > 1 {
            cut("delete a line", line.end);
        }
        let starts_statement =
            index == line.start || matches!(list.word(index - 1), ";" | "{" | "}" | ")" | "else");
        if let Some(last) =
            (index + 1..line.end).find(|&at| list.word(at) == ";").filter(|_| starts_statement)
        {
            cut("delete a statement", last + 1);
        }
        for end in (index + 2..=line.end.min(index + LONGEST_DELETION)).filter(is_outside_quotes) {
            cut("delete several", end);
        }
        self.try_word(index..index + 1, None);
    }

    fn swap(&mut self, index: usize) {
        let Scene { program, list, .. } = self.scene;
        if let Some([one, other]) = list.tokens.get(index..index + 2)
            && !other.starts_line
            && !self.scene.is_in_quotes(index + 1)
            && [one, other].iter().any(|token| token.kind == TokenKind::Symbol)
        {
            let swapped = [program.text(other.span), program.text(one.span)].concat();
            let detail = format!("{} {}", self.scene.class(index), self.scene.class(index + 1));
            self.add(
                "swap",
                &detail,
                vec![Replacement::new(one.span.to(other.span), swapped)],
                Features::new(),
            );
        }
    }

    /// A recurrent model counts brackets poorly, so every way to even them out is proposed.
    fn balance(&mut self, near: Range<usize>, read: Range<usize>) {
        let list = &self.scene.list;
        for (open, close) in BRACKETS {
            let (missing, extra) = match surplus(list, open, close) {
                0 => continue,
                1.. => (close, open),
                _ => (open, close),
            };
            let is_block = open == "{";
            for index in if is_block { read.start..=read.end } else { near.start..=near.end } {
                let is_break = list.tokens.get(index).is_none_or(|token| token.starts_line);
                if !is_block || is_break || near.contains(&index) {
                    self.try_word(index..index, Some(missing));
                }
                if list.word(index) == extra {
                    self.try_word(index..index + 1, None);
                }
            }
        }
    }
}
