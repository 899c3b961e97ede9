//! The pieces that console pages are made of.

use leptos::prelude::*;
use usher_domain::{Lang, PageQuery};

use crate::page::Visit;
use crate::ui::{self, Form, Html, ToHtml};

const ROWS_A_PAGE: i64 = 30;

pub fn heading(title: &str, beside: impl IntoIterator<Item = Html>) -> Html {
    let beside: Vec<Html> = beside.into_iter().collect();
    view! { <div class="row spread"><h1>{title}</h1> <div class="row">{beside}</div></div> }.html()
}

pub fn card(title: &str, parts: impl IntoIterator<Item = Html>) -> Html {
    view! { <section class="card stack"><h2>{title}</h2> {all(parts)}</section> }.html()
}

/// As [`card`], for a table, which has a border of its own.
pub fn titled(title: &str, parts: impl IntoIterator<Item = Html>) -> Html {
    view! { <section class="stack"><h2>{title}</h2> {all(parts)}</section> }.html()
}

pub fn all(parts: impl IntoIterator<Item = Html>) -> Html {
    parts.into_iter().collect::<Vec<_>>().html()
}

pub fn row(parts: impl IntoIterator<Item = Html>) -> Html {
    view! { <div class="row">{all(parts)}</div> }.html()
}

/// Fields side by side, as far as they fit.
pub fn fields(parts: impl IntoIterator<Item = Html>) -> Html {
    view! { <div class="fields">{all(parts)}</div> }.html()
}

pub fn post(parts: impl IntoIterator<Item = Html>) -> Html {
    view! { <form method="post" class="stack">{all(parts)}</form> }.html()
}

/// Goes first in a form whose buttons do opposite things, so that Enter presses none of them.
pub fn no_default_button() -> Html {
    view! { <button disabled hidden></button> }.html()
}

pub fn hint(text: &str) -> Html {
    view! { <p class="hint">{text}</p> }.html()
}

/// What to add to the explanation of a link.
pub fn also_mailed(visit: &Visit) -> &'static str {
    let mailed = visit.lang.pick(" 메일로도 보냈습니다.", " It is also being mailed to them.");
    if visit.engine.site().sends_mail { mailed } else { "" }
}

/// Whether those whom a change affects will hear of it.
pub fn who_is_told(visit: &Visit) -> &'static str {
    match visit.engine.site().sends_mail {
        true => visit.lang.pick("일시나 장소를 바꾸거나 취소하면 예약한 분들께 메일로 알립니다.", "Everyone who has booked is mailed about a new time or place, or a cancellation."),
        false => visit.lang.pick(
            "메일 서버가 없어, 일시나 장소를 바꾸거나 취소해도 알리지 않습니다. 먼저 명단을 내려받아 직접 알려 주세요.",
            "No mail server is set, so nobody is told of a new time or place, or a cancellation. Download the list first, and tell them yourself.",
        ),
    }
}

/// A sentence that names command-line options, which must not break at their hyphens.
pub fn naming_options(class: &str, sentence: &str) -> Html {
    let words = sentence.split_inclusive(' ').map(|word| match word.strip_suffix(' ') {
        Some(option) if option.starts_with("--") => view! { <span class="number">{option}</span>" " }.html(),
        _ => view! { {word} }.html(),
    });
    view! { <p class=class>{all(words)}</p> }.html()
}

pub fn text(text: impl ToString) -> Html {
    view! { <span>{text.to_string()}</span> }.html()
}

/// Something with a quieter line under it.
pub fn over(first: Html, second: &str) -> Html {
    view! { <div>{first} <p class="muted">{second}</p></div> }.html()
}

pub fn link(path: &str, label: &str) -> Html {
    view! { <a href=path>{label}</a> }.html()
}

pub fn button(path: &str, label: &str, style: &str) -> Html {
    view! { <a class=["button ", style].concat() href=path>{label}</a> }.html()
}

/// XLSX comes first: only there do leading zeros survive Excel.
pub fn exports(stem: &str, lang: Lang) -> Html {
    let formats = [("xlsx", lang.pick("Excel(XLSX) 내려받기", "Download for Excel (XLSX)")), ("csv", "CSV")];
    row(formats.map(|(extension, label)| button(&format!("/api/v1{stem}.{extension}"), label, "compact")))
}

/// On a phone each row becomes a block, with the headings as its labels.
pub fn table<const N: usize>(headings: [&str; N], rows: impl IntoIterator<Item = [Html; N]>, none: &str) -> Html {
    table_of(&headings, rows.into_iter().map(Vec::from).collect(), none)
}

fn table_of(headings: &[&str], rows: Vec<Vec<Html>>, none: &str) -> Html {
    if rows.is_empty() {
        return ui::empty(none);
    }
    let cell = |(&label, cell): (&&str, Html)| view! { <td data-label=label>{cell}</td> }.html();
    let line = |cells: Vec<Html>| view! { <tr>{all(headings.iter().zip(cells).map(cell))}</tr> }.html();
    let head = |&label: &&str| match label {
        "" => view! { <td></td> }.html(),
        _ => view! { <th scope="col">{label}</th> }.html(),
    };
    view! {
        <div class="table rows">
            <table>
                <thead><tr>{all(headings.iter().map(head))}</tr></thead>
                <tbody>{all(rows.into_iter().map(line))}</tbody>
            </table>
        </div>
    }
    .html()
}

/// A link or a key that is shown this once. A tap selects all of it.
pub fn secret(explanation: &str, value: &str) -> Html {
    view! { <div class="notice good stack tight" role="status"><p>{explanation}</p> <code class="secret">{value}</code></div> }
        .html()
}

/// A search box whose words go in `?q=`.
pub fn search(visit: &Visit, label: &str) -> Html {
    let form = Form::new(visit.lang).with("q", visit.asked("q"));
    view! {
        <form class="row end" role="search">
            <div class="grow">{form.field("q", label).input("search")}</div>
            <button class="button">{visit.lang.pick("검색", "Search")}</button>
        </form>
    }
    .html()
}

pub fn paging(visit: &Visit) -> PageQuery {
    PageQuery { size: Some(ROWS_A_PAGE), last_key: visit.asked("lastKey").parse().ok() }
}
