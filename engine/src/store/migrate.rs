//! Bringing a database to this release's format.

use sqlx::{AnyConnection, AssertSqlSafe, Connection, Executor};

use super::{Dialect, Store, Use, format2};
use crate::Error;

/// A database's format is the number of migrations that it has had.
const FORMAT: i64 = 2;

/// Whether a database, which must exist and be of this release's format, is the demo's.
pub async fn is_demo(url: &str) -> Result<bool, Error> {
    let store = Store::open(url, false).await?;
    store.require_current_format().await?;
    Ok(store.marks(&mut store.connect(Use::Reads).await?).await?.is_some_and(|(_, demo)| demo))
}

/// Runs a file of `migrations/`.
pub(super) async fn run_script(connection: &mut AnyConnection, dialect: Dialect, sql: &str) -> Result<(), Error> {
    connection.execute(AssertSqlSafe(dialect.migration(sql))).await?;
    Ok(())
}

impl Store {
    /// Under the write lock, so that nodes may start together, and in one transaction, so that a kill changes nothing.
    pub async fn migrate(&self, demo: bool) -> Result<(), Error> {
        let mut connection = self.connect(Use::Migration).await?;
        if let Some(encoding) =
            sqlx::query_scalar(self.dialect.narrow_encoding()).fetch_optional(&mut connection).await?
        {
            return Err(Error::Encoding(encoding));
        }
        connection.execute(self.dialect.begin_write()).await?;
        let (found, is_demo) = self.marks(&mut connection).await?.unwrap_or((0, demo));
        if is_demo != demo {
            return Err(if is_demo { Error::DemoDatabase } else { Error::RealDatabase });
        }
        if (1..FORMAT).contains(&found) {
            tracing::info!(from = found, to = FORMAT, "migrating the database, which takes minutes if it is large");
        }
        if found < 1 {
            run_script(&mut connection, self.dialect, include_str!("../../../migrations/1.sql")).await?;
        }
        if found < 2 {
            format2::run(&mut connection, self.dialect).await?;
        }
        if found < FORMAT {
            connection.execute("DELETE FROM site").await?;
            let mark = sqlx::query("INSERT INTO site VALUES ($1, $2)").bind(FORMAT).bind(i64::from(demo));
            mark.execute(&mut connection).await?;
        }
        connection.execute("COMMIT").await?;
        Ok(connection.close().await?)
    }

    /// For commands that only read.
    pub async fn require_current_format(&self) -> Result<(), Error> {
        match self.marks(&mut self.connect(Use::Reads).await?).await? {
            Some((FORMAT, _)) => Ok(()),
            Some((found, _)) => Err(Error::OlderFormat(found)),
            None => Err(Error::NoSchema),
        }
    }

    /// The format and whether it is a demo, or `None` for an empty database.
    async fn marks(&self, connection: &mut AnyConnection) -> Result<Option<(i64, bool)>, Error> {
        if sqlx::query_scalar::<_, i64>(self.dialect.has_schema()).fetch_one(&mut *connection).await? == 0 {
            return Ok(None);
        }
        let (found, demo): (i64, i64) = sqlx::query_as("SELECT format, demo FROM site").fetch_one(connection).await?;
        if found > FORMAT {
            return Err(Error::NewerFormat { found, known: FORMAT });
        }
        Ok(Some((found, demo != 0)))
    }
}
