//! Verdicts, counts and chances in words, for every view that is written in Rust.

use faultlens_core::{Diagnosis, TestResult, Verdict};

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
