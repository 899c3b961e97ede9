//! Seats that the organiser keeps off sale, or gives away.

use super::{
    Place, Seat, SeatState,
    hold::{reserve, seat_numbers, take},
};
use crate::{
    AccountId, Caller, Code, DateId, Decision, Fault, SeatNumber, Won, World,
    account::Account,
    concert::{Concert, Date},
    input,
    journal::{self, Action, Target},
    ticket::{self, Receipt},
};

/// A hold is bounded by `seatsPerBuyer`; a gift by this.
const SEATS_A_GIFT: usize = 2_000;

form! {
    pub struct SeatsForm {
        pub seat_numbers: Vec<i64>,
    }

    pub struct GiftForm {
        pub user_id: Option<AccountId>,
        pub seat_numbers: Vec<i64>,
    }
}

pub fn block(world: &mut World, caller: &Caller, date: DateId, form: &SeatsForm) -> Decision<()> {
    let (.., numbers) = unblock(world, caller, date, &form.seat_numbers, Action::BlockSeats)?;
    numbers.into_iter().try_for_each(|number| {
        take(
            world,
            Seat { date, number, state: SeatState::Blocked, reservation: None, account: None, held_until: None },
        )
    })
}

pub fn release(world: &mut World, caller: &Caller, date: DateId, form: &SeatsForm) -> Decision<()> {
    unblock(world, caller, date, &form.seat_numbers, Action::ReleaseSeats).map(drop)
}

/// Free or blocked seats become tickets, for a payment of 0.
pub fn give(world: &mut World, caller: &Caller, date: DateId, form: &GiftForm) -> Decision<Receipt> {
    let (concert, date, numbers) = unblock(world, caller, date, &form.seat_numbers, Action::GiveSeats)?;
    let account = form.user_id.ok_or_else(|| Fault::required().at("userId"))?;
    Account::check_recipient(world, account)?;
    input::count(numbers.len(), 1..=SEATS_A_GIFT).map_err(|fault| fault.at("seatNumbers"))?;
    if date.canceled_at.is_some() {
        return Err(Code::SaleClosed.into());
    }
    let mut reservation = reserve(world, (&concert, &date), account, &numbers, world.now)?;
    reservation.places = reservation.places.iter().map(|place| Place { price: Won::ZERO, ..place.clone() }).collect();
    reservation.amount = Won::ZERO;
    ticket::issue(world, reservation, None)
}

pub(crate) fn any_taken(world: &World, date: DateId) -> bool {
    let committed = world.views.hall(date).into_iter().flat_map(|hall| hall.within(0..u32::MAX));
    let edited = world.tables.seats.edits().values().flatten().filter(|seat| seat.date == date);
    committed.chain(edited).any(|seat| seat.is_taken(world.now))
}

/// What all three begin with: the checks, the record, and freeing those of the seats that are blocked.
fn unblock(
    world: &mut World,
    caller: &Caller,
    id: DateId,
    numbers: &[i64],
    action: Action,
) -> Decision<(Concert, Date, Vec<SeatNumber>)> {
    caller.organiser()?;
    let date = world.require::<Date>(&id)?;
    let (concert, numbers) = (world.require::<Concert>(&date.concert)?, seat_numbers(&date, numbers)?);
    for &number in &numbers {
        if world.get::<Seat>(&(id, number))?.is_some_and(|seat| seat.state == SeatState::Blocked) {
            world.delete::<Seat>((id, number));
        }
    }
    let target = Target::Seats { concert: concert.name.clone(), date: id, count: numbers.len() };
    journal::record(world, caller, action, target);
    Ok((concert, date, numbers))
}
