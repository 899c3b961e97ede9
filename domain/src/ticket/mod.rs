//! Tickets: paying for them, giving them back, and showing them at the door.

mod door;
mod order;
mod payment;
mod refund;
mod tender;

pub use door::{Admission, CheckInForm, check_in, undo_check_in};
pub(crate) use order::order;
pub use order::{Order, OrderStatus, TicketRow};
pub use payment::{IssuedTicket, Receipt, pay};
pub(crate) use payment::{issue, payable};
pub use refund::{Refund, refund, refund_canceled};
pub use tender::{Means, Tender};

use crate::{
    AccountId, DateId, EntryId, Instant, ReservationId, SeatNumber, Text, TicketId, Won, seating::Place, secret,
};

const CODE_GROUPS: usize = 4;

row! {
    Ticket in "tickets" (id: TicketId) {
        reservation: ReservationId,
        account: AccountId,
        date: DateId,
        seat: SeatNumber,
        price: Won,
        /// The id, which finds the ticket with no index, and then 80 random bits.
        code: Text,
        issued_at: Instant,
        checked_in_at: Option<Instant>,
        /// The ledger's line for its refund.
        refund: Option<EntryId>,
        /// Where it is, as it was sold.
        section: Text,
        seat_row: u32,
        seat_in_row: u32,
        /// The part of its refund that went to a card, and the return that carried it.
        to_card: Won,
        card_return: Option<EntryId>,
    }
}

impl Ticket {
    pub fn place(&self) -> Place {
        let section = self.section.clone();
        Place { number: self.seat, section, row: self.seat_row, seat: self.seat_in_row, price: self.price }
    }

    /// The ticket that a scanned or typed code claims to be.
    pub fn id_in(code: &str) -> Option<TicketId> {
        let code = secret::as_typed(code);
        code.get(..code.len().checked_sub(CODE_GROUPS * 4)?)?.parse().ok()
    }

    pub fn has_code(&self, code: &str) -> bool {
        secret::as_typed(&self.code) == secret::as_typed(code)
    }
}
