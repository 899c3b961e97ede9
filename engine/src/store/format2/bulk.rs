//! Reading and rewriting a table of any size, a bounded number of rows at a time.

use serde::{Serialize, de::DeserializeOwned};
use sqlx::{AnyConnection, AssertSqlSafe};
use usher_domain::state::Kind;

use crate::{
    Error,
    store::{self, Dialect, Param},
};

pub(super) const STEP_ROWS: usize = 5_000;

/// Names or expressions, each with its kind.
pub(super) type Columns<'a> = &'a [(&'a str, Kind)];

/// The rows of `SELECT columns {rest}`.
pub(super) async fn select<T: DeserializeOwned>(
    connection: &mut AnyConnection,
    dialect: Dialect,
    columns: Columns<'_>,
    rest: &str,
    params: &[Param<'_>],
) -> Result<Vec<T>, Error> {
    let aliases: Vec<String> = (0..columns.len()).map(|index| format!("c{index}")).collect();
    let inner: Vec<String> =
        columns.iter().zip(&aliases).map(|((name, _), alias)| format!("{name} AS {alias}")).collect();
    let outer = dialect.json_rows(aliases.iter().zip(columns).map(|(alias, &(_, kind))| (alias.as_str(), kind)));
    let sql = format!("SELECT {outer} FROM (SELECT {} {rest}) found", inner.join(", "));
    store::json(connection, sql.into(), params).await
}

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
