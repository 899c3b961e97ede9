//! Compresses the few pages that are large, such as a grid of 2,000 seats.

use std::io::Read;

use axum::body::{HttpBody, to_bytes};
use axum::http::header::{CONTENT_ENCODING, CONTENT_LENGTH, CONTENT_TYPE, VARY};
use axum::http::{HeaderValue, StatusCode};
use axum::response::{IntoResponse, Response};
use flate2::Compression;
use flate2::bufread::GzEncoder;

use crate::assets::accepts;

/// The pages of a rush are far smaller, and are spared the work.
const LEAST_BYTES: u64 = 64 * 1024;

/// `accepted` is the request's `Accept-Encoding`.
pub(super) async fn large_page(response: Response, accepted: Option<HeaderValue>) -> Response {
    let worth_it = response.body().size_hint().lower() >= LEAST_BYTES
        && response.headers().get(CONTENT_TYPE).is_some_and(|kind| kind.as_bytes().starts_with(b"text/html"))
        && accepted.is_some_and(|offers| offers.to_str().is_ok_and(|offers| accepts(offers, "gzip")));
    if !worth_it {
        return response;
    }
    let ((mut head, body), mut packed) = (response.into_parts(), Vec::new());
    let plain = to_bytes(body, usize::MAX).await;
    if !plain.is_ok_and(|plain| GzEncoder::new(&plain[..], Compression::fast()).read_to_end(&mut packed).is_ok()) {
        return StatusCode::INTERNAL_SERVER_ERROR.into_response();
    }
    head.headers.remove(CONTENT_LENGTH);
    head.headers.insert(CONTENT_ENCODING, HeaderValue::from_static("gzip"));
    head.headers.append(VARY, HeaderValue::from_static("accept-encoding"));
    Response::from_parts(head, packed.into())
}
