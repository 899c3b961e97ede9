//! The one place where a refusal becomes HTTP.

use axum::Extension;
use axum::http::header::{CONTENT_LENGTH, RETRY_AFTER, WWW_AUTHENTICATE};
use axum::http::{HeaderValue, StatusCode};
use axum::response::{IntoResponse, Response};
use serde::Serialize;
use usher_domain::{Code, Fault, Instant, Lang, Refusal, Timestamp};
use utoipa::ToSchema;

use super::{PREFIX, envelope};

const LECTURE_ROUTES: [&str; 6] =
    ["/lectures", "/available-lectures", "/popular-lectures", "/trainees", "/admin/lectures", "/admin/roster"];

/// A refusal on its way out of a handler. It is worded at the edge, which knows the language and the route.
#[derive(Clone)]
pub struct Refused(pub Refusal);

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Failure<'a> {
    error_info: ErrorInfo<'a>,
    message: &'a str,
    /// Always `FAIL`.
    status: &'a str,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct ErrorInfo<'a> {
    error_code: Code,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    field_errors: Vec<FieldError<'a>>,
    /// With `ALREADY_CHECKED_IN`, the time of the first entry.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<String>, format = DateTime)]
    checked_in_at: Option<Timestamp>,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct FieldError<'a> {
    field: &'a str,
    default_message: &'a str,
}

impl<T: Into<Refusal>> From<T> for Refused {
    fn from(refusal: T) -> Self {
        Self(refusal.into())
    }
}

impl IntoResponse for Refused {
    fn into_response(self) -> Response {
        Extension(self).into_response()
    }
}

impl Refused {
    pub fn cross_site() -> Self {
        let fault =
            Fault::new("다른 사이트에서 보낸 요청은 받지 않습니다.", "Requests from another site are not accepted.");
        Self(Refusal::from(Code::Forbidden).because("Origin", fault))
    }

    pub(super) fn wrong_method() -> Self {
        Fault::new("이 경로에서 쓸 수 없는 메서드입니다.", "This route does not take this method.").at("method").into()
    }

    /// Keeps a status and headers that the router chose, such as 405 with its `Allow`.
    pub fn render_over(self, bare: Response, lang: Lang, path: &str) -> Response {
        let (mut response, (mut bare, _)) = (self.render(lang, path), bare.into_parts());
        bare.headers.remove(CONTENT_LENGTH);
        response.headers_mut().extend(bare.headers);
        if bare.status != StatusCode::OK {
            *response.status_mut() = bare.status;
        }
        response
    }

    pub fn render(self, lang: Lang, path: &str) -> Response {
        let Refusal { code, faults, checked_in_at, cause } = &self.0;
        let named = faults.iter().map(|(field, fault)| FieldError { field, default_message: fault.message(lang) });
        let checked_in_at = checked_in_at.map(Instant::stamp);
        let error_info = ErrorInfo { error_code: *code, field_errors: named.collect(), checked_in_at };
        let body = serde_json::to_vec(&Failure { error_info, message: code.message(lang), status: "FAIL" });
        let mut response = envelope::json(status(*code, path), body.unwrap_or_default());
        let header = match response.status() {
            StatusCode::UNAUTHORIZED => Some((WWW_AUTHENTICATE, "Bearer")),
            StatusCode::TOO_MANY_REQUESTS | StatusCode::SERVICE_UNAVAILABLE => Some((RETRY_AFTER, "1")),
            _ => None,
        };
        response.headers_mut().extend(header.map(|(name, value)| (name, HeaderValue::from_static(value))));
        if cause.is_some() {
            // For the request's line in the log.
            response.extensions_mut().insert(self.0);
        }
        response
    }
}

/// Existing clients of the lecture routes expect 400 for whatever is not found or in conflict.
fn status(code: Code, path: &str) -> StatusCode {
    let route = path.strip_prefix(PREFIX).unwrap_or_default();
    match code.status() {
        404 | 409 if LECTURE_ROUTES.iter().any(|start| route.starts_with(start)) => StatusCode::BAD_REQUEST,
        status => StatusCode::from_u16(status).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR),
    }
}
