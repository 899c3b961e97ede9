//! Reads by key and by account. Callers who ask at the same time share a query.

use std::{collections::HashMap, hash::Hash, sync::Arc};

use serde::{Serialize, de::DeserializeOwned};
use usher_domain::{AccountId, Paging, state::Row};

use super::{
    Param, Store,
    gather::{Found, Query},
    json,
};
use crate::Error;

/// A large export asks in steps, which lets other lookups through between them.
const KEYS_AN_ASK: usize = 2_000;

impl Store {
    pub async fn get<R: Row>(&self, key: R::Key) -> Result<Option<R>, Error> {
        Ok(self.by_key::<R>(vec![key.clone()]).await?.get(&key).cloned())
    }

    /// The rows with these keys, by key.
    pub async fn index<R: Row>(&self, keys: impl IntoIterator<Item = R::Key>) -> Result<HashMap<R::Key, R>, Error> {
        let mut keys: Vec<R::Key> = keys.into_iter().collect();
        keys.sort_unstable();
        keys.dedup();
        let mut rows = HashMap::with_capacity(keys.len());
        for keys in keys.chunks(KEYS_AN_ASK) {
            let found = self.by_key::<R>(keys.to_vec()).await?;
            rows.extend(keys.iter().filter_map(|key| Some((key.clone(), found.get(key)?.clone()))));
        }
        Ok(rows)
    }

    /// An account's rows that meet `condition`: all of them, or newest first those that a page needs.
    pub async fn owned<R: Row>(
        &self,
        account: AccountId,
        condition: &'static str,
        paging: Option<Paging>,
    ) -> Result<Vec<R>, Error> {
        let (most, key) = (paging.map(Paging::rows_to_read), (account, paging.map_or(0, |paging| paging.before)));
        let sql = || self.statements(R::SCHEMA).owned(self.dialect, condition, most).into();
        let entry = |(account, before, rows): (AccountId, i64, Vec<R>)| ((account, before), rows);
        let found = self.gather((R::SCHEMA.table, condition, most.unwrap_or(0)), vec![key], sql, entry).await?;
        Ok(found.get(&key).cloned().unwrap_or_default())
    }

    async fn by_key<R: Row>(&self, keys: Vec<R::Key>) -> Result<Found<R::Key, R>, Error> {
        let sql = || self.statements(R::SCHEMA).load.clone();
        self.gather((R::SCHEMA.table, "", 1), keys, sql, |row: R| (row.key(), row)).await
    }

    /// `sql` takes the keys as a JSON array, and gives rows that `entry` files under their key.
    pub async fn gather<K, T, V>(
        &self,
        query: Query,
        keys: Vec<K>,
        sql: impl FnOnce() -> Arc<str>,
        entry: fn(T) -> (K, V),
    ) -> Result<Found<K, V>, Error>
    where
        K: Serialize + Ord + Hash + Send + Sync + 'static,
        T: DeserializeOwned + 'static,
        V: Send + Sync + 'static,
    {
        let loader = || {
            let (pool, sql) = (self.lookups.clone(), sql());
            move |keys: Vec<K>| {
                let (pool, sql) = (pool.clone(), sql.clone());
                async move {
                    let keys = serde_json::to_string(&keys)?;
                    Ok(json::<Vec<T>>(&pool, sql, &[Param::Str(&keys)]).await?.into_iter().map(entry).collect())
                }
            }
        };
        self.gathers.ask(query, keys, loader).await
    }
}
