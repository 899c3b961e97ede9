//! The date picker and the section overview: links that say how many seats are left behind them.

use leptos::prelude::*;
use leptos::server_fn::codec::Json;
use serde::{Deserialize, Serialize};
use usher_domain::{ConcertId, DateId, Lang};

use super::browser::{self, Presence};
use super::call::{Answer, Unanswered, ask};
use crate::text;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Choice {
    pub path: String,
    pub title: String,
    pub detail: String,
    pub seats_left: u32,
}

/// A concert's dates or, given a date, its sections.
#[server(prefix = "/live", endpoint = "choices", input = Json)]
pub async fn list_choices(concert: ConcertId, date: Option<DateId>) -> Result<Answer<Vec<Choice>>, Unanswered> {
    let visit = crate::page::Visit::of_call()?;
    Ok(crate::queue::answer(&visit, concert, crate::seating::choices(&visit, concert, date).await))
}

#[island]
pub fn Choices(lang: Lang, concert: ConcertId, date: Option<DateId>, choices: Vec<Choice>) -> impl IntoView {
    let choices = RwSignal::new(choices);
    browser::spawn(async move {
        let presence = Presence::watch();
        loop {
            presence.next_refresh().await;
            if let Ok(fresh) = ask(list_choices(concert, date), lang).await {
                choices.set(fresh);
            }
        }
    });
    move || {
        let choices = choices.get();
        let none = lang.pick("예매할 수 있는 좌석이 없습니다.", "No seats are on sale.");
        view! {
            <p class="empty" hidden=!choices.is_empty()>{none}</p>
            <div class="stack choices">{choices.into_iter().map(|choice| link(choice, lang)).collect_view()}</div>
        }
    }
}

fn link(choice: Choice, lang: Lang) -> impl IntoView {
    let badge = match choice.seats_left {
        0 => "badge",
        1..=10 => "badge warn",
        _ => "badge good",
    };
    view! {
        <a class="card choice" href=choice.path>
            <div class="stack tight">
                <h2>{choice.title}</h2>
                <p class="muted small">{choice.detail}</p>
            </div>
            <span class=badge>{text::seats_left(choice.seats_left, lang)}</span>
        </a>
    }
}
