//! Parses paths, queries and bodies, and names the field when it cannot.

use std::borrow::Cow;
use std::fmt::Display;
use std::str::FromStr;

use axum::extract::{FromRequestParts, RawPathParams};
use axum::http::request::Parts;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use usher_domain::{Fault, Refusal};
use utoipa::IntoParams;

use super::Refused;

/// A route's one parameter.
pub struct Id<T>(pub T);

/// A route's two parameters.
pub struct Ids<A, B>(pub A, pub B);

#[derive(Default, Deserialize, IntoParams)]
#[serde(default)]
#[into_params(parameter_in = Query)]
pub struct Search {
    /// The words to look for.
    pub q: String,
}

impl<S: Sync + Send, T: FromStr> FromRequestParts<S> for Id<T> {
    type Rejection = Refused;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Refused> {
        Ok(Self(segment(&segments(parts).await?, 0)?))
    }
}

impl<S: Sync + Send, A: FromStr, B: FromStr> FromRequestParts<S> for Ids<A, B> {
    type Rejection = Refused;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Refused> {
        let segments = segments(parts).await?;
        Ok(Self(segment(&segments, 0)?, segment(&segments, 1)?))
    }
}

async fn segments(parts: &mut Parts) -> Result<RawPathParams, Refusal> {
    RawPathParams::from_request_parts(parts, &()).await.map_err(|_| malformed().at("path"))
}

fn segment<T: FromStr>(segments: &RawPathParams, index: usize) -> Result<T, Refusal> {
    let (name, text) = segments.iter().nth(index).ok_or_else(|| malformed().at("path"))?;
    text.parse().ok().filter(|_| !text.contains('\0')).ok_or_else(|| malformed().at(name))
}

/// A parameter with no value, as in `?lastKey=&size=5`, counts as not sent.
pub fn query<T: DeserializeOwned>(query: &str) -> Result<T, Refusal> {
    let is_blank = |pair: &str| pair.split_once('=').is_some_and(|(_, value)| value.is_empty());
    let query: Cow<str> = match query.split('&').any(is_blank) {
        true => query.split('&').filter(|pair| !is_blank(pair)).collect::<Vec<_>>().join("&").into(),
        false => query.into(),
    };
    let pairs = serde_urlencoded::Deserializer::new(form_urlencoded::parse(query.as_bytes()));
    serde_path_to_error::deserialize(pairs).map_err(|error| wrong_value(&error, "query"))
}

pub fn json<T: DeserializeOwned>(body: &[u8]) -> Result<T, Refusal> {
    let body = body.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(body);
    // serde would also fill a struct from an array.
    if !body.trim_ascii_start().starts_with(b"{") {
        return Err(Fault::new("본문은 JSON 객체여야 합니다.", "The body must be a JSON object.").at("body"));
    }
    // Tracking the path costs an allocation for each field, so only a body that failed is read again with it.
    serde_json::from_slice(body).map_err(|error| {
        match serde_path_to_error::deserialize::<_, T>(&mut serde_json::Deserializer::from_slice(body)) {
            Err(located) if error.is_data() => wrong_value(&located, "body"),
            _ => {
                Fault::new(format!("올바른 JSON이 아닙니다: {error}"), format!("This is not JSON: {error}")).at("body")
            }
        }
    })
}

fn wrong_value(error: &serde_path_to_error::Error<impl Display>, whole: &str) -> Refusal {
    let field = if error.path().iter().len() == 0 { whole.to_owned() } else { error.path().to_string() };
    let cause = error.inner().to_string();
    Fault::new(format!("값의 형식이 맞지 않습니다: {cause:.200}"), format!("This value does not fit: {cause:.200}"))
        .at(field)
}

fn malformed() -> Fault {
    Fault::new("경로의 값을 확인해 주세요.", "This part of the path is not valid.")
}
