//! Programs that crash, hang, flood, fork and pry.

use std::path::Path;
use std::time::Duration;

use faultlens_core::{End, Verdict};
use faultlens_engine::{Cancelled, Event, Progress, doctor, is_confined};

use super::*;

fn run(body: &str, expected: &str) -> Outcome {
    let suite = Suite { tests: vec![test("", expected)], ..Suite::default() };
    let time_limit = Some(Duration::from_millis(if expected == "never" { 150 } else { 5000 }));
    let options = Options { time_limit, memory_limit: Some(64 << 20), ..Options::default() };
    outcomes(&program(body), &suite, &options).remove(0)
}

#[test]
fn each_way_to_end_has_its_verdict() {
    let cases = [
        ("puts(\"ok\");", "ok", Verdict::Accepted),
        ("puts(\"no\");", "ok", Verdict::WrongAnswer),
        ("puts(\"ok\"); exit(3);", "ok", Verdict::RuntimeError),
        ("abort();", "", Verdict::RuntimeError),
        ("main(argc, argv);", "", Verdict::RuntimeError),
        ("while (getchar() != '\\n');", "never", Verdict::TimeLimit),
        ("pause();", "never", Verdict::TimeLimit),
        ("for (;;) memset(malloc(1 << 20), 1, 1 << 20);", "", Verdict::MemoryLimit),
        ("static char big[1 << 30]; big[5] = 1;", "", Verdict::Accepted),
        (
            "FILE *f = fopen(\"f\", \"w\"); static char b[4096]; for (;;) fwrite(b, 1, 4096, f);",
            "",
            Verdict::OutputLimit,
        ),
    ];
    for (body, expected, verdict) in cases {
        assert_eq!(run(body, expected).verdict, verdict, "{body}");
    }
}

#[test]
fn abort_is_seen_as_its_own_signal() {
    assert_eq!(run("abort();", "").run.end, End::Signal(6));
}

#[test]
fn exit_statuses_can_be_ignored_but_crashes_cannot() {
    let suite = Suite { tests: vec![test("e", ""), test("c", "")], ..Suite::default() };
    let options = Options { ignore_exit_code: true, ..Options::default() };
    let seen = outcomes(&program("if (getchar() == 'c') abort(); exit(3);"), &suite, &options);
    assert_eq!([seen[0].verdict, seen[1].verdict], [Verdict::Accepted, Verdict::RuntimeError]);
}

#[test]
fn only_the_start_of_an_endless_output_is_kept() {
    let outcome = run("for (;;) puts(\"again and again\");", "again");
    assert_eq!(outcome.verdict, Verdict::OutputLimit);
    assert!(outcome.run.output.starts_with(b"again and") && outcome.run.output.capacity() < 100_000);
}

#[test]
fn a_child_left_behind_does_not_survive() {
    let outcome = run("int child = fork(); if (!child) { sleep(20); exit(0); } printf(\"%d\", child);", "");
    assert!(!Path::new(&format!("/proc/{}", outcome.run.output)).exists());
}

#[test]
fn forks_stop_at_the_limit_but_finished_ones_do_not_count() {
    let at_once =
        "int n = 0, p; while (n < 200 && (p = fork()) >= 0) { if (!p) { sleep(20); exit(0); } n++; }";
    let in_turn = "int n = 0, p; while (n < 200 && (p = fork()) >= 0) { if (!p) exit(0); wait(0); n++; }";
    let counted = |forks| run(&format!("int wait(int *); {forks} printf(\"%d\", n);"), "").run.output;
    assert_eq!(counted(in_turn), "200");
    assert_eq!(counted(at_once) == "63", is_confined());
}

#[test]
fn the_expected_output_cannot_be_read() {
    let folder = Folder::with(&[("1.out", "secret")]);
    let body = format!("puts(fopen({:?}, \"r\") ? \"seen\" : \"hidden\");", folder.path("1.out"));
    assert_eq!(run(&body, "hidden").verdict.is_good(), is_confined());
}

#[test]
fn every_run_starts_in_a_clean_folder_at_the_same_addresses() {
    let suite = Suite { tests: vec![test("", ""), test("", "")], ..Suite::default() };
    let body =
        "printf(\"%d %s %p\", access(\"f\", F_OK), argv[0], (void *)&argc); fclose(fopen(\"f\", \"w\"));";
    let seen = outcomes(&program(body), &suite, &Options::default());
    assert!(seen.iter().all(|outcome| outcome.run.output.starts_with(b"-1 ./program 0x")));
    let is_fixed = doctor().iter().any(|check| check.name.ends_with("addresses") && check.ok);
    assert_eq!(seen[0].run == seen[1].run, is_fixed);
}

#[test]
fn a_run_can_be_cancelled() {
    use std::sync::atomic::{AtomicU32, Ordering};
    struct Impatient(AtomicU32);
    impl Progress for Impatient {
        fn event(&self, _: Event) {}
        fn is_cancelled(&self) -> bool {
            self.0.fetch_add(1, Ordering::Relaxed) > 2
        }
    }
    let (suite, options, impatient) = (Suite::default(), Options::default(), Impatient(AtomicU32::new(0)));
    let judge = Judge::new(language(), &suite, &options, &impatient).unwrap();
    let executable = judge.compiler().build(&program("pause();")).unwrap().executable.unwrap();
    assert!(judge.run(&executable, &test("", "")).unwrap_err().is::<Cancelled>());
}

#[test]
fn the_doctor_finds_the_compiler_and_advises_on_whatever_fails() {
    let checks = doctor();
    assert!(checks[0].ok, "{}", checks[0].detail);
    assert!(checks.iter().all(|check| check.ok == check.advice.is_none()));
}
