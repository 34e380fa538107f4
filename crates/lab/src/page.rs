//! The page and its files, built into the program.

use axum::extract::Path;
use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use axum::response::{Html, IntoResponse, Response};
use report::html;

use crate::refusal::Refusal;

macro_rules! files {
    ($($name:literal),* $(,)?) => { &[$(($name, include_bytes!(concat!("../page/", $name)))),*] };
}

const FILES: &[(&str, &[u8])] = files![
    "api.js",
    "controls.js",
    "course.js",
    "dom.js",
    "experiment.js",
    "figures.js",
    "hand.js",
    "icon.svg",
    "inter-licence.txt",
    "inter.woff2",
    "lab.css",
    "lesson.js",
    "main.js",
    "player.js",
    "reader.js",
    "tools.js",
    "upload.js",
];

/// The one page. If its address was refused, it says why even before any script runs.
pub fn page(refusal: Option<Refusal>) -> Response {
    let (status, message) =
        refusal.map_or((StatusCode::OK, String::new()), |it| (it.status, it.message));
    let message = html::escaped(&message.replace('\n', " "));
    (status, Html(include_str!("../page/index.html").replace("<!-- problem -->", &message)))
        .into_response()
}

pub async fn file(Path(name): Path<String>) -> Result<Response, Refusal> {
    let bytes = match FILES.iter().find(|file| file.0 == name) {
        Some((_, bytes)) => bytes.to_vec(),
        None if name == "report.css" => html::style().into_bytes(),
        None => return Err(Refusal::missing("the lab has no such file")),
    };
    Ok(typed(&name, bytes))
}

/// Bytes with the media type that their name implies.
pub fn typed(name: &str, bytes: Vec<u8>) -> Response {
    let kind = match name.rsplit('.').next() {
        Some("css") => "text/css; charset=utf-8",
        Some("html") => "text/html; charset=utf-8",
        Some("js") => "text/javascript; charset=utf-8",
        Some("png") => "image/png",
        Some("svg") => "image/svg+xml",
        Some("woff2") => "font/woff2",
        _ => "text/plain; charset=utf-8",
    };
    ([(CONTENT_TYPE, kind)], bytes).into_response()
}
