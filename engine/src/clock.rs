//! The two sources of time: the database's clock, which may be wrong, and a timer that only counts.

use std::sync::{
    Arc,
    atomic::{AtomicI64, Ordering::Relaxed},
};

use usher_domain::Instant;

/// This machine's own time of day is never read.
#[derive(Clone, Debug)]
pub struct Clock(Source);

#[derive(Clone, Debug)]
enum Source {
    Real { started: std::time::Instant },
    Manual(Arc<Hands>),
}

#[derive(Debug)]
struct Hands {
    elapsed_millis: AtomicI64,
    /// What the database's clock is ahead of the timer.
    base_millis: AtomicI64,
}

impl Default for Clock {
    fn default() -> Self {
        Self(Source::Real { started: std::time::Instant::now() })
    }
}

impl Clock {
    /// A clock that moves only when told to, and stands in for the database's too. Its clones move with it.
    pub fn manual(start: Instant) -> Self {
        Self(Source::Manual(Arc::new(Hands { elapsed_millis: 0.into(), base_millis: start.0.into() })))
    }

    /// Lets time pass on a manual clock.
    pub fn advance(&self, millis: i64) {
        self.hands().elapsed_millis.fetch_add(millis, Relaxed);
    }

    /// Sets a manual clock forward or back, though no time passes.
    pub fn step(&self, millis: i64) {
        self.hands().base_millis.fetch_add(millis, Relaxed);
    }

    /// The timer, which never steps.
    pub(crate) fn elapsed_millis(&self) -> i64 {
        match &self.0 {
            Source::Real { started } => started.elapsed().as_millis() as i64,
            Source::Manual(hands) => hands.elapsed_millis.load(Relaxed),
        }
    }

    /// Completes a reading for which the database was asked when the timer showed `asked_millis`.
    pub(crate) fn reading(&self, asked_millis: i64, answer: Instant) -> Reading {
        match &self.0 {
            Source::Real { .. } => {
                Reading { least_base: answer.0 - self.elapsed_millis(), most_base: answer.0 - asked_millis }
            }
            Source::Manual(hands) => {
                let base = hands.base_millis.load(Relaxed);
                Reading { least_base: base, most_base: base }
            }
        }
    }

    fn hands(&self) -> &Hands {
        match &self.0 {
            Source::Real { .. } => panic!("only a manual clock can be moved"),
            Source::Manual(hands) => hands,
        }
    }
}

/// How far the database's clock is ahead of the timer, in milliseconds. It is a range, since the clock was read at
/// some moment between question and answer: a slow answer is no sign of a wrong clock.
#[derive(Clone, Copy)]
pub(crate) struct Reading {
    pub least_base: i64,
    pub most_base: i64,
}

/// Rate limits go by the timer.
impl governor::clock::Clock for Clock {
    type Instant = std::time::Duration;

    fn now(&self) -> Self::Instant {
        match &self.0 {
            Source::Real { started } => started.elapsed(),
            Source::Manual(_) => Self::Instant::from_millis(self.elapsed_millis().unsigned_abs()),
        }
    }
}
