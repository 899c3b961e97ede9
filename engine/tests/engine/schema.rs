//! The migrations and the `row!` declarations describe the same tables.

use std::collections::BTreeSet;

use sqlx::AssertSqlSafe;
use usher_domain::state::{Kind, Tables};

use crate::site::*;

/// The store keeps these itself.
const NOT_ROWS: [&str; 2] = ["site", "changes"];

/// A table, a column, its type, and whether it is part of the primary key.
async fn stored(database: &Database) -> BTreeSet<(String, String, String, i64)> {
    let sql = match database.is_sqlite() {
        true => {
            "SELECT t.name, c.name, upper(c.type), min(c.pk, 1) FROM sqlite_schema t, pragma_table_info(t.name) c
             WHERE t.type = 'table' AND t.name NOT LIKE 'sqlite%'"
        }
        false => {
            "SELECT CAST(t.relname AS TEXT), CAST(c.attname AS TEXT), upper(format_type(c.atttypid, NULL)),
                (SELECT count(*) FROM pg_index i WHERE i.indrelid = t.oid AND i.indisprimary AND c.attnum = ANY (i.indkey))
             FROM pg_class t JOIN pg_attribute c ON c.attrelid = t.oid
             WHERE t.relkind = 'r' AND t.relnamespace = to_regnamespace(current_schema()) AND c.attnum > 0 AND NOT c.attisdropped"
        }
    };
    let columns: Vec<(String, String, String, i64)> =
        sqlx::query_as(AssertSqlSafe(sql)).fetch_all(&mut database.connect().await).await.unwrap();
    columns.into_iter().filter(|(table, ..)| !NOT_ROWS.contains(&table.as_str())).collect()
}

fn declared() -> BTreeSet<(String, String, String, i64)> {
    let mut columns = BTreeSet::new();
    for (table, _) in Tables::default().each() {
        let schema = table.schema();
        for (index, &(name, kind)) in schema.columns.iter().enumerate() {
            let sql_type = if matches!(kind, Kind::Integer | Kind::Flag) { "BIGINT" } else { "TEXT" };
            columns.insert((schema.table.into(), name.into(), sql_type.into(), (index < schema.key_len).into()));
        }
    }
    columns
}

on_both! {
    async fn each_table_has_the_columns_and_the_key_of_its_row(site) {
        let (stored, declared) = (stored(&site.database).await, declared());
        let differences: Vec<_> = stored.symmetric_difference(&declared).collect();
        assert!(differences.is_empty(), "{differences:?}");
    }

    async fn an_empty_database_of_the_first_release_gets_the_same_tables(site) {
        let old = if site.database.is_sqlite() { Database::sqlite() } else { Database::postgres().await };
        old.format_1().await;
        Site::on(old).await.run(async |old| assert_eq!(stored(&old.database).await, declared())).await;
    }
}
