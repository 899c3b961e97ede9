//! The change log, which keeps each node's views equal to the database.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::SeqCst};

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use sqlx::AnyConnection;
use tokio::sync::{Mutex, mpsc};
use usher_domain::{
    Code, Instant, Views,
    state::{Schema, Tables},
};

use crate::{
    Engine, Error, Outcome,
    store::{self, Param, Store},
};

const CHANGES_A_QUERY: i64 = 200;
const ROWS_A_QUERY: usize = 20_000;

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
    failing: AtomicBool,
}

/// The last change, and the time, which is never earlier than that change's.
pub(crate) struct Head {
    pub version: i64,
    pub now: Instant,
}

impl Engine {
    /// Whether the last look at the database succeeded, and the node is not stopping.
    pub fn is_ready(&self) -> bool {
        !self.follower.failing.load(SeqCst) && !self.stopping.is_cancelled()
    }

    /// Takes in everything committed before the call. Callers that wait together share one round.
    pub async fn catch_up(&self) -> Result<(), Error> {
        let needed = self.follower.begun.load(SeqCst) + 1;
        let mut done = self.follower.done.lock().await;
        if *done >= needed {
            return Ok(());
        }
        let round = self.follower.begun.fetch_add(1, SeqCst) + 1;
        let followed = store::in_time(async { self.follow(&mut *self.store.log.acquire().await?).await }).await;
        let caught_up = match followed {
            Err(Error::Behind) => self.reload().await,
            other => other.map(drop),
        };
        self.follower.failing.store(caught_up.is_err(), SeqCst);
        caught_up.map(|()| *done = round)
    }

    /// Looks in the views, and before believing a refusal looks again with other nodes' changes taken in.
    pub(crate) async fn look<T>(&self, read: impl Fn(&Views) -> Result<T, Code>) -> Outcome<T> {
        if let Ok(found) = read(&self.views()) {
            return Ok(found);
        }
        if self.follower.failing.load(SeqCst) {
            return Err(Code::Busy.into());
        }
        Box::pin(self.catch_up()).await?;
        Ok(read(&self.views())?)
    }

    /// Applies the log up to its head.
    pub(crate) async fn follow(&self, connection: &mut AnyConnection) -> Result<Head, Error> {
        let before = self.version.load(SeqCst);
        let head = self.head(connection).await?;
        if head.version < before {
            return Err(Error::Behind);
        }
        while let applied = self.version.load(SeqCst)
            && applied < head.version
        {
            let next = "SELECT version, events FROM changes WHERE version > $1 ORDER BY version LIMIT $2";
            let changes: Vec<(i64, String)> =
                sqlx::query_as(next).bind(applied).bind(CHANGES_A_QUERY).fetch_all(&mut *connection).await?;
            if changes.is_empty() {
                return Err(Error::Behind);
            }
            for (version, events) in changes {
                self.apply(version, &serde_json::from_str::<Vec<Event>>(&events)?)?;
            }
        }
        Ok(head)
    }

    /// Takes one change, unless it is in already.
    pub(crate) fn apply(&self, version: i64, events: &[Event]) -> Result<(), Error> {
        let mut views = self.views.write();
        match version - self.version.load(SeqCst) {
            ..=0 => return Ok(()),
            1 => {}
            _ => return Err(Error::Behind),
        }
        for event in events {
            if let Some(keys) = event.gone {
                views.delete_rows(event.table, keys.get())?;
                self.credentials.forget(event.table, keys.get())?;
            }
            for rows in [event.updated, event.inserted].into_iter().flatten() {
                views.put_rows(event.table, rows.get())?;
            }
        }
        self.version.store(version, SeqCst);
        Ok(())
    }

    /// Builds the views from the tables: at the start, and when the log no longer reaches back far enough.
    pub(crate) async fn reload(&self) -> Result<(), Error> {
        let mut snapshot = self.store.snapshot().await?;
        let version = self.head(&mut snapshot).await?.version;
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
        self.version.store(version, SeqCst);
        self.credentials.forget_all();
        drop(views);
        drop(stale);
        Ok(())
    }

    async fn head(&self, connection: &mut AnyConnection) -> Result<Head, Error> {
        let (version, at, now): (i64, i64, i64) =
            sqlx::query_as(self.store.dialect.head()).fetch_one(connection).await?;
        Ok(Head { version, now: self.clock.set(Instant(now.max(at))) })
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
        let rows = store::text(&mut *snapshot, rows.into(), &params).await?;
        if chunks.send((table, rows)).await.is_err() {
            return Ok(());
        }
        let offset = ROWS_A_QUERY - 1;
        let last = format!(
            "SELECT {last_key} FROM (SELECT {key} FROM {table} {filter} ORDER BY {key} LIMIT 1 OFFSET {offset}) t"
        );
        match store::json::<Vec<_>>(&mut *snapshot, last.into(), &params).await?.pop() {
            Some(last) => after = last,
            None => return Ok(()),
        }
    }
}
