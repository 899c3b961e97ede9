//! What is on, and each concert's own page.

mod detail;
mod home;
mod terms;

use axum::Router;
use axum::routing::get;
use leptos::prelude::*;
use usher_domain::concert::ConcertRow;
use usher_domain::{ConcertId, Instant, Lang};

pub use terms::{draw, fees};

use crate::ui::{self, Html, ToHtml, Tone};

pub fn routes() -> Router {
    Router::new().route("/", get(home::show)).route("/concerts/{concert}", get(detail::show))
}

/// The style that gives a poster its colour. Neighbours differ.
pub fn hue(concert: ConcertId) -> String {
    const HUES: [u16; 7] = [320, 285, 185, 345, 225, 150, 255];
    format!("--hue:{}", HUES[concert.0.unsigned_abs() as usize % HUES.len()])
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Step {
    Line,
    Date,
    Seats,
    Pay,
}

/// The top of each page of a purchase: how far it has come, the concert, and the page's title.
pub fn step_heading(current: Step, concert: &str, title: &str, lang: Lang) -> Html {
    let steps = [
        (Step::Line, lang.pick("대기", "Line")),
        (Step::Date, lang.pick("날짜", "Date")),
        (Step::Seats, lang.pick("좌석", "Seats")),
        (Step::Pay, lang.pick("결제", "Pay")),
    ];
    let steps = steps.map(|(step, name)| view! { <li aria-current=(step == current).then_some("step")>{name}</li> });
    view! {
        <ol class="steps" aria-label=lang.pick("예매 단계", "Steps")>{steps}</ol>
        <div class="stack tight">
            <p class="eyebrow">{concert}</p>
            <h1>{title}</h1>
        </div>
    }
    .html()
}

fn status(concert: &ConcertRow, now: Instant, lang: Lang) -> Html {
    match concert {
        ConcertRow { open_date_count: 0, .. } => ui::badge(Tone::Plain, lang.pick("판매 종료", "Sale ended")),
        ConcertRow { seats_left: 0, .. } => ui::badge(Tone::Bad, lang.pick("매진", "Sold out")),
        _ if concert.opens_later(now) => ui::badge(Tone::Info, lang.pick("오픈 예정", "Opens soon")),
        _ => ui::badge(Tone::Good, lang.pick("예매 중", "On sale")),
    }
}

fn prices(concert: &ConcertRow, lang: Lang) -> String {
    ui::prices(concert.lowest_price.into_iter().chain(concert.highest_price), lang)
}
