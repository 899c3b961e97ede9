//! The checkout: the hold's countdown, the balance, a top-up in place, and the payment.

use leptos::prelude::*;
use leptos::server_fn::codec::Json;
use leptos::web_sys::{HtmlInputElement, SubmitEvent};
use serde::{Deserialize, Serialize};
use usher_domain::{ConcertId, Lang, ReservationId};

use super::browser::{self, Presence};
use super::call::{Answer, Unanswered, ask};
use super::clock::{Deadline, timer};
use super::{alert, fact};
use crate::{paths, text};

const HURRY_SECONDS: u32 = 60;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Funds {
    pub balance: i64,
    /// What the top-up field starts with; none where points cannot be had for the asking.
    pub offer: Option<String>,
    /// Whether a card pays what the balance lacks.
    pub by_card: bool,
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

/// `None` once the hold is paid or cancelled, as it may be in another tab.
#[server(prefix = "/live", endpoint = "funds", input = Json)]
pub async fn read_funds(reservation: ReservationId) -> Result<Answer<Option<Funds>>, Unanswered> {
    let visit = crate::page::Visit::of_call()?;
    Ok(Answer::of(crate::wallet::funds_for(&visit, reservation).await, visit.lang))
}

#[server(prefix = "/live", endpoint = "top-up", input = Json)]
pub async fn top_up(reservation: ReservationId, amount: String, key: String) -> Result<Answer<Funds>, Unanswered> {
    let visit = crate::page::Visit::of_call()?;
    Ok(Answer::of(crate::wallet::top_up_for(&visit, reservation, &amount, &key).await, visit.lang))
}

/// Answers with the way to the receipt, or a refusal.
#[server(prefix = "/live", endpoint = "pay", input = Json)]
pub async fn pay(reservation: ReservationId) -> Result<Answer<()>, Unanswered> {
    let visit = crate::page::Visit::of_call()?;
    Ok(match crate::wallet::pay(&visit, reservation).await {
        Ok(()) => Answer::Go(paths::reservation(reservation)),
        refused => Answer::of(refused, visit.lang),
    })
}

#[island]
pub fn Checkout(lang: Lang, bill: Bill, funds: Funds, problem: String) -> impl IntoView {
    let (seconds, funds, problem) = (bill.deadline.run(), RwSignal::new(funds), RwSignal::new(problem));
    let (path, is_free) = (paths::reservation(bill.reservation), bill.amount == 0);
    browser::spawn(follow_balance(bill.reservation, funds, seconds, lang));

    let on_top_up = move |event: SubmitEvent| {
        event.prevent_default();
        let amount = browser::element::<HtmlInputElement>("amount").map(|input| input.value()).unwrap_or_default();
        browser::spawn(async move {
            browser::busy(true);
            let answer = ask(top_up(bill.reservation, amount, funds.get_untracked().key), lang).await;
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
        if funds.get_untracked().by_card {
            return;
        }
        event.prevent_default();
        browser::spawn(async move {
            browser::busy(true);
            if let Err(reason) = ask(pay(bill.reservation), lang).await {
                browser::busy(false);
                problem.set(reason);
            }
        });
    };

    move || {
        let (seconds, funds) = (seconds.get(), funds.get());
        let lacking = bill.amount - funds.balance;
        let clock = lang.pick("결제까지 남은 시간", "Your seats are held for").to_owned();
        let lapsed = lang.pick("시간이 지나 좌석이 해제되었습니다.", "Time ran out and the seats were released.");
        let (action, amount, (before, after)) = match funds.by_card {
            true => ("/card-payment", lacking, lang.pick(("카드로 ", " 결제하기"), ("Pay ", " by card"))),
            false => ("/payment", bill.amount, lang.pick(("", " 결제하기"), ("Pay ", ""))),
        };
        let pay_label = match is_free {
            true => lang.pick("무료로 예매하기", "Book for free").to_owned(),
            false => [before, &text::won(amount, lang), after].concat(),
        };
        let urgency = if seconds <= HURRY_SECONDS { "timer warn" } else { "timer" };
        let can_top_up = lacking > 0 && funds.offer.is_some();
        let pay_class = if lacking > 0 && !funds.by_card { "button block" } else { "button primary block" };
        view! {
            <div class="card stack" hidden=seconds == 0>
                {timer(clock, seconds, urgency, lang)}
                <div role="status" hidden=is_free>{sums(bill.amount, funds.balance, lang)}</div>
                {alert(problem.get())}
                <form method="post" action=path.clone() + "/top-up" hidden=!can_top_up on:submit=on_top_up>
                    {top_up_fields(funds, lang)}
                </form>
                <form method="post" action=path.clone() + action on:submit=on_pay>
                    <button id="pay" class=pay_class>{pay_label}</button>
                </form>
            </div>
            <div class="card stack lapsed" hidden={seconds > 0}>
                {alert(if seconds == 0 { lapsed.to_owned() } else { String::new() })}
                <a class="button primary block" href=paths::dates(bill.concert)>
                    {lang.pick("좌석 다시 고르기", "Choose seats again")}
                </a>
            </div>
        }
    }
}

async fn follow_balance(reservation: ReservationId, funds: RwSignal<Funds>, seconds: RwSignal<u32>, lang: Lang) {
    let presence = Presence::watch();
    while seconds.get_untracked() > 0 {
        presence.next_refresh().await;
        let before = funds.get_untracked().balance;
        match ask(read_funds(reservation), lang).await {
            // The key of a top-up that may be retried stays until the balance moves, and an answer that a top-up
            // overtook is stale.
            Ok(Some(fresh)) if fresh.balance != before && funds.get_untracked().balance == before => funds.set(fresh),
            // This page's own press is on its way elsewhere.
            Ok(None) if !browser::is_busy() => return browser::reload(),
            _ => {}
        }
    }
}

fn sums(amount: i64, balance: i64, lang: Lang) -> impl IntoView {
    let outcome = if balance < amount {
        lang.pick("부족한 금액", "You still need")
    } else {
        lang.pick("결제 후 잔액", "Left after paying")
    };
    let rows = [
        (lang.pick("내 잔액", "Your balance"), balance, ""),
        (outcome, (balance - amount).abs(), ""),
        (lang.pick("결제 금액", "To pay"), amount, "total"),
    ];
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
