//! The last hour of each sale's figures, for charts. Each node keeps its own, in memory.

use std::collections::{HashMap, VecDeque};

use parking_lot::Mutex;
use usher_domain::{Caller, ConcertId, Instant, concert::Live};

use crate::{Engine, Outcome};

const LONGEST_SECONDS: i64 = 3600;
const SHORTEST_SECONDS: i64 = 60;

#[derive(Default)]
pub(crate) struct Trends(Mutex<HashMap<ConcertId, VecDeque<(Instant, Live)>>>);

#[derive(Clone, Debug)]
pub struct Trend {
    /// From when to when there is something to show.
    pub span: (Instant, Instant),
    /// Oldest first. Each holds until the next, and the last is now.
    pub samples: Vec<(Instant, Live)>,
}

impl Engine {
    pub async fn trend(&self, caller: &Caller, concert: ConcertId) -> Outcome<Trend> {
        let (live, now) = (self.live(caller, concert).await?, self.now());
        let mut samples: Vec<_> = self.trends.0.lock().get(&concert).into_iter().flatten().copied().collect();
        samples.push((now, live));
        let from = samples[0].0.clamp(now.plus_seconds(-LONGEST_SECONDS), now.plus_seconds(-SHORTEST_SECONDS));
        Ok(Trend { span: (from, now), samples })
    }

    pub(crate) fn sample_trends(&self) {
        let (views, now, mut trends) = (self.views(), self.now(), self.trends.0.lock());
        for show in views.shows.values() {
            if show.open_halls(now.plus_seconds(-LONGEST_SECONDS)).next().is_some() {
                record(trends.entry(show.concert.id).or_default(), now, show.live(now));
            } else {
                trends.remove(&show.concert.id);
            }
        }
    }
}

/// Keeps changes only, and of those older than the chart the one that it starts from.
fn record(samples: &mut VecDeque<(Instant, Live)>, now: Instant, live: Live) {
    // After the clock has stepped back, what seems to lie ahead has no place on the chart.
    samples.truncate(samples.partition_point(|&(at, _)| at <= now));
    if samples.back().is_none_or(|&(_, last)| last != live) {
        samples.push_back((now, live));
    }
    while samples.get(1).is_some_and(|&(at, _)| at <= now.plus_seconds(-LONGEST_SECONDS)) {
        samples.pop_front();
    }
}

#[cfg(test)]
mod tests {
    use usher_domain::Won;

    use super::*;

    #[test]
    fn an_hour_of_changes_is_kept_with_the_value_that_it_began_from() {
        let mut samples = VecDeque::new();
        for (second, waiting) in [(0, 1), (10, 2), (20, 2), (100, 3), (3650, 3)] {
            let live = Live { waiting, active: 0, held: 0, sold: 0, revenue: Won::ZERO, seats_left: 0 };
            record(&mut samples, Instant(second * 1000), live);
        }
        let kept: Vec<_> = samples.iter().map(|(at, live)| (at.0 / 1000, live.waiting)).collect();
        assert_eq!(kept, [(10, 2), (100, 3)]);
    }
}
