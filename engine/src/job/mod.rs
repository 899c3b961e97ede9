//! Working off jobs. Each kind has a task of its own on every node, so no request waits for another service.

mod report;

use std::time::Duration;

use futures_util::{StreamExt, stream, stream::FuturesUnordered};
pub use report::{Backlog, Dismissal, FailingJob, Owed, Troubles};
use tokio::sync::Semaphore;
use usher_domain::{
    Caller, Decision, JobId, Refusal, World,
    job::{self, Job, JobKind, Task},
    state::Sequence,
};

use crate::{
    Engine, Gateway, Outcome,
    scheduler::STEP_ROWS,
    store::Param::{Int, Str},
};

const ROUND_JOBS: u32 = 64;
const ROUND_TIME: Duration = Duration::from_millis(250);
const GATEWAY_CALLS_AT_ONCE: usize = 64;

impl Engine {
    /// Works until nothing is due. A round in which nothing succeeds ends it, so a service that is down is not hammered.
    pub(crate) async fn run_jobs(&self, kind: JobKind) -> Outcome<()> {
        match kind {
            JobKind::Letter if self.mailer.is_some() => self.run_letters().await,
            // They are taken even with no gateway, to say that one is needed.
            JobKind::CardPayment | JobKind::CardReturn if self.has_taken_cards() => self.run_card_jobs(kind).await,
            _ => Ok(()),
        }
    }

    /// Has every failing job tried again now, as after mending the mail server.
    pub async fn retry_jobs(&self, caller: &Caller) -> Outcome<()> {
        self.change_jobs(caller, "true", job::retry).await
    }

    /// Takes jobs that were given up off the list, or stops a failing return.
    pub async fn dismiss_jobs(&self, caller: &Caller, which: Dismissal) -> Outcome<()> {
        match which {
            Dismissal::Job(id) => self.change_jobs(caller, &format!("id = {id}"), job::dismiss).await,
            Dismissal::FailingReturn(id) => self.write(caller, move |world, caller| job::stop(world, caller, id)).await,
            Dismissal::Letters => self.change_jobs(caller, "kind = 'LETTER'", job::dismiss).await,
        }
    }

    pub(crate) async fn delete_old_letters(&self) -> Outcome<()> {
        let params = [Int(self.now().plus_days(-Job::KEPT_DAYS).0), Int(STEP_ROWS as i64)];
        while self.views().last(Sequence::Job) > 0
            && let old =
                self.store.select::<Job>("WHERE kind = 'LETTER' AND created_at <= $1 LIMIT $2", &params).await?
            && !old.is_empty()
        {
            self.submit_each(old, |world, letter| job::finish(world, letter, &job::Attempt::Done)).await?;
        }
        Ok(())
    }

    async fn run_letters(&self) -> Outcome<()> {
        while let jobs = self.take_due(JobKind::Letter).await?
            && !jobs.is_empty()
            && self.send_letters(jobs).await?.contains(&true)
        {}
        Ok(())
    }

    /// A round does not wait for the last one's slow calls.
    async fn run_card_jobs(&self, kind: JobKind) -> Outcome<()> {
        let lines = Semaphore::new(GATEWAY_CALLS_AT_ONCE);
        let call = async |job| {
            let _line = lines.acquire().await;
            self.call_gateway(job).await
        };
        let (mut calls, mut failure) = (FuturesUnordered::new(), Ok(()));
        loop {
            if calls.len() < GATEWAY_CALLS_AT_ONCE && failure.is_ok() {
                calls.extend(self.take_due(kind).await?.into_iter().map(&call));
            }
            let ended: Vec<Outcome<bool>> = calls.by_ref().take_until(tokio::time::sleep(ROUND_TIME)).collect().await;
            let has_succeeded = ended.iter().any(|outcome| matches!(outcome, Ok(true)));
            failure = failure.and(ended.into_iter().try_for_each(|outcome| outcome.map(drop)));
            if calls.is_empty() && !has_succeeded {
                return failure;
            }
        }
    }

    async fn take_due(&self, kind: JobKind) -> Outcome<Vec<Job>> {
        let pace = self.gateway.as_ref().filter(|_| kind == JobKind::CardReturn).map(Gateway::returns_per_second);
        let name = serde_json::json!(kind);
        let (now, most) = (self.now(), pace.unwrap_or(ROUND_JOBS));
        let mut ids: Vec<JobId> = Vec::new();
        for (side, time) in [("<=", now), (">", Job::horizon(now))] {
            let params = [Str(name.as_str().unwrap_or_default()), Int(time.0), Int(i64::from(most) - ids.len() as i64)];
            let due = format!("WHERE kind = $1 AND due_at {side} $2 ORDER BY due_at, id LIMIT $3");
            ids.extend(self.store.select::<Job>(&due, &params).await?.iter().map(|job| job.id));
        }
        if ids.is_empty() {
            return Ok(Vec::new());
        }
        self.submit(move |world| match pace {
            Some(per_second) => job::take_paced(world, kind, &ids, per_second),
            None => job::take(world, &ids),
        })
        .await
    }

    /// Whether the gateway answered.
    async fn call_gateway(&self, job: Job) -> Outcome<bool> {
        match job.task {
            Task::CardPayment { payment } => self.check_payment(payment, &job).await,
            Task::CardReturn { card_return } => self.send_return(card_return).await,
            Task::Letter { .. } => Err(Refusal::unexpected("a letter is filed as a card job")),
        }
    }

    /// Applies a rule to each failing job that passes `filter`.
    async fn change_jobs(
        &self,
        caller: &Caller,
        filter: &str,
        rule: fn(&mut World, &Caller, JobId) -> Decision<()>,
    ) -> Outcome<()> {
        caller.organiser()?;
        let failing = format!("WHERE error IS NOT NULL AND {filter} AND id > $1 ORDER BY id LIMIT $2");
        let mut after = 0;
        while let jobs = self.store.select::<Job>(&failing, &[Int(after), Int(STEP_ROWS as i64)]).await?
            && let Some(last) = jobs.last()
        {
            after = last.id.0;
            let caller = caller.clone();
            self.submit_each(jobs, move |world, job| rule(world, &caller, job.id)).await?;
        }
        Ok(())
    }
}

/// Does the work for a few at a time. One that fails does not cut the others short.
pub(crate) async fn each<I, T, F>(items: Vec<I>, at_once: usize, work: impl Fn(I) -> F) -> Outcome<Vec<T>>
where
    F: Future<Output = Outcome<T>>,
{
    stream::iter(items).map(work).buffer_unordered(at_once).collect::<Vec<_>>().await.into_iter().collect()
}
