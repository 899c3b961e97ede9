//! The employee's pages: lectures with the ranking, one lecture, their own lectures, and the invitation.

mod invitation;
mod list;
mod mine;
mod one;

use axum::Router;
use axum::routing::get;
use leptos::prelude::*;
use usher_domain::lecture::Lecture;
use usher_domain::{Code, Fault, Lang, LectureId, Refusal};

use crate::page::{Reply, Visit};
use crate::text::grouped;
use crate::ui::{self, Html, ToHtml, Tone, time};

pub fn routes() -> Router {
    Router::new()
        .route("/lectures", get(list::show))
        .route("/lectures/board", get(list::board))
        .route("/lectures/mine", get(mine::show))
        .route("/lectures/{id}", get(one::show).post(one::change))
        .route("/lectures/{id}/standing", get(one::standing))
        .route("/invitations/{secret}", get(invitation::show).post(invitation::accept))
}

pub fn when(visit: &Visit, lecture: &Lecture) -> String {
    time::long(lecture.starts_at, visit.engine.zone(), visit.lang)
}

/// How many places are left, or why none can be had.
pub fn places(visit: &Visit, lecture: &Lecture) -> Html {
    let lang = visit.lang;
    match lecture.places_left() {
        _ if lecture.called_off => ui::badge(Tone::Bad, lang.pick("취소됨", "Called off")),
        _ if lecture.has_begun(visit.engine.now()) => ui::badge(Tone::Plain, lang.pick("시작됨", "Begun")),
        _ if visit.caller.lecture_organiser().is_ok() && !visit.engine.is_announced(lecture) => {
            ui::badge(Tone::Info, lang.pick("공개 전", "Not listed yet"))
        }
        0 => ui::badge(Tone::Warn, lang.pick("정원 마감", "Full")),
        left => {
            let unit = lang.pick("자리 남음", if left == 1 { " place left" } else { " places left" });
            ui::badge(Tone::Good, &(grouped(left) + unit))
        }
    }
}

/// Someone who signed up without their invitation is told what they lack.
fn explain_forbidden(refusal: Refusal) -> Refusal {
    let fault = Fault::new(
        "강연은 직원만 볼 수 있습니다. 받은 초대 링크를 열거나, 담당자에게 요청해 주세요.",
        "Lectures are for employees. Open your invitation link, or ask the organiser for one.",
    );
    if refusal.code == Code::Forbidden { refusal.because("traineeId", fault) } else { refusal }
}

fn placed(lang: Lang) -> Html {
    ui::badge(Tone::Good, lang.pick("✓ 신청 완료", "✓ You have a place"))
}

fn path(id: LectureId) -> String {
    format!("/lectures/{id}")
}

/// One lecture in a list. Its id lets the focus survive an update.
fn card(visit: &Visit, lecture: &Lecture, badge: Html) -> Html {
    view! {
        <li>
            <a class="card lecture" id=format!("lecture-{}", lecture.id) href=path(lecture.id)>
                <div><h3>{&*lecture.name}</h3> <p class="muted small">{when(visit, lecture)}</p></div>
                {badge}
            </a>
        </li>
    }
    .html()
}

fn cards(cards: Vec<Html>, none: &str) -> Html {
    if cards.is_empty() { ui::empty(none) } else { view! { <ul class="plain stack">{cards}</ul> }.html() }
}

/// A page under the tabs for all lectures and the employee's own.
fn tabbed(visit: &Visit, title: &str, content: Html) -> Reply {
    let lang = visit.lang;
    let tab = |path: &'static str, label: &'static str| {
        view! { <a href=path aria-current=(visit.path() == path).then_some("page")>{label}</a> }
    };
    let tabs = visit.caller.trainee().map(|_| {
        view! {
            <nav class="tabs" aria-label=lang.pick("강연 메뉴", "Lectures")>
                {tab("/lectures", lang.pick("전체 강연", "All lectures"))}
                {tab("/lectures/mine", lang.pick("내 강연", "My lectures"))}
            </nav>
        }
    });
    let welcome = lang
        .pick("사번이 연결되었습니다. 이제 강연을 신청할 수 있습니다.", "You are in. You can now apply for lectures.");
    let welcome = visit.just_did("joined").then(|| ui::notice(Tone::Good, welcome));
    visit.page(title).stylesheet("lecture.css").render(view! { {welcome} <h1>{title}</h1> {tabs} {content} }.html())
}
