//! The routes of the API. Its OpenAPI document is made from these same handlers.

use std::convert::Infallible;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll};

use axum::Json;
use axum::body::Body;
use axum::extract::{Path, Request, State};
use axum::http::header;
use axum::response::IntoResponse;
use faultlens_core::Diagnosis;
use faultlens_engine::Event;
use faultlens_lang::LANGUAGES;
use tokio::sync::mpsc::{self, UnboundedReceiver};
use tokio::task::JoinHandle;
use utoipa::openapi::security::{Http, HttpAuthScheme, SecurityScheme};
use utoipa::{IntoResponses, OpenApi};
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::companion::Problem;
use super::messages::{CheckRequest, Info, LanguageInfo, LocateEvent, LocateRequest, Project, SaveRequest};
use super::refusal::Refusal;
use super::{Server, body, editing, work};
use crate::report::wording;

pub type Shared = State<Arc<Server>>;
pub type Answer<T> = Result<Json<T>, Refusal>;

#[derive(OpenApi)]
#[openapi(info(title = "faultlens", description = "Says which line of a program is wrong, why, and what fixes it."), components(schemas(Refusal)), security((), ("token" = [])))]
struct Document;

/// What any route may answer.
#[derive(IntoResponses)]
#[expect(dead_code, reason = "it only describes")]
pub enum Refusals {
    /// 400 not JSON; 401 no token; 403 a foreign Host or Origin; 404 no such thing; 408 a slow body;
    /// 409 the file changed; 413 too large; 415 not `application/json`; 422 the job cannot be done;
    /// 429 the queue is full
    #[response(status = "4XX")]
    Client(Refusal),
    /// 500 faultlens failed; 503 the work passed the server's time limit, or the database is away
    #[response(status = "5XX")]
    Server(Refusal),
}

pub fn router() -> OpenApiRouter<Arc<Server>> {
    let mut document = Document::openapi();
    let bearer = SecurityScheme::Http(Http::new(HttpAuthScheme::Bearer));
    document.components.get_or_insert_default().add_security_scheme("token", bearer);
    OpenApiRouter::with_openapi(document)
        .routes(routes!(locate))
        .routes(routes!(locate_stream))
        .routes(routes!(check))
        .routes(routes!(info))
        .routes(routes!(project, save))
        .routes(routes!(take_problems))
        .merge(super::judge::api::router())
}

/// Run the tests, rank the lines and look for a fix
#[utoipa::path(post, path = "/api/locate", request_body = LocateRequest,
    responses((status = OK, description = "The diagnosis", body = Diagnosis), Refusals))]
async fn locate(State(server): Shared, request: Request) -> Answer<Diagnosis> {
    let (place, request) = body::admit(&server.runs, request, server.most_body_bytes).await?;
    place.run(move |progress| work::locate(&server, request, progress)).await.map(Json)
}

/// The same, with progress and each test's verdict as it comes
#[utoipa::path(post, path = "/api/locate/stream", request_body = LocateRequest, responses(
    (status = OK, description = "One event a line", body = LocateEvent, content_type = "application/x-ndjson"),
    Refusals,
))]
async fn locate_stream(State(server): Shared, request: Request) -> Result<impl IntoResponse, Refusal> {
    let (place, request) = body::admit(&server.runs, request, server.most_body_bytes).await?;
    let turn = place.wait().await?;
    let (sender, receiver) = mpsc::unbounded_channel();
    let events = sender.clone();
    let listener = move |event: Event| {
        let _ = events.send(match event {
            Event::Stage { name, .. } => LocateEvent::Stage { name: name.to_owned() },
            Event::Tested { name, verdict } => LocateEvent::Tested { name: name.to_owned(), verdict },
            Event::Advanced(_) => return,
        });
    };
    let task = tokio::spawn(async move {
        let _ = sender.send(
            match turn.run(listener, move |progress| work::locate(&server, request, progress)).await {
                Ok(diagnosis) => {
                    LocateEvent::Done { outcome: wording::outcome(&diagnosis), diagnosis: diagnosis.into() }
                }
                Err(refusal) => LocateEvent::Error { error: refusal.error },
            },
        );
    });
    Ok(([(header::CONTENT_TYPE, "application/x-ndjson")], Body::from_stream(Events { receiver, task })))
}

/// The lines of a streamed answer. When the client goes, so does the task that feeds them.
struct Events {
    receiver: UnboundedReceiver<LocateEvent>,
    task: JoinHandle<()>,
}

impl futures_core::Stream for Events {
    type Item = Result<String, Infallible>;

    fn poll_next(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<Option<Self::Item>> {
        let line = |event| Ok(serde_json::to_string(&event).expect("an event is plain data") + "\n");
        self.receiver.poll_recv(context).map(|event| event.map(line))
    }
}

impl Drop for Events {
    fn drop(&mut self) {
        self.task.abort();
    }
}

/// Look for errors in the text, without running it
#[utoipa::path(post, path = "/api/check", request_body = CheckRequest,
    responses((status = OK, description = "The diagnosis", body = Diagnosis), Refusals))]
async fn check(State(server): Shared, request: Request) -> Answer<Diagnosis> {
    let (place, request) = body::admit(&server.errands, request, server.most_body_bytes).await?;
    place.run(move |progress| work::check(&server, request, progress)).await.map(Json)
}

/// What this server offers
#[utoipa::path(get, path = "/api/info",
    responses((status = OK, description = "Its languages and projects", body = Info), Refusals))]
async fn info(State(server): Shared) -> Answer<Info> {
    let info = |server: &Server| {
        Ok(Json(Info {
            version: env!("CARGO_PKG_VERSION"),
            languages: LANGUAGES
                .iter()
                .map(|language| LanguageInfo {
                    name: language.name(),
                    extensions: language.extensions().to_vec(),
                })
                .collect(),
            projects: server.projects.names()?,
            folder: server.projects.folder(),
            companion_port: server.companion_port,
        }))
    };
    server.errands.join()?.run(move |_| info(&server)).await
}

/// A bundled example, or a program in the served folder, with its tests
#[utoipa::path(get, path = "/api/projects/{id}", params(("id" = String, Path, description = "Percent-encoded")),
    responses((status = OK, description = "The project", body = Project), Refusals))]
async fn project(State(server): Shared, Path(id): Path<String>) -> Answer<Project> {
    server.errands.join()?.run(move |_| editing::project(&server, id)).await.map(Json)
}

/// Write a program in the served folder
#[utoipa::path(put, path = "/api/projects/{id}", params(("id" = String, Path, description = "Percent-encoded")),
    request_body = SaveRequest,
    responses((status = OK, description = "The project as it now is", body = Project), Refusals))]
async fn save(State(server): Shared, Path(id): Path<String>, request: Request) -> Answer<Project> {
    let (place, request) = body::admit(&server.errands, request, server.most_body_bytes).await?;
    let save = move |server: &Server| {
        editing::save(server, &id, &request).and_then(|()| editing::project(server, id))
    };
    place.run(move |_| save(&server)).await.map(Json)
}

/// Collect the problems that Competitive Companion has delivered; each is given out once
#[utoipa::path(post, path = "/api/problems/take",
    responses((status = OK, description = "The oldest first", body = Vec<Problem>), Refusals))]
async fn take_problems(State(server): Shared) -> Json<Vec<Problem>> {
    Json(server.inbox.take())
}

#[test]
fn the_published_document_is_current() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/openapi.json");
    let current = router().into_openapi().to_pretty_json().unwrap() + "\n";
    if std::env::var_os("INSTA_UPDATE").is_some_and(|mode| mode == "always") {
        std::fs::write(path, &current).unwrap();
    }
    let is_current = std::fs::read_to_string(path).unwrap() == current;
    assert!(is_current, "run this test with INSTA_UPDATE=always, then `npm run build` in web/");
}
