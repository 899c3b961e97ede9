//! What is waiting, what is failing and what is owed, for the console and the metrics.

use serde::Serialize;
use usher_domain::{
    AccountId, Caller, Code, Instant, JobId, Text, Timestamp, Won,
    funding::{CardPayment, CardReturn, CardState},
    job::{Job, JobKind, Task},
    state::{Kind, Sequence},
    wallet::Wallet,
};
use utoipa::ToSchema;

use crate::{Engine, Outcome};

const SHOWN: usize = 100;
const OWED: &str = "WHERE balance > 0 AND account IN (SELECT id FROM accounts WHERE erased_at IS NOT NULL)";

#[derive(Clone, Copy, Debug)]
pub enum Dismissal {
    Job(JobId),
    /// A return that is still failing, which is given up and stays listed.
    FailingReturn(JobId),
    /// Every letter that was given up.
    Letters,
}

#[derive(Clone, Debug, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Troubles {
    /// One for each kind of job.
    pub backlogs: Vec<Backlog>,
    /// The first 100: money before letters, and the newest first.
    pub failing: Vec<FailingJob>,
    /// The first 100.
    pub owed: Vec<Owed>,
}

#[derive(Clone, Copy, Debug, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Backlog {
    pub kind: JobKind,
    /// Still to be done.
    pub waiting: i64,
    /// Those of them whose last attempt failed.
    pub failing: i64,
    pub given_up: i64,
    /// When the oldest that is waiting was made.
    #[schema(value_type = Option<String>, format = DateTime)]
    pub waiting_since: Option<Timestamp>,
}

#[derive(Clone, Debug, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct FailingJob {
    pub job_id: JobId,
    pub kind: JobKind,
    pub user_id: Option<AccountId>,
    /// A letter's subject, or a payment's order number at the gateway.
    pub subject: Text,
    /// Where a letter goes; `null` when it is no longer needed.
    pub address: Option<Text>,
    pub amount: Option<Won>,
    /// For a card payment, how it stands.
    pub payment_state: Option<CardState>,
    pub error: Text,
    pub attempts: u32,
    /// `null` once it is given up.
    #[schema(value_type = Option<String>, format = DateTime)]
    pub next_attempt_at: Option<Timestamp>,
}

/// Money in the wallet of an erased account, which only an organiser can pay back.
#[derive(Clone, Copy, Debug, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Owed {
    pub user_id: AccountId,
    pub amount: Won,
}

impl Engine {
    pub async fn troubles(&self, caller: &Caller) -> Outcome<Troubles> {
        caller.organiser()?;
        let worst =
            format!("WHERE error IS NOT NULL ORDER BY kind = 'LETTER', due_at IS NOT NULL, id DESC LIMIT {SHOWN}");
        let mut failing = Vec::new();
        for job in self.store.console().select::<Job>(&worst, &[]).await? {
            failing.push(self.describe(caller, job).await?);
        }
        let wallets =
            self.store.console().select::<Wallet>(&format!("{OWED} ORDER BY account LIMIT {SHOWN}"), &[]).await?;
        let owed = wallets.iter().map(|wallet| Owed { user_id: wallet.account, amount: wallet.balance }).collect();
        Ok(Troubles { backlogs: self.backlogs().await?, failing, owed })
    }

    /// How many jobs are failing or were given up, and how many erased accounts are owed money.
    pub async fn trouble_count(&self, caller: &Caller) -> Outcome<u32> {
        caller.organiser()?;
        let troubles = format!("SELECT 1 FROM jobs WHERE error IS NOT NULL UNION ALL SELECT 1 FROM wallets {OWED}");
        Ok(self.store.console().count(&troubles, &[]).await?)
    }

    /// Brings the gauges of the jobs up to date.
    pub(crate) async fn report_jobs(&self) -> Outcome<()> {
        for backlog in self.backlogs().await? {
            let labels = [("kind", format!("{:?}", backlog.kind))];
            metrics::gauge!("usher_jobs_waiting", &labels).set(backlog.waiting as f64);
            metrics::gauge!("usher_jobs_failing", &labels).set((backlog.failing + backlog.given_up) as f64);
            if backlog.kind == JobKind::Letter {
                let age = backlog.waiting_since.map_or(0, |since| self.now().millis_since(since.into()));
                metrics::gauge!("usher_outbox_age_seconds").set(age as f64 / 1000.0);
            }
        }
        Ok(())
    }

    async fn backlogs(&self) -> Outcome<Vec<Backlog>> {
        let mut counted: Vec<(JobKind, i64, i64, i64, Option<Instant>)> = Vec::new();
        if self.views().last(Sequence::Job) > 0 {
            let columns = [
                ("kind", Kind::Text),
                ("count(due_at)", Kind::Integer),
                ("count(CASE WHEN error IS NOT NULL THEN due_at END)", Kind::Integer),
                ("count(*) - count(due_at)", Kind::Integer),
                ("min(CASE WHEN due_at IS NOT NULL THEN created_at END)", Kind::Integer),
            ];
            counted = self.store.console().columns(&columns, "FROM jobs GROUP BY kind", &[]).await?;
        }
        let backlog = |kind| {
            let found = counted.iter().find(|row| row.0 == kind).copied();
            let (_, waiting, failing, given_up, since) = found.unwrap_or((kind, 0, 0, 0, None));
            Backlog { kind, waiting, failing, given_up, waiting_since: since.map(Instant::stamp) }
        };
        Ok(JobKind::ALL.map(backlog).into())
    }

    async fn describe(&self, caller: &Caller, job: Job) -> Outcome<FailingJob> {
        let plain = FailingJob {
            job_id: job.id,
            kind: job.kind,
            user_id: job.account,
            subject: Text::default(),
            address: None,
            amount: None,
            payment_state: None,
            error: job.error.unwrap_or_default(),
            attempts: job.attempts,
            next_attempt_at: job.due_at.map(Instant::stamp),
        };
        Ok(match job.task {
            Task::Letter { recipient, topic } => {
                let address = self.reader(&recipient, &topic).await?.map(|reader| reader.address);
                // A letter may be failing because it cannot be worded, which its error says.
                let words = self.word(&topic, job.account, Some(caller.lang)).await;
                FailingJob { address, subject: words.map(|words| words.subject).unwrap_or_default().into(), ..plain }
            }
            Task::CardPayment { payment } => {
                let CardPayment { reference, amount, state, .. } = self.stored_payment(payment).await?;
                FailingJob { subject: reference, amount: Some(amount), payment_state: Some(state), ..plain }
            }
            Task::CardReturn { card_return } => {
                let back = self.store.get::<CardReturn>(card_return).await?.ok_or(Code::ResourceNotFound)?;
                FailingJob {
                    subject: self.stored_payment(back.payment).await?.reference,
                    amount: Some(back.amount),
                    ..plain
                }
            }
        })
    }
}
