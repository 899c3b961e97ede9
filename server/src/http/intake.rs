//! How large a body each route takes, and how much memory all bodies may take together.

use std::sync::Arc;
use std::time::Duration;

use axum::body::{Body, HttpBody};
use axum::http::HeaderMap;
use axum::http::request::Parts;
use hyper::body::Incoming;
use usher_app::request;
use usher_domain::{Code, Refusal, Role};
use usher_engine::{Engine, MAX_UPLOAD_BYTES};

use crate::body::{Bounded, Budget, FREE_BYTES, Share, read_body};

const MEGABYTE: usize = 1024 * 1024;
const POLL_BYTES: usize = 1024;
/// Room for the longest password, or a hold of 2,000 seats, however they are spelled.
const USUAL_BYTES: usize = 64 * 1024;
/// Room for a description, a hall or a thousand accounts.
const ORGANISERS_BYTES: usize = MEGABYTE;
/// A page's form wraps the file, or carries it on to its confirmation as text.
const UPLOAD_FORM_BYTES: usize = MAX_UPLOAD_BYTES * 3 / 2;
const PUBLIC_BUDGET_BYTES: usize = 16 * MEGABYTE;
const STAFF_BUDGET_BYTES: usize = 128 * MEGABYTE;

pub struct Intake {
    patience: Duration,
    public: Budget,
    /// Apart, so that strangers cannot keep an organiser from saving.
    staff: Budget,
}

pub struct Received {
    pub body: Body,
    /// Whether the handler may leave some of the body on the connection.
    pub is_unread: bool,
    /// To be kept until the request is answered, since its handler holds the bytes until then.
    pub share: Option<Arc<Share>>,
}

struct Limit {
    bytes: usize,
    is_upload: bool,
}

impl Limit {
    fn of(path: &str) -> Self {
        let upload = |bytes| Self { bytes, is_upload: true };
        let whole = |bytes| Self { bytes, is_upload: false };
        let is_lecture = |rest: &str| rest.matches('/').count() <= 1;
        match path {
            "/api/v1/admin/roster" | "/api/v1/admin/roster/preview" => upload(MAX_UPLOAD_BYTES),
            "/admin/roster/import" => upload(UPLOAD_FORM_BYTES),
            // It carries a console form that was sent after its session had ended.
            "/sign-in" => whole(ORGANISERS_BYTES),
            _ if path.starts_with("/admin/") || path.starts_with("/api/v1/admin/") => whole(ORGANISERS_BYTES),
            _ if path.strip_prefix("/api/v1/lectures").is_some_and(is_lecture) => whole(ORGANISERS_BYTES),
            _ => whole(USUAL_BYTES),
        }
    }
}

impl Intake {
    pub fn new(patience: Duration) -> Self {
        Self { patience, public: Budget::new(PUBLIC_BUDGET_BYTES), staff: Budget::new(STAFF_BUDGET_BYTES) }
    }

    /// The body of the waiting page's poll.
    pub fn poll(&self, body: Incoming) -> Body {
        Body::new(Bounded::new(body, POLL_BYTES, None, self.patience))
    }

    /// An ordinary body is taken whole before anything answers, which keeps its connection fit for the next request.
    /// An upload is left for its handler to read, once it knows who is sending it.
    pub async fn receive(&self, engine: &Engine, head: &Parts, body: Incoming) -> Result<Received, Refusal> {
        if body.is_end_stream() {
            return Ok(Received { body: Body::empty(), is_unread: false, share: None });
        }
        let limit = Limit::of(head.uri.path());
        let share = match body.size_hint().exact() {
            Some(bytes) if bytes > limit.bytes as u64 => return Err(Code::TooLarge.into()),
            Some(bytes) if bytes <= FREE_BYTES as u64 => None,
            // Boxed, since every connection keeps room for the largest state that a request can be in.
            _ => Some(Box::pin(self.budget_for(engine, &head.headers)).await.share()),
        };
        let body = Body::new(Bounded::new(body, limit.bytes, share.clone(), self.patience));
        let body = if limit.is_upload { body } else { read_body(body).await?.into() };
        Ok(Received { body, is_unread: limit.is_upload, share })
    }

    async fn budget_for(&self, engine: &Engine, headers: &HeaderMap) -> &Budget {
        let identity = request::caller(engine, headers).await.ok().and_then(|caller| caller.identity);
        if identity.is_some_and(|identity| identity.role != Role::Member) { &self.staff } else { &self.public }
    }
}
