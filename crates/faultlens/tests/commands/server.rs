//! `faultlens serve` on a free loopback port, and a client that can send any header.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::Stdio;

use serde_json::{Value, json};

use crate::workspace::{Running, TESTS, Workspace};

pub struct Server {
    pub address: String,
    pub token: Option<String>,
    _process: Running,
}

impl Server {
    pub fn start(workspace: &Workspace, arguments: &str) -> Self {
        let mut command =
            workspace.command(&format!("serve --port 0 --companion-port 0 --already-confined {arguments}"));
        command.stdout(Stdio::piped()).stderr(Stdio::null());
        let mut process = Running(command.spawn().unwrap());
        let url = BufReader::new(process.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let (address, rest) = url.strip_prefix("http://").unwrap().split_once('/').unwrap();
        let token = rest.strip_prefix("#token=").map(str::to_owned);
        Self { address: address.to_owned(), token, _process: process }
    }

    /// Sends a request such as `POST /api/check` with the token, and leaves its answer unread.
    pub fn begin(&self, request: &str, body: &Value) -> TcpStream {
        let bearer = format!("Bearer {}", self.token.as_deref().unwrap_or_default());
        send(&self.address, request, &[("Authorization", &bearer)], &body.to_string())
    }

    pub fn ask(&self, request: &str, body: &Value) -> Answer {
        Answer::read(self.begin(request, body))
    }

    pub fn get(&self, path: &str) -> Value {
        self.ask(&format!("GET {path}"), &Value::Null).json(200)
    }
}

/// `headers` add to the usual ones, or replace them. HTTP/1.0 keeps the answer free of chunks.
pub fn send(address: &str, request: &str, headers: &[(&str, &str)], body: &str) -> TcpStream {
    let length = body.len().to_string();
    let usual = [("Host", address), ("Content-Type", "application/json"), ("Content-Length", &length)];
    let usual = usual.iter().filter(|(name, _)| headers.iter().all(|(other, _)| other != name));
    let head: String = usual.chain(headers).flat_map(|&(name, value)| [name, ": ", value, "\r\n"]).collect();
    let mut stream = TcpStream::connect(address).unwrap();
    stream.write_all(format!("{request} HTTP/1.0\r\n{head}\r\n{body}").as_bytes()).unwrap();
    stream
}

#[derive(Debug)]
pub struct Answer {
    pub status: u16,
    pub head: String,
    pub body: String,
}

impl Answer {
    pub fn read(mut stream: TcpStream) -> Self {
        let mut text = String::new();
        stream.read_to_string(&mut text).unwrap();
        let (head, body) = text.split_once("\r\n\r\n").unwrap();
        let status = head.split(' ').nth(1).unwrap().parse().unwrap();
        Self { status, head: head.to_owned(), body: body.to_owned() }
    }

    #[track_caller]
    pub fn json(&self, status: u16) -> Value {
        assert_eq!(self.status, status, "{}", self.body);
        serde_json::from_str(&self.body).unwrap()
    }
}

/// The request to locate a fault in `source`, with the workspace's tests.
pub fn job(source: &str) -> Value {
    let tests = TESTS.map(|(input, expected)| json!({"input": input, "expected": expected}));
    json!({"files": [{"path": "sum.c", "text": source}], "tests": tests})
}
