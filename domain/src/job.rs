//! Work for a service outside Usher: a row written by the transaction that causes it, and tried until it is done.

use serde::{Deserialize, Serialize};

use crate::{
    AccountId, Caller, CardPaymentId, Decision, EntryId, Fault, Instant, JobId, Text, World, funding,
    journal::{self, Action, Target},
    mail::{Recipient, Topic},
    state::Sequence,
};

const FIRST_PAUSE_SECONDS: i64 = 10;
const LONGEST_PAUSE_SECONDS: i64 = 900;
/// How long a paced kind rests after its service has asked for less.
const REST_SECONDS: i64 = 60;
/// A paced round that comes this much late does not delay the next.
const SLACK_MILLIS: i64 = 250;

words! {
    /// Each kind is worked off by itself, so a service that is down holds up no other.
    pub enum JobKind {
        Letter,
        CardPayment,
        CardReturn,
    }
}

/// The names of the variants and their fields are stored.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "do")]
pub enum Task {
    Letter { recipient: Recipient, topic: Topic },
    CardPayment { payment: CardPaymentId },
    CardReturn { card_return: EntryId },
}

column!(Json: Task);

row! {
    /// Deleted once it is done.
    Job in "jobs" (id: JobId) {
        kind: JobKind,
        task: Task,
        /// Whom it concerns.
        account: Option<AccountId>,
        created_at: Instant,
        /// `None` once it is given up.
        due_at: Option<Instant>,
        /// Whether a node is working on it, until `due_at`.
        leased: bool,
        attempts: u32,
        /// Why the last attempt failed.
        error: Option<Text>,
        /// For work that is done in steps, where the last one ended.
        resume_after: Option<Text>,
    }

    /// When a kind whose service limits its callers may go on. All nodes share it.
    Pace in "paces" (kind: JobKind) {
        rests_until: Instant,
    }
}

/// How an attempt ended.
#[derive(Clone, Debug, PartialEq)]
pub enum Attempt {
    Done,
    /// Nothing is wrong, and there is more to do at this time.
    Later(Instant),
    Failed(Text),
    /// Trying again would not help.
    Rejected(Text),
}

impl JobKind {
    /// Each may cause jobs of the kinds after it.
    pub const ALL: [Self; 3] = [Self::CardPayment, Self::CardReturn, Self::Letter];

    /// How long a node has for a job that it took. A call to a gateway is safe to repeat, and a letter is not.
    pub const fn lease_seconds(self) -> i64 {
        match self {
            Self::Letter => 120,
            Self::CardPayment | Self::CardReturn => 30,
        }
    }

    /// Whether it moves money. Such a job never gives up for its age, and what it gave up only a person can settle.
    pub fn is_about_money(self) -> bool {
        self != Self::Letter
    }
}

impl Task {
    fn kind(&self) -> JobKind {
        match self {
            Self::Letter { .. } => JobKind::Letter,
            Self::CardPayment { .. } => JobKind::CardPayment,
            Self::CardReturn { .. } => JobKind::CardReturn,
        }
    }
}

impl Job {
    const TRIED_DAYS: i64 = 3;
    /// A job that is not about money is deleted at this age, so that the console shows what it gave up for a while.
    pub const KEPT_DAYS: i64 = 30;

    /// No job is put off for longer. One that lies beyond was timed before the clock stepped back, and counts as due.
    pub fn horizon(now: Instant) -> Instant {
        now.plus_seconds(LONGEST_PAUSE_SECONDS)
    }

    /// A job that is due now. The caller inserts it.
    pub(crate) fn new(world: &mut World, task: Task, account: Option<AccountId>) -> Self {
        Self {
            id: JobId(world.next(Sequence::Job)),
            kind: task.kind(),
            task,
            account,
            created_at: world.now,
            due_at: Some(world.now),
            leased: false,
            attempts: 0,
            error: None,
            resume_after: None,
        }
    }

    /// The job as one node has taken it.
    pub(crate) fn lease(self, now: Instant) -> Self {
        let due_at = Some(now.plus_seconds(self.kind.lease_seconds()));
        Self { due_at, leased: true, attempts: self.attempts + 1, ..self }
    }

    fn next_attempt(&self, now: Instant) -> Option<Instant> {
        let pause = FIRST_PAUSE_SECONDS << self.attempts.saturating_sub(1).min(16);
        let goes_on = self.kind.is_about_money() || now < self.created_at.plus_days(Self::TRIED_DAYS);
        goes_on.then(|| now.plus_seconds(pause.min(LONGEST_PAUSE_SECONDS)))
    }
}

/// Leases those of the jobs that no other node has taken meanwhile.
pub fn take(world: &mut World, ids: &[JobId]) -> Decision<Vec<Job>> {
    let now = world.now;
    let jobs = world.get_all::<Job>(ids.iter().copied())?.into_iter().flatten();
    let is_due = |due| due <= now || due > Job::horizon(now);
    let taken: Vec<Job> = jobs.filter(|job| job.due_at.is_some_and(is_due)).map(|job| job.lease(now)).collect();
    taken.iter().for_each(|job| world.put(job.clone()));
    Ok(taken)
}

/// As [`take`], for at most a second's worth of jobs, and none until the last were due to have gone.
pub fn take_paced(world: &mut World, kind: JobKind, ids: &[JobId], per_second: u32) -> Decision<Vec<Job>> {
    let rested = world.get::<Pace>(&kind)?.map_or(Instant::default(), |pace| pace.rests_until);
    // A longer rest than any that is taken means that the clock was stepped back.
    if world.now < rested && rested <= world.now.plus_seconds(REST_SECONDS) {
        return Ok(Vec::new());
    }
    let taken = take(world, &ids[..ids.len().min(per_second as usize)])?;
    if !taken.is_empty() {
        let start = rested.0.max(world.now.0 - SLACK_MILLIS);
        world.put(Pace { kind, rests_until: Instant(start + taken.len() as i64 * 1000 / i64::from(per_second)) });
    }
    Ok(taken)
}

/// The kind's service has asked for fewer calls.
pub fn rest(world: &mut World, kind: JobKind) {
    world.put(Pace { kind, rests_until: world.now.plus_seconds(REST_SECONDS) });
}

pub(crate) fn record(world: &mut World, id: JobId, attempt: Attempt) -> Decision<()> {
    let Some(job) = world.get::<Job>(&id)? else { return Ok(()) };
    let job = Job { leased: false, ..job };
    match attempt {
        Attempt::Done => world.delete::<Job>(id),
        Attempt::Later(at) => world.put(Job { due_at: Some(at), attempts: 0, error: None, ..job }),
        Attempt::Failed(error) => world.put(Job { due_at: job.next_attempt(world.now), error: Some(error), ..job }),
        Attempt::Rejected(error) => world.put(Job { due_at: None, error: Some(error), ..job }),
    }
    Ok(())
}

/// Ends an attempt at a job that was taken. A failure does not count if another node has taken the job since.
pub fn finish(world: &mut World, taken: &Job, attempt: &Attempt) -> Decision<()> {
    let is_ours = world.get::<Job>(&taken.id)?.is_some_and(|job| job.attempts == taken.attempts);
    if is_ours || *attempt == Attempt::Done { record(world, taken.id, attempt.clone()) } else { Ok(()) }
}

/// Makes a failing job due at once, and a letter even if it was given up.
pub fn retry(world: &mut World, caller: &Caller, id: JobId) -> Decision<()> {
    caller.organiser()?;
    if let Some(job) = world.get::<Job>(&id)?
        && job.error.is_some()
        && !job.leased
        && (job.due_at.is_some() || !job.kind.is_about_money())
    {
        world.put(Job { due_at: Some(world.now), ..job });
    }
    Ok(())
}

/// Takes a job that was given up off the console's list.
pub fn dismiss(world: &mut World, caller: &Caller, id: JobId) -> Decision<()> {
    caller.organiser()?;
    if let Some(job) = world.get::<Job>(&id)?.filter(|job| job.due_at.is_none()) {
        record_settling(world, caller, &job);
        world.delete::<Job>(id);
    }
    Ok(())
}

/// Gives up a return that keeps failing. It stays listed, since its money is then in the wallet.
pub fn stop(world: &mut World, caller: &Caller, id: JobId) -> Decision<()> {
    caller.organiser()?;
    let Some(job) = world.get::<Job>(&id)?.filter(|job| job.due_at.is_some()) else { return Ok(()) };
    match (&job.task, &job.error) {
        (&Task::CardReturn { card_return }, Some(cause)) if !job.leased => {
            record_settling(world, caller, &job);
            funding::give_up_return(world, card_return, cause.clone())
        }
        _ => Err(Fault::new(
            "실패 중인 카드 환불만, 다음 시도를 기다리는 동안 멈출 수 있습니다.",
            "Only a failing return can be stopped, and only between two attempts.",
        )
        .at("jobId")
        .into()),
    }
}

fn record_settling(world: &mut World, caller: &Caller, job: &Job) {
    if let Some(account) = job.account.filter(|_| job.kind.is_about_money()) {
        journal::record(world, caller, Action::SettleCardMatter, Target::Account { account });
    }
}
