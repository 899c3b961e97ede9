//! Seats, and the holds on them.

mod hall;
mod hold;
mod house;
mod layout;

use std::sync::Arc;

pub use hall::{Hall, SeatRow};
pub(crate) use hold::has_coming_seats;
pub use hold::{BestAvailable, HoldForm, cancel, hold, record_lapse};
pub(crate) use house::any_taken;
pub use house::{GiftForm, SeatsForm, block, give, release};
pub use layout::{Block, Layout, Place};

use crate::{
    AccountId, CardPaymentId, ConcertId, DateId, EntryId, Instant, ReservationId, SeatNumber, TicketId, Won,
    concert::RefundFee, ticket::Tender,
};

words! {
    pub enum SeatState {
        Held,
        Sold,
        Blocked,
    }

    pub enum ReservationState {
        Held,
        Paid,
        /// By the buyer.
        Canceled,
        Lapsed,
        /// Every ticket went back.
        Refunded,
    }
}

row! {
    /// A seat with no row is free, and so is one whose hold is past its deadline.
    Seat in "seats" (date: DateId, number: SeatNumber) {
        state: SeatState,
        reservation: Option<ReservationId>,
        account: Option<AccountId>,
        held_until: Option<Instant>,
    }

    Reservation in "reservations" (id: ReservationId) {
        account: AccountId,
        concert: ConcertId,
        date: DateId,
        /// In order of number, each as it was named and priced when it was held.
        places: Arc<[Place]>,
        amount: Won,
        /// The terms when it was made.
        refund_fees: Arc<[RefundFee]>,
        state: ReservationState,
        created_at: Instant,
        held_until: Instant,
        payment: Option<EntryId>,
        /// Its tickets have consecutive ids.
        first_ticket: Option<TicketId>,
        tickets_refunded: u32,
        /// What paid for it, in the order in which refunds go back.
        tenders: Arc<[Tender]>,
        /// The last card payment that was begun for it.
        card_payment: Option<CardPaymentId>,
    }
}

impl Seat {
    pub fn is_taken(&self, now: Instant) -> bool {
        self.held_until.is_none_or(|deadline| now < deadline)
    }
}

impl Reservation {
    /// A hold lapses at its deadline, whether or not that is recorded yet.
    pub fn state_at(&self, now: Instant) -> ReservationState {
        if self.state == ReservationState::Held && self.held_until <= now {
            ReservationState::Lapsed
        } else {
            self.state
        }
    }

    pub fn numbers(&self) -> impl Iterator<Item = SeatNumber> {
        self.places.iter().map(|place| place.number)
    }

    pub fn ticket_ids(&self) -> impl Iterator<Item = TicketId> + use<> {
        let count = self.places.len() as i64;
        self.first_ticket.into_iter().flat_map(move |first| (first.0..first.0 + count).map(TicketId))
    }
}
