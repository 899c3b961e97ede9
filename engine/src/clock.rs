//! The time, which is the database's.

use std::sync::{
    Arc,
    atomic::{AtomicI64, Ordering::Relaxed},
};

use usher_domain::Instant;

/// Counts from the database's last reading on a monotonic timer, so this machine's own clock does not matter.
#[derive(Clone, Debug)]
pub struct Clock {
    /// `None` for a clock that moves only when told to.
    started: Option<std::time::Instant>,
    base_millis: Arc<AtomicI64>,
}

impl Default for Clock {
    fn default() -> Self {
        Self { started: Some(std::time::Instant::now()), base_millis: Arc::default() }
    }
}

impl Clock {
    /// A clock that stands still between calls of [`Clock::advance`]. Its clones move with it.
    pub fn manual(start: Instant) -> Self {
        Self { started: None, base_millis: Arc::new(start.0.into()) }
    }

    pub fn advance(&self, millis: i64) {
        self.base_millis.fetch_add(millis, Relaxed);
    }

    pub fn now(&self) -> Instant {
        Instant(self.base_millis.load(Relaxed) + self.elapsed_millis())
    }

    /// Takes a reading of the database's clock, and gives the time.
    pub(crate) fn set(&self, reading: Instant) -> Instant {
        if self.started.is_none() {
            return self.now();
        }
        self.base_millis.store(reading.0 - self.elapsed_millis(), Relaxed);
        reading
    }

    fn elapsed_millis(&self) -> i64 {
        self.started.map_or(0, |started| started.elapsed().as_millis() as i64)
    }
}

/// Rate limits want time that never steps back.
impl governor::clock::Clock for Clock {
    type Instant = std::time::Duration;

    fn now(&self) -> Self::Instant {
        let by_hand = || Self::Instant::from_millis(self.base_millis.load(Relaxed).unsigned_abs());
        self.started.map_or_else(by_hand, |started| started.elapsed())
    }
}
