use bstr::ByteSlice;

use crate::workspace::{Workspace, correct};

#[test]
fn check_mends_a_compile_error_and_passes_a_correct_program() {
    let workspace = Workspace::new(correct().replace("sum = 0;", "sum = 0"));
    let broken = workspace.json("check sum.c", 1);
    assert_eq!((&broken["verdict"], &broken["ranking"][0]["line"]), (&"incorrect".into(), &3.into()));
    assert_eq!(broken["candidates"][0]["suggestion"], ";");
    assert!(broken["fix"]["patch"].as_str().unwrap().contains("+    int n, sum = 0;"));
    workspace.write("sum.c", correct());
    assert_eq!(workspace.json("check sum.c", 0)["verdict"], "correct");
}

#[test]
fn check_reports_the_files_that_it_can_read() {
    let workspace = Workspace::new(correct());
    workspace.write("more/copy.c", correct());
    let output = workspace.run("check missing.c . --format json", 2);
    assert_eq!(output.stdout.lines().count(), 2);
    assert!(output.stderr.contains_str("missing.c does not exist"));
}

#[test]
fn train_writes_a_model_and_replaces_nothing_else() {
    let workspace = Workspace::new(correct());
    workspace.write("other.c", correct().replace("i++", "++i"));
    assert!(workspace.run("train . -o sum.c", 2).stderr.contains_str("is not a model"));
    assert_eq!(workspace.read("sum.c"), correct().as_bytes());
    workspace.run("train . -o sum.model --jobs 1", 0);
    let first = workspace.read("sum.model");
    workspace.run("train . -o sum.model --jobs 2", 0);
    assert!(workspace.read("sum.model") == first);
    workspace.run("check sum.c --model sum.model", 0);
    assert!(workspace.run("check sum.c --model other.c", 2).stderr.contains_str("not a model file"));
}
