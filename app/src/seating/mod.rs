//! Choosing a date, a section and seats, for a buyer whose turn it is.

mod dates;
mod seats;

use axum::Router;
use axum::routing::get;
use leptos::prelude::*;
use usher_domain::concert::DateRow;
use usher_domain::{Lang, ReservationId};

pub use dates::choices;
pub use seats::{hold_seats, seat_map};

use crate::paths;
use crate::ui::{self, Html, ToHtml};

pub fn routes() -> Router {
    Router::new()
        .route("/concerts/{concert}/dates", get(dates::pick_date))
        .route("/concerts/{concert}/dates/{date}", get(dates::pick_section))
        .route("/concerts/{concert}/dates/{date}/sections/{section}", get(seats::show).post(seats::hold))
}

/// `Lantern Hall · ₩50,000–₩99,000`.
pub fn venue_and_prices(date: &DateRow, lang: Lang) -> String {
    format!("{} · {}", date.venue, ui::prices(date.sections.iter().map(|section| section.price), lang))
}

/// For someone who has left the checkout. `concert` is named where the page is not about it.
pub fn open_hold(hold: ReservationId, concert: Option<&str>, lang: Lang) -> Html {
    view! {
        <p class=if concert.is_some() { "notice warn" } else { "notice warn pinned" }>
            {concert.map(|name| format!("{name}: "))}
            {lang.pick("결제를 기다리는 좌석이 있습니다. ", "You are holding seats. ")}
            <a href=paths::reservation(hold)>{lang.pick("결제하러 가기", "Go to the checkout")}</a>
        </p>
    }
    .html()
}
