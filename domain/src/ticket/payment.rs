//! Turning a hold into tickets.

use super::{CODE_GROUPS, Ticket, order::tickets_of};
use crate::{
    Caller, Code, Decision, EntryId, Made, ReservationId, SeatNumber, Text, TicketId, Timestamp, Won, World,
    concert::{Concert, Date},
    mail::{self, Recipient, Topic},
    queue::{self, Sale},
    seating::{Reservation, ReservationState, Seat, SeatState},
    secret,
    state::Sequence,
    wallet::{self, Entry, EntryKind, Wallet},
};

wire! {
    pub struct Receipt {
        pub payment_id: EntryId,
        pub reservation_id: ReservationId,
        pub amount: Won,
        pub balance: Won,
        #[cfg_attr(feature = "openapi", schema(value_type = String, format = DateTime))]
        pub paid_at: Timestamp,
        pub tickets: Vec<IssuedTicket>,
    }

    pub struct IssuedTicket {
        pub ticket_id: TicketId,
        pub seat_number: SeatNumber,
        pub code: Text,
    }
}

pub fn pay(world: &mut World, caller: &Caller, id: ReservationId) -> Decision<Made<Receipt>> {
    world.want::<Wallet>(&caller.account()?);
    let reservation = Reservation::own(world, caller, id)?;
    if let Some(payment) = reservation.payment {
        world.want::<Entry>(&payment);
        let tickets = tickets_of(world, &reservation)?;
        return Ok(Made::found(receipt(id, &world.require(&payment)?, tickets)));
    }
    let token = queue::admitted(world, caller)?;
    token.admits(reservation.account, Some(reservation.concert))?;
    payable(world, &reservation)?;
    let receipt = issue(world, reservation)?;
    token.end(world);
    Ok(Made::new(receipt))
}

/// Refuses all but a live hold on a date that still stands.
pub(crate) fn payable(world: &mut World, reservation: &Reservation) -> Decision<()> {
    match reservation.state_at(world.now) {
        ReservationState::Held => {}
        ReservationState::Lapsed => return Err(Code::HoldExpired.into()),
        _ => return Err(Code::ReservationCanceled.into()),
    }
    if world.require::<Date>(&reservation.date)?.canceled_at.is_some() {
        return Err(Code::SaleClosed.into());
    }
    Ok(())
}

/// Debits the wallet and makes the held seats tickets.
pub(crate) fn issue(world: &mut World, mut reservation: Reservation) -> Decision<Receipt> {
    let Reservation { id, account, date, amount, .. } = reservation;
    let payment = settle(world, &reservation, EntryKind::Payment, -amount)?;
    let mut tickets = Vec::with_capacity(reservation.seats.len());
    for &(seat, price) in reservation.seats.iter() {
        let number = TicketId(world.next(Sequence::Ticket));
        let ticket = Ticket {
            id: number,
            reservation: id,
            account,
            date,
            seat,
            price,
            code: format!("{number}-{}", secret::typeable(world.rng, CODE_GROUPS)).into(),
            issued_at: world.now,
            checked_in_at: None,
            refund: None,
        };
        let (state, account) = (SeatState::Sold, Some(account));
        world.put(Seat { date, number: seat, state, reservation: Some(id), account, held_until: None });
        world.insert(ticket.clone());
        tickets.push(ticket);
    }
    reservation.state = ReservationState::Paid;
    reservation.payment = Some(payment.id);
    reservation.first_ticket = tickets.first().map(|ticket| ticket.id);
    world.put(reservation);
    mail::post(world, Recipient::Account { account }, Topic::Receipt { reservation: id });
    Ok(receipt(id, &payment, tickets))
}

/// Moves `amount`, which is signed, from the concert's revenue to the buyer's wallet, under the concert's name.
pub(super) fn settle(world: &mut World, reservation: &Reservation, kind: EntryKind, amount: Won) -> Decision<Entry> {
    let (concert, sale) =
        (world.require::<Concert>(&reservation.concert)?, world.require::<Sale>(&reservation.concert)?);
    let entry = wallet::post(world, reservation.account, kind, amount, Some(concert.name))?;
    world.put(Sale { revenue: sale.revenue - amount, ..sale });
    Ok(entry)
}

fn receipt(reservation_id: ReservationId, payment: &Entry, tickets: Vec<Ticket>) -> Receipt {
    let issued = |ticket: Ticket| IssuedTicket { ticket_id: ticket.id, seat_number: ticket.seat, code: ticket.code };
    Receipt {
        payment_id: payment.id,
        reservation_id,
        amount: -payment.amount,
        balance: payment.balance_after,
        paid_at: payment.at.stamp(),
        tickets: tickets.into_iter().map(issued).collect(),
    }
}
