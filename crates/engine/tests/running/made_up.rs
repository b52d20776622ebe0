//! Small failing inputs, from a reference.

use faultlens_engine::{Formula, Observations, Ranker, observe};

use super::*;

/// Prints the largest of `n` numbers, if `first` is low enough.
fn largest(first: &str) -> Program {
    program(&format!(
        "int n, x, best = {first}; scanf(\"%d\", &n);
         while (n--) {{ scanf(\"%d\", &x); if (x > best) best = x; }}
         printf(\"%d\", best);"
    ))
}

fn observed(faulty: &Program, suite: Suite, options: Options) -> anyhow::Result<Observations> {
    let references =
        if options.references.is_empty() { vec![largest("-999")] } else { options.references.clone() };
    let options = Options { references, ranker: Ranker::Formula(Formula::Ochiai), ..options };
    observe(language(), faulty, suite, &options, &Silent)
}

fn made_up_input(seen: anyhow::Result<Observations>) -> String {
    seen.unwrap().made_up_tests().first().expect("none was made up").input.stdin.to_string()
}

fn suite(tests: &[(&str, &str)]) -> Suite {
    Suite { tests: tests.iter().map(|(input, answer)| test(input, answer)).collect(), ..Suite::default() }
}

const LONG: (&str, &str) = ("12\n-50 -7 -31 -7 -90 -12 -64 -18 -25 -44 -73 -9\n", "-7");
const PASSED: [(&str, &str); 2] = [("3\n-5 9 -5\n", "9"), ("2\n4 -8\n", "4")];

#[test]
fn a_failing_input_shrinks_within_the_given_ranges() {
    let input = made_up_input(observed(&largest("0"), suite(&[LONG, PASSED[1]]), Options::default()));
    assert_eq!(input, "2\n-1 -1\n");
}

#[test]
fn a_validator_decides_what_is_well_formed() {
    let validator = program("int n; scanf(\"%d\", &n); exit(n >= 3 ? 42 : 43);");
    let folder = Folder::with(&[("validate.c", &validator.files[0].text)]);
    let suite = Suite { input_validators: vec![folder.path("validate.c")], ..suite(&[LONG]) };
    assert_eq!(made_up_input(observed(&largest("0"), suite, Options::default())), "3\n-1 -1 -1\n");
}

#[test]
fn a_fault_that_no_test_shows_is_found_and_a_correct_program_is_left_alone() {
    assert_eq!(made_up_input(observed(&largest("0"), suite(&PASSED), Options::default())), "2\n-1 -1\n");
    let quick = Options { effort: faultlens_engine::Effort::Quick, ..Options::default() };
    let seen = observed(&largest("-500"), suite(&PASSED), quick).unwrap();
    assert!(seen.verdict().is_good() && seen.notes[0].contains("also agrees"), "{:?}", seen.notes);
}

#[test]
fn a_generator_reaches_what_varying_cannot() {
    let folder = Folder::with(&[("make.sh", "echo 1; echo -$((100 * $1))"), ("broken.sh", "exit 3")]);
    let with = |name| {
        let generator = Some(vec!["sh".into(), folder.path(name).display().to_string()]);
        observed(&largest("-500"), suite(&PASSED), Options { generator, ..Options::default() })
    };
    assert_eq!(made_up_input(with("make.sh")), "1\n-600\n");
    assert_refused(with("broken.sh"), "exits with status 3 with seed 1");
}

#[test]
fn a_generators_pipelines_never_fail_to_fork() {
    // Each child that ends signals the shell while it starts the next.
    let script = "set -e; for i in 1 2 3 4 5 6 7 8; do : | : | : | : | : | :; done; echo 1; echo -600";
    let folder = Folder::with(&[("make.sh", script)]);
    let generator = Some(vec!["sh".into(), folder.path("make.sh").display().to_string()]);
    let seen = observed(&largest("-500"), suite(&PASSED), Options { generator, ..Options::default() });
    assert_eq!(made_up_input(seen), "1\n-600\n");
}

#[test]
fn a_reference_that_fails_a_test_is_not_trusted() {
    let options = Options { references: vec![largest("100")], ..Options::default() };
    let seen = observed(&largest("0"), suite(&PASSED), options).unwrap();
    assert!(seen.verdict().is_good() && seen.notes[0].contains("no inputs were made up"));
}
