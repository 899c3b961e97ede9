//! A paid order with its tickets: on its own as the receipt, and in the account's list.

use leptos::prelude::*;
use usher_domain::concert::Event;
use usher_domain::seating::{Place, ReservationState};
use usher_domain::ticket::{Means, Order, TicketRow};
use usher_domain::{Lang, Refusal, Won};

use super::{seat_name, tickets};
use crate::page::{Reply, Visit};
use crate::ui::{self, Html, ToHtml, Tone, time};
use crate::{paths, wallet};

pub async fn receipt(visit: &Visit, order: &Order) -> Reply {
    let (lang, stands) = (visit.lang, order.state == ReservationState::Paid);
    let title = match stands {
        true => lang.pick("예매가 완료되었습니다", "Your booking is confirmed"),
        false => lang.pick("환불된 예매입니다", "This booking was refunded"),
    };
    let sums = payment_facts(visit, order).await?;
    let returns = visit.engine.returns_of_order(&visit.caller, order).await?;
    visit.page(title).narrow().render(view! {
        <div class="centred">
            {stands.then(|| view! { <p class="done-mark" aria-hidden="true">"✓"</p> })}
            <h1>{title}</h1>
        </div>
        {order_card(order, None, lang)?}
        <div class="card">{sums}</div>
        {wallet::returns_card(visit, &returns)}
        <div class="row actions">
            {stands.then(|| ui::calendar_link(&paths::reservation(order.key), lang))}
            <a class="button" href="/account">{lang.pick("내 티켓 보기", "All my tickets")}</a>
        </div>
    })
}

pub async fn payment_facts(visit: &Visit, order: &Order) -> Result<Html, Refusal> {
    let lang = visit.lang;
    let paid_at = visit.engine.paid_at(&visit.caller, order).await?;
    let by_card = order.paid_with.iter().find(|tender| tender.means == Means::Card);
    let paid_by_card = by_card.map_or(Won::ZERO, |card| card.amount);
    let sum = |name, amount: Won| (amount > Won::ZERO).then(|| (name, ui::won(amount, lang)));
    let sums = [
        Some((lang.pick("예매 번호", "Booking number"), order.reservation_id.to_string())),
        paid_at.map(|at| (lang.pick("예매 일시", "Booked"), time::short(at, visit.engine.zone()))),
        Some((lang.pick("결제 금액", "Total"), ui::price(order.amount, lang))),
        sum(lang.pick("카드 결제", "Paid by card"), paid_by_card),
        by_card.and(sum(lang.pick("잔액 결제", "Paid from the balance"), order.amount - paid_by_card)),
        sum(lang.pick("환불 금액", "Refunded"), order.refunded()),
        sum(lang.pick("환불 수수료", "Refund fees"), order.fees()),
    ];
    Ok(ui::facts(sums.into_iter().flatten()))
}

/// An order in a list, with the way to its receipt.
pub fn listed_order(order: &Order, lang: Lang) -> Result<Html, Refusal> {
    let receipt = view! {
        <a class="button quiet" href=paths::reservation(order.key)>{lang.pick("예매 내역", "Receipt")}</a>
    };
    order_card(order, Some(receipt.html()), lang)
}

fn order_card(order: &Order, beside: Option<Html>, lang: Lang) -> Result<Html, Refusal> {
    let event = &order.event;
    let when = time::long(event.starts_at, &time::zone(&event.zone_id)?, lang);
    let lines: Vec<_> = tickets(order).map(|(ticket, place)| ticket_line(ticket, place, lang)).collect();
    Ok(view! {
        <article class="card stack">
            <div>
                <h2>{&*event.name}</h2>
                <div class="row">
                    <p class="grow muted small">{format!("{when} · {}", event.venue)}</p>
                    {beside}
                </div>
            </div>
            {change(order, lang)}
            <ul class="plain stack ticket-list">{lines}</ul>
        </article>
    }
    .html())
}

/// What happened to the date since it was announced.
pub fn change(order: &Order, lang: Lang) -> Option<Html> {
    let moved = lang.pick(
        "공연 일정이 변경되었습니다. 티켓은 그대로 유효하며, 변경 전에 산 티켓은 수수료 없이 환불됩니다.",
        "This date was moved. Tickets stay valid, and those bought before can be refunded with no fee.",
    );
    match order.event {
        Event { canceled: true, .. } => Some(ui::notice(Tone::Warn, &canceled(order, lang))),
        Event { moved: true, .. } if order.state == ReservationState::Paid => Some(ui::notice(Tone::Info, moved)),
        _ => None,
    }
}

/// The fee of a ticket that was refunded before the cancellation stays paid.
fn canceled(order: &Order, lang: Lang) -> String {
    let (back, fees) = (ui::won(order.refunded() + order.outstanding(), lang), ui::won(order.fees(), lang));
    match (order.amount, order.fees()) {
        (Won::ZERO, _) => lang.pick("공연이 취소되었습니다.", "This date is cancelled.").to_owned(),
        (_, Won::ZERO) => lang.pick(
            format!("공연이 취소되어 {back} 전액 환불됩니다."),
            format!("This date is cancelled, and its tickets are refunded in full: {back}."),
        ),
        _ => lang.pick(
            format!("공연이 취소되었습니다. 그 전에 한 환불의 수수료 {fees}을 뺀 {back}이 환불됩니다."),
            format!("This date is cancelled. In all {back} is refunded, which leaves out {fees} in fees for earlier refunds."),
        ),
    }
}

fn ticket_line(ticket: &TicketRow, place: &Place, lang: Lang) -> Html {
    let name = seat_name(place, lang);
    if ticket.refunded {
        let badge = ui::badge(Tone::Plain, lang.pick("환불됨", "Refunded"));
        return view! { <li><p class="ticket-line muted"><s>{name}</s> {badge}</p></li> }.html();
    }
    let action = match ticket.checked_in_at {
        Some(_) => ui::badge(Tone::Good, lang.pick("입장 완료", "Used")),
        None => view! { <span class="eyebrow">{lang.pick("티켓 보기", "Show ticket")}</span> }.html(),
    };
    view! { <li><a class="ticket-line" href=paths::ticket(ticket.ticket_id)><strong>{name}</strong> {action}</a></li> }
        .html()
}
