//! Settings that are allowed, but would keep buyers from buying or from finding their seat.

use std::collections::HashSet;

use usher_domain::concert::{ConcertRow, DateRow};
use usher_domain::input::bare_name;
use usher_domain::{PageQuery, TopUp, Won};

use super::Desk;
use crate::console::widgets::{all, naming_options};
use crate::page::Visit;
use crate::ui::{self, Html, Tone};

/// Less than this is most likely minutes, typed where seconds are meant.
const HURRIED_SECONDS: u32 = 60;

pub fn no_way_to_pay(visit: &Visit) -> Option<Html> {
    let warning = visit.lang.pick(
        "구매자가 직접 결제할 방법이 없습니다. 상품권을 나눠 주거나, 회원에게 잔액을 지급하거나, 서버를 --gateway toss로 시작해 주세요.",
        "Buyers have no way to pay by themselves. Hand out vouchers, credit their accounts, or start the server with --gateway toss.",
    );
    let site = visit.engine.site();
    (site.top_up == TopUp::Off && site.gateway.is_none()).then(|| naming_options("notice warn", warning))
}

impl Desk<'_> {
    pub(super) fn warnings(&self) -> Html {
        let costs = self.concert.dates.iter().flat_map(|date| &date.sections).any(|section| section.price > Won::ZERO);
        let others = [
            self.unconfirmable(),
            self.late_line(),
            self.missed_date(),
            self.hurried(),
            self.twin_concert(),
            self.twin_dates(),
            self.namesakes(),
        ];
        let others = others.into_iter().flatten().map(|warning| ui::notice(Tone::Warn, &warning));
        all(no_way_to_pay(self.visit).filter(|_| costs).into_iter().chain(others))
    }

    fn open_dates(&self) -> impl Iterator<Item = &DateRow> {
        self.concert.dates.iter().filter(|date| date.open)
    }

    fn unconfirmable(&self) -> Option<String> {
        let warning = self.lang.pick(
            "인증된 이메일만 받도록 했지만 메일 서버가 없어, 구매자가 인증할 수 없습니다.",
            "Only confirmed addresses may join, but no mail server is set, so buyers cannot confirm theirs.",
        );
        (self.concert.verified_email_only && !self.visit.engine.site().sends_mail).then(|| warning.to_owned())
    }

    fn late_line(&self) -> Option<String> {
        let (line, sale) = self.concert.summary.queue_opens_at.zip(self.concert.summary.sale_opens_at)?;
        let warning = self.lang.pick(
            "대기 시작이 판매 시작보다 늦어, 안내된 판매 시각에 아무도 예매할 수 없습니다.",
            "The line opens after the sale, so nobody can buy at the time that is announced.",
        );
        (line > sale && line > self.visit.engine.now().stamp()).then(|| warning.to_owned())
    }

    fn missed_date(&self) -> Option<String> {
        let opening = self.concert.summary.opens_at()?;
        let when = self.when(self.open_dates().find(|date| date.starts_at <= opening)?);
        Some(self.lang.pick(
            format!("{when} 회차는 판매가 열리기 전에 시작해, 아무도 예매할 수 없습니다."),
            format!("{when} begins before the sale opens, so nobody can buy seats for it."),
        ))
    }

    fn hurried(&self) -> Option<String> {
        let (lang, queue) = (self.lang, self.concert.queue);
        let spans = [
            (Some(self.concert.hold_seconds), lang.pick("결제 제한 시간", "Time to pay")),
            (Some(queue.token_seconds), lang.pick("차례 유지 시간", "Length of a turn")),
            (queue.idle_seconds, lang.pick("자리 비움 기준", "Idle time")),
        ];
        let is_short = |(seconds, what): (Option<u32>, _)| Some((seconds.filter(|&n| n < HURRIED_SECONDS)?, what));
        let (seconds, what) = spans.into_iter().find_map(is_short)?;
        Some(lang.pick(
            format!("‘{what}’이 {seconds}초뿐입니다. 이 설정의 단위는 분이 아니라 초입니다."),
            format!("“{what}” is only {seconds} s. The setting is in seconds, not minutes."),
        ))
    }

    /// Going back to the form of a new concert and saving it again makes another.
    fn twin_concert(&self) -> Option<String> {
        let own = Some(&self.concert.summary).filter(|own| !own.published)?;
        let newest = self.visit.engine.all_concerts(&self.visit.caller, PageQuery::default()).ok()?.contents;
        let likeness = |concert: &ConcertRow| (bare_name(&concert.name), concert.next_starts_at);
        newest.iter().find(|other| other.key != own.key && likeness(other) == likeness(own))?;
        let warning = self.lang.pick(
            "이름과 일시가 같은 공연이 또 있습니다. 하나만 공개하고, 고칠 때는 설정 탭을 쓰세요.",
            "Another concert has this name and date. Publish only one, and correct it under Settings.",
        );
        Some(warning.to_owned())
    }

    /// Each date has seats of its own, so the same hall at the same time would be sold twice.
    fn twin_dates(&self) -> Option<String> {
        let mut seen = HashSet::new();
        let when = self.when(self.open_dates().find(|date| !seen.insert((date.starts_at, bare_name(&date.venue))))?);
        Some(self.lang.pick(
            format!("{when} 회차가 같은 장소에 둘 있어, 같은 좌석이 두 번 팔립니다. 하나를 옮기거나 취소해 주세요."),
            format!("Two dates are at the same venue on {when}, so each seat would be sold twice. Move or cancel one."),
        ))
    }

    /// A ticket names its seat by section, row and place, so two sections of one name send two people to one seat.
    fn namesakes(&self) -> Option<String> {
        self.open_dates().find_map(|date| {
            let mut seen = HashSet::new();
            let name = date.sections.iter().map(|section| &section.name).find(|name| !seen.insert(bare_name(name)))?;
            let when = self.when(date);
            Some(self.lang.pick(
                format!("{when} 회차에 ‘{name}’ 구역이 둘 있어, 티켓으로 좌석을 구별할 수 없습니다. 하나의 이름을 바꿔 주세요."),
                format!("Two sections of {when} are named “{name}”, so their tickets read the same. Rename one."),
            ))
        })
    }
}
