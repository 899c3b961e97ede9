//! The seat grid: a form of checkboxes that stays fresh, and takes a hold without leaving the page.

use leptos::prelude::*;
use leptos::server_fn::codec::Json;
use leptos::web_sys::{Event, FormData, KeyboardEvent, SubmitEvent};
use serde::{Deserialize, Serialize};
use usher_domain::{ConcertId, DateId, Lang};

use super::alert;
use super::browser::{self, IN_BROWSER, Presence};
use super::call::{Answer, Unanswered, ask};
use super::seat_map::{FREE, MINE, SeatMap, TAKEN};
use crate::text;

/// Under a thumb, longer rows scroll sideways at full size; shorter ones are narrowed to fit a phone.
pub const FITTING_ROW: u32 = 11;

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct SectionAddress {
    pub concert: ConcertId,
    pub date: DateId,
    pub section: u32,
}

#[server(prefix = "/live", endpoint = "seats", input = Json)]
pub async fn read_seats(at: SectionAddress) -> Result<Answer<SeatMap>, Unanswered> {
    let visit = crate::page::Visit::of_call()?;
    Ok(crate::queue::answer(&visit, at.concert, crate::seating::seat_map(&visit, at).await))
}

/// Answers with the way to the checkout, or a refusal.
#[server(prefix = "/live", endpoint = "hold", input = Json)]
pub async fn hold_seats(at: SectionAddress, seats: Vec<u32>) -> Result<Answer<()>, Unanswered> {
    let visit = crate::page::Visit::of_call()?;
    Ok(match crate::seating::hold_seats(&visit, at, seats).await {
        Ok(checkout) => Answer::Go(checkout),
        Err(refusal) => crate::queue::answer(&visit, at.concert, Err(refusal)),
    })
}

struct Picker {
    lang: Lang,
    map: SeatMap,
    limit: u32,
    chosen: Vec<u32>,
    /// Chosen seats that others have taken since the last choice.
    lost: Vec<u32>,
    /// The one seat that Tab stops at, once the arrow keys work.
    cursor: Option<u32>,
    problem: String,
}

impl Picker {
    fn toggle(&mut self, number: u32) {
        self.cursor = Some(number);
        self.problem.clear();
        self.lost.clear();
        if self.chosen.contains(&number) {
            self.chosen.retain(|&chosen| chosen != number);
        } else if self.map.state(number) != FREE {
            self.problem = self.lang.pick("선택할 수 없는 좌석입니다.", "That seat is not free.").to_owned();
        } else if self.chosen.len() as u32 >= self.limit {
            let (before, after) =
                self.lang.pick(("한 회차에 ", "까지 예매할 수 있습니다."), ("You can have up to ", " for one date."));
            self.problem = [before, &text::seats(self.limit, self.lang), after].concat();
        } else {
            self.chosen.push(number);
        }
    }

    fn refresh(&mut self, map: SeatMap) {
        let lost_before = self.lost.len();
        self.lost.extend(self.chosen.iter().filter(|&&number| map.state(number) == TAKEN));
        if self.lost.len() > lost_before {
            self.problem = self.names(self.lost.iter())
                + self.lang.pick(
                    ": 방금 다른 분이 선택했습니다. 다른 좌석을 골라 주세요.",
                    ": just taken by someone else. Choose another.",
                );
        }
        self.chosen.retain(|&number| map.state(number) != TAKEN);
        self.map = map;
    }

    fn names<'a>(&self, numbers: impl Iterator<Item = &'a u32>) -> String {
        let unbroken =
            |name: String| name.chars().map(|letter| if letter == ' ' { '\u{A0}' } else { letter }).collect();
        numbers.map(|&number| unbroken(self.map.name(number, self.lang))).collect::<Vec<String>>().join(" · ")
    }
}

/// `chosen` and `problem` carry a refused form back to a browser without JavaScript.
#[island]
pub fn SeatPicker(
    lang: Lang,
    at: SectionAddress,
    map: SeatMap,
    limit: u32,
    chosen: Vec<u32>,
    problem: String,
) -> impl IntoView {
    let long_rows = map.per_row > FITTING_ROW;
    let columns = format!("--columns:{}", map.per_row);
    let picker = RwSignal::new(Picker { lang, map, limit, chosen, lost: Vec::new(), cursor: None, problem });
    if IN_BROWSER {
        wake(picker, at, lang);
    }

    let toggle = move |event: Event| {
        if let Ok(number) = event_target_value(&event).parse() {
            picker.update(|picker| picker.toggle(number));
        }
    };
    let step = move |event: KeyboardEvent| {
        let from = event_target_value(&event).parse().ok();
        if let Some(number) = from.and_then(|from| picker.with_untracked(|picker| picker.map.step(from, &event.key())))
        {
            event.prevent_default();
            picker.update(|picker| picker.cursor = Some(number));
            browser::spawn(async move { browser::focus(&seat_id(number)).await });
        }
    };
    let submit = move |event: SubmitEvent| {
        event.prevent_default();
        browser::spawn(async move {
            let seats = picker.with_untracked(|picker| picker.chosen.clone());
            browser::busy(true);
            if let Err(problem) = ask(hold_seats(at, seats), lang).await {
                browser::busy(false);
                picker.update(|picker| picker.problem = problem);
                refresh(picker, at, lang).await;
            }
        });
    };

    view! {
        <form id="seats" class="stack" method="post" on:submit=submit>
            <div class=if long_rows { "card stack hall long-rows" } else { "card stack hall" } style=columns>
                <p class="stage">{lang.pick("무대", "STAGE")}</p>
                <div id="hall" class="hall-scroll" role="group" aria-label=lang.pick("좌석", "Seats")>
                    <div class="seat-rows" on:change=toggle on:keydown=step>{move || picker.with(rows)}</div>
                </div>
            </div>
            {move || picker.with(selection)}
        </form>
    }
}

fn wake(picker: RwSignal<Picker>, at: SectionAddress, lang: Lang) {
    // Seats ticked before the WASM came must be read before waking sets each box.
    let ticked = browser::element("seats").and_then(|form| FormData::new_with_form(&form).ok());
    let ticked = ticked.iter().flat_map(|form| form.get_all("seat")).filter_map(|seat| seat.as_string()?.parse().ok());
    let ticked: Vec<u32> = ticked.collect();
    browser::spawn(async move {
        picker.update(|picker| {
            picker.cursor = Some(ticked.first().copied().unwrap_or(picker.map.first));
            picker.chosen = ticked;
        });
        if let Some(hall) = browser::element::<leptos::web_sys::Element>("hall").filter(|hall| hall.scroll_left() == 0)
        {
            hall.set_scroll_left((hall.scroll_width() - hall.client_width()) / 2);
        }
        let presence = Presence::watch();
        loop {
            presence.next_refresh().await;
            refresh(picker, at, lang).await;
        }
    });
}

async fn refresh(picker: RwSignal<Picker>, at: SectionAddress, lang: Lang) {
    if let Ok(map) = ask(read_seats(at), lang).await {
        picker.update(|picker| picker.refresh(map));
    }
}

fn seat_id(number: u32) -> String {
    format!("seat-{number}")
}

/// Leptos patches the same elements on each change, so the focus stays where it is.
fn rows(picker: &Picker) -> impl IntoView + use<> {
    let SeatMap { first, per_row, price, .. } = picker.map;
    let price = text::price(price, picker.lang);
    let row = |row: u32| {
        let seats = (1..=per_row).map(|place| seat(picker, first + row * per_row + place - 1, place, &price));
        view! {
            <div class="seat-row">
                <span class="row-name" aria-hidden="true">{(row + 1).to_string()}</span>
                {seats.collect_view()}
            </div>
        }
    };
    (0..picker.map.count() / per_row).map(row).collect_view()
}

fn seat(picker: &Picker, number: u32, place: u32, price: &str) -> impl IntoView + use<> {
    let (lang, state, chosen) = (picker.lang, picker.map.state(number), picker.chosen.contains(&number));
    let (class, said) = match state {
        FREE => ("seat free", lang.pick("선택 가능", "available")),
        MINE => ("seat mine", lang.pick("내 좌석", "yours")),
        _ => ("seat taken", lang.pick("선택 불가", "taken")),
    };
    // With arrow keys a taken seat can be reached and heard; without them it would only be in the way.
    view! {
        <label class=class>
            <input
                type="checkbox"
                name="seat"
                id=seat_id(number)
                value=number.to_string()
                aria-label=[&picker.map.name(number, lang), price, said].join(", ")
                aria-disabled=(state != FREE).then_some("true")
                disabled=state != FREE && picker.cursor.is_none()
                tabindex=picker.cursor.is_some_and(|cursor| cursor != number).then_some("-1")
                checked=chosen
                prop:checked=chosen
            />
            <span aria-hidden="true">{place.to_string()}</span>
        </label>
    }
}

fn selection(picker: &Picker) -> impl IntoView + use<> {
    let (lang, count) = (picker.lang, picker.chosen.len() as u32);
    let (total, names) = match count {
        0 => (
            lang.pick("좌석을 선택하세요", "Choose your seats").to_owned(),
            text::price(picker.map.price, lang)
                + if picker.map.price > 0 { lang.pick(" / 1석", " a seat") } else { "" },
        ),
        _ => {
            let amount = text::price(picker.map.price * i64::from(count), lang);
            ([text::seats(count, lang), amount].join(" · "), picker.names(picker.chosen.iter()))
        }
    };
    view! {
        <div class="card stack selection">
            {alert(picker.problem.clone())}
            <div class="row">
                <div class="grow" role="status">
                    <strong>{total}</strong>
                    <p class="muted small">{names}</p>
                </div>
                <button class="button primary">{lang.pick("선택 완료", "Hold seats")}</button>
            </div>
        </div>
    }
}
