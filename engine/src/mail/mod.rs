//! Sending letters.

mod group;
mod reader;
mod refunds;
mod smtp;
mod wording;

use std::time::Duration;

pub use smtp::Mailer;
use usher_domain::{
    Refusal,
    job::{self, Attempt, Job, JobKind, Task},
    mail::{Recipient, Topic},
};

use self::smtp::Round;
use crate::{Engine, Outcome, job::each};

/// Half the lease, so that a node has stopped sending well before another may start.
const ROUND_TIME: Duration = Duration::from_secs(JobKind::Letter.lease_seconds() as u64 / 2);
const CONNECTIONS: usize = 4;

impl Engine {
    /// Says of each whether it left the outbox.
    pub(crate) async fn send_letters(&self, letters: Vec<Job>) -> Outcome<Vec<bool>> {
        let mailer =
            self.mailer.as_ref().ok_or_else(|| Refusal::unexpected("letters were taken with no mail server"))?;
        let round = mailer.round(ROUND_TIME);
        let attempts = each(letters, CONNECTIONS, |letter| self.attempt(&round, letter)).await?;
        let successes = attempts.iter().map(|(_, attempt)| *attempt == Attempt::Done).collect();
        self.submit_each(attempts, |world, (letter, attempt)| job::finish(world, letter, attempt)).await?;
        Ok(successes)
    }

    async fn attempt(&self, round: &Round<'_>, letter: Job) -> Outcome<(Job, Attempt)> {
        let attempt = match &letter.task {
            Task::Letter { recipient, .. } if recipient.is_group() => self.expand(&letter, recipient).await,
            Task::Letter { recipient, topic } => self.deliver(round, &letter, recipient, topic).await,
            _ => Err(Refusal::unexpected("a card job is filed as a letter")),
        };
        Ok((letter, attempt.unwrap_or_else(|refusal| Attempt::Failed(refusal.to_string().into()))))
    }

    async fn deliver(&self, round: &Round<'_>, letter: &Job, recipient: &Recipient, topic: &Topic) -> Outcome<Attempt> {
        let Some(reader) = self.reader(recipient, topic).await? else { return Ok(Attempt::Done) };
        Ok(round.send(letter, &reader.address, self.word(topic, letter.account, reader.lang).await?).await)
    }
}
