//! Error pages.

use axum::Extension;
use axum::http::header::{CONTENT_TYPE, RETRY_AFTER};
use axum::http::{HeaderValue, StatusCode};
use axum::response::{IntoResponse, Response};
use leptos::prelude::*;
use usher_domain::account::Purpose;
use usher_domain::{Code, Refusal};

use super::{Visit, redirect, with_query};
use crate::ui;

const RETRY_SECONDS: u32 = 5;

/// A refusal on its way out of a handler. [`super::receive`] makes a page of it.
#[derive(Clone)]
pub struct Failure(pub Refusal);

impl<T: Into<Refusal>> From<T> for Failure {
    fn from(refusal: T) -> Self {
        Self(refusal.into())
    }
}

impl IntoResponse for Failure {
    fn into_response(self) -> Response {
        (StatusCode::INTERNAL_SERVER_ERROR, Extension(self)).into_response()
    }
}

/// Replaces a [`Failure`], or the bare text with which axum rejects a request, by a page.
pub(super) fn explain(visit: &Visit, mut response: Response) -> Response {
    if let Some(Failure(refusal)) = response.extensions_mut().remove() {
        return page(visit, &refusal);
    }
    let is_bare = || response.headers().get(CONTENT_TYPE).is_none_or(|kind| kind.as_bytes().starts_with(b"text/plain"));
    if !response.status().is_client_error() || !is_bare() {
        return response;
    }
    let code = match response.status() {
        StatusCode::NOT_FOUND | StatusCode::METHOD_NOT_ALLOWED => Code::ResourceNotFound,
        StatusCode::PAYLOAD_TOO_LARGE => Code::TooLarge,
        _ => Code::InvalidRequest,
    };
    page(visit, &code.into())
}

pub(super) fn page(visit: &Visit, refusal: &Refusal) -> Response {
    let (lang, code) = (visit.lang, refusal.code);
    if code == Code::Unauthenticated {
        let unsent = if visit.is_post() { "1" } else { "" };
        return redirect(with_query("/sign-in", &[("next", visit.here()), ("unsent", unsent)])).into_response();
    }
    let passes = matches!(code, Code::Busy | Code::RateLimited);
    let is_dead_link = refusal.fault("link").is_some();
    let (title, detail) = match code {
        Code::ResourceNotFound if refusal.faults.is_empty() => (
            lang.pick("페이지를 찾을 수 없습니다", "There is no such page"),
            lang.pick("주소가 틀렸거나 더 이상 없는 페이지입니다.", "The address is wrong, or the page is gone.")
                .to_owned(),
        ),
        _ if is_dead_link => {
            (lang.pick("쓸 수 없는 링크입니다", "This link no longer works"), ui::explain(refusal, lang))
        }
        Code::Forbidden => {
            (lang.pick("이 계정으로는 할 수 없습니다", "Not with this account"), ui::explain(refusal, lang))
        }
        _ if passes => (lang.pick("잠시만 기다려 주세요", "One moment, please"), ui::explain(refusal, lang)),
        _ => (lang.pick("요청을 처리하지 못했습니다", "That did not work"), ui::explain(refusal, lang)),
    };
    let retry = (passes || code == Code::TooLarge).then(
        || view! { <a class="button primary" href=visit.here().to_owned()>{lang.pick("다시 시도", "Try again")}</a> },
    );
    let other_account = (code == Code::Forbidden && refusal.faults.is_empty()).then(|| {
        let href = with_query("/sign-in", &[("next", visit.here())]);
        view! { <a class="button" href=href>{lang.pick("다른 계정으로 로그인", "Sign in with another account")}</a> }
    });
    let sign_in = (is_dead_link && visit.caller.identity.is_none())
        .then(|| view! { <a class="button primary" href="/sign-in">{lang.pick("로그인", "Sign in")}</a> });
    let new_link = (is_dead_link && visit.path().starts_with(Purpose::Reset.path()))
        .then(|| view! { <a class="button" href="/forgot-password">{lang.pick("새 링크 받기", "Get a new link")}</a> });
    let content = view! {
        <div class="card stack waiting">
            <p class="eyebrow">{code.status()}</p>
            <h1>{title}</h1>
            <p class="muted">{detail}</p>
            {retry}
            {other_account}
            {new_link}
            {sign_in}
            <a class="button" href="/">{lang.pick("처음으로", "Go to the home page")}</a>
        </div>
    };
    // A waiting page that reloads by itself must not come to rest on a busy moment.
    let refresh = (passes && !visit.is_post()).then_some(RETRY_SECONDS);
    let page = visit.page(title).narrow().refused(Some(refusal)).refresh(refresh);
    let mut response = page.render(content).into_response();
    if passes {
        response.headers_mut().insert(RETRY_AFTER, HeaderValue::from(RETRY_SECONDS));
    }
    response
}
