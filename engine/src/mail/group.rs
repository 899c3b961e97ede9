//! Turning a letter to a group into a letter to each member, a bounded number at a time.

use usher_domain::{
    Text,
    job::{Attempt, Job},
    mail::{self, Recipient},
};

use crate::{Engine, Error, Outcome, scheduler::STEP_ROWS};

const HOLDERS: &str =
    "SELECT account FROM tickets WHERE date = $1 AND refund IS NULL AND account > $2 AND issued_at <= $5
    UNION SELECT account FROM tickets WHERE date = $1 AND refund > $4 AND account > $2 AND issued_at <= $5
    ORDER BY 1 LIMIT $3";
const APPLICANTS: &str = "SELECT trainee FROM applications WHERE lecture = $1 AND trainee > $2
    UNION SELECT trainee FROM waiters WHERE lecture = $1 AND trainee > $2
    ORDER BY 1 LIMIT $3";

impl Engine {
    /// The step deletes the group's letter, so of two nodes that take it only one has an effect.
    pub(super) async fn expand(&self, letter: &Job, group: &Recipient) -> Outcome<Attempt> {
        let after = letter.resume_after.as_deref().unwrap_or_default();
        let step = |sql: &'static str, id: i64| sqlx::query_scalar(sql).bind(id).bind(after).bind(STEP_ROWS as i64);
        let query = match *group {
            Recipient::TicketHolders { date, as_of } => step(HOLDERS, date.0).bind(as_of.0).bind(letter.created_at.0),
            Recipient::Applicants { lecture } => step(APPLICANTS, lecture.0),
            Recipient::Account { .. } | Recipient::Employee { .. } => return Ok(Attempt::Done),
        };
        let members: Vec<String> = query.fetch_all(&self.store.reads).await.map_err(Error::from)?;
        let (id, members): (_, Vec<Text>) = (letter.id, members.into_iter().map(Text::from).collect());
        self.submit(move |world| mail::expand(world, id, &members, members.len() == STEP_ROWS)).await?;
        Ok(Attempt::Done)
    }
}
