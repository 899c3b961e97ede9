//! What every page is built on.
//!
//! A page is an axum handler: it takes a [`Visit`], asks the engine, and renders a view in one go.
//!
//! ```text
//! async fn show(visit: Visit, Path(id): Path<ConcertId>) -> Reply {
//!     let concert = visit.engine.concert(&visit.caller, id).await?;
//!     visit.page(&concert.summary.name).render(view! { … })
//! }
//! ```
//!
//! A refusal passed on with `?` becomes an error page, or the way to the sign-in page.

mod cookies;
mod failure;
mod shell;
mod visit;

use axum::response::{IntoResponse, Redirect, Response};

pub use cookies::switch_language;
pub use failure::Failure;
pub use shell::{Assets, Page};
pub use visit::{Shared, Visit, receive, refuse_post};

pub type Reply = Result<Response, Failure>;

/// Sends the browser on, as after a form that succeeded.
pub fn redirect(path: impl AsRef<str>) -> Reply {
    Ok(Redirect::to(path.as_ref()).into_response())
}

/// `path` with a query. Pairs whose value is empty are left out.
pub fn with_query(path: &str, pairs: &[(&str, &str)]) -> String {
    let mut query = form_urlencoded::Serializer::new(String::new());
    match query.extend_pairs(pairs.iter().filter(|(_, value)| !value.is_empty())).finish() {
        query if query.is_empty() => path.to_owned(),
        query => format!("{path}?{query}"),
    }
}

/// `next` if it is a path on this site, or else the home page. Browsers read `//` and `/\` as another host.
pub fn local_path(next: &str) -> &str {
    let is_plain = next.bytes().all(|byte| byte.is_ascii_graphic() && byte != b'\\');
    if is_plain && next.starts_with('/') && !next.starts_with("//") { next } else { "/" }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_path_on_this_site_is_followed() {
        assert_eq!(local_path("/concerts/1?a=b"), "/concerts/1?a=b");
        for next in ["", "https://example.com", "//example.com", "/\\example.com", "/\t/example.com", "/\r\nx: y"] {
            assert_eq!(local_path(next), "/", "{next:?}");
        }
    }

    #[test]
    fn text_in_a_query_stays_text() {
        assert_eq!(with_query("/find", &[("q", "a&b=c"), ("page", "")]), "/find?q=a%26b%3Dc");
        assert_eq!(with_query("/find", &[("q", "")]), "/find");
    }
}
