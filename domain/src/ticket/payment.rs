//! Turning a hold into tickets.

use super::{CODE_GROUPS, Means, Tender, Ticket, order::tickets_of};
use crate::{
    Caller, Code, Decision, EntryId, Made, ReservationId, SeatNumber, Text, TicketId, Timestamp, Won, World,
    concert::{Concert, Date},
    funding::{self, CardPayment},
    mail::{self, Recipient, Topic},
    queue::{self, Sale},
    seating::{Place, Reservation, ReservationState, Seat, SeatState},
    secret,
    state::Sequence,
    wallet::{self, Entry, Posting, Source, Wallet},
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
    funding::make_way(world, &reservation)?;
    let receipt = issue(world, reservation, None)?;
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

/// Debits the wallet and makes the held seats tickets. What `card` paid at checkout is in the wallet already.
pub(crate) fn issue(world: &mut World, mut reservation: Reservation, card: Option<&CardPayment>) -> Decision<Receipt> {
    let Reservation { id, account, date, amount, .. } = reservation;
    let by_card = card.map_or(Won::ZERO, |card| card.amount);
    let stored_card = world.require::<Wallet>(&account)?.card_money_in(amount);
    let payment = book(world, &reservation, Posting { card: -stored_card, ..Posting::of(Source::Purchase, -amount) })?;
    let tenders = [
        Tender { card_payment: card.map(|card| card.id), ..Tender::new(Means::Card, by_card) },
        Tender::new(Means::StoredCard, stored_card),
        Tender::new(Means::Wallet, amount - by_card - stored_card),
    ];
    reservation.tenders = tenders.into_iter().filter(|tender| tender.amount > Won::ZERO).collect();

    let mut tickets = Vec::with_capacity(reservation.places.len());
    for Place { number: seat, section, row, seat: seat_in_row, price } in reservation.places.iter().cloned() {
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
            section,
            seat_row: row,
            seat_in_row,
            to_card: Won::ZERO,
            card_return: None,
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

/// Moves the posting's amount from the concert's revenue to the buyer's wallet, under the concert's name.
pub(super) fn book(world: &mut World, reservation: &Reservation, posting: Posting) -> Decision<Entry> {
    let concert = world.require::<Concert>(&reservation.concert)?;
    let sale = world.require::<Sale>(&reservation.concert)?;
    let entry = wallet::post(world, reservation.account, Posting { note: Some(concert.name), ..posting })?;
    world.put(Sale { revenue: sale.revenue - entry.amount, ..sale });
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
