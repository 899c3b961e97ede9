//! The one layer that every request passes: who sent it, how much of it to take, and what each reply carries.

use std::net::IpAddr;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::http::header::{
    ACCEPT, ACCEPT_ENCODING, CONNECTION, CONTENT_TYPE, REFERRER_POLICY, STRICT_TRANSPORT_SECURITY,
    X_CONTENT_TYPE_OPTIONS, X_FRAME_OPTIONS,
};
use axum::http::{HeaderMap, HeaderName, HeaderValue, Method, Request, StatusCode};
use axum::response::{IntoResponse, Response};
use futures_util::FutureExt;
use hyper::body::Incoming;
use tower::{Layer, Service};
use tower_http::csrf::{CsrfLayer, ProtectionError};
use usher_app::page;
use usher_app::request::{self, ClientAddress};
use usher_domain::{Code, Refusal};
use usher_engine::Engine;

use super::TrustedProxies;
use super::compress;
use super::intake::{Intake, Received};
use super::observe::Observer;
use crate::api::{self, Refused};
use crate::assets;

const FETCH_MODE: HeaderName = HeaderName::from_static("sec-fetch-mode");
const FETCH_SITE: HeaderName = HeaderName::from_static("sec-fetch-site");
const REQUEST_ID: HeaderName = HeaderName::from_static("x-request-id");
/// A connection ends when a body is left unread. Unless told, a client would send its next request into it.
const LAST_REPLY: [(HeaderName, &str); 1] = [(CONNECTION, "close")];

pub struct Policy {
    pub proxies: TrustedProxies,
    pub client_timeout: Duration,
    pub access_log: bool,
}

#[derive(Clone)]
pub struct Edge(Arc<Shared>);

struct Shared {
    engine: Engine,
    policy: Policy,
    api: Router,
    pages: Router,
    shell: page::Shared,
    csrf: CsrfLayer,
    intake: Intake,
    observer: Observer,
}

impl Edge {
    pub fn new(engine: Engine, policy: Policy) -> anyhow::Result<Self> {
        let pages = usher_app::router(engine.clone(), assets::paths()).merge(assets::router()).merge(api::docs());
        Ok(Self(Arc::new(Shared {
            api: api::router(engine.clone()),
            // This turns each handler into a service now, which axum would otherwise do for each request.
            pages: pages.with_state(()),
            shell: page::Shared { engine: engine.clone(), assets: Arc::new(assets::paths()) },
            // A proxy may rewrite `Host`, so the site's own origin is named.
            csrf: CsrfLayer::new().add_trusted_origin(&*engine.site().public_url)?,
            intake: Intake::new(policy.client_timeout),
            observer: Observer::new(policy.access_log),
            engine,
            policy,
        })))
    }

    pub(super) fn client_timeout(&self) -> Duration {
        self.0.policy.client_timeout
    }

    pub(super) async fn answer(&self, request: Request<Incoming>, peer: IpAddr) -> Response {
        let Shared { engine, intake, observer, policy, shell, .. } = &*self.0;
        match (request.method(), request.uri().path()) {
            (&Method::GET | &Method::HEAD, "/healthz") => return Response::new("ok".into()),
            (&Method::GET | &Method::HEAD, "/readyz") => return readiness(engine),
            // Most of a rush is this one request, which needs no routing, no credential and no log line.
            (&Method::GET, api::POLL) if !policy.access_log => {
                let polled = AssertUnwindSafe(api::poll(engine, request.headers())).catch_unwind().await;
                observer.polled();
                let response = polled.unwrap_or_else(|_| Err(Code::Unexpected.into()));
                return response
                    .unwrap_or_else(|refused| refused.render(request::language(request.headers()), api::POLL));
            }
            // So is the waiting page's. No other site's form can send JSON, so it needs no CSRF check either.
            (&Method::POST, usher_app::POLL) if !policy.access_log && is_json(request.headers()) => {
                let request = request.map(|body| intake.poll(body));
                let polled = AssertUnwindSafe(usher_app::poll(engine.clone(), request)).catch_unwind().await;
                observer.polled();
                return polled.unwrap_or_else(|_| StatusCode::INTERNAL_SERVER_ERROR.into_response());
            }
            _ => {}
        }
        let (client, lang) = (policy.proxies.client(peer, request.headers()), request::language(request.headers()));
        let visit = observer.begin(request.method(), request.uri(), client);
        let form = comes_from_a_page(&request).then(|| request.headers().clone());
        let is_page = form.is_some() || !api::serves(visit.path());
        let routed = AssertUnwindSafe(self.route(request, client)).catch_unwind().await;
        let mut response =
            routed.unwrap_or_else(|_| Refused(Refusal::unexpected("a handler panicked")).into_response());
        if let Some(refused) = response.extensions_mut().remove::<Refused>() {
            response = match form {
                // Its body may be unread, so the connection ends with the page.
                Some(headers) => {
                    (LAST_REPLY, page::refuse_post(shell.clone(), &headers, client, &refused.0).await).into_response()
                }
                None => refused.render_over(response, lang, visit.path()),
            };
        }
        if is_page {
            protect_page(response.headers_mut(), engine.site().is_https());
        }
        response.headers_mut().insert(REQUEST_ID, visit.id());
        observer.end(&visit, &response);
        response
    }

    async fn route(&self, request: Request<Incoming>, client: IpAddr) -> Response {
        let Shared { engine, api, pages, csrf, intake, .. } = &*self.0;
        let (mut head, body) = request.into_parts();
        head.extensions.insert(ClientAddress(client));
        let is_page = !api::serves(head.uri.path());
        let mut router = if is_page { pages } else { api }.clone();
        let Received { body, is_unread, share: _kept } = match intake.receive(engine, &head, body).await {
            Ok(received) => received,
            Err(refusal) => return (LAST_REPLY, Refused::from(refusal)).into_response(),
        };
        let request = Request::from_parts(head, body);
        // A router is always ready, so it is called without asking.
        let Ok(mut response) = match *request.method() {
            // Only a GET, as secrets are shown in replies to posts, and a compressed size can betray one.
            Method::GET if is_page => {
                let accepted = request.headers().get(ACCEPT_ENCODING).cloned();
                let Ok(page) = router.call(request).await;
                Ok(compress::large_page(page, accepted).await)
            }
            Method::GET => router.call(request).await,
            _ => csrf.layer(router).call(request).await,
        };
        if response.extensions().get::<ProtectionError>().is_some() {
            response = Refused::cross_site().into_response();
        }
        if is_unread { (LAST_REPLY, response).into_response() } else { response }
    }
}

/// Whether a browser will show the reply as a page: that to a page's form, or to its link to a download.
fn comes_from_a_page(request: &Request<Incoming>) -> bool {
    let headers = request.headers();
    if api::serves(request.uri().path()) {
        let says = |name: HeaderName, value| headers.get(name).is_some_and(|said| said == value);
        return says(FETCH_MODE, "navigate") && says(FETCH_SITE, "same-origin");
    }
    request.method() == Method::POST
        && headers.get(ACCEPT).is_some_and(|kinds| kinds.as_bytes().starts_with(b"text/html"))
}

fn is_json(headers: &HeaderMap) -> bool {
    headers.get(CONTENT_TYPE).is_some_and(|kind| kind == "application/json")
}

fn readiness(engine: &Engine) -> Response {
    engine.readiness().map(|()| "ready").map_err(|reason| (StatusCode::SERVICE_UNAVAILABLE, reason)).into_response()
}

/// Pages set their own content security policy.
fn protect_page(headers: &mut HeaderMap, https: bool) {
    let mut fill = |name: HeaderName, value: &'static str| {
        headers.entry(name).or_insert(HeaderValue::from_static(value));
    };
    fill(X_CONTENT_TYPE_OPTIONS, "nosniff");
    fill(X_FRAME_OPTIONS, "DENY");
    // A one-time link must not reach another site as the referrer.
    fill(REFERRER_POLICY, "same-origin");
    if https {
        fill(STRICT_TRANSPORT_SECURITY, "max-age=31536000");
    }
}
