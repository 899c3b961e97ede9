//! Choosing a date, a section and seats, for a buyer whose turn it is.

mod dates;
mod seats;

use axum::Router;
use axum::routing::get;
use leptos::prelude::*;
use usher_domain::concert::{ConcertDetail, DateRow};
use usher_domain::queue::Standing;
use usher_domain::{Lang, ReservationId};

pub use dates::choices;
pub use seats::{hold_seats, seat_map};

use crate::live::clock::{Countdown, Deadline};
use crate::page::Visit;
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

/// What stands above each step of a turn: a hold that awaits payment, and the turn's end once it is near enough to cut
/// a hold short.
fn reminders(visit: &Visit, standing: &Standing, concert: &ConcertDetail) -> Html {
    let lang = visit.lang;
    let is_near = |deadline: &Deadline| deadline.seconds_left() < concert.hold_seconds * 2;
    let end = Deadline::ahead(standing.expires_at, visit.engine.now()).filter(is_near).map(|deadline| {
        let label = lang.pick("내 차례가 끝나기까지", "Your turn ends in").to_owned();
        view! { <Countdown lang deadline label /> }
    });
    view! { {standing.reservation_id.map(|hold| open_hold(hold, None, lang))} {end} }.html()
}
