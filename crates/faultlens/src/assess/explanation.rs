//! The little of a diagnosis that is kept for each submission. It is for the teacher's eyes.

use anyhow::Result;
use faultlens_core::{
    Diagnosis, EditKind, FaultKind, Finding, Fix, LineIndex, Place, ReasonKind, Replacement, Severity,
    SiteKind, Span,
};
use faultlens_engine::{self as engine, Observations, Options, Progress, Suite};
use serde::{Deserialize, Serialize};

use super::Submission;
use crate::report::remarks::same_line;

const MOST_SPOTS: usize = 3;
const MOST_STEPS: usize = 8;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Explanation {
    /// In the student's own files, the likeliest first.
    pub spots: Vec<Spot>,
    /// A change to the student's own files that passes every test.
    pub fix: Option<Vec<Replacement>>,
    pub stories: Vec<Story>,
}

/// A line to look at.
#[derive(Clone, Serialize, Deserialize)]
pub struct Spot {
    pub place: Place,
    pub function: Option<String>,
    /// Whether it is more likely faulty than not.
    pub is_likely: bool,
    pub site: Option<SiteKind>,
    /// What sort of change helps here.
    pub edit: Option<EditKind>,
    pub fault: Option<FaultKind>,
    pub reasons: Vec<ReasonKind>,
    /// The compiler's, which has seen no test.
    pub warnings: Vec<String>,
}

/// What happened on one failing test. It holds that test's values, and no other's.
#[derive(Clone, Serialize, Deserialize)]
pub struct Story {
    pub test: String,
    pub steps: Vec<Finding>,
}

impl Explanation {
    pub fn of(
        submission: &Submission,
        suite: &Suite,
        options: &Options,
        progress: &dyn Progress,
    ) -> Result<(Self, Diagnosis)> {
        let seen =
            engine::observe(submission.language, &submission.program, suite.clone(), options, progress)?;
        let diagnosis = engine::diagnose(&seen, &options.ranker);
        let reader = Reader { submission, index: LineIndex::new(&seen.program), seen: &seen };
        let is_own = |fix: &&Fix| fix.changes.iter().all(|change| submission.is_own(&change.place.file));
        let fix = diagnosis.fix.as_ref().filter(is_own).map(|fix| fix.replacements.clone());
        let spots = reader.spots(&diagnosis, fix.is_some());
        Ok((Self { spots, fix, stories: reader.stories(&diagnosis) }, diagnosis))
    }
}

struct Reader<'a> {
    submission: &'a Submission,
    seen: &'a Observations,
    index: LineIndex,
}

impl Reader<'_> {
    fn spots(&self, diagnosis: &Diagnosis, is_fixed: bool) -> Vec<Spot> {
        let own = diagnosis.ranking.iter().filter(|suspect| self.submission.is_own(&suspect.place.file));
        let is_mended =
            |place: &Place| is_fixed && diagnosis.faults.iter().any(|fault| same_line(&fault.place, place));
        let is_settled = is_fixed && !diagnosis.faults.is_empty();
        let worthy = own.enumerate().filter(|(rank, suspect)| {
            *rank == 0
                || if is_settled { is_mended(&suspect.place) } else { suspect.severity != Severity::Green }
        });
        let spots = worthy.take(MOST_SPOTS).map(|(_, suspect)| {
            let line = self.index.line(suspect.place.span);
            let is_here = |span: Span| self.index.lines(span).any(|other| other == line);
            let mut parts = self.seen.search.offered().flat_map(|repair| &repair.parts);
            let mut faults = self.seen.failing().flat_map(|test| &test.faults);
            let warnings =
                self.seen.messages.iter().filter(|it| !it.is_error && it.span.is_some_and(is_here));
            let outline = &self.seen.outline;
            let mut functions = outline.functions.iter();
            Spot {
                place: suspect.place.clone(),
                function: functions.rfind(|it| is_here(it.span)).map(|function| function.name.clone()),
                is_likely: is_mended(&suspect.place) || suspect.severity == Severity::Red,
                site: outline
                    .site_near(suspect.place.span)
                    .map(|site| outline.site(site))
                    .filter(|site| is_here(site.span))
                    .map(|site| site.kind),
                edit: parts
                    .find(|part| part.replacements.iter().any(|new| is_here(new.span)))
                    .map(|it| it.kind),
                fault: faults
                    .find(|fault| is_here(fault.span) || fault.declared.is_some_and(is_here))
                    .map(|fault| fault.kind),
                reasons: suspect.reasons.iter().map(|reason| reason.kind).collect(),
                warnings: warnings.take(MOST_STEPS).map(|warning| warning.text.clone()).collect(),
            }
        });
        spots.collect()
    }

    fn stories(&self, diagnosis: &Diagnosis) -> Vec<Story> {
        let given = self.seen.judged().zip(&diagnosis.tests).filter(|(test, _)| !test.made_up);
        let stories = given.filter(|(test, _)| !test.verdict.is_good()).map(|(test, result)| {
            let faults = test.faults.iter().map(|fault| Finding {
                place: Place::new(&self.seen.program, &self.index, fault.span),
                message: fault.message.clone(),
            });
            let trail = result.failure.iter().flat_map(|failure| failure.stack.iter().chain(&failure.chain));
            let steps = faults.chain(trail.cloned()).filter(|step| self.submission.is_own(&step.place.file));
            Story { test: test.name.clone(), steps: steps.take(MOST_STEPS).collect() }
        });
        stories.filter(|story| !story.steps.is_empty()).collect()
    }
}
