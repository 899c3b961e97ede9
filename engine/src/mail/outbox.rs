//! How the outbox stands, for the console.

use usher_domain::{
    Caller, Instant, Text,
    mail::{self, Letter},
};

use crate::{Engine, Error, Outcome, scheduler::STEP_ROWS, store::Param::Int};

#[derive(Clone, Debug)]
pub struct Outbox {
    pub waiting: i64,
    /// Those whose last attempt failed, given up or not.
    pub failing: i64,
    /// When the oldest letter that is still being tried was written.
    pub oldest: Option<Instant>,
    /// The latest 50 that are failing.
    pub stuck: Vec<Stuck>,
}

#[derive(Clone, Debug)]
pub struct Stuck {
    /// `None` when the letter is no longer needed.
    pub address: Option<Text>,
    pub subject: String,
    pub error: Text,
    pub attempts: u32,
    /// `None` once it is given up.
    pub next_attempt: Option<Instant>,
}

impl Engine {
    pub async fn outbox(&self, caller: &Caller) -> Outcome<Outbox> {
        caller.organiser()?;
        let counts = sqlx::query_as("SELECT count(due_at), count(last_error) FROM letters");
        let (waiting, failing) = counts.fetch_one(&self.store.reads).await.map_err(Error::from)?;
        let mut stuck = Vec::new();
        for letter in self.store.select::<Letter>("WHERE last_error IS NOT NULL ORDER BY id DESC LIMIT 50", &[]).await?
        {
            stuck.push(Stuck {
                address: self.reader(&letter).await?.map(|reader| reader.address),
                subject: self
                    .word(&letter.topic, Some(caller.lang))
                    .await
                    .map(|words| words.subject)
                    .unwrap_or_default(),
                error: letter.last_error.unwrap_or_default(),
                attempts: letter.attempts,
                next_attempt: letter.due_at,
            });
        }
        Ok(Outbox { waiting, failing, oldest: self.oldest_letter().await?, stuck })
    }

    /// Has every failing letter tried again now, as after mending the mail server.
    pub async fn retry_mail(&self, caller: &Caller) -> Outcome<()> {
        caller.organiser()?;
        let (failing, mut after) = ("WHERE last_error IS NOT NULL AND id > $1 ORDER BY id LIMIT $2", 0);
        while let letters = self.store.select::<Letter>(failing, &[Int(after), Int(STEP_ROWS as i64)]).await?
            && let Some(last) = letters.last()
        {
            after = last.id;
            let caller = caller.clone();
            self.submit_each(letters, move |world, letter| mail::retry(world, &caller, letter.id)).await?;
        }
        Ok(())
    }

    pub(super) async fn oldest_letter(&self) -> Outcome<Option<Instant>> {
        let mut first = self.store.select::<Letter>("WHERE due_at IS NOT NULL ORDER BY id LIMIT 1", &[]).await?;
        Ok(first.pop().map(|letter| letter.created_at))
    }
}
