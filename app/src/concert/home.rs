//! The home page: the concerts that are still to come.

use axum::extract::Query;
use leptos::prelude::*;
use usher_domain::concert::ConcertRow;
use usher_domain::{PageQuery, Refusal};

use super::{hue, prices, status};
use crate::page::{Reply, Visit};
use crate::ui::{self, Html, ToHtml, Tone, time};
use crate::{account, paths};

const CONCERTS_A_PAGE: i64 = 12;

pub async fn show(visit: Visit, Query(query): Query<PageQuery>) -> Reply {
    let lang = visit.lang;
    let page = visit.engine.coming_concerts(PageQuery { size: Some(CONCERTS_A_PAGE), ..query })?;
    let cards = page.contents.iter().map(|concert| card(&visit, concert)).collect::<Result<Vec<_>, _>>()?;
    let list = match page.is_empty {
        true => ui::empty(
            lang.pick("예정된 공연이 없습니다. 곧 다시 들러 주세요.", "Nothing is on just now. Come back soon."),
        ),
        false => view! { <ul class="grid plain">{cards}</ul> }.html(),
    };
    let erased = lang.pick("개인정보를 삭제했습니다.", "Your personal data is deleted.");
    let title = lang.pick("예매할 수 있는 공연", "What’s on");
    visit.page(title).render(view! {
        {visit.just_did("erased").then(|| ui::notice(Tone::Good, erased))}
        <h1>{title}</h1>
        {visit.caller.identity.is_none().then(|| account::demo_entry(&visit))}
        {list}
        {ui::pager(&visit, &page)}
    })
}

fn card(visit: &Visit, concert: &ConcertRow) -> Result<Html, Refusal> {
    let (lang, zone) = (visit.lang, time::zone(&concert.zone_id)?);
    let more = match concert.open_date_count {
        0 | 1 => None,
        count => Some(lang.pick(format!(" · 총 {count}회"), format!(" · {count} dates"))),
    };
    Ok(view! {
        <li>
            <a class="card concert-card" href=paths::concert(concert.concert_id)>
                <div class="poster" style=hue(concert.concert_id)>
                    <p>{&*concert.artist}</p>
                    <h2>{&*concert.name}</h2>
                </div>
                <div class="stack tight">
                    <strong>{concert.next_starts_at.map(|at| time::long(at, &zone, lang))}</strong>
                    <p class="muted small">{concert.next_venue.as_deref()} {more}</p>
                    <p class="row spread">
                        <span>{prices(concert, lang)}</span>
                        {status(concert, visit.engine.now(), lang)}
                    </p>
                </div>
            </a>
        </li>
    }
    .html())
}
