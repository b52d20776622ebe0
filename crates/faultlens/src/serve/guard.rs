//! Who may use the server. Any web page can make a browser send requests to localhost.

use std::net::IpAddr;
use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderName, HeaderValue, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use subtle::ConstantTimeEq;

use super::Server;
use super::refusal::Refusal;

const POLICY: &str = "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src data:; \
                      base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

pub fn new_token() -> anyhow::Result<String> {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).map_err(|error| anyhow::anyhow!("could not make a token: {error}"))?;
    Ok(format!("{:032x}", u128::from_le_bytes(bytes)))
}

pub fn text(headers: &HeaderMap, name: HeaderName) -> Option<&str> {
    headers.get(name).map(|value| value.to_str().unwrap_or_default())
}

/// `host` is as a URL has it.
pub fn is_loopback(host: &str) -> bool {
    let host = host.trim_matches(['[', ']']);
    host.eq_ignore_ascii_case("localhost") || host.parse().is_ok_and(|ip: IpAddr| ip.is_loopback())
}

/// A page whose own name has been pointed at 127.0.0.1 still sends that name as the host.
pub fn require_local_host(headers: &HeaderMap) -> Result<(), Refusal> {
    let authority = text(headers, header::HOST).and_then(|host| host.parse::<Authority>().ok());
    let is_local = authority.is_some_and(|authority| is_loopback(authority.host()));
    let refusal =
        || Refusal::new(StatusCode::FORBIDDEN, "reach this server as localhost, or give it a token");
    is_local.then_some(()).ok_or_else(refusal)
}

fn require_own_origin(headers: &HeaderMap) -> Result<(), Refusal> {
    let Some(origin) = text(headers, header::ORIGIN) else { return Ok(()) };
    let authority = origin.strip_prefix("http://").or(origin.strip_prefix("https://"));
    match (authority, text(headers, header::HOST)) {
        (Some(authority), Some(host)) if authority.eq_ignore_ascii_case(host) => Ok(()),
        _ => Err(Refusal::new(StatusCode::FORBIDDEN, "other web pages may not use this server")),
    }
}

/// Guards every path.
pub async fn same_origin(State(server): State<Arc<Server>>, request: Request, next: Next) -> Response {
    // With a token, any name is safe: a page under a false name does not know the token.
    let host = if server.token.is_some() { Ok(()) } else { require_local_host(request.headers()) };
    let mut response = match host.and_then(|()| require_own_origin(request.headers())) {
        Ok(()) => next.run(request).await,
        Err(refusal) => refusal.into_response(),
    };
    let headers = [
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::CACHE_CONTROL, "no-store"),
    ];
    response.headers_mut().extend(headers.map(|(name, value)| (name, HeaderValue::from_static(value))));
    response
}

/// Guards the API. The editor's own files hold nothing private.
pub async fn token(
    State(server): State<Arc<Server>>,
    request: Request,
    next: Next,
) -> Result<Response, Refusal> {
    if let Some(token) = &server.token {
        let given = text(request.headers(), header::AUTHORIZATION).and_then(|value| value.split_once(' '));
        let given = given.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"));
        // Judge0's clients send it under this name.
        let other = text(request.headers(), HeaderName::from_static("x-auth-token"));
        if !given
            .map(|(_, given)| given)
            .or(other)
            .is_some_and(|given| given.as_bytes().ct_eq(token.as_bytes()).into())
        {
            let advice = "this server needs its token: open the whole address that `faultlens serve` printed, \
                          or send `Authorization: Bearer TOKEN`";
            return Err(Refusal::new(StatusCode::UNAUTHORIZED, advice));
        }
    }
    Ok(next.run(request).await)
}
