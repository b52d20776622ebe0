//! The hard cases, and the usual slips, in Python.

use faultlens_core::{Program, ReasonKind, Verdict};
use faultlens_engine::{Options, Suite, load_program};
use faultlens_testing::needs;

use crate::locating::{SQUARES, reason};
use crate::{Folder, diagnosed, diagnosed_with, line_of, outcomes, test};

fn program(text: impl AsRef<[u8]>) -> Program {
    Program::single("-it's a.py", text.as_ref())
}

/// The line that holds `faulty` ranks first, and the confirmed fix holds `mended`.
#[track_caller]
pub fn check_program(program: Program, tests: &[(&str, &str)], verdict: Verdict, faulty: &str, mended: &str) {
    let (diagnosis, text) = (diagnosed(&program, tests), &program.files[0].text.to_string());
    assert_eq!(
        (diagnosis.verdict, diagnosis.ranking[0].place.line),
        (verdict, line_of(&program, faulty)),
        "{text}"
    );
    let fixed = program.edited(&diagnosis.fix.expect(text).replacements).files.remove(0).text.to_string();
    assert!(fixed.contains(mended), "{fixed}");
}

#[track_caller]
fn check(text: &str, tests: &[(&str, &str)], verdict: Verdict, faulty: &str, mended: &str) {
    check_program(program(text), tests, verdict, faulty, mended);
}

#[test]
fn an_exception_has_its_site_its_stack_and_the_values() {
    needs!("python3");
    let program = program(
        "def share(all, parts):\n    return all // parts\nn = int(input())\nprint(share(12, n - 2))\n",
    );
    let diagnosis = diagnosed(&program, &[("2", "6"), ("4", "3")]);
    let stack = &diagnosis.tests[0].failure.as_ref().unwrap().stack;
    assert_eq!(stack.iter().map(|frame| frame.place.line).collect::<Vec<_>>(), [2, 4]);
    assert!(reason(&diagnosis, &program, "all // parts", ReasonKind::RuntimeFault).contains("parts = 0"));
}

#[test]
fn ending_early_keeps_the_trace() {
    needs!("python3");
    for ending in ["os.abort()", "exit(3)"] {
        let program =
            program(format!("import os\nn = int(input())\nif n > 2:\n    {ending}\nprint(n * n)\n"));
        let diagnosis = diagnosed(&program, SQUARES);
        assert_eq!(diagnosis.verdict, Verdict::RuntimeError);
        assert_eq!(diagnosis.tests[1].failure.as_ref().unwrap().stack[0].place.line, 4, "{ending}");
    }
}

#[test]
fn an_endless_loop_is_named() {
    needs!("python3");
    let program = program(
        "n = int(input())\ntotal = i = 0\nwhile i < n:\n    for j in range(n):\n        total += 1\nprint(total)\n",
    );
    let diagnosis = diagnosed(&program, SQUARES);
    assert!(reason(&diagnosis, &program, "while", ReasonKind::EndlessLoop).contains("does not end"));
    assert!(diagnosis.fix.unwrap().patch.contains("i += 1"));
}

#[test]
fn endless_recursion_is_a_stack_overflow_at_the_call() {
    needs!("python3");
    let program = program(
        "def total(n):\n    if n == 0:\n        return 0\n    return n + total(n)\nprint(total(int(input())))\n",
    );
    let diagnosis = diagnosed(&program, &[("0", "0"), ("3", "6"), ("4", "10")]);
    assert!(reason(&diagnosis, &program, "n + total", ReasonKind::RuntimeFault).contains("stack overflow"));
    assert!(diagnosis.fix.unwrap().patch.contains("total(n - 1)"));
}

#[test]
fn floods_and_prying_end_with_their_verdicts() {
    needs!("python3");
    let folder = Folder::with(&[("answer", "42")]);
    let cases = [
        ("while True: print('many words' * 1000)".to_owned(), Verdict::OutputLimit),
        ("rows = []\nwhile True: rows.append([1] * 10**6)".into(), Verdict::MemoryLimit),
        (format!("print(open({:?}).read())", folder.path("answer")), Verdict::RuntimeError),
        ("import os, time\nif os.fork() == 0: time.sleep(100)\nprint(42)".into(), Verdict::Accepted),
    ];
    let suite = Suite { tests: vec![test("", "42")], ..Suite::default() };
    for (text, verdict) in cases {
        let options = Options { memory_limit: Some(64 << 20), ..Options::default() };
        assert_eq!(outcomes(&program(&text), &suite, &options)[0].verdict, verdict, "{text}");
    }
}

#[test]
fn output_that_varies_is_said_to() {
    needs!("python3");
    let diagnosis = diagnosed_with(
        &program("import random\nprint(random.random())\n"),
        vec![test("", "2")],
        Options { effort: faultlens_engine::Effort::Quick, ..Options::default() },
    );
    assert!(diagnosis.notes.iter().any(|note| note.contains("differs from run to run")));
}

#[test]
fn slips_in_reading_and_printing_are_mended() {
    needs!("python3");
    check("n = int(input('Number: '))\nprint(n * n)\n", SQUARES, Verdict::WrongAnswer, "Number", "input())");
    let sums = &[("1 2\n3 4\n", "3\n7"), ("5 6\n", "11")];
    check(
        "while True:\n\ta, b = map(int, input().split())\n\tprint(a + b)\n",
        sums,
        Verdict::RuntimeError,
        "input",
        "\texcept EOFError:\n\t\tbreak",
    );
    let thirds = &[("1", "is 0.33"), ("3", "is 1.00")];
    check("n = int(input())\nprint(f'is {n / 3}')\n", thirds, Verdict::WrongAnswer, "print", "{n / 3:.2f}");
}

#[test]
fn slips_in_names_blocks_and_comprehensions_are_mended() {
    needs!("python3");
    check(
        "count = int(input())\nprint(count * conut)\n",
        SQUARES,
        Verdict::RuntimeError,
        "conut",
        "count * count",
    );
    let text = "n = int(input())\ntotal = 0\nfor i in range(n):\n    total += n\n    print(total)\n";
    check(text, SQUARES, Verdict::WrongAnswer, "print", "n\nprint(total)");
    let text =
        "def odd(n):\n    yield from (2 * i + 1 for i in range(1, n))\nprint(sum(odd(int(input()))))\n";
    check(text, SQUARES, Verdict::WrongAnswer, "yield", "range(");
}

#[test]
fn syntax_errors_are_mended_and_the_tests_follow() {
    needs!("python3");
    for (text, faulty, mended) in [
        ("n = int(input())\nif n:\n    n *= n\n   print(n)\n", "print", "print(n)"),
        ("n = int(input())\nif n:\nprint(n * n)\n", "print", "    print"),
        ("n = int(input())\nif n > 0\n    print(n * n)\n", "if", "0:"),
        ("n = int(input())\nprint n * n\n", "print", "print(n * n)"),
    ] {
        check(text, SQUARES, Verdict::CompileError, faulty, mended);
    }
}

#[test]
fn line_ends_marks_and_encodings_change_nothing_or_are_named() {
    needs!("python3");
    let body = b"n = int(input())\r\nif len('\xC3\xA9'): print(n + n)";
    for first in [&b"\xEF\xBB\xBFpass\r\n"[..], b"# coding: latin-1 \xE9\r\n"] {
        let diagnosis = diagnosed(&program([first, body].concat()), SQUARES);
        assert_eq!(
            (diagnosis.ranking[0].place.line, &diagnosis.tests[1].lines[..]),
            (3, &[1, 2, 3][usize::from(first[0] == b'#')..])
        );
        assert!(diagnosis.fix.is_some());
    }
    let diagnosis = diagnosed(&program(b"print(4) # caf\xE9\n"), SQUARES);
    assert!(diagnosis.errors[0].message.contains("not UTF-8"));
}

#[test]
fn a_fault_in_a_module_beside_the_program_is_found_there() {
    needs!("python3");
    let folder = Folder::with(&[
        ("a.py", "from shapes import area\nprint(area(int(input())))\n"),
        ("shapes.py", "def area(side):\n    return side + side\n"),
    ]);
    let diagnosis = diagnosed(&load_program(&folder.path("a.py")).unwrap().0, SQUARES);
    let first = &diagnosis.ranking[0].place;
    assert!(first.file.ends_with("shapes.py") && first.line == 2 && diagnosis.fix.is_some(), "{first:?}");
}
