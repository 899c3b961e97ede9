//! The site's time. It follows the database's clock, but counts on by the timer while that clock seems wrong.

use std::{
    sync::atomic::{AtomicI64, Ordering::Relaxed},
    time::Duration,
};

use parking_lot::Mutex;
use usher_domain::{
    Instant,
    heartbeat::{self, Heartbeat, Verdict},
    state::Row,
};

use crate::{
    Clock, Engine, Error, Outcome,
    changes::Head,
    clock::Reading,
    store::{self, Store},
};

/// A smaller difference is drift, and is followed at once.
const DRIFT_MILLIS: i64 = 1_000;
const DOUBT_MILLIS: i64 = 60_000;
/// A node that starts listens for others this many times, which is several of their beats while they doubt the clock.
const LISTENINGS: usize = 20;
const LISTEN_EVERY: Duration = Duration::from_millis(50);

pub(crate) struct Timekeeper {
    clock: Clock,
    /// What the site's time is ahead of the timer. It is written only under the lock of `state`.
    base_millis: AtomicI64,
    state: Mutex<State>,
}

struct State {
    /// The last that was followed.
    heartbeat: Heartbeat,
    doubt: Option<Doubt>,
}

#[derive(Clone, Copy)]
struct Doubt {
    /// What the database's clock is ahead of the site's time.
    ahead_millis: i64,
    /// By the timer.
    ends_millis: i64,
}

impl Timekeeper {
    /// A node that is alone believes the clock. One that is not takes the time that the others keep.
    pub async fn start(store: &Store, clock: Clock) -> Result<Self, Error> {
        let (mut head, mut heartbeat) = last_signs(store, &clock).await?;
        let told = Instant(head.reading.least_base + clock.elapsed_millis());
        // Then the clock cannot say how long ago the last change was.
        let has_stepped = heartbeat.doubted || head.at.millis_since(told) > DRIFT_MILLIS;
        let mut is_alone = true;
        if has_stepped || heartbeat.is_overdue(told) {
            let first = head.position;
            for _ in 0..LISTENINGS {
                tokio::time::sleep(LISTEN_EVERY).await;
                (head, heartbeat) = last_signs(store, &clock).await?;
                is_alone = head.position == first;
                if !is_alone {
                    break;
                }
            }
        }
        let (by_clock, by_log) = (head.reading.least_base, head.at.0 - clock.elapsed_millis());
        let base = if is_alone && !has_stepped { by_clock } else { by_log };
        let doubt = (is_alone && has_stepped).then_some(Doubt { ahead_millis: by_clock - base, ends_millis: 0 });
        Ok(Self { clock, base_millis: base.into(), state: Mutex::new(State { heartbeat, doubt }) })
    }

    pub fn now(&self) -> Instant {
        Instant(self.base_millis.load(Relaxed) + self.clock.elapsed_millis())
    }

    pub fn is_in_doubt(&self) -> bool {
        self.state.lock().doubt.is_some()
    }

    /// Holds a reading against the site's time. A step takes effect only once a batch has recorded it, for all nodes.
    pub fn judge(&self, reading: Reading) -> Verdict {
        let mut state = self.state.lock();
        let base = self.base_millis.load(Relaxed);
        let ahead_millis = base.clamp(reading.least_base, reading.most_base) - base;
        if ahead_millis.abs() <= DRIFT_MILLIS {
            self.base_millis.store(base + ahead_millis, Relaxed);
            if state.doubt.take().is_some() {
                tracing::info!("the database's clock agrees with the site's time again");
            }
            return Verdict::Right;
        }
        let elapsed = self.clock.elapsed_millis();
        let still_fits = |doubt: &Doubt| {
            (reading.least_base - DRIFT_MILLIS..=reading.most_base + DRIFT_MILLIS)
                .contains(&(base + doubt.ahead_millis))
        };
        let doubt = state.doubt.filter(still_fits).unwrap_or_else(|| {
            let seconds = ahead_millis / 1000;
            tracing::warn!(seconds, "the database's clock has jumped: the site keeps its own time for up to a minute");
            Doubt { ahead_millis, ends_millis: elapsed + DOUBT_MILLIS }
        });
        state.doubt = Some(doubt);
        if elapsed < doubt.ends_millis { Verdict::Doubted } else { Verdict::Stepped { millis: doubt.ahead_millis } }
    }

    /// Takes in a change that was made `at` that time, and left this heartbeat.
    pub fn follow(&self, heartbeat: &Heartbeat, at: Instant) {
        let mut state = self.state.lock();
        let last = std::mem::replace(&mut state.heartbeat, heartbeat.clone());
        let (step, outage) = (heartbeat.step_millis - last.step_millis, heartbeat.outage_millis - last.outage_millis);
        if step != 0 {
            state.doubt = None;
            tracing::warn!(seconds = step / 1000, "the site now believes the step of the database's clock");
        }
        if outage > 0 {
            tracing::warn!(seconds = outage / 1000, "the site was down, which counts against nobody in line");
        }
        // A timer stands still while its machine is suspended, and then the other nodes know better.
        let at_least = at.0 - self.clock.elapsed_millis();
        self.base_millis.store((self.base_millis.load(Relaxed) + step).max(at_least), Relaxed);
    }
}

async fn last_signs(store: &Store, clock: &Clock) -> Result<(Head, Heartbeat), Error> {
    let mut snapshot = store.snapshot().await?;
    let head = Head::read(store, clock, &mut snapshot, 0).await?;
    let rows = store.statements(Heartbeat::SCHEMA).select("");
    let mut stored: Vec<Heartbeat> = store::json(&mut *snapshot, rows.into(), &[]).await?;
    Ok((head, stored.pop().unwrap_or_default()))
}

impl Engine {
    /// Records that the site is up. From the first beat on, a long gap between two is an outage.
    pub async fn beat(&self) -> Outcome<()> {
        self.submit(heartbeat::beat).await
    }

    /// Any node's beat does for all, and so does any batch.
    pub(crate) async fn beat_if_due(&self) -> Outcome<()> {
        let doubted = self.time.is_in_doubt();
        let is_due = self.views().heartbeat.is_due(self.now(), doubted);
        if is_due { self.beat().await } else { Ok(()) }
    }
}
