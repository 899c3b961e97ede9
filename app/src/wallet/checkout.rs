//! A reservation's page: the checkout while it is held, and afterwards its receipt or how it ended.

use axum::extract::Path;
use leptos::prelude::*;
use usher_domain::funding::{CardState, card_charge};
use usher_domain::seating::ReservationState;
use usher_domain::ticket::Order;
use usher_domain::wallet::CHARGE_WON;
use usher_domain::{Caller, CardPaymentId, Code, Refusal, ReservationId, TopUp, Won, secret};
use usher_engine::Outcome;

use super::card;
use crate::concert::{Step, fees, step_heading};
use crate::live::call::Answer;
use crate::live::checkout::{Bill, Checkout, Funds};
use crate::live::clock::Deadline;
use crate::page::{Reply, Visit, redirect};
use crate::ui::{self, Form, Html, ToHtml, Tone, time};
use crate::{paths, queue, text, ticket};

const DATE_CHANGED: &str = "date-changed";

/// The buyer's card payments whose outcome is open, as they bear on one hold.
#[derive(Default)]
struct Pending {
    /// A window that the buyer may have agreed in.
    window: Option<CardPaymentId>,
    /// Whether the card may have been charged for this hold.
    is_being_checked: bool,
    /// Top-ups that may have been charged.
    top_ups: Won,
}

pub async fn show(visit: Visit, Path(id): Path<ReservationId>) -> Reply {
    page(&visit, id, None, &Form::new(visit.lang)).await
}

pub async fn top_up_posted(visit: Visit, Path(id): Path<ReservationId>, form: Form) -> Reply {
    match top_up_for(&visit, id, form.text("amount"), form.text("key")).await {
        Ok(_) => redirect(paths::reservation(id)),
        Err(refusal) => page(&visit, id, Some(&refusal), &form).await,
    }
}

pub async fn payment_posted(visit: Visit, Path(id): Path<ReservationId>, form: Form) -> Reply {
    go_on(&visit, id, pay(&visit, id, form.text("seen")).await).await
}

pub async fn card_posted(visit: Visit, Path(id): Path<ReservationId>, form: Form) -> Reply {
    let order = visit.engine.order(&visit.caller, id).await?;
    let next = match changed_page(&order, form.text("seen")) {
        Some(page) => Ok(page),
        None => visit
            .engine
            .pay_by_card(&buyer(&visit, &order).await, id)
            .await
            .map(|window| window.checkout_url.to_string()),
    };
    go_on(&visit, id, next).await
}

async fn go_on(visit: &Visit, id: ReservationId, next: Outcome<String>) -> Reply {
    match next {
        Ok(next) => redirect(next),
        // The page says so itself, and reloads until it is over.
        Err(refusal) if refusal.code == Code::PaymentInProgress => redirect(paths::reservation(id)),
        Err(refusal) => page(visit, id, Some(&refusal), &Form::new(visit.lang)).await,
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

/// Pays from the wallet, unless the date is no longer as the buyer has `seen` it. Gives the page to go to.
pub async fn pay(visit: &Visit, id: ReservationId, seen: &str) -> Outcome<String> {
    let order = visit.engine.order(&visit.caller, id).await?;
    if let Some(page) = changed_page(&order, seen) {
        return Ok(page);
    }
    visit.engine.pay(&buyer(visit, &order).await, id).await?;
    Ok(paths::reservation(id))
}

pub async fn top_up_for(visit: &Visit, id: ReservationId, amount: &str, key: &str) -> Outcome<Funds> {
    let order = visit.engine.order(&visit.caller, id).await?;
    let (caller, charge) = super::charge(visit, amount, key)?;
    visit.engine.top_up(&caller, charge).await?;
    funds(visit, &order, &pending(visit, id).await?).await
}

/// For an open checkout, which itself shows that its time has run out.
pub async fn funds_for(visit: &Visit, id: ReservationId, seen: &str) -> Outcome<Answer<Funds>> {
    // Payments are read first: one that ends in between is then seen to have paid for the order.
    let pending = pending(visit, id).await?;
    let order = visit.engine.order(&visit.caller, id).await?;
    let is_open = matches!(order.state, ReservationState::Held | ReservationState::Lapsed) && !order.event.canceled;
    if !is_open || pending.is_being_checked {
        return Ok(Answer::Go(paths::reservation(id)));
    }
    match changed_page(&order, seen) {
        Some(page) => Ok(Answer::Go(page)),
        None => funds(visit, &order, &pending).await.map(Answer::Value),
    }
}

/// Stands for the time and the venue that a checkout shows.
fn as_seen(order: &Order) -> String {
    secret::digest(format!("{} {}", order.event.starts_at, order.event.venue))[..8].to_owned()
}

/// The checkout with a warning, if a hold's time or venue is not what its form has `seen`.
fn changed_page(order: &Order, seen: &str) -> Option<String> {
    let has_changed = order.state == ReservationState::Held && !seen.is_empty() && seen != as_seen(order);
    has_changed.then(|| format!("{}?done={DATE_CHANGED}", paths::reservation(order.key)))
}

async fn pending(visit: &Visit, hold: ReservationId) -> Outcome<Pending> {
    let mut pending = Pending::default();
    for payment in visit.engine.pending_payments(&visit.caller).await? {
        match (payment.state, payment.reservation) {
            (CardState::Open, Some(id)) if id == hold => pending.window = Some(payment.id),
            (CardState::Confirming, Some(id)) if id == hold => pending.is_being_checked = true,
            (CardState::Confirming, None) => pending.top_ups = pending.top_ups + payment.amount,
            _ => {}
        }
    }
    Ok(pending)
}

/// The caller with their queue token if they still have one. Payment ends it, and a repeat needs none.
async fn buyer(visit: &Visit, order: &Order) -> Caller {
    queue::turn(visit, order.concert_id).await.map_or_else(|_| visit.caller.clone(), |(caller, _)| caller)
}

async fn funds(visit: &Visit, order: &Order, pending: &Pending) -> Outcome<Funds> {
    let site = visit.engine.site();
    let balance = visit.engine.balance(&visit.caller, order.user_id).await?.balance;
    let offer = (order.amount - balance).0.clamp(*CHARGE_WON.start(), *CHARGE_WON.end());
    let offer = (site.top_up == TopUp::Free).then(|| text::grouped(offer));
    let by_card = site.gateway.as_ref().and_then(|gateway| card_charge(gateway, order.amount, balance));
    Ok(Funds {
        balance: balance.0,
        offer,
        by_card: by_card.map_or(0, |amount| amount.0),
        has_window: pending.window.is_some() && order.state == ReservationState::Held,
        key: ui::retry_key(),
    })
}

/// `refusal` is of the payment or the top-up. A refused voucher is in `form`.
pub(super) async fn page(visit: &Visit, id: ReservationId, refusal: Option<&Refusal>, form: &Form) -> Reply {
    let mut pending = pending(visit, id).await?;
    if let Some(window) = pending.window.filter(|_| !visit.is_post()) {
        visit.engine.follow_up_window(&visit.caller, window).await?;
        pending = self::pending(visit, id).await?;
    }
    let (lang, order) = (visit.lang, visit.engine.order(&visit.caller, id).await?);
    let payment = match order.state {
        ReservationState::Paid | ReservationState::Refunded => return ticket::receipt(visit, &order).await,
        _ if pending.is_being_checked => card::checking(lang),
        _ if order.event.canceled => {
            ended(visit, &order, lang.pick("취소된 회차입니다.", "This date is cancelled.")).await?
        }
        ReservationState::Held => {
            let mut funds = funds(visit, &order, &pending).await?;
            funds.offer = funds.offer.map(|offer| form.all("amount").next().map_or(offer, str::to_owned));
            view! { {card::pending_payment(pending.top_ups, lang)} {payment(visit, &order, funds, refusal, form)} }
                .html()
        }
        ReservationState::Lapsed => {
            let how = lang.pick("시간이 지나 좌석이 해제되었습니다.", "Time ran out and the seats were released.");
            ended(visit, &order, how).await?
        }
        ReservationState::Canceled => {
            ended(visit, &order, lang.pick("선택을 취소한 좌석입니다.", "You let these seats go.")).await?
        }
    };
    let is_open = order.state == ReservationState::Held && !order.event.canceled && !pending.is_being_checked;
    let changed = (is_open && visit.just_did(DATE_CHANGED)).then(|| {
        let warning = lang.pick(
            "방금 이 회차의 일시나 장소가 바뀌었습니다. 아직 결제되지 않았으니, 아래 내용을 확인한 뒤 결제해 주세요.",
            "This date's time or venue has just changed. Nothing is paid yet: check it below before you pay.",
        );
        ui::notice(Tone::Warn, warning)
    });
    let (title, zone) = (lang.pick("결제", "Checkout"), time::zone(&order.event.zone_id)?);
    let seats = order.seats.iter().map(|place| {
        view! { <li class="row spread"><span>{ticket::seat_name(place, lang)}</span> <span>{ui::price(place.price, lang)}</span></li> }
    });
    // Without JavaScript the countdown stands still, so the deadline is also given as a time.
    let until = is_open.then(|| {
        let until = time::clock(order.hold_expires_at, &zone);
        let until = lang
            .pick(format!("{until}까지 결제해 주세요 ({})", zone.name()), format!("Pay by {until} ({})", zone.name()));
        view! { <p class="muted small until-live">{until}</p> }
    });
    let refund_fees = visit.engine.refund_fees(order.concert_id);
    let refund_fees = (until.is_some() && !refund_fees.is_empty())
        .then(|| view! { <div class="small">{ui::facts(fees(&refund_fees, lang))}</div> }.html());
    let page = visit.page(title).narrow().refused(refusal.or(form.refusal())).render(view! {
        {step_heading(Step::Pay, &order.event.name, title, lang)}
        {changed}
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
    });
    if pending.is_being_checked && !visit.is_post() { card::reloading(page) } else { page }
}

fn payment(visit: &Visit, order: &Order, funds: Funds, refusal: Option<&Refusal>, form: &Form) -> Html {
    let (lang, reservation) = (visit.lang, order.reservation_id);
    let deadline = Deadline { at: order.hold_expires_at.timestamp_millis(), now: visit.engine.now().0 };
    let bill = Bill { concert: order.concert_id, reservation, amount: order.amount.0, deadline };
    let seen = as_seen(order);
    let problem = refusal.map(|refusal| ui::explain(refusal, lang)).unwrap_or_default();
    let voucher = (funds.offer.is_none() && funds.balance < bill.amount).then(|| {
        if funds.by_card > 0 {
            return super::folded_voucher_form(form, Some(reservation), lang);
        }
        let only_way = lang.pick(
            "상품권으로 잔액을 채워 주세요. 상품권이 없다면 주최 측에 문의해 주세요.",
            "Add to your balance with a voucher. If you have none, ask the organiser.",
        );
        let too_little = visit.engine.site().gateway.as_ref().map(|gateway| {
            let least = ui::won(gateway.minimum, lang);
            lang.pick(format!("카드는 {least}부터 결제할 수 있습니다."), format!("A card pays {least} or more."))
        });
        view! {
            <section class="card stack while-held">
                {too_little.map(|text| view! { <p>{text}</p> })}
                <p>{only_way}</p>
                {form.summary()}
                {super::voucher_form(form, Some(reservation), lang)}
            </section>
        }
        .html()
    });
    let redeemed = visit.just_did("voucher") && !visit.is_post();
    view! {
        {redeemed.then(|| view! { <div id="redeemed">{ui::notice(Tone::Good, super::redeemed(lang))}</div> })}
        <Checkout lang bill seen funds problem />
        {voucher}
        <form class="centred while-held" method="post" action=paths::reservation(reservation) + "/cancel">
            <button class="button quiet">{lang.pick("취소하고 다른 좌석 고르기", "Cancel and choose other seats")}</button>
        </form>
    }
    .html()
}

async fn ended(visit: &Visit, order: &Order, how: &str) -> Outcome<Html> {
    let label = visit.lang.pick("좌석 다시 고르기", "Choose seats again");
    // A hold on a cancelled date still stands in the way of another.
    let again = match order.state {
        ReservationState::Held => view! {
            <form method="post" action=paths::reservation(order.key) + "/cancel"><button class="button primary block">{label}</button></form>
        }
        .html(),
        _ => view! { <a class="button primary block" href=paths::dates(order.concert_id)>{label}</a> }.html(),
    };
    let returns = super::returns_card(visit, &visit.engine.returns_of_order(&visit.caller, order).await?);
    Ok(view! { {ui::notice(Tone::Bad, how)} {returns} {again} }.html())
}
