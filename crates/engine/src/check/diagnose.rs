//! `check`: a verdict, ranked lines and doubtful words, with no run.

use anyhow::{Result, ensure};
use faultlens_core::{
    CompilerMessage, Diagnosis, Finding, Fix, LineIndex, PartialFix, Place, Program, Reason, ReasonKind,
    Verdict,
};
use faultlens_lang::TokenList;
use faultlens_model::vector::{sigmoid, softmax};

use super::compiling::{Compiling, Messages};
use super::repair::Patience;
use super::tuning::{Judgement, Tuning};
use super::{Checker, wording};
use crate::{Compiler, Options, Progress};

const RANKER: &str = "language-model";
/// About 20,000 lines, which take a second or two.
pub(super) const MAX_TOKENS: usize = 250_000;
/// A less likely error is not listed among the candidates.
const LEAST_CANDIDATE: f32 = 0.05;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Rule {
    /// Learned weights, with a threshold that few correct programs pass.
    #[default]
    Calibrated,
    /// The paper's limits of 0.1 and 0.9. It uses no compiler.
    Paper,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct CheckOptions {
    pub rule: Rule,
    /// Judge by the model alone.
    pub without_compiler: bool,
}

impl Checker {
    pub fn check(
        &self,
        program: &Program,
        options: &Options,
        check: &CheckOptions,
        progress: &dyn Progress,
    ) -> Result<Diagnosis> {
        self.check_with(program, options, check, Patience::for_one_repair(options.effort), progress)
    }

    /// Reports compile errors without looking for a repair, which takes several more compiles.
    pub fn check_without_repair(
        &self,
        program: &Program,
        options: &Options,
        progress: &dyn Progress,
    ) -> Result<Diagnosis> {
        self.check_with(program, options, &CheckOptions::default(), Patience::NONE, progress)
    }

    fn check_with(
        &self,
        program: &Program,
        options: &Options,
        check: &CheckOptions,
        patience: Patience,
        progress: &dyn Progress,
    ) -> Result<Diagnosis> {
        let list = self.language.tokens(program);
        let count = list.tokens.len();
        ensure!(
            count <= MAX_TOKENS,
            "the program has {count} tokens, and at most {MAX_TOKENS} can be checked"
        );
        crate::intricacy::admit(program, &list)?;
        if check.rule == Rule::Paper {
            return Ok(self.by_the_papers_rule(program, &list));
        }
        let Tuning { compiled, alone, .. } = self.tuning();
        let alone = || self.judged(program, &list, &[compiled, alone], &[]);
        if check.without_compiler {
            return Ok(alone());
        }
        let Some(compiler) = Compiler::if_installed(self.language, options)? else {
            let note = format!(
                "only the model was asked; for surer answers, {}",
                self.language.installation_advice()
            );
            return Ok(Diagnosis { notes: vec![note], ..alone() });
        };
        let compiling = Compiling { compiler: &compiler, is_whole: false, progress };
        let messages = compiling.messages(program)?;
        if messages.errors.is_empty() {
            return Ok(self.judged(program, &list, &[compiled], &messages.warnings));
        }
        self.repaired(program, messages, compiling, patience)
    }

    /// Each of `judgements` is about one way of being incorrect.
    fn judged(
        &self,
        program: &Program,
        list: &TokenList,
        judgements: &[&Judgement],
        warnings: &[CompilerMessage],
    ) -> Diagnosis {
        let (index, phrases) = (LineIndex::new(program), &self.tuning().phrases);
        let evidence = self.evidence(program, list, warnings);
        let (whole, lines): (_, Vec<_>) =
            (evidence.features(phrases), evidence.lines.iter().map(|line| line.features(phrases)).collect());
        let either = |one: f32, other: f32| one + other - one * other;
        let (mut is_incorrect, mut probability, mut chances) = (false, 0.0, vec![0.0; lines.len()]);
        for judgement in judgements.iter().filter(|_| !lines.is_empty()) {
            let odds = judgement.verdict.score(&whole);
            let mut shares: Vec<f32> = lines.iter().map(|line| judgement.lines.score(line)).collect();
            softmax(&mut shares);
            chances
                .iter_mut()
                .zip(shares)
                .for_each(|(chance, share)| *chance = either(*chance, sigmoid(odds) * share));
            (is_incorrect, probability) =
                (is_incorrect || odds > judgement.threshold, either(probability, sigmoid(odds)));
        }
        let (mut ranking, mut candidates) = (Vec::new(), Vec::new());
        for (line, chance) in evidence.lines.iter().zip(chances) {
            let warned = line.warnings.iter();
            let mut reasons: Vec<_> = warned
                .map(|warning| {
                    (
                        warning.span,
                        Reason { kind: ReasonKind::CompilerWarning, message: warning.text.clone() },
                    )
                })
                .collect();
            if let Some(change) = &line.change {
                let described = wording::describe(program, std::slice::from_ref(&change.replacement));
                let message = format!("correct programs more often have this {described}");
                reasons.push((Some(change.replacement.span), Reason { kind: ReasonKind::Surprise, message }));
                if chance * change.chance >= LEAST_CANDIDATE {
                    candidates.push(wording::candidate(
                        program,
                        &index,
                        &change.replacement,
                        chance * change.chance,
                    ));
                }
            }
            let span = reasons.first().and_then(|reason| reason.0).unwrap_or(line.span);
            let reasons = reasons.into_iter().map(|reason| reason.1).collect();
            ranking.push(wording::suspect(program, &index, span, chance, reasons));
        }
        wording::sort_ranking(&mut ranking);
        candidates.sort_by(|one, other| other.probability.total_cmp(&one.probability));
        Diagnosis {
            ranking,
            error_probability: Some(probability.into()),
            candidates: Some(candidates),
            ..Diagnosis::new(if is_incorrect { Verdict::Incorrect } else { Verdict::Correct }, RANKER)
        }
    }

    fn repaired(
        &self,
        program: &Program,
        messages: Messages,
        compiling: Compiling,
        patience: Patience,
    ) -> Result<Diagnosis> {
        let index = LineIndex::new(program);
        let finding = |error: &CompilerMessage| Finding {
            place: Place::new(program, &index, error.span.unwrap_or_default()),
            message: error.text.clone(),
        };
        let errors = messages.errors.iter().map(finding).collect();
        let found = self.search(program, messages, compiling, patience)?;
        let best = found.repairs.first();
        let changes =
            best.iter().flat_map(|repair| repair.replacements.iter().map(|change| (change, repair.chance)));
        let partial = |replacements: &Vec<_>| PartialFix {
            edit: Fix::new(program, replacements),
            message: "the compiler then gets further".to_owned(),
        };
        Ok(Diagnosis {
            errors,
            candidates: Some(
                changes.map(|(change, chance)| wording::candidate(program, &index, change, chance)).collect(),
            ),
            fix: best.map(|repair| Fix::new(program, &repair.replacements)),
            partial_fix: found.partial.as_ref().map(partial),
            ranking: found.ranking,
            error_probability: Some(1.0),
            ..Diagnosis::new(Verdict::Incorrect, RANKER)
        })
    }
}
