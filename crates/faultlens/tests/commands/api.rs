use std::io::{BufRead, BufReader};

use serde_json::{Value, json};

use crate::server::{Server, job};
use crate::workspace::{FAULTY, Workspace, correct};

const LOCATE: &str = "POST /api/locate";
const STREAM: &str = "POST /api/locate/stream";
const SAVE: &str = "PUT /api/projects/file%2Fsum.c";

/// A job that would work for minutes.
fn endless() -> Value {
    let mut job = job("#include <unistd.h>\nint main(void) { pause(); }");
    job["time_limit_ms"] = json!(60_000);
    job
}

#[test]
fn the_api_answers_as_the_command_line_does() {
    let workspace = Workspace::new(FAULTY);
    let server = Server::start(&workspace, "");
    let printed = workspace.json("locate sum.c", 1);
    assert_eq!(server.ask(LOCATE, &job(FAULTY)).json(200), printed);

    let stream = server.ask(STREAM, &job(FAULTY)).body;
    let events: Vec<Value> = stream.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    for name in ["1", "2", "3"] {
        assert!(events.iter().any(|event| event["event"] == "tested" && event["name"] == name));
    }
    assert_eq!(events.last().unwrap()["diagnosis"], printed);

    let mut unfinished = json!({"files": [{"path": "sum.c", "text": FAULTY.replace("+= i;", "+= i")}]});
    let checked = server.ask("POST /api/check", &unfinished).json(200);
    assert_eq!(json!([checked["verdict"], checked["errors"][0]["line"]]), json!(["incorrect", 6]));
    unfinished["repair"] = json!(false);
    let sooner = server.ask("POST /api/check", &unfinished).json(200);
    assert!(checked["fix"].is_object() && sooner["fix"].is_null() && sooner["errors"] == checked["errors"]);
    assert!(server.get("/api/openapi.json")["paths"]["/api/locate"]["post"].is_object());
}

#[test]
fn a_bad_request_is_told_what_is_wrong() {
    let server = Server::start(&Workspace::new(""), "--body-limit 1M");
    let file = |path: &str| json!([{"path": path, "text": ""}]);
    for (field, value, status, cause) in [
        ("files", json!([]), 422, "files"),
        ("files", file("../sum.c"), 422, "relative"),
        ("files", file("/sum.c"), 422, "relative"),
        ("files", file("sum.txt"), 422, "language"),
        ("tests", json!([]), 422, "no tests"),
        ("tests", json!([{"input": "", "args": "'"}]), 422, "quote"),
        ("tests", json!([{"input": "1".repeat(8 << 20)}]), 413, "1 MB"),
        ("time_limit_ms", json!(-1), 422, "time_limit_ms"),
        ("ranker", json!("absent"), 422, "ochiai"),
        ("compiler", json!("sh"), 422, "unknown field"),
        ("project", json!("file/../sum.c"), 404, "no project"),
    ] {
        let mut request = job(FAULTY);
        request[field] = value;
        let error = &server.ask(LOCATE, &request).json(status)["error"];
        assert!(error.as_str().unwrap().contains(cause), "{field}: {error}");
    }
}

#[test]
fn a_full_queue_refuses_and_abandoned_work_gives_up_its_place() {
    let server = Server::start(&Workspace::new(""), "--workers 1 --queue 0");
    for route in [STREAM, LOCATE] {
        let busy = std::iter::repeat_with(|| server.begin(route, &endless()))
            .map(|stream| (stream, server.ask(LOCATE, &json!({}))))
            .find(|(_, answer)| answer.status == 429);
        let (stream, refusal) = busy.unwrap();
        assert!(refusal.head.contains("retry-after: "));
        server.get("/api/info");
        drop(stream);
        // The work would take three minutes, were it not stopped.
        let is_free = (0..600).any(|_| {
            std::thread::sleep(std::time::Duration::from_millis(50));
            server.ask(LOCATE, &json!({})).status != 429
        });
        assert!(is_free, "{route}");
    }
}

#[test]
fn work_past_the_time_limit_is_stopped() {
    let server = Server::start(&Workspace::new(""), "--request-time-limit 300ms");
    assert!(server.ask(LOCATE, &endless()).json(503)["error"].is_string());
    let last = BufReader::new(server.begin(STREAM, &endless())).lines().last().unwrap().unwrap();
    assert_eq!(serde_json::from_str::<Value>(&last).unwrap()["event"], "error");
}

#[test]
fn every_example_is_faulty_and_has_a_fix() {
    let server = Server::start(&Workspace::new(""), "");
    let info = server.get("/api/info");
    let ids = info["projects"].as_array().unwrap().iter().map(|project| project["id"].as_str().unwrap());
    let ids = ids.collect::<Vec<_>>();
    assert!(!ids.is_empty());
    for id in ids {
        let project = server.get(&format!("/api/projects/{}", id.replace('/', "%2F")));
        let extension = project["files"][0]["path"].as_str().unwrap().rsplit('.').next().unwrap();
        if !faultlens_testing::has_compiler_for(extension) {
            continue;
        }
        let tests = project["tests"].as_array().unwrap().iter().map(|test| json!({"name": test["name"]}));
        let request = json!({"project": id, "files": project["files"], "tests": tests.collect::<Value>()});
        assert!(server.ask(LOCATE, &request).json(200)["fix"].is_object(), "{id}");
    }
}

#[test]
fn saving_keeps_the_files_layout_and_never_overwrites_a_newer_one() {
    let workspace = Workspace::new(FAULTY.replace('\n', "\r\n"));
    let server = Server::start(&workspace, ".");
    let base = server.get("/api/projects/file%2Fsum.c")["files"].take();
    assert_eq!(base[0]["text"], FAULTY);
    let edit = |text: &str| json!({"base": base, "files": [{"path": base[0]["path"], "text": text}]});
    server.ask(SAVE, &edit(&correct())).json(200);
    server.ask(SAVE, &edit("from a stale page")).json(409);
    assert_eq!(workspace.read("sum.c"), correct().replace('\n', "\r\n").as_bytes());
}

#[test]
fn nothing_outside_the_served_folder_is_written() {
    let workspace = Workspace::new("");
    workspace.write("served/sum.c", "#include \"../shared.h\"\n");
    workspace.write("shared.h", "int shared;\n");
    let server = Server::start(&workspace, "served");
    let base = server.get("/api/projects/file%2Fsum.c")["files"].take();
    let mut files = base.clone();
    files[1]["text"] = json!("");
    server.ask(SAVE, &json!({"base": base, "files": files})).json(422);
    assert_eq!(workspace.read("shared.h"), b"int shared;\n");
}
