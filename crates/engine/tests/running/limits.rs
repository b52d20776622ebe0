//! Programs and tests at and past the limits in `docs/limits.md`.

use faultlens_core::Verdict;
use faultlens_engine::{CheckOptions, Checker, split_arguments};
use faultlens_lang::{Answers, Clues, LANGUAGES};

use super::*;

#[test]
fn deep_brackets_and_long_expressions_are_refused_in_every_language() {
    let nested = |depth| format!("\nx = {}1{};\n", "(".repeat(depth), ")".repeat(depth));
    let summed = |terms| format!("\nx = 1{};\n", " + f(x, 1)".repeat(terms));
    for &language in LANGUAGES {
        let program = |text| Program::single(&format!("a.{}", language.extensions()[0]), text);
        let (options, checker) = (Options::default(), Checker::new(language, None).unwrap());
        let how = CheckOptions { without_compiler: true, ..CheckOptions::default() };
        let check = |text| checker.check(&program(text), &options, &how, &Silent);
        for (text, words) in [(nested(257), ":2 has brackets nested"), (summed(2000), ":2 has an expression")]
        {
            assert_refused(
                observe(language, &program(text.clone()), Suite::default(), &options, &Silent),
                words,
            );
            assert_refused(check(text), words);
        }
        check(nested(256) + &summed(1).repeat(1100)).unwrap();
    }
}

#[test]
fn the_simulator_refuses_what_macros_blow_up() {
    let doubled = |first: &str, times: usize| -> String {
        let later = (0..times).map(|at| format!("#define A{} A{at} A{at}\n", at + 1));
        format!("#define A0 {first}\n{}", later.collect::<String>())
    };
    let load = |head: String, body: &str| {
        let program = Program::single("a.c", format!("{head}int main(void) {{ int x = 1; {body} }}"));
        let work = move || language().simulator().unwrap().load(&program, &[]);
        std::thread::Builder::new().stack_size(8 << 20).spawn(work).unwrap().join().unwrap()
    };
    assert_eq!(load(doubled("", 60), "A60"), Err("too much text"));
    assert_eq!(load(doubled("+ x", 16), "x = x A16;"), Err("a statement too long"));
    assert_eq!(load(doubled("typeof(", 16), "A16"), Err("nesting too deep"));
}

#[test]
fn only_the_start_of_a_long_table_is_edited() {
    let edits = |entries: usize| {
        let program =
            program(&format!("int t[] = {{{}}}; return {}*t;", "7, ".repeat(entries), "*&".repeat(60)));
        let focus: Vec<_> = language().outline(&program).sites.iter().map(|site| site.span).collect();
        let answers = Answers::default();
        let clues = Clues::new(&answers, &focus);
        language().edits(&program, &clues, 0.0..4.0).len()
    };
    assert_eq!(edits(20_000), edits(1000));
    assert!(edits(200) > edits(100));
}

#[test]
fn settings_and_arguments_past_their_limits_are_refused() {
    let package = |yaml: &str| Folder::with(&[("problem.yaml", yaml), ("data/sample/1.in", "")]).suite();
    assert_refused(package(&"[".repeat(100_000)), "nested over 128 deep");
    assert_refused(split_arguments(&[b'a'; 128 << 10]), "over 127 KB");
}

#[test]
fn a_slow_test_never_gets_a_verdict_that_it_has_not_earned() {
    let program = program("int n; scanf(\"%d\", &n); while (n == 0); usleep(60000); puts(\"1\");");
    let verdicts = |tests: &[(&str, &str)]| {
        let tests = tests.iter().map(|(input, output)| test(input, output)).collect();
        let (time_limit, ranker) = (Some(Duration::from_millis(400)), "ochiai".parse().unwrap());
        let found = diagnosed_with(&program, tests, Options { time_limit, ranker, ..Options::default() });
        (found.tests.iter().map(|test| test.verdict).collect::<Vec<_>>(), found.notes.concat())
    };
    let (listed, notes) = verdicts(&[("0", "1"), ("11", "1")]);
    assert!(listed == [Verdict::TimeLimit] && notes.contains("test 2 has no verdict"), "{listed:?} {notes}");
    let (listed, _) = verdicts(&[("0", "1"), ("11", "1"), (&"1 ".repeat(1000), "1")]);
    assert_eq!(listed, [Verdict::TimeLimit, Verdict::Accepted, Verdict::Accepted]);
}
