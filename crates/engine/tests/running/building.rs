//! Reading and compiling programs.

use faultlens_core::CompilerMessage;
use faultlens_engine::{Compiler, is_confined, load_program, load_references};

use super::*;

fn messages(program: &Program) -> Vec<CompilerMessage> {
    Compiler::new(language(), &Options::default()).unwrap().build(program).unwrap().messages
}

fn first_error(program: &Program) -> (u32, String) {
    let span = messages(program).iter().find(|message| message.is_error).unwrap().span.unwrap();
    (span.file, String::from_utf8_lossy(program.text(span)).into_owned())
}

#[test]
fn an_error_is_placed_exactly_however_the_file_is_saved() {
    let texts: [&[u8]; 4] = [
        b"\xEF\xBB\xBFint main() { return missing; }",
        b"int main() {\r\n\t/* caf\xE9 */\treturn missing;\r\n}",
        "int main() { char *s = \"日本語\"; return missing; }\n".as_bytes(),
        b"int missing(void);\nint main() { return missing(); }\n",
    ];
    for text in texts {
        assert_eq!(first_error(&Program::single("-a b'.c", text)), (0, "missing".into()));
    }
}

#[test]
fn warnings_come_with_the_executable_and_without_it() {
    let (program, compiler) =
        (program("printf(\"%d\", 1.5);"), Compiler::new(language(), &Options::default()).unwrap());
    let build = compiler.build(&program).unwrap();
    assert!(build.executable.is_some());
    for messages in [build.messages, compiler.check_syntax(&program).unwrap()] {
        assert!(messages.iter().any(|message| message.code == "format" && !message.is_error));
    }
}

#[test]
fn old_style_programs_run() {
    let text = "#include <stdio.h>\nint twice(n) int n; { return 2 * n; }\nvoid main() { printf(\"%d\", twice(21)); }";
    let suite = Suite { tests: vec![test("", "42")], ..Suite::default() };
    let options = Options { ignore_exit_code: true, ..Options::default() };
    assert!(outcomes(&Program::single("a.c", text), &suite, &options)[0].verdict.is_good());
}

#[test]
fn local_headers_are_loaded_once_and_hold_their_own_errors() {
    let folder = Folder::with(&[
        ("src/a.c", "#include \"../lib/one.h\"\n#include \"../lib/two.h\"\nint main() {}\n"),
        ("lib/one.h", "#pragma once\n#include \"two.h\"\n"),
        ("lib/two.h", "#pragma once\n#include \"one.h\"\nint x = missing;\n"),
    ]);
    let (program, _) = load_program(&folder.path("src/a.c")).unwrap();
    assert_eq!(program.files.len(), 3);
    assert_eq!(first_error(&program), (2, "missing".into()));
}

#[test]
fn an_include_cannot_show_answers_or_other_solutions() {
    let folder =
        Folder::with(&[("tests/1.out", "hidden_answer"), ("right.c", "int main() { hidden_answer; }")]);
    std::os::unix::fs::symlink("tests/1.out", folder.path("shortcut.h")).unwrap();
    let whole = folder.path("tests/1.out").display().to_string();
    let absolute = is_confined().then(|| format!("<{whole}>"));
    for name in
        ["\"tests/1.out\"", "\"right.c\"", "\"shortcut.h\""].map(String::from).into_iter().chain(absolute)
    {
        fs::write(folder.path("a.c"), format!("#include {name}\n;")).unwrap();
        let (program, _) = load_program(&folder.path("a.c")).unwrap();
        let said = format!("{:?}", messages(&program));
        assert!(
            program.files.len() == 1 && said.contains("can include") && !said.contains("hidden_answer"),
            "{name}: {said}"
        );
    }
}

#[test]
fn flags_can_name_headers_and_sources_elsewhere() {
    let folder = Folder::with(&[("include/n.h", "int n(void);"), ("n.c", "int n(void) { return N; }")]);
    let [headers, source] = ["include", "n.c"].map(|name| folder.path(name).display().to_string());
    let options = Options {
        compiler_flags: vec![format!("-I{headers}"), "-DN=7".into(), source],
        ..Options::default()
    };
    let text = "#include <n.h>\n#include <stdio.h>\nint main() { printf(\"%d\", n()); }";
    let suite = Suite { tests: vec![test("", "7")], ..Suite::default() };
    assert!(outcomes(&Program::single("a.c", text), &suite, &options)[0].verdict.is_good());
}

#[test]
fn a_broken_toolchain_is_an_error_and_no_verdict() {
    let absent = Options { compiler: Some("no-such-compiler".into()), ..Options::default() };
    assert_refused(Compiler::new(language(), &absent), "install gcc or clang");
    let misspelt = Options { compiler_flags: vec!["-fno-such-flag".into()], ..Options::default() };
    assert_refused(Compiler::new(language(), &misspelt).unwrap().build(&program("")), "-fno-such-flag");
}

#[test]
fn what_is_not_a_program_is_refused_by_name() {
    let huge = vec![b' '; 5 << 20];
    let folder = Folder::with(&[
        ("wide.c", &b"\xFF\xFEi\0n\0t\0"[..]),
        ("notes.txt", b""),
        ("mac.c", b"int a;\rint b;\r"),
        ("A.PY", b""),
        ("huge.c", &huge),
    ]);
    let cases = [
        ("wide.c", "UTF-16"),
        ("mac.c", "CR alone"),
        ("A.PY", "A.py"),
        ("notes.txt", "ends in .c"),
        ("huge.c", "4 MB"),
        ("no.c", "does not exist"),
        ("", "not a file"),
    ];
    for (name, words) in cases {
        assert_refused(load_program(&folder.path(name)), words);
    }
}

#[test]
fn references_come_from_a_folder_in_natural_order() {
    let folder = Folder::with(&[("10.c", "ten"), ("2.c", "two"), ("other/notes.txt", "")]);
    let references = load_references(&folder.path(""), language()).unwrap();
    assert_eq!(references.iter().map(|program| &program.files[0].text).collect::<Vec<_>>(), ["two", "ten"]);
    assert_refused(load_references(&folder.path("other"), language()), "holds none");
}
