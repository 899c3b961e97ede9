//! The running state of a concert's sale, and the wait that it predicts.

use std::sync::Arc;

use crate::{
    ConcertId, Instant, Text, Uptime, Won,
    concert::{Concert, QueueMode},
};

const SAMPLE_MILLIS: i64 = 30_000;
const SAMPLES: usize = 20;
/// A rate over less time than this is noise.
const LEAST_SPAN_MILLIS: i64 = 5_000;

row! {
    /// Kept apart from the concert, because nearly every batch of a sale rewrites it.
    Sale in "sales" (concert: ConcertId) {
        arrivals: u32,
        /// How many came before the opening. Set when the draw is made.
        entrants: Option<u32>,
        paused: bool,
        notice: Option<Text>,
        /// How many have had their first call.
        called: u32,
        /// The turn of the last first call, for the audit.
        called_through: u32,
        /// The limit under which the last call was made, for the audit.
        called_under: u32,
        /// `called` over the last ten minutes, while there has been a line.
        pace: Arc<[(Uptime, u32)]>,
        next_batch_at: Instant,
        /// The places of the current batch that are still to be filled.
        boarding: u32,
        revenue: Won,
    }
}

impl Sale {
    pub fn new(concert: ConcertId) -> Self {
        Self {
            concert,
            arrivals: 0,
            entrants: None,
            paused: false,
            notice: None,
            called: 0,
            called_through: 0,
            called_under: 0,
            pace: [].into(),
            next_batch_at: Instant::default(),
            boarding: 0,
            revenue: Won::ZERO,
        }
    }

    /// Closes the entry to the draw, if its time has come.
    pub(super) fn close_draw(&mut self, concert: &Concert, now: Instant) {
        if concert.shuffles() && concert.published && self.entrants.is_none() && concert.sale_is_open(now) {
            self.entrants = Some(self.arrivals);
        }
    }

    /// Batches leave on a fixed timetable from the opening. This skips to the first that is after `now`.
    pub(crate) fn restart_timetable(&mut self, concert: &Concert, now: Instant) {
        let origin = concert.sale_opens_at.unwrap_or(concert.created_at);
        let interval = i64::from(concert.queue.batch_seconds);
        let gone = now.millis_since(origin).div_euclid(interval * 1000) + 1;
        // None leaves before an opening. A creation, though, lies ahead only because the clock has stepped back.
        let gone = if concert.sale_opens_at.is_some() { gone.max(0) } else { gone };
        self.next_batch_at = origin.plus_seconds(gone * interval);
    }

    /// The first sample follows the calls that fill the house, which say nothing of how fast the line moves.
    pub(super) fn sample_pace(&mut self, uptime: Uptime) {
        if self.pace.last().is_none_or(|&(at, _)| uptime.millis_since(at) >= SAMPLE_MILLIS) {
            let kept = &self.pace[self.pace.len().saturating_sub(SAMPLES - 1)..];
            self.pace = kept.iter().copied().chain([(uptime, self.called)]).collect();
        }
    }

    pub(super) fn forget_pace(&mut self) {
        self.pace = [].into();
    }

    pub(super) fn wait_seconds(&self, concert: &Concert, position: u32, now: Instant, uptime: Uptime) -> Option<u32> {
        if self.paused || !concert.sale_is_open(now) {
            return None;
        }
        let measured = self.pace.first().and_then(|&(since, called_then)| {
            let (span, called) = (uptime.millis_since(since), i64::from(self.called - called_then));
            (span >= LEAST_SPAN_MILLIS && called > 0).then(|| i64::from(position) * span / called)
        });
        let rules = concert.queue;
        let by_timetable = (rules.mode == QueueMode::Batch).then(|| {
            let batches_before = i64::from((position - 1) / rules.batch_size.min(rules.active_limit));
            self.next_batch_at.millis_since(now).max(0) + batches_before * i64::from(rules.batch_seconds) * 1000
        });
        measured.max(by_timetable).map(|millis| u32::try_from((millis + 999) / 1000).unwrap_or(u32::MAX))
    }
}
