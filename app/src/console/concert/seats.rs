//! A date's seats: what is taken, keeping seats off sale, and giving them away.

use std::collections::BTreeSet;
use std::fmt::Write;

use axum::extract::Path;
use leptos::prelude::*;
use usher_domain::concert::{DateRow, SectionRow};
use usher_domain::input::{self, Checks};
use usher_domain::seating::{GiftForm, SeatState, SeatsForm};
use usher_domain::{AccountId, Code, ConcertId, DateId, Fault, Lang, Refusal, SeatNumber};

use super::{Desk, ranges};
use crate::console::draft::once;
use crate::console::frame::WAS_CANCELED;
use crate::console::orders;
use crate::console::widgets::{all, card, fields, hint, no_default_button, post, row, titled};
use crate::page::{Reply, Visit, redirect, with_query};
use crate::text;
use crate::ui::action::{done, submit};
use crate::ui::{self, Form, Html, ToHtml};

const STATES: [(SeatState, &str, &str, &str); 3] = [
    (SeatState::Sold, "sold", "판매됨", "Sold"),
    (SeatState::Held, "held", "선점됨", "Held"),
    (SeatState::Blocked, "blocked", "판매 제외", "Blocked"),
];

pub async fn show(visit: Visit, Path((id, date)): Path<(ConcertId, DateId)>) -> Reply {
    let section: u32 = visit.asked("section").parse().unwrap_or(1);
    page(&Desk::open(&visit, id).await?, date, &Form::new(visit.lang).with("section", section)).await
}

pub async fn change(visit: Visit, Path((id, date)): Path<(ConcertId, DateId)>, form: Form) -> Reply {
    let desk = Desk::open(&visit, id).await?;
    match carry_out(&desk, desk.date(date)?, &form).await {
        Ok((path, "given")) => done(&path, "given"),
        // The next rows that are typed are most likely in the same section.
        Ok((path, what)) => redirect(with_query(&path, &[("done", what), ("section", form.text("section"))])),
        Err(refusal) if refusal.code == Code::SeatTaken => {
            let taken =
                Fault::new("이미 판매되었거나 선점된 좌석이 있습니다.", "Some of these seats are sold or held.");
            page(&desk, date, &form.refused(refusal.because("seats", taken))?).await
        }
        Err(refusal) => page(&desk, date, &form.refused(refusal)?).await,
    }
}

async fn carry_out(desk: &Desk<'_>, date: &DateRow, form: &Form) -> Result<(String, &'static str), Refusal> {
    let (engine, caller, id) = (&desk.visit.engine, &desk.visit.caller, date.date_id);
    let (seat_numbers, here) = (chosen(date, form)?, desk.path(&format!("/dates/{id}/seats")));
    match form.text("do") {
        "block" => engine.block_seats(caller, id, SeatsForm { seat_numbers }).await.map(|()| (here, "blocked")),
        "release" => {
            let taken = engine.taken_seats(caller, id).await?;
            let is_named = |number: SeatNumber| seat_numbers.binary_search(&i64::from(number.0)).is_ok();
            if !taken.iter().any(|&(number, state)| state == SeatState::Blocked && is_named(number)) {
                let fault = Fault::new("이 중에는 판매에서 제외한 좌석이 없습니다.", "None of these seats is blocked.");
                return Err(fault.at("seats"));
            }
            engine.release_seats(caller, id, SeatsForm { seat_numbers }).await.map(|()| (here, "released"))
        }
        "give" => {
            let gift = GiftForm { user_id: Some(guest(desk.visit, form.text("guest")).await?), seat_numbers };
            let receipt = engine.give_seats(&once(desk.visit, form)?, id, gift).await?;
            Ok((orders::path(receipt.reservation_id), "given"))
        }
        _ => Err(Code::InvalidRequest.into()),
    }
}

/// Rows of a section and seats along them, or with no section the numbers that run through the whole hall.
fn chosen(date: &DateRow, form: &Form) -> Result<Vec<i64>, Refusal> {
    let mut checks = Checks::default();
    let mut list = |name, most, needed: bool| {
        let numbers = ranges::read(form.text(name), most);
        checks.take(
            name,
            numbers.and_then(|numbers| if needed && numbers.is_empty() { Err(Fault::required()) } else { Ok(numbers) }),
        )
    };
    let numbers: BTreeSet<u32> = match date.sections.iter().find(|one| one.section.to_string() == form.text("section"))
    {
        Some(section) => {
            // A gift is hard to take back, so a forgotten field does not give away whole rows.
            let is_gift = form.text("do") == "give";
            let (rows, seats) = (list("rows", section.rows, true), list("seats", section.seats_per_row, is_gift));
            let along = || (1..=section.seats_per_row).filter(|seat| seats.is_empty() || seats.contains(seat));
            rows.iter().flat_map(|&row| along().map(move |seat| before_row(section, row) + seat)).collect()
        }
        None if form.text("section").is_empty() && form.text("rows").trim().is_empty() => {
            list("seats", date.seat_count, true)
        }
        None => {
            return Err(Fault::new("열을 쓰려면 구역을 골라 주세요.", "Choose the section that these rows are in.")
                .at("section"));
        }
    };
    checks.finish()?;
    Ok(numbers.into_iter().map(i64::from).collect())
}

/// The number before a row's first seat.
fn before_row(section: &SectionRow, row: u32) -> u32 {
    section.first_seat - 1 + (row - 1) * section.seats_per_row
}

/// Only a whole address or id will do: a gift must not go to whoever happens to match.
async fn guest(visit: &Visit, typed: &str) -> Result<AccountId, Refusal> {
    let typed = input::text(typed, input::NAME_CHARS).map_err(|fault| fault.at("guest"))?;
    let found = visit.engine.search_people(&visit.caller, &typed).await?;
    let address = input::email(&typed).ok();
    let by_email = found.iter().find(|person| address.is_some() && person.email == address);
    let person = by_email.or(found.iter().find(|person| person.external_id.as_ref() == Some(&typed)));
    let nobody = || {
        Fault::new(
            "이 주소의 계정이 없습니다. 먼저 가입해야 합니다.",
            "No account has this address. They must sign up first.",
        )
    };
    person.map(|person| person.user_id).ok_or_else(|| nobody().at("guest"))
}

async fn page(desk: &Desk<'_>, date: DateId, form: &Form) -> Reply {
    let taken = desk.visit.engine.taken_seats(&desk.visit.caller, date).await?;
    let (lang, date) = (desk.lang, desk.date(date)?);
    if date.canceled {
        return done(&desk.path("/dates"), WAS_CANCELED);
    }
    let maps = all(date.sections.iter().map(|section| map(section, &taken, lang)));
    let maps = view! { <div class="grid">{maps}</div> }.html();
    desk.page(
        "/dates",
        form,
        [card(&desk.when(date), [controls(date, form, lang)]), titled(lang.pick("구역", "Sections"), [maps])],
    )
}

fn controls(date: &DateRow, form: &Form, lang: Lang) -> Html {
    let sections = date.sections.iter().map(|section| (section.section.to_string(), section.name.to_string()));
    let whole = (String::new(), lang.pick("전체 (일련번호로 지정)", "Whole hall, by running number").to_owned());
    let seats = form.field("seats", lang.pick("좌석", "Seats"));
    let guest = form.field("guest", lang.pick("받을 사람의 이메일", "Guest's e-mail"));
    post([
        no_default_button(),
        form.key(),
        fields([
            form.field("section", lang.pick("구역", "Section")).select(sections.chain([whole])),
            form.field("rows", lang.pick("열", "Rows")).hint(lang.pick("예: 1-2, 5", "Such as 1-2, 5")).text(),
            seats
                .hint(lang.pick(
                    "예: 1-10, 15. 비우면 열 전체(초대권 제외)",
                    "Such as 1-10, 15. Blank: whole rows, except for a gift",
                ))
                .text(),
        ]),
        row([
            submit("block", lang.pick("판매에서 제외", "Block"), "primary"),
            submit("release", lang.pick("다시 판매", "Release"), ""),
        ]),
        guest.autocomplete("off").text(),
        row([submit("give", lang.pick("초대권으로 주기", "Give away"), "")]),
        hint(lang.pick(
            "빈 좌석과 판매에서 제외한 좌석을 무료로 줄 수 있습니다.",
            "Free and blocked seats can be given away, at no charge.",
        )),
    ])
}

/// A dashed line draws a whole run of seats, so the largest hall is still a small page.
fn map(section: &SectionRow, taken: &[(SeatNumber, SeatState)], lang: Lang) -> Html {
    let (width, rows) = (section.seats_per_row, 1..=section.rows);
    let in_row = |row: u32, wanted: SeatState| {
        let before = before_row(section, row);
        let from = &taken[taken.partition_point(|(number, _)| number.0 <= before)..];
        let seats = from.iter().map(move |&(number, state)| (number.0 - before, state));
        seats
            .take_while(move |&(seat, _)| seat <= width)
            .filter(move |&(_, state)| state == wanted)
            .map(|(seat, _)| seat)
    };
    let layer = |class: &'static str, runs_in: &dyn Fn(u32) -> Vec<(u32, u32)>| {
        let mut path = String::new();
        for (row, (first, last)) in rows.clone().flat_map(|row| runs_in(row).into_iter().map(move |run| (row, run))) {
            _ = write!(path, "M{}.1 {}.5h{}.8", first - 1, row - 1, last - first);
        }
        view! { <path class=class d=path></path> }.html()
    };
    let layers = STATES.map(|(state, class, ..)| layer(class, &|row| ranges::runs(in_row(row, state))));
    let legend = all(STATES.map(|(state, class, korean, english)| {
        let count: usize = rows.clone().map(|row| in_row(row, state).count()).sum();
        view! { <li class=class>{format!("{} {}", lang.pick(korean, english), text::grouped(count as i64))}</li> }
            .html()
    }));
    let blocked = all(rows.clone().filter_map(|row| {
        let seats = Some(ranges::write(in_row(row, SeatState::Blocked))).filter(|seats| !seats.is_empty())?;
        Some(hint(&lang.pick(format!("판매 제외: {row}열 {seats}번"), format!("Blocked in row {row}: {seats}"))))
    }));
    let numbers = ranges::write(section.first_seat..section.first_seat + section.seat_count);
    view! {
        <section class="card stack">
            <div>
                <h3>{&*section.name}</h3>
                {hint(&format!("{} · {} {numbers}", ui::won(section.price, lang), lang.pick("일련번호", "running numbers")))}
            </div>
            <svg class="plan" viewBox=format!("0 0 {width} {}", section.rows) aria-hidden="true">
                {layer("free", &|_| vec![(1, width)])}
                {all(layers)}
            </svg>
            <ul class="legend plain row small">{legend}</ul>
            <div>{blocked}</div>
        </section>
    }
    .html()
}
