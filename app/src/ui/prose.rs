//! An organiser's description: plain text, whose web addresses are links.

use leptos::prelude::*;
use linkify::{LinkFinder, LinkKind, Span};

use super::{Html, ToHtml};

pub fn prose(text: &str) -> Html {
    let mut finder = LinkFinder::new();
    // A Korean particle follows an address with no space between them.
    finder.kinds(&[LinkKind::Url]).url_can_be_iri(false);
    let escaped: String = finder.spans(text).map(piece).collect();
    view! { <p class="prose" inner_html=escaped></p> }.html()
}

fn piece(span: Span) -> String {
    let text = span.as_str();
    match span.kind() {
        Some(_) if text.starts_with("https://") || text.starts_with("http://") => {
            view! { <a href=text rel="nofollow">{text}</a> }.to_html()
        }
        _ => text.to_html(),
    }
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
    }
}
