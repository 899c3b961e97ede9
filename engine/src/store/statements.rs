//! A table's SQL, made from its schema. Each statement takes any number of rows or keys as one JSON array.

use std::sync::Arc;

use usher_domain::state::{Kind, Schema};

use super::Dialect;

pub(crate) struct Statements {
    pub load: Arc<str>,
    pub insert: String,
    pub upsert: String,
    pub delete: String,
    /// The primary key's columns, with commas between.
    pub key: String,
    table: &'static str,
    json_rows: String,
}

impl Statements {
    pub fn new(dialect: Dialect, &Schema { table, key_len, columns }: &Schema) -> Self {
        let (keys, others) = columns.split_at(key_len);
        let elements = dialect.elements();
        let key_value = |(index, &(name, kind))| (name, dialect.element((key_len > 1).then_some(index), kind));
        let wanted: Vec<(&str, String)> = keys.iter().enumerate().map(key_value).collect();
        let key = commas(keys.iter().map(|&(name, _)| name.into()));

        let qualified: Vec<String> = columns.iter().map(|(name, _)| format!("t.{name}")).collect();
        let json_rows =
            dialect.json_rows(qualified.iter().zip(columns).map(|(name, &(_, kind))| (name.as_str(), kind)));

        let names = commas(columns.iter().map(|&(name, _)| name.into()));
        let values = commas(columns.iter().enumerate().map(|(index, &(_, kind))| dialect.element(Some(index), kind)));
        // Without a WHERE, SQLite takes the ON of ON CONFLICT for a join's.
        let insert = format!("INSERT INTO {table} ({names}) SELECT {values} FROM {elements} WHERE true");
        let updates = commas(others.iter().map(|(name, _)| format!("{name} = excluded.{name}")));
        Self {
            load: format!("SELECT {json_rows} FROM {elements} {}", dialect.then_find((table, "t"), &wanted)).into(),
            upsert: format!("{insert} ON CONFLICT ({key}) DO UPDATE SET {updates}"),
            insert,
            delete: dialect.delete(table, &wanted),
            key,
            table,
            json_rows,
        }
    }

    pub fn select(&self, rest: &str) -> String {
        format!("SELECT {} FROM (SELECT t.* FROM {} t {rest}) t", self.json_rows, self.table)
    }

    /// Takes pairs of an account and an id, and gives each with that account's rows: the `most` newest below the id, or all.
    pub fn owned(&self, dialect: Dialect, condition: &str, most: Option<usize>) -> String {
        let (account, before) = (dialect.element(Some(0), Kind::Text), dialect.element(Some(1), Kind::Integer));
        let rows = self.select(&match most {
            // As a range and not an equality, so that only the index by account can give this order.
            Some(most) => format!(
                "WHERE {condition} AND account >= {account} AND (account, t.id) < ({account}, {before})
                 ORDER BY account DESC, t.id DESC LIMIT {most}"
            ),
            None => format!("WHERE {condition} AND account = {account}"),
        });
        let columns = [(&*account, Kind::Text), (&before, Kind::Integer), (&format!("({rows})"), Kind::Json)];
        format!("SELECT {} FROM {}", dialect.json_rows(columns), dialect.elements())
    }
}

fn commas(parts: impl Iterator<Item = String>) -> String {
    parts.collect::<Vec<_>>().join(", ")
}
