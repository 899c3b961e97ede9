//! Outages and wrong clocks: what they cost, and what they must not.

use super::Model;

pub const LONGEST_GAP: i64 = 30;
pub const LONGEST_OUTAGE: i64 = 6 * 3_600;

#[derive(Clone, Copy)]
pub struct WrongClock {
    pub ahead: i64,
    pub since: i64,
}

impl Model {
    /// Time passes, and then a node beats.
    pub fn beat_after(&mut self, seconds: i64) {
        self.pass_unattended(seconds);
        if self.wrong_clock.is_some_and(|clock| self.now >= clock.since + 60) {
            self.believe_the_clock();
        }
    }

    pub fn pass_unattended(&mut self, seconds: i64) {
        self.now += seconds;
        if LONGEST_GAP < seconds && seconds <= LONGEST_OUTAGE {
            self.concerts.iter_mut().for_each(|concert| concert.line.move_tokens(seconds));
        }
    }

    pub fn believe_the_clock(&mut self) {
        let Some(WrongClock { ahead, .. }) = self.wrong_clock.take() else { return };
        let before = self.now;
        self.now += ahead;
        self.concerts.iter_mut().for_each(|concert| concert.line.move_tokens(ahead));
        if ahead > 0 {
            return;
        }
        self.orders.iter_mut().for_each(|order| order.until += ahead);
        for concert in self.concerts.iter_mut().filter(|concert| concert.line.next_batch > self.now) {
            concert.skip_to_next_batch(self.now);
        }
        // What was used or revoked stays so.
        let sessions = self.credentials.iter_mut().map(|credential| &mut credential.ends);
        let links = self.links.iter_mut().map(|link| &mut link.ends);
        sessions.chain(links).filter(|ends| **ends <= before).for_each(|ends| *ends = i64::MIN);
    }
}
