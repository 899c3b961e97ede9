//! Gathers every page and server function into one router.

use std::sync::Arc;

use axum::extract::Request;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use axum::routing::post;
use axum::{Extension, Router, middleware};
use leptos::context::provide_context;
use leptos::server_fn::ServerFn;
use usher_domain::Code;
use usher_engine::Engine;

use crate::live::call::Fault;
use crate::live::waiting_room::PollPlace;
use crate::page::{self, Assets, Failure, Shared, Visit};
use crate::{account, concert, console, lecture, queue, seating, ticket, wallet};

pub const POLL: &str = PollPlace::PATH;

/// Its fallback is the page for an unknown address.
pub fn router(engine: Engine, assets: Assets) -> Router {
    let shared = Shared { engine: engine.clone(), assets: Arc::new(assets) };
    Router::new()
        .merge(account::routes(engine.site()))
        .merge(concert::routes())
        .merge(console::routes())
        .merge(lecture::routes())
        .merge(queue::routes())
        .merge(seating::routes())
        .merge(ticket::routes())
        .merge(wallet::routes())
        .route("/language", post(page::switch_language))
        .route("/live/{name}", post(call))
        .fallback(async || Failure::from(Code::ResourceNotFound))
        .layer(middleware::from_fn_with_state(shared, page::receive))
        .route(POLL, post(move |request| poll(engine, request)))
}

async fn call(visit: Visit, request: Request) -> Response {
    let fault = Fault::default();
    let context = (visit, fault.clone());
    let provide = move || {
        provide_context(context.0.clone());
        provide_context(context.1.clone());
    };
    let response = leptos_axum::handle_server_fns_with_context(provide, request).await;
    match fault.0.get() {
        Some(refusal) => (StatusCode::INTERNAL_SERVER_ERROR, Extension(refusal.clone()), response).into_response(),
        None => blame_the_request(response.into_response()),
    }
}

/// The waiting page's poll. Most requests in a rush are these, so they skip the session, the middleware and
/// Leptos's context, and the server may call this without routing.
pub async fn poll(engine: Engine, request: Request) -> Response {
    blame_the_request(queue::POLLED.scope(engine, PollPlace::run_on_server(request)).await)
}

/// Our server functions fail only when their arguments do not parse, which Leptos reports as a 500.
fn blame_the_request(mut response: Response) -> Response {
    if response.status() == StatusCode::INTERNAL_SERVER_ERROR {
        *response.status_mut() = StatusCode::BAD_REQUEST;
    }
    response
}
