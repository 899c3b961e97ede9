//! Paying by card: the way to the gateway's window, the way back, and sending unspent money back.

use axum::extract::{Path, Query};
use leptos::prelude::*;
use usher_domain::funding::{CardMoney, CardPayment, CardState, Comeback, SentBack};
use usher_domain::seating::ReservationState;
use usher_domain::{CardPaymentId, Lang, ReservationId, Won};
use usher_engine::Outcome;

use crate::page::{Reply, Visit, redirect};
use crate::ui::{self, Form, Html, ToHtml, Tone};
use crate::{account, paths};

const REFRESH_SECONDS: &str = "5";

/// The gateway's `successUrl`.
pub async fn come_back(visit: Visit, Query(comeback): Query<Comeback>) -> Reply {
    let payment = visit.engine.come_back(&comeback).await?;
    redirect(format!("/card-payments/{}", payment.id))
}

/// How a payment stands. It is also the gateway's `failUrl`, whose query anyone can write and so is not shown.
pub async fn show(visit: Visit, Path(id): Path<CardPaymentId>) -> Reply {
    let (lang, payment) = (visit.lang, visit.engine.card_payment(&visit.caller, id).await?);
    let (next, label) = match payment.reservation {
        Some(hold) => (paths::reservation(hold), lang.pick("예매로 돌아가기", "Back to the booking")),
        None => ("/account".to_owned(), lang.pick("내 티켓으로", "Back to my tickets")),
    };
    match (payment.state, payment.reservation) {
        (CardState::Paid, None) => return redirect("/account?done=top-up"),
        (CardState::Paid, Some(hold)) => {
            let state = visit.engine.order(&visit.caller, hold).await?.state;
            if matches!(state, ReservationState::Paid | ReservationState::Refunded) {
                return redirect(next);
            }
        }
        _ => {}
    }
    let (title, detail) = outcome(&payment, lang);
    let mut page = visit.page(title).narrow().render(view! {
        <div class="card stack waiting">
            <p class="eyebrow">{ui::won(payment.amount, lang)}</p>
            <h1>{title}</h1>
            <p class="muted">{detail}</p>
            <a class="button primary" href=next>{label}</a>
        </div>
    })?;
    if payment.state == CardState::Confirming {
        page.headers_mut().insert("refresh", axum::http::HeaderValue::from_static(REFRESH_SECONDS));
    }
    Ok(page)
}

fn outcome(payment: &CardPayment, lang: Lang) -> (&'static str, &'static str) {
    match payment.state {
        CardState::Open | CardState::Failed => lang.pick(
            (
                "결제되지 않았습니다",
                "결제가 취소 또는 거절되었거나 좌석 선점 시간이 지났습니다. 카드에는 청구되지 않았습니다.",
            ),
            ("Your card was not charged", "The payment was cancelled or declined, or the hold ran out first."),
        ),
        CardState::Confirming => lang.pick(
            ("결제를 확인하고 있습니다", "다시 결제하지 마세요. 이 페이지를 닫아도 결제사의 응답이 오면 반영됩니다."),
            (
                "Checking your payment",
                "Please do not pay again. It counts as soon as the gateway answers, even if you leave.",
            ),
        ),
        CardState::Paid => lang.pick(
            (
                "결제 금액이 잔액으로 들어왔습니다",
                "예매는 아직 완료되지 않았습니다. 이 금액으로 예매하거나, 내 티켓에서 카드로 돌려받을 수 있습니다.",
            ),
            (
                "The money is in your balance",
                "The seats are not booked. Spend it on seats, or send it back to your card from My tickets.",
            ),
        ),
        CardState::Disputed => lang.pick(
            (
                "결제 금액이 맞지 않습니다",
                "결제사가 다른 금액을 승인해 잔액에 반영하지 않았습니다. 주최 측에 문의해 주세요.",
            ),
            (
                "The amount does not match",
                "The gateway took another amount, so nothing was credited. Please contact the organiser.",
            ),
        ),
    }
}

pub async fn send_back(visit: Visit, form: Form) -> Reply {
    match visit.engine.send_back(&visit.once(form.text("key"), "send back")?).await {
        Ok(SentBack { refused: Won::ZERO, sending: Won::ZERO, .. }) => redirect("/account?done=sent-back"),
        Ok(SentBack { refused: Won::ZERO, .. }) => redirect("/account"),
        Ok(_) => redirect("/account?done=not-sent-back"),
        Err(refusal) => account::overview(&visit, &form.refused(refusal)?).await,
    }
}

/// For the checkout, which would otherwise invite a second payment.
pub async fn confirming(visit: &Visit, hold: ReservationId) -> Outcome<Option<Html>> {
    let warning = visit.lang.pick(
        "이 예매의 카드 결제를 확인하고 있습니다. 확인되면 자동으로 반영되니, 다시 결제하지 마세요.",
        "Your card payment for these seats is being checked, and will count by itself. Please do not pay again.",
    );
    let payments = visit.engine.confirming_payments(&visit.caller).await?;
    Ok(payments.iter().any(|payment| payment.reservation == Some(hold)).then(|| ui::notice(Tone::Warn, warning)))
}

/// For the account page: what is with the gateway, and what can go back to the card.
pub fn card_money(visit: &Visit, money: CardMoney, form: &Form) -> Html {
    let lang = visit.lang;
    let open = [
        (money.confirming, lang.pick("결제사에서 확인 중인 결제", "Waiting for the card gateway to confirm")),
        (money.sending, lang.pick("카드로 돌려보내는 중", "On its way back to your card")),
    ];
    let open = open.into_iter().filter(|(amount, _)| *amount > Won::ZERO);
    let open = open.map(|(amount, what)| ui::notice(Tone::Info, &format!("{what}: {}", ui::won(amount, lang))));
    let back = (money.unspent > Won::ZERO).then(|| {
        let amount = ui::won(money.unspent, lang);
        let label = lang.pick(format!("{amount} 카드로 돌려받기"), format!("Send {amount} back to my card"));
        view! {
            <form class="stack" method="post" action="/account/card-returns">
                {form.key()}
                <button class="button quiet">{label}</button>
            </form>
        }
    });
    view! { {open.collect::<Vec<_>>()} {back} }.html()
}
