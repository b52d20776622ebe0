//! The web editor and its HTTP API.

mod api;
mod body;
mod companion;
mod guard;
mod merge;
mod messages;
mod projects;
mod queue;
mod refusal;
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
    pub inbox: companion::Inbox,
    pub companion_port: Option<u16>,
}

impl Server {
    /// Serves until the process ends.
    pub fn serve(self, listener: TcpListener, companion: Option<TcpListener>) -> anyhow::Result<()> {
        let serve = async |listener: TcpListener, router: Router| {
            listener.set_nonblocking(true)?;
            // Events are small, and each is wanted at once.
            let listener =
                tokio::net::TcpListener::from_std(listener)?.tap_io(|stream| drop(stream.set_nodelay(true)));
            axum::serve(listener, router).await
        };
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        if let Some(listener) = companion {
            runtime.spawn(serve(listener, companion::router(self.inbox.clone())));
        }
        Ok(runtime.block_on(serve(listener, router(Arc::new(self))?))?)
    }
}

fn router(server: Arc<Server>) -> anyhow::Result<Router> {
    let (api, document) = api::router().split_for_parts();
    let page =
        html::page("<link rel=\"stylesheet\" href=\"app.css\">\n<script defer src=\"app.js\"></script>");
    let not_found =
        async || refusal::Refusal::new(StatusCode::NOT_FOUND, "no such path; see /api/openapi.json");
    Ok(api
        .layer(from_fn_with_state(server.clone(), guard::token))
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
