//! The kinds of fix that the search finds, and those that it must not offer.

use faultlens_core::Program;
use faultlens_engine::{Options, Test};

use crate::{diagnosed, diagnosed_with, program, test};

/// The fixed text, with its white space dropped.
#[track_caller]
fn fixed(program: &Program, tests: &[(&str, &str)]) -> String {
    let fix = diagnosed(program, tests).fix.expect("no fix was found");
    program.edited(&fix.replacements).files[0].text.to_string().split_whitespace().collect()
}

fn by_rule(inputs: &[(i64, i64)], rule: impl Fn(i64, i64) -> i64) -> Vec<Test> {
    inputs.iter().map(|&(a, b)| test(&format!("{a} {b}\n"), &format!("{}\n", rule(a, b)))).collect()
}

const PAIRS: &[(i64, i64)] = &[(3, 4), (10, 7), (25, 6), (8, 8), (41, 5), (13, 30), (6, 3), (90, 11)];

#[test]
fn several_faults_are_reported_as_several() {
    let program = program(
        "int n, sum = 0;\nscanf(\"%d\", &n);\nfor (int i = 1; i < n; i++)\nsum += i * i;\nprintf(\"Totl: %d\\n\", sum);",
    );
    let diagnosis = diagnosed(&program, &[("1", "Total: 1"), ("2", "Total: 5"), ("5", "Total: 55")]);
    let mut lines: Vec<u32> = diagnosis.faults.iter().map(|fault| fault.place.line).collect();
    lines.sort_unstable();
    assert_eq!(lines, ["for", "Totl"].map(|code| crate::line_of(&program, code)));
    assert!(diagnosis.fix.is_some());
}

#[test]
fn a_missing_reset_goes_inside_the_loop_in_the_file_s_layout() {
    let program = program(
        "\n    int a, b, sum = 0;\n    while (scanf(\"%d %d\", &a, &b) == 2) {\n        for (int i = a; i <= b; i++)\n            \
         sum += i;\n        printf(\"%d\\n\", sum);\n    }\n",
    );
    let fix =
        diagnosed(&program, &[("1 3", "6"), ("1 2 4 6", "3\n15"), ("2 5 1 1 3 4", "14\n1\n7")]).fix.unwrap();
    assert!(fix.patch.contains("\n+        sum = 0;\n"), "{}", fix.patch);
}

#[test]
fn a_condition_is_made_from_values_seen_at_run_time() {
    let program = program(
        "int n, x, count = 0;\nscanf(\"%d %d\", &n, &x);\nfor (int i = 1; i <= n; i++)\nif (i % 2 == 1)\ncount++;\nprintf(\"%d\\n\", count);",
    );
    let tests = by_rule(PAIRS, |n, x| (1..=n).filter(|i| i % 2 == 1 && *i != x).count() as i64);
    let patch = diagnosed_with(&program, tests, Options::default()).fix.unwrap().patch;
    assert!(patch.contains("i != x") || patch.contains("i == x"), "{patch}");
}

#[test]
fn an_expression_is_made_from_the_values_wanted() {
    let program = program("int a, b;\nscanf(\"%d %d\", &a, &b);\nprintf(\"%d\\n\", 7);");
    let patch =
        diagnosed_with(&program, by_rule(PAIRS, |a, b| a * b - a), Options::default()).fix.unwrap().patch;
    assert!(
        patch.contains("(b - 1) * a") || patch.contains("* a - a") || patch.contains("* b - a"),
        "{patch}"
    );
}

#[test]
fn a_piece_of_a_reference_is_borrowed_in_the_program_s_own_names() {
    let faulty = program("int a, b, r;\nscanf(\"%d %d\", &a, &b);\nr = a;\nprintf(\"%d\\n\", r);");
    let right = program(
        "int x, y, z;\nscanf(\"%d %d\", &x, &y);\nz = (x * 37 + y * y) % 101;\nprintf(\"%d\\n\", z);",
    );
    let options = Options { references: vec![right], ..Options::default() };
    let fix = diagnosed_with(&faulty, by_rule(PAIRS, |a, b| (a * 37 + b * b) % 101), options).fix.unwrap();
    assert!(fix.patch.contains("(a * 37 + b * b) % 101"), "{}", fix.patch);
}

#[test]
fn an_overflow_widens_the_type_and_its_formats() {
    let program =
        program("int a, b;\nscanf(\"%d %d\", &a, &b);\nint area = a * b;\nprintf(\"%d\\n\", area);");
    let text =
        fixed(&program, &[("3 4", "12"), ("100000 300000", "30000000000"), ("70000 70000", "4900000000")]);
    assert!(text.contains("longlongarea") && text.contains("%lld\\n"), "{text}");
}

#[test]
fn a_fix_leaves_no_variable_unset() {
    let program =
        program("int n, sum;\nscanf(\"%d\", &n);\nwhile (n > 0) sum += n--;\nprintf(\"sum=%d\\n\", sum);");
    let text = fixed(&program, &[("1", "sum: 1"), ("3", "sum: 6"), ("4", "sum: 10")]);
    assert!(text.contains("sum=0"), "{text}");
}

#[test]
fn one_odd_answer_is_not_pasted_in() {
    let program = program("int a, b;\nscanf(\"%d %d\", &a, &b);\nprintf(\"%d\\n\", a + b);");
    let tests = by_rule(PAIRS, |a, b| if a == 41 { 987_654 } else { a + b });
    let diagnosis = diagnosed_with(&program, tests, Options::default());
    assert_eq!(diagnosis.fix, None);
    assert!(!diagnosis.ranking.is_empty());
}

#[test]
fn a_partial_fix_says_what_it_achieves_and_is_not_the_fix() {
    let program = program("int a, b;\nscanf(\"%d %d\", &a, &b);\nprintf(\"%d\\n\", a - b);");
    let diagnosis = diagnosed_with(
        &program,
        by_rule(PAIRS, |a, b| if a == 41 { 987_654 } else { a + b }),
        Options::default(),
    );
    assert_eq!(diagnosis.fix, None);
    assert_eq!(diagnosis.partial_fix.unwrap().message, "7 of 8 failing tests then pass");
}

#[test]
fn with_no_expected_output_nothing_is_confirmed() {
    let program = program("int *p = NULL;\n*p = 1;");
    let diagnosis =
        diagnosed_with(&program, vec![Test { expected: None, ..test("", "") }], Options::default());
    assert_eq!((diagnosis.fix, diagnosis.ranking[0].place.line), (None, crate::line_of(&program, "*p = 1")));
}

#[test]
fn a_fault_that_only_a_very_long_test_shows_is_mended() {
    let program = program(
        "int n;\nint sum = 0;\nscanf(\"%d\", &n);\nfor (int i = 0; i < n; i++)\nsum += 100;\nprintf(\"%d\", sum);",
    );
    assert!(fixed(&program, &[("0", "0"), ("7", "700"), ("40000000", "4000000000")]).contains("longlongsum"));
}
