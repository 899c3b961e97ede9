//! Emptying the outbox. It is a task of its own, so no request waits for a mail server.

mod group;
mod outbox;
mod reader;
mod smtp;
mod wording;

use std::time::Duration;

use futures_util::{StreamExt, stream};
pub use outbox::{Outbox, Stuck};
pub use smtp::Mailer;
use usher_domain::mail::{self, Delivery, LEASE_SECONDS, Letter};

use self::smtp::Round;
use crate::{Engine, Outcome, store::Param::Int};

const ROUND_LETTERS: i64 = 64;
/// Half the lease, so that a node has stopped sending well before another may start.
const ROUND_TIME: Duration = Duration::from_secs(LEASE_SECONDS as u64 / 2);
const CONNECTIONS: usize = 4;

impl Engine {
    pub(crate) async fn send_mail(&self) -> Outcome<()> {
        let Some(mailer) = &self.mailer else { return Ok(()) };
        loop {
            let age = self.oldest_letter().await?.map_or(0, |written| self.now().millis_since(written));
            metrics::gauge!("usher_outbox_age_seconds").set(age as f64 / 1000.0);
            let params = [Int(self.now().0), Int(ROUND_LETTERS)];
            let due = self.store.select::<Letter>("WHERE due_at <= $1 ORDER BY due_at, id LIMIT $2", &params).await?;
            let (groups, singles): (Vec<_>, Vec<_>) = due.into_iter().partition(|letter| letter.recipient.is_group());
            for group in &groups {
                self.expand(group).await?;
            }
            // A round in which nothing went ends the run, so a server that is down is not hammered.
            if !self.send_round(mailer, singles.iter().map(|letter| letter.id).collect()).await? && groups.is_empty() {
                return Ok(());
            }
        }
    }

    /// Whether any letter left the outbox.
    async fn send_round(&self, mailer: &Mailer, ids: Vec<i64>) -> Outcome<bool> {
        if ids.is_empty() {
            return Ok(false);
        }
        let letters = self.submit(move |world| mail::take(world, &ids)).await?;
        let round = mailer.round(ROUND_TIME);
        let attempts = stream::iter(letters).map(|letter| self.attempt(&round, letter));
        let results: Vec<(Letter, Delivery)> = attempts.buffer_unordered(CONNECTIONS).collect().await;
        let any_done = results.iter().any(|(_, delivery)| matches!(delivery, Delivery::Done));
        self.submit_each(results, |world, (letter, delivery)| mail::record(world, letter, delivery)).await?;
        Ok(any_done)
    }

    async fn attempt(&self, round: &Round<'_>, letter: Letter) -> (Letter, Delivery) {
        let delivery =
            self.deliver(round, &letter).await.unwrap_or_else(|refusal| Delivery::Deferred(refusal.to_string().into()));
        (letter, delivery)
    }

    async fn deliver(&self, round: &Round<'_>, letter: &Letter) -> Outcome<Delivery> {
        let Some(reader) = self.reader(letter).await? else { return Ok(Delivery::Done) };
        Ok(round.send(letter, &reader.address, self.word(&letter.topic, reader.lang).await?).await)
    }
}
