//! Concerts in the console: the list, and the heading and tabs that a concert's pages share.

mod chart;
mod dates;
mod live;
mod ranges;
mod rows;
mod seats;
mod settings;
mod setup;

use std::collections::HashSet;

use axum::Router;
use axum::routing::get;
use leptos::prelude::*;
use usher_domain::concert::{ConcertDetail, ConcertRow, DateRow};
use usher_domain::{Code, ConcertId, DateId, Lang, Refusal, TopUp, Won};
use usher_engine::zone::Zone;

use super::frame::frame;
use super::widgets::{all, button, heading, link, naming_options, over, paging, table, text};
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
            state(&visit, concert),
        ]);
    }
    let title = lang.pick("공연", "Concerts");
    let headings =
        lang.pick(["공연", "다음 회차", "남은 좌석", "상태"], ["Concert", "Next date", "Seats left", "State"]);
    let content = [
        heading(title, [button("/admin/concerts/new", lang.pick("새 공연", "New concert"), "primary")]),
        table(
            headings,
            rows,
            lang.pick("아직 공연이 없습니다. 첫 공연을 만들어 보세요.", "No concerts yet. Create the first."),
        ),
        all(ui::pager(&visit, &concerts)),
    ];
    frame(&visit, title, &Form::new(lang), all(content))
}

fn state(visit: &Visit, concert: &ConcertRow) -> Html {
    let now = visit.engine.now().stamp();
    let (tone, korean, english) = match concert {
        ConcertRow { published: false, .. } => (Tone::Warn, "초안", "Draft"),
        ConcertRow { open_date_count: 0, .. } => (Tone::Plain, "종료", "Over"),
        ConcertRow { seats_left: 0, .. } => (Tone::Info, "매진", "Sold out"),
        _ if concert.sale_opens_at.max(concert.queue_opens_at) > Some(now) => (Tone::Info, "오픈 예정", "Opens later"),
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

    /// What would keep buyers from buying, or from finding their seat.
    fn warnings(&self) -> Html {
        let costs = self.concert.dates.iter().flat_map(|date| &date.sections).any(|section| section.price > Won::ZERO);
        let unconfirmable = (self.concert.verified_email_only && !self.visit.engine.site().sends_mail).then(|| {
            let warning = self.lang.pick(
                "인증된 이메일만 받도록 했지만 메일 서버가 없어, 구매자가 인증할 수 없습니다.",
                "Only confirmed addresses may join, but no mail server is set, so buyers cannot confirm theirs.",
            );
            ui::notice(Tone::Warn, warning)
        });
        let summary = &self.concert.summary;
        let is_late = |(line, sale)| line > sale && line > self.visit.engine.now().stamp();
        let late_line = summary.queue_opens_at.zip(summary.sale_opens_at).is_some_and(is_late).then(|| {
            let warning = self.lang.pick(
                "대기 시작이 판매 시작보다 늦어, 안내된 판매 시각에 아무도 예매할 수 없습니다.",
                "The line opens after the sale, so nobody can buy at the time that is announced.",
            );
            ui::notice(Tone::Warn, warning)
        });
        let hurried = (self.concert.hold_seconds < 60).then(|| {
            let seconds = self.concert.hold_seconds;
            let warning = self.lang.pick(
                format!("결제할 시간이 {seconds}초뿐입니다. 이 설정의 단위는 분이 아니라 초입니다."),
                format!("Buyers have only {seconds} s to pay. The setting is in seconds, not minutes."),
            );
            ui::notice(Tone::Warn, &warning)
        });
        all(no_way_to_pay(self.visit)
            .filter(|_| costs)
            .into_iter()
            .chain(unconfirmable)
            .chain(late_line)
            .chain(self.missed_date())
            .chain(hurried)
            .chain(self.namesakes()))
    }

    fn missed_date(&self) -> Option<Html> {
        let opening = self.concert.summary.sale_opens_at.max(self.concert.summary.queue_opens_at)?;
        let when = self.when(self.concert.dates.iter().find(|date| date.open && date.starts_at <= opening)?);
        let warning = self.lang.pick(
            format!("{when} 회차는 판매가 열리기 전에 시작해, 아무도 예매할 수 없습니다."),
            format!("{when} begins before the sale opens, so nobody can buy seats for it."),
        );
        Some(ui::notice(Tone::Warn, &warning))
    }

    /// A ticket names its seat by section, row and place, so two sections of one name send two people to one seat.
    fn namesakes(&self) -> Option<Html> {
        self.concert.dates.iter().filter(|date| date.open).find_map(|date| {
            let mut seen = HashSet::new();
            let name = date.sections.iter().map(|section| &section.name).find(|&name| !seen.insert(name))?;
            let when = self.when(date);
            let warning = self.lang.pick(
                format!("{when} 회차에 ‘{name}’ 구역이 둘 있어, 티켓으로 좌석을 구별할 수 없습니다. 하나의 이름을 바꿔 주세요."),
                format!("Two sections of {when} are named “{name}”, so their tickets read the same. Rename one."),
            );
            Some(ui::notice(Tone::Warn, &warning))
        })
    }
}

fn no_way_to_pay(visit: &Visit) -> Option<Html> {
    let warning = visit.lang.pick(
        "구매자가 직접 결제할 방법이 없습니다. 상품권을 나눠 주거나, 회원에게 잔액을 지급하거나, 서버를 --top-up toss로 시작해 주세요.",
        "Buyers have no way to pay by themselves. Hand out vouchers, credit their accounts, or start the server with --top-up toss.",
    );
    (visit.engine.site().top_up == TopUp::Off).then(|| naming_options("notice warn", warning))
}
