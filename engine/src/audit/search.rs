//! Whether everyone is indexed under their own name. SQL cannot spell the terms.

use futures_util::TryStreamExt;
use sqlx::{AnyConnection, AssertSqlSafe};
use usher_domain::search::{Scope, Terms};

use crate::{Error, search::SOURCES};

/// Up to `most` people whose indexed terms are not those of their row.
pub(super) async fn misindexed(snapshot: &mut AnyConnection, most: usize) -> Result<Vec<String>, Error> {
    let mut found = Vec::new();
    for source in SOURCES {
        let stored = |scope: &Scope| {
            let (scope, key) = (scope.name(), source.key);
            format!("COALESCE((SELECT terms FROM search_texts WHERE scope = '{scope}' AND owner = t.{key}), '')")
        };
        let stored = source.scopes.iter().map(stored).collect::<Vec<_>>().join(" || '  ' || ");
        let query = format!("SELECT {}, {stored} FROM {} t", source.columns(), source.table);
        let mut rows =
            sqlx::query_as::<_, (String, String, Option<String>, Option<String>, String)>(AssertSqlSafe(query))
                .fetch(&mut *snapshot);
        while let Some((owner, name, email, id, stored)) = rows.try_next().await? {
            let terms = (source.terms)(&name, email.as_deref(), id.as_deref());
            if found.len() < most && terms.iter().map(Terms::joined).collect::<Vec<_>>().join("  ") != stored {
                found.push(format!("{owner} in {}", source.table));
            }
        }
    }
    Ok(found)
}
