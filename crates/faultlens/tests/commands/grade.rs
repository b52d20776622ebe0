//! `faultlens grade`: whole classes, what students may see, and going on where it stopped.

use std::collections::BTreeMap;
use std::fs;
use std::io::{Cursor, Write};
use std::process::{Command, Stdio};

use faultlens_testing::needs;
use serde_json::Value;
use zip::write::SimpleFileOptions;

use crate::workspace::{FAULTY, FAULTY_LINE, Running, Workspace, correct};

const FLAGS: &str = "--tests tests -o out --already-confined --effort quick";

/// Grades, and returns what was said on standard error.
#[track_caller]
fn grade(workspace: &Workspace, arguments: &str, status: i32) -> String {
    String::from_utf8(workspace.run(&format!("grade {arguments} {FLAGS}"), status).stderr).unwrap()
}

fn text(workspace: &Workspace, name: &str) -> String {
    String::from_utf8(workspace.read(name)).unwrap()
}

/// The gradebook's rows by name.
fn rows(workspace: &Workspace) -> BTreeMap<String, BTreeMap<String, String>> {
    let mut reader = csv::Reader::from_path(workspace.path("out/grades.csv")).unwrap();
    let rows = reader.deserialize().map(|row: csv::Result<BTreeMap<String, String>>| row.unwrap());
    rows.map(|row| (row["name"].clone(), row)).collect()
}

/// All that one student is given.
fn given(workspace: &Workspace, student: &str) -> String {
    ["feedback.html", "results.json"]
        .map(|name| text(workspace, &format!("out/students/{student}/{name}")))
        .concat()
}

fn zip(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, contents) in files {
        zip.start_file(*name, SimpleFileOptions::default()).unwrap();
        zip.write_all(contents).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

#[test]
fn every_student_in_a_moodle_download_appears() {
    let (workspace, correct) = (Workspace::new(""), correct());
    let nested = zip(&[("hw/sum.c", correct.as_bytes()), ("__MACOSX/hw/._sum.c", b"\0\x05")]);
    let deep = (0..4).fold(nested.clone(), |inner, _| zip(&[("again.zip", &inner)]));
    let utf16: Vec<u8> = format!("\u{feff}{correct}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let download = zip(&[
        ("Jose\u{301} Ruiz_11_assignsubmission_file_/hw.zip", &nested),
        ("Bo_12_assignsubmission_file/sum.c", FAULTY.replace('\n', "\r\n").as_bytes()),
        ("Bo_12_assignsubmission_file/photos.zip", b"damaged"),
        ("Cy_13_assignsubmission_file_/essay.pdf", b"%PDF-1.4"),
        ("=<b>Di_14_assignsubmission_file_/sum.c", b"int main(void) { /* <script> */"),
        ("Ed_15_assignsubmission_file_/big.zip", &zip(&[("big.c", &vec![b' '; 2 << 20])])),
        ("Flo_16_assignsubmission_file_/deep.zip", &deep),
        ("Gus_17_assignsubmission_file_/out.zip", &zip(&[("../../../escaped.c", &utf16)])),
        ("__MACOSX/Bo_12_assignsubmission_file/._sum.c", b"\0\x05"),
    ]);
    workspace.write("class.zip", download);
    grade(&workspace, "class.zip", 1);

    let rows = rows(&workspace);
    let marks: Vec<_> =
        rows.values().map(|row| format!("{} {} {}", row["name"], row["id"], row["mark"])).collect();
    let expected = [
        "'=<b>Di 14 0",
        "Bo 12 33.33",
        "Cy 13 0",
        "Ed 15 0",
        "Flo 16 0",
        "Gus 17 100",
        "Jos\u{e9} Ruiz 11 100",
    ];
    assert_eq!(marks, expected);
    for (name, reason) in
        [("Bo", "photos.zip"), ("Cy", "essay.pdf"), ("Ed", "limit of 1 MB"), ("Flo", "nested")]
    {
        assert!(rows[name]["remarks"].contains(reason), "{:?}", rows[name]);
    }
    assert!(given(&workspace, "Cy_13").contains("essay.pdf"));
    assert!(!workspace.path("escaped.c").exists());
    let overview = text(&workspace, "out/overview.html");
    assert!(overview.contains("=&lt;b&gt;Di") && overview.contains("Does not compile"), "{overview}");
    let page = text(&workspace, "out/students/__b_Di_14/feedback.html");
    assert!(page.contains("&lt;script&gt;") && !page.contains("<script>") && !page.contains("<b>"));
}

#[test]
fn canvas_counts_the_last_submission_with_the_teachers_weights() {
    let (workspace, correct) = (Workspace::new(""), correct());
    let download = zip(&[
        ("doejo_7_99_sum.c", FAULTY.as_bytes()),
        ("doejo_LATE_7_100_sum-1.c", correct.as_bytes()),
        ("roeal_8_102_sum-2.c", FAULTY.as_bytes()),
        ("roeal_8_101_sum-1.c", correct.as_bytes()),
    ]);
    workspace.write("class.zip", download);
    grade(&workspace, "class.zip --weight 1=6 --points 20", 1);
    let rows: Vec<_> =
        rows(&workspace).values().map(|row| format!("{} {}", row["mark"], row["late"])).collect();
    assert_eq!(rows, ["20 yes", "15 no"]);
    let results: Value =
        serde_json::from_slice(&workspace.read("out/students/roeal_8/results.json")).unwrap();
    let tests = results["tests"].as_array().unwrap().iter();
    let scores: Vec<_> =
        tests.map(|test| format!("{} {} {}", test["score"], test["max_score"], test["status"])).collect();
    assert_eq!(scores, ["15.0 15.0 \"passed\"", "0.0 2.5 \"failed\"", "0.0 2.5 \"failed\""]);
    assert_eq!(results["score"], 15.0);
}

#[test]
fn a_class_may_mix_languages_and_a_reference_may_supply_the_answers() {
    needs!("python3");
    let workspace = Workspace::new(correct());
    fs::remove_file(workspace.path("tests/3.out")).unwrap();
    workspace.write("class/al.c", correct());
    workspace.write("class/bo/sum.PY", "from adding import total\nprint(total(int(input())))\n");
    workspace.write("class/bo/adding.py", "def total(n):\n    return sum(range(n))\n");
    fs::create_dir(workspace.path("class/cy")).unwrap();
    grade(&workspace, "class --reference ./sum.c", 1);
    let rows = rows(&workspace);
    let marks: Vec<_> = rows.values().map(|row| format!("{} {}", row["mark"], row["language"])).collect();
    assert_eq!(marks, ["100 C", "33.33 Python", "0 "]);
    assert_eq!(rows["cy"]["remarks"], "no file was handed in");
    assert!(given(&workspace, "bo").contains("line 2 of adding.py"));
}

#[test]
fn a_program_past_the_limits_is_marked_and_stops_nobody() {
    let workspace = Workspace::new(correct());
    workspace
        .write("class/al.c", FAULTY.replace("+= i", &format!("+= {}i{}", "(".repeat(999), ")".repeat(999))));
    workspace.write("class/bo.c", FAULTY);
    workspace.write("class/cy.c", "{(".repeat(20_000));
    grade(&workspace, "class", 1);
    let rows = rows(&workspace);
    assert_eq!(rows.values().map(|row| &row["mark"]).collect::<Vec<_>>(), ["33.33", "33.33", "0"]);
    assert!(rows["al"]["remarks"].contains("nested over 256 deep") && rows["bo"]["remarks"].is_empty());
}

#[test]
fn each_level_adds_to_the_one_before() {
    let workspace = Workspace::new("");
    workspace.write("class/al.c", FAULTY);
    let signs =
        ["wrong answer", "`main`", &format!("line {FAULTY_LINE} of"), "A small change here", "\\n+    "];
    let levels = ["--feedback verdict", "--feedback function", "", "--feedback reason", "--feedback fix"];
    for (level, flag) in levels.into_iter().enumerate() {
        grade(&workspace, &format!("class {flag}"), 1);
        let given = given(&workspace, "al");
        let shown = signs.map(|sign| given.contains(sign));
        assert_eq!(shown, std::array::from_fn(|sign| sign <= level), "{flag}: {given}");
    }
}

#[test]
fn nothing_of_a_hidden_test_reaches_a_student() {
    const GREETER: &str = "#include <stdio.h>\nint main(void) {\n    int n, seen[4] = {0};\n    char word[40];\n    \
        scanf(\"%d %s\", &n, word);\n    if (n > 100)\n        printf(\"CANARYTEXT\\n\");\n    else\n        \
        printf(\"%d\\n\", n + seen[0]);\n    return 0;\n}\n";
    let workspace = Workspace::new("");
    fs::remove_dir_all(workspace.path("tests")).unwrap();
    let tests = [
        ("sample/1", "57 openly", "57"),
        ("canaryname1", "734129 canaryinput", "CANARYTEXT"),
        ("canaryname2", "918273 canaryinput", "CANARYTEXT"),
    ];
    for (name, input, expected) in tests {
        workspace.write(&format!("tests/{name}.in"), input);
        workspace.write(&format!("tests/{name}.out"), expected);
    }
    workspace.write("class/right.c", GREETER);
    let wrong = [
        ("text", GREETER.replace("CANARYTEXT", "big")),
        ("echo", GREETER.replace("\"CANARYTEXT\\n\"", "\"%s %d\", word, n")),
        ("index", GREETER.replace("printf(\"CANARYTEXT\\n\")", "seen[n] = 1").replace("n + ", "n + 1 + ")),
        ("broken", GREETER.replace("CANARYTEXT\\n\");", "big\\n\")")),
    ];
    wrong.iter().for_each(|(name, source)| workspace.write(&format!("class/{name}.c"), source));

    grade(&workspace, "class --feedback fix", 1);
    for (name, _) in &wrong {
        let given = given(&workspace, name).to_lowercase();
        assert!(["canary", "73412", "91827"].iter().all(|secret| !given.contains(secret)), "{given}");
    }
    assert!(given(&workspace, "index").contains("57 openly"));
    // The fix exists, and holds the canary: the teacher sees it, and so do students once its test is public.
    assert!(given(&workspace, "text").contains("could give away"));
    assert!(text(&workspace, "out/overview.html").contains("CANARYTEXT"));
    grade(&workspace, "class --feedback fix --public canaryname1", 1);
    let given = given(&workspace, "text");
    assert!(given.contains("<ins>+        printf(&quot;CANARYTEXT") && !given.contains("91827"), "{given}");
}

#[test]
fn the_teachers_files_are_built_with_the_students_and_never_shown() {
    let workspace = Workspace::new("");
    let driver = "#include <stdio.h>\n#include \"sum.h\"\nstatic int step(int n) { return sum(n); } /* CANARY */\n\
        int main(void) { int n; scanf(\"%d\", &n); printf(\"%d\\n\", step(n)); }\n";
    workspace.write("driver.c", driver);
    workspace.write("sum.h", "int sum(int n);\n");
    let part = "#include \"sum.h\"\nint add(int a, int b);\nint sum(int n) {\n    int total = 0;\n    \
        for (int i = 1; i < n; i++)\n        total = add(total, i);\n    return total;\n}\n";
    let helper = "static int step(int a) { return a; }\nint add(int a, int b) { return step(a) + b; }\n";
    for (name, part) in [("al", part.to_owned()), ("bo", part.replace("i < n", "i <= n"))] {
        workspace.write(&format!("class/{name}/sum.c"), part);
        workspace.write(&format!("class/{name}/add.c"), helper);
    }
    workspace.write("class/cy/sum.c", "int total(int n) { return n; }\n");
    grade(&workspace, "class --with driver.c --with sum.h --feedback fix", 1);
    let results: Vec<_> = rows(&workspace).values().map(|row| row["result"].clone()).collect();
    assert_eq!(results, ["wrong answer", "accepted", "does not compile"]);
    let given = ["al", "bo", "cy"].map(|name| given(&workspace, name));
    assert!(given[0].contains("line 5 of sum.c") && given[0].contains("<ins>"), "{}", given[0]);
    assert!(given.iter().all(|given| !given.contains("CANARY")));
}

#[test]
fn only_what_a_change_affects_runs_again() {
    let workspace = Workspace::new("");
    workspace.write("class/al.c", FAULTY);
    workspace.write("class/bo.c", correct());
    workspace.write("class/cy.c", correct().replace("sum += i", "sum = sum + i"));
    let did = |flags: &str, work: &str| {
        let said = grade(&workspace, &format!("class {flags}"), 1);
        assert!(said.contains(work), "{said}");
    };
    did("", "ran 9 tests, learned from 2 programs, diagnosed 1 program");
    did("--weight 2=5 --feedback fix", "ran 0 tests, learned from 0 programs, diagnosed 0 programs");
    workspace.write("class/di.c", correct().replace("i = 1", "i = 0"));
    did("", "ran 3 tests, learned from 0 programs, diagnosed 0 programs");
    workspace.write("tests/3.in", "4\n");
    workspace.write("tests/3.out", "10\n");
    did("", "ran 4 tests, learned from 0 programs, diagnosed 1 program");
    did("--relearn", "ran 0 tests, learned from 3 programs, diagnosed 1 program");
    for name in ["abnr", "abnr-paper"] {
        let shipped = format!("{}/../engine/models/{name}.safetensors", env!("CARGO_MANIFEST_DIR"));
        workspace.write("own.ranker", fs::read(shipped).unwrap());
        did("--ranker own.ranker", "ran 0 tests, learned from 0 programs, diagnosed 1 program");
    }
    fs::remove_file(workspace.path("class/di.c")).unwrap();
    did("", "ran 0 tests");
    assert!(!workspace.path("out/students/di").exists());
}

#[test]
fn a_killed_run_goes_on_and_a_runaway_harms_nobody() {
    let workspace = Workspace::new("");
    workspace.write("class/al.c", correct());
    workspace.write("class/bo.c", "int main(void) { for (;;); }");
    workspace.write("class/cy.c", "#include <stdio.h>\nint main(void) { for (;;) puts(\"more and more\"); }");
    workspace.write("class/di.c", format!("int main(void) {{ return {}0; }}", "(".repeat(20_000)));
    workspace.write("class/ed.c", correct());
    let (arguments, scratch) = ("class --jobs 1 --time-limit 100ms", tempfile::tempdir().unwrap());
    let mut command = workspace.command(&format!("grade {arguments} {FLAGS}"));
    let mut first = Running(command.env("TMPDIR", scratch.path()).stdout(Stdio::null()).spawn().unwrap());
    let kept = || fs::read_dir(workspace.path("out/.faultlens/v1/marks")).map_or(0, Iterator::count);
    while kept() == 0 && first.0.try_wait().unwrap().is_none() {
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
    drop(first);
    let said = grade(&workspace, arguments, 1);
    assert!(["ran 9 ", "ran 6 ", "ran 3 ", "ran 0 "].iter().any(|fewer| said.contains(fewer)), "{said}");
    let marks: Vec<_> = rows(&workspace).values().map(|row| row["mark"].clone()).collect();
    assert_eq!(marks, ["100", "0", "0", "0", "100"]);
}

#[test]
fn mistakes_in_the_command_are_refused_before_any_work() {
    let workspace = Workspace::new("");
    workspace.write("class/al.c", FAULTY);
    assert!(grade(&workspace, "class --public 9", 2).contains("no test is named 9"));
    assert!(grade(&workspace, "class --weight *=0", 2).contains("every test weighs 0"));
    assert!(grade(&workspace, "tests/1.in", 2).contains("neither a folder nor"));
    assert!(grade(&workspace, ".", 2).contains("outside"));
    workspace.write("out/grades.csv", "mine");
    assert!(grade(&workspace, "class", 2).contains("holds other files"));
    assert_eq!(text(&workspace, "out/grades.csv"), "mine");
}

#[test]
fn the_example_autograder_writes_gradescopes_results() {
    let workspace = Workspace::new("");
    let example = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/gradescope");
    workspace.write("submission/sum.c", FAULTY);
    fs::create_dir(workspace.path("results")).unwrap();
    std::os::unix::fs::symlink(example, workspace.path("source")).unwrap();
    let mut script = Command::new(format!("{example}/run_autograder"));
    script.env("AUTOGRADER", workspace.path("")).env("FAULTLENS", env!("CARGO_BIN_EXE_faultlens"));
    let output = script.output().unwrap();
    assert!(output.status.success(), "{output:?}");
    let results: Value = serde_json::from_slice(&workspace.read("results/results.json")).unwrap();
    assert_eq!((&results["score"], &results["tests"][0]["name"]), (&25.0.into(), &"sample/1".into()));
}
