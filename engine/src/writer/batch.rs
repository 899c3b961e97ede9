//! One batch: lock, load, decide, store, commit, reply.

use std::{collections::VecDeque, time::Duration};

use rand::{Rng, SeedableRng, rngs::StdRng};
use sqlx::{AnyConnection, Connection, Executor};
use usher_domain::{
    Code, Instant, Refusal, World,
    heartbeat::{self, Verdict},
    state::Tables,
};

use super::{command::Command, edit::Edit};
use crate::{
    Engine, Error,
    changes::{Change, Event, Position},
    store::{self, Param, Trip, Use},
    zone::ZoneRules,
};

/// A node that falls further behind than this reloads its views.
const LOG_MILLIS: i64 = 120_000;
/// Pauses before each new attempt. A stale connection needs none.
const RETRY_MILLIS: [u64; 3] = [0, 100, 400];

pub(super) struct Writer {
    engine: Engine,
    /// Dropped on any error, which rolls back and frees the lock.
    connection: Option<AnyConnection>,
    rng: StdRng,
    /// A batch whose COMMIT has not been answered.
    in_doubt: Option<Position>,
    /// One for each second of writing, by which the log is trimmed.
    marks: VecDeque<Mark>,
}

struct Mark {
    elapsed_millis: i64,
    version: i64,
}

/// What a batch finds once it has the lock.
struct Start {
    last: Position,
    now: Instant,
    verdict: Verdict,
}

impl Writer {
    pub fn new(engine: Engine) -> Self {
        Self {
            engine,
            connection: None,
            rng: StdRng::from_rng(&mut rand::rng()),
            in_doubt: None,
            marks: VecDeque::new(),
        }
    }

    /// Answers every command. When the database refuses the data, or something panics, the batch is halved until the cause fails alone.
    pub async fn run(&mut self, commands: Vec<Box<dyn Command>>) {
        metrics::histogram!("usher_batch_size").record(commands.len() as f64);
        let mut pending = vec![commands];
        while let Some(mut commands) = pending.pop() {
            match self.persist(&mut commands).await {
                Ok(()) => commands.into_iter().for_each(Command::reply),
                // It may have been committed, so it is neither run again nor said to have changed nothing.
                Err(error) if self.in_doubt.is_some() => {
                    tracing::error!(%error, "a commit was not confirmed");
                    commands.into_iter().for_each(|command| command.fail(Code::Busy.into()));
                }
                Err(error) if error.is_permanent() && commands.len() > 1 => {
                    pending.push(commands.split_off(commands.len() / 2));
                    pending.push(commands);
                }
                Err(error) => {
                    let refusal = Refusal::from(error);
                    commands.into_iter().for_each(|command| command.fail(refusal.clone()));
                }
            }
        }
    }

    pub async fn close(self) {
        if let Some(connection) = self.connection {
            let _ = connection.close().await;
        }
    }

    async fn persist(&mut self, commands: &mut [Box<dyn Command>]) -> Result<(), Error> {
        self.in_doubt = None;
        let mut pauses = RETRY_MILLIS.into_iter();
        loop {
            let Err(error) = store::in_time(self.attempt(commands)).await else { return Ok(()) };
            let may_pass = !matches!(error, Error::FileLost) && (!error.is_permanent() || self.in_doubt.is_some());
            let Some(pause) = pauses.next().filter(|_| may_pass) else { return Err(error) };
            if matches!(error, Error::Behind | Error::OtherHistory) {
                self.engine.catch_up().await?;
            }
            tokio::time::sleep(Duration::from_millis(pause)).await;
        }
    }

    async fn attempt(&mut self, commands: &mut [Box<dyn Command>]) -> Result<(), Error> {
        self.engine.store.check_file()?;
        let mut connection = match self.connection.take() {
            Some(connection) => connection,
            None => self.engine.store.connect(Use::Writes).await?,
        };
        let started = std::time::Instant::now();
        connection.execute(self.engine.store.dialect.begin_write()).await?;
        let (head, verdict) = self.engine.follow(&mut connection).await?;
        if self.went_through(&mut connection).await? {
            connection.execute("ROLLBACK").await?;
        } else {
            let now = self.engine.now().max(head.at).plus_millis(verdict.step_millis());
            let start = Start { last: head.position, now, verdict };
            let mut tables = self.decide(&mut connection, commands, &start).await?;
            self.commit(&mut connection, &mut tables, &start).await?;
        }
        // A commit to a file that has just been removed is not durable.
        self.engine.store.check_file()?;
        metrics::histogram!("usher_commit_seconds").record(started.elapsed());
        self.connection = Some(connection);
        Ok(())
    }

    /// Whether the last attempt was committed after all. With the lock retaken, it cannot still be on its way.
    async fn went_through(&mut self, connection: &mut AnyConnection) -> Result<bool, Error> {
        let Some(Position { version, batch_id }) = self.in_doubt else { return Ok(false) };
        let logged = sqlx::query_scalar("SELECT batch_id FROM changes WHERE version = $1").bind(version);
        if logged.fetch_optional(connection).await? != Some(batch_id) {
            self.in_doubt = None;
        }
        Ok(self.in_doubt.is_some())
    }

    /// Decides the whole batch, loads what its rules missed with one query, and repeats until none misses.
    async fn decide(
        &mut self,
        connection: &mut AnyConnection,
        commands: &mut [Box<dyn Command>],
        &Start { last, now, verdict }: &Start,
    ) -> Result<Tables, Error> {
        let (engine, mut tables) = (&self.engine, Tables::default());
        loop {
            {
                let views = engine.views();
                // A reload may have put an older snapshot in place since the lock was taken.
                if engine.position() != Some(last) {
                    return Err(Error::Behind);
                }
                let time = (now, engine.day_of(&views, now));
                let mut world = World::new(time, (&engine.site, &ZoneRules), &views, &mut tables, &mut self.rng);
                // It can only stop for rows that are not loaded yet.
                if world.attempt(|world| heartbeat::begin_batch(world, verdict)).is_ok() {
                    commands.iter_mut().for_each(|command| command.decide(&mut world));
                    world.finish();
                }
            }
            let mut missed = Vec::new();
            for (table, _) in tables.each() {
                missed.extend(table.wanted()?.map(|keys| (keys, table)));
            }
            if missed.is_empty() {
                return Ok(tables);
            }
            let mut loads = Trip::default();
            missed
                .iter()
                .for_each(|(keys, table)| loads.add(&engine.store.statements(table.schema()).load, Some(keys)));
            let loaded = loads.read(connection).await?;
            missed.into_iter().zip(loaded).try_for_each(|((_, table), rows)| table.load(&rows))?;
        }
    }

    async fn commit(
        &mut self,
        connection: &mut AnyConnection,
        tables: &mut Tables,
        start: &Start,
    ) -> Result<(), Error> {
        let edited = tables.each().filter(|(table, _)| table.has_edits());
        let edits = edited.map(|(table, sharing)| Edit::of(table, sharing)).collect::<Result<Vec<_>, _>>()?;
        if edits.is_empty() {
            return Ok(connection.execute("ROLLBACK").await.map(drop)?);
        }

        let events: Vec<Event> = edits.iter().filter_map(Edit::event).collect();
        let position = Position { version: start.last.version + 1, batch_id: self.rng.next_u64() as i64 };
        let logged = serde_json::to_string(&events)?;
        let change =
            [Param::Int(position.version), Param::Int(position.batch_id), Param::Int(start.now.0), Param::Str(&logged)];
        // New rows go last, as they may take a unique value that an old row gives up.
        let (mut old, mut new) =
            (Trip::default(), Trip::starting_with("INSERT INTO changes VALUES ($1, $2, $3, $4)", &change));
        for Edit { schema, delta, .. } in &edits {
            let statements = self.engine.store.statements(schema);
            old.add(&statements.delete, delta.deleted.as_deref());
            old.add(&statements.upsert, delta.updated.as_deref());
            new.add(&statements.insert, delta.inserted.as_deref());
        }
        old.write(self.engine.store.dialect, connection).await?;
        new.write(self.engine.store.dialect, connection).await?;
        self.mark(connection, position.version).await?;

        self.in_doubt = Some(position);
        connection.execute("COMMIT").await?;
        if let Err(error) = self.engine.apply(&Change { after: start.last, position, at: start.now, events }) {
            // The batch is durable, so its callers must hear of success. The views are reloaded for the next.
            tracing::error!(%error, "the views did not take a commit");
        }
        Ok(())
    }

    /// Once a second, stamps the file and trims the log.
    async fn mark(&mut self, connection: &mut AnyConnection, version: i64) -> Result<(), Error> {
        let elapsed_millis = self.engine.clock.elapsed_millis();
        if self.marks.back().is_some_and(|mark| elapsed_millis < mark.elapsed_millis + 1000) {
            return Ok(());
        }
        self.engine.store.stamp_file(connection, version).await?;
        // Marks that lie ahead are from another history, and would have the whole log deleted.
        self.marks.retain(|mark| mark.version < version);
        self.marks.push_back(Mark { elapsed_millis, version });
        let old = self.marks.partition_point(|mark| mark.elapsed_millis + LOG_MILLIS < elapsed_millis);
        let last_old = self.marks.drain(..old).next_back();
        if let Some(mark) = last_old {
            sqlx::query("DELETE FROM changes WHERE version < $1").bind(mark.version).execute(connection).await?;
        }
        Ok(())
    }
}
