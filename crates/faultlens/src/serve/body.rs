//! Reads a JSON body within limits on size and time.

use std::future::poll_fn;
use std::pin::Pin;
use std::time::Duration;

use axum::Json;
use axum::body::{Body, Bytes, HttpBody};
use axum::extract::Request;
use axum::http::{StatusCode, header};
use serde::de::DeserializeOwned;
use tokio::time::timeout;

use super::guard;
use super::queue::{Place, Queue};
use super::refusal::Refusal;

/// A client that stalls must not keep its place in a queue.
const MOST_TIME: Duration = Duration::from_secs(20);

/// Takes a place in `queue` before reading, so that the queue bounds the bodies in memory too.
pub async fn admit<T: DeserializeOwned>(
    queue: &Queue,
    request: Request,
    most_bytes: usize,
) -> Result<(Place, T), Refusal> {
    match queue.join() {
        Ok(place) => Ok((place, read(request, most_bytes).await?)),
        Err(refusal) => {
            discard(request.into_body());
            Err(refusal)
        }
    }
}

pub async fn read<T: DeserializeOwned>(request: Request, most_bytes: usize) -> Result<T, Refusal> {
    let (parts, mut body) = request.into_parts();
    // A page can send any other type to another origin without the browser asking first.
    let media_type =
        guard::text(&parts.headers, header::CONTENT_TYPE).and_then(|text| text.split(';').next());
    if !media_type.is_some_and(|name| name.trim().eq_ignore_ascii_case("application/json")) {
        discard(body);
        return Err(Refusal::new(
            StatusCode::UNSUPPORTED_MEDIA_TYPE,
            "send `Content-Type: application/json`",
        ));
    }
    let too_slow = |_| Refusal::new(StatusCode::REQUEST_TIMEOUT, "the request took too long to arrive");
    let bytes = timeout(MOST_TIME, collect(&mut body, most_bytes)).await.map_err(too_slow)?;
    match Json::from_bytes(&bytes.inspect_err(|_| discard(body))?) {
        Ok(Json(value)) => Ok(value),
        Err(rejection) => Err(Refusal::new(rejection.status(), rejection.body_text())),
    }
}

async fn collect(body: &mut Body, most_bytes: usize) -> Result<Vec<u8>, Refusal> {
    let mut bytes = Vec::new();
    while body.size_hint().lower().saturating_add(bytes.len() as u64) <= most_bytes as u64 {
        match next(body).await {
            Some(Ok(chunk)) => bytes.extend_from_slice(&chunk),
            Some(Err(_)) => return Err(Refusal::new(StatusCode::BAD_REQUEST, "the request was cut short")),
            None => return Ok(bytes),
        }
    }
    let megabytes = most_bytes >> 20;
    Err(Refusal::too_large(format!(
        "the request is over the limit of {megabytes} MB; send fewer or smaller tests"
    )))
}

/// Most clients read the answer only once they have sent everything, and would see a reset
/// connection in place of a refusal.
fn discard(mut body: Body) {
    tokio::spawn(timeout(MOST_TIME, async move { while let Some(Ok(_)) = next(&mut body).await {} }));
}

async fn next(body: &mut Body) -> Option<Result<Bytes, axum::Error>> {
    let frame = poll_fn(|context| Pin::new(&mut *body).poll_frame(context)).await?;
    Some(frame.map(|frame| frame.into_data().unwrap_or_default()))
}
