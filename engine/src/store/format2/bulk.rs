//! Rewriting a table of any size, a bounded number of rows at a time.

use serde::Serialize;
use sqlx::{AnyConnection, AssertSqlSafe};
use usher_domain::state::Kind;

use crate::{
    Error,
    store::{Columns, Dialect},
};

pub(super) const STEP_ROWS: usize = 5_000;

/// Each of `rows` is an array of values for `columns`. The first finds the row, and the others are set.
pub(super) async fn update<T: Serialize>(
    connection: &mut AnyConnection,
    dialect: Dialect,
    table: &str,
    columns: Columns<'_>,
    rows: &[T],
) -> Result<(), Error> {
    let equal =
        |(index, (name, kind)): (usize, &(&str, Kind))| format!("{name} = {}", dialect.element(Some(index), *kind));
    let equals: Vec<String> = columns.iter().enumerate().map(equal).collect();
    let sql = format!(
        "UPDATE {table} SET {} FROM {} WHERE {table}.{}",
        equals[1..].join(", "),
        dialect.elements(),
        equals[0]
    );
    for step in rows.chunks(STEP_ROWS) {
        sqlx::query(AssertSqlSafe(sql.clone())).bind(serde_json::to_string(step)?).execute(&mut *connection).await?;
    }
    Ok(())
}
