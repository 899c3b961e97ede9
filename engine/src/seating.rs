//! Seat maps and holds.

use std::collections::BTreeSet;

use usher_domain::{
    Caller, Code, ConcertId, DateId, Fault, Made, ReservationId, SeatNumber,
    seating::{self, GiftForm, HoldForm, SeatRow, SeatState, SeatsForm},
    state::Show,
    ticket::{Order, Receipt},
};

use crate::{Engine, Outcome, scheduler::STEP_ROWS};

impl Engine {
    /// One section's seats, for a buyer whose turn it is. Sections count from 1.
    pub async fn seats(
        &self,
        caller: &Caller,
        concert: ConcertId,
        date: DateId,
        section: i64,
    ) -> Outcome<Vec<SeatRow>> {
        self.read_admitted(caller, Some(concert), |show, account, now| {
            let hall = show.halls.get(&date).ok_or(Code::ResourceNotFound)?;
            let block = hall.date.layout().block(section).ok_or_else(|| Fault::no_such_section().at("section"))?;
            Ok(hall.rows(block, account, now))
        })
        .await?
    }

    pub async fn hold(&self, caller: &Caller, form: HoldForm) -> Outcome<Made<Order>> {
        self.note_activity(caller).await;
        self.write(caller, move |world, caller| seating::hold(world, caller, &form)).await
    }

    pub async fn cancel_hold(&self, caller: &Caller, id: ReservationId) -> Outcome<Order> {
        self.note_activity(caller).await;
        self.write(caller, move |world, caller| seating::cancel(world, caller, id)).await
    }

    /// The seats of a date that are not free, in order, for an organiser.
    pub async fn taken_seats(&self, caller: &Caller, date: DateId) -> Outcome<Vec<(SeatNumber, SeatState)>> {
        caller.organiser()?;
        self.look(|views| {
            let (hall, now) = (views.hall(date).ok_or(Code::ResourceNotFound)?, self.now());
            Ok(hall
                .within(0..u32::MAX)
                .filter(|seat| seat.is_taken(now))
                .map(|seat| (seat.number, seat.state))
                .collect())
        })
        .await
    }

    pub async fn block_seats(&self, caller: &Caller, date: DateId, form: SeatsForm) -> Outcome<()> {
        self.write(caller, move |world, caller| seating::block(world, caller, date, &form)).await
    }

    pub async fn release_seats(&self, caller: &Caller, date: DateId, form: SeatsForm) -> Outcome<()> {
        self.write(caller, move |world, caller| seating::release(world, caller, date, &form)).await
    }

    pub async fn give_seats(&self, caller: &Caller, date: DateId, form: GiftForm) -> Outcome<Receipt> {
        self.write(caller, move |world, caller| seating::give(world, caller, date, &form)).await
    }

    pub(crate) async fn record_lapses(&self) -> Outcome<()> {
        let now = self.now();
        let lapsed_in =
            |show: &Show| show.halls.values().flat_map(|hall| hall.lapsed_holds(now)).collect::<BTreeSet<_>>();
        let lapsed: Vec<ReservationId> = self.views().shows.values().flat_map(lapsed_in).collect();
        for step in lapsed.chunks(STEP_ROWS) {
            self.submit_each(step.to_vec(), |world, &id| seating::record_lapse(world, id)).await?;
        }
        Ok(())
    }
}
