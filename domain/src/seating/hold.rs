//! Taking seats for a few minutes, and letting them go.

use super::{Block, Reservation, ReservationState, Seat, SeatState};
use crate::{
    AccountId, Caller, Code, DateId, Decision, Fault, Instant, Made, Refusal, ReservationId, SeatNumber, World,
    concert::{Concert, Date},
    funding, input, queue,
    queue::Token,
    state::Sequence,
    ticket::{self, Order},
};

form! {
    /// Names the seats, or asks for the best.
    pub struct HoldForm {
        pub date_id: Option<DateId>,
        pub seat_numbers: Option<Vec<i64>>,
        pub best_available: Option<BestAvailable>,
    }

    #[derive(Copy)]
    #[serde(deny_unknown_fields)]
    pub struct BestAvailable {
        pub count: i64,
        /// 1 by default.
        pub section: Option<i64>,
    }
}

enum Wish<'a> {
    These(Vec<SeatNumber>),
    Best(Block<'a>, usize),
}

impl HoldForm {
    fn wish<'a>(&self, date: &'a Date) -> Result<Wish<'a>, Refusal> {
        match (&self.seat_numbers, self.best_available) {
            (Some(numbers), None) => seat_numbers(date, numbers).map(Wish::These),
            (None, Some(best)) => {
                let count = input::within(best.count, 1..=100_000).map_err(|fault| fault.at("bestAvailable.count"))?;
                let unknown = || Fault::no_such_section().at("bestAvailable.section");
                Ok(Wish::Best(date.layout().block(best.section.unwrap_or(1)).ok_or_else(unknown)?, count))
            }
            _ => Err(Fault::new(
                "좌석 번호와 자동 배정 중 하나만 보내 주세요.",
                "Send either seatNumbers or bestAvailable.",
            )
            .at("seatNumbers")),
        }
    }
}

pub fn hold(world: &mut World, caller: &Caller, form: &HoldForm) -> Decision<Made<Order>> {
    let (token, now) = (queue::admitted(world, caller)?, world.now);
    let date = world.require::<Date>(&form.date_id.ok_or_else(|| Fault::required().at("dateId"))?)?;
    token.admits(token.account, Some(date.concert))?;
    let concert = Concert::on_sale(world, date.concert)?;
    let wish = form.wish(&date)?;
    if !date.is_open(now) {
        return Err(Code::SaleClosed.into());
    }
    if let Some(existing) = token.live_hold(now) {
        let existing = world.require::<Reservation>(&existing)?;
        return match wish {
            Wish::These(numbers) if existing.date == date.id && existing.numbers().eq(numbers.iter().copied()) => {
                Ok(Made::found(ticket::order(world, &existing)?))
            }
            _ => Err(Code::HoldExists.into()),
        };
    }
    let wanted = match &wish {
        Wish::These(numbers) => numbers.len(),
        Wish::Best(_, count) => *count,
    };
    if seats_of(world, date.id, token.account) + wanted > concert.seats_per_buyer as usize {
        return Err(Code::SeatLimit.into());
    }
    let numbers = match wish {
        Wish::These(numbers) => numbers,
        Wish::Best(block, count) => best(world, date.id, block, count).ok_or(Code::SeatTaken)?,
    };

    let uptime = world.uptime();
    let held_until = now.plus_seconds(concert.hold_seconds).min(token.expires_at.instant(now, uptime));
    let reservation = reserve(world, (&concert, &date), token.account, &numbers, held_until)?;
    world.put(Token { hold: Some(reservation.id), held_until, seen_at: uptime, ..token });
    Ok(Made::new(ticket::order(world, &reservation)?))
}

pub fn cancel(world: &mut World, caller: &Caller, id: ReservationId) -> Decision<Order> {
    let mut reservation = Reservation::own(world, caller, id)?;
    match reservation.state_at(world.now) {
        ReservationState::Paid => return Err(Code::AlreadyPaid.into()),
        ReservationState::Held => {
            funding::void_window(world, &reservation)?;
            reservation.let_go(world, ReservationState::Canceled)?;
            if let Some(token) = queue::token_of(world, reservation.concert, reservation.account)? {
                world.put(Token { hold: None, ..token });
            }
        }
        _ => {}
    }
    ticket::order(world, &reservation)
}

/// Records that a hold ran out. Its seats were free from its deadline.
pub fn record_lapse(world: &mut World, id: ReservationId) -> Decision<()> {
    let mut reservation = world.require::<Reservation>(&id)?;
    if reservation.state == ReservationState::Held && reservation.state_at(world.now) == ReservationState::Lapsed {
        reservation.let_go(world, ReservationState::Lapsed)?;
    }
    Ok(())
}

impl Reservation {
    pub(crate) fn own(world: &mut World, caller: &Caller, id: ReservationId) -> Decision<Self> {
        let account = caller.account()?;
        Ok(world
            .get::<Self>(&id)?
            .filter(|reservation| reservation.account == account)
            .ok_or(Code::ResourceNotFound)?)
    }

    fn let_go(&mut self, world: &mut World, state: ReservationState) -> Decision<()> {
        for number in self.numbers() {
            // After a lapse, the seat may be another's already.
            if world.get::<Seat>(&(self.date, number))?.is_some_and(|seat| seat.reservation == Some(self.id)) {
                world.delete::<Seat>((self.date, number));
            }
        }
        self.state = state;
        world.put(self.clone());
        Ok(())
    }
}

/// Takes all the seats or none.
pub(super) fn reserve(
    world: &mut World,
    (concert, date): (&Concert, &Date),
    account: AccountId,
    numbers: &[SeatNumber],
    held_until: Instant,
) -> Decision<Reservation> {
    let id = ReservationId(world.next(Sequence::Reservation));
    let mut places = Vec::with_capacity(numbers.len());
    for &number in numbers {
        let (state, reservation, account) = (SeatState::Held, Some(id), Some(account));
        take(world, Seat { date: date.id, number, state, reservation, account, held_until: Some(held_until) })?;
        places.push(date.layout().place(number).ok_or(Code::ResourceNotFound)?);
    }
    let reservation = Reservation {
        id,
        account,
        concert: concert.id,
        date: date.id,
        amount: places.iter().map(|place| place.price).sum(),
        places: places.into(),
        refund_fees: concert.refund_fees.clone(),
        state: ReservationState::Held,
        created_at: world.now,
        held_until,
        payment: None,
        first_ticket: None,
        tickets_refunded: 0,
        tenders: [].into(),
        card_payment: None,
    };
    world.insert(reservation.clone());
    Ok(reservation)
}

/// The one place where a free seat gets a holder.
pub(super) fn take(world: &mut World, seat: Seat) -> Decision<()> {
    if let Some(before) = world.get::<Seat>(&(seat.date, seat.number))? {
        if before.is_taken(world.now) {
            return Err(Code::SeatTaken.into());
        }
        // The scheduler finds lapsed holds by their seats, and this may be the last of one.
        before.reservation.map_or(Ok(()), |lapsed| record_lapse(world, lapsed))?;
    }
    world.put(seat);
    Ok(())
}

/// Distinct seats of this date, in order.
pub(super) fn seat_numbers(date: &Date, numbers: &[i64]) -> Result<Vec<SeatNumber>, Refusal> {
    let seat_count = i64::from(date.layout().seat_count());
    let checked: Result<Vec<_>, _> =
        numbers.iter().map(|&n| input::within(n, 1..=seat_count).map(SeatNumber)).collect();
    let mut sorted = checked.map_err(|fault| fault.at("seatNumbers"))?;
    sorted.sort_unstable();
    if sorted.is_empty() || sorted.windows(2).any(|pair| pair[0] == pair[1]) {
        return Err(
            Fault::new("좌석을 한 번씩 골라 주세요.", "Pick at least one seat, and each only once.").at("seatNumbers")
        );
    }
    Ok(sorted)
}

/// Whether the account holds or owns a seat on a date that is still to come, or is still to be refunded.
pub(crate) fn has_coming_seats(world: &World, account: AccountId) -> bool {
    let edits = world.tables.dates.edits();
    let committed = world.views.shows.values().flat_map(|show| show.halls.values()).map(|hall| &hall.date);
    let mut dates = committed.filter(|date| !edits.contains_key(&date.id)).chain(edits.values().flatten());
    dates.any(|date| (date.is_open(world.now) || date.canceled_at.is_some()) && seats_of(world, date.id, account) > 0)
}

/// How many seats of the date the account holds or owns.
fn seats_of(world: &World, date: DateId, account: AccountId) -> usize {
    let edits = world.tables.seats.edits();
    let committed = world.views.hall(date).into_iter().flat_map(|hall| {
        hall.of(account).iter().filter(|&&number| !edits.contains_key(&(date, number))).filter_map(|&n| hall.get(n))
    });
    let edited = edits.values().flatten().filter(|seat| seat.account == Some(account) && seat.date == date);
    committed.chain(edited).filter(|seat| seat.is_taken(world.now)).count()
}

fn best(world: &World, date: DateId, block: Block, count: usize) -> Option<Vec<SeatNumber>> {
    let (numbers, now) = (block.numbers(), world.now);
    let mut taken = vec![false; numbers.len()];
    for seat in world.views.hall(date)?.within(numbers.clone()) {
        taken[(seat.number.0 - block.first) as usize] = seat.is_taken(now);
    }
    let edits = world.tables.seats.edits().range((date, SeatNumber(numbers.start))..(date, SeatNumber(numbers.end)));
    for ((_, number), seat) in edits {
        taken[(number.0 - block.first) as usize] = seat.as_ref().is_some_and(|seat| seat.is_taken(now));
    }
    Some(block.best_run(&taken, count)?.map(SeatNumber).collect())
}
