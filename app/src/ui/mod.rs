//! The pieces that server-rendered pages share. Their styles are in `style/`.

pub mod action;
mod field;
mod form;
pub mod fresh;
mod number;
mod prose;
pub mod time;

use leptos::prelude::*;
use leptos::tachys::html::InertElement;
use usher_domain::{Code, Lang, Page, Refusal, Won};

pub use field::Field;
pub use form::Form;
pub use number::whole_number;
pub use prose::prose;

use crate::page::{Visit, with_query};

/// A view that is already rendered, with its texts escaped.
///
/// Functions return this rather than `impl IntoView` or `AnyView`: the type stays small, both arms of a `match`
/// agree, borrowed text is welcome, and none of the code that drives a browser is compiled for it.
pub type Html = InertElement;

pub trait ToHtml: RenderHtml + Sized {
    fn html(self) -> Html {
        InertElement::new(self.to_html())
    }
}

impl<T: RenderHtml> ToHtml for T {}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Tone {
    Plain,
    Info,
    Good,
    Warn,
    Bad,
}

impl Tone {
    fn class(self, base: &str) -> String {
        let tone = match self {
            Self::Plain => "",
            Self::Info => " info",
            Self::Good => " good",
            Self::Warn => " warn",
            Self::Bad => " bad",
        };
        [base, tone].concat()
    }
}

pub fn notice(tone: Tone, text: &str) -> Html {
    let role = if tone == Tone::Bad { "alert" } else { "status" };
    view! { <p class=tone.class("notice") role=role>{text}</p> }.html()
}

pub fn badge(tone: Tone, text: &str) -> Html {
    view! { <span class=tone.class("badge")>{text}</span> }.html()
}

/// What a list shows when it has no rows.
pub fn empty(text: &str) -> Html {
    view! { <p class="empty">{text}</p> }.html()
}

pub fn back(path: &str, label: &str) -> Html {
    view! { <a class="back" href=path>{label}</a> }.html()
}

/// `page` is the path of a reservation or a lecture, which the API has too.
pub fn calendar_link(page: &str, lang: Lang) -> Html {
    view! { <a class="button" href=format!("/api/v1{page}/calendar.ics")>{lang.pick("캘린더에 추가", "Add to calendar")}</a> }.html()
}

/// Names and their values, one pair a line.
pub fn facts<'a>(pairs: impl IntoIterator<Item = (&'a str, String)>) -> Html {
    let lines = pairs.into_iter().map(|(name, value)| view! { <div><dt>{name}</dt><dd>{value}</dd></div> });
    view! { <dl class="facts">{lines.collect::<Vec<_>>()}</dl> }.html()
}

pub fn won(amount: Won, lang: Lang) -> String {
    crate::text::won(amount.0, lang)
}

pub fn price(amount: Won, lang: Lang) -> String {
    crate::text::price(amount.0, lang)
}

/// The one price that all of these have, or the least and the most: `₩50,000–₩99,000`.
pub fn prices(all: impl Iterator<Item = Won> + Clone, lang: Lang) -> String {
    match all.clone().min().zip(all.max()) {
        None => String::new(),
        Some((least, most)) if least == most => price(least, lang),
        Some((least, most)) => format!("{}–{}", price(least, lang), price(most, lang)),
    }
}

/// Links to the first and the next page of rows, keeping the rest of the query. The key goes in `?lastKey=`.
pub fn pager<T>(visit: &Visit, page: &Page<T>) -> Option<Html> {
    let kept: Vec<_> = visit.query().filter(|(name, _)| name != "lastKey" && name != "done").collect();
    let link = |key: Option<i64>, label: &'static str| {
        let key = key.map(|key| key.to_string()).unwrap_or_default();
        let pairs: Vec<_> = kept.iter().map(|(name, value)| (&**name, &**value)).chain([("lastKey", &*key)]).collect();
        view! { <a class="button" href=with_query(visit.path(), &pairs)>{label}</a> }
    };
    (page.has_next || !page.is_first).then(|| {
        let first = (!page.is_first).then(|| link(None, visit.lang.pick("처음으로", "First page")));
        let next = page.has_next.then(|| link(page.last_key, visit.lang.pick("다음 페이지", "Next page")));
        view! { <nav class="pager" aria-label=visit.lang.pick("페이지 이동", "Pages")>{first} {next}</nav> }.html()
    })
}

/// A refusal in a sentence or two: its faults if it has any, as they say more than its code.
pub fn explain(refusal: &Refusal, lang: Lang) -> String {
    let faults: Vec<_> = refusal.faults.iter().map(|(_, fault)| fault.message(lang)).collect();
    if faults.is_empty() { refusal.message(lang).to_owned() } else { faults.join(" ") }
}

/// Whether a page should show this refusal in its form, rather than pass it on with `?`.
pub fn belongs_in_form(refusal: &Refusal) -> bool {
    !refusal.faults.is_empty() || !matches!(refusal.code, Code::Unauthenticated | Code::Forbidden)
}

/// A fresh value for a form's hidden `key` field; see [`Visit::once`].
pub fn retry_key() -> String {
    leptos::nonce::Nonce::new().to_string()
}
