//! The page's files, which are all in the binary. No request names a path on disk.

use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use battle_report::views;

macro_rules! embedded {
    ($($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!("../assets/", $name)))),*]
    };
}

const OWN: &[(&str, &str)] = embedded![
    "address.js",
    "balance.js",
    "builder.js",
    "checks.js",
    "column.js",
    "command.js",
    "icon.svg",
    "index.html",
    "main.js",
    "numbers.js",
    "panel.js",
    "parts.js",
    "roster.js",
    "row.js",
    "samples.js",
    "saves.js",
    "sensitivity.js",
    "server.js",
    "strategy.js",
    "studio.css",
    "tabs.js",
    "tune.js",
    "workbench.js",
];

pub fn named(name: &str) -> Response {
    let text = match (name, OWN.iter().find(|(own, _)| *own == name)) {
        (_, Some((_, text))) => (*text).to_owned(),
        ("views.js", _) => views::script(),
        ("views.css", _) => views::STYLESHEET.to_owned(),
        _ => return StatusCode::NOT_FOUND.into_response(),
    };
    let kind = match name.rsplit('.').next() {
        Some("js") => "text/javascript; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/html; charset=utf-8",
    };
    ([(header::CONTENT_TYPE, kind)], text).into_response()
}
