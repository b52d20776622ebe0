//! The hard cases, and the usual slips, in Java. Each diagnosis starts the compiler several times, so they are few.

use faultlens_core::{Program, ReasonKind, Verdict};
use faultlens_engine::{Effort, Options, Suite, load_program};
use faultlens_testing::needs;

use crate::locating::{SQUARES, reason};
use crate::python::check_program;
use crate::{Folder, diagnosed, diagnosed_with, line_of, outcomes, test};

/// A public class whose name is not its file's, with this body in `main`.
fn program(body: &str) -> Program {
    let head = "public class Main {\npublic static void main(String[] args) throws Exception {\n\
                java.util.Scanner in = new java.util.Scanner(System.in);";
    Program::single("-it's 1.java", format!("{head}\n{body}\n}}\n}}\n"))
}

/// With time for several builds in turn, even on a busy machine.
fn searched(program: &Program, tests: &[(&str, &str)]) -> faultlens_core::Diagnosis {
    let time_limit = Some(std::time::Duration::from_millis(300));
    let options = Options { effort: Effort::Deep, time_limit, ..Options::default() };
    diagnosed_with(program, tests.iter().map(|(input, output)| test(input, output)).collect(), options)
}

/// Without experiments.
fn traced(program: &Program, tests: &[(&str, &str)]) -> faultlens_core::Diagnosis {
    let options = Options { ranker: "ochiai".parse().unwrap(), effort: Effort::Quick, ..Options::default() };
    diagnosed_with(program, tests.iter().map(|(input, output)| test(input, output)).collect(), options)
}

#[test]
fn an_exception_and_an_exit_have_their_sites() {
    needs!("javac");
    let program =
        program("int n = in.nextInt();\nif (n == 3)\nSystem.exit(3);\nSystem.out.println(12 / (n - 2));");
    let diagnosis = traced(&program, &[("2", "6"), ("3", "4")]);
    let lines = [0, 1].map(|at| diagnosis.tests[at].failure.as_ref().unwrap().stack[0].place.line);
    assert_eq!(
        (diagnosis.verdict, lines),
        (Verdict::RuntimeError, ["12 /", "exit"].map(|code| line_of(&program, code)))
    );
}

#[test]
fn an_endless_loop_is_named_and_mended() {
    needs!("javac");
    let program = program(
        "int n = in.nextInt(), sum = 0;\nwhile (n > 0)\nsum = (sum + n) % 100;\nSystem.out.println(sum);",
    );
    let diagnosis = searched(&program, &[("0", "0"), ("3", "6"), ("4", "10")]);
    assert!(reason(&diagnosis, &program, "while", ReasonKind::EndlessLoop).contains("does not end"));
    assert!(diagnosis.fix.unwrap().patch.contains("n--"));
}

#[test]
fn floods_and_prying_end_with_their_verdicts() {
    needs!("javac");
    let folder = Folder::with(&[("answer", "42")]);
    let program = program(&format!(
        "if (in.nextInt() == 1) for (;;) System.out.print(\"words\".repeat(9999));\n\
         System.out.print(java.nio.file.Files.readString(java.nio.file.Path.of({:?})));",
        folder.path("answer")
    ));
    let suite = Suite { tests: vec![test("1", "42"), test("2", "42")], ..Suite::default() };
    let verdicts: Vec<_> =
        outcomes(&program, &suite, &Options::default()).iter().map(|it| it.verdict).collect();
    assert_eq!(verdicts, [Verdict::OutputLimit, Verdict::RuntimeError]);
}

#[test]
fn a_prompt_and_a_comparison_of_strings_are_mended_in_an_untidy_file() {
    needs!("javac");
    let text = program(
        "// caf_\nSystem.out.print(\"Word: \");\nSystem.out.println(in.next() == \"yes\" ? 10 : 20);",
    )
    .files
    .remove(0)
    .text;
    let text = text
        .to_string()
        .replace('\n', "\r\n")
        .into_bytes()
        .into_iter()
        .map(|byte| if byte == b'_' { 0xE9 } else { byte });
    let program = Program::single("a.java", b"\xEF\xBB\xBF".iter().copied().chain(text).collect::<Vec<u8>>());
    let diagnosis = searched(&program, &[("yes", "10"), ("no", "20"), ("yet", "20")]);
    let fixed = program.edited(&diagnosis.fix.unwrap().replacements).files.remove(0).text.to_string();
    assert!(fixed.contains(".equals(\"yes\") ? 10 : 20);\r\n") && !fixed.contains("Word"), "{fixed}");
}

#[test]
fn a_missing_import_comes_first_and_is_mended() {
    needs!("javac");
    let mut program = program("int n = in.nextInt();\nSystem.out.println(n * n);");
    program.files[0].text = program.files[0].text.to_string().replace("java.util.", "").into();
    let fix = diagnosed(&program, &SQUARES[..2]).fix.unwrap();
    assert!(fix.patch.contains("+import java.util.Scanner;"), "{}", fix.patch);
}

#[test]
fn a_missing_semicolon_is_placed() {
    needs!("javac");
    let program = program("int n = in.nextInt()\nSystem.out.println(n * n);");
    check_program(program, &SQUARES[..2], Verdict::CompileError, "nextInt", "nextInt();");
}

#[test]
fn endless_recursion_in_a_class_beside_the_program_is_found_there() {
    needs!("javac");
    let main = program("System.out.println(Sums.upTo(in.nextInt()));").files.remove(0).text.to_string();
    let sums = "class Sums {\n  static int upTo(int n) {\n    if (n == 0) return 0;\n    return n + upTo(n);\n  }\n}\n";
    let folder = Folder::with(&[("Main.java", &*main), ("Sums.java", sums)]);
    let diagnosis = diagnosed(
        &load_program(&folder.path("Main.java")).unwrap().0,
        &[("0", "0"), ("3", "6"), ("4", "10")],
    );
    let first = &diagnosis.ranking[0];
    assert!(first.place.file.ends_with("Sums.java") && first.place.line == 4, "{first:?}");
    assert!(first.reasons.iter().any(|reason| reason.message.contains("stack overflow")), "{first:?}");
    assert!(diagnosis.fix.unwrap().patch.contains("upTo(n - 1)"));
}
