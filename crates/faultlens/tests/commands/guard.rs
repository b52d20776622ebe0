//! Who may use the server. Every request here goes to the test's own server, whatever its headers say.

use serde_json::{Value, json};

use crate::server::{Answer, Server, job, send};
use crate::workspace::{FAULTY, Workspace};

#[test]
fn no_other_page_can_run_code() {
    let server = Server::start(&Workspace::new(""), "");
    let own_origin = format!("http://{}", server.address);
    // The empty request is invalid, so 422 shows that the guard let it in.
    for (headers, status) in [
        (&[("Origin", own_origin.as_str())][..], 422),
        (&[("Host", "localhost:1")], 422),
        (&[("Host", "[::1]:1")], 422),
        (&[("Origin", "https://other.example")], 403),
        (&[("Origin", "http://127.0.0.1:1")], 403),
        (&[("Origin", "null")], 403),
        (&[("Host", "other.example"), ("Origin", "http://other.example")], 403),
        (&[("Host", "localhost.other.example")], 403),
        (&[("Content-Type", "text/plain")], 415),
    ] {
        let answer = Answer::read(send(&server.address, "POST /api/locate", headers, "{}"));
        assert_eq!(answer.status, status, "{headers:?}");
        assert!(answer.head.contains("frame-ancestors 'none'") && !answer.head.contains("access-control"));
    }
}

#[test]
fn a_served_folder_needs_the_token_on_every_route() {
    let workspace = Workspace::new(FAULTY);
    let server = Server::start(&workspace, ".");
    let document = server.get("/api/openapi.json");
    for (path, methods) in document["paths"].as_object().unwrap() {
        for method in methods.as_object().unwrap().keys() {
            let request = format!("{} {}", method.to_uppercase(), path.replace(['{', '}'], ""));
            for headers in [&[][..], &[("Authorization", "Bearer wrong")], &[("Authorization", "Bearer ")]] {
                assert_eq!(
                    Answer::read(send(&server.address, &request, headers, "")).status,
                    401,
                    "{request}"
                );
            }
        }
    }
    assert_eq!(server.get("/api/info")["projects"][0]["id"], "file/sum.c");
    let weak = workspace.command("serve --port 0 --already-confined").env("FAULTLENS_TOKEN", "abc").output();
    assert_eq!(weak.unwrap().status.code(), Some(2));
}

#[test]
fn any_address_but_loopback_needs_a_token() {
    let server = Server::start(&Workspace::new(""), "--host 0.0.0.0");
    assert_eq!(Answer::read(send(&server.address, "GET /api/info", &[], "")).status, 401);
    assert_eq!(server.get("/api/info")["companion_port"], Value::Null);
}

#[test]
fn the_extensions_port_only_delivers_problems() {
    let server = Server::start(&Workspace::new(""), "");
    let port = format!("127.0.0.1:{}", server.get("/api/info")["companion_port"]);
    let status = |request: &str, origin: &str, body: &Value| {
        Answer::read(send(&port, request, &[("Origin", origin)], &body.to_string())).status
    };
    let problem = json!({"name": "A. Sum", "group": "Round 1", "tests": [{"input": "3\n", "output": "6\n"}]});
    assert_eq!(status("POST /api/locate", "chrome-extension://id", &job(FAULTY)), 404);
    assert_eq!(status("POST /", "https://other.example", &problem), 403);
    assert_eq!(status("POST /", "chrome-extension://id", &problem), 200);

    let take = || server.ask("POST /api/problems/take", &Value::Null).json(200);
    let taken = take();
    assert_eq!((taken.as_array().unwrap().len(), &taken[0]["tests"]), (1, &problem["tests"]));
    assert_eq!(take(), json!([]));
}
