//! Every write goes through here: into a bounded lane, and from there into a batch.

mod batch;
mod command;
mod edit;

use serde::{Serialize, de::DeserializeOwned};
use tokio::sync::mpsc;
use usher_domain::{Caller, Code, Decision, World, idempotency};

use self::{batch::Writer, command::Command};
use crate::{Engine, Error, Outcome, thread};

const LANE_JOBS: usize = 2_048;
const BATCH_COMMANDS: usize = 512;
/// Beside other commands a batch takes as many joins as those, or this many, so that it is soon done.
const JOINS_BESIDE_OTHERS: usize = 128;

#[derive(Clone, Copy)]
pub(crate) enum Lane {
    Main,
    /// Joins come second, so that a rush at the door does not hold up those inside.
    Joins,
}

pub(crate) struct Lanes([mpsc::Sender<Box<dyn Command>>; 2]);

pub(crate) struct Inbox([mpsc::Receiver<Box<dyn Command>>; 2]);

pub(crate) fn lanes() -> (Lanes, Inbox) {
    let (main, joins) = (mpsc::channel(LANE_JOBS), mpsc::channel(LANE_JOBS));
    (Lanes([main.0, joins.0]), Inbox([main.1, joins.1]))
}

pub(crate) fn start(engine: Engine, Inbox([mut main, mut joins]): Inbox) -> Result<(), Error> {
    let work = engine.tasks.clone().track_future(async move {
        let mut writer = Writer::new(engine.clone());
        loop {
            let (mut commands, mut arrivals) = (Vec::new(), Vec::new());
            tokio::select! {
                biased;
                1.. = main.recv_many(&mut commands, BATCH_COMMANDS) => {}
                1.. = joins.recv_many(&mut arrivals, BATCH_COMMANDS) => {}
                () = engine.stopping.cancelled() => break,
            }
            let room = if commands.is_empty() {
                0
            } else {
                commands.len().max(JOINS_BESIDE_OTHERS).min(BATCH_COMMANDS - commands.len())
            };
            commands.extend(arrivals.into_iter().chain(std::iter::from_fn(|| joins.try_recv().ok()).take(room)));
            if let Err(error) = thread::caught(writer.run(commands)).await {
                tracing::error!(%error, "the writer dropped a batch");
            }
        }
        writer.close().await;
    });
    thread::start("writer", work)?;
    Ok(())
}

impl Engine {
    /// `BUSY` while a join would be. Asked first, it spares a rush the lookups of callers who are then turned away.
    pub fn room_to_join(&self) -> Result<(), Code> {
        if self.lanes.0[Lane::Joins as usize].capacity() > 0 { Ok(()) } else { Err(Code::Busy) }
    }

    /// A caller's command, under their rate limit and their idempotency key.
    pub(crate) async fn write<T, F>(&self, caller: &Caller, rule: F) -> Outcome<T>
    where
        T: Serialize + DeserializeOwned + Send + 'static,
        F: Fn(&mut World, &Caller) -> Decision<T> + Send + 'static,
    {
        self.write_in(Lane::Main, caller, rule).await
    }

    pub(crate) async fn write_in<T, F>(&self, lane: Lane, caller: &Caller, rule: F) -> Outcome<T>
    where
        T: Serialize + DeserializeOwned + Send + 'static,
        F: Fn(&mut World, &Caller) -> Decision<T> + Send + 'static,
    {
        caller.known()?;
        self.limits.write(caller)?;
        let caller = caller.clone();
        self.submit_in(lane, move |world| idempotency::once(world, &caller, |world| rule(world, &caller))).await
    }

    /// Spends the caller's idempotency key, and says whether it was spent before. The console asks before it mints.
    pub async fn is_repeat(&self, caller: &Caller) -> Outcome<bool> {
        caller.lecture_organiser()?;
        let mark: u64 = rand::random();
        Ok(self.write(caller, move |_, _| Ok(mark)).await? != mark)
    }

    /// A command whose result holds a secret, which must not be kept for a repeat.
    pub(crate) async fn mint<T, F>(&self, caller: &Caller, rule: F) -> Outcome<T>
    where
        T: Send + 'static,
        F: Fn(&mut World, &Caller) -> Decision<T> + Send + 'static,
    {
        self.limits.write(caller)?;
        let caller = caller.clone();
        self.submit(move |world| rule(world, &caller)).await
    }

    /// Runs a rule and waits until its changes are durable. The rule may run several times; only the last counts.
    pub(crate) async fn submit<T: Send + 'static>(
        &self,
        rule: impl Fn(&mut World) -> Decision<T> + Send + 'static,
    ) -> Outcome<T> {
        self.submit_in(Lane::Main, rule).await
    }

    /// Runs a rule for each item in one transaction, with the rows of all loaded together.
    pub(crate) async fn submit_each<I: Send + 'static>(
        &self,
        items: Vec<I>,
        rule: impl Fn(&mut World, &I) -> Decision<()> + Send + 'static,
    ) -> Outcome<()> {
        if items.is_empty() {
            return Ok(());
        }
        self.submit(move |world| items.iter().map(|item| rule(world, item)).collect::<Vec<_>>().into_iter().collect())
            .await
    }

    async fn submit_in<T: Send + 'static>(
        &self,
        lane: Lane,
        rule: impl Fn(&mut World) -> Decision<T> + Send + 'static,
    ) -> Outcome<T> {
        let (command, reply) = command::new(rule);
        self.lanes.0[lane as usize].try_send(command).or(Err(Code::Busy))?;
        reply.await.or(Err(Code::Busy))?
    }
}
