//! Money going back to a card, as its owner sees it.

use leptos::prelude::*;
use usher_domain::funding::{CardMoney, ReturnReason, ReturnRow, ReturnState, SentBack};
use usher_domain::{Lang, Won};

use crate::account;
use crate::page::{Reply, Visit, redirect};
use crate::ui::{self, Form, Html, ToHtml, Tone, time};

pub async fn send_back(visit: Visit, form: Form) -> Reply {
    match visit.engine.send_back(&visit.once(form.text("key"), "send back")?).await {
        Ok(SentBack { refused: Won::ZERO, sending: Won::ZERO, .. }) => redirect("/account?done=sent-back"),
        Ok(SentBack { refused: Won::ZERO, .. }) => redirect("/account"),
        Ok(_) => redirect("/account?done=not-sent-back"),
        Err(refusal) => account::overview(&visit, &form.refused(refusal)?).await,
    }
}

pub fn send_back_form(money: CardMoney, form: &Form, lang: Lang) -> Option<Html> {
    (money.unspent > Won::ZERO).then(|| {
        let amount = ui::won(money.unspent, lang);
        let label = lang.pick(format!("{amount} 카드로 돌려받기"), format!("Send {amount} back to my card"));
        view! {
            <form class="stack" method="post" action="/account/card-returns">
                {form.key()}
                <button class="button quiet">{label}</button>
            </form>
        }
        .html()
    })
}

pub fn returns_card(visit: &Visit, returns: &[ReturnRow]) -> Option<Html> {
    let lang = visit.lang;
    let line = |back: &ReturnRow| {
        let advice = match back.state {
            ReturnState::Sending => {
                lang.pick("자동으로 처리되며, 따로 하실 일은 없습니다.", "It goes by itself; you need do nothing.")
            }
            ReturnState::Sent => {
                lang.pick("카드사에 반영되기까지 며칠 걸릴 수 있습니다.", "Your card may take a few days to show it.")
            }
            ReturnState::Refused => lang.pick(
                "결제사가 거절해 잔액에 넣어 두었습니다. 예매에 쓰거나, 주최 측에 환불을 요청해 주세요.",
                "The gateway refused, so it was put in your balance. Spend it, or ask the organiser to pay it back.",
            ),
        };
        let reference = back.reference.as_ref().unwrap_or(&back.payment_reference);
        view! {
            <li>
                <div class="row spread"><strong>{ui::won(back.amount, lang)}</strong> {return_badge(back.state, lang)}</div>
                <p class="small">{format!("{} · {}", return_reason(back.reason, lang), time::short(back.created_at, visit.engine.zone()))}</p>
                <p class="muted small">{advice}</p>
                <p class="muted small reference">{format!("{}: {reference}", lang.pick("거래 번호", "Reference"))}</p>
            </li>
        }
    };
    (!returns.is_empty()).then(|| {
        view! {
            <section class="card stack" id="card-returns">
                <h2>{lang.pick("카드 환불", "Back to your card")}</h2>
                <ul class="plain divided">{returns.iter().map(line).collect::<Vec<_>>()}</ul>
            </section>
        }
        .html()
    })
}

pub fn return_badge(state: ReturnState, lang: Lang) -> Html {
    match state {
        ReturnState::Sending => ui::badge(Tone::Info, lang.pick("보내는 중", "Sending")),
        ReturnState::Sent => ui::badge(Tone::Good, lang.pick("완료", "Sent")),
        ReturnState::Refused => ui::badge(Tone::Bad, lang.pick("실패", "Failed")),
    }
}

pub fn return_reason(reason: ReturnReason, lang: Lang) -> &'static str {
    match reason {
        ReturnReason::Refund => lang.pick("티켓 환불", "Ticket refund"),
        ReturnReason::DateCanceled => lang.pick("공연 취소", "Cancelled date"),
        ReturnReason::NoSeats => lang.pick("예매되지 않은 결제", "Payment that booked no seats"),
        ReturnReason::Unspent => lang.pick("쓰지 않은 충전금", "Unspent balance"),
    }
}
