//! Giving a ticket back.

use super::{Ticket, order::tickets_of, payment::book, tender::Split};
use crate::{
    Caller, Code, Decision, Fault, Instant, ReservationId, TicketId, Won, World,
    concert::Date,
    funding::{self, ReturnReason},
    journal::{self, Action, Target},
    seating::{Reservation, ReservationState, Seat},
    wallet::{Entry, Posting, Source, Wallet},
};

wire! {
    #[derive(Copy)]
    pub struct Refund {
        pub amount: Won,
        /// The part that is on its way to the card, and is not in `balance`.
        #[serde(default)]
        pub to_card: Won,
        pub balance: Won,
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
        let moved_since = date.moved_at.is_some_and(|moved| reservation.created_at <= moved);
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
    if ticket.refund.is_some() {
        return reply(world, id);
    }
    world.want::<Wallet>(&ticket.account);
    let reservation = world.require::<Reservation>(&ticket.reservation)?;
    let date = world.require::<Date>(&ticket.date)?;
    let amount = if caller.organiser().is_ok() {
        journal::record(world, caller, Action::Refund, Target::Refund { ticket: id, amount: ticket.price });
        ticket.price
    } else {
        ticket.refundable(&reservation, &date, world.now).ok_or(Code::RefundClosed)?
    };
    if shown.is_some_and(|shown| amount < shown) {
        return Err(Fault::new("환불 수수료가 바뀌었습니다.", "The refund fee has changed.").at("amount").into());
    }
    give_back(world, reservation, &date, vec![(ticket, amount)])?;
    reply(world, id)
}

/// One step of refunding a cancelled date: all that is left of one order, so that its card gets one return.
pub fn refund_canceled(world: &mut World, id: ReservationId) -> Decision<()> {
    let reservation = world.require::<Reservation>(&id)?;
    world.want::<Wallet>(&reservation.account);
    let date = world.require::<Date>(&reservation.date)?;
    let with_amount = |ticket: Ticket, now| ticket.refundable(&reservation, &date, now).map(|amount| (ticket, amount));
    let tickets = tickets_of(world, &reservation)?;
    let refunds: Vec<_> = tickets.into_iter().filter_map(|ticket| with_amount(ticket, world.now)).collect();
    if date.canceled_at.is_none() || refunds.is_empty() {
        return Ok(());
    }
    give_back(world, reservation, &date, refunds)
}

/// Refunds each ticket by its amount, to wherever the order's money came from.
fn give_back(
    world: &mut World,
    mut reservation: Reservation,
    date: &Date,
    refunds: Vec<(Ticket, Won)>,
) -> Decision<()> {
    let mut tickets = Vec::with_capacity(refunds.len());
    for (ticket, amount) in refunds {
        let Split { to_card, stored_card, tenders } = Split::of(amount, &reservation.tenders);
        let entry = book(world, &reservation, Posting { card: stored_card, ..Posting::of(Source::Refund, amount) })?;
        reservation.tenders = tenders;
        reservation.tickets_refunded += 1;
        world.delete::<Seat>((ticket.date, ticket.seat));
        tickets.push(Ticket { refund: Some(entry.id), to_card, ..ticket });
    }
    let to_card: Won = tickets.iter().map(|ticket| ticket.to_card).sum();
    let card = reservation.tenders.iter().find_map(|tender| tender.card_payment).filter(|_| to_card > Won::ZERO);
    let reason = if date.canceled_at.is_some() { ReturnReason::DateCanceled } else { ReturnReason::Refund };
    let card_return = card.map(|card| funding::return_refund(world, card, to_card, reason, date.id)).transpose()?;
    for ticket in tickets {
        world.put(Ticket { card_return: card_return.filter(|_| ticket.to_card > Won::ZERO), ..ticket });
    }
    if reservation.tickets_refunded as usize == reservation.places.len() {
        reservation.state = ReservationState::Refunded;
    }
    world.put(reservation);
    Ok(())
}

/// Read from the ledger, so that a repeat gets the same.
fn reply(world: &mut World, id: TicketId) -> Decision<Refund> {
    let ticket = world.require::<Ticket>(&id)?;
    let lines: Vec<Entry> =
        world.get_all(ticket.refund.into_iter().chain(ticket.card_return))?.into_iter().flatten().collect();
    let (refund, last) = lines.first().zip(lines.last()).ok_or(Code::ResourceNotFound)?;
    Ok(Refund { amount: refund.amount, to_card: ticket.to_card, balance: last.balance_after })
}
