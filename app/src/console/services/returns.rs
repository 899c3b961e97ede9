//! Money on its way back to cards: each return, and the progress of cancelled dates.

use leptos::prelude::*;
use usher_domain::funding::ReturnRow;
use usher_domain::{Lang, Refusal};
use usher_engine::{Cancellation, Tally};

use super::PATH;
use crate::console::widgets::{all, card, hint, link, over, table, text, titled};
use crate::console::{orders, people};
use crate::page::{Reply, Visit};
use crate::text::grouped;
use crate::ui::{self, Html, ToHtml, Tone, time};
use crate::wallet::{return_badge, return_reason};

const SHOWN_DAYS: i64 = 30;
const SHOWN_DATES: usize = 20;

pub fn returns_section(visit: &Visit, returns: &[ReturnRow], pager: Option<Html>) -> Html {
    let lang = visit.lang;
    let rows = returns.iter().map(|back| {
        let page = back.reservation_id.map_or_else(|| people::path(back.user_id), orders::path);
        [
            over(link(&page, return_reason(back.reason, lang)), &time::stamp(back.created_at, visit.engine.zone())),
            text(ui::won(back.amount, lang)),
            return_badge(back.state, lang),
            over(text(&back.payment_reference), back.reference.as_deref().unwrap_or_default()),
        ]
    });
    let headings = lang.pick(["사유", "금액", "상태", "결제사 번호"], ["Reason", "Amount", "State", "At the gateway"]);
    titled(lang.pick("카드 환불", "Returns to cards"), [table(headings, rows, ""), all(pager)])
}

/// It updates by itself while there is something left to do.
pub async fn cancellations(visit: &Visit) -> Result<Option<Html>, Refusal> {
    let (lang, dates) = (visit.lang, recent(visit).await?);
    let mut content = progress(&dates, lang)?;
    if !dates.iter().all(is_done) {
        content = ui::fresh::whole(format!("{PATH}/refunds"), content, lang);
    }
    Ok((!dates.is_empty()).then(|| titled(lang.pick("취소된 회차", "Cancelled dates"), [content])))
}

pub async fn refunds(visit: Visit) -> Reply {
    ui::fresh::part(progress(&recent(&visit).await?, visit.lang)?)
}

async fn recent(visit: &Visit) -> Result<Vec<Cancellation>, Refusal> {
    let (engine, mut dates) = (&visit.engine, Vec::new());
    for date in engine.canceled_dates(&visit.caller, engine.now().plus_days(-SHOWN_DAYS))?.into_iter().take(SHOWN_DATES)
    {
        dates.push(engine.cancellation(&visit.caller, date).await?);
    }
    Ok(dates)
}

fn is_done(date: &Cancellation) -> bool {
    date.tickets_left == 0 && date.sending.count == 0
}

fn progress(dates: &[Cancellation], lang: Lang) -> Result<Html, Refusal> {
    let one = |date: &Cancellation| {
        let Cancellation { event, tickets_left, sending, sent, refused, .. } = date;
        let tally = |tally: &Tally| format!("{} · {}", grouped(tally.count), ui::won(tally.amount, lang));
        let (over, in_all) = (sent.count + refused.count, sent.count + refused.count + sending.count);
        let facts = [
            (*tickets_left > 0).then(|| (lang.pick("환불할 티켓", "Tickets still to refund"), grouped(*tickets_left))),
            (in_all > 0).then(|| (lang.pick("카드 환불 완료", "Sent to cards"), tally(sent))),
            (sending.count > 0).then(|| (lang.pick("보내는 중", "Sending"), tally(sending))),
            (refused.count > 0)
                .then(|| (lang.pick("거절되어 잔액에 넣음", "Refused, and in balances"), tally(refused))),
        ];
        let state = match is_done(date) {
            true => ui::badge(Tone::Good, lang.pick("환불 완료", "All refunded")),
            false => view! { <progress max=in_all.max(1) value=over aria-label=lang.pick("환불 진행", "Refunds done")></progress> }.html(),
        };
        let when = time::long(event.starts_at, &time::zone(&event.zone_id)?, lang);
        Ok(card(&event.name, [hint(&when), state, ui::facts(facts.into_iter().flatten())]))
    };
    Ok(all(dates.iter().map(one).collect::<Result<Vec<_>, Refusal>>()?))
}
