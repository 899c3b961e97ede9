//! A reservation's page: the checkout while it is held, and afterwards its receipt or how it ended.

use axum::extract::Path;
use leptos::prelude::*;
use usher_domain::seating::ReservationState;
use usher_domain::ticket::Order;
use usher_domain::wallet::CHARGE_WON;
use usher_domain::{Caller, Refusal, ReservationId, TopUp};
use usher_engine::Outcome;

use crate::concert::{Step, fees, step_heading};
use crate::live::checkout::{Bill, Checkout, Funds};
use crate::live::clock::Deadline;
use crate::page::{Reply, Visit, redirect};
use crate::ui::{self, Form, Html, ToHtml, Tone, time};
use crate::{paths, queue, text, ticket};

pub async fn show(visit: Visit, Path(id): Path<ReservationId>) -> Reply {
    page(&visit, id, None, &Form::new(visit.lang)).await
}

pub async fn top_up_posted(visit: Visit, Path(id): Path<ReservationId>, form: Form) -> Reply {
    match top_up_for(&visit, id, form.text("amount"), form.text("key")).await {
        Ok(_) => redirect(paths::reservation(id)),
        Err(refusal) => page(&visit, id, Some(&refusal), &form).await,
    }
}

pub async fn payment_posted(visit: Visit, Path(id): Path<ReservationId>) -> Reply {
    match pay(&visit, id).await {
        Ok(()) => redirect(paths::reservation(id)),
        Err(refusal) => page(&visit, id, Some(&refusal), &Form::new(visit.lang)).await,
    }
}

pub async fn card_posted(visit: Visit, Path(id): Path<ReservationId>) -> Reply {
    let order = visit.engine.order(&visit.caller, id).await?;
    match visit.engine.pay_by_card(&buyer(&visit, &order).await, id).await {
        Ok(window) => redirect(&*window.checkout_url),
        Err(refusal) => page(&visit, id, Some(&refusal), &Form::new(visit.lang)).await,
    }
}

/// Lets the seats go, and returns to the grid that they came from.
pub async fn cancel(visit: Visit, Path(id): Path<ReservationId>) -> Reply {
    let order = visit.engine.order(&visit.caller, id).await?;
    visit.engine.cancel_hold(&buyer(&visit, &order).await, id).await?;
    let concert = visit.engine.concert(&visit.caller, order.concert_id).await?;
    let sections = concert.dates.iter().filter(|date| date.date_id == order.date_id).flat_map(|date| &date.sections);
    let first = order.seat_numbers.first().map_or(1, |number| number.0);
    let section = sections.filter(|section| section.first_seat <= first).count();
    redirect(paths::section(order.concert_id, order.date_id, section as u32))
}

pub async fn pay(visit: &Visit, id: ReservationId) -> Outcome<()> {
    let order = visit.engine.order(&visit.caller, id).await?;
    visit.engine.pay(&buyer(visit, &order).await, id).await.map(drop)
}

pub async fn top_up_for(visit: &Visit, id: ReservationId, amount: &str, key: &str) -> Outcome<Funds> {
    let order = visit.engine.order(&visit.caller, id).await?;
    let (caller, charge) = super::charge(visit, amount, key)?;
    visit.engine.top_up(&caller, charge).await?;
    funds(visit, &order).await
}

/// `None` once there is no checkout to show. The checkout itself shows that its time has run out.
pub async fn funds_for(visit: &Visit, id: ReservationId) -> Outcome<Option<Funds>> {
    let order = visit.engine.order(&visit.caller, id).await?;
    let is_open = matches!(order.state, ReservationState::Held | ReservationState::Lapsed) && !order.event.canceled;
    if is_open { funds(visit, &order).await.map(Some) } else { Ok(None) }
}

/// The caller with their queue token if they still have one. Payment ends it, and a repeat needs none.
async fn buyer(visit: &Visit, order: &Order) -> Caller {
    queue::turn(visit, order.concert_id).await.map_or_else(|_| visit.caller.clone(), |(caller, _)| caller)
}

async fn funds(visit: &Visit, order: &Order) -> Outcome<Funds> {
    let balance = visit.engine.balance(&visit.caller, order.user_id).await?.balance;
    let offer = (order.amount - balance).0.clamp(*CHARGE_WON.start(), *CHARGE_WON.end());
    let offer = (visit.engine.site().top_up == TopUp::Free).then(|| text::grouped(offer));
    let by_card = visit.engine.site().top_up == TopUp::Toss && balance < order.amount;
    Ok(Funds { balance: balance.0, offer, by_card, key: ui::retry_key() })
}

/// `refusal` is of the payment or the top-up. A refused voucher is in `form`.
pub(super) async fn page(visit: &Visit, id: ReservationId, refusal: Option<&Refusal>, form: &Form) -> Reply {
    let (lang, order) = (visit.lang, visit.engine.order(&visit.caller, id).await?);
    let payment = match order.state {
        ReservationState::Paid | ReservationState::Refunded => return ticket::receipt(visit, &order).await,
        _ if order.event.canceled => ended(visit, &order, lang.pick("취소된 회차입니다.", "This date is cancelled.")),
        ReservationState::Held => {
            let mut funds = funds(visit, &order).await?;
            funds.offer = funds.offer.map(|offer| form.all("amount").next().map_or(offer, str::to_owned));
            let confirming = if funds.by_card { super::card::confirming(visit, id).await? } else { None };
            view! { {confirming} {payment(visit, &order, funds, refusal, form)} }.html()
        }
        ReservationState::Lapsed => ended(
            visit,
            &order,
            lang.pick("시간이 지나 좌석이 해제되었습니다.", "Time ran out and the seats were released."),
        ),
        ReservationState::Canceled => {
            ended(visit, &order, lang.pick("선택을 취소한 좌석입니다.", "You let these seats go."))
        }
    };
    let (title, zone) = (lang.pick("결제", "Checkout"), time::zone(&order.event.zone_id)?);
    let seats = order.seats.iter().map(|place| {
        view! { <li class="row spread"><span>{ticket::seat_name(place, lang)}</span> <span>{ui::price(place.price, lang)}</span></li> }
    });
    // Without JavaScript the countdown stands still, so the deadline is also given as a time.
    let until = (order.state == ReservationState::Held && !order.event.canceled).then(|| {
        let until = time::clock(order.hold_expires_at, &zone);
        let until = lang
            .pick(format!("{until}까지 결제해 주세요 ({})", zone.name()), format!("Pay by {until} ({})", zone.name()));
        view! { <p class="muted small until-live">{until}</p> }
    });
    let refund_fees = visit.engine.refund_fees(order.concert_id);
    let refund_fees = (until.is_some() && !refund_fees.is_empty())
        .then(|| view! { <div class="small">{ui::facts(fees(&refund_fees, lang))}</div> }.html());
    visit.page(title).narrow().refused(refusal.or(form.refusal())).render(view! {
        {step_heading(Step::Pay, &order.event.name, title, lang)}
        <section class="card stack">
            <div>
                <h2>{time::long(order.event.starts_at, &zone, lang)}</h2>
                <p class="muted small">{&*order.event.venue}</p>
            </div>
            <ul class="plain stack tight">{seats.collect::<Vec<_>>()}</ul>
            {refund_fees}
            {until}
        </section>
        {payment}
    })
}

fn payment(visit: &Visit, order: &Order, funds: Funds, refusal: Option<&Refusal>, form: &Form) -> Html {
    let (lang, reservation) = (visit.lang, order.reservation_id);
    let deadline = Deadline { at: order.hold_expires_at.timestamp_millis(), now: visit.engine.now().0 };
    let bill = Bill { concert: order.concert_id, reservation, amount: order.amount.0, deadline };
    let problem = refusal.map(|refusal| ui::explain(refusal, lang)).unwrap_or_default();
    let voucher = (funds.offer.is_none() && funds.balance < bill.amount).then(|| {
        let only_way = lang.pick(
            "상품권으로 잔액을 채워 주세요. 상품권이 없다면 주최 측에 문의해 주세요.",
            "Add to your balance with a voucher. If you have none, ask the organiser.",
        );
        view! {
            <section class="card stack while-held">
                {(!funds.by_card).then(|| view! { <p>{only_way}</p> })}
                {form.summary()}
                {super::voucher_form(form, Some(reservation), lang)}
            </section>
        }
        .html()
    });
    let redeemed = visit.just_did("voucher") && !visit.is_post();
    view! {
        {redeemed.then(|| view! { <div id="redeemed">{ui::notice(Tone::Good, super::redeemed(lang))}</div> })}
        <Checkout lang bill funds problem />
        {voucher}
        <form class="centred while-held" method="post" action=paths::reservation(reservation) + "/cancel">
            <button class="button quiet">{lang.pick("취소하고 다른 좌석 고르기", "Cancel and choose other seats")}</button>
        </form>
    }
    .html()
}

fn ended(visit: &Visit, order: &Order, how: &str) -> Html {
    let label = visit.lang.pick("좌석 다시 고르기", "Choose seats again");
    // A hold on a cancelled date still stands in the way of another.
    let again = match order.state {
        ReservationState::Held => view! {
            <form method="post" action=paths::reservation(order.key) + "/cancel"><button class="button primary block">{label}</button></form>
        }
        .html(),
        _ => view! { <a class="button primary block" href=paths::dates(order.concert_id)>{label}</a> }.html(),
    };
    [ui::notice(Tone::Bad, how), again].html()
}
