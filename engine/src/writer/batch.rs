//! One batch: lock, load, decide, store, commit, reply.

use std::{collections::VecDeque, sync::atomic::Ordering::SeqCst, time::Duration};

use rand::{Rng, SeedableRng, rngs::StdRng};
use sqlx::{AnyConnection, Connection, Executor};
use usher_domain::{Instant, Refusal, World, state::Tables};

use super::{edit::Edit, job::Job};
use crate::{
    Engine, Error,
    changes::{Event, Head},
    store::{self, Param, Trip, Use},
    zone::ZoneRules,
};

/// A node that falls further behind than this reloads its views.
const LOG_SECONDS: i64 = 120;
/// Pauses before each new attempt. A stale connection needs none.
const RETRY_MILLIS: [u64; 3] = [0, 100, 400];

pub(super) struct Writer {
    engine: Engine,
    /// Dropped on any error, which rolls back and frees the lock.
    connection: Option<AnyConnection>,
    rng: StdRng,
    /// The version and id of a batch whose COMMIT has not been answered.
    in_doubt: Option<(i64, i64)>,
    /// A version for each second of writing, by which the log is trimmed.
    marks: VecDeque<(Instant, i64)>,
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

    /// Answers every job. When the database refuses the data, the batch is halved until the cause fails alone.
    pub async fn run(&mut self, jobs: Vec<Box<dyn Job>>) {
        metrics::histogram!("usher_batch_size").record(jobs.len() as f64);
        let mut pending = vec![jobs];
        while let Some(mut jobs) = pending.pop() {
            match self.persist(&mut jobs).await {
                Ok(()) => jobs.into_iter().for_each(Job::reply),
                Err(error) if error.is_permanent() && jobs.len() > 1 => {
                    pending.push(jobs.split_off(jobs.len() / 2));
                    pending.push(jobs);
                }
                Err(error) => {
                    let refusal = Refusal::from(error);
                    jobs.into_iter().for_each(|job| job.fail(refusal.clone()));
                }
            }
        }
    }

    pub async fn close(self) {
        if let Some(connection) = self.connection {
            let _ = connection.close().await;
        }
    }

    async fn persist(&mut self, jobs: &mut [Box<dyn Job>]) -> Result<(), Error> {
        self.in_doubt = None;
        let mut pauses = RETRY_MILLIS.into_iter();
        loop {
            let Err(error) = store::in_time(self.attempt(jobs)).await else { return Ok(()) };
            let Some(pause) = pauses.next().filter(|_| !error.is_permanent()) else { return Err(error) };
            if matches!(error, Error::Behind) {
                self.engine.catch_up().await?;
            }
            tokio::time::sleep(Duration::from_millis(pause)).await;
        }
    }

    async fn attempt(&mut self, jobs: &mut [Box<dyn Job>]) -> Result<(), Error> {
        let mut connection = match self.connection.take() {
            Some(connection) => connection,
            None => self.engine.store.connect(Use::Writes).await?,
        };
        let started = std::time::Instant::now();
        connection.execute(self.engine.store.dialect.begin_write()).await?;
        let head = self.engine.follow(&mut connection).await?;
        if self.went_through(&mut connection).await? {
            connection.execute("ROLLBACK").await?;
        } else {
            let mut tables = self.decide(&mut connection, jobs, &head).await?;
            self.commit(&mut connection, &mut tables, head).await?;
        }
        metrics::histogram!("usher_commit_seconds").record(started.elapsed());
        self.connection = Some(connection);
        Ok(())
    }

    /// Whether the last attempt was committed after all. With the lock retaken, it cannot still be on its way.
    async fn went_through(&mut self, connection: &mut AnyConnection) -> Result<bool, Error> {
        let Some((version, batch_id)) = self.in_doubt else { return Ok(false) };
        let logged = sqlx::query_scalar("SELECT batch_id FROM changes WHERE version = $1").bind(version);
        Ok(logged.fetch_optional(connection).await? == Some(batch_id))
    }

    /// Decides the whole batch, loads what its rules missed with one query, and repeats until none misses.
    async fn decide(
        &mut self,
        connection: &mut AnyConnection,
        jobs: &mut [Box<dyn Job>],
        &Head { version, now }: &Head,
    ) -> Result<Tables, Error> {
        let (engine, mut tables) = (&self.engine, Tables::default());
        loop {
            {
                let views = engine.views();
                // A reload may have put an older snapshot in place since the lock was taken.
                if engine.version.load(SeqCst) != version {
                    return Err(Error::Behind);
                }
                let time = (now, engine.day_of(&views, now));
                let mut world = World::new(time, (&engine.site, &ZoneRules), &views, &mut tables, &mut self.rng);
                jobs.iter_mut().for_each(|job| job.decide(&mut world));
                world.finish();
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

    async fn commit(&mut self, connection: &mut AnyConnection, tables: &mut Tables, head: Head) -> Result<(), Error> {
        let edited = tables.each().filter(|(table, _)| table.has_edits());
        let edits = edited.map(|(table, sharing)| Edit::of(table, sharing)).collect::<Result<Vec<_>, _>>()?;
        if edits.is_empty() {
            return Ok(connection.execute("ROLLBACK").await.map(drop)?);
        }

        let events: Vec<Event> = edits.iter().filter_map(Edit::event).collect();
        let (version, batch_id, logged) =
            (head.version + 1, self.rng.next_u64() as i64, serde_json::to_string(&events)?);
        let change = [Param::Int(version), Param::Int(batch_id), Param::Int(head.now.0), Param::Str(&logged)];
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
        self.trim_log(connection, &head).await?;

        self.in_doubt = Some((version, batch_id));
        connection.execute("COMMIT").await?;
        if let Err(error) = self.engine.apply(version, &events) {
            // The batch is durable, so its callers must hear of success. The next one meets the fault again.
            tracing::error!(%error, "the views did not take a commit");
        }
        Ok(())
    }

    async fn trim_log(&mut self, connection: &mut AnyConnection, head: &Head) -> Result<(), Error> {
        if self.marks.back().is_some_and(|&(at, _)| head.now < at.plus_seconds(1)) {
            return Ok(());
        }
        self.marks.push_back((head.now, head.version));
        let old = self.marks.partition_point(|(at, _)| at.plus_seconds(LOG_SECONDS) < head.now);
        let last_old = self.marks.drain(..old).next_back();
        if let Some((_, version)) = last_old {
            sqlx::query("DELETE FROM changes WHERE version < $1").bind(version).execute(connection).await?;
        }
        Ok(())
    }
}
