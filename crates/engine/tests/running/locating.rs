//! What breaks other tools, from the source to the diagnosis.

use faultlens_core::{Diagnosis, Program, ReasonKind, Verdict};
use faultlens_engine::{Options, load_program};

use crate::{Folder, diagnosed, diagnosed_with, line_of, program, test};

pub const SQUARES: &[(&str, &str)] = &[("2\n", "4\n"), ("3\n", "9\n"), ("7\n", "49\n"), ("10\n", "100\n")];

/// What is said for this kind of reason about the line that holds `code`.
#[track_caller]
pub fn reason<'a>(diagnosis: &'a Diagnosis, program: &Program, code: &str, kind: ReasonKind) -> &'a str {
    let suspect = diagnosis.ranking.iter().find(|suspect| suspect.place.line == line_of(program, code));
    let reason = suspect.into_iter().flat_map(|suspect| &suspect.reasons).find(|reason| reason.kind == kind);
    &reason.unwrap_or_else(|| panic!("no {kind:?} at `{code}`: {:#?}", diagnosis.ranking)).message
}

#[test]
fn a_crash_has_its_site_its_stack_and_the_trace_up_to_it() {
    let program = Program::single(
        "a.c",
        "#include <stdio.h>\nint share(int all, int parts) {\n  return all / parts;\n}\nint main(void) {\n  int n;\n  \
         scanf(\"%d\", &n);\n  printf(\"%d\\n\", share(12, n - 2));\n}\n",
    );
    let diagnosis = diagnosed(&program, &[("2", "6"), ("4", "3")]);
    assert_eq!(diagnosis.verdict, Verdict::RuntimeError);
    let stack = &diagnosis.tests[0].failure.as_ref().unwrap().stack;
    assert_eq!(stack.iter().map(|frame| frame.place.line).collect::<Vec<_>>(), [3, 8]);
    assert!(diagnosis.tests[0].lines.contains(&7));
    assert!(
        reason(&diagnosis, &program, "all / parts", ReasonKind::RuntimeFault).contains("divides by zero")
    );
}

#[test]
fn abort_and_exit_keep_the_trace() {
    for ending in ["abort();", "exit(3);"] {
        let program =
            program(&format!("int n;\nscanf(\"%d\", &n);\nif (n > 2)\n{ending}\nprintf(\"%d\\n\", n * n);"));
        let diagnosis = diagnosed(&program, SQUARES);
        assert_eq!(diagnosis.verdict, Verdict::RuntimeError);
        assert_eq!(
            diagnosis.tests[1].failure.as_ref().unwrap().stack[0].place.line,
            line_of(&program, ending)
        );
        assert!(diagnosis.fix.is_some());
    }
}

#[test]
fn an_endless_loop_is_named_and_not_the_loops_that_end_inside_it() {
    let program = program(
        "int n, sum = 0, i = 0;\nscanf(\"%d\", &n);\nwhile (i < n) {\nfor (int j = 0; j < n; j++)\nsum++;\n}\nprintf(\"%d\\n\", sum);",
    );
    let diagnosis = diagnosed(&program, SQUARES);
    assert!(diagnosis.tests.iter().all(|test| test.verdict == Verdict::TimeLimit));
    assert!(reason(&diagnosis, &program, "while (i < n)", ReasonKind::EndlessLoop).contains("does not end"));
    assert!(diagnosis.fix.unwrap().patch.contains("i++"));
}

#[test]
fn waiting_for_more_input_is_a_time_limit() {
    let program = program("int c, n = 0;\nwhile ((c = getchar()) != '\\n')\nn++;\nprintf(\"%d\\n\", n);");
    let diagnosis = diagnosed(&program, &[("abc", "3"), ("a b\n", "3"), ("", "0"), ("hello\nyou\n", "5")]);
    assert_eq!(diagnosis.verdict, Verdict::TimeLimit);
    assert_eq!(diagnosis.ranking[0].place.line, line_of(&program, "while"));
}

#[test]
fn endless_recursion_is_a_stack_overflow_at_the_call() {
    let program = Program::single(
        "a.c",
        "#include <stdio.h>\nint sum(int n) {\n  if (n == 0) return 0;\n  return n + sum(n);\n}\n\
         int main(void) { int n; scanf(\"%d\", &n); printf(\"%d\\n\", sum(n)); }\n",
    );
    let diagnosis = diagnosed(&program, &[("0", "0"), ("3", "6"), ("4", "10")]);
    assert!(reason(&diagnosis, &program, "n + sum(n)", ReasonKind::RuntimeFault).contains("stack overflow"));
    assert!(diagnosis.fix.unwrap().patch.contains("sum(n - 1)"));
}

#[test]
fn printing_without_end_is_an_output_limit_with_a_short_report() {
    let program =
        program("int n;\nscanf(\"%d\", &n);\nfor (int i = 0; i < n; i--)\nputs(\"many, many words\");");
    let diagnosis = diagnosed_with(&program, vec![test("1", "many, many words")], Options::default());
    assert_eq!(diagnosis.verdict, Verdict::OutputLimit);
    assert!(diagnosis.tests[0].failure.as_ref().unwrap().actual.len() < 10_000);
    assert_eq!(diagnosis.ranking[0].place.line, line_of(&program, "i--"));
}

#[test]
fn a_variable_never_written_is_named_with_its_declaration() {
    let program =
        program("int n;\nint product;\nscanf(\"%d\", &n);\nproduct *= n * n;\nprintf(\"%d\\n\", product);");
    let diagnosis = diagnosed(&program, SQUARES);
    assert!(reason(&diagnosis, &program, "int product;", ReasonKind::RuntimeFault).contains("`product`"));
    assert!(
        reason(&diagnosis, &program, "product *=", ReasonKind::RuntimeFault)
            .contains("before it has been given")
    );
}

#[test]
fn an_index_out_of_range_is_named_in_either_dimension() {
    for (size, index) in [("[4][2]", "[0][2]"), ("[2][4]", "[2][0]")] {
        let program = program(&format!(
            "static int a{size}, b[9];\nint k = 1;\na{index} = k;\nprintf(\"%d\\n\", k + b[8]);"
        ));
        let diagnosis = diagnosed(&program, &[("", "2")]);
        assert!(reason(&diagnosis, &program, "= k;", ReasonKind::RuntimeFault).contains("uses index 2"));
    }
}

#[test]
fn output_that_varies_is_said_to_and_no_fix_is_confirmed_by_luck() {
    let program = program("unsigned long t = __builtin_ia32_rdtsc();\nprintf(\"%lu\\n\", t / 64 % 100003);");
    let program =
        if cfg!(target_arch = "x86_64") { program } else { crate::program("printf(\"%d\\n\", getpid());") };
    let diagnosis = diagnosed(&program, &[("a", "100004"), ("b", "100005")]);
    assert!(
        diagnosis.notes.iter().any(|note| note.contains("differs from run to run")),
        "{:?}",
        diagnosis.notes
    );
    assert_eq!(diagnosis.fix, None);
}

#[test]
fn pointers_structs_macros_goto_and_old_style_functions_work() {
    let program = Program::single(
        "a.c",
        "#include <stdio.h>\n#define EACH(i, n) for (i = 0; i < (n); i++)\nstruct box { int total; };\n\
         add(b, n) struct box *b; int n; {\n  b->total -= n;\n}\nvoid main() {\n  struct box b = {0};\n  int i, n;\n  \
         if (scanf(\"%d\", &n) != 1) goto end;\n  EACH(i, n) add(&b, n);\nend:\n  printf(\"%d\\n\", b.total);\n}\n",
    );
    let tests = SQUARES.iter().map(|(input, output)| test(input, output)).collect();
    let diagnosis = diagnosed_with(&program, tests, Options { ignore_exit_code: true, ..Options::default() });
    assert_eq!(diagnosis.ranking[0].place.line, 5);
    assert!(diagnosis.fix.unwrap().patch.contains("b->total += n;"));
}

#[test]
fn a_left_over_prompt_ranks_first() {
    let program =
        program("int n;\nprintf(\"Enter a number: \");\nscanf(\"%d\", &n);\nprintf(\"%d\\n\", n * n);");
    let diagnosis = diagnosed(&program, SQUARES);
    assert_eq!(diagnosis.ranking[0].place.line, line_of(&program, "Enter"));
    assert!(reason(&diagnosis, &program, "Enter", ReasonKind::Provenance).contains("`Enter`"));
}

#[test]
fn a_difference_of_white_space_is_placed() {
    let diagnosis = diagnosed(&program("printf(\"1  2\\n\");"), &[("", "1 2\n")]);
    let difference = diagnosis.tests[0].failure.as_ref().unwrap().difference.clone().unwrap();
    assert_eq!((difference.line, difference.column, difference.actual.as_deref()), (1, 3, Some("1  2")));
}

#[test]
fn bytes_that_are_not_text_make_valid_json() {
    let diagnosis = diagnosed(&program("printf(\"\\xff\\xfe<script>\\x1b\");"), &[("", "é\n")]);
    let json: serde_json::Value = serde_json::from_str(&serde_json::to_string(&diagnosis).unwrap()).unwrap();
    assert_eq!(json["tests"][0]["failure"]["actual"], "\u{fffd}\u{fffd}<script>\x1b");
}

#[test]
fn line_ends_a_mark_and_latin_1_change_nothing() {
    let clean = program("\n\tint n; /* caf_ */\n\tscanf(\"%d\", &n);\n\tprintf(\"%d\\n\", n + n);\n");
    let text = String::from_utf8(clean.files[0].text.to_vec()).unwrap().replace('\n', "\r\n");
    let bytes = text.trim_end().bytes().map(|byte| if byte == b'_' { 0xE9 } else { byte });
    let untidy = Program::single("a.c", b"\xEF\xBB\xBF".iter().copied().chain(bytes).collect::<Vec<u8>>());
    let [clean, untidy] = [clean, untidy].map(|program| diagnosed(&program, SQUARES));
    let lines = |diagnosis: &Diagnosis| {
        diagnosis.ranking.iter().map(|it| (it.place.line, it.place.column)).take(2).collect::<Vec<_>>()
    };
    assert_eq!(lines(&clean), lines(&untidy));
    assert_eq!(clean.fix.unwrap().changes[0].text, untidy.fix.unwrap().changes[0].text);
}

#[test]
fn a_fault_in_a_header_is_found_in_that_file() {
    let folder = Folder::with(&[
        ("limits of a.h", "#pragma once\n#define POWER 3\n"),
        (
            "a.c",
            "#include <stdio.h>\n#include \"limits of a.h\"\nint main(void) {\n  int n, r = 1;\n  scanf(\"%d\", &n);\n  \
             int left = POWER;\n  while (left--) r *= n;\n  printf(\"%d^%d=%d\\n\", n, POWER, r);\n}\n",
        ),
    ]);
    let diagnosis =
        diagnosed(&load_program(&folder.path("a.c")).unwrap().0, &[("2", "2^2=4"), ("5", "5^2=25")]);
    let first = &diagnosis.ranking[0].place;
    assert!(first.file.ends_with("limits of a.h") && first.line == 2, "{first:?}");
}

#[test]
fn a_compile_error_comes_first_and_the_tests_follow() {
    let program = program("int n, unused;\nscanf(\"%d\", &n)\nprintf(\"%d\\n\", n + n);");
    let diagnosis = diagnosed(&program, SQUARES);
    assert_eq!(
        (diagnosis.verdict, diagnosis.ranking[0].place.line),
        (Verdict::CompileError, line_of(&program, "scanf"))
    );
    let patch = diagnosis.fix.unwrap().patch;
    assert!(patch.contains("&n);") && patch.contains("n * n"), "{patch}");
}

#[test]
fn a_correct_program_has_no_ranking() {
    let diagnosis = diagnosed(&program("int n; scanf(\"%d\", &n); printf(\"%d\\n\", n * n);"), SQUARES);
    assert_eq!((diagnosis.verdict, diagnosis.ranking.len(), diagnosis.fix), (Verdict::Accepted, 0, None));
}

#[test]
fn what_cannot_be_simulated_is_probed_natively() {
    let program = program("int n;\nscanf(\"%d\", &n);\n__asm__ volatile(\"\");\nprintf(\"%d\\n\", n + n);");
    assert!(diagnosed(&program, SQUARES).fix.unwrap().patch.contains("n * n"));
}

#[test]
fn a_formula_gives_its_own_values_and_no_fix() {
    let program = program("int n;\nscanf(\"%d\", &n);\nif (n > 5)\nn--;\nprintf(\"%d\\n\", n * n);");
    let tests = SQUARES.iter().map(|(input, output)| test(input, output)).collect();
    let diagnosis =
        diagnosed_with(&program, tests, Options { ranker: "ochiai".parse().unwrap(), ..Options::default() });
    assert_eq!(
        (diagnosis.ranking[0].place.line, diagnosis.ranking[0].score),
        (line_of(&program, "n--"), 1.0)
    );
    assert_eq!((diagnosis.ranking[1].score, diagnosis.fix), (2.0 / 8f64.sqrt(), None));
}
