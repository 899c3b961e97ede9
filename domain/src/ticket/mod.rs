//! Tickets: paying for them, giving them back, and showing them at the door.

mod door;
mod order;
mod payment;
mod refund;

pub use door::{Admission, CheckInForm, check_in, undo_check_in};
pub(crate) use order::order;
pub use order::{Order, OrderStatus, TicketRow};
pub use payment::{IssuedTicket, Receipt, pay};
pub(crate) use payment::{issue, payable};
pub use refund::{Refund, refund, refund_canceled};

use crate::{AccountId, DateId, EntryId, Instant, ReservationId, SeatNumber, Text, TicketId, Won, secret};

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
    }
}

impl Ticket {
    /// The ticket that a scanned or typed code claims to be.
    pub fn id_in(code: &str) -> Option<TicketId> {
        let code = secret::as_typed(code);
        code.get(..code.len().checked_sub(CODE_GROUPS * 4)?)?.parse().ok()
    }

    pub fn has_code(&self, code: &str) -> bool {
        secret::as_typed(&self.code) == secret::as_typed(code)
    }
}
