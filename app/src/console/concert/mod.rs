//! Concerts in the console: the list, and the heading and tabs that a concert's pages share.

mod chart;
mod dates;
mod live;
mod ranges;
mod rows;
mod seats;
mod settings;
mod setup;
mod warnings;

use axum::Router;
use axum::routing::get;
use leptos::prelude::*;
use usher_domain::concert::{ConcertDetail, ConcertRow, DateRow};
use usher_domain::{Code, ConcertId, DateId, Lang, Refusal};
use usher_engine::zone::Zone;

use super::frame::frame;
use super::widgets::{all, button, heading, link, over, paging, table, text};
use crate::page::{Reply, Visit};
use crate::text::grouped;
use crate::ui::{self, Form, Html, ToHtml, Tone, time};

pub fn routes() -> Router {
    Router::new()
        .route("/admin/concerts", get(list))
        .route("/admin/concerts/new", get(setup::new).post(setup::create))
        .route("/admin/concerts/{id}", get(live::show).post(live::steer))
        .route("/admin/concerts/{id}/figures", get(live::figures))
        .route("/admin/concerts/{id}/settings", get(setup::edit).post(setup::save))
        .route("/admin/concerts/{id}/dates", get(dates::list))
        .route("/admin/concerts/{id}/dates/new", get(dates::new).post(dates::add))
        .route("/admin/concerts/{id}/dates/{date}", get(dates::edit).post(dates::save))
        .route("/admin/concerts/{id}/dates/{date}/seats", get(seats::show).post(seats::change))
}

async fn list(visit: Visit) -> Reply {
    let (lang, concerts) = (visit.lang, visit.engine.all_concerts(&visit.caller, paging(&visit))?);
    let mut rows = Vec::new();
    for concert in &concerts.contents {
        let zone = time::zone(&concert.zone_id)?;
        let next = concert.next_starts_at.map(|start| time::long(start, &zone, lang)).unwrap_or("—".into());
        rows.push([
            over(link(&format!("/admin/concerts/{}", concert.key), &concert.name), &concert.artist),
            over(text(next), concert.next_venue.as_deref().unwrap_or_default()),
            text(grouped(concert.seats_left)),
            state(&visit, concert, &zone),
        ]);
    }
    let title = lang.pick("공연", "Concerts");
    let headings =
        lang.pick(["공연", "다음 회차", "남은 좌석", "상태"], ["Concert", "Next date", "Seats left", "State"]);
    let content = [
        heading(title, [button("/admin/concerts/new", lang.pick("새 공연", "New concert"), "primary")]),
        all(super::services::alarm(&visit).await?),
        table(
            headings,
            rows,
            lang.pick("아직 공연이 없습니다. 첫 공연을 만들어 보세요.", "No concerts yet. Create the first."),
        ),
        all(ui::pager(&visit, &concerts)),
    ];
    frame(&visit, title, &Form::new(lang), all(content))
}

fn state(visit: &Visit, concert: &ConcertRow, zone: &Zone) -> Html {
    let (tone, korean, english) = match concert {
        ConcertRow { published: false, .. } => (Tone::Warn, "초안", "Draft"),
        ConcertRow { open_date_count: 0, .. } => (Tone::Plain, "종료", "Over"),
        ConcertRow { paused: true, .. } => (Tone::Warn, "일시 중지됨", "Paused"),
        ConcertRow { seats_left: 0, .. } => (Tone::Info, "매진", "Sold out"),
        _ if concert.opens_later(visit.engine.now()) => {
            let when = concert.opens_at().map(|at| time::short(at, zone)).unwrap_or_default();
            return ui::badge(Tone::Info, &visit.lang.pick(format!("{when} 오픈"), format!("Opens {when}")));
        }
        _ => (Tone::Good, "판매 중", "On sale"),
    };
    ui::badge(tone, visit.lang.pick(korean, english))
}

/// A concert that an organiser has open.
struct Desk<'a> {
    visit: &'a Visit,
    lang: Lang,
    id: ConcertId,
    concert: ConcertDetail,
    zone: Zone,
}

impl<'a> Desk<'a> {
    async fn open(visit: &'a Visit, id: ConcertId) -> Result<Self, Refusal> {
        visit.caller.organiser()?;
        let concert = visit.engine.concert(&visit.caller, id).await?;
        Ok(Self { visit, lang: visit.lang, id, zone: time::zone(&concert.summary.zone_id)?, concert })
    }

    fn path(&self, rest: &str) -> String {
        format!("/admin/concerts/{}{rest}", self.id)
    }

    fn date(&self, id: DateId) -> Result<&DateRow, Code> {
        self.concert.dates.iter().find(|date| date.date_id == id).ok_or(Code::ResourceNotFound)
    }

    fn when(&self, date: &DateRow) -> String {
        time::long(date.starts_at, &self.zone, self.lang)
    }

    /// `tab` is the end of the current tab's path.
    fn page(&self, tab: &str, form: &Form, content: impl IntoIterator<Item = Html>) -> Reply {
        let (lang, summary) = (self.lang, &self.concert.summary);
        let tabs =
            [("", "현황", "Live"), ("/dates", "회차와 좌석", "Dates and seats"), ("/settings", "설정", "Settings")];
        let tabs = all(tabs.map(|(rest, korean, english)| {
            view! { <a href=self.path(rest) aria-current=(rest == tab).then_some("page")>{lang.pick(korean, english)}</a> }.html()
        }));
        let look = if summary.published {
            lang.pick("공연 페이지", "Buyers' page")
        } else {
            lang.pick("미리 보기", "Preview")
        };
        let head = [
            heading(&summary.name, [button(&crate::paths::concert(self.id), look, "compact")]),
            view! { <nav class="tabs" aria-label=lang.pick("공연 메뉴", "Concert")>{tabs}</nav> }.html(),
        ];
        frame(self.visit, &summary.name, form, all(head.into_iter().chain(content)))
    }
}
