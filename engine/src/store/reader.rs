//! Lists and searches, each kind of caller on connections of its own, so that none waits behind another's.

use serde::de::DeserializeOwned;
use sqlx::AnyPool;
use usher_domain::state::Row;

use super::{Columns, Param, Store, json};
use crate::Error;

#[derive(Clone, Copy)]
pub(crate) struct Reader<'a> {
    store: &'a Store,
    pool: &'a AnyPool,
}

impl Store {
    /// For whatever only the console and the organisers' API ask.
    pub fn console(&self) -> Reader<'_> {
        Reader { store: self, pool: &self.console }
    }

    pub fn door(&self) -> Reader<'_> {
        Reader { store: self, pool: &self.door }
    }

    /// As [`Reader::select`], for buyers and schedulers.
    pub async fn select<R: Row>(&self, rest: &str, params: &[Param<'_>]) -> Result<Vec<R>, Error> {
        Reader { store: self, pool: &self.reads }.select(rest, params).await
    }
}

impl Reader<'_> {
    /// The rows that `SELECT t.* FROM table t {rest}` gives. `rest` is written in the source, never by a user.
    pub async fn select<R: Row>(self, rest: &str, params: &[Param<'_>]) -> Result<Vec<R>, Error> {
        json(self.pool, self.store.statements(R::SCHEMA).select(rest).into(), params).await
    }

    /// The rows of `SELECT columns {rest}`, for what is not a whole row of one table.
    pub async fn columns<T: DeserializeOwned>(
        self,
        columns: Columns<'_>,
        rest: &str,
        params: &[Param<'_>],
    ) -> Result<Vec<T>, Error> {
        super::columns(self.pool, self.store.dialect, columns, rest, params).await
    }

    /// The whole rows, in order, whose keys a query gives in its column `found`.
    pub async fn rows<R: Row>(self, query: &str, params: &[Param<'_>]) -> Result<Vec<R>, Error> {
        self.in_order(self.keys::<R>(query, params).await?).await
    }

    /// The keys that a query gives in its column `found`.
    pub async fn keys<R: Row>(self, query: &str, params: &[Param<'_>]) -> Result<Vec<R::Key>, Error> {
        let (_, kind) = R::SCHEMA.columns[0];
        let sql = format!("SELECT {} FROM ({query}) listed", self.store.dialect.json_rows([("found", kind)]));
        let keys: Vec<(R::Key,)> = json(self.pool, sql.into(), params).await?;
        Ok(keys.into_iter().map(|(key,)| key).collect())
    }

    /// The rows with these keys, in their order.
    pub async fn in_order<R: Row>(self, keys: Vec<R::Key>) -> Result<Vec<R>, Error> {
        let mut rows = self.store.index::<R>(keys.clone()).await?;
        Ok(keys.iter().filter_map(|key| rows.remove(key)).collect())
    }

    /// How many rows a query gives.
    pub async fn count(self, query: &str, params: &[Param<'_>]) -> Result<u32, Error> {
        json(self.pool, format!("SELECT CAST(COUNT(*) AS TEXT) FROM ({query}) counted").into(), params).await
    }
}
