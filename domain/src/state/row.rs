//! How a struct is a table's row.

use std::{hash::Hash, sync::Arc};

use serde::{Serialize, de::DeserializeOwned};

/// Columns are BIGINT or TEXT, which both databases treat alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Integer,
    Text,
    /// A BIGINT that is 0 or 1.
    Flag,
    /// A TEXT that holds a JSON array or object.
    Json,
}

pub trait Column {
    const KIND: Kind;
}

column!(Integer: i64, u32);
column!(Flag: bool);

impl<T: Column> Column for Option<T> {
    const KIND: Kind = T::KIND;
}

impl<T> Column for Arc<[T]> {
    const KIND: Kind = Kind::Json;
}

#[derive(Debug)]
pub struct Schema {
    pub table: &'static str,
    /// The first so many columns are the primary key.
    pub key_len: usize,
    pub columns: &'static [(&'static str, Kind)],
}

pub trait Row: Clone + PartialEq + Serialize + DeserializeOwned + Send + Sync + 'static {
    type Key: Clone + Ord + Hash + Serialize + DeserializeOwned + Send + Sync;

    const SCHEMA: &'static Schema;

    fn key(&self) -> Self::Key;
}
