//! Finding an order, and refunding its tickets.

use axum::extract::Path;
use leptos::prelude::*;
use usher_domain::search::booking_number;
use usher_domain::seating::Place;
use usher_domain::ticket::{Order, OrderStatus, TicketRow};
use usher_domain::{Code, Lang, Refusal, ReservationId, TicketId, Won};
use usher_engine::zone::Zone;

use super::frame::frame;
use super::widgets::{all, card, heading, link, over, paging, search, table, text, titled};
use super::{people, services};
use crate::page::{Reply, Visit, redirect};
use crate::ticket::{change, payment_facts, seat_name};
use crate::ui::action::{act, confirm, done};
use crate::ui::{self, Form, Html, ToHtml, Tone, time};

pub fn path(id: ReservationId) -> String {
    format!("/admin/orders/{id}")
}

pub async fn list(visit: Visit) -> Reply {
    let lang = visit.lang;
    let found = visit.engine.search_orders(&visit.caller, &visit.asked("q"), paging(&visit)).await?;
    let mut rows = Vec::new();
    for sold in &found.contents {
        let buyer = people::link_to(sold.order.user_id, sold.name.as_ref(), lang);
        let [order, event, amount, state] = cells(&sold.order, lang)?;
        rows.push([order, over(buyer, sold.email.as_deref().unwrap_or_default()), event, amount, state]);
    }
    // Buyers quote the number on their receipt. The same digits may be part of an address, so that search stays.
    if let Some(id) = booking_number(&visit.asked("q"))
        && let Ok(order) = visit.engine.order(&visit.caller, id).await
        && found.is_first
        && found.contents.iter().all(|sold| sold.order.key != id)
        && !order.tickets.is_empty()
    {
        let buyer = visit.engine.profile(&visit.caller, order.user_id).await?;
        let buyer =
            over(people::link_to(buyer.user_id, buyer.living_name(), lang), buyer.email.as_deref().unwrap_or_default());
        let [order, event, amount, state] = cells(&order, lang)?;
        rows.insert(0, [order, buyer, event, amount, state]);
    }
    let title = lang.pick("주문", "Orders");
    let headings =
        lang.pick(["주문", "구매자", "공연", "금액", "상태"], ["Order", "Buyer", "Concert", "Amount", "State"]);
    let content = [
        heading(title, None),
        search(
            &visit,
            lang.pick("이름, 이메일, 예매 번호 또는 티켓 코드", "Name, e-mail, booking number or ticket code"),
        ),
        table(headings, rows, lang.pick("주문이 없습니다.", "No orders found.")),
        all(ui::pager(&visit, &found)),
    ];
    frame(&visit, title, &Form::new(lang), all(content))
}

/// An order's number, concert, amount and state.
pub fn cells(order: &Order, lang: Lang) -> Result<[Html; 4], Refusal> {
    let seats = crate::text::seats(order.seats.len() as u32, lang);
    Ok([
        link(&path(order.key), &name(order, lang)),
        over(text(&order.event.name), &time::long(order.event.starts_at, &zone_of(order)?, lang)),
        over(text(ui::won(order.amount, lang)), &seats),
        state(order, lang),
    ])
}

pub async fn show(visit: Visit, Path(id): Path<ReservationId>) -> Reply {
    page(&visit, id, &Form::new(visit.lang)).await
}

pub async fn of_ticket(visit: Visit, Path(id): Path<TicketId>) -> Reply {
    visit.caller.organiser()?;
    redirect(format!("{}#ticket-{id}", path(visit.engine.order_of_ticket(&visit.caller, id).await?.key)))
}

pub async fn refund(visit: Visit, Path(id): Path<ReservationId>, form: Form) -> Reply {
    visit.caller.organiser()?;
    match visit.engine.refund(&visit.caller, form.text("ticket").parse().or(Err(Code::InvalidRequest))?, None).await {
        Ok(_) => done(&path(id), "refunded"),
        Err(refusal) => page(&visit, id, &form.refused(refusal)?).await,
    }
}

async fn page(visit: &Visit, id: ReservationId, form: &Form) -> Reply {
    visit.caller.organiser()?;
    let (lang, order) = (visit.lang, visit.engine.order(&visit.caller, id).await?);
    let (buyer, zone) = (visit.engine.profile(&visit.caller, order.user_id).await?, zone_of(&order)?);
    let facts = ui::facts([
        (lang.pick("일시", "Date"), time::long(order.event.starts_at, &zone, lang)),
        (lang.pick("장소", "Venue"), order.event.venue.to_string()),
    ]);
    let who =
        over(people::link_to(buyer.user_id, buyer.living_name(), lang), buyer.email.as_deref().unwrap_or_default());
    let rows =
        order.tickets.iter().zip(&order.seats).map(|(ticket, seat)| ticket_cells(&order, ticket, seat, &zone, lang));
    let headings = lang.pick(["좌석", "가격", "상태", ""], ["Seat", "Price", "State", ""]);
    let returns = visit.engine.returns_of_order(&visit.caller, &order).await?;
    let title = name(&order, lang);
    let content = [
        heading(&title, [state(&order, lang)]),
        card(&order.event.name, [all(change(&order, lang)), who, facts, payment_facts(visit, &order).await?]),
        titled(
            lang.pick("티켓", "Tickets"),
            [table(headings, rows, lang.pick("결제되지 않았습니다.", "It was not paid."))],
        ),
        all((!returns.is_empty()).then(|| services::returns_section(visit, &returns, None))),
    ];
    frame(visit, &title, form, all(content))
}

fn ticket_cells(order: &Order, ticket: &TicketRow, seat: &Place, zone: &Zone, lang: Lang) -> [Html; 4] {
    let price = ui::won(ticket.price, lang);
    let state = match (ticket.refunded, ticket.checked_in_at) {
        (true, _) => ui::badge(Tone::Plain, lang.pick("환불됨", "Refunded")),
        (_, Some(at)) => over(ui::badge(Tone::Info, lang.pick("입장함", "Checked in")), &time::stamp(at, zone)),
        _ => ui::badge(Tone::Good, lang.pick("유효", "Valid")),
    };
    let refund = (!ticket.refunded).then(|| {
        let used = match ticket.checked_in_at {
            Some(_) => lang.pick("이미 입장한 티켓입니다. ", "Its holder has already gone in. "),
            None => "",
        };
        let to_card = order.to_card(ticket.price);
        let (card, wallet) = (ui::won(to_card, lang), ui::won(ticket.price - to_card, lang));
        let consequence = match to_card {
            Won::ZERO => lang.pick(
                format!("{used}{price} 전액이 구매자의 지갑으로 돌아가고, 좌석은 다시 판매됩니다."),
                format!("{used}The whole {price} goes back to the buyer's wallet, and the seat goes back on sale."),
            ),
            _ if to_card == ticket.price => lang.pick(
                format!("{used}{price} 전액이 구매자의 카드로 돌아가고, 좌석은 다시 판매됩니다."),
                format!("{used}The whole {price} goes back to the buyer's card, and the seat goes back on sale."),
            ),
            _ => lang.pick(
                format!("{used}{card}은 구매자의 카드로, {wallet}은 지갑으로 돌아가고, 좌석은 다시 판매됩니다."),
                format!("{used}{card} goes back to the buyer's card and {wallet} to their wallet, and the seat goes back on sale."),
            ),
        };
        let fields = [("ticket", &*ticket.ticket_id.to_string())];
        let button = act("refund", &fields, lang.pick("티켓 환불", "Refund the ticket"), "danger");
        confirm(lang.pick("환불", "Refund"), &consequence, button)
    });
    let name = view! { <span id=format!("ticket-{}", ticket.ticket_id)>{seat_name(seat, lang)}</span> }.html();
    [over(name, &ticket.code), text(price), state, all(refund)]
}

fn name(order: &Order, lang: Lang) -> String {
    format!("{} {}", lang.pick("주문", "Order"), order.key)
}

fn zone_of(order: &Order) -> Result<Zone, Refusal> {
    time::zone(&order.event.zone_id)
}

fn state(order: &Order, lang: Lang) -> Html {
    let (tone, korean, english) = match (order.status, order.tickets.iter().any(|ticket| ticket.refunded)) {
        (OrderStatus::PendingPayment, _) => (Tone::Info, "결제 대기", "Held"),
        (OrderStatus::Confirmed, false) => (Tone::Good, "결제 완료", "Paid"),
        (OrderStatus::Confirmed, true) => (Tone::Warn, "일부 환불", "Partly refunded"),
        (OrderStatus::Canceled, true) => (Tone::Plain, "환불됨", "Refunded"),
        (OrderStatus::Canceled, false) => (Tone::Plain, "취소됨", "Cancelled"),
    };
    ui::badge(tone, lang.pick(korean, english))
}
