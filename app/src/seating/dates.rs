//! The date picker, and a date's overview of sections.

use axum::extract::Path;
use leptos::prelude::*;
use usher_domain::concert::{ConcertDetail, DateRow, SectionRow};
use usher_domain::{Caller, Code, ConcertId, DateId};
use usher_engine::Outcome;

use super::{reminders, venue_and_prices};
use crate::concert::{Step, step_heading};
use crate::live::choices::{Choice, Choices};
use crate::page::{Reply, Visit};
use crate::ui::{self, time};
use crate::{paths, queue};

/// More sections than this are set side by side.
const SECTIONS_IN_A_LIST: usize = 5;

pub async fn pick_date(visit: Visit, Path(concert): Path<ConcertId>) -> Reply {
    queue::or_line(concert, page(&visit, concert, None).await)
}

pub async fn pick_section(visit: Visit, Path((concert, date)): Path<(ConcertId, DateId)>) -> Reply {
    queue::or_line(concert, page(&visit, concert, Some(date)).await)
}

/// The dates on sale or, given a date, its sections.
pub async fn choices(visit: &Visit, concert: ConcertId, date: Option<DateId>) -> Outcome<Vec<Choice>> {
    let (caller, _) = queue::turn(visit, concert).await?;
    choices_in(visit, &caller, &visit.engine.concert(&caller, concert).await?, date).await
}

async fn choices_in(
    visit: &Visit,
    caller: &Caller,
    concert: &ConcertDetail,
    date: Option<DateId>,
) -> Outcome<Vec<Choice>> {
    let (lang, id, zone) = (visit.lang, concert.summary.concert_id, time::zone(&concert.summary.zone_id)?);
    let dates = visit.engine.dates(caller, id).await?;
    let of_date = |date: &DateRow| Choice {
        path: if date.sections.len() == 1 {
            paths::section(id, date.date_id, 1)
        } else {
            paths::date(id, date.date_id)
        },
        title: time::long(date.starts_at, &zone, lang),
        detail: venue_and_prices(date, lang),
        seats_left: date.available_seat_count,
    };
    let Some(date) = date else { return Ok(dates.iter().map(|date| of_date(&date.row())).collect()) };
    let of_section = |section: &SectionRow| Choice {
        path: paths::section(id, date, section.section),
        title: section.name.to_string(),
        detail: format!("{} · {}", ui::price(section.price, lang), crate::text::seats(section.seat_count, lang)),
        seats_left: section.available_seat_count,
    };
    let sections = dates.iter().filter(|state| state.id() == date).flat_map(|state| state.row().sections);
    Ok(sections.map(|section| of_section(&section)).collect())
}

async fn page(visit: &Visit, id: ConcertId, date: Option<DateId>) -> Reply {
    let (lang, concert) = (visit.lang, visit.engine.concert(&visit.caller, id).await?);
    let (caller, standing) = queue::turn(visit, id).await?;
    let choices = choices_in(visit, &caller, &concert, date).await?;
    let name = &*concert.summary.name;
    let (step, title, context, way_out) = match date {
        None => (Step::Date, lang.pick("날짜 선택", "Choose a date"), name.to_owned(), queue::leave_form(id, lang)),
        Some(date) => {
            let date = concert.dates.iter().find(|row| row.date_id == date).ok_or(Code::ResourceNotFound)?;
            let when = time::long(date.starts_at, &time::zone(&concert.summary.zone_id)?, lang);
            let back = ui::back(&paths::dates(id), lang.pick("다른 날짜", "Other dates"));
            (Step::Seats, lang.pick("구역 선택", "Choose a section"), format!("{name} · {when}"), back)
        }
    };
    let layout = (date.is_some() && choices.len() > SECTIONS_IN_A_LIST).then_some("tiles");
    visit.page(title).narrow().render(view! {
        {step_heading(step, &context, title, lang)}
        {reminders(visit, &standing, &concert)}
        <div class=layout><Choices lang concert=id date choices /></div>
        {way_out}
    })
}
