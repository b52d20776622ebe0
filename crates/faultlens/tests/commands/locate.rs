use std::io::{BufRead, BufReader};
use std::process::Stdio;

use bstr::ByteSlice;
use serde_json::{Value, json};

use crate::workspace::{FAULTY, FAULTY_LINE, Running, Workspace, correct};

#[test]
fn the_json_has_the_promised_shape_for_any_number_of_jobs() {
    let workspace = Workspace::new(FAULTY);
    let answer = workspace.json("locate sum.c --jobs 1", 1);
    assert_eq!((&answer["schema"], &answer["verdict"]), (&json!(1), &json!("wrong_answer")));
    let tests = answer["tests"].as_array().unwrap().iter().filter(|test| test["made_up"] == false);
    let verdicts: Value = tests.map(|test| json!([test["name"], test["verdict"]])).collect();
    assert_eq!(verdicts, json!([["1", "accepted"], ["2", "wrong_answer"], ["3", "wrong_answer"]]));
    let ranking = answer["ranking"].as_array().unwrap();
    assert_eq!((&ranking[0]["file"], &ranking[0]["line"]), (&json!("sum.c"), &json!(FAULTY_LINE)));
    assert!(ranking[0]["reasons"][0]["kind"].is_string() && ranking[0]["reasons"][0]["message"].is_string());
    assert!(ranking.iter().map(|suspect| -suspect["score"].as_f64().unwrap()).is_sorted());
    assert!(answer["fix"]["patch"].as_str().unwrap().starts_with("--- sum.c\n"));
    assert_eq!(workspace.json("locate sum.c --jobs 4", 1), answer);
}

#[test]
fn a_correct_program_exits_0_with_nothing_ranked() {
    let answer = Workspace::new(correct()).json("locate sum.c", 0);
    assert_eq!(json!([answer["verdict"], answer["ranking"], answer["fix"]]), json!(["accepted", [], null]));
}

#[test]
fn a_compile_error_is_a_fault_found() {
    let answer = Workspace::new(FAULTY.replace("+= i", "+= missing")).json("locate sum.c", 1);
    assert_eq!(json!([answer["verdict"], answer["errors"][0]["line"]]), json!(["compile_error", 6]));
}

#[test]
fn one_input_is_enough_to_explain_a_crash() {
    let workspace = Workspace::new(FAULTY.replace("\", sum)", "\", sum / n)"));
    let answer = workspace.json("locate sum.c --input tests/1.in", 1);
    assert_eq!(answer["verdict"], "runtime_error");
    assert_eq!(answer["tests"][0]["failure"]["stack"][0]["line"], 7);
}

#[test]
fn a_job_that_cannot_be_done_exits_2_and_names_the_cause() {
    let workspace = Workspace::new(FAULTY);
    workspace.write("alone/sum.c", FAULTY);
    workspace.write("notes.txt", "");
    for (arguments, cause) in [
        ("locate absent.c", "absent.c"),
        ("locate notes.txt", "language"),
        ("locate alone/sum.c", "--tests"),
        ("fix sum.c --tests absent --format json", "absent"),
        ("locate sum.c --ranker absent", "ochiai"),
        ("locate sum.c --time-limit soon", "500ms"),
        ("locate sum.c --compiler absent-cc", "absent-cc"),
        ("serve absent --port 0 --already-confined", "absent"),
        ("lsp --model notes.txt", "notes.txt"),
    ] {
        let output = workspace.run(arguments, 2);
        assert!(output.stdout.is_empty() && output.stderr.contains_str(cause), "{arguments}: {output:?}");
    }
}

#[test]
fn every_format_goes_to_standard_output_alone() {
    let workspace = Workspace::new(FAULTY);
    let report = |format: &str| {
        let output = workspace.run(&format!("locate sum.c --format {format}"), 1);
        assert_eq!(output.stderr.as_bstr(), "");
        String::from_utf8(output.stdout).unwrap()
    };
    let text = report("text");
    assert!(text.contains(&format!("sum.c:{FAULTY_LINE}:")) && !text.contains('\x1b'), "{text}");
    let sarif: Value = serde_json::from_str(&report("sarif")).unwrap();
    let result = &sarif["runs"][0]["results"][0];
    assert_eq!(result["locations"][0]["physicalLocation"]["region"]["startLine"], FAULTY_LINE);
    assert!(result["fixes"][0]["artifactChanges"][0]["replacements"][0].is_object());
    assert!(report("html").starts_with("<!doctype html>"));
}

#[test]
fn watch_reports_again_when_the_source_or_a_test_changes() {
    let workspace = Workspace::new(FAULTY);
    let mut command = workspace.command("locate sum.c --watch --format json");
    let mut watcher = Running(command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap());
    let lines = BufReader::new(watcher.0.stdout.take().unwrap()).lines();
    let mut verdicts =
        lines.map(|line| serde_json::from_str::<Value>(&line.unwrap()).unwrap()["verdict"].take());
    assert_eq!(verdicts.next().unwrap(), "wrong_answer");
    // As editors save: a file is never seen half written.
    let replace = |name: &str, text: &str| {
        workspace.write("new", text);
        std::fs::rename(workspace.path("new"), workspace.path(name)).unwrap();
    };
    replace("sum.c", &correct());
    assert_eq!(verdicts.next().unwrap(), "accepted");
    replace("tests/1.out", "1\n");
    assert_eq!(verdicts.next().unwrap(), "wrong_answer");
}

#[test]
fn every_command_has_examples_and_completions() {
    let workspace = Workspace::new("");
    let printed = |arguments: &str| String::from_utf8(workspace.run(arguments, 0).stdout).unwrap();
    let scripts = ["bash", "zsh", "fish"].map(|shell| printed(&format!("completions {shell}")));
    let overview = printed("--help");
    let listed = overview.split_once("Commands:\n").unwrap().1.split_once("\n\n").unwrap().0;
    for name in
        listed.lines().filter_map(|line| line.split_whitespace().next()).filter(|&name| name != "help")
    {
        assert!(printed(&format!("{name} --help")).contains("Examples:\n"), "{name} has no examples");
        assert!(scripts.iter().all(|script| script.contains(name)), "{name} is not completed");
    }
}
