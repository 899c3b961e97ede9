//! The checkout: the hold's countdown, the balance, a top-up in place, and the payment.

use gloo_timers::future::TimeoutFuture;
use leptos::prelude::*;
use leptos::server_fn::codec::Json;
use leptos::web_sys::{HtmlInputElement, SubmitEvent};
use serde::{Deserialize, Serialize};
use usher_domain::{ConcertId, Lang, ReservationId};

use super::browser;
use super::call::{Answer, Unanswered, ask, in_time};
use super::clock::{Deadline, timer};
use super::{alert, fact};
use crate::{paths, text};

const HURRY_SECONDS: u32 = 60;
const REFRESH_MILLIS: u32 = 2000;
/// A top-up's result is shown no sooner, so that the second half of a double tap finds it still under way.
const DOUBLE_TAP_MILLIS: u32 = 500;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Funds {
    pub balance: i64,
    /// What the top-up field starts with; none where points cannot be had for the asking.
    pub offer: Option<String>,
    /// What a card would pay, or 0.
    pub by_card: i64,
    /// Whether a payment window is open, in which the buyer may have agreed.
    pub has_window: bool,
    /// Sent with the next top-up, so that a second click or a retry credits nothing more.
    pub key: String,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Bill {
    pub concert: ConcertId,
    pub reservation: ReservationId,
    pub amount: i64,
    pub deadline: Deadline,
}

/// Once the hold is paid, cancelled or changed, answers with the page that says how.
#[server(prefix = "/live", endpoint = "funds", input = Json)]
pub async fn read_funds(reservation: ReservationId, seen: String) -> Result<Answer<Funds>, Unanswered> {
    let visit = crate::page::Visit::of_call()?;
    let answer = crate::wallet::funds_for(&visit, reservation, &seen).await;
    Ok(answer.unwrap_or_else(|refusal| Answer::of(Err(refusal), visit.lang)))
}

#[server(prefix = "/live", endpoint = "top-up", input = Json)]
pub async fn top_up(reservation: ReservationId, amount: String, key: String) -> Result<Answer<Funds>, Unanswered> {
    let visit = crate::page::Visit::of_call()?;
    Ok(Answer::of(crate::wallet::top_up_for(&visit, reservation, &amount, &key).await, visit.lang))
}

/// Answers with the page to go to, or a refusal.
#[server(prefix = "/live", endpoint = "pay", input = Json)]
pub async fn pay(reservation: ReservationId, seen: String) -> Result<Answer<()>, Unanswered> {
    let visit = crate::page::Visit::of_call()?;
    Ok(match crate::wallet::pay(&visit, reservation, &seen).await {
        Ok(next) => Answer::Go(next),
        Err(refusal) => Answer::of(Err(refusal), visit.lang),
    })
}

#[island]
pub fn Checkout(lang: Lang, bill: Bill, seen: String, funds: Funds, problem: String) -> impl IntoView {
    let (seconds, funds, problem) = (bill.deadline.run(), RwSignal::new(funds), RwSignal::new(problem));
    let (path, is_free) = (paths::reservation(bill.reservation), bill.amount == 0);
    let seen = RwSignal::new(seen);
    browser::spawn(follow(bill.reservation, seen.get_untracked(), funds, problem, seconds));

    let on_top_up = move |event: SubmitEvent| {
        event.prevent_default();
        if browser::is_busy() {
            return;
        }
        let amount = browser::element::<HtmlInputElement>("amount").map(|input| input.value()).unwrap_or_default();
        browser::busy(true);
        browser::spawn(async move {
            let second_tap = TimeoutFuture::new(DOUBLE_TAP_MILLIS);
            let answer = ask(top_up(bill.reservation, amount, funds.get_untracked().key), lang).await;
            second_tap.await;
            browser::busy(false);
            match answer {
                Ok(fresh) => {
                    let next = if fresh.balance < bill.amount { "amount" } else { "pay" };
                    problem.set(String::new());
                    funds.set(fresh);
                    browser::focus(next).await;
                }
                Err(reason) => problem.set(reason),
            }
        });
    };
    let on_pay = move |event: SubmitEvent| {
        // A card payment leaves for the gateway's window, as the plain form does.
        if funds.get_untracked().by_card > 0 {
            return;
        }
        event.prevent_default();
        browser::spawn(async move {
            browser::busy(true);
            if let Err(reason) = ask(pay(bill.reservation, seen.get_untracked()), lang).await {
                browser::busy(false);
                problem.set(reason);
            }
        });
    };

    move || {
        let (seconds, funds) = (seconds.get(), funds.get());
        // With a window open, only the server knows whether the card paid at the last moment.
        let is_over = seconds == 0 && !funds.has_window;
        let lacking = bill.amount - funds.balance;
        let clock = lang.pick("결제까지 남은 시간", "Your seats are held for").to_owned();
        let lapsed = lang.pick("시간이 지나 좌석이 해제되었습니다.", "Time ran out and the seats were released.");
        let (action, amount, (before, after)) = match funds.by_card > 0 {
            true => ("/card-payment", funds.by_card, lang.pick(("카드로 ", " 결제하기"), ("Pay ", " by card"))),
            false => ("/payment", bill.amount, lang.pick(("", " 결제하기"), ("Pay ", ""))),
        };
        let pay_label = match is_free {
            true => lang.pick("무료로 예매하기", "Book for free").to_owned(),
            false => [before, &text::won(amount, lang), after].concat(),
        };
        let urgency = if seconds <= HURRY_SECONDS { "timer warn" } else { "timer" };
        let can_top_up = lacking > 0 && funds.offer.is_some();
        let pay_class = if lacking > 0 && funds.by_card == 0 { "button block" } else { "button primary block" };
        view! {
            <div class="card stack" hidden=is_over>
                {timer(clock, seconds, urgency, lang)}
                <div role="status" hidden=is_free>{sums(bill.amount, &funds, lang)}</div>
                {alert(problem.get())}
                <form method="post" action=path.clone() + "/top-up" hidden=!can_top_up on:submit=on_top_up>
                    {top_up_fields(funds, lang)}
                </form>
                <form method="post" action=path.clone() + action on:submit=on_pay>
                    <input type="hidden" name="seen" value=seen.get_untracked() />
                    <button id="pay" class=pay_class>{pay_label}</button>
                </form>
            </div>
            <div class="card stack lapsed" hidden=!is_over>
                {alert(if is_over { lapsed.to_owned() } else { String::new() })}
                <a class="button primary block" href=paths::dates(bill.concert)>
                    {lang.pick("좌석 다시 고르기", "Choose seats again")}
                </a>
            </div>
        }
    }
}

/// Looking is not activity, so this goes on untouched until the hold is over.
async fn follow(
    reservation: ReservationId,
    seen: String,
    funds: RwSignal<Funds>,
    problem: RwSignal<String>,
    seconds: RwSignal<u32>,
) {
    loop {
        browser::nap(REFRESH_MILLIS).await;
        if document().hidden() {
            continue;
        }
        let (before, is_last) = (funds.get_untracked(), seconds.get_untracked() == 0);
        match in_time(read_funds(reservation, seen.clone())).await {
            // This page's own press is under way, or has overtaken the answer.
            _ if browser::is_busy() || funds.get_untracked() != before => {}
            Ok(Answer::Go(page)) => return browser::go(&page),
            Ok(Answer::Value(fresh)) => {
                // A top-up that got no answer must be the same request when it is pressed again.
                let offer = if problem.get_untracked().is_empty() { fresh.offer } else { before.offer.clone() };
                let fresh = Funds { key: before.key.clone(), offer, ..fresh };
                let is_over = is_last && !fresh.has_window;
                if fresh != before {
                    funds.set(fresh);
                }
                if is_over {
                    return;
                }
            }
            _ => {}
        }
    }
}

/// Someone who pays all by card is shown no balance.
fn sums(amount: i64, &Funds { balance, by_card, ref offer, .. }: &Funds, lang: Lang) -> impl IntoView + use<> {
    let total = (lang.pick("결제 금액", "To pay"), amount, "total");
    let rest = match balance < amount {
        true => lang.pick("부족한 금액", "You still need"),
        false => lang.pick("결제 후 잔액", "Left after paying"),
    };
    let rows = match by_card {
        _ if by_card == 0 || offer.is_some() => {
            vec![(lang.pick("내 잔액", "Your balance"), balance, ""), (rest, (balance - amount).abs(), ""), total]
        }
        _ if by_card == amount => vec![total],
        _ => vec![
            (lang.pick("잔액에서", "From your balance"), amount - by_card, ""),
            (lang.pick("카드로", "By card"), by_card, ""),
            total,
        ],
    };
    let rows = rows.into_iter().map(|(name, amount, class)| fact(name, text::won(amount, lang), class));
    view! { <dl class="facts">{rows.collect_view()}</dl> }
}

fn top_up_fields(funds: Funds, lang: Lang) -> impl IntoView {
    view! {
        <div class="row end">
            <div class="field grow">
                <label for="amount">{lang.pick("충전할 금액 (원)", "Top-up amount (won)")}</label>
                <input id="amount" name="amount" inputmode="numeric" autocomplete="off" value=funds.offer />
            </div>
            <input type="hidden" name="key" value=funds.key />
            <button class="button primary">{lang.pick("충전", "Top up")}</button>
        </div>
    }
}
