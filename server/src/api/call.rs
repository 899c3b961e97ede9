//! One request to the API: who is calling, what they sent, and how to answer them.

use std::net::IpAddr;
use std::sync::Arc;

use axum::body::{Body, Bytes};
use axum::extract::FromRequestParts;
use axum::http::header::CONTENT_DISPOSITION;
use axum::http::request::Parts;
use axum::http::{HeaderMap, HeaderName, HeaderValue, Method, StatusCode, Uri};
use axum::response::IntoResponse;
use serde::Serialize;
use serde::de::DeserializeOwned;
use usher_app::request;
use usher_domain::idempotency::Retry;
use usher_domain::queue::QueueToken;
use usher_domain::{Caller, Code, Made, Refusal};
use usher_engine::zone::Zone;
use usher_engine::{DateJson, Download, Engine};

use super::{Refused, Reply, envelope, param};
use crate::body::read_body;

const QUEUE_TOKEN: HeaderName = HeaderName::from_static("queue-token");
const IDEMPOTENCY_KEY: HeaderName = HeaderName::from_static("idempotency-key");

/// As an extractor it wants a valid credential, so a stranger gets 401 before anything of theirs is parsed.
pub struct Call {
    pub engine: Engine,
    pub caller: Caller,
    pub address: IpAddr,
    zone: Option<Zone>,
    uri: Uri,
    idempotency_key: Option<HeaderValue>,
}

/// A call that may come from anyone. A dead credential counts as none, so an old cookie cannot block a sign-in.
pub struct Visitor(pub Call);

impl FromRequestParts<Engine> for Visitor {
    type Rejection = Refused;

    async fn from_request_parts(parts: &mut Parts, engine: &Engine) -> Result<Self, Refused> {
        let headers = &parts.headers;
        let caller = match request::caller(engine, headers).await {
            Err(refusal) if refusal.code == Code::Unauthenticated => {
                Caller { lang: request::language(headers), ..Caller::default() }
            }
            identified => identified?,
        };
        let mut call = Call {
            engine: engine.clone(),
            caller: Caller { queue_token: queue_token(headers), ..caller },
            address: request::address(&parts.extensions),
            zone: envelope::requested_zone(headers)?,
            uri: parts.uri.clone(),
            idempotency_key: (parts.method == Method::POST).then(|| headers.get(IDEMPOTENCY_KEY).cloned()).flatten(),
        };
        call.fingerprint(&[])?;
        Ok(Self(call))
    }
}

impl FromRequestParts<Engine> for Call {
    type Rejection = Refused;

    async fn from_request_parts(parts: &mut Parts, engine: &Engine) -> Result<Self, Refused> {
        let Visitor(call) = Visitor::from_request_parts(parts, engine).await?;
        call.caller.known()?;
        Ok(call)
    }
}

pub fn queue_token(headers: &HeaderMap) -> Option<QueueToken> {
    headers.get(QUEUE_TOKEN)?.to_str().ok()?.parse().ok()
}

impl Call {
    pub fn zone(&self) -> &Zone {
        self.zone.as_ref().unwrap_or(self.engine.zone())
    }

    pub fn query<T: DeserializeOwned>(&self) -> Result<T, Refusal> {
        param::query(self.uri.query().unwrap_or_default())
    }

    /// The body as JSON.
    pub async fn read<T: DeserializeOwned>(&mut self, body: Body) -> Result<T, Refusal> {
        param::json(&self.bytes(body).await?)
    }

    /// The edge has bounded the body's size and time.
    pub async fn bytes(&mut self, body: Body) -> Result<Bytes, Refusal> {
        let bytes = read_body(body).await?;
        self.fingerprint(&bytes)?;
        Ok(bytes)
    }

    fn fingerprint(&mut self, body: &[u8]) -> Result<(), Refusal> {
        if let Some(key) = &self.idempotency_key {
            let retry = Retry::new(&String::from_utf8_lossy(key.as_bytes()), self.uri.path(), body)?;
            self.caller.retry = Some(Arc::new(retry));
        }
        Ok(())
    }

    pub fn ok(&self, result: impl Serialize) -> Reply {
        self.reply(StatusCode::OK, result)
    }

    /// 200 for a result whose last part is an empty list, which is filled with `dates`.
    pub fn ok_with_dates(&self, result: impl Serialize, dates: Vec<DateJson>) -> Reply {
        envelope::listing(&result, dates, self.caller.lang, self.zone(), self.engine.now())
    }

    pub fn created(&self, result: impl Serialize) -> Reply {
        self.reply(StatusCode::CREATED, result)
    }

    pub fn made(&self, made: Made<impl Serialize>) -> Reply {
        self.reply(if made.fresh { StatusCode::CREATED } else { StatusCode::OK }, made.value)
    }

    pub fn reply(&self, status: StatusCode, result: impl Serialize) -> Reply {
        envelope::success(status, &result, self.caller.lang, self.zone(), self.engine.now())
    }

    /// 204, for a method of the engine that gives nothing.
    pub fn done(&self, (): ()) -> Reply {
        Ok(StatusCode::NO_CONTENT.into_response())
    }

    pub fn download(&self, Download { name, content_type, bytes }: Download) -> Reply {
        let disposition = [(CONTENT_DISPOSITION, format!("attachment; filename=\"{name}\""))];
        Ok((disposition, envelope::private(StatusCode::OK, content_type, bytes)).into_response())
    }
}
