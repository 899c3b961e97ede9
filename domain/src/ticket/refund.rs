//! Giving a ticket back.

use super::{Ticket, payment::settle};
use crate::{
    Caller, Code, Decision, Fault, Instant, TicketId, Won, World,
    concert::Date,
    journal::{self, Action, Target},
    seating::{Reservation, ReservationState, Seat},
    wallet::{Entry, EntryKind, Wallet},
};

wire! {
    #[derive(Copy)]
    pub struct Refund {
        pub amount: Won,
        pub balance: Won,
    }
}

impl From<Entry> for Refund {
    fn from(entry: Entry) -> Self {
        Self { amount: entry.amount, balance: entry.balance_after }
    }
}

impl Ticket {
    /// What its owner gets back now, if refunds are open.
    pub(super) fn refundable(&self, reservation: &Reservation, date: &Date, now: Instant) -> Option<Won> {
        if self.refund.is_some() {
            return None;
        }
        if date.canceled_at.is_some() {
            return Some(self.price);
        }
        if self.checked_in_at.is_some() || date.starts_at <= now {
            return None;
        }
        let moved_since = date.moved_at.is_some_and(|moved| self.issued_at <= moved);
        let fee =
            reservation.refund_fees.iter().find(|fee| !moved_since && date.starts_at < now.plus_days(fee.within_days));
        Some(self.price - self.price.percent(fee.map_or(0, |fee| fee.percent)))
    }
}

/// An organiser always refunds in full. `shown` is what the buyer agreed to, and guards against a fee that began since.
pub fn refund(world: &mut World, caller: &Caller, id: TicketId, shown: Option<Won>) -> Decision<Refund> {
    caller.known()?;
    let ticket = world.require::<Ticket>(&id)?;
    caller.may_see(ticket.account)?;
    if let Some(first) = ticket.refund {
        return Ok(world.require::<Entry>(&first)?.into());
    }
    let (reservation, date) = context(world, &ticket)?;
    let amount = if caller.organiser().is_ok() {
        journal::record(world, caller, Action::Refund, Target::Refund { ticket: id, amount: ticket.price });
        ticket.price
    } else {
        ticket.refundable(&reservation, &date, world.now).ok_or(Code::RefundClosed)?
    };
    if shown.is_some_and(|shown| amount < shown) {
        return Err(Fault::new("환불 수수료가 바뀌었습니다.", "The refund fee has changed.").at("amount").into());
    }
    give_back(world, ticket, reservation, amount)
}

/// One step of refunding a cancelled date.
pub fn refund_canceled(world: &mut World, id: TicketId) -> Decision<()> {
    let ticket = world.require::<Ticket>(&id)?;
    let (reservation, date) = context(world, &ticket)?;
    if let Some(amount) = date.canceled_at.and(ticket.refundable(&reservation, &date, world.now)) {
        give_back(world, ticket, reservation, amount)?;
    }
    Ok(())
}

fn context(world: &mut World, ticket: &Ticket) -> Decision<(Reservation, Date)> {
    world.want::<Wallet>(&ticket.account);
    Ok((world.require(&ticket.reservation)?, world.require(&ticket.date)?))
}

fn give_back(world: &mut World, ticket: Ticket, mut reservation: Reservation, amount: Won) -> Decision<Refund> {
    let entry = settle(world, &reservation, EntryKind::Refund, amount)?;
    reservation.tickets_refunded += 1;
    if reservation.tickets_refunded as usize == reservation.seats.len() {
        reservation.state = ReservationState::Refunded;
    }
    world.put(reservation);
    world.delete::<Seat>((ticket.date, ticket.seat));
    world.put(Ticket { refund: Some(entry.id), ..ticket });
    Ok(entry.into())
}
