//! `serve --database` and `worker`, on a real PostgreSQL.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use crate::judge::{ending, eventually, submission, submit, sum_problem};
use crate::postgres::Postgres;
use crate::server::{Answer, Server, send};
use crate::workspace::{FAULTY, FAULTY_LINE, Running, Workspace};

fn serve(workspace: &Workspace, postgres: &Postgres, flags: &str) -> Server {
    Server::start(workspace, &format!("--database {} --judge-workers 0 {flags}", postgres.url()))
}

fn worker(workspace: &Workspace, postgres: &Postgres, flags: &str) -> Running {
    let arguments = format!("worker --database {} --already-confined --workers 1 {flags}", postgres.url());
    let mut command = workspace.command(&arguments);
    // A killed worker cannot remove its own scratch files.
    command.env("TMPDIR", workspace.path("")).stdout(Stdio::piped()).stderr(Stdio::null());
    Running(command.spawn().unwrap())
}

/// `FAULTLENS_TEST_JOBS` sets how many.
#[test]
fn every_job_ends_once_though_workers_die_and_the_database_restarts() {
    let Some(postgres) = Postgres::start() else { return };
    let jobs: usize = std::env::var("FAULTLENS_TEST_JOBS").map_or(40, |jobs| jobs.parse().unwrap());
    let workspace = Workspace::new("");
    let server = serve(&workspace, &postgres, "");
    postgres.sql(
        "CREATE TABLE endings (id text); \
         CREATE FUNCTION note() RETURNS trigger LANGUAGE plpgsql AS \
             'BEGIN INSERT INTO endings VALUES (NEW.id); RETURN NEW; END'; \
         CREATE TRIGGER noted AFTER UPDATE OF ending ON faultlens_submissions \
             FOR EACH ROW EXECUTE FUNCTION note()",
    );
    server.ask("PUT /api/judge/problems/none", &json!({"tests": [{"input": "", "expected": ""}]})).json(200);
    let ids: Vec<String> =
        (0..jobs).map(|_| submit(&server, "none", "int main(void) { return 0; }")).collect();

    let start = || worker(&workspace, &postgres, "--lease 2s");
    let mut workers = [start(), start(), start()];
    let after = |eighths: usize| {
        let ended = || postgres.sql("SELECT count(*) FROM endings").parse::<usize>().unwrap();
        eventually(|| (8 * ended() >= eighths * jobs).then_some(()));
    };
    for (eighths, worker) in (1..).zip(&mut workers) {
        after(eighths);
        *worker = start();
    }
    after(4);
    postgres.halt();
    server.ask("GET /health", &Value::Null).json(503);
    postgres.resume();

    for id in &ids {
        assert_eq!(ending(&server, id)["feedback"]["verdict"], "accepted");
    }
    assert_eq!(postgres.sql("SELECT count(*), count(DISTINCT id) FROM endings"), format!("{jobs}|{jobs}"));
    assert_eq!(postgres.sql("SELECT count(*) FROM pgmq.q_faultlens"), "0");
    println!(
        "{} of {jobs} jobs were tried again",
        postgres.sql("SELECT count(*) FROM faultlens_submissions WHERE attempts > 1")
    );
}

#[test]
fn the_queue_outlives_its_server_limits_retries_and_stops_cleanly() {
    let Some(postgres) = Postgres::start() else { return };
    let workspace = Workspace::new("");
    let first = serve(&workspace, &postgres, "--backlog 2");
    first.ask("PUT /api/judge/problems/sum", &sum_problem()).json(200);
    let [deadly, wrong] = [(); 2].map(|()| submit(&first, "sum", FAULTY));
    first.ask("POST /api/judge/submissions", &submission("sum", FAULTY)).json(429);
    drop(first);

    // As if four workers had taken it and died.
    postgres.sql(&format!("UPDATE pgmq.q_faultlens SET read_ct = 4 WHERE message = '\"{deadly}\"'"));
    let server = serve(&workspace, &postgres, "");
    let mut worker = worker(&workspace, &postgres, "--listen 127.0.0.1:0");
    assert!(ending(&server, &deadly)["error"].as_str().unwrap().contains("4 attempts"));
    assert_eq!(ending(&server, &wrong)["feedback"]["pointers"][0]["line"], FAULTY_LINE);
    let url = BufReader::new(worker.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let address = url.trim_start_matches("http://").trim_end_matches("/health");
    assert!(
        Answer::read(send(address, "GET /metrics", &[], "")).body.contains("\nfaultlens_failed_total 1\n")
    );

    let slow = json!({"tests": [{"input": "", "expected": ""}], "time_limit_ms": 20_000});
    server.ask("PUT /api/judge/problems/slow", &slow).json(200);
    let id = submit(&server, "slow", "#include <unistd.h>\nint main(void) { sleep(1); }");
    let status = || server.get(&format!("/api/judge/submissions/{id}"));
    eventually(|| (status()["state"] != "queued").then_some(()));
    assert!(Command::new("sh").args(["-c", &format!("kill {}", worker.0.id())]).status().unwrap().success());
    worker.0.wait().unwrap();
    assert_eq!((&status()["feedback"]["verdict"], &status()["attempts"]), (&json!("accepted"), &json!(1)));
}
