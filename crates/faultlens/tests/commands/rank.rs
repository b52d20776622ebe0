use bstr::ByteSlice;

use crate::workspace::{FAULTY, FAULTY_LINE, Workspace, correct};

#[test]
fn a_recording_ranks_as_the_run_did_with_the_source_gone() {
    let workspace = Workspace::new(FAULTY);
    let answer = workspace.json("locate sum.c --record run", 1);
    let by_coverage = workspace.json("locate sum.c --ranker ochiai", 1);
    std::fs::remove_file(workspace.path("sum.c")).unwrap();
    assert_eq!(workspace.json("rank run", 1), answer);
    let scores = |answer: &serde_json::Value| -> Vec<_> {
        answer["ranking"]
            .as_array()
            .unwrap()
            .iter()
            .map(|it| [it["line"].clone(), it["score"].clone()])
            .collect()
    };
    assert_eq!(scores(&workspace.json("rank run --ranker ochiai", 1)), scores(&by_coverage));
}

#[test]
fn files_of_the_wrong_kind_are_refused_and_kept() {
    let workspace = Workspace::new(FAULTY);
    for (arguments, cause) in [
        ("locate sum.c --record sum.c", "is not a recording"),
        ("rank sum.c", "it is not a recording"),
        ("rank tests", "it is not a file"),
        ("locate sum.c --ranker sum.c", "cannot read the ranker"),
        ("locate sum.c --ranker best", "there is no ranker `best`"),
        ("train-ranker . -o sum.c", "is not a ranker"),
        ("train-ranker . -o new", "must hold the folders faulty and fixed"),
        ("train-ranker . -o new --ranker ochiai", "has no weights"),
    ] {
        let error = workspace.run(arguments, 2).stderr;
        assert!(error.contains_str(cause), "{arguments}: {}", error.as_bstr());
    }
    assert_eq!(workspace.read("sum.c"), FAULTY.as_bytes());
}

#[test]
fn a_ranker_is_trained_on_pairs_and_then_used() {
    let workspace = Workspace::new(FAULTY);
    let slips =
        [("<=", "<"), ("+=", "-="), ("sum = 0", "sum = 1"), ("i = 1", "i = 2"), ("+= i", "+= n"), ("", "")];
    for ((right, wrong), name) in slips.into_iter().zip(1..) {
        workspace.write(&format!("faulty/{name}.c"), correct().replace(right, wrong));
        workspace.write(&format!("fixed/{name}.c"), correct());
    }
    let said = workspace.run("train-ranker . -o own --effort quick", 0).stderr;
    assert!(said.contains_str("6.c: its fix is the same program") && said.contains_str("from 5 programs"));
    let answer = workspace.json("locate sum.c --ranker own", 1);
    assert_eq!(
        (&answer["ranker"], &answer["ranking"][0]["line"]),
        (&"abnr-trained".into(), &FAULTY_LINE.into())
    );
}
