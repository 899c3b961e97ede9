//! A concert's dates: adding, correcting, moving and cancelling them.

use axum::extract::Path;
use usher_domain::concert::{Basis, DateForm, DateRow, Section, SectionRow};
use usher_domain::input::Checks;
use usher_domain::seating::SeatState;
use usher_domain::{ConcertId, DateId, Fault, Lang, Refusal};

use super::Desk;
use super::rows::{self, SECTION_LIST};
use crate::console::correction::{Stored, changed, post_remembering};
use crate::console::draft::{local_time, once, with_misread};
use crate::console::frame::WAS_CANCELED;
use crate::console::widgets::{all, button, card, exports, fields, hint, over, row, table, text, who_is_told};
use crate::page::{Reply, Visit};
use crate::text::grouped;
use crate::ui::action::{act, confirm, done, submit};
use crate::ui::{self, Form, Html, Tone};

pub async fn list(visit: Visit, Path(id): Path<ConcertId>) -> Reply {
    let (desk, lang) = (Desk::open(&visit, id).await?, visit.lang);
    let rows = desk.concert.dates.iter().map(|date| {
        let path = edit_path(&desk, date.date_id);
        let buttons = [
            button(&path, lang.pick("수정", "Edit"), "compact"),
            button(&format!("{path}/seats"), lang.pick("좌석", "Seats"), "compact"),
        ];
        let free = format!("{} / {}", grouped(date.available_seat_count), grouped(date.seat_count));
        let buttons = row(buttons.into_iter().filter(|_| !date.canceled));
        // Saving a date leads to this list, so a mistyped price shows at once.
        let about = crate::seating::venue_and_prices(date, lang);
        [over(text(desk.when(date)), &about), text(free), state(date, lang), buttons]
    });
    let headings = lang.pick(["회차", "빈 좌석", "상태", ""], ["Date", "Free seats", "State", ""]);
    let content = [
        desk.warnings(),
        table(headings, rows, ""),
        row([button(&desk.path("/dates/new"), lang.pick("회차 추가", "Add a date"), "primary")]),
        card(lang.pick("관객 명단", "Attendees"), [exports(&desk.path("/attendees"), lang)]),
    ];
    desk.page("/dates", &Form::new(lang), content)
}

fn edit_path(desk: &Desk, date: DateId) -> String {
    desk.path(&format!("/dates/{date}"))
}

fn state(date: &DateRow, lang: Lang) -> Html {
    let (tone, korean, english) = match date {
        DateRow { canceled: true, .. } => (Tone::Bad, "취소됨", "Cancelled"),
        DateRow { open: false, .. } => (Tone::Plain, "시작됨", "Begun"),
        DateRow { sold_out: true, .. } => (Tone::Info, "매진", "Sold out"),
        _ => (Tone::Good, "예정", "Coming"),
    };
    ui::badge(tone, lang.pick(korean, english))
}

/// Starts from the last date's venue and sections.
pub async fn new(visit: Visit, Path(id): Path<ConcertId>) -> Reply {
    let desk = Desk::open(&visit, id).await?;
    let like = |last: &DateRow| {
        Form::new(desk.lang).with("venue", &last.venue).and(SECTION_LIST.fields(&rows::of_sections(&last.sections)))
    };
    new_page(&desk, &desk.concert.dates.last().map_or(Form::new(desk.lang), like))
}

pub async fn add(visit: Visit, Path(id): Path<ConcertId>, form: Form) -> Reply {
    let (desk, form) = (Desk::open(&visit, id).await?, rows::tidy(&form, visit.lang)?);
    if rows::wants_more(&form) {
        return new_page(&desk, &form);
    }
    let mut checks = Checks::default();
    match visit.engine.add_date(&once(&visit, &form)?, id, read(&form, &mut checks)).await {
        Ok(_) => done(&desk.path("/dates"), "saved"),
        Err(refusal) => new_page(&desk, &form.refused(with_misread(refusal, checks))?),
    }
}

fn new_page(desk: &Desk, form: &Form) -> Reply {
    desk.page("/dates", form, [date_form(desk, desk.lang.pick("새 회차", "New date"), form, None)])
}

pub async fn edit(visit: Visit, Path((id, date)): Path<(ConcertId, DateId)>) -> Reply {
    let desk = Desk::open(&visit, id).await?;
    edit_page(&desk, date, &stored(&desk, desk.date(date)?).open(&visit)).await
}

pub async fn save(visit: Visit, Path((id, date)): Path<(ConcertId, DateId)>, form: Form) -> Reply {
    let (desk, form) = (Desk::open(&visit, id).await?, rows::tidy(&form, visit.lang)?);
    let current = desk.date(date)?;
    if form.text("do") == "cancel" {
        visit.engine.cancel_date(&visit.caller, date).await?;
        return done(&desk.path("/dates"), "date-canceled");
    }
    let merged = stored(&desk, current).merge(&form, desk.lang);
    if let Err(clash) = merged.check() {
        return edit_page(&desk, date, &merged.form.refused(clash)?).await;
    }
    if rows::wants_more(&form) {
        return edit_page(&desk, date, &merged.form).await;
    }
    let mut checks = Checks::default();
    match correct(&desk, date, read_changes(&merged.form, current, &mut checks), form.has("move")).await {
        Ok(()) => merged.saved(&edit_path(&desk, date), &desk.path("/dates")),
        Err(refusal) => edit_page(&desk, date, &merged.form.refused(with_misread(refusal, checks))?).await,
    }
}

async fn correct(desk: &Desk<'_>, date: DateId, changes: DateForm, may_move: bool) -> Result<(), Refusal> {
    if changes.starts_at.is_some() && !may_move && sold(desk, date).await? > 0 {
        let fault = Fault::new(
            "아직 저장하지 않았습니다. 이미 판매된 티켓이 있습니다. 티켓은 유지되고, 구매자는 전액 환불받을 수 있게 됩니다. 12시간 넘게 미루면 이미 입장한 티켓도 다시 쓸 수 있습니다.",
            "Not saved yet. Tickets are sold for this date. They stay valid, and their owners may then refund them in full. If it is put off by over 12 hours, those already let in are good again.",
        );
        return Err(fault.at("move"));
    }
    desk.visit.engine.edit_date(&desk.visit.caller, date, changes).await
}

async fn edit_page(desk: &Desk<'_>, date: DateId, form: &Form) -> Reply {
    if desk.date(date)?.canceled {
        return done(&desk.path("/dates"), WAS_CANCELED);
    }
    let (lang, sold) = (desk.lang, grouped(sold(desk, date).await?));
    let consequence = lang.pick(
        format!("판매가 끝나고, 판매된 티켓 {sold}장이 모두 결제한 카드나 지갑으로 환불됩니다. 되돌릴 수 없습니다."),
        format!(
            "The sale ends and every ticket ({sold} sold) is refunded to the card or wallet that paid for it. This cannot be undone."
        ),
    );
    let button = act("cancel", &[], lang.pick("취소하고 모두 환불", "Cancel it and refund everyone"), "danger");
    let consequence = format!("{consequence} {}", who_is_told(desk.visit));
    let choices = all([hint(lang.pick("관객 명단", "Attendees")), exports(&desk.path("/attendees"), lang), button]);
    let cancel = confirm(lang.pick("이 회차 취소", "Cancel this date"), &consequence, choices);
    desk.page("/dates", form, [date_form(desk, &desk.when(desk.date(date)?), form, Some(date)), cancel])
}

async fn sold(desk: &Desk<'_>, date: DateId) -> Result<u32, Refusal> {
    let taken = desk.visit.engine.taken_seats(&desk.visit.caller, date).await?;
    Ok(taken.iter().map(|&(_, state)| u32::from(state == SeatState::Sold)).sum())
}

fn stored(desk: &Desk, date: &DateRow) -> Stored {
    let values = [("startsAt", local_time(date.starts_at.into(), &desk.zone)), ("venue", date.venue.to_string())];
    Stored::new(values).with_list(SECTION_LIST, rows::of_sections(&date.sections))
}

fn place(form: &Form) -> DateForm {
    DateForm { starts_at: changed(form, "startsAt"), venue: changed(form, "venue"), ..DateForm::default() }
}

fn read(form: &Form, checks: &mut Checks) -> DateForm {
    DateForm { sections: Some(rows::read_sections(form, checks)), ..place(form) }
}

/// `form` has been merged with `date`.
fn read_changes(form: &Form, date: &DateRow, checks: &mut Checks) -> DateForm {
    if !SECTION_LIST.is_changed(form) {
        return place(form);
    }
    let section = |&SectionRow { ref name, rows, seats_per_row, price, .. }: &SectionRow| Section {
        name: name.clone(),
        rows,
        seats_per_row,
        price,
    };
    let basis =
        Basis { sections: date.sections.iter().map(section).collect(), removes: SECTION_LIST.has_removed(form) };
    DateForm { basis: Some(basis), ..read(form, checks) }
}

/// `date` is the one that it corrects, unless it adds one.
fn date_form(desk: &Desk, title: &str, form: &Form, date: Option<DateId>) -> Html {
    let lang = desk.lang;
    let place = fields([
        form.field("startsAt", lang.pick("시작", "Start")).hint(desk.zone.name()).required().input("datetime-local"),
        form.field("venue", lang.pick("장소", "Venue")).required().text(),
    ]);
    let moving = form.has("move") || form.refusal().is_some_and(|refusal| refusal.fault("move").is_some());
    let agree = moving.then(|| form.field("move", lang.pick("네, 일정을 옮깁니다", "Yes, move this date")).checkbox());
    // A section that was emptied is no longer on the page to be put back.
    let discard = lang.pick("고친 내용 버리기", "Discard my changes");
    let start_again = form.refusal().and(date).map(|date| button(&edit_path(desk, date), discard, "quiet"));
    post_remembering(
        form,
        [
            rows::default_button(),
            form.key(),
            card(title, [place, all(date.map(|_| hint(who_is_told(desk.visit)))), all(agree)]),
            card(lang.pick("좌석과 가격", "Seats and prices"), [rows::sections(form, lang)]),
            row([submit("save", lang.pick("저장", "Save"), "primary"), all(start_again)]),
        ],
    )
}
