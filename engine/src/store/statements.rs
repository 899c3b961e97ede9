//! A table's SQL, made from its schema. Each statement takes any number of rows or keys as one JSON array.

use std::sync::Arc;

use usher_domain::state::Schema;

use super::Dialect;

pub(crate) struct Statements {
    pub load: Arc<str>,
    pub insert: Arc<str>,
    pub upsert: Arc<str>,
    pub delete: Arc<str>,
    /// The primary key's columns, with commas between.
    pub key: String,
    table: &'static str,
    json_rows: String,
}

impl Statements {
    pub fn new(dialect: Dialect, &Schema { table, key_len, columns }: &Schema) -> Self {
        let (keys, others) = columns.split_at(key_len);
        let elements = dialect.elements();
        let key_value = |index: usize| dialect.element((key_len > 1).then_some(index), keys[index].1);
        let key = commas(keys.iter().map(|&(name, _)| name.into()));

        let qualified: Vec<String> = columns.iter().map(|(name, _)| format!("t.{name}")).collect();
        let json_rows =
            dialect.json_rows(qualified.iter().zip(columns).map(|(name, &(_, kind))| (name.as_str(), kind)));
        let matches: Vec<String> =
            (0..key_len).map(|index| format!("{} = {}", qualified[index], key_value(index))).collect();
        let join = dialect.then_join(&format!("{table} t"), &matches.join(" AND "));

        let names = commas(columns.iter().map(|&(name, _)| name.into()));
        let values = commas(columns.iter().enumerate().map(|(index, &(_, kind))| dialect.element(Some(index), kind)));
        // Without a WHERE, SQLite takes the ON of ON CONFLICT for a join's.
        let insert = format!("INSERT INTO {table} ({names}) SELECT {values} FROM {elements} WHERE true");
        let updates = commas(others.iter().map(|(name, _)| format!("{name} = excluded.{name}")));
        let key_values = commas((0..key_len).map(key_value));
        Self {
            load: format!("SELECT {json_rows} FROM {elements} {join}").into(),
            upsert: format!("{insert} ON CONFLICT ({key}) DO UPDATE SET {updates}").into(),
            insert: insert.into(),
            delete: format!("DELETE FROM {table} WHERE ({key}) IN (SELECT {key_values} FROM {elements})").into(),
            key,
            table,
            json_rows,
        }
    }

    pub fn select(&self, rest: &str) -> String {
        format!("SELECT {} FROM (SELECT t.* FROM {} t {rest}) t", self.json_rows, self.table)
    }
}

fn commas(parts: impl Iterator<Item = String>) -> String {
    parts.collect::<Vec<_>>().join(", ")
}
