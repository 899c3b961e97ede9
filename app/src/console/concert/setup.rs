//! Creating a concert as a draft, and correcting it.

use axum::extract::Path;
use usher_domain::concert::{ConcertForm, DateForm};
use usher_domain::input::Checks;
use usher_domain::{ConcertId, Refusal};

use super::rows::{self, DATES, SECTIONS};
use super::warnings::no_way_to_pay;
use super::{Desk, settings};
use crate::console::correction::post_remembering;
use crate::console::draft::{cell, in_list, once, rows_in, with_misread};
use crate::console::frame::frame;
use crate::console::widgets::{all, card, heading, hint, post, row};
use crate::page::{Reply, Visit};
use crate::ui::Form;
use crate::ui::action::{done, submit};

pub async fn new(visit: Visit) -> Reply {
    let section = [("name", "A"), ("rows", "5"), ("seatsPerRow", "10")];
    let form = settings::defaults(visit.engine.zone(), visit.lang);
    new_page(&visit, &section.into_iter().fold(form, |form, (field, value)| form.with(cell(SECTIONS, 0, field), value)))
}

pub async fn create(visit: Visit, form: Form) -> Reply {
    visit.caller.organiser()?;
    let form = rows::tidy(&form, visit.lang)?;
    if rows::wants_more(&form) {
        return new_page(&visit, &form);
    }
    let mut checks = Checks::default();
    match visit.engine.create_concert(&once(&visit, &form)?, read_new(&form, &mut checks)).await {
        Ok(concert) => done(&format!("/admin/concerts/{}", concert.concert_id), "drafted"),
        Err(refusal) => new_page(&visit, &form.refused(with_misread(at_shared_fields(refusal), checks))?),
    }
}

/// Every date gets the one venue and its sections. They can differ afterwards.
fn read_new(form: &Form, checks: &mut Checks) -> ConcertForm {
    let sections = rows::read_sections(form, checks);
    let date = |index| DateForm {
        starts_at: Some(form.text(&cell(DATES, index, "startsAt")).to_owned()),
        venue: Some(form.text("venue").to_owned()),
        sections: Some(sections.clone()),
        ..DateForm::default()
    };
    let dates = (0..rows_in(form, DATES).max(1)).map(date).collect();
    ConcertForm { published: Some(false), dates: Some(dates), ..settings::read(form, checks) }
}

/// The engine faults each date's venue and sections; the page has them once.
fn at_shared_fields(refusal: Refusal) -> Refusal {
    let shared = |(name, fault): &(String, _)| match in_list(name, DATES) {
        Some((_, "startsAt")) | None => Some((name.clone(), Clone::clone(fault))),
        Some((index, field)) => (index == 0).then(|| (field.to_owned(), Clone::clone(fault))),
    };
    Refusal { faults: refusal.faults.iter().filter_map(shared).collect(), ..refusal }
}

fn new_page(visit: &Visit, form: &Form) -> Reply {
    visit.caller.organiser()?;
    let lang = visit.lang;
    let title = lang.pick("새 공연", "New concert");
    let venue = form.field("venue", lang.pick("장소", "Venue")).required().text();
    let fields = post([
        rows::default_button(),
        form.key(),
        settings::about(form, lang),
        card(lang.pick("장소와 일시", "Where and when"), [venue, rows::starts(form, lang)]),
        card(lang.pick("좌석과 가격", "Seats and prices"), [rows::sections(form, lang)]),
        settings::rules(form, lang),
        row([
            submit("save", lang.pick("초안으로 저장", "Save as a draft"), "primary"),
            hint(lang.pick("공개하기 전에는 구매자에게 보이지 않습니다.", "Buyers see nothing until you publish it.")),
        ]),
    ]);
    frame(visit, title, form, all([heading(title, None), all(no_way_to_pay(visit)), fields]))
}

pub async fn edit(visit: Visit, Path(id): Path<ConcertId>) -> Reply {
    let desk = Desk::open(&visit, id).await?;
    edit_page(&desk, &settings::stored(&desk.concert, &desk.zone).open(&visit))
}

pub async fn save(visit: Visit, Path(id): Path<ConcertId>, form: Form) -> Reply {
    let (desk, form) = (Desk::open(&visit, id).await?, rows::tidy(&form, visit.lang)?);
    let merged = settings::stored(&desk.concert, &desk.zone).merge(&form, desk.lang);
    if let Err(clash) = merged.check() {
        return edit_page(&desk, &merged.form.refused(clash)?);
    }
    if rows::wants_more(&form) {
        return edit_page(&desk, &merged.form);
    }
    let (mut checks, here) = (Checks::default(), desk.path("/settings"));
    match visit.engine.edit_concert(&visit.caller, id, settings::read(&merged.form, &mut checks)).await {
        Ok(()) => merged.saved(&here, &here),
        Err(refusal) => edit_page(&desk, &merged.form.refused(with_misread(refusal, checks))?),
    }
}

fn edit_page(desk: &Desk, form: &Form) -> Reply {
    let fields = post_remembering(
        form,
        [
            rows::default_button(),
            settings::about(form, desk.lang),
            settings::rules(form, desk.lang),
            row([submit("save", desk.lang.pick("저장", "Save"), "primary")]),
        ],
    );
    desk.page("/settings", form, [desk.warnings(), fields])
}
