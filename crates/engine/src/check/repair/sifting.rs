//! Narrows the proposals in three stages, each with dearer evidence and its own weights.

use std::hash::{Hash, Hasher};

use faultlens_core::{Program, Replacement, shared_ends};
use faultlens_lang::{CALLED_FOR, SIMULATOR_STACK, Simulator, TokenList};
use faultlens_model::language::{Questions, WordId};
use faultlens_model::linear::{Features, Linear};
use faultlens_model::vector::softmax;
use rustc_hash::{FxHashSet, FxHasher};

use super::{Scene, shape};

pub const STAGES: usize = 3;
/// How many proposals go on to the second stage, and to the third.
const KEPT: [usize; 2] = [120, 24];
/// The second stage reads whole programs, so a long one has fewer proposals.
const TOKENS_SCREENED: usize = 400_000;
/// How many tokens before and after a change its likelihood takes in.
const CONTEXT: (usize, usize) = (120, 40);

/// In nats, for a mend that is called for.
const HEAD_START: f32 = 15.0;
/// In nats, for a brace that leaves the indentation wrong where another explains it.
const DEFIANCE: f32 = 6.0;

pub struct Proposal {
    pub replacements: Vec<Replacement>,
    pub features: Features,
    /// Its share of the chance among those of its stage.
    pub chance: f32,
    words: Vec<WordId>,
    /// If it balances the braces, how many lines are then misindented.
    misindented: Option<usize>,
    defies_layout: bool,
}

impl Proposal {
    fn head_start(&self) -> f32 {
        let called_for = self.features.iter().any(|(name, _)| name == CALLED_FOR);
        f32::from(called_for) * HEAD_START - f32::from(self.defies_layout) * DEFIANCE
    }

    pub(super) fn new(replacements: Vec<Replacement>, features: Features) -> Self {
        Self {
            replacements,
            features,
            chance: 0.0,
            words: Vec::new(),
            misindented: None,
            defies_layout: false,
        }
    }
}

/// Equal for two programs that differ only in spacing between tokens. Indentation tells braces apart.
fn fingerprint(program: &Program, list: &TokenList) -> u64 {
    let mut hasher = FxHasher::default();
    for token in &list.tokens {
        let indentation = token.starts_line.then(|| shape::indentation(program, token.span));
        (program.text(token.span), indentation).hash(&mut hasher);
    }
    hasher.finish()
}

impl Scene<'_> {
    /// The proposals that reach the last of the stages that `weights` are for, best first.
    pub fn sifted(&self, weights: &[Linear]) -> Vec<Proposal> {
        let mut proposals = self.proposals();
        for (stage, weights) in weights.iter().enumerate() {
            match stage {
                0 => {}
                1 => self.screen(&mut proposals),
                _ => self.read(&mut proposals),
            }
            let mut chances: Vec<f32> = proposals
                .iter()
                .map(|proposal| weights.score(&proposal.features) + proposal.head_start())
                .collect();
            softmax(&mut chances);
            proposals.iter_mut().zip(chances).for_each(|(proposal, chance)| proposal.chance = chance);
            proposals.sort_by(|one, other| other.chance.total_cmp(&one.chance));
        }
        proposals
    }

    fn screen(&self, proposals: &mut Vec<Proposal>) {
        proposals.truncate(KEPT[0].min(TOKENS_SCREENED / self.list.tokens.len().max(1)).max(KEPT[1]));
        let before = shape::flaws(self.program, &self.list);
        let mut seen = FxHashSet::from_iter([fingerprint(self.program, &self.list)]);
        let is_balanced = |list: &TokenList| shape::surplus(list, "{", "}") == 0;
        let was_balanced = is_balanced(&self.list);
        proposals.retain_mut(|proposal| {
            let edited = self.program.edited(&proposal.replacements);
            let list = self.checker.language.tokens(&edited);
            let changes = shape::flaws(&edited, &list)
                .into_iter()
                .zip(before)
                .filter(|(after, before)| after.1 != before.1);
            proposal
                .features
                .extend(changes.map(|((name, after), (_, before))| {
                    (name.to_owned(), (after - before).clamp(-3.0, 3.0))
                }));
            proposal.misindented =
                (!was_balanced && is_balanced(&list)).then(|| shape::misindented(&edited, &list));
            proposal.words = self.checker.word_ids(&list.tokens);
            seen.insert(fingerprint(&edited, &list))
        });
        // Deleting a `}` compiles as well as adding the missing `{`, and only the layout tells which was meant.
        let opens = |it: &Proposal| it.replacements.iter().any(|change| change.text.contains(&b'{'));
        if proposals.iter().any(|it| it.misindented == Some(0) && opens(it)) {
            proposals.iter_mut().for_each(|it| it.defies_layout = it.misindented > Some(0));
        }
        if let Some(simulator) = self.checker.language.simulator() {
            // Without a thread that is deep enough, the other features decide.
            std::thread::scope(|scope| {
                let thread = std::thread::Builder::new().stack_size(SIMULATOR_STACK);
                _ = thread.spawn_scoped(scope, || self.load(simulator, proposals));
            });
        }
    }

    /// The simulator's front end is far quicker than the compiler, but errs both ways.
    fn load(&self, mut simulator: Box<dyn Simulator>, proposals: &mut [Proposal]) {
        let before = simulator.load(self.program, &[]);
        for proposal in proposals {
            let name = match simulator.load(self.program, &proposal.replacements) {
                after if after == before => continue,
                Ok(()) => "loads".to_owned(),
                Err(_) if before.is_ok() => "no longer loads".to_owned(),
                Err(refusal) => format!("refused for {refusal}"),
            };
            proposal.features.push((name, 1.0));
        }
    }

    /// Adds how much likelier each change makes the words from it onwards.
    fn read(&self, proposals: &mut Vec<Proposal>) {
        proposals.truncate(KEPT[1]);
        let original = self.checker.word_ids(&self.list.tokens);
        let shared: Vec<_> =
            proposals.iter().map(|proposal| shared_ends(&original, &proposal.words)).collect();
        // Changes close together share one start, so that their scores differ only by what they change.
        let start_for = |first: usize| (first / CONTEXT.0).saturating_sub(1) * CONTEXT.0;
        let window = |words: &[WordId], (first, after): (usize, usize)| {
            start_for(first)..(words.len() - after + CONTEXT.1).min(words.len())
        };
        let mut starts: Vec<_> = shared.iter().map(|&(first, _)| start_for(first)).collect();
        starts.sort_unstable();
        starts.dedup();
        let end = shared.iter().map(|&shared| window(&original, shared).end).max().unwrap_or(0);
        let mut sequences: Vec<&[WordId]> = starts.iter().map(|&start| &original[start..end]).collect();
        sequences.extend(
            proposals
                .iter()
                .zip(&shared)
                .map(|(proposal, &shared)| &proposal.words[window(&proposal.words, shared)]),
        );
        let readings = self.checker.model.surprises(&sequences, Questions::Next);
        let (old, new) = readings.split_at(starts.len());
        for ((proposal, shared), new) in proposals.iter_mut().zip(shared).zip(new) {
            let old = &old[starts.partition_point(|&start| start < start_for(shared.0))].next;
            let (old_window, new_window) = (window(&original, shared), window(&proposal.words, shared));
            // The answer for the end counts only where the program does end.
            let ends = usize::from(old_window.end == original.len());
            let gain = old[..old_window.len() + ends].iter().sum::<f32>()
                - new.next[..new_window.len() + ends].iter().sum::<f32>();
            let growth = new_window.len() as f32 - old_window.len() as f32;
            let features = [
                ("likelihood", (gain / 5.0).asinh()),
                ("likelihood in nats", (gain / 10.0).clamp(-4.0, 4.0)),
                ("growth", growth.asinh()),
            ];
            proposal.features.extend(features.map(|(name, value)| (name.to_owned(), value)));
        }
    }
}
