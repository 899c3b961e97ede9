//! Gives stored e-mail addresses their one spelling.

use sqlx::{AnyConnection, AssertSqlSafe};
use usher_domain::{Text, account::Handle, input};

use crate::Error;

const ROWS_A_STEP: i64 = 10_000;

struct Misspelt {
    key: String,
    spelling: String,
    address: Text,
}

pub async fn run(connection: &mut AnyConnection) -> Result<(), Error> {
    for Misspelt { key, address, .. } in misspelt(connection, "employees", "trainee").await? {
        let update = sqlx::query("UPDATE employees SET email = $1 WHERE trainee = $2");
        update.bind(&*address).bind(key).execute(&mut *connection).await?;
    }
    // Ids sort by age, so an address that no account has in its right spelling goes to the oldest.
    for Misspelt { key, spelling, address } in misspelt(connection, "accounts", "id").await? {
        if claim(connection, &Handle::of_email(&address), &key).await? {
            let delete = sqlx::query("DELETE FROM handles WHERE name = $1");
            delete.bind(&*Handle::of_email(&spelling)).execute(&mut *connection).await?;
            let update = sqlx::query("UPDATE accounts SET email = $1 WHERE id = $2");
            update.bind(&*address).bind(key).execute(&mut *connection).await?;
            continue;
        }
        tracing::warn!(account = key, "this account shares its e-mail address with another; both can sign in");
        for sharer in Handle::of_sharers(&address) {
            if claim(connection, &sharer, &key).await? {
                break;
            }
        }
    }
    Ok(())
}

/// False if the handle is another account's.
async fn claim(connection: &mut AnyConnection, handle: &str, account: &str) -> Result<bool, Error> {
    let insert = sqlx::query("INSERT INTO handles (name, account) VALUES ($1, $2) ON CONFLICT DO NOTHING");
    Ok(insert.bind(handle).bind(account).execute(connection).await?.rows_affected() == 1)
}

/// In order of `key`.
async fn misspelt(connection: &mut AnyConnection, table: &str, key: &str) -> Result<Vec<Misspelt>, Error> {
    let sql =
        format!("SELECT {key}, email FROM {table} WHERE {key} > $1 AND email IS NOT NULL ORDER BY {key} LIMIT $2");
    let mut found = Vec::new();
    let mut after = String::new();
    loop {
        let step = sqlx::query_as(AssertSqlSafe(sql.as_str())).bind(after).bind(ROWS_A_STEP);
        let rows: Vec<(String, String)> = step.fetch_all(&mut *connection).await?;
        let Some((last, _)) = rows.last() else { return Ok(found) };
        after = last.clone();
        found.extend(rows.into_iter().filter_map(|(key, spelling)| {
            let address = input::email(&spelling).ok().filter(|address| **address != *spelling)?;
            Some(Misspelt { key, spelling, address })
        }));
    }
}
