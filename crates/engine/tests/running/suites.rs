//! Tests folders, and the files of other tools.

use std::time::Duration;

use faultlens_engine::complete_suite;

use super::*;

#[test]
fn tests_are_found_beside_the_source_in_natural_order() {
    for place in ["tests/", "test/", ""] {
        let names = ["10.in", "10.out", "2.in", "2.ans", "a [1].in", "a [1].out", "._2.in"]
            .map(|n| format!("{place}{n}"));
        let suite = Folder::with(&names.each_ref().map(|name| (name.as_str(), ""))).suite().unwrap();
        assert_eq!(suite.tests.iter().map(|test| &test.name).collect::<Vec<_>>(), ["2", "10", "a [1]"]);
    }
}

#[test]
fn untidy_tests_equal_clean_ones() {
    let load = |mark: &str, end: &str| {
        let names = ["tests/1.in", "tests/1.out", "tests/1.args", "tests/1.files/data"];
        Folder::with(&names.map(|name| (name, format!("{mark}1 2{end}3{end}")))).suite().unwrap().tests
    };
    assert_eq!(load("\u{feff}", "\r\n"), load("", "\n"));
    assert_eq!(load("", "\r")[0].expected, load("", "\n")[0].expected);
}

#[test]
fn files_as_windows_saves_and_names_them_equal_clean_ones() {
    let load = |names: [&str; 5], saved: fn(&str) -> Vec<u8>| {
        let texts = ["validator_flags: float_tolerance 0.5\n", "3\n", "caf\u{e9}\n", "1\n", "'a b'\n"];
        let files: Vec<_> = names.into_iter().zip(texts.map(saved)).collect();
        Folder::with(&files).suite().unwrap()
    };
    let clean =
        ["problem.yaml", ".timelimit", "data/sample/a 1.in", "data/sample/a 1.ans", "data/sample/a 1.args"];
    let untidy = [
        "Problem.YML",
        ".timelimit",
        "data/sample/a 1.IN",
        "data/sample/a 1.ans.txt",
        "data/sample/a 1.Args",
    ];
    let wide = |text: &str| {
        format!("\u{feff}{text}").replace('\n', "\r\n").encode_utf16().flat_map(u16::to_le_bytes).collect()
    };
    let suite = load(clean, |text| text.into());
    assert_eq!(
        (suite.time_limit, suite.comparison.absolute_tolerance),
        (Some(Duration::from_secs(3)), Some(0.5))
    );
    assert_eq!(load(untidy, wide), suite);
}

#[test]
fn arguments_and_files_reach_the_program() {
    let folder = Folder::with(&[
        ("tests/1.args", "'two words' in/data.in"),
        ("tests/1.files/in/data.in", "x"),
        ("tests/1.out", "two words x"),
    ]);
    let body = "printf(\"%s %c\", argv[1], getc(fopen(argv[2], \"r\")));";
    let seen = outcomes(&program(body), &folder.suite().unwrap(), &Options::default());
    assert!(matches!(&seen[..], [only] if only.verdict.is_good()));
}

#[test]
fn a_suite_that_cannot_be_used_says_what_to_do() {
    type Files<'a> = &'a [(&'a str, &'a [u8])];
    let cases: [(Files, &str); 7] = [
        (&[("a.c", b"")], "no tests found"),
        (&[("tests/1.in", b"")], "add it (1.out)"),
        (&[("tests/1.in", b""), ("tests/1.out", b""), ("tests/2.out", b"")], "2.out has no input"),
        (&[("tests/1.in", b"\xFF\xFE\0\x001\0\0\0"), ("tests/1.out", b"")], "UTF-32"),
        (&[("tests/1.in", b""), ("tests/1.IN", b"")], "same part of one test"),
        (
            &[("problem.yaml", b"limits: {time_limit: 2s}"), ("data/sample/1.in", b"")],
            "`2s` as its time limit",
        ),
        (&[("tests/1.args", b"'open"), ("tests/1.out", b"")], "unclosed quote"),
    ];
    for (files, words) in cases {
        assert_refused(Folder::with(files).suite(), words);
    }
}

#[test]
fn a_helper_file_gives_tests_and_limits() {
    let problem = r#"{"name": "A", "timeLimit": 1500, "memoryLimit": 256, "tests": [{"id": 7, "input": "1\r\n", "output": "2"}]}"#;
    let suite = Folder::with(&[(&format!(".cph/.a.c_{}.prob", "0f".repeat(16)), problem)]).suite().unwrap();
    assert_eq!(suite.tests, [test("1\n", "2")]);
    assert_eq!((suite.time_limit, suite.memory_limit), (Some(Duration::from_millis(1500)), Some(256 << 20)));
}

#[test]
fn missing_outputs_come_from_a_reference_that_works() {
    let folder = Folder::with(&[("tests/1.in", "a"), ("tests/2.in", "b"), ("tests/2.out", "given")]);
    let complete = |body| {
        let mut suite = Suite::load(
            &folder.path("a.c"),
            &SuiteOptions { has_reference: true, ..SuiteOptions::default() },
        )?;
        complete_suite(
            &mut suite,
            language(),
            &Options { references: vec![program(body)], ..Options::default() },
            &Silent,
        )?;
        Ok(suite.tests.into_iter().flat_map(|test| test.expected).collect::<Vec<_>>())
    };
    assert_refused(complete("abort();"), "crashes with signal 6 on test 1");
    assert_eq!(complete("putchar(getchar());").unwrap(), ["a", "given"]);
}

#[test]
fn a_lone_input_passes_whatever_is_printed() {
    let folder = Folder::with(&[("crash.txt", "x")]);
    let options = SuiteOptions { input: Some(folder.path("crash.txt")), ..SuiteOptions::default() };
    let suite = Suite::load(&folder.path("a.c"), &options).unwrap();
    assert!(outcomes(&program("puts(\"anything\");"), &suite, &Options::default())[0].verdict.is_good());
}
