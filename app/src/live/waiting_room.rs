//! The waiting room: polls at the server's pace, keeps its place alive and announces the turn.
//!
//! It never moves on by itself. Entering is a request that counts as activity, so it is left to a person.

use leptos::prelude::*;
use leptos::server_fn::codec::Json;
use serde::{Deserialize, Serialize};
use usher_domain::{ConcertId, Lang};

use super::browser::{self, nap};
use super::call::{Answer, Unanswered, in_time};
use super::clock::{Deadline, timer};
use crate::{paths, text};

const MAX_RETRY_MILLIS: u32 = 10_000;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Stage {
    /// Early for a shuffled sale, so there is no position yet.
    Draw,
    Waiting,
    Called,
    Aside,
    #[default]
    Ended,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Place {
    pub stage: Stage,
    pub position: u32,
    pub wait_seconds: Option<u32>,
    pub poll_millis: u32,
    /// Until the token expires.
    pub life_seconds: u32,
    pub paused: bool,
    pub notice: String,
    pub seats_left: u32,
    pub sale_ended: bool,
    /// The sale's opening as a [`Deadline`] has it, which the organiser may move; 0 if it has none.
    pub opens_at: i64,
}

impl Place {
    fn is_in_line(&self) -> bool {
        matches!(self.stage, Stage::Draw | Stage::Waiting)
    }

    /// Renewing at half time leaves the other half for a device that sleeps.
    pub fn wants_renewal(&self, token_seconds: u32) -> bool {
        self.is_in_line() && self.life_seconds <= token_seconds / 2
    }

    /// The server's pace, unless the token would expire between two polls.
    pub fn pause_millis(&self, token_seconds: u32) -> u32 {
        self.poll_millis.min(token_seconds.saturating_mul(250))
    }

    fn headline(&self, lang: Lang) -> &'static str {
        match self.stage {
            Stage::Draw => lang.pick("추첨을 기다리고 있습니다", "You are in the draw"),
            Stage::Waiting => lang.pick("대기 중입니다", "You are in line"),
            Stage::Called => lang.pick("입장할 차례입니다", "It is your turn"),
            Stage::Aside => lang.pick("아직 계신가요?", "Are you still there?"),
            Stage::Ended => lang.pick("대기가 끝났습니다", "You are no longer in line"),
        }
    }

    /// For the browser's tab, which is all that someone in another tab sees.
    pub fn title(&self, concert: &str, lang: Lang) -> String {
        match self.stage {
            Stage::Waiting => {
                [lang.pick("대기 ", "No. "), &text::grouped(self.position), lang.pick("번 · ", " · "), concert].concat()
            }
            Stage::Called => ["● ", self.headline(lang), " · ", concert].concat(),
            _ => [self.headline(lang), " · ", concert].concat(),
        }
    }

    fn advice(&self, lang: Lang) -> &'static str {
        match self.stage {
            Stage::Draw => lang.pick(
                "순서는 오픈 때 무작위로 정해지므로 일찍 와도 유리하지 않습니다. 오픈할 때 이 페이지가 열려 있으면 됩니다.",
                "Places are drawn at the opening, so coming early gains nothing. Just be in line by then, with this page open.",
            ),
            Stage::Waiting => lang.pick(
                "이 페이지를 열어 두세요. 새로고침해도 순서는 그대로입니다.",
                "Keep this page open. Reloading it does not cost you your place.",
            ),
            Stage::Called => lang.pick(
                "지금 입장해 주세요. 오래 자리를 비우면 다음 분이 먼저 입장합니다.",
                "Go in now. If you stay away for long, the next person goes first.",
            ),
            Stage::Aside => lang.pick(
                "자리를 비우신 동안 다음 분이 먼저 입장했습니다. 대기열 맨 앞으로 돌아올 수 있습니다.",
                "The next person went in while you were away. You can come back at the front of the line.",
            ),
            Stage::Ended => lang.pick(
                "결제를 마쳤거나, 시간이 지났거나, 대기열을 나갔습니다. 결제한 티켓은 ‘내 티켓’에 있습니다.",
                "You have paid, run out of time, or left. Anything that you bought is under My tickets.",
            ),
        }
    }
}

/// Needs no sign-in, as the token says who is asking. `None` when the server cannot tell just now.
#[server(prefix = "/live", endpoint = "poll", input = Json)]
pub async fn poll_place(token: String) -> Result<Option<Place>, Unanswered> {
    Ok(crate::queue::poll(&token).await)
}

#[server(prefix = "/live", endpoint = "renew", input = Json)]
pub async fn renew_place(concert: ConcertId) -> Result<Answer<()>, Unanswered> {
    let visit = crate::page::Visit::of_call()?;
    Ok(Answer::of(crate::queue::renew(&visit, concert).await, visit.lang))
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Line {
    pub concert: ConcertId,
    pub name: String,
    pub token: String,
    pub token_seconds: u32,
    /// The position that the progress bar starts from.
    pub joined_at: u32,
    pub opening: Option<Deadline>,
}

#[island]
pub fn WaitingRoom(lang: Lang, line: Line, place: Place) -> impl IntoView {
    let (concert, joined_at) = (line.concert, line.joined_at);
    let opens_at = StoredValue::new(place.opens_at);
    let until_opening = line.opening.map(|opening| opening.run_to(opens_at));
    let (place, offline) = (RwSignal::new(place), RwSignal::new(false));
    browser::spawn(follow(line, place, offline, lang));

    move || {
        let place = place.get();
        opens_at.set_value(place.opens_at);
        let until_opening = until_opening.map_or(0, |seconds| seconds.get());
        let opening = lang.pick("예매 오픈까지", "The sale opens in").to_owned();
        let (stage, notices) = (place.stage, notices(&place, offline.get(), lang));
        let all_is_well = notices.is_empty();
        view! {
            <section class=if stage == Stage::Called { "card stack waiting called" } else { "card stack waiting" }>
                <h2 aria-live="assertive">{place.headline(lang)}</h2>
                {(stage == Stage::Waiting).then(|| standing(&place, joined_at, lang))}
                {(until_opening > 0).then(|| timer(opening, until_opening, "timer", lang))}
                <div class="stack" role="status" hidden=all_is_well>
                    {notices.into_iter().map(|(class, text)| view! { <p class=class>{text}</p> }).collect_view()}
                </div>
                <p class="muted">{place.advice(lang)}</p>
                <a class="button primary block" href=paths::dates(concert) hidden=stage != Stage::Called>
                    {lang.pick("입장하기", "Go in")}
                </a>
                <form method="post" action=paths::line(concert) hidden=!matches!(stage, Stage::Aside | Stage::Ended)>
                    <button class="button primary block">
                        {match stage {
                            Stage::Aside => lang.pick("내 차례 되찾기", "Take my turn back"),
                            _ => lang.pick("다시 줄 서기", "Join the line again"),
                        }}
                    </button>
                </form>
            </section>
        }
    }
}

async fn follow(line: Line, place: RwSignal<Place>, offline: RwSignal<bool>, lang: Lang) {
    let mut pause = place.with_untracked(|place| place.pause_millis(line.token_seconds));
    while place.with_untracked(|place| place.stage != Stage::Ended) {
        nap(pause).await;
        let polled = in_time(poll_place(line.token.clone())).await.ok().flatten();
        offline.set(polled.is_none());
        let Some(mut fresh) = polled else {
            pause = (pause + 1000).min(MAX_RETRY_MILLIS);
            continue;
        };
        // Another node may be a moment behind the one that answered last.
        if let Some(shown) = place.with_untracked(|shown| (shown.stage == Stage::Waiting).then_some(shown.position)) {
            fresh.position = fresh.position.min(shown);
        }
        pause = fresh.pause_millis(line.token_seconds);
        document().set_title(&fresh.title(&line.name, lang));
        let wants_renewal = fresh.wants_renewal(line.token_seconds);
        place.set(fresh);
        if wants_renewal {
            // After a failure the next poll asks for it again.
            _ = in_time(renew_place(line.concert)).await;
        }
    }
}

fn standing(place: &Place, joined_at: u32, lang: Lang) -> impl IntoView + use<> {
    let steps = joined_at.max(place.position);
    let wait = match place.wait_seconds {
        Some(seconds) => text::rough_wait(seconds, lang),
        None => lang.pick("아직 알 수 없음", "Not known yet").to_owned(),
    };
    let facts = [
        (lang.pick("예상 대기 시간", "Estimated wait"), wait),
        (lang.pick("남은 좌석", "Seats left"), text::grouped(place.seats_left)),
    ];
    view! {
        <p class="stack tight">
            <span class="muted small">{lang.pick("내 대기 순서", "Your place")}</span>
            <span class="figure" id="position">{text::grouped(place.position)}</span>
        </p>
        <progress
            aria-label=lang.pick("대기 진행률", "Progress to the front")
            max=steps.saturating_add(1).to_string()
            value=(steps - place.position + 1).to_string()
        ></progress>
        <dl class="facts">{facts.into_iter().map(|(name, value)| super::fact(name, value, "")).collect_view()}</dl>
    }
}

fn notices(place: &Place, offline: bool, lang: Lang) -> Vec<(&'static str, String)> {
    let offline_text =
        lang.pick("연결이 끊겼습니다. 순서는 유지되며 자동으로 다시 연결합니다.", "Reconnecting. Your place is kept.");
    let paused_text =
        lang.pick("입장이 잠시 중단되었습니다. 순서는 유지됩니다.", "The line is paused. Your place is kept.");
    let sold_out_text = match place.sale_ended {
        true => lang.pick("판매가 끝났습니다. 남은 회차가 없습니다.", "The sale has ended: there are no more dates."),
        false => lang.pick(
            "매진되었습니다. 취소되는 좌석이 나올 수 있으니 계속 기다리셔도 됩니다.",
            "Sold out. You may stay in line in case seats come back.",
        ),
    };
    let all = [
        (offline, "notice warn", offline_text),
        (place.paused && place.is_in_line(), "notice warn", paused_text),
        (place.seats_left == 0 && place.stage != Stage::Ended, "notice bad", sold_out_text),
        (!place.notice.is_empty(), "notice info", &place.notice),
    ];
    all.into_iter().filter(|(shown, ..)| *shown).map(|(_, class, text)| (class, text.to_owned())).collect()
}
