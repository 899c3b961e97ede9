//! One store for SQLite and PostgreSQL.

mod backup;
mod dialect;
mod file;
mod format2;
mod gather;
mod lookup;
mod migrate;
mod reader;
mod restore;
mod statements;
mod trip;

use std::{
    collections::HashMap,
    fs::OpenOptions,
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

pub use backup::backup;
pub(crate) use dialect::{Dialect, Use};
use gather::Gathers;
pub use migrate::is_demo;
pub(crate) use reader::Reader;
pub use restore::restore;
use serde::de::DeserializeOwned;
use sqlx::{
    Any, AnyConnection, AnyPool, AssertSqlSafe, ConnectOptions, Connection, Executor, Row as _, Transaction,
    any::{AnyArguments, AnyConnectOptions, AnyPoolOptions},
    query::Query,
    sqlite::SqliteConnectOptions,
};
pub(crate) use statements::Statements;
use tokio_util::sync::{CancellationToken, DropGuard};
pub(crate) use trip::Trip;
use usher_domain::state::{Kind, Schema, Tables};

use crate::{Error, thread};

/// A value for `$1`, `$2` and so on.
#[derive(Clone, Copy)]
pub(crate) enum Param<'a> {
    Int(i64),
    Str(&'a str),
}

pub(crate) struct Store {
    pub dialect: Dialect,
    options: AnyConnectOptions,
    /// For buyers' lists and for schedulers.
    pub reads: AnyPool,
    console: AnyPool,
    door: AnyPool,
    /// For lookups, which must never wait behind a search. Only their thread uses it, and so watches its sockets.
    lookups: AnyPool,
    /// For following the change log.
    pub log: AnyPool,
    statements: HashMap<&'static str, Statements>,
    gathers: Gathers,
    watch: Option<file::Watch>,
    _lookup_thread: DropGuard,
}

impl Store {
    /// Opens a database that must exist, unless `create`.
    pub async fn open(url: &str, create: bool) -> Result<Self, Error> {
        sqlx::any::install_default_drivers();
        let dialect = Dialect::of(url)?;
        if dialect == Dialect::Sqlite {
            private_file(&sqlite_path(url)?, OpenOptions::new().create(create))?;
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
        let dropped = CancellationToken::new();
        Ok(Self {
            dialect,
            reads: pool(4, Use::Reads),
            console: pool(2, Use::Lookups),
            door: pool(2, Use::Lookups),
            lookups: pool(3, Use::Lookups),
            log: pool(1, Use::Lookups),
            statements: statements.collect(),
            gathers: Gathers::new(thread::start("lookups", dropped.clone().cancelled_owned())?),
            watch: None,
            _lookup_thread: dropped.drop_guard(),
            options,
        })
    }

    /// A connection outside the pools. Dropping it ends its transaction, whatever state it is in.
    pub async fn connect(&self, purpose: Use) -> Result<AnyConnection, Error> {
        self.check_file()?;
        let mut connection = self.options.connect().await?;
        connection.execute(self.dialect.settings(purpose)).await?;
        Ok(connection)
    }

    /// Moves SQLite's log into its file. Left to a commit, that would stall the batch and all that wait behind it.
    pub async fn checkpoint(&self) -> Result<(), Error> {
        if self.dialect == Dialect::Sqlite {
            self.check_file()?;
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

    pub async fn close(&self) {
        for pool in self.pools() {
            pool.close().await;
        }
        self.release_file().await;
    }

    fn pools(&self) -> impl Iterator<Item = &AnyPool> {
        [&self.reads, &self.console, &self.door, &self.lookups, &self.log].into_iter()
    }
}

/// Gives up on a database that has gone silent, which its own timeouts cannot tell us. A panic is an error too.
pub(crate) async fn in_time<T>(work: impl Future<Output = Result<T, Error>>) -> Result<T, Error> {
    tokio::time::timeout(Duration::from_secs(60), thread::caught(work)).await.unwrap_or(Err(Error::Timeout))?
}

/// Runs a query whose one value is text. Rows come as one JSON array, which costs far less than a message each.
pub(crate) async fn text<'c>(
    on: impl Executor<'c, Database = Any>,
    sql: Arc<str>,
    params: &[Param<'_>],
) -> Result<String, Error> {
    Ok(bound(sql, params).fetch_one(on).await?.try_get(0)?)
}

fn bound(sql: Arc<str>, params: &[Param<'_>]) -> Query<'static, Any, AnyArguments> {
    params.iter().fold(sqlx::query(AssertSqlSafe(sql)), |query, param| match *param {
        Param::Int(number) => query.bind(number),
        Param::Str(text) => query.bind(text),
    })
}

pub(crate) async fn json<'c, T: DeserializeOwned>(
    on: impl Executor<'c, Database = Any>,
    sql: Arc<str>,
    params: &[Param<'_>],
) -> Result<T, Error> {
    Ok(serde_json::from_str(&text(on, sql, params).await?)?)
}

fn sqlite_path(url: &str) -> Result<PathBuf, Error> {
    Ok(url.parse::<SqliteConnectOptions>()?.get_filename().into())
}

/// Names or expressions, each with its kind.
pub(crate) type Columns<'a> = &'a [(&'a str, Kind)];

/// As [`Reader::columns`], on any connection.
pub(crate) async fn columns<'c, T: DeserializeOwned>(
    on: impl Executor<'c, Database = Any>,
    dialect: Dialect,
    columns: Columns<'_>,
    rest: &str,
    params: &[Param<'_>],
) -> Result<Vec<T>, Error> {
    let aliases: Vec<String> = (0..columns.len()).map(|index| format!("c{index}")).collect();
    let inner: Vec<String> =
        columns.iter().zip(&aliases).map(|((name, _), alias)| format!("{name} AS {alias}")).collect();
    let outer = dialect.json_rows(aliases.iter().zip(columns).map(|(alias, &(_, kind))| (alias.as_str(), kind)));
    json(on, format!("SELECT {outer} FROM (SELECT {} {rest}) found", inner.join(", ")).into(), params).await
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
