//! The change log, which keeps each node's views equal to the database.

use std::sync::atomic::{AtomicU64, Ordering::SeqCst};

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use sqlx::AnyConnection;
use tokio::sync::{Mutex, mpsc};
use usher_domain::{
    Code, Instant, Views,
    heartbeat::Verdict,
    state::{Schema, Tables},
};

use crate::{
    Clock, Engine, Error, Outcome,
    clock::Reading,
    error::FILE_LOST,
    store::{self, Param, Store},
    thread,
};

const CHANGES_A_QUERY: i64 = 200;
const ROWS_A_QUERY: usize = 20_000;
const OUT_OF_REACH: &str = "the database cannot be read";
const RELOADING: &str = "this node is reloading from the database";

/// What one batch did to one table. `gone` has keys; the others have rows.
#[derive(Serialize, Deserialize)]
pub(crate) struct Event<'a> {
    pub table: &'a str,
    #[serde(borrow, default, skip_serializing_if = "Option::is_none")]
    pub gone: Option<&'a RawValue>,
    #[serde(borrow, default, skip_serializing_if = "Option::is_none")]
    pub updated: Option<&'a RawValue>,
    #[serde(borrow, default, skip_serializing_if = "Option::is_none")]
    pub inserted: Option<&'a RawValue>,
}

#[derive(Default)]
pub(crate) struct Follower {
    /// Held while catching up; the number of the last round that succeeded.
    done: Mutex<u64>,
    begun: AtomicU64,
    /// Why the views may be out of date.
    trouble: parking_lot::Mutex<Option<&'static str>>,
    /// The last change that the views have taken, or `None` if they broke off in the middle of one.
    /// It is written only under their lock.
    position: parking_lot::Mutex<Option<Position>>,
}

/// Names a change. After a failover the same version may be another change, but its random id is not the same.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Position {
    pub version: i64,
    pub batch_id: i64,
}

/// One entry of the log.
pub(crate) struct Change<'a> {
    pub after: Position,
    pub position: Position,
    pub at: Instant,
    pub events: Vec<Event<'a>>,
}

/// The last change, and a reading of the database's clock.
pub(crate) struct Head {
    pub position: Position,
    pub at: Instant,
    pub reading: Reading,
    /// The id that the log has for the version that was asked about.
    asked_id: Option<i64>,
}

impl Head {
    pub async fn read(store: &Store, clock: &Clock, connection: &mut AnyConnection, asked: i64) -> Result<Self, Error> {
        let asked_millis = clock.elapsed_millis();
        let (version, batch_id, at, now, asked_id) =
            sqlx::query_as(store.dialect.head()).bind(asked).fetch_one(connection).await?;
        let reading = clock.reading(asked_millis, Instant(now));
        Ok(Self { position: Position { version, batch_id }, at: Instant(at), reading, asked_id })
    }
}

impl Engine {
    /// Why this node should get no requests, if there is a reason. Anyone may be told it.
    pub fn readiness(&self) -> Result<(), &'static str> {
        if self.stopping.is_cancelled() {
            return Err("this node is stopping");
        }
        self.follower.trouble.lock().map_or(Ok(()), Err)
    }

    /// Takes in everything committed before the call. Callers that wait together share one round.
    pub async fn catch_up(&self) -> Result<(), Error> {
        let needed = self.follower.begun.load(SeqCst) + 1;
        let mut done = self.follower.done.lock().await;
        if *done >= needed {
            return Ok(());
        }
        let round = self.follower.begun.fetch_add(1, SeqCst) + 1;
        let following = async {
            self.store.check_file()?;
            self.follow(&mut *self.store.log.acquire().await?).await
        };
        let caught_up = match store::in_time(following).await {
            Err(cause @ (Error::Behind | Error::OtherHistory)) => {
                tracing::warn!(%cause, "reloading");
                *self.follower.trouble.lock() = Some(RELOADING);
                thread::caught(self.reload()).await.flatten()
            }
            other => other.map(drop),
        };
        *self.follower.trouble.lock() = match caught_up {
            Ok(()) => None,
            Err(Error::FileLost) => Some(FILE_LOST),
            Err(_) => Some(OUT_OF_REACH),
        };
        caught_up.map(|()| *done = round)
    }

    /// Looks in the views, and before believing a refusal looks again with other nodes' changes taken in.
    pub(crate) async fn look<T>(&self, read: impl Fn(&Views) -> Result<T, Code>) -> Outcome<T> {
        if let Ok(found) = read(&self.views()) {
            return Ok(found);
        }
        if self.follower.trouble.lock().is_some_and(|trouble| trouble != RELOADING) {
            return Err(Code::Busy.into());
        }
        Box::pin(self.catch_up()).await?;
        Ok(read(&self.views())?)
    }

    pub(crate) fn position(&self) -> Option<Position> {
        *self.follower.position.lock()
    }

    /// Applies the log up to its head, if the views come from the same history, and judges the database's clock.
    pub(crate) async fn follow(&self, connection: &mut AnyConnection) -> Result<(Head, Verdict), Error> {
        let mut last = self.position().ok_or(Error::Behind)?;
        let head = Head::read(&self.store, &self.clock, connection, last.version).await?;
        if head.asked_id != Some(last.batch_id) {
            let is_trimmed = head.asked_id.is_none() && head.position.version > last.version;
            return Err(if is_trimmed { Error::Behind } else { Error::OtherHistory });
        }
        while last.version < head.position.version {
            let next = "SELECT version, batch_id, at, events FROM changes WHERE version > $1 ORDER BY version LIMIT $2";
            let changes: Vec<(i64, i64, i64, String)> =
                sqlx::query_as(next).bind(last.version).bind(CHANGES_A_QUERY).fetch_all(&mut *connection).await?;
            if changes.first().is_none_or(|&(version, ..)| version != last.version + 1) {
                return Err(Error::Behind);
            }
            for (version, batch_id, at, events) in changes {
                let position = Position { version, batch_id };
                self.apply(&Change { after: last, position, at: Instant(at), events: serde_json::from_str(&events)? })?;
                last = position;
            }
        }
        let verdict = self.time.judge(head.reading);
        Ok((head, verdict))
    }

    /// Takes one change, unless it is in already.
    pub(crate) fn apply(&self, change: &Change) -> Result<(), Error> {
        let mut views = self.views.write();
        let mut position = self.follower.position.lock();
        match *position {
            Some(taken) if taken == change.after => *position = None,
            Some(taken) if taken.version >= change.position.version => return Ok(()),
            _ => return Err(Error::Behind),
        }
        for event in &change.events {
            if let Some(keys) = event.gone {
                views.delete_rows(event.table, keys.get())?;
                self.credentials.forget(event.table, keys.get())?;
            }
            for rows in [event.updated, event.inserted].into_iter().flatten() {
                views.put_rows(event.table, rows.get())?;
            }
        }
        self.time.follow(&views.heartbeat, change.at);
        *position = Some(change.position);
        Ok(())
    }

    /// Builds the views from the tables: at the start, and when the log does not lead on from them.
    pub(crate) async fn reload(&self) -> Result<(), Error> {
        let mut snapshot = store::in_time(self.store.snapshot()).await?;
        let head = store::in_time(Head::read(&self.store, &self.clock, &mut snapshot, 0)).await?;
        // One core reads while another indexes.
        let (chunks, mut received) = mpsc::channel::<(&str, String)>(2);
        let indexing = tokio::task::spawn_blocking(move || {
            let mut views = Views::default();
            while let Some((table, rows)) = received.blocking_recv() {
                views.put_rows(table, &rows)?;
            }
            Ok::<_, Error>(views)
        });
        for schema in Tables::MIRRORED {
            read_table(&self.store, &mut snapshot, schema, &chunks).await?;
        }
        drop(chunks);
        let fresh = indexing.await.map_err(std::io::Error::other)??;

        let mut views = self.views.write();
        let stale = std::mem::replace(&mut *views, fresh);
        self.time.follow(&views.heartbeat, head.at);
        *self.follower.position.lock() = Some(head.position);
        self.credentials.forget_all();
        drop(views);
        drop(stale);
        Ok(())
    }
}

/// Sends a table in the order of its key, a bounded number of rows at a time.
async fn read_table(
    store: &Store,
    snapshot: &mut AnyConnection,
    schema: &'static Schema,
    chunks: &mpsc::Sender<(&'static str, String)>,
) -> Result<(), Error> {
    let statements = store.statements(schema);
    let (key, table) = (&statements.key, schema.table);
    let last_key = store.dialect.json_rows(schema.columns[..schema.key_len].iter().copied());
    let marks = (1..=schema.key_len).map(|index| format!("${index}")).collect::<Vec<_>>().join(", ");
    let mut after: Vec<serde_json::Value> = Vec::new();
    loop {
        let filter = if after.is_empty() { String::new() } else { format!("WHERE ({key}) > ({marks})") };
        let params: Vec<Param> =
            after.iter().filter_map(|part| part.as_i64().map(Param::Int).or(part.as_str().map(Param::Str))).collect();
        let rows = statements.select(&format!("{filter} ORDER BY {key} LIMIT {ROWS_A_QUERY}"));
        let rows = store::in_time(store::text(&mut *snapshot, rows.into(), &params)).await?;
        if chunks.send((table, rows)).await.is_err() {
            return Ok(());
        }
        let offset = ROWS_A_QUERY - 1;
        let last = format!(
            "SELECT {last_key} FROM (SELECT {key} FROM {table} {filter} ORDER BY {key} LIMIT 1 OFFSET {offset}) t"
        );
        match store::in_time(store::json::<Vec<_>>(&mut *snapshot, last.into(), &params)).await?.pop() {
            Some(last) => after = last,
            None => return Ok(()),
        }
    }
}
