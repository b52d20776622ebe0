//! Diagnoses made by hand, one for each thing that a report must get right.

use bstr::ByteSlice;
use faultlens_core::*;

type Sample = (Program, Diagnosis);

const SUM: &str = "\
#include <stdio.h>

int sum(int n) {
    int total = 1;
    for (int i = 1; i < n; i++)
        total += i;
    return total;
}

int main(void) {
    int n;
    scanf(\"%d\", &n);
    printf(\"%d\\n\", sum(n));
}
";

pub fn all() -> Vec<(&'static str, Program, Diagnosis)> {
    let samples = [
        ("accepted", accepted()),
        ("wrong_answer", wrong_answer()),
        ("several_faults", several_faults()),
        ("unsure_with_partial_fix", unsure_with_partial_fix()),
        ("formula", formula()),
        ("crash", crash()),
        ("made_up_test", made_up_test()),
        ("compile_error", compile_error()),
        ("untidy_text", untidy_text()),
        ("doubtful_word", doubtful_word()),
        ("correct", correct()),
    ];
    samples.into_iter().map(|(name, (program, diagnosis))| (name, program, diagnosis)).collect()
}

fn place(program: &Program, text: &str) -> Place {
    let start = program.files[0].text.find(text).unwrap();
    Place::new(program, &LineIndex::new(program), Span::new(0, start..start + text.len()))
}

fn finding(program: &Program, text: &str, message: &str) -> Finding {
    Finding { place: place(program, text), message: message.to_owned() }
}

fn suspect(program: &Program, text: &str, score: f64, reasons: &[&str]) -> Suspect {
    let reason = |message: &&str| Reason { kind: ReasonKind::Experiment, message: (*message).to_owned() };
    let reasons = reasons.iter().map(reason).collect();
    Suspect { place: place(program, text), score, severity: Severity::of_chance(score), reasons }
}

fn fix(program: &Program, changes: &[(&str, &str)]) -> Fix {
    let replacement = |&(old, new): &(&str, &str)| Replacement::new(place(program, old).span, new);
    Fix::new(program, &changes.iter().map(replacement).collect::<Vec<_>>())
}

fn test(name: &str, verdict: Verdict, failure: Option<Failure>) -> TestResult {
    TestResult { name: name.to_owned(), verdict, made_up: false, lines: vec![4, 5, 7], failure }
}

fn failure(input: &str, expected: &str, actual: &str) -> Failure {
    let column = expected.chars().zip(actual.chars()).take_while(|(a, b)| a == b).count() as u32 + 1;
    let [expected_line, actual_line] = [expected, actual].map(|line| Some(line.to_owned()));
    Failure {
        input: input.to_owned(),
        expected: expected_line.clone(),
        actual: actual.to_owned(),
        difference: Some(Difference {
            line: 1,
            word: 1,
            column,
            expected: expected_line,
            actual: actual_line,
        }),
        ending: None,
        printed: Vec::new(),
        chain: Vec::new(),
        stack: Vec::new(),
    }
}

fn sum(verdict: Verdict) -> Sample {
    (Program::single("sum.c", SUM), Diagnosis::new(verdict, "abnr"))
}

pub fn accepted() -> Sample {
    let (program, mut diagnosis) = sum(Verdict::Accepted);
    diagnosis.tests = ["1", "2", "3"].map(|name| test(name, Verdict::Accepted, None)).into();
    (program, diagnosis)
}

fn failing() -> Sample {
    let (program, mut diagnosis) = sum(Verdict::WrongAnswer);
    diagnosis.tests = vec![
        test("1", Verdict::Accepted, None),
        test("2", Verdict::WrongAnswer, Some(failure("5\n", "15", "11"))),
        test("3", Verdict::WrongAnswer, Some(failure("3\n", "6", "4"))),
    ];
    (program, diagnosis)
}

pub fn wrong_answer() -> Sample {
    let (program, mut diagnosis) = failing();
    diagnosis.tests[1].failure.as_mut().unwrap().chain =
        vec![finding(&program, "printf", "prints 11"), finding(&program, "total += i", "`total` becomes 11")];
    diagnosis.ranking = vec![
        suspect(&program, "i < n", 0.91, &["with `i <= n`, all 3 tests pass", "it ends the loop at `i` = 5"]),
        suspect(&program, "total += i", 0.04, &[]),
        suspect(&program, "return total", 0.001, &[]),
    ];
    let function = |name: &str, red, green, most_suspicious_line, quality| {
        let (name, place) = (name.to_owned(), place(&program, name));
        FunctionSummary { name, place, red, orange: 0, green, most_suspicious_line, quality }
    };
    diagnosis.functions = vec![function("main", 0, 3, 13, 0.98), function("sum", 1, 3, 5, 0.08)];
    diagnosis.fix = Some(fix(&program, &[("i < n", "i <= n")]));
    (program, diagnosis)
}

fn several_faults() -> Sample {
    let (program, mut diagnosis) = failing();
    diagnosis.ranking = vec![
        suspect(&program, "i < n", 0.8, &["change this to `i <= n`", "it ends the loop at `i` = 5"]),
        suspect(&program, "total = 1", 0.7, &[]),
    ];
    diagnosis.faults = vec![
        finding(&program, "i < n", "change this to `i <= n`"),
        finding(&program, "total = 1", "change this to `total = 0`"),
    ];
    diagnosis.fix = Some(fix(&program, &[("total = 1", "total = 0"), ("i < n", "i <= n")]));
    (program, diagnosis)
}

fn unsure_with_partial_fix() -> Sample {
    let (program, mut diagnosis) = failing();
    diagnosis.ranking = vec![
        suspect(&program, "i < n", 0.3, &["with `i <= n`, the output is closer"]),
        suspect(&program, "total += i", 0.2, &["it wrote the wrong value"]),
        suspect(&program, "return total", 0.05, &[]),
    ];
    let edit = fix(&program, &[("return total", "total++;\n    return total")]);
    diagnosis.partial_fix = Some(PartialFix { edit, message: "1 of 2 failing tests then passes".to_owned() });
    diagnosis.notes = vec!["the output of test 3 differs from run to run".to_owned()];
    (program, diagnosis)
}

fn formula() -> Sample {
    let (program, mut diagnosis) = failing();
    (diagnosis.ranker, diagnosis.calibrated) = ("ochiai".to_owned(), false);
    diagnosis.ranking = vec![suspect(&program, "total += i", 1.0, &[]), suspect(&program, "i < n", 0.4, &[])];
    (program, diagnosis)
}

fn crash() -> Sample {
    let (program, mut diagnosis) = sum(Verdict::RuntimeError);
    let mut stack = vec![finding(&program, "total += i", "it stopped here, in `sum`")];
    stack.extend(vec![finding(&program, "sum(n)", "called from here"); 11]);
    let ending = Some("killed by a segmentation fault".to_owned());
    let crash = Failure { difference: None, ending, stack, ..failure(&"7\n".repeat(9), "", "") };
    diagnosis.tests = vec![test("big", Verdict::RuntimeError, Some(crash))];
    diagnosis.ranking = vec![suspect(&program, "total += i", 0.7, &["the program crashes here"])];
    (program, diagnosis)
}

fn made_up_test() -> Sample {
    let (program, mut diagnosis) = accepted();
    diagnosis.verdict = Verdict::WrongAnswer;
    let failing = test("made-up-1", Verdict::WrongAnswer, Some(failure("0\n", "0", "1")));
    diagnosis.tests.push(TestResult { made_up: true, ..failing });
    diagnosis.ranking = vec![suspect(&program, "total = 1", 0.7, &[])];
    (program, diagnosis)
}

fn compile_error() -> Sample {
    let (program, mut diagnosis) = sum(Verdict::CompileError);
    diagnosis.errors = vec![finding(&program, "scanf", "expected ';' before 'scanf'")];
    diagnosis.ranking = vec![suspect(&program, "scanf", 0.9, &["expected ';' before 'scanf'"])];
    (program, diagnosis)
}

/// A byte order mark, tabs, wide characters, Latin-1, CRLF, markup and escape codes.
pub fn untidy_text() -> Sample {
    let source = ["\u{feff}\t/* 合計 ".as_bytes(), b"\xe9 \x1b[2J </script> */\tx = y + 1;\r\n"].concat();
    let program = Program::single("a\x1b[2J.c", source);
    let mut diagnosis = Diagnosis::new(Verdict::WrongAnswer, "abnr");
    let failure = failure("\x1b[2J\r\n", "<b>", "<b>\x1b[2J");
    diagnosis.tests = vec![test("<!--\x1b[2J\n", Verdict::WrongAnswer, Some(failure))];
    diagnosis.ranking = vec![suspect(&program, "y + 1", 0.999, &["it prints `\x1b[2J`", "and `\x1b[2J`"])];
    diagnosis.notes = vec!["\x1b[2J".to_owned()];
    diagnosis.fix = Some(fix(&program, &[("y + 1", "y")]));
    (program, diagnosis)
}

pub fn doubtful_word() -> Sample {
    let (program, mut diagnosis) = sum(Verdict::Incorrect);
    let (word, suggestion) = ("+=".to_owned(), "*=".to_owned());
    diagnosis.candidates =
        Some(vec![Candidate { place: place(&program, "+="), word, suggestion, probability: 0.75 }]);
    diagnosis.error_probability = Some(0.8);
    diagnosis.ranking = vec![suspect(&program, "+=", 0.75, &[])];
    (program, diagnosis)
}

fn correct() -> Sample {
    let (program, mut diagnosis) = sum(Verdict::Correct);
    (diagnosis.error_probability, diagnosis.candidates) = (Some(0.03), Some(Vec::new()));
    diagnosis.ranking = vec![suspect(&program, "+=", 0.01, &[])];
    (program, diagnosis)
}
