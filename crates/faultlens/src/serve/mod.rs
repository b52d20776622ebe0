//! The web editor and its HTTP API.

mod api;
mod body;
mod companion;
mod editing;
mod guard;
pub mod judge;
mod merge;
mod messages;
mod projects;
mod queue;
mod refusal;
mod requests;
mod work;

use std::net::TcpListener;
use std::sync::Arc;

use axum::Router;
use axum::body::Bytes;
use axum::http::{StatusCode, header};
use axum::middleware::from_fn_with_state;
use axum::routing::{MethodRouter, get};
use axum::serve::ListenerExt;
pub use guard::new_token;
pub use projects::Projects;
pub use queue::Queue;

use crate::job::Setup;
use crate::report::html;
use crate::resident::Checkers;

pub struct Server {
    pub setup: Setup,
    pub checkers: Checkers,
    pub projects: Projects,
    pub token: Option<String>,
    pub most_body_bytes: usize,
    /// For `locate`.
    pub runs: Queue,
    /// For `check` and for files, which must not wait behind runs.
    pub errands: Queue,
    /// For submissions on their way into the judge's queue.
    pub intake: Queue,
    pub judge: Arc<judge::Service>,
    pub inbox: companion::Inbox,
    pub companion_port: Option<u16>,
}

impl Server {
    /// Serves until the process ends.
    pub async fn serve(self, listener: TcpListener, companion: Option<TcpListener>) -> anyhow::Result<()> {
        let serve = async |listener: TcpListener, router: Router| {
            listener.set_nonblocking(true)?;
            // Events are small, and each is wanted at once.
            let listener =
                tokio::net::TcpListener::from_std(listener)?.tap_io(|stream| drop(stream.set_nodelay(true)));
            axum::serve(listener, router).await
        };
        if let Some(listener) = companion {
            tokio::spawn(serve(listener, companion::router(self.inbox.clone())));
        }
        Ok(serve(listener, router(Arc::new(self))?).await?)
    }
}

fn router(server: Arc<Server>) -> anyhow::Result<Router> {
    let (api, document) = api::router().split_for_parts();
    let page =
        html::page("<link rel=\"stylesheet\" href=\"app.css\">\n<script defer src=\"app.js\"></script>");
    let not_found =
        async || refusal::Refusal::new(StatusCode::NOT_FOUND, "no such path; see /api/openapi.json");
    Ok(api
        .merge(judge::judge0::router())
        .layer(from_fn_with_state(server.clone(), guard::token))
        .merge(judge::monitoring::router(server.judge.clone()))
        .route("/", file("text/html; charset=utf-8", page))
        .route("/app.js", file("text/javascript; charset=utf-8", html::SCRIPT))
        .route("/app.css", file("text/css; charset=utf-8", html::STYLE))
        .route("/licences.txt", file("text/plain; charset=utf-8", html::LICENCES))
        .route("/api/openapi.json", file("application/json", document.to_json()?))
        .fallback(not_found)
        .layer(from_fn_with_state(server.clone(), guard::same_origin))
        .with_state(server))
}

fn file(content_type: &'static str, content: impl Into<Bytes>) -> MethodRouter<Arc<Server>> {
    get(([(header::CONTENT_TYPE, content_type)], content.into()))
}
