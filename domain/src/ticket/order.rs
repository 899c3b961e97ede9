//! A reservation and its tickets, as their owner sees them.

use super::{Tender, Ticket, tender::Split};
use crate::{
    AccountId, ConcertId, DateId, Decision, Instant, ReservationId, SeatNumber, Text, TicketId, Timestamp, Won, World,
    concert::{Concert, Date, Event},
    seating::{Place, Reservation, ReservationState},
};

words! {
    pub enum OrderStatus {
        PendingPayment,
        Confirmed,
        Canceled,
    }
}

wire! {
    pub struct Order {
        pub key: ReservationId,
        pub reservation_id: ReservationId,
        pub user_id: AccountId,
        pub concert_id: ConcertId,
        pub date_id: DateId,
        pub event: Event,
        pub seat_numbers: Vec<SeatNumber>,
        pub seats: Vec<Place>,
        pub amount: Won,
        pub status: OrderStatus,
        /// Tells apart the ways of being cancelled.
        pub state: ReservationState,
        #[cfg_attr(feature = "openapi", schema(value_type = String, format = DateTime))]
        pub hold_expires_at: Timestamp,
        pub tickets: Vec<TicketRow>,
        /// In the order in which refunds go back. Empty until it is paid, and for free seats.
        #[serde(default)]
        pub paid_with: Vec<Tender>,
    }

    pub struct TicketRow {
        pub ticket_id: TicketId,
        pub seat_number: SeatNumber,
        pub code: Text,
        pub price: Won,
        pub refunded: bool,
        /// What its owner would get back now; `null` when refunds are closed.
        pub refundable: Option<Won>,
        #[cfg_attr(feature = "openapi", schema(value_type = Option<String>, format = DateTime))]
        pub checked_in_at: Option<Timestamp>,
    }
}

impl Order {
    pub fn new(
        reservation: &Reservation,
        (concert, date): (&Concert, &Date),
        tickets: &[Ticket],
        now: Instant,
    ) -> Self {
        let state = reservation.state_at(now);
        let row = |ticket: &Ticket| TicketRow {
            ticket_id: ticket.id,
            seat_number: ticket.seat,
            code: ticket.code.clone(),
            price: ticket.price,
            refunded: ticket.refund.is_some(),
            refundable: ticket.refundable(reservation, date, now),
            checked_in_at: ticket.checked_in_at.map(Instant::stamp),
        };
        Self {
            key: reservation.id,
            reservation_id: reservation.id,
            user_id: reservation.account,
            concert_id: concert.id,
            date_id: date.id,
            event: Event::new(concert, date),
            seat_numbers: reservation.numbers().collect(),
            seats: reservation.places.to_vec(),
            amount: reservation.amount,
            status: match state {
                ReservationState::Held => OrderStatus::PendingPayment,
                ReservationState::Paid => OrderStatus::Confirmed,
                _ => OrderStatus::Canceled,
            },
            state,
            hold_expires_at: reservation.held_until.stamp(),
            tickets: tickets.iter().map(row).collect(),
            paid_with: reservation.tenders.to_vec(),
        }
    }

    /// The part of a further refund that would go to the card.
    pub fn to_card(&self, refund: Won) -> Won {
        Split::of(refund, &self.paid_with).to_card
    }

    pub fn refunded(&self) -> Won {
        self.paid_with.iter().map(|tender| tender.refunded).sum()
    }

    /// The price of the tickets that are not refunded.
    pub fn outstanding(&self) -> Won {
        self.tickets.iter().filter(|ticket| !ticket.refunded).map(|ticket| ticket.price).sum()
    }

    /// What its refunds have cost.
    pub fn fees(&self) -> Won {
        let refunded = self.tickets.iter().filter(|ticket| ticket.refunded);
        refunded.map(|ticket| ticket.price).sum::<Won>() - self.refunded()
    }
}

pub(crate) fn order(world: &mut World, reservation: &Reservation) -> Decision<Order> {
    let (concert, date) = (world.require(&reservation.concert)?, world.require(&reservation.date)?);
    let tickets = tickets_of(world, reservation)?;
    Ok(Order::new(reservation, (&concert, &date), &tickets, world.now))
}

pub(super) fn tickets_of(world: &mut World, reservation: &Reservation) -> Decision<Vec<Ticket>> {
    Ok(world.get_all(reservation.ticket_ids())?.into_iter().flatten().collect())
}
