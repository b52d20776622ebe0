//! ICPC problem packages.

use std::time::Duration;

use super::*;

/// Which tests a program passes that prints its input.
fn echo_passes(suite: &Suite) -> Vec<bool> {
    let echo = program("for (int c; (c = getchar()) != EOF;) putchar(c);");
    outcomes(&echo, suite, &Options::default()).iter().map(|outcome| outcome.verdict.is_good()).collect()
}

#[test]
fn a_legacy_package_is_found_around_its_submission() {
    let folder = Folder::with(&[
        ("problem.yaml", "validator_flags: float_tolerance 1e-2\nlimits:\n  memory: 128\n"),
        ("data/secret/1.in", "1.5"),
        ("data/secret/1.ans", "1"),
        ("data/sample/1.in", "YES\n\n1.001"),
        ("data/sample/1.ans", "yes 1"),
        ("submissions/accepted/a.c", ""),
        ("submissions/accepted/b.c", ""),
    ]);
    let suite = Suite::load(&folder.path("submissions/accepted/a.c"), &SuiteOptions::default()).unwrap();
    assert_eq!(echo_passes(&suite), [true, false]);
    assert!(matches!(&suite.references[..], [only] if only.ends_with("b.c")));
    assert_eq!(suite.memory_limit, Some(128 << 20));
}

#[test]
fn the_nearest_settings_of_a_current_package_apply() {
    let folder = Folder::with(&[
        ("problem.yaml", "problem_format_version: 2025-09\nlimits: {time_limit: 3}\n"),
        ("data/secret/test_group.yaml", "output_validator_args: [case_sensitive]"),
        ("data/secret/g/1.in", "A"),
        ("data/secret/g/1.ans", "a"),
        ("data/secret/g/2.in", "A 1.2"),
        ("data/secret/g/2.ans", "a 1"),
        ("data/secret/g/2.yaml", "args: [x]\noutput_validator_args: [float_absolute_tolerance, 0.5]"),
        ("data/invalid_input/1.in", ""),
    ]);
    let suite = folder.suite().unwrap();
    assert_eq!(echo_passes(&suite), [false, true]);
    assert_eq!(
        (suite.time_limit, &suite.tests[1].input.args[..]),
        (Some(Duration::from_secs(3)), &["x".into()][..])
    );
}

#[test]
fn a_custom_validator_decides() {
    let validator = program(
        "int got, answer; scanf(\"%d\", &got); fscanf(fopen(argv[2], \"r\"), \"%d\", &answer);
         fclose(fopen(strcat(strcpy(malloc(999), argv[3]), \"judgemessage.txt\"), \"w\"));
         exit(got % atoi(argv[4]) == answer ? 42 : 43);",
    );
    let folder = Folder::with(&[
        ("problem.yaml", "validation: custom\nvalidator_flags: 10\n"),
        ("output_validators/modulo/check.c", &validator.files[0].text.to_string()),
        ("data/secret/1.in", "13"),
        ("data/secret/1.ans", "3"),
        ("data/secret/2.in", "14"),
        ("data/secret/2.ans", "3"),
    ]);
    assert_eq!(echo_passes(&folder.suite().unwrap()), [true, false]);
}

#[test]
fn a_checker_that_fails_is_an_error_and_no_verdict() {
    let folder = Folder::with(&[("check/run", "#!/bin/sh\r\necho broken; exit 1\r\n")]);
    let (suite, options) =
        (Suite { checker: Some(folder.path("check")), ..Suite::default() }, Options::default());
    let judge = Judge::new(language(), &suite, &options, &Silent).unwrap();
    let executable = judge.build(&program("")).unwrap().executable.unwrap();
    assert_refused(judge.run(&executable, &test("", "")), "or 43 (wrong)\nbroken");
}

#[test]
fn packages_that_cannot_be_judged_are_refused() {
    for (settings, words) in [
        ("type: [pass-fail, interactive]", "interactive"),
        ("validator_flags: exact", "`exact`"),
        ("a: [", "YAML"),
    ] {
        let folder =
            Folder::with(&[("problem.yaml", settings), ("data/secret/1.in", ""), ("data/secret/1.ans", "")]);
        assert_refused(folder.suite(), words);
    }
}
