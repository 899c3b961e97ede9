//! Indexes the stored accounts and employees for searching.

use sqlx::{AnyConnection, AssertSqlSafe};
use usher_domain::{Text, state::Kind};

use super::bulk::STEP_ROWS;
use crate::{
    Error,
    search::{SOURCES, Source},
    store::Dialect,
};

pub(super) async fn run(connection: &mut AnyConnection, dialect: Dialect) -> Result<(), Error> {
    for source in SOURCES {
        let mut after = String::new();
        while let Some(last) = index_after(connection, dialect, source, &after).await? {
            after = last;
        }
    }
    Ok(())
}

/// Indexes the next rows, and gives the key of the last.
async fn index_after(
    connection: &mut AnyConnection,
    dialect: Dialect,
    source: &Source,
    after: &str,
) -> Result<Option<String>, Error> {
    let Source { table, key, .. } = source;
    let next = format!("SELECT {} FROM {table} WHERE {key} > $1 ORDER BY {key} LIMIT {STEP_ROWS}", source.columns());
    let mut people: Vec<(String, String, Option<String>, Option<String>)> =
        sqlx::query_as(AssertSqlSafe(next)).bind(after).fetch_all(&mut *connection).await?;
    let (mut texts, mut term_rows) = (Vec::new(), Vec::new());
    for (owner, name, email, id) in &people {
        let in_scopes = source.scopes.iter().zip((source.terms)(name, email.as_deref(), id.as_deref()));
        for (scope, terms) in in_scopes.filter(|(_, terms)| !terms.is_empty()) {
            let (name, owner) = (Text::from(scope.name()), Text::from(&**owner));
            if scope.has_term_rows() {
                term_rows.extend(terms.iter().map(|term| [name.clone(), term.clone(), owner.clone()]));
            }
            texts.push([name, owner, terms.joined()]);
        }
    }
    // In order, since neighbours share the pages of an index.
    term_rows.sort_unstable();
    let values = [0, 1, 2].map(|index| dialect.element(Some(index), Kind::Text)).join(", ");
    for (into, rows) in
        [("search_texts (scope, owner, terms)", texts), ("search_terms (scope, term, owner)", term_rows)]
    {
        let insert = format!("INSERT INTO {into} SELECT {values} FROM {}", dialect.elements());
        sqlx::query(AssertSqlSafe(insert)).bind(serde_json::to_string(&rows)?).execute(&mut *connection).await?;
    }
    Ok(people.pop().map(|(owner, ..)| owner))
}
