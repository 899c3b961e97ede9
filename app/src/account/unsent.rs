//! A console form that was sent after its session had ended rides through the sign-in page, and is offered again.

use axum::extract::{FromRequest, Request};
use axum::http::header::ACCEPT;
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use leptos::prelude::*;
use usher_domain::account::SignedIn;

use super::entry::sign_in_page;
use crate::page::{Reply, Visit, local_path};
use crate::ui::{Form, Html, ToHtml};

/// The field that says where the form was going. Its own fields have this and a dot before their names.
pub(super) const UNSENT: &str = "unsent";
const FIELD: &str = "unsent.";

/// Middleware for pages where every post needs a session.
pub async fn keep_unsent(visit: Visit, request: Request, next: Next) -> Response {
    let from_a_page = request.headers().get(ACCEPT).is_some_and(|kinds| kinds.as_bytes().starts_with(b"text/html"));
    if visit.caller.identity.is_some() || !visit.is_post() || !from_a_page {
        return next.run(request).await;
    }
    let form = Form::new(visit.lang).with(UNSENT, request.uri().path()).with("next", visit.here());
    // An upload cannot be kept, and has to be chosen again.
    let typed = Form::from_request(request, &()).await.unwrap_or(Form::new(visit.lang));
    let kept = typed.pairs().map(|(name, value)| ([FIELD, name].concat(), value.to_owned()));
    sign_in_page(visit, form.and(kept)).await.into_response()
}

/// Only from a post, which no other site can make: a link must not be able to put a form in an organiser's hands.
pub(super) fn carried(visit: &Visit, form: &Form) -> Option<Html> {
    let kept = form.pairs().filter(|(name, _)| name.starts_with(UNSENT));
    (visit.is_post() && fields(form).next().is_some()).then(|| hidden(kept))
}

pub(super) async fn offer_again(mut visit: Visit, form: &Form, session: &SignedIn) -> Reply {
    let lang = visit.lang;
    visit.caller = visit.engine.identify(&session.access_token).await?;
    let title = lang.pick("다시 로그인했습니다", "You are signed in again");
    let page = visit.page(title).narrow().render(view! {
        <h1>{title}</h1>
        <form class="card stack" method="post" action=local_path(form.text(UNSENT))>
            <p>{lang.pick("입력한 내용은 그대로 있고, 아직 처리되지 않았습니다.", "What you typed is kept, and has not been sent yet.")}</p>
            {hidden(fields(form))}
            <button class="button primary block">{lang.pick("지금 보내기", "Send it now")}</button>
            <a class="button quiet" href=local_path(form.text("next"))>{lang.pick("버리기", "Discard it")}</a>
        </form>
    })?;
    Ok(visit.enter_with(session, page))
}

fn fields(form: &Form) -> impl Iterator<Item = (&str, &str)> {
    form.pairs().filter_map(|(name, value)| Some((name.strip_prefix(FIELD)?, value)))
}

fn hidden<'a>(fields: impl Iterator<Item = (&'a str, &'a str)>) -> Html {
    fields.map(|(name, value)| view! { <input type="hidden" name=name value=value /> }).collect::<Vec<_>>().html()
}
