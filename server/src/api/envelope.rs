//! The wrapping of a success, written straight into the reply's buffer.

use std::convert::Infallible;
use std::sync::Arc;

use axum::body::{Body, Bytes};
use axum::http::header::{CACHE_CONTROL, CONTENT_LENGTH, CONTENT_TYPE, X_CONTENT_TYPE_OPTIONS};
use axum::http::{HeaderMap, HeaderName, HeaderValue, StatusCode};
use axum::response::Response;
use chrono::{Datelike, Timelike};
use serde::{Serialize, Serializer};
use usher_domain::{Instant, Lang, Refusal};
use usher_engine::zone::Zone;

use super::Reply;

/// Holds a token or a page of lectures without growing.
const USUAL_BYTES: usize = 2_048;
const ZONE_HEADERS: [HeaderName; 2] = [HeaderName::from_static("x-zone_id"), HeaderName::from_static("x-zone-id")];

/// The zone that a request asks for, if it asks.
pub fn requested_zone(headers: &HeaderMap) -> Result<Option<Zone>, Refusal> {
    let named = ZONE_HEADERS.iter().find_map(|name| headers.get(name).filter(|value| !value.is_empty()));
    named.map(|name| Zone::get(name.to_str().unwrap_or_default()).map_err(|fault| fault.at("X-Zone-Id"))).transpose()
}

pub fn success(status: StatusCode, result: &impl Serialize, lang: Lang, zone: &Zone, now: Instant) -> Reply {
    let mut body = open(result)?;
    close(&mut body, lang, zone, now).map_err(Refusal::unexpected)?;
    Ok(json(status, body))
}

/// As [`success`], for a result that ends in an empty list. `items` are JSON, and go into that list without a copy.
pub fn listing(result: &impl Serialize, items: Vec<Arc<[u8]>>, lang: Lang, zone: &Zone, now: Instant) -> Reply {
    let mut start = open(result)?;
    let list_end = start.iter().rposition(|&byte| byte != b'}').filter(|&end| start[..=end].ends_with(b"[]"));
    let mut end = start.split_off(list_end.ok_or_else(|| Refusal::unexpected("the result ends in no empty list"))?);
    close(&mut end, lang, zone, now).map_err(Refusal::unexpected)?;
    let items = items.into_iter().flat_map(|item| [Bytes::from_static(b","), Bytes::from_owner(item)]).skip(1);
    let pieces: Vec<Bytes> = [start.into()].into_iter().chain(items).chain([end.into()]).collect();
    let length = pieces.iter().map(Bytes::len).sum::<usize>();
    let body = Body::from_stream(futures_util::stream::iter(pieces.into_iter().map(Ok::<_, Infallible>)));
    let mut response = json(StatusCode::OK, body);
    response.headers_mut().insert(CONTENT_LENGTH, length.into());
    Ok(response)
}

fn open(result: &impl Serialize) -> Result<Vec<u8>, Refusal> {
    let mut body = Vec::with_capacity(USUAL_BYTES);
    body.extend_from_slice(br#"{"result":"#);
    serde_json::to_writer(&mut body, result).map_err(Refusal::unexpected)?;
    Ok(body)
}

fn close(body: &mut Vec<u8>, lang: Lang, zone: &Zone, now: Instant) -> serde_json::Result<()> {
    body.extend_from_slice(br#","requestContext":{"supportLang":"#);
    serde_json::to_writer(&mut *body, &lang)?;
    body.extend_from_slice(br#","zoneId":"#);
    serde_json::to_writer(&mut *body, zone.name())?;
    let LocalTime(now) = LocalTime::new(zone, now);
    let message = lang.pick("요청이 성공했습니다.", "The request succeeded.").as_bytes();
    let parts: [&[u8]; 7] = [
        br#","nowDateTime":""#,
        &now,
        br#"","nowDate":""#,
        &now[..10],
        br#""},"message":""#,
        message,
        br#"","status":"SUCCESS"}"#,
    ];
    parts.iter().for_each(|part| body.extend_from_slice(part));
    Ok(())
}

pub fn json(status: StatusCode, body: impl Into<Body>) -> Response {
    private(status, "application/json", body)
}

/// A reply that is for its caller alone.
pub fn private(status: StatusCode, content_type: &'static str, body: impl Into<Body>) -> Response {
    let mut response = Response::new(body.into());
    *response.status_mut() = status;
    let headers = response.headers_mut();
    headers.insert(CONTENT_TYPE, HeaderValue::from_static(content_type));
    headers.insert(CACHE_CONTROL, const { HeaderValue::from_static("no-store") });
    headers.insert(X_CONTENT_TYPE_OPTIONS, const { HeaderValue::from_static("nosniff") });
    response
}

/// `2027-03-26T09:10:32`. Every reply has one and a ranking a hundred, so the digits are set without a formatter.
pub struct LocalTime([u8; 19]);

impl LocalTime {
    pub fn new(zone: &Zone, at: Instant) -> Self {
        let (time, mut text) = (zone.local(at), *b"0000-00-00T00:00:00");
        let year = time.year().unsigned_abs();
        let pairs = [year / 100, year, time.month(), time.day(), time.hour(), time.minute(), time.second()];
        for (pair, place) in pairs.into_iter().zip([0, 2, 5, 8, 11, 14, 17]) {
            text[place] += (pair / 10 % 10) as u8;
            text[place + 1] += (pair % 10) as u8;
        }
        Self(text)
    }
}

impl Serialize for LocalTime {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(str::from_utf8(&self.0).unwrap_or_default())
    }
}
