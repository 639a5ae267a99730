//! The routes: the page's files, and the socket on which it asks and listens.

use std::sync::Arc;

use axum::extract::ws::{CloseFrame, Message, WebSocket, close_code};
use axum::extract::{Path, State, WebSocketUpgrade};
use axum::response::{Redirect, Response};
use axum::routing::get;
use axum::{Router, middleware};

use crate::assets;
use crate::guard::{self, Guard, MAX_REQUEST_BYTES};
use crate::lanes::Lanes;
use crate::shelf::Shelf;

pub fn routes(guard: Guard, shelf: Shelf) -> Router {
    let with_slash = async |Path(token): Path<String>| Redirect::temporary(&format!("/{token}/"));
    let asset = async |Path((_, name)): Path<(String, String)>| assets::named(&name);
    Router::new()
        .route("/{token}", get(with_slash))
        .route("/{token}/", get(async || assets::named("index.html")))
        .route("/{token}/socket", get(connect))
        .route("/{token}/{name}", get(asset))
        .layer(middleware::from_fn_with_state(Arc::new(guard), guard::check))
        .with_state(Arc::new(shelf))
}

async fn connect(State(shelf): State<Arc<Shelf>>, upgrade: WebSocketUpgrade) -> Response {
    let limited = upgrade.max_message_size(MAX_REQUEST_BYTES).max_frame_size(MAX_REQUEST_BYTES);
    limited.on_upgrade(|socket| converse(socket, shelf))
}

/// Serves one page until it goes, and its jobs with it.
async fn converse(mut socket: WebSocket, shelf: Arc<Shelf>) {
    let (mut lanes, mut replies) = Lanes::new(shelf.clone());
    let mut saved = shelf.saved.clone();
    let mut outgoing = shelf.news(&saved.borrow_and_update());
    while socket.send(Message::text(outgoing.to_string())).await.is_ok() {
        outgoing = loop {
            tokio::select! {
                Ok(()) = saved.changed() => break shelf.news(&saved.borrow_and_update()),
                Some(reply) = replies.recv() => break reply,
                message = socket.recv() => match message {
                    Some(Ok(Message::Text(text))) => match serde_json::from_str(&text) {
                        Ok(order) => lanes.take(order),
                        Err(_) => return refuse(socket).await,
                    },
                    Some(Ok(Message::Binary(_)) | Err(_)) => return refuse(socket).await,
                    Some(Ok(_)) => {}
                    None => return,
                },
            }
        };
    }
}

async fn refuse(mut socket: WebSocket) {
    let reason = "a message must be one of the page's questions, of at most 64 KiB".into();
    let _ =
        socket.send(Message::Close(Some(CloseFrame { code: close_code::POLICY, reason }))).await;
}
