//! Which places of a diagnosis are put to the user, and what is said of each.

use faultlens_core::{Candidate, Diagnosis, Failure, Finding, Place, Severity, Suspect, TestResult};

use super::wording::{percent, score};

/// The most lines that are put forward when no fix settles the matter.
const MOST_GUESSES: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    CompileError,
    Fault,
    DoubtfulWord,
}

/// One thing to tell the user about one place.
pub struct Remark<'a> {
    pub kind: Kind,
    pub place: &'a Place,
    /// Whether it is more likely than not.
    pub is_likely: bool,
    pub chance: Option<f64>,
    pub title: String,
    /// The strongest first.
    pub reasons: Vec<String>,
    /// What to write in place of a doubtful word.
    pub suggestion: Option<&'a str>,
}

impl Remark<'_> {
    /// The title and the strongest reason, for views with room for one line.
    pub fn summary(&self) -> String {
        self.reasons.first().map_or(self.title.clone(), |reason| format!("{}: {reason}", self.title))
    }
}

pub fn same_line(one: &Place, other: &Place) -> bool {
    one.line == other.line && one.file == other.file
}

/// All that is worth the user's attention, the most pressing first.
pub fn remarks(diagnosis: &Diagnosis) -> Vec<Remark<'_>> {
    if diagnosis.verdict.is_good() {
        return Vec::new();
    }
    let mut remarks: Vec<Remark> = diagnosis.errors.iter().map(compile_error).collect();
    remarks.extend(diagnosis.candidates.iter().flatten().map(doubtful_word));
    // `check` may rest its verdict on a warning, for which it has no word to suggest.
    let is_untold = |first: &&Suspect| !remarks.iter().any(|remark| same_line(remark.place, &first.place));
    if let Some(first) = diagnosis
        .ranking
        .first()
        .filter(is_untold)
        .filter(|_| diagnosis.errors.is_empty() && !remarks.is_empty())
    {
        remarks.insert(0, guess(diagnosis, first, true));
    }
    if remarks.is_empty() {
        remarks = if diagnosis.faults.len() > 1 { faults(diagnosis) } else { guesses(diagnosis) };
    }
    remarks
}

fn compile_error(error: &Finding) -> Remark<'_> {
    Remark {
        kind: Kind::CompileError,
        place: &error.place,
        is_likely: true,
        chance: None,
        title: error.message.clone(),
        reasons: Vec::new(),
        suggestion: None,
    }
}

fn doubtful_word(candidate: &Candidate) -> Remark<'_> {
    let advice = match (candidate.word.as_str(), candidate.suggestion.as_str()) {
        (word, "") => format!("try it without `{word}`"),
        ("", suggestion) => format!("is `{suggestion}` missing here?"),
        (word, suggestion) => format!("did you mean `{suggestion}` in place of `{word}`?"),
    };
    Remark {
        kind: Kind::DoubtfulWord,
        place: &candidate.place,
        is_likely: Severity::of_chance(candidate.probability) == Severity::Red,
        chance: Some(candidate.probability),
        title: format!("this looks wrong ({})", percent(candidate.probability)),
        reasons: vec![advice],
        suggestion: Some(&candidate.suggestion),
    }
}

fn faults(diagnosis: &Diagnosis) -> Vec<Remark<'_>> {
    let mut remarks = Vec::new();
    for (fault, number) in diagnosis.faults.iter().zip(1..) {
        let suspect = diagnosis.ranking.iter().find(|suspect| same_line(&suspect.place, &fault.place));
        let others = suspect.into_iter().flat_map(|suspect| &suspect.reasons).map(|reason| &reason.message);
        let others = others.filter(|&message| *message != fault.message);
        let score =
            suspect.map_or(String::new(), |suspect| format!(" ({})", score(diagnosis, suspect.score)));
        remarks.push(Remark {
            kind: Kind::Fault,
            place: &fault.place,
            is_likely: diagnosis.fix.is_some() || suspect.is_some_and(|s| s.severity == Severity::Red),
            chance: suspect.filter(|_| diagnosis.calibrated).map(|suspect| suspect.score),
            title: format!("fault {number} of {}{score}", diagnosis.faults.len()),
            reasons: [&fault.message].into_iter().chain(others).cloned().collect(),
            suggestion: None,
        });
    }
    remarks
}

/// The first line, and those after it that are of its own colour.
fn guesses(diagnosis: &Diagnosis) -> Vec<Remark<'_>> {
    let Some(first) = diagnosis.ranking.first() else { return Vec::new() };
    let most = if first.severity == Severity::Green { 1 } else { MOST_GUESSES };
    let peers = diagnosis.ranking.iter().take(most).take_while(|suspect| suspect.severity == first.severity);
    peers.enumerate().map(|(index, suspect)| guess(diagnosis, suspect, index == 0)).collect()
}

pub fn guess<'a>(diagnosis: &Diagnosis, suspect: &'a Suspect, is_first: bool) -> Remark<'a> {
    let is_likely = suspect.severity == Severity::Red;
    let title = match (diagnosis.calibrated, is_first, is_likely) {
        (false, true, _) => "most suspicious line",
        (false, false, _) => "also suspicious",
        (true, true, true) => "most likely cause",
        (true, false, true) => "also likely to be wrong",
        (true, true, false) => "not sure; this is the best guess",
        (true, false, false) => "also possible",
    };
    Remark {
        kind: Kind::Fault,
        place: &suspect.place,
        is_likely,
        chance: diagnosis.calibrated.then_some(suspect.score),
        title: format!("{title} ({})", score(diagnosis, suspect.score)),
        reasons: suspect.reasons.iter().map(|reason| reason.message.clone()).collect(),
        suggestion: None,
    }
}

/// The failing test whose chain of values is told.
pub fn main_failure(diagnosis: &Diagnosis) -> Option<(&TestResult, &Failure)> {
    let failures = || diagnosis.tests.iter().filter_map(|test| Some((test, test.failure.as_ref()?)));
    failures().find(|(_, failure)| !failure.chain.is_empty()).or_else(|| failures().next())
}
