//! One store for SQLite and PostgreSQL.

mod backup;
mod dialect;
mod gather;
mod migrate;
mod statements;

use std::{any::Any as Erased, collections::HashMap, fs::OpenOptions, path::Path, sync::Arc, time::Duration};

pub use backup::backup;
pub(crate) use dialect::{Dialect, Use};
pub(crate) use gather::{Asks, Gather, gather};
pub use migrate::is_demo;
use parking_lot::Mutex;
use serde::de::DeserializeOwned;
use sqlx::{
    Any, AnyConnection, AnyPool, AssertSqlSafe, ConnectOptions, Connection, Executor, Transaction,
    any::{AnyConnectOptions, AnyPoolOptions},
    sqlite::SqliteConnectOptions,
};
pub(crate) use statements::Statements;
use usher_domain::state::{Row, Schema, Tables};

use crate::Error;

/// A value for `$1`, `$2` and so on.
#[derive(Clone, Copy)]
pub(crate) enum Param<'a> {
    Int(i64),
    Str(&'a str),
}

pub(crate) struct Store {
    pub dialect: Dialect,
    options: AnyConnectOptions,
    /// For lists, searches and exports.
    pub reads: AnyPool,
    /// For rows by key and the change log, which must never wait behind a search.
    pub lookups: AnyPool,
    statements: HashMap<&'static str, Statements>,
    /// A [`Gather`] for each table that has been asked for a row.
    gathers: Mutex<HashMap<&'static str, Box<dyn Erased + Send>>>,
}

impl Store {
    /// Opens a database that must exist, unless `create`.
    pub async fn open(url: &str, create: bool) -> Result<Self, Error> {
        sqlx::any::install_default_drivers();
        let dialect = Dialect::of(url)?;
        if dialect == Dialect::Sqlite {
            private_file(url.parse::<SqliteConnectOptions>()?.get_filename(), OpenOptions::new().create(create))?;
        }
        let options = url.parse::<AnyConnectOptions>()?.disable_statement_logging();
        let pool = |connections: u32, purpose: Use| {
            AnyPoolOptions::new()
                .max_connections(connections)
                .acquire_timeout(Duration::from_secs(3))
                // A connection in steady use is known to work, and a ping would double the cost of a small query.
                .test_before_acquire(false)
                .before_acquire(|connection, use_so_far| {
                    Box::pin(async move {
                        if use_so_far.idle_for > Duration::from_millis(500) {
                            connection.ping().await?;
                        }
                        Ok(true)
                    })
                })
                .after_connect(move |connection, _| {
                    Box::pin(async move { connection.execute(dialect.settings(purpose)).await.map(drop) })
                })
                .connect_lazy_with(options.clone())
        };
        let mut tables = Tables::default();
        let statements =
            tables.each().map(|(table, _)| (table.schema().table, Statements::new(dialect, table.schema())));
        let (reads, lookups) = (pool(4, Use::Reads), pool(3, Use::Lookups));
        Ok(Self { dialect, reads, lookups, statements: statements.collect(), gathers: Mutex::default(), options })
    }

    /// A connection outside the pools. Dropping it ends its transaction, whatever state it is in.
    pub async fn connect(&self, purpose: Use) -> Result<AnyConnection, Error> {
        let mut connection = self.options.connect().await?;
        connection.execute(self.dialect.settings(purpose)).await?;
        Ok(connection)
    }

    /// Takes the connection that was kept, or opens one.
    pub async fn reuse(&self, kept: &mut Option<AnyConnection>, purpose: Use) -> Result<AnyConnection, Error> {
        match kept.take() {
            Some(connection) => Ok(connection),
            None => self.connect(purpose).await,
        }
    }

    /// Moves SQLite's log into its file. Left to a commit, that would stall the batch and all that wait behind it.
    pub async fn checkpoint(&self) -> Result<(), Error> {
        if self.dialect == Dialect::Sqlite {
            self.reads.execute("PRAGMA wal_checkpoint(PASSIVE)").await?;
        }
        Ok(())
    }

    /// Reads that all see one moment.
    pub async fn snapshot(&self) -> Result<Transaction<'static, Any>, Error> {
        Ok(self.reads.begin_with(self.dialect.begin_snapshot()).await?)
    }

    pub fn statements(&self, schema: &Schema) -> &Statements {
        &self.statements[schema.table]
    }

    /// The rows that `SELECT t.* FROM table t {rest}` gives. `rest` is written in the source, never by a user.
    pub async fn select<R: Row>(&self, rest: &str, params: &[Param<'_>]) -> Result<Vec<R>, Error> {
        json(&self.reads, self.statements(R::SCHEMA).select(rest).into(), params).await
    }

    /// One row. Callers who ask at the same time share a query.
    pub async fn get<R: Row>(&self, key: R::Key) -> Result<Option<R>, Error> {
        let answer = {
            let mut gathers = self.gathers.lock();
            let gather = gathers.entry(R::SCHEMA.table).or_insert_with(|| Box::new(self.start_gathering::<R>()));
            gather.downcast_ref::<Gather<R::Key, R>>().ok_or(Error::NoSchema)?.get(key)
        };
        answer.await
    }

    fn start_gathering<R: Row>(&self) -> Gather<R::Key, R> {
        let ((gather, mut asks), pool, sql) = (gather(), self.lookups.clone(), self.statements(R::SCHEMA).load.clone());
        tokio::spawn(async move {
            while let Some(round) = asks.next().await {
                let keys = round.keys();
                round.answer(in_time(by_key(&pool, sql.clone(), &keys)).await);
            }
        });
        gather
    }

    /// The rows with these keys, by key.
    pub async fn index<R: Row>(&self, keys: impl IntoIterator<Item = R::Key>) -> Result<HashMap<R::Key, R>, Error> {
        let mut keys: Vec<R::Key> = keys.into_iter().collect();
        keys.sort_unstable();
        keys.dedup();
        let mut rows = HashMap::with_capacity(keys.len());
        // In steps, so that a large export lets other lookups through between them.
        for keys in keys.chunks(2_000) {
            rows.extend(by_key::<R>(&self.lookups, self.statements(R::SCHEMA).load.clone(), keys).await?);
        }
        Ok(rows)
    }

    pub async fn close(&self) {
        self.reads.close().await;
        self.lookups.close().await;
    }
}

async fn by_key<R: Row>(pool: &AnyPool, sql: Arc<str>, keys: &[R::Key]) -> Result<HashMap<R::Key, R>, Error> {
    let keys = serde_json::to_string(keys)?;
    let rows: Vec<R> = json(pool, sql, &[Param::Str(&keys)]).await?;
    Ok(rows.into_iter().map(|row| (row.key(), row)).collect())
}

/// Gives up on a database that has gone silent, which its own timeouts cannot tell us.
pub(crate) async fn in_time<T>(work: impl Future<Output = Result<T, Error>>) -> Result<T, Error> {
    tokio::time::timeout(Duration::from_secs(60), work).await.unwrap_or(Err(Error::Timeout))
}

/// Runs a query whose one value is text. Rows come as one JSON array, which costs far less than a message each.
pub(crate) async fn text<'c>(
    on: impl Executor<'c, Database = Any>,
    sql: Arc<str>,
    params: &[Param<'_>],
) -> Result<String, Error> {
    let query = params.iter().fold(sqlx::query_scalar(AssertSqlSafe(sql)), |query, param| match *param {
        Param::Int(number) => query.bind(number),
        Param::Str(text) => query.bind(text),
    });
    Ok(query.fetch_one(on).await?)
}

pub(crate) async fn json<'c, T: DeserializeOwned>(
    on: impl Executor<'c, Database = Any>,
    sql: Arc<str>,
    params: &[Param<'_>],
) -> Result<T, Error> {
    Ok(serde_json::from_str(&text(on, sql, params).await?)?)
}

/// Opens a file, which if it is made here only its owner can read.
fn private_file(path: &Path, options: &mut OpenOptions) -> Result<(), Error> {
    // Closing any handle on a database would drop the locks that this process has on it.
    if path.is_file() {
        return Ok(());
    }
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(options, 0o600);
    options.write(true).open(path).map(drop).map_err(|source| Error::File { path: path.into(), source })
}
