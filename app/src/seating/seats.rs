//! The seat grid's page, and taking a hold from it.

use axum::extract::Path;
use leptos::prelude::*;
use usher_domain::seating::{BestAvailable, HoldForm};
use usher_domain::{Caller, Code, ConcertId, DateId, Fault, Lang, Refusal};
use usher_engine::Outcome;

use super::reminders;
use crate::concert::{Step, step_heading};
use crate::live::seat_map::{FREE, MINE, SeatMap, TAKEN};
use crate::live::seat_picker::{FITTING_ROW, SeatPicker, SectionAddress};
use crate::page::{Reply, Visit, redirect};
use crate::ui::{self, Form, Html, ToHtml, time};
use crate::{paths, queue, text};

/// The list of counts stops here, whatever a buyer may have.
const MOST_TOGETHER: u32 = 20;
/// A longer row gets the page's whole width.
const ROW_BESIDE_PANEL: u32 = 16;

type Address = Path<(ConcertId, DateId, u32)>;

pub async fn show(visit: Visit, Path((concert, date, section)): Address) -> Reply {
    let at = SectionAddress { concert, date, section };
    queue::or_line(concert, page(&visit, at, &Form::new(visit.lang), None).await)
}

/// Both of the page's forms come here: the ticked seats, or a count of best available.
pub async fn hold(visit: Visit, Path((concert, date, section)): Address, form: Form) -> Reply {
    let at = SectionAddress { concert, date, section };
    let held = match form.has("count") {
        true => hold_best(&visit, at, &form).await,
        false => hold_seats(&visit, at, ticked(&form).collect()).await,
    };
    match held {
        Ok(checkout) => redirect(checkout),
        Err(refusal) => queue::or_line(concert, page(&visit, at, &form, Some(&refusal)).await),
    }
}

fn ticked(form: &Form) -> impl Iterator<Item = u32> {
    form.all("seat").filter_map(|seat| seat.parse().ok())
}

/// Gives the path of the checkout.
pub async fn hold_seats(visit: &Visit, at: SectionAddress, seats: Vec<u32>) -> Outcome<String> {
    if seats.is_empty() {
        return Err(Fault::new("좌석을 하나 이상 선택해 주세요.", "Choose at least one seat.").at("seat"));
    }
    let seat_numbers = Some(seats.into_iter().map(i64::from).collect());
    take(visit, at, HoldForm { seat_numbers, ..HoldForm::default() }).await
}

async fn hold_best(visit: &Visit, at: SectionAddress, form: &Form) -> Outcome<String> {
    let best_available = Some(BestAvailable { count: form.number("count")?, section: Some(at.section.into()) });
    take(visit, at, HoldForm { best_available, ..HoldForm::default() }).await.map_err(|refusal| match refusal.code {
        Code::SeatTaken => refusal.because(
            "count",
            Fault::new(
                "이 구역에는 그만큼 나란히 빈 좌석이 없습니다.",
                "This section has no run of so many free seats.",
            ),
        ),
        _ => refusal,
    })
}

async fn take(visit: &Visit, at: SectionAddress, wish: HoldForm) -> Outcome<String> {
    let (caller, _) = queue::turn(visit, at.concert).await?;
    let order = visit.engine.hold(&caller, HoldForm { date_id: Some(at.date), ..wish }).await?.value;
    Ok(paths::reservation(order.reservation_id))
}

pub async fn seat_map(visit: &Visit, at: SectionAddress) -> Outcome<SeatMap> {
    map_for(visit, &queue::turn(visit, at.concert).await?.0, at).await
}

async fn map_for(visit: &Visit, caller: &Caller, at: SectionAddress) -> Outcome<SeatMap> {
    let seats = visit.engine.seats(caller, at.concert, at.date, at.section.into()).await?;
    let first = seats.first().ok_or(Code::ResourceNotFound)?;
    let letters = seats.iter().map(|seat| match (seat.available, seat.mine) {
        (true, _) => FREE,
        (_, true) => MINE,
        _ => TAKEN,
    });
    Ok(SeatMap {
        first: first.number.0,
        per_row: seats.partition_point(|seat| seat.row == 1) as u32,
        price: first.price.0,
        states: letters.map(char::from).collect(),
    })
}

async fn page(visit: &Visit, at: SectionAddress, form: &Form, refusal: Option<&Refusal>) -> Reply {
    let (lang, concert) = (visit.lang, visit.engine.concert(&visit.caller, at.concert).await?);
    let date = concert.dates.iter().find(|date| date.date_id == at.date).ok_or(Code::ResourceNotFound)?;
    let section = date.sections.iter().find(|section| section.section == at.section).ok_or(Code::ResourceNotFound)?;
    if !date.open {
        return redirect(paths::dates(at.concert));
    }
    let (caller, standing) = queue::turn(visit, at.concert).await?;
    let map = map_for(visit, &caller, at).await?;

    let when = time::long(date.starts_at, &time::zone(&concert.summary.zone_id)?, lang);
    let (context, back) = match date.sections.len() {
        1 => (when, ui::back(&paths::dates(at.concert), lang.pick("다른 날짜", "Other dates"))),
        _ => (
            format!("{when} · {}", section.name),
            ui::back(&paths::date(at.concert, at.date), lang.pick("다른 구역", "Other sections")),
        ),
    };
    let (title, limit) = (lang.pick("좌석 선택", "Choose seats"), concert.seats_per_buyer);
    let layout = if section.seats_per_row > ROW_BESIDE_PANEL { "stack loose" } else { "split" };
    // A phone shows no scroll bar, and its edge may fall between two seats.
    let extent = (section.seats_per_row > FITTING_ROW).then(|| {
        let along = section.seats_per_row;
        let hint = lang.pick(
            format!("한 열에 {along}석입니다. 옆으로 밀어서 보세요."),
            format!("Each row has {along} seats. Swipe sideways for the rest."),
        );
        view! { <p class="hint swipe">{hint}</p> }
    });
    let chosen = ticked(form).filter(|&number| map.state(number) == FREE).collect();
    let problem = refusal.map(|refusal| ui::explain(refusal, lang)).unwrap_or_default();

    visit.page(title).refused(refusal).render(view! {
        {step_heading(Step::Seats, &concert.summary.name, title, lang)}
        {reminders(visit, &standing, &concert)}
        <div class=layout>
            <div class="stack">
                <div class="row spread">
                    <strong>{context}</strong>
                    {legend(lang)}
                </div>
                {extent}
                <SeatPicker lang at map limit chosen problem />
            </div>
            <div class="stack loose">{best_available(form, limit.min(section.seats_per_row), lang)} {back}</div>
        </div>
    })
}

fn legend(lang: Lang) -> Html {
    let states = [
        ("seat free", lang.pick("선택 가능", "Available")),
        ("seat chosen", lang.pick("선택함", "Chosen")),
        ("seat taken", lang.pick("선택 불가", "Taken")),
        ("seat mine", lang.pick("내 좌석", "Yours")),
    ];
    let states = states.map(|(class, name)| view! { <li><span class=class><span></span></span>{name}</li> });
    view! { <ul class="legend" aria-hidden="true">{states}</ul> }.html()
}

fn best_available(form: &Form, most: u32, lang: Lang) -> Html {
    let counts = (1..=most.min(MOST_TOGETHER)).map(|count| (count, text::seats(count, lang)));
    view! {
        <form class="card stack" method="post">
            <div>
                <h2>{lang.pick("자동 배정", "Best available")}</h2>
                <p class="muted small">
                    {lang.pick("앞줄 가운데부터 나란한 좌석을 찾아 드립니다.", "Side by side, as near the front and centre as can be.")}
                </p>
            </div>
            {form.field("count", lang.pick("매수", "How many")).select(counts)}
            <button class="button">{lang.pick("가장 좋은 좌석 찾기", "Find the best seats")}</button>
        </form>
    }
    .html()
}
