//! The way back from the gateway's window, and how a card payment stands.

use axum::extract::{Path, Query};
use axum::http::HeaderValue;
use leptos::prelude::*;
use usher_domain::funding::{CardPayment, CardState, Comeback};
use usher_domain::{CardPaymentId, Lang, Won};

use crate::page::{Reply, Visit, redirect, with_query};
use crate::paths;
use crate::ui::{self, Html, ToHtml, Tone};

/// Where the gateway sends the buyer. Without the payment's key, they did not agree.
pub async fn come_back(visit: Visit, Query(comeback): Query<Comeback>) -> Reply {
    let payment = match comeback.payment_key.is_empty() {
        true => visit.engine.payment_with_reference(&comeback.order_id).await?,
        false => visit.engine.come_back(&comeback).await?,
    };
    redirect(format!("/card-payments/{}", payment.reference))
}

/// By its id for its owner, or by its order number for anyone: a card's app may come back in another browser.
/// It is also the gateway's `failUrl`, whose query anyone can write and so is not shown.
pub async fn show(visit: Visit, Path(name): Path<String>) -> Reply {
    let payment = match name.parse::<CardPaymentId>() {
        Ok(id) => visit.engine.card_payment(&visit.caller, id).await?,
        Err(_) => visit.engine.payment_with_reference(&name).await?,
    };
    let (lang, is_owner) = (visit.lang, visit.caller.account() == Ok(payment.account));
    let has_missed = visit.engine.has_missed_its_seats(&payment).await?;
    let next = match payment.reservation {
        Some(hold) => paths::reservation(hold),
        None if payment.state == CardState::Paid => "/account?done=top-up".to_owned(),
        None => "/account".to_owned(),
    };
    if is_owner && payment.state == CardState::Paid && !has_missed {
        return redirect(next);
    }
    let (next, label) = match (is_owner, payment.reservation) {
        (false, _) => (with_query("/sign-in", &[("next", &next)]), lang.pick("로그인", "Sign in")),
        (true, Some(_)) => (next, lang.pick("예매로 돌아가기", "Back to the booking")),
        (true, None) => (next, lang.pick("내 티켓으로", "Back to my tickets")),
    };
    let (title, detail) = outcome(&payment, has_missed, lang);
    let page = visit.page(title).narrow().render(view! {
        <div class="card stack waiting">
            <p class="eyebrow">{ui::won(payment.amount, lang)}</p>
            <h1>{title}</h1>
            <p class="muted">{detail}</p>
            <a class="button primary" href=next>{label}</a>
        </div>
    });
    if payment.state == CardState::Confirming { reloading(page) } else { page }
}

/// For a page that waits on the gateway and has nothing to type into.
pub(super) fn reloading(page: Reply) -> Reply {
    let mut page = page?;
    page.headers_mut().insert("refresh", HeaderValue::from_static("3"));
    Ok(page)
}

pub(super) fn checking(lang: Lang) -> Html {
    let (title, detail) = being_checked(lang);
    view! { <div class="card stack waiting" role="status"><h2>{title}</h2> <p class="muted">{detail}</p></div> }.html()
}

/// For a page that would otherwise invite paying the same money again.
pub(super) fn pending_payment(amount: Won, lang: Lang) -> Option<Html> {
    let shown = ui::won(amount, lang);
    let text = lang.pick(
        format!("카드 결제 {shown}을 확인하고 있습니다. 확인되면 자동으로 반영되니, 같은 금액을 다시 결제하지 마세요."),
        format!("A card payment of {shown} is being checked, and will count by itself. Please do not pay it again."),
    );
    (amount > Won::ZERO).then(|| ui::notice(Tone::Info, &text))
}

fn being_checked(lang: Lang) -> (&'static str, &'static str) {
    lang.pick(
        (
            "결제를 확인하고 있습니다",
            "결제사의 응답이 늦어지고 있습니다. 다시 결제하지 마세요. 이 페이지를 닫아도 응답이 오면 반영됩니다.",
        ),
        (
            "Your payment is being checked",
            "The card gateway has not answered yet. Please do not pay again. It counts as soon as the gateway answers, even if you leave.",
        ),
    )
}

fn outcome(payment: &CardPayment, has_missed: bool, lang: Lang) -> (&'static str, &'static str) {
    match payment.state {
        CardState::Open | CardState::Failed => lang.pick(
            (
                "결제되지 않았습니다",
                "결제가 취소 또는 거절되었거나, 좌석 선점이 끝났거나, 다른 결제를 새로 시작했습니다. 이 결제는 카드에 청구되지 않았습니다.",
            ),
            (
                "Your card was not charged",
                "This payment was cancelled or declined, the hold ended first, or another payment took its place.",
            ),
        ),
        CardState::Confirming => being_checked(lang),
        CardState::Paid if !has_missed && payment.reservation.is_some() => lang.pick(
            ("결제가 완료되었습니다", "예매한 계정으로 로그인하면 티켓을 볼 수 있습니다."),
            ("Payment received", "Sign in to see your tickets."),
        ),
        CardState::Paid if !has_missed => lang.pick(
            ("결제가 완료되었습니다", "충전한 계정으로 로그인하면 잔액을 볼 수 있습니다."),
            ("Payment received", "Sign in to see your balance."),
        ),
        CardState::Paid => lang.pick(
            ("예매되지 않았습니다", "결제가 확인되었을 때는 좌석을 예매할 수 없어, 결제 금액을 돌려드립니다. 진행 상황은 예매 내역에 있습니다."),
            (
                "The seats were not booked",
                "Your payment came through when they could no longer be booked, so you get it back. The booking shows how.",
            ),
        ),
        CardState::Disputed => lang.pick(
            ("결제 금액이 맞지 않습니다", "결제사가 다른 금액을 승인해 반영하지 않았습니다. 주최 측에 문의해 주세요."),
            (
                "The amount does not match",
                "The gateway took another amount, so the payment does not count. Please contact the organiser.",
            ),
        ),
    }
}
