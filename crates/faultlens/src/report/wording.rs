//! What a diagnosis has to say, and in which words, for every view that is written in Rust.

use faultlens_core::{Candidate, Diagnosis, Finding, Place, Severity, Suspect, TestResult, Verdict};

/// The most lines that are put forward when no fix settles the matter.
const MOST_GUESSES: usize = 3;

pub fn verdict(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Accepted => "accepted",
        Verdict::WrongAnswer => "wrong answer",
        Verdict::RuntimeError => "run-time error",
        Verdict::TimeLimit => "time limit exceeded",
        Verdict::MemoryLimit => "memory limit exceeded",
        Verdict::OutputLimit => "too much output",
        Verdict::CompileError => "does not compile",
        Verdict::Correct => "no error found",
        Verdict::Incorrect => "probably incorrect",
    }
}

/// A chance as a percentage that never claims certainty.
pub fn percent(chance: f64) -> String {
    match (chance * 100.0).round() as u32 {
        0 => "<1%".to_owned(),
        whole => format!("{}%", whole.min(99)),
    }
}

pub fn score(diagnosis: &Diagnosis, score: f64) -> String {
    match diagnosis.calibrated {
        true => percent(score),
        false if score.abs() < 1e6 => format!("{} {score:.3}", diagnosis.ranker),
        false => format!("{} {score:.1e}", diagnosis.ranker),
    }
}

pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

fn all_pass(tests: usize) -> String {
    match tests {
        1 => "the test passes".to_owned(),
        2 => "both tests pass".to_owned(),
        _ => format!("all {tests} tests pass"),
    }
}

/// What is known of the program once its fix is applied.
pub fn fix_result(diagnosis: &Diagnosis) -> String {
    match diagnosis.tests.len() {
        0 => "the program compiles".to_owned(),
        tests => all_pass(tests),
    }
}

pub fn headline(diagnosis: &Diagnosis) -> String {
    format!("{}: {}", verdict(diagnosis.verdict), outcome(diagnosis))
}

/// What follows the verdict: how the tests went, or how sure `check` is.
pub fn outcome(diagnosis: &Diagnosis) -> String {
    if !diagnosis.errors.is_empty() {
        return count(diagnosis.errors.len(), "compile error");
    }
    if let Some(chance) = diagnosis.error_probability {
        return format!("the chance of an error is {}", percent(chance));
    }
    let given: Vec<&TestResult> = diagnosis.tests.iter().filter(|test| !test.made_up).collect();
    let failing = given.iter().filter(|test| !test.verdict.is_good()).count();
    match (failing, given.len()) {
        _ if diagnosis.verdict == Verdict::CompileError => "no test was run".to_owned(),
        (0, all) if diagnosis.verdict.is_good() => all_pass(all),
        (0, 0) => "an input that faultlens made up fails".to_owned(),
        (0, all) => format!("{}, but an input that faultlens made up fails", all_pass(all)),
        (1, 1) => "the test fails".to_owned(),
        (1, all) => format!("1 of {all} tests fails"),
        (failing, all) => format!("{failing} of {all} tests fail"),
    }
}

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
pub fn main_failure(diagnosis: &Diagnosis) -> Option<(&TestResult, &faultlens_core::Failure)> {
    let failures = || diagnosis.tests.iter().filter_map(|test| Some((test, test.failure.as_ref()?)));
    failures().find(|(_, failure)| !failure.chain.is_empty()).or_else(|| failures().next())
}
