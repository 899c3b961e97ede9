//! An organiser's description: plain text, whose web addresses are links.

use leptos::prelude::*;
use linkify::{LinkFinder, LinkKind, Span};

use super::{Html, ToHtml};

pub fn prose(text: &str) -> Html {
    let escaped: String = LinkFinder::new().kinds(&[LinkKind::Url]).spans(text).map(piece).collect();
    view! { <p class="prose" inner_html=escaped></p> }.html()
}

fn piece(span: Span) -> String {
    let text = span.as_str();
    if span.kind().is_none() || !(text.starts_with("https://") || text.starts_with("http://")) {
        return text.to_html();
    }
    // A Korean particle follows an address with no space between them.
    let is_particle = |&(at, _): &(usize, _)| text[..at].ends_with(|before: char| before.is_ascii_alphanumeric());
    let end =
        text.match_indices(|letter| matches!(letter, '가'..='힣')).find(is_particle).map_or(text.len(), |(at, _)| at);
    let (address, rest) = text.split_at(end);
    view! { <a href=address rel="nofollow">{address}</a> {(!rest.is_empty()).then_some(rest)} }.to_html()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_web_addresses_become_links_and_the_rest_stays_text() {
        let html = prose("<b>자료는 https://example.org/a?b=1&c=2에서. javascript://x.org/%0Aalert(1)").to_html();
        let address = "https://example.org/a?b=1&amp;c=2";
        assert!(
            html.contains(&format!(r#"&lt;b&gt;자료는 <a href="{address}" rel="nofollow">{address}</a>에서."#)),
            "{html}"
        );
        assert_eq!(html.matches("<a ").count(), 1, "{html}");
        let html = prose("https://example.org/wiki/강연_자료 참고").to_html();
        assert!(html.contains(r#"href="https://example.org/wiki/강연_자료""#), "{html}");
    }
}
