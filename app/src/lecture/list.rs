//! The lectures of the coming week, and the live ranking.

use axum::extract::Query;
use leptos::prelude::*;
use usher_domain::lecture::Lecture;
use usher_domain::{LectureId, Page, PageQuery, Refusal};

use super::one::position_text;
use super::{card, cards, explain_forbidden, path, placed, places, tabbed};
use crate::page::{Reply, Visit, with_query};
use crate::text::grouped;
use crate::ui::{self, Form, Html, ToHtml, Tone, fresh};

const LECTURES_A_PAGE: i64 = 100;
const RANKED: usize = 10;

pub async fn show(visit: Visit, Query(query): Query<PageQuery>) -> Reply {
    let (lang, lectures) = (visit.lang, listed(&visit, query).map_err(explain_forbidden)?);
    let mine = mine(&visit, &lectures).await?;
    let last_key = query.last_key.map(|key| key.to_string()).unwrap_or_default();
    // The address carries how the reader stands, so that updates need no query until they leave a waitlist.
    let waits: Vec<_> = awaited(&visit)?.iter().map(|(lecture, _)| lecture.id).collect();
    let list = |ids: &[LectureId]| ids.iter().map(LectureId::to_string).collect::<Vec<_>>().join(" ");
    let source =
        with_query("/lectures/board", &[("lastKey", &last_key), ("mine", &list(&mine)), ("waits", &list(&waits))]);
    let content =
        view! { {fresh::whole(source, both(&visit, &lectures, &mine)?, lang)} {ui::pager(&visit, &lectures)} };
    tabbed(&visit, lang.pick("강연", "Lectures"), content.html())
}

pub async fn board(visit: Visit, Query(query): Query<PageQuery>, form: Form) -> Reply {
    let ids = |name| form.text(name).split(' ').filter_map(|id| id.parse::<LectureId>().ok());
    let (lectures, awaited) = (listed(&visit, query)?, awaited(&visit)?);
    let still_waits = ids("waits").all(|id| awaited.iter().any(|(lecture, _)| lecture.id == id));
    let mine = if still_waits { ids("mine").collect() } else { mine(&visit, &lectures).await? };
    fresh::part(both(&visit, &lectures, &mine)?)
}

fn awaited(visit: &Visit) -> Result<Vec<(Lecture, usize)>, Refusal> {
    visit.caller.trainee().map_or(Ok(Vec::new()), |trainee| visit.engine.awaited_by(&visit.caller, trainee))
}

/// Those of these lectures where the reader has a place.
async fn mine(visit: &Visit, lectures: &Page<Lecture>) -> Result<Vec<LectureId>, Refusal> {
    let Some(trainee) = visit.caller.trainee() else { return Ok(Vec::new()) };
    let latest = PageQuery { size: Some(LECTURES_A_PAGE), last_key: None };
    let applied = visit.engine.applications_of(&visit.caller, trainee, false, latest).await?.contents;
    let is_listed = |id: &LectureId| lectures.contents.iter().any(|lecture| lecture.id == *id);
    Ok(applied.iter().map(|enrolment| enrolment.lecture.id).filter(is_listed).collect())
}

/// Soonest first, and those that have begun last.
fn listed(visit: &Visit, query: PageQuery) -> Result<Page<Lecture>, Refusal> {
    let mut page = visit.engine.listed_lectures(&visit.caller, PageQuery { size: Some(LECTURES_A_PAGE), ..query })?;
    let now = visit.engine.now();
    page.contents.sort_by_key(|lecture| (lecture.has_begun(now), lecture.starts_at));
    Ok(page)
}

fn both(visit: &Visit, lectures: &Page<Lecture>, mine: &[LectureId]) -> Result<Html, Refusal> {
    let lang = visit.lang;
    let awaited = awaited(visit)?;
    let badge = |lecture: &Lecture| match awaited.iter().find(|(other, _)| other.id == lecture.id) {
        Some(&(_, position)) => ui::badge(Tone::Info, &position_text(position, lang)),
        None if mine.contains(&lecture.id) => placed(lang),
        None => places(visit, lecture),
    };
    let list = lectures.contents.iter().map(|lecture| card(visit, lecture, badge(lecture))).collect();
    Ok(view! {
        <div class="split">
            <section class="stack">
                <h2>{lang.pick("앞으로 일주일", "The coming week")}</h2>
                {cards(list, lang.pick("예정된 강연이 없습니다.", "No lectures are coming up."))}
            </section>
            {ranking(visit)?}
        </div>
    }
    .html())
}

fn ranking(visit: &Visit) -> Result<Html, Refusal> {
    let (lang, ranked) = (visit.lang, visit.engine.ranking(&visit.caller)?);
    let line = |(lecture, score): &(Lecture, u32)| {
        view! {
            <li>
                <a id=format!("ranked-{}", lecture.id) href=path(lecture.id)>{&*lecture.name}</a>
                <span class="number muted">{grouped(*score) + lang.pick("명", "")}</span>
            </li>
        }
        .html()
    };
    let lines: Vec<Html> = ranked.iter().take(RANKED).map(line).collect();
    let note = match lines.is_empty() {
        true => lang.pick("최근 3일 동안 신청이 없습니다.", "Nobody has applied in the last three days."),
        false => lang.pick("최근 3일 동안의 신청 수", "By applications in the last three days"),
    };
    Ok(view! {
        <section class="card stack" aria-labelledby="ranking">
            <div><h2 id="ranking">{lang.pick("실시간 인기 강연", "Most popular now")}</h2> <p class="hint">{note}</p></div>
            <ol class="ranking plain">{lines}</ol>
        </section>
    }
    .html())
}
