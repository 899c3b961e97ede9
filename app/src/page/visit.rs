//! One request for a page: who asks, in which language, and from where.

use std::borrow::Cow;
use std::net::IpAddr;
use std::sync::Arc;

use axum::extract::{FromRequestParts, Request, State};
use axum::http::header::REFERER;
use axum::http::request::Parts;
use axum::http::{HeaderMap, Method, Uri};
use axum::middleware::Next;
use axum::response::Response;
use usher_domain::idempotency::Retry;
use usher_domain::{Caller, Code, Lang, Refusal};
use usher_engine::Engine;

use super::{Assets, Failure, failure, local_path, with_query};
use crate::live::call::Unanswered;
use crate::request;

/// What all visits have in common.
#[derive(Clone)]
pub struct Shared {
    pub engine: Engine,
    pub assets: Arc<Assets>,
}

#[derive(Clone)]
pub struct Visit {
    pub engine: Engine,
    pub caller: Caller,
    pub lang: Lang,
    pub address: IpAddr,
    pub(super) assets: Arc<Assets>,
    /// The page that the person is on; for a post, the one that held the form.
    uri: Uri,
    is_post: bool,
}

/// Middleware: identifies the visitor on the way in, and turns a refusal into a page on the way out.
pub async fn receive(State(Shared { engine, assets }): State<Shared>, mut request: Request, next: Next) -> Response {
    let identified = request::caller(&engine, request.headers()).await;
    let visitor = |_| Caller { lang: request::language(request.headers()), ..Caller::default() };
    let caller = identified.clone().unwrap_or_else(visitor);
    let lang = caller.lang;
    let is_post = request.method() == Method::POST;
    let uri = if is_post { referer(request.headers()) } else { request.uri().clone() };
    let visit = Visit { engine, caller, lang, address: request::address(request.extensions()), assets, uri, is_post };
    match identified {
        // A session that has ended is no fault: its owner is a visitor again.
        Err(refusal) if refusal.code != Code::Unauthenticated => failure::page(&visit, &refusal),
        _ => {
            request.extensions_mut().insert(visit.clone());
            failure::explain(&visit, next.run(request).await)
        }
    }
}

/// The page for a form that was refused before it reached the router, such as one too large to read.
pub async fn refuse_post(shared: Shared, headers: &HeaderMap, address: IpAddr, refusal: &Refusal) -> Response {
    let (Shared { engine, assets }, lang) = (shared, request::language(headers));
    let caller = request::caller(&engine, headers).await.unwrap_or(Caller { lang, ..Caller::default() });
    failure::page(&Visit { engine, caller, lang, address, assets, uri: referer(headers), is_post: true }, refusal)
}

fn referer(headers: &HeaderMap) -> Uri {
    headers.get(REFERER).and_then(|value| Uri::try_from(value.as_bytes()).ok()).unwrap_or_default()
}

impl Visit {
    /// The visit that a server function is running for.
    pub fn of_call() -> Result<Self, Unanswered> {
        leptos::context::use_context().ok_or(Unanswered)
    }

    /// The path and query to come back to.
    pub fn here(&self) -> &str {
        local_path(self.uri.path_and_query().map_or("/", |here| here.as_str()))
    }

    /// For a post, the page that held its form, without its news. `None` if the browser did not say which.
    pub(super) fn form_page(&self) -> Option<String> {
        let kept: Vec<_> = self.query().filter(|(name, _)| name != "done").collect();
        let kept: Vec<_> = kept.iter().map(|(name, value)| (&**name, &**value)).collect();
        (self.is_post && self.uri.host().is_some()).then(|| with_query(local_path(self.path()), &kept))
    }

    pub fn path(&self) -> &str {
        self.uri.path()
    }

    pub fn is_post(&self) -> bool {
        self.is_post
    }

    pub fn query(&self) -> impl Iterator<Item = (Cow<'_, str>, Cow<'_, str>)> {
        form_urlencoded::parse(self.uri.query().unwrap_or_default().as_bytes())
    }

    /// A value of the page's query; empty when it is missing.
    pub fn asked(&self, name: &str) -> String {
        self.query().find(|(other, _)| other == name).map(|(_, value)| value.into_owned()).unwrap_or_default()
    }

    /// Whether the page was reached with `?done=WHAT`. A code, unlike a text, cannot be forged into a message.
    pub fn just_did(&self, what: &str) -> bool {
        self.query().any(|(name, value)| name == "done" && value == what)
    }

    /// The caller for a write that must happen once however often its form is sent. `key` is the form's
    /// [`crate::ui::retry_key`], and `request` tells apart what different things could be asked with it.
    pub fn once(&self, key: &str, request: &str) -> Result<Caller, Refusal> {
        let retry = Retry::new(&format!("{key} {request}"), "form", &[])?;
        Ok(Caller { retry: Some(Arc::new(retry)), ..self.caller.clone() })
    }
}

impl<S: Sync> FromRequestParts<S> for Visit {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Failure> {
        Ok(parts.extensions.get().cloned().ok_or(Code::Unexpected)?)
    }
}
