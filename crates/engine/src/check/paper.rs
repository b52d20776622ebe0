//! The paper's rule, as it stands: fixed limits on the chances of the next word.

use std::collections::BTreeMap;

use faultlens_core::{Diagnosis, LineIndex, Program, Reason, ReasonKind, Replacement, Verdict};
use faultlens_lang::TokenList;
use faultlens_model::language::Questions;

use super::{Checker, wording};

/// A less likely word is an error candidate.
pub const CANDIDATE_BELOW: f32 = 0.1;
/// A program is incorrect if the word suggested for any candidate is likelier than this.
pub const INCORRECT_ABOVE: f32 = 0.9;

impl Checker {
    pub(super) fn by_the_papers_rule(&self, program: &Program, list: &TokenList) -> Diagnosis {
        let index = LineIndex::new(program);
        let (mut candidates, mut lines) = (Vec::new(), BTreeMap::new());
        for doubt in self.doubts(list, 0..list.tokens.len(), Questions::Next, 0.001) {
            let span = list.tokens[doubt.at.start].span;
            let best = lines.entry(index.line(span)).or_insert((0.0, span, Vec::new()));
            let is_candidate = (-doubt.surprise).exp() < CANDIDATE_BELOW;
            let Some(&(id, chance)) = doubt.alternatives.first().filter(|_| is_candidate) else { continue };
            // The expected word need not fit in the candidate's place, as a closing quote does not.
            let word = self.model.vocabulary().word(id);
            let change = self
                .language
                .spell(program, list, doubt.at, Some(word))
                .unwrap_or(Replacement::new(span, word));
            candidates.push(wording::candidate(program, &index, &change, chance));
            if chance > best.0 {
                let message = format!("the model expects it {}", wording::describe(program, &[change]));
                *best = (chance, span, vec![Reason { kind: ReasonKind::Surprise, message }]);
            }
        }
        candidates.sort_by(|one, other| other.probability.total_cmp(&one.probability));
        let worst = candidates.first().map_or(0.0, |candidate| candidate.probability);
        let suspect = |(chance, span, reasons)| wording::suspect(program, &index, span, chance, reasons);
        let mut ranking: Vec<_> = lines.into_values().map(suspect).collect();
        wording::sort_ranking(&mut ranking);
        let verdict = if worst > INCORRECT_ABOVE.into() { Verdict::Incorrect } else { Verdict::Correct };
        Diagnosis {
            ranking,
            calibrated: false,
            error_probability: Some(worst),
            candidates: Some(candidates),
            ..Diagnosis::new(verdict, "paper")
        }
    }
}
