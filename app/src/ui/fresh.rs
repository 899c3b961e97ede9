//! The server's half of a part that updates by itself.

use axum::http::header::CACHE_CONTROL;
use axum::response::IntoResponse;
use leptos::prelude::*;
use usher_domain::Lang;

use super::{Html, ToHtml};
use crate::live::fresh::Fresh;
use crate::page::Reply;

/// `content` as it is now. A GET of `source` must answer with the same part, through [`part`].
pub fn whole(source: String, content: Html, lang: Lang) -> Html {
    let stale = lang.pick(
        "최신 내용을 불러오지 못하고 있습니다. 계속되면 새로 고침해 주세요.",
        "This is no longer updating. Reload the page if that goes on.",
    );
    view! {
        <p id="stale" class="notice warn" role="status" hidden>{stale}</p>
        <div id="fresh" class="stack">{content}</div>
        <Fresh source />
    }
    .html()
}

pub fn part(content: Html) -> Reply {
    Ok(([(CACHE_CONTROL, "no-store")], axum::response::Html(content.to_html())).into_response())
}
