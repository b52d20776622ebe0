//! The kinds of evidence, and observations with some of them taken away.

use faultlens_core::ReasonKind;
use serde::{Deserialize, Serialize};

use crate::search::COMMON_COST;
use crate::{Findings, Observations, Repair};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Source {
    /// The counts of the paper's Table 2.
    Counts,
    /// The relations of its Table 1.
    Relations,
    Spectrum,
    Predicates,
    Slice,
    Stack,
    /// What sort of statement a line holds.
    Form,
    Provenance,
    Faults,
    Warnings,
    Surprise,
    Experiments,
}

impl Source {
    pub const IN_PAPER: [Self; 6] =
        [Self::Counts, Self::Relations, Self::Spectrum, Self::Predicates, Self::Slice, Self::Stack];
    pub const BEYOND_PAPER: [Self; 6] =
        [Self::Form, Self::Provenance, Self::Faults, Self::Warnings, Self::Surprise, Self::Experiments];

    /// The paper's semantic, statistical and dynamic groups, and one for experiments.
    pub(super) fn group(self) -> usize {
        match self {
            Self::Relations | Self::Form | Self::Warnings | Self::Surprise => 0,
            Self::Counts | Self::Spectrum | Self::Predicates => 1,
            Self::Slice | Self::Stack | Self::Provenance | Self::Faults => 2,
            Self::Experiments => 3,
        }
    }

    pub(super) fn of(kind: ReasonKind) -> Self {
        match kind {
            ReasonKind::ConfirmedEdit | ReasonKind::Experiment => Self::Experiments,
            ReasonKind::RuntimeFault | ReasonKind::EndlessLoop => Self::Faults,
            ReasonKind::Stack => Self::Stack,
            ReasonKind::Provenance => Self::Provenance,
            ReasonKind::Slice => Self::Slice,
            ReasonKind::Spectrum => Self::Spectrum,
            ReasonKind::Predicate => Self::Predicates,
            ReasonKind::CompilerWarning | ReasonKind::CompileError => Self::Warnings,
            ReasonKind::Surprise => Self::Surprise,
        }
    }
}

/// The ways in which users' runs give less evidence than a quick C program with good tests does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Thinning {
    /// Each repair fails some test of a large suite, or could not be tried on them all.
    NoConfirmation,
    /// The search stopped after the commonest single edits.
    FewExperiments,
    NoExperiments,
    /// No experiments either, since those would have used the passing tests.
    NoPassingTest,
    CoverageOnly,
    /// Only the text and the compiler's warnings.
    NoRun,
}

/// About the distance that one failing test of many leaves.
const NEAR_MISS: f32 = 0.08;

impl Thinning {
    pub const ALL: [Self; 6] = [
        Self::NoConfirmation,
        Self::FewExperiments,
        Self::NoExperiments,
        Self::NoPassingTest,
        Self::CoverageOnly,
        Self::NoRun,
    ];

    pub fn apply(self, seen: &Observations) -> Observations {
        let mut seen = seen.clone();
        if self == Self::NoConfirmation {
            let search = &mut seen.search;
            let near = search.repairs.drain(..).map(|repair| Repair { distance: NEAR_MISS, ..repair });
            search.advances.splice(..0, near);
            search.fix = None;
            return seen;
        }
        if self == Self::FewExperiments {
            let search = &mut seen.search;
            let is_common = |repair: &Repair| repair.parts.len() == 1 && repair.cost() < COMMON_COST;
            search.experiments.retain(|experiment| experiment.edit.cost < COMMON_COST);
            search.repairs.retain(is_common);
            search.advances.retain(is_common);
            search.fix.take_if(|fix| !is_common(fix));
            search.partial.take_if(|(partial, _)| !is_common(partial));
            return seen;
        }
        seen.search = Findings::default();
        if self == Self::NoPassingTest {
            seen.tests.retain(|test| !test.verdict.is_good());
        }
        if self == Self::CoverageOnly {
            seen.messages.clear();
            seen.surprises.clear();
        }
        for test in seen.tests.iter_mut().filter(|_| matches!(self, Self::CoverageOnly | Self::NoRun)) {
            (test.faults, test.stack, test.detail) = (Vec::new(), Vec::new(), None);
            if self == Self::NoRun {
                test.coverage.clear();
            }
        }
        seen
    }
}
