//! The stored sign that the site is up, and the time that does not count because it was not, or its clock was stepped.

use std::collections::BTreeSet;

use crate::{
    Decision, Instant, ReservationId, Uptime, World,
    queue::{Sale, Token},
    seating::{Reservation, Seat},
};

const BEAT_MILLIS: i64 = 5_000;
/// A node that starts while the clock is doubted learns the time from the next beat.
const DOUBTFUL_BEAT_MILLIS: i64 = 200;
/// A longer gap between beats is an outage.
const LONGEST_GAP_MILLIS: i64 = 30_000;
/// After a longer outage nobody is still waiting, so it counts like any other time.
const LONGEST_OUTAGE_MILLIS: i64 = 6 * 3_600_000;

row! {
    /// There is one, with the id 0.
    #[derive(Default)]
    Heartbeat in "heartbeat" (id: u32) {
        /// `None` until a node first beats. Until then there is no gap, and so no outage.
        at: Option<Instant>,
        /// Whether the database's clock was then taken to be wrong.
        doubted: bool,
        /// The length of every forgiven outage, added up.
        outage_millis: i64,
        /// Every step of the clock that was believed, added up. A step back is negative.
        step_millis: i64,
    }
}

/// What a node makes of the database's clock.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Right,
    Doubted,
    /// It has been this far ahead of the site's time for so long that it is now believed.
    Stepped {
        millis: i64,
    },
}

impl Verdict {
    pub fn step_millis(self) -> i64 {
        if let Self::Stepped { millis } = self { millis } else { 0 }
    }
}

impl Heartbeat {
    /// An outage that is still going on is left out already, so reads agree with the batch that will record it.
    pub fn uptime(&self, now: Instant) -> Uptime {
        Uptime(now.0 - self.step_millis - self.outage_millis - self.outage_before(now))
    }

    pub fn is_due(&self, now: Instant, doubted: bool) -> bool {
        let period = if doubted { DOUBTFUL_BEAT_MILLIS } else { BEAT_MILLIS };
        self.doubted != doubted || self.at.is_none_or(|at| now.millis_since(at) >= period)
    }

    /// Whether the beats have stopped.
    pub fn is_overdue(&self, now: Instant) -> bool {
        self.at.is_some_and(|at| now.millis_since(at) > LONGEST_GAP_MILLIS)
    }

    fn outage_before(&self, now: Instant) -> i64 {
        let gap = self.at.map_or(0, |at| now.millis_since(at));
        if self.is_overdue(now) && gap <= LONGEST_OUTAGE_MILLIS { gap } else { 0 }
    }
}

/// Begins every batch, so that no rule runs before an outage or a step is recorded. `world.now` includes the step.
pub fn begin_batch(world: &mut World, verdict: Verdict) -> Decision<()> {
    let last = world.heartbeat();
    let doubted = verdict == Verdict::Doubted;
    let step = verdict.step_millis();
    if step == 0 && (last.at.is_none() || !last.is_due(world.now, doubted)) {
        return Ok(());
    }
    world.put(Heartbeat {
        at: last.at.and(Some(world.now)),
        doubted,
        outage_millis: last.outage_millis + last.outage_before(world.now.plus_millis(-step)),
        step_millis: last.step_millis + step,
        ..last
    });
    if step < 0 {
        move_holds(world, step)?;
        restart_timetables(world)?;
    }
    Ok(())
}

pub fn beat(world: &mut World) -> Decision<()> {
    let last = world.heartbeat();
    world.put(Heartbeat { at: Some(world.now), ..last });
    Ok(())
}

/// Holds end by the clock, so after a step back they would keep their seats for the length of the step.
fn move_holds(world: &mut World, millis: i64) -> Decision<()> {
    let halls = world.views.shows.values().flat_map(|show| show.halls.values());
    let mut holds = BTreeSet::<ReservationId>::new();
    for seat in halls.flat_map(|hall| hall.within(0..u32::MAX)) {
        if let Some(deadline) = seat.held_until {
            holds.extend(seat.reservation);
            world.put(Seat { held_until: Some(deadline.plus_millis(millis)), ..seat.clone() });
        }
    }
    for hold in world.get_all::<Reservation>(holds)?.into_iter().flatten() {
        world.put(Reservation { held_until: hold.held_until.plus_millis(millis), ..hold });
    }
    // Also of holds that have lapsed, which must not seem live again.
    let tokens = world.views.shows.values().flat_map(|show| show.line.tokens());
    for token in tokens.filter(|token| token.hold.is_some()) {
        world.put(Token { held_until: token.held_until.plus_millis(millis), ..token.clone() });
    }
    Ok(())
}

/// Otherwise no batch would leave until the clock came round again.
fn restart_timetables(world: &mut World) -> Decision<()> {
    for show in world.views.shows.values() {
        let mut sale = world.require::<Sale>(&show.concert.id)?;
        if sale.next_batch_at > world.now {
            sale.restart_timetable(&show.concert, world.now);
            world.put(sale);
        }
    }
    Ok(())
}
