//! What every request passes through. Other sites, open in the same browser, must be able neither
//! to read the user's data nor to set the lab to work.

use std::time::Duration;

use axum::extract::Request;
use axum::http::{HeaderValue, StatusCode};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

use crate::refusal::Refusal;

/// No request waits longer than this for its answer.
const PATIENCE: Duration = Duration::from_secs(30);

/// The page runs only its own scripts, fetches nothing from outside, and cannot be framed.
const HEADERS: [(&str, &str); 5] = [
    (
        "content-security-policy",
        "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    ),
    ("cross-origin-resource-policy", "same-origin"),
    ("x-content-type-options", "nosniff"),
    ("referrer-policy", "same-origin"),
    ("cache-control", "no-store"),
];

pub async fn guard(request: Request, next: Next) -> Response {
    let mut response = match foreign(&request) {
        Some(header) => {
            let message = format!("the lab answers only its own page on this machine, and this request's {header} is another");
            Refusal::new(StatusCode::FORBIDDEN, message).into_response()
        }
        None => tokio::time::timeout(PATIENCE, next.run(request)).await.unwrap_or_else(|_| {
            let message = format!("this took over {} seconds: choose lighter settings, or run the command in a terminal", PATIENCE.as_secs());
            Refusal::new(StatusCode::SERVICE_UNAVAILABLE, message).into_response()
        }),
    };
    for (name, value) in HEADERS {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}

/// What gives a request away as coming from elsewhere, if anything does.
fn foreign(request: &Request) -> Option<&'static str> {
    let header = |name| request.headers().get(name).map(|value| value.to_str().unwrap_or_default());
    // Any port will do, so that the lab works through a tunnel. It is the name that a site can rebind.
    let host = header("host").unwrap_or_default().to_ascii_lowercase();
    let name = host
        .rsplit_once(':')
        .filter(|(_, port)| port.parse::<u16>().is_ok())
        .map_or(&*host, |(name, _)| name);
    if !["127.0.0.1", "localhost", "[::1]"].contains(&name) {
        return Some("Host");
    }
    if header("origin").is_some_and(|origin| origin != format!("http://{host}")) {
        return Some("Origin");
    }
    // A link to a lesson may stand anywhere, but an <img> on another site sends no Origin.
    let elsewhere = matches!(header("sec-fetch-site"), Some("cross-site" | "same-site"));
    (elsewhere && request.uri().path().starts_with("/api/")).then_some("site")
}
