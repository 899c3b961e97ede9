//! Lectures in the console: the list, and creating, correcting and calling off.

mod applicants;
mod import;
mod roster;

use axum::Router;
use axum::extract::{DefaultBodyLimit, Path};
use axum::routing::get;
use leptos::prelude::*;
use usher_domain::input::Checks;
use usher_domain::lecture::{LectureDetail, LectureForm};
use usher_domain::{LectureId, Refusal};

use super::correction::{Stored, changed, changed_number, post_remembering};
use super::draft::{local_time, once, with_misread};
use super::frame::frame;
use super::widgets::{all, button, fields, heading, hint, link, paging, row, table, text, who_is_told};
use crate::lecture::{places, when};
use crate::page::{Reply, Visit};
use crate::text::grouped;
use crate::ui::action::{act, confirm, done, submit};
use crate::ui::{self, Form, Html, ToHtml};

pub fn routes() -> Router {
    // The server bounds this path's body by the limit on uploads.
    let upload = get(import::show).post(import::upload).layer(DefaultBodyLimit::disable());
    Router::new()
        .route("/admin/lectures", get(list))
        .route("/admin/lectures/new", get(new).post(create))
        .route("/admin/lectures/{id}", get(applicants::show).post(applicants::change))
        .route("/admin/lectures/{id}/edit", get(edit).post(save))
        .route("/admin/roster", get(roster::show).post(roster::change))
        .route("/admin/roster/import", upload)
}

fn path(id: LectureId) -> String {
    format!("/admin/lectures/{id}")
}

async fn list(visit: Visit) -> Reply {
    let (lang, lectures) = (visit.lang, visit.engine.lectures(&visit.caller, paging(&visit))?);
    let rows = lectures.contents.iter().map(|lecture| {
        let taken = format!("{} / {}", grouped(lecture.taken), grouped(lecture.capacity));
        [link(&path(lecture.id), &lecture.name), text(when(&visit, lecture)), text(taken), places(&visit, lecture)]
    });
    let title = lang.pick("강연", "Lectures");
    let headings = lang.pick(["강연", "시작", "신청", "상태"], ["Lecture", "Start", "Signed up", "State"]);
    let content = [
        heading(title, [button("/admin/lectures/new", lang.pick("새 강연", "New lecture"), "primary")]),
        table(headings, rows, lang.pick("아직 강연이 없습니다.", "No lectures yet.")),
        all(ui::pager(&visit, &lectures)),
    ];
    frame(&visit, title, &Form::new(lang), all(content))
}

async fn new(visit: Visit) -> Reply {
    new_page(&visit, &Form::new(visit.lang))
}

async fn create(visit: Visit, form: Form) -> Reply {
    let mut checks = Checks::default();
    match visit.engine.create_lecture(&once(&visit, &form)?, read(&form, &mut checks), visit.engine.zone()).await {
        Ok(id) => done(&path(id), "saved"),
        Err(refusal) => new_page(&visit, &form.refused(with_misread(refusal, checks))?),
    }
}

fn new_page(visit: &Visit, form: &Form) -> Reply {
    visit.caller.lecture_organiser()?;
    let title = visit.lang.pick("새 강연", "New lecture");
    frame(visit, title, form, all([heading(title, None), lecture_form(visit, form)]))
}

async fn edit(visit: Visit, Path(id): Path<LectureId>) -> Reply {
    edit_page(&visit, id, &stored(&visit, id).await?.open(&visit))
}

async fn stored(visit: &Visit, id: LectureId) -> Result<Stored, Refusal> {
    visit.caller.lecture_organiser()?;
    let LectureDetail { lecture, text, .. } = visit.engine.lecture(&visit.caller, id).await?;
    Ok(Stored::new([
        ("name", lecture.name.to_string()),
        ("trainer", text.trainer.to_string()),
        ("location", text.location.to_string()),
        ("releasedAt", local_time(lecture.starts_at, visit.engine.zone())),
        ("maxTraineeCount", lecture.capacity.to_string()),
        ("content", text.content.to_string()),
    ]))
}

async fn save(visit: Visit, Path(id): Path<LectureId>, form: Form) -> Reply {
    let (engine, caller) = (&visit.engine, &visit.caller);
    if form.text("do") == "call-off" {
        engine.call_off_lecture(caller, id).await?;
        return done("/admin/lectures", "called-off");
    }
    let merged = stored(&visit, id).await?.merge(&form, visit.lang);
    if let Err(clash) = merged.check() {
        return edit_page(&visit, id, &merged.form.refused(clash)?);
    }
    let mut checks = Checks::default();
    match engine.edit_lecture(caller, id, read(&merged.form, &mut checks), engine.zone()).await {
        Ok(()) => merged.saved(&format!("{}/edit", path(id)), &path(id)),
        Err(refusal) => edit_page(&visit, id, &merged.form.refused(with_misread(refusal, checks))?),
    }
}

fn edit_page(visit: &Visit, id: LectureId, form: &Form) -> Reply {
    visit.caller.lecture_organiser()?;
    let lang = visit.lang;
    let title = lang.pick("강연 수정", "Edit the lecture");
    let call_off = confirm(
        lang.pick("강연 취소", "Call it off"),
        lang.pick(
            "목록에서 사라지고, 신청자에게는 취소된 강연으로 보입니다. 되돌릴 수 없습니다.",
            "It leaves the list, and its applicants see that it is called off. This cannot be undone.",
        ),
        act("call-off", &[], lang.pick("강연 취소 확정", "Call off the lecture"), "danger"),
    );
    let back = ui::back(&path(id), lang.pick("신청자", "Applicants"));
    frame(
        visit,
        title,
        form,
        all([back, heading(title, None), hint(who_is_told(visit)), lecture_form(visit, form), call_off]),
    )
}

fn read(form: &Form, checks: &mut Checks) -> LectureForm {
    LectureForm {
        name: changed(form, "name"),
        location: changed(form, "location"),
        released_at: changed(form, "releasedAt"),
        trainer: changed(form, "trainer"),
        max_trainee_count: changed_number(form, "maxTraineeCount", checks),
        content: changed(form, "content"),
    }
}

fn lecture_form(visit: &Visit, form: &Form) -> Html {
    let lang = visit.lang;
    let field = |name, korean, english| form.field(name, lang.pick(korean, english)).required();
    let form =
        post_remembering(
            form,
            [
                form.key(),
                field("name", "강연 제목", "Title").text(),
                fields([field("trainer", "강연자", "Speaker").text(), field("location", "장소", "Location").text()]),
                fields([
                    field("releasedAt", "시작", "Start").hint(visit.engine.zone().name()).input("datetime-local"),
                    field("maxTraineeCount", "정원", "Places").number(),
                ]),
                field("content", "내용", "Description").textarea(8),
                row([
                    submit("save", lang.pick("저장", "Save"), "primary"),
                    hint(lang.pick(
                        "직원에게는 시작 7일 전부터 보입니다.",
                        "Employees see it from seven days before its day.",
                    )),
                ]),
            ],
        );
    view! { <div class="card">{form}</div> }.html()
}
