//! An employee's places and waitlist positions.

use axum::extract::Query;
use leptos::prelude::*;
use usher_domain::lecture::{Enrolment, Lecture};
use usher_domain::{Code, PageQuery};

use super::one::{gave_up, position_text};
use super::{card, cards, places, tabbed};
use crate::page::{Reply, Visit};
use crate::ui::{self, ToHtml, Tone};

const LECTURES_A_PAGE: i64 = 30;

pub async fn show(visit: Visit, Query(query): Query<PageQuery>) -> Reply {
    let (engine, caller, lang) = (&visit.engine, &visit.caller, visit.lang);
    let trainee = caller.known()?.trainee.as_ref().ok_or(Code::Forbidden)?;
    let mut applied =
        engine.applications_of(caller, trainee, true, PageQuery { size: Some(LECTURES_A_PAGE), ..query }).await?;
    // Pages go by the time of applying. Within one, what comes next is first and what is over is last.
    let now = engine.now();
    applied
        .contents
        .sort_by_key(|Enrolment { lecture, .. }| (lecture.called_off || lecture.has_begun(now), lecture.starts_at));
    let placed = |Enrolment { lecture, .. }: &Enrolment| match lecture.called_off || lecture.has_begun(now) {
        true => card(&visit, lecture, places(&visit, lecture)),
        false => card(&visit, lecture, super::placed(lang)),
    };
    let waiting = |(lecture, position): &(Lecture, usize)| {
        card(&visit, lecture, ui::badge(Tone::Info, &position_text(*position, lang)))
    };
    let awaited: Vec<_> = engine.awaited_by(caller, trainee)?.iter().map(waiting).collect();
    let awaited = (!awaited.is_empty())
        .then(|| view! { <section class="stack"><h2>{lang.pick("대기 중", "Waiting for")}</h2> {cards(awaited, "")}</section> });
    let none = lang.pick("신청한 강연이 없습니다.", "You have no place in a lecture yet.");
    let content = view! {
        {gave_up(&visit)}
        {awaited}
        <section class="stack">
            <h2>{lang.pick("신청한 강연", "Signed up for")}</h2>
            {cards(applied.contents.iter().map(placed).collect(), none)}
        </section>
        {ui::pager(&visit, &applied)}
    };
    tabbed(&visit, lang.pick("내 강연", "My lectures"), content.html())
}
