//! The service for online judges, on one machine.

use std::time::{Duration, Instant};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use crate::server::{Answer, Server, send};
use crate::workspace::{FAULTY, FAULTY_LINE, TESTS, Workspace, correct};

/// Asks until there is an answer. The limit only keeps a fault from hanging the tests.
#[track_caller]
pub fn eventually<T>(mut ask: impl FnMut() -> Option<T>) -> T {
    let deadline = Instant::now() + Duration::from_secs(300);
    loop {
        if let Some(answer) = ask() {
            return answer;
        }
        assert!(Instant::now() < deadline, "it never happened");
        std::thread::sleep(Duration::from_millis(50));
    }
}

pub fn submission(problem: &str, source: &str) -> Value {
    json!({"problem": problem, "files": [{"path": "sum.c", "text": source}]})
}

pub fn submit(server: &Server, problem: &str, source: &str) -> String {
    let queued = server.ask("POST /api/judge/submissions", &submission(problem, source)).json(202);
    queued["id"].as_str().unwrap().to_owned()
}

pub fn ending(server: &Server, id: &str) -> Value {
    eventually(|| {
        let answer = server.ask(&format!("GET /api/judge/submissions/{id}"), &Value::Null);
        let status = (answer.status != 503).then(|| answer.json(200))?;
        (status["state"] == "done" || status["state"] == "failed").then_some(status)
    })
}

pub fn sum_problem() -> Value {
    let names = ["sample/1", "canary1", "canary2"];
    let test = |(name, (input, expected))| json!({"name": name, "input": input, "expected": expected});
    let mut tests: Vec<Value> = names.into_iter().zip(TESTS).map(test).collect();
    tests.push(json!({"name": "canary3", "input": "1234\n", "expected": "761995\n"}));
    json!({"tests": tests, "feedback": "fix", "weights": [{"tests": "sample", "weight": 3}], "points": 10})
}

#[test]
fn a_problem_is_registered_once_and_submissions_are_polled() {
    let server = Server::start(&Workspace::new(""), "");
    assert_eq!(server.ask("PUT /api/judge/problems/sum", &sum_problem()).json(200)["tests"], 4);
    let [wrong, right] = [FAULTY, &correct()].map(|source| submit(&server, "sum", source));

    let status = ending(&server, &wrong);
    let feedback = &status["feedback"];
    assert_eq!((&feedback["verdict"], &feedback["mark"]), (&json!("wrong_answer"), &json!(5.0)));
    assert_eq!(feedback["pointers"][0]["line"], FAULTY_LINE);
    assert!(feedback["fix"].is_string());
    assert!(
        ["canary", "1234", "761995"].iter().all(|secret| !feedback.to_string().contains(secret)),
        "{status}"
    );
    assert!(server.get(&format!("/api/judge/submissions/{wrong}/diagnosis")).to_string().contains("canary3"));
    assert_eq!(ending(&server, &right)["feedback"]["mark"], 10.0);

    assert_eq!(server.get("/health")["status"], "ok");
    let metrics = server.ask("GET /metrics", &Value::Null).body;
    assert!(
        metrics.contains("\nfaultlens_done_total 2\n") && metrics.contains("\nfaultlens_queue_waiting 0\n")
    );
}

#[test]
fn bad_problems_and_submissions_are_refused() {
    let server = Server::start(&Workspace::new(""), "");
    let test = json!({"input": "", "expected": ""});
    for (problem, reason) in [
        (json!({"tests": [{"input": "1"}]}), "no `expected`"),
        (json!({"tests": [test], "public": ["9"]}), "no test is named 9"),
        (json!({"tests": [test], "weights": [{"tests": "1", "weight": -1}]}), "from 0"),
        (json!({"tests": [test], "supplied": [{"path": "../a.h", "text": ""}]}), "relative"),
        (json!({"tests": [test], "time_limit_ms": 1e9}), "time_limit_ms"),
    ] {
        let answer = server.ask("PUT /api/judge/problems/sum", &problem).json(422);
        assert!(answer["error"].as_str().unwrap().contains(reason), "{answer}");
    }
    server.ask("POST /api/judge/submissions", &submission("sum", FAULTY)).json(404);
    server.ask("GET /api/judge/submissions/%00", &Value::Null).json(404);
}

#[test]
fn judge0_clients_get_its_shape_and_a_diagnosis() {
    let server = Server::start(&Workspace::new(""), "");
    let request = |source: &str| json!({"source_code": source, "language_id": 50, "stdin": "10", "expected_output": "55"});
    let wrong = server.ask("POST /submissions?wait=true", &request(FAULTY)).json(201);
    assert_eq!(wrong["status"], json!({"id": 4, "description": "Wrong Answer"}));
    assert_eq!((&wrong["stdout"], &wrong["diagnosis"]["verdict"]), (&json!("45\n"), &json!("wrong_answer")));
    assert!(wrong["time"].is_string() && wrong["compile_output"].is_null());

    let sources = [
        &correct(),
        "int main(void) {",
        "int main(void) { return *(int *)0; }",
        "int main(void) { return 3; }",
    ];
    let batch: Vec<Value> = sources.into_iter().chain([""]).map(request).collect();
    let created = server.ask("POST /submissions/batch", &json!({"submissions": batch})).json(201);
    assert_eq!(created[4], json!({"source_code": ["can't be blank"]}));
    let tokens: Vec<&str> = (0..4).map(|at| created[at]["token"].as_str().unwrap()).collect();
    tokens.iter().for_each(|token| drop(ending(&server, token)));
    let shown = server.get(&format!("/submissions/batch?fields=status_id&tokens={},none", tokens.join(",")));
    let expected = json!([{"status_id": 3}, {"status_id": 6}, {"status_id": 7}, {"status_id": 11}, null]);
    assert_eq!(shown["submissions"], expected);

    let source = BASE64_STANDARD.encode("#include <stdio.h>\nint main(void) { putchar(getchar()); }");
    let binary = json!({"source_code": source, "language_id": "50", "stdin": "/w==\n"});
    let echoed = server.ask("POST /submissions/?base64_encoded=true&wait=true", &binary).json(201);
    assert_eq!((&echoed["stdout"], &echoed["status"]["id"]), (&json!("/w=="), &json!(3)));
    server.ask(&format!("GET /submissions/{}", echoed["token"].as_str().unwrap()), &Value::Null).json(400);

    for (field, value) in
        [("language_id", json!(1)), ("compiler_options", json!("-O2")), ("cpu_time_limit", json!(1e4))]
    {
        let mut refused = request(FAULTY);
        refused[field] = value;
        assert!(server.ask("POST /submissions", &refused).json(422)[field][0].is_string());
    }
}

#[test]
fn the_token_guards_every_judge_route_but_health() {
    let server = Server::start(&Workspace::new(FAULTY), ".");
    let status = |request, headers: &[_]| Answer::read(send(&server.address, request, headers, "{}")).status;
    for request in ["POST /submissions", "GET /submissions/a", "PUT /api/judge/problems/a", "GET /languages"]
    {
        assert_eq!(status(request, &[("X-Auth-Token", "wrong")]), 401, "{request}");
    }
    assert_eq!(status("GET /languages", &[("X-Auth-Token", server.token.as_deref().unwrap())]), 200);
    assert_eq!(status("GET /health", &[]), 200);
}
