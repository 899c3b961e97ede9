//! A person's own page: tickets, balance, ledger and account.

use leptos::prelude::*;
use usher_domain::account::Profile;
use usher_domain::seating::ReservationState;
use usher_domain::ticket::Order;
use usher_domain::{Instant, Page, PageQuery};
use usher_engine::Outcome;

use crate::page::{Reply, Visit, redirect};
use crate::ui::{self, Form, Html, ToHtml, Tone};
use crate::{seating, ticket, wallet};

const ORDERS_A_PAGE: i64 = 10;
const RETURNS_SHOWN: i64 = 5;
const LEDGER_ROWS: i64 = 5;
/// A ticket stays among the coming ones for this long after its start.
const LATECOMER_SECONDS: i64 = 6 * 3600;

pub async fn show(visit: Visit) -> Reply {
    overview(&visit, &Form::new(visit.lang)).await
}

pub async fn send_verification(visit: Visit) -> Reply {
    visit.engine.request_verification(&visit.caller).await?;
    // The form's own part of the page says that it was sent.
    let page = if visit.path().starts_with("/concerts/") { visit.path() } else { "/account" };
    redirect(format!("{page}?done=verification#verification"))
}

/// `funding` is the form that was sent to add money, if it was refused.
pub async fn overview(visit: &Visit, funding: &Form) -> Reply {
    let (lang, engine, caller, id) = (visit.lang, &visit.engine, &visit.caller, visit.caller.account()?);
    let last_key = visit.asked("lastKey").parse().ok();
    let ((profile, ledger), orders, card_money, returns) = tokio::try_join!(
        engine.statement(caller, id, LEDGER_ROWS),
        engine.orders(caller, id, true, PageQuery { size: Some(ORDERS_A_PAGE), last_key }),
        engine.card_money(caller),
        engine.card_returns(caller, id, PageQuery::of(RETURNS_SHOWN)),
    )?;
    let balance = wallet::balance_card(visit, profile.balance, card_money, funding);
    let cards = coming_first(visit, &orders).await?;
    let cards = cards.iter().map(|order| ticket::listed_order(order, lang)).collect::<Result<Vec<_>, _>>()?;
    let holds = engine.known_holds(caller)?;
    let holds: Vec<_> = holds.iter().map(|(hold, concert)| seating::open_hold(*hold, Some(concert), lang)).collect();
    let all = ledger
        .has_next
        .then(|| view! { <a class="button quiet" href="/account/ledger">{lang.pick("전체 보기", "See all")}</a> });
    let ledger = wallet::has_wallet(engine.site(), profile.balance).then(|| {
        view! {
            <section class="stack">
                <div class="row spread"><h2>{lang.pick("이용 내역", "Ledger")}</h2> {all}</div>
                {wallet::ledger_table(visit, &ledger.contents)}
            </section>
        }
    });
    let title = lang.pick("내 티켓", "My tickets");

    visit.page(title).refused(funding.refusal()).render(view! {
        <h1>{title}</h1>
        {news(visit).filter(|_| funding.refusal().is_none())}
        {holds}
        <div class="split">
            <div class="stack">
                {orders.is_empty.then(|| ui::empty(lang.pick("아직 예매한 티켓이 없습니다.", "You have no tickets yet.")))}
                {cards}
                {ui::pager(visit, &orders)}
            </div>
            <div class="stack loose">
                {wallet::returns_card(visit, &returns.contents)}
                {balance}
                {ledger}
                {person(visit, &profile)}
            </div>
        </div>
    })
}

/// Pages go by the time of booking. Within one, what comes next is first, and the first page has all to come.
async fn coming_first(visit: &Visit, page: &Page<Order>) -> Outcome<Vec<Order>> {
    let (mut orders, since) = (page.contents.clone(), visit.engine.now().plus_seconds(-LATECOMER_SECONDS));
    if page.is_first && page.has_next {
        let coming = visit.engine.coming_orders(&visit.caller, since).await?;
        orders.extend(coming.into_iter().filter(|one| page.contents.iter().all(|order| order.key != one.key)));
    }
    orders.sort_by_key(|order| match order.event.starts_at.into() {
        start if order.state == ReservationState::Paid && since < start => start,
        _ => Instant(i64::MAX),
    });
    Ok(orders)
}

fn news(visit: &Visit) -> Option<Html> {
    let lang = visit.lang;
    if visit.just_did("not-sent-back") {
        let text = lang.pick(
            "결제사가 취소를 거절한 금액은 잔액으로 되돌렸습니다. 카드에 다시 청구되지는 않았습니다. 주최 측에 문의해 주세요.",
            "The gateway refused to take the money, so it is in your balance again. Your card was not charged again. Please contact the organiser.",
        );
        return Some(ui::notice(Tone::Warn, text));
    }
    let news = [
        ("top-up", lang.pick("충전했습니다.", "Your balance is topped up.")),
        ("voucher", wallet::redeemed(lang)),
        (
            "sent-back",
            lang.pick(
                "카드로 돌려보냈습니다. 카드사에 반영되기까지 며칠 걸릴 수 있습니다.",
                "The money is sent back. Your card may take a few days to show it.",
            ),
        ),
        ("refund", lang.pick("환불 금액이 잔액으로 들어왔습니다.", "The refund is in your balance.")),
        ("refund-to-card", lang.pick("환불 금액을 카드로 돌려보냅니다.", "The refund is on its way to your card.")),
        (
            "refund-to-both",
            lang.pick(
                "카드로 결제한 금액은 카드로 돌려보내고, 나머지는 잔액으로 들어왔습니다.",
                "What your card paid is on its way back to it, and the rest is in your balance.",
            ),
        ),
        ("given-back", lang.pick("티켓을 반납했습니다.", "You gave the ticket back.")),
        ("password", lang.pick("비밀번호를 설정했습니다.", "Your password is set.")),
        (
            "verified-before",
            lang.pick(
                "이미 쓴 링크이거나 기한이 지났습니다. 지금 로그인한 계정은 인증되어 있습니다.",
                "That link is used or has expired. The account that you are signed in to is confirmed.",
            ),
        ),
        ("verified", lang.pick("이메일을 인증했습니다.", "Your e-mail address is confirmed.")),
    ];
    news.into_iter().find(|(what, _)| visit.just_did(what)).map(|(_, text)| ui::notice(Tone::Good, text))
}

pub fn verification_form(visit: &Visit) -> Html {
    let lang = visit.lang;
    let sent = lang.pick("인증 메일을 보냈습니다.", "A confirmation link is on its way.");
    let advice = lang.pick(
        "이메일이 아직 인증되지 않았습니다. 메일로 보내 드린 링크를 열어 주세요.",
        "Your e-mail address is not confirmed yet. Open the link that we mailed to you.",
    );
    view! {
        <form id="verification" class="stack" method="post" action="/account/verification">
            {visit.just_did("verification").then(|| ui::notice(Tone::Good, sent))}
            <p class="muted small">{advice}</p>
            <button class="button">{lang.pick("인증 메일 다시 보내기", "Send the link again")}</button>
        </form>
    }
    .html()
}

fn person(visit: &Visit, profile: &Profile) -> Html {
    let lang = visit.lang;
    let verification = (!profile.verified && visit.engine.site().sends_mail).then(|| verification_form(visit));
    view! {
        <section class="card stack">
            <div>
                <h2>{&*profile.name}</h2>
                <p class="muted small">{profile.email.as_deref()}</p>
            </div>
            {verification}
            <form class="row spread" method="post" action="/sign-out">
                <button class="button">{lang.pick("로그아웃", "Sign out")}</button>
                <a class="button quiet" href="/account/erase">{lang.pick("회원 탈퇴", "Delete my account")}</a>
            </form>
        </section>
    }
    .html()
}
