//! The hard cases in C++, and the mistakes that only C++ allows.

use faultlens_core::{ReasonKind, Verdict};
use faultlens_engine::{Compiler, Effort, load_program};

use super::*;
use crate::locating::{SQUARES, reason};

fn cpp(above: &str, body: &str) -> Program {
    let head = "#include <iostream>\n#include <vector>\nusing namespace std;\n";
    Program::single("a.cpp", format!("{head}{above}\nint main() {{\n{body}\n}}\n"))
}

/// For where the evidence matters, and no fix.
fn glanced_at(program: &Program, tests: &[(&str, &str)]) -> Diagnosis {
    let time_limit = Some(Duration::from_millis(400));
    let options = Options { effort: Effort::Quick, time_limit, ..Options::default() };
    diagnosed_with(program, tests.iter().map(|(input, output)| test(input, output)).collect(), options)
}

#[track_caller]
fn assert_fixed(program: &Program, tests: &[(&str, &str)], words: &[&str]) {
    let patch = diagnosed(program, tests).fix.expect("no fix was found").patch;
    assert!(words.iter().all(|word| patch.contains(word)), "{patch}");
}

#[test]
fn an_exception_in_a_method_has_its_site_and_its_stack() {
    needs!("g++");
    let program = cpp(
        "template <class T> struct Row {\nvector<T> cells;\nT last() const {\nreturn cells.at(cells.size());\n}\n};",
        "Row<int> row{{4, 9}};\ncout << row.last();",
    );
    let diagnosis = glanced_at(&program, &[("", "9")]);
    let stack = &diagnosis.tests[0].failure.as_ref().unwrap().stack;
    let lines: Vec<u32> = stack.iter().map(|frame| frame.place.line).collect();
    assert_eq!(lines, ["cells.at", "row.last"].map(|code| line_of(&program, code)));
    assert!(reason(&diagnosis, &program, "cells.at", ReasonKind::RuntimeFault).contains("nothing catches"));
}

#[test]
fn an_endless_loop_and_endless_recursion_are_named() {
    needs!("g++");
    let program = cpp(
        "int down(int n) {\nreturn n == 0 ? 0 : 1 + down(n);\n}",
        "int n;\ncin >> n;\nwhile (n > 5) {\n}\ncout << down(n);",
    );
    let diagnosis = glanced_at(&program, &[("2", "2"), ("9", "5")]);
    assert_eq!(diagnosis.tests[1].verdict, Verdict::TimeLimit);
    assert!(reason(&diagnosis, &program, "while", ReasonKind::EndlessLoop).contains("does not end"));
    assert!(reason(&diagnosis, &program, "1 + down", ReasonKind::RuntimeFault).contains("stack overflow"));
}

#[test]
fn an_unset_variable_and_a_stray_index_are_named() {
    needs!("g++");
    let program = cpp(
        "",
        "vector<vector<int>> grid(2, vector<int>(3));\nint n, product;\ncin >> n;\nproduct *= n * n;\n\
         cout << product + 0 * grid[1][3];",
    );
    let diagnosis = glanced_at(&program, SQUARES);
    assert!(reason(&diagnosis, &program, "int n, product", ReasonKind::RuntimeFault).contains("`product`"));
    assert!(reason(&diagnosis, &program, "cout", ReasonKind::RuntimeFault).contains("uses index 3"));
}

#[test]
fn a_prompt_ranks_first_however_the_file_is_saved() {
    needs!("g++");
    let clean = cpp("// caf_", "int n;\ncout << \"Enter a number: \";\ncin >> n;\ncout << n * n << endl;");
    let text = clean.files[0].text.to_string().replace('\n', "\r\n");
    let bytes = text.trim_end().bytes().map(|byte| if byte == b'_' { 0xE9 } else { byte });
    let untidy =
        Program::single("-a b.cpp", b"\xEF\xBB\xBF".iter().copied().chain(bytes).collect::<Vec<u8>>());
    let diagnosis = diagnosed(&untidy, SQUARES);
    assert_eq!(diagnosis.ranking[0].place.line, line_of(&clean, "Enter"));
    assert!(diagnosis.fix.is_some());
}

#[test]
fn a_number_is_printed_as_the_answers_are_with_the_header_that_takes() {
    needs!("g++");
    let program = cpp("", "double x;\ncin >> x;\ncout << x / 3 << endl;");
    let tests = [("1", "0.33"), ("6", "2.00"), ("20", "6.67")];
    assert_fixed(&program, &tests, &["<< fixed << setprecision(2) << x / 3", "+#include <iomanip>"]);
}

#[test]
fn a_loop_macro_and_a_missing_reference_are_seen_through() {
    needs!("g++");
    let program = cpp(
        "#define rep(i, n) for (int i = 0; i < (n); i++)\nvoid add(int total, int n) {\nrep(i, n) total += n;\n}",
        "int n, total = 0;\ncin >> n;\nadd(total, n);\ncout << total;",
    );
    assert_fixed(&program, SQUARES, &["void add(int &total, int n)"]);
}

#[test]
fn a_fault_in_a_header_is_found_in_that_file() {
    needs!("g++");
    let folder = Folder::with(&[
        ("square.hpp", "#pragma once\ntemplate <class T> T square(T n) {\n    return n + n;\n}\n"),
        (
            "a.cpp",
            "#include <iostream>\n#include \"square.hpp\"\nint main() { int n; std::cin >> n; std::cout << square(n); }",
        ),
    ]);
    let diagnosis = diagnosed(&load_program(&folder.path("a.cpp")).unwrap().0, SQUARES);
    let first = &diagnosis.ranking[0].place;
    assert!(first.file.ends_with("square.hpp") && first.line == 3, "{first:?}");
}

#[test]
fn an_error_deep_in_a_template_is_placed_where_it_is_used() {
    needs!("g++");
    let program =
        cpp("#include <algorithm>\nstruct Point {};", "vector<Point> all(2);\nsort(all.begin(), all.end());");
    let compiler = Compiler::new(language_of("a.cpp".as_ref()).unwrap(), &Options::default()).unwrap();
    let messages = compiler.check_syntax(&program).unwrap();
    let span = messages.iter().find(|message| message.is_error).unwrap().span.unwrap();
    assert_eq!(faultlens_core::LineIndex::new(&program).line(span).number, line_of(&program, "sort("));
}
