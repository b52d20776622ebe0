//! `locate` and `fix` on folders with their own builds and tests.

use std::path::Path;
use std::process::Command;

use faultlens_testing::needs;
use serde_json::{Value, json};
use walkdir::WalkDir;

use crate::workspace::Workspace;

const LIBRARY: &str = "\
int total(int n) {
    int sum = 0;
    for (int i = 1; i < n; i++)
        sum += i;
    return sum;
}
";
const MAIN: &str = "\
#include <stdio.h>
int total(int n);
int main(void) {
    int n;
    if (scanf(\"%d\", &n) == 1) printf(\"%d\\n\", total(n) + total(n / 2));
    return 0;
}
";
const MAKEFILE: &str = "CFLAGS = -O2 -Wall -Werror\napp: main.o total.o\n\t$(CC) $^ -o $@\n";

fn summing(more: &[(&str, &str)]) -> Workspace {
    Workspace::with(&[&[("total.c", LIBRARY), ("main.c", MAIN), ("Makefile", MAKEFILE)], more].concat())
}

pub fn snapshot(folder: &Path) -> Vec<(String, Vec<u8>)> {
    let entries = WalkDir::new(folder).sort_by_file_name().into_iter().flatten();
    entries
        .map(|it| (it.path().display().to_string(), std::fs::read(it.path()).unwrap_or_default()))
        .collect()
}

#[track_caller]
pub fn assert_found(found: &Value, file: &str, line: u32, fixed: &str) {
    assert_eq!(
        json!([found["ranking"][0]["file"], found["ranking"][0]["line"]]),
        json!([file, line]),
        "{found}"
    );
    assert!(found["fix"]["patch"].as_str().is_some_and(|patch| patch.contains(fixed)), "{found}");
}

fn is_installed(words: &[&str]) -> bool {
    let works = Command::new(words[0]).args(&words[1..]).output().is_ok_and(|it| it.status.success());
    if !works {
        crate::workspace::skip("a test of projects", &format!("`{}` fails", words.join(" ")));
    }
    works
}

/// With a copy of the example `name` in `folder`.
pub fn with_example(name: &str, folder: &str) -> Workspace {
    let example = Path::new(env!("CARGO_MANIFEST_DIR")).join("examples-data").join(name);
    let workspace = Workspace::with(&[]);
    for entry in WalkDir::new(&example).into_iter().flatten().filter(|it| it.file_type().is_file()) {
        let name = Path::new(folder).join(entry.path().strip_prefix(&example).unwrap());
        workspace.write(name.to_str().unwrap(), std::fs::read(entry.path()).unwrap());
    }
    workspace
}

#[test]
fn the_example_is_followed_from_its_assertion_and_left_untouched() {
    needs!("make");
    let workspace = with_example("ring_buffer", "ring");
    let before = snapshot(&workspace.path(""));
    let found = workspace.json("locate ring", 1);
    assert_found(&found, "ring/src/average.c", 7, "int i = 0");
    let start = &found["tests"][1]["failure"]["chain"][0];
    assert_eq!(json!([start["file"], start["line"]]), json!(["ring/tests/test_average.c", 10]));
    let mut ranked = found["ranking"].as_array().unwrap().iter();
    assert!(ranked.all(|it| it["file"].as_str().unwrap().starts_with("ring/src/")));
    assert_eq!(snapshot(&workspace.path("")), before);
}

#[test]
fn tests_of_input_and_output_go_to_the_program_that_make_builds() {
    needs!("make");
    let tests = [("tests/1.in", "0"), ("tests/1.out", "0"), ("tests/2.in", "4"), ("tests/2.out", "13")];
    let workspace = summing(&[&tests[..], &[("tests/3.in", "10"), ("tests/3.out", "70")]].concat());
    // What an earlier build left must not stand in for the sources.
    workspace.write("total.o", "stale");
    workspace.run("fix . --write", 1);
    assert_eq!(workspace.read("total.c"), LIBRARY.replace("i < n", "i <= n").as_bytes());
    assert_eq!(workspace.json("locate .", 0)["verdict"], "accepted");
}

#[test]
fn any_command_is_a_test_and_cannot_change_the_original() {
    needs!("make");
    let workspace = summing(&[("check.sh", "echo $1 | ./app > out && test \"$(cat out)\" = $2\n")]);
    let kept = workspace.path("main.c").display().to_string();
    let tests = format!(
        "none = 'sh check.sh 0 0'\nfour = 'sh check.sh 4 13'\nten = 'sh check.sh 10 70'\nkeeps = '! rm {kept}'"
    );
    workspace.write("faultlens.toml", format!("[test]\n{tests}\n"));
    assert_found(&workspace.json("locate .", 1), "total.c", 3, "i <= n");
    assert_eq!(workspace.read("main.c"), MAIN.as_bytes());
}

#[test]
fn commands_keep_off_the_users_keys_modes_and_times() {
    let workspace = Workspace::with(&[("p/a.c", ""), ("home/.ssh/made-up", "x"), ("home/notes", "x")]);
    let tests = "keys = '! cat ~/.ssh/made-up'\nnotes = 'cat ~/notes && ls ~ /'\n\
        mode = '! chmod 0 ~/notes && ln -s ~/notes link && ! chmod 0 link'\n\
        time = '! touch -c -t 200001010000 ~/notes'\n\
        own = 'cp -p a.c b && chmod +x b && test -x b && touch -t 200001010000 b && test b -ot a.c'";
    workspace.write("p/faultlens.toml", format!("build = 'true'\n[test]\n{tests}\n"));
    let output =
        workspace.command("locate p --format json").env("HOME", workspace.path("home")).output().unwrap();
    assert!(output.status.success(), "{output:?}");
}

#[test]
fn a_wrong_test_is_never_edited() {
    needs!("make");
    let test = "#include <assert.h>\nint one(void);\nint main(void) {\n    assert(one() > one());\n}\n";
    let workspace = Workspace::with(&[
        ("one.c", "int one(void) {\n    return 1;\n}\n"),
        ("test_one.c", test),
        ("Makefile", "check:\n\tcc one.c test_one.c -o t\n\t./t\n"),
    ]);
    let found = workspace.json("locate . --effort quick", 1);
    assert_eq!((&found["fix"], &found["ranking"][0]["file"]), (&Value::Null, &json!("one.c")));
}

#[test]
fn ctest_runs_a_shared_library_whose_test_goes_on_after_failing() {
    needs!("make");
    if !is_installed(&["ctest", "--version"]) {
        return;
    }
    let test = "#include <stdio.h>\n#include <stdlib.h>\nint total(int n);\n\
        #define CHECK(x) if (!(x)) failed = printf(\"%s:%d: failed\\n\", __FILE__, __LINE__)\n\
        int main(int count, char **words) {\n    int failed = 0, got = total(atoi(words[1]));\n\
            CHECK(got == atoi(words[2]));\n    CHECK(count == 3);\n    return failed != 0;\n}\n";
    let lists = "cmake_minimum_required(VERSION 3.14)\nproject(sum C)\nenable_testing()\n\
        add_library(sum SHARED total.c)\nset_target_properties(sum PROPERTIES SOVERSION 1)\n\
        add_executable(t tests/t.c)\ntarget_link_libraries(t sum)\n\
        add_test(NAME none COMMAND t 0 0)\nadd_test(NAME four COMMAND t 4 10)\nadd_test(NAME ten COMMAND t 10 55)\n\
        add_test(NAME wrong COMMAND t 0 7)\nset_tests_properties(wrong PROPERTIES WILL_FAIL ON)\n";
    let workspace = Workspace::with(&[("total.c", LIBRARY), ("tests/t.c", test), ("CMakeLists.txt", lists)]);
    let found = workspace.json("locate .", 1);
    assert_found(&found, "total.c", 3, "i <= n");
    assert_eq!(found["tests"][3]["verdict"], "accepted");
    assert_eq!(found["tests"][1]["failure"]["chain"][0]["line"], 7);
}

#[test]
fn cpp_is_fixed_in_a_header_that_the_makefile_forgets() {
    needs!("make", "g++");
    let header = "struct Range {\n    int low, high;\n    bool holds(int n) const { return n >= low && n < high; }\n};\n";
    let test = "#include <cassert>\n#include \"range.hpp\"\nint main() {\n    Range range{2, 5};\n    \
        for (int n = 0; n < 9; n++) assert(range.holds(n) == (n > 1 && n < 6));\n}\n";
    let makefile = "t: t_test.cpp\n\t$(CXX) $< -o $@\ntest: t\n\t./t\n";
    let workspace = Workspace::with(&[("range.hpp", header), ("t_test.cpp", test), ("Makefile", makefile)]);
    assert_found(&workspace.json("locate . --effort quick", 1), "range.hpp", 3, "n <= high");
}

const PYTHON: &str =
    "LIMIT = 3\n\n\ndef total(n):\n    return sum(range(n))\n\n\ndef cap(n):\n    return min(n, LIMIT)\n";

fn has_pytest() -> bool {
    is_installed(&["python3", "-c", "import pytest"])
}

#[test]
fn pytest_imports_the_copy_where_the_path_names_the_original() {
    if !has_pytest() {
        return;
    }
    let tests = "import pytest\nfrom sums import total\n\n\n\
        @pytest.mark.parametrize('n, wanted', [(0, 0), (4, 10), (10, 55)], ids=['no [n]', 'four', 'ten'])\n\
        def test_total(n, wanted):\n    assert total(n) == wanted\n\n\n\
        @pytest.mark.skip\ndef test_later():\n    assert False\n";
    let workspace = Workspace::with(&[("lib/sums/__init__.py", PYTHON), ("tests/test_sums.py", tests)]);
    let output = workspace
        .command("locate . --format json")
        .env("PYTHONPATH", workspace.path("lib"))
        .output()
        .unwrap();
    let found: Value = serde_json::from_slice(&output.stdout).unwrap_or_else(|_| panic!("{output:?}"));
    assert_found(&found, "lib/sums/__init__.py", 5, "n + 1");
    assert_eq!(found["tests"].as_array().unwrap().len(), 3);
    assert_eq!(found["tests"][0]["name"], "tests/test_sums.py::test_total[no [n]]");
    assert_eq!(found["tests"][1]["failure"]["chain"][0]["line"], 7);
}

#[test]
fn pytest_sees_an_edit_of_what_runs_on_import() {
    if !has_pytest() {
        return;
    }
    let tests = "import unittest\nimport sums\n\n\nclass Cap(unittest.TestCase):\n    def test_cap(self):\n        \
        self.assertEqual([sums.LIMIT, sums.cap(9), sums.cap(1)], [4, 4, 1])\n";
    let workspace = Workspace::with(&[("sums.py", PYTHON), ("test_sums.py", tests)]);
    assert_found(&workspace.json("locate . --effort quick", 1), "sums.py", 1, "LIMIT = 4");
    workspace.write("sums.py", PYTHON.replace("cap(n):", "cap(n)"));
    assert_eq!(workspace.json("locate .", 1)["errors"][0]["line"], 8);
}

#[test]
fn a_compile_error_is_shown_at_its_place() {
    needs!("make");
    let broken = LIBRARY.replace("sum +=", "sun +=");
    let found = summing(&[("total.c", &broken), ("faultlens.toml", "test = 'true'")]).json("locate .", 1);
    assert_eq!(
        json!([found["verdict"], found["errors"][0]["file"], found["errors"][0]["line"]]),
        json!(["compile_error", "total.c", 4])
    );
}

#[test]
fn what_stops_a_project_is_named() {
    needs!("make");
    for (settings, cause) in [
        ("", "found no tests"),
        ("tset = 'true'", "unknown field `tset`"),
        ("test = 3", "give a command"),
        ("test = 'true'\nsources = ['../x']", "no file or folder of the project"),
        ("test = 'true'\nwritable = ['/']", "change the project itself"),
        ("test = 'true'\nbuild = 'echo no luck; false'", "no luck"),
    ] {
        let error = summing(&[("faultlens.toml", settings)]).run("locate .", 2).stderr;
        assert!(String::from_utf8_lossy(&error).contains(cause), "{}", String::from_utf8_lossy(&error));
    }
}

#[test]
fn a_shared_library_with_a_global_is_followed() {
    needs!("make");
    let workspace = summing(&[
        ("tests/1.in", "3\n"),
        ("tests/1.out", "7\n"),
        ("tests/2.in", "4\n"),
        ("tests/2.out", "13\n"),
    ]);
    workspace.write("total.c", format!("{LIBRARY}int unused = 1;\n"));
    workspace.write("faultlens.toml", "sources = [\"total.c\"]\n");
    let link = "$(CC) main.c -L. -ltotal -Wl,-rpath,$(CURDIR) -o app";
    workspace
        .write("Makefile", format!("app: total.c\n\t$(CC) -shared -fPIC total.c -o libtotal.so\n\t{link}\n"));
    assert_found(&workspace.json("locate .", 1), "total.c", 3, "i <= n");
}
