//! What a buyer has paid for: the receipt, each ticket, and giving one back.

mod order;
mod print;
mod refund;

use axum::Router;
use axum::routing::get;
use usher_domain::seating::Place;
use usher_domain::ticket::{Order, TicketRow};
use usher_domain::{Code, Lang, TicketId};

pub use order::{change, listed_order, payment_facts, receipt};

use crate::text;

pub fn routes() -> Router {
    Router::new()
        .route("/tickets/{ticket}", get(print::show))
        .route("/tickets/{ticket}/refund", get(refund::ask).post(refund::confirm))
}

/// `VIP · Row 3, seat 7`.
pub fn seat_name(place: &Place, lang: Lang) -> String {
    format!("{} · {}", place.section, text::seat(place.row, place.seat, lang))
}

/// Both lists are in order of seat number.
fn tickets(order: &Order) -> impl Iterator<Item = (&TicketRow, &Place)> {
    order.tickets.iter().zip(&order.seats)
}

fn find(order: &Order, id: TicketId) -> Result<(&TicketRow, &Place), Code> {
    tickets(order).find(|(ticket, _)| ticket.ticket_id == id).ok_or(Code::ResourceNotFound)
}
