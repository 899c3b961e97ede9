//! Keeps a server-rendered part of a page up to date by fetching it again.

use gloo_net::http::Request;
use leptos::prelude::*;
use leptos::web_sys::Element;

use super::browser::{self, element, nap};
use super::call::{Unanswered, in_time};

const EVERY_MILLIS: u32 = 2000;

/// Fills the element `#fresh` with what `source` answers, and shows `#stale` while it does not answer.
#[island]
pub fn Fresh(source: String) -> impl IntoView {
    browser::spawn(async move {
        let mut shown = String::new();
        loop {
            nap(EVERY_MILLIS).await;
            if document().hidden() {
                continue;
            }
            let answer = in_time(fetch(&source)).await;
            if let Some(warning) = element::<Element>("stale") {
                _ = warning.toggle_attribute_with_force("hidden", answer.is_ok());
            }
            if let Ok(html) = answer
                && html != shown
                && replace(&html).await
            {
                shown = html;
            }
        }
    });
}

/// A redirect leads to the sign-in page, which is no part of this one.
async fn fetch(source: &str) -> Result<String, Unanswered> {
    match Request::get(source).send().await {
        Ok(reply) if reply.ok() && !reply.redirected() => reply.text().await.or(Err(Unanswered)),
        _ => Err(Unanswered),
    }
}

/// Keeps the focus on the element with the same id. Someone at a control without one, or about to confirm
/// something, is left in peace.
async fn replace(html: &str) -> bool {
    let Some(part) = element::<Element>("fresh") else { return false };
    let focused = document().active_element().filter(|active| part.contains(Some(active))).map(|active| active.id());
    if focused.as_ref().is_some_and(String::is_empty) || matches!(part.query_selector("[open]"), Ok(Some(_))) {
        return false;
    }
    part.set_inner_html(html);
    if let Some(id) = focused {
        browser::focus(&id).await;
    }
    true
}
