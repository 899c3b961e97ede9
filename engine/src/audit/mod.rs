//! Checking the invariants from the database alone.

mod search;

use sqlx::{AnyConnection, AssertSqlSafe};
use usher_domain::queue::Draw;

use crate::{
    Error,
    store::{Dialect, Store},
};

const CHECKS: [&str; 2] = [include_str!("checks.sql"), include_str!("cards.sql")];
const CALL_ORDER: &str = "Someone was called out of the line's order";
const MISINDEXED: &str = "The search index has someone under other words than their own";
const SHOWN_A_CHECK: usize = 100;

/// Gives every violation in one snapshot, so it can run during a sale. `progress` hears of checks done and in all.
pub async fn audit(url: &str, progress: impl Fn(usize, usize)) -> Result<Vec<String>, Error> {
    let store = Store::open(url, false).await?;
    store.require_current_format().await?;
    let mut snapshot = store.snapshot().await?;
    let checks: Vec<(&str, &str)> = CHECKS
        .iter()
        .flat_map(|file| file.split("\n--- ").skip(1))
        .filter_map(|check| check.split_once('\n'))
        .collect();
    let tenders = tenders(store.dialect);
    let mut violations = Vec::new();
    for (done, (heading, query)) in checks.iter().enumerate() {
        progress(done, checks.len() + 1);
        let query =
            format!("{} LIMIT {SHOWN_A_CHECK}", query.trim().trim_end_matches(';').replace("TENDERS", &tenders));
        let found: Vec<String> = sqlx::query_scalar(AssertSqlSafe(query)).fetch_all(&mut *snapshot).await?;
        violations.extend(found.iter().map(|subject| format!("{heading}: {subject}")));
    }
    violations.extend(out_of_order(&mut snapshot).await?.iter().map(|subject| format!("{CALL_ORDER}: {subject}")));
    let misindexed = search::misindexed(&mut snapshot, SHOWN_A_CHECK).await?;
    violations.extend(misindexed.iter().map(|subject| format!("{MISINDEXED}: {subject}")));
    drop(snapshot);
    store.close().await;
    Ok(violations)
}

/// A table of every reservation's tenders.
fn tenders(dialect: Dialect) -> String {
    format!(
        "(SELECT r.id AS reservation, r.account, k.value ->> 'means' AS means, CAST(k.value ->> 'amount' AS BIGINT) AS amount,
            CAST(k.value ->> 'refunded' AS BIGINT) AS refunded, CAST(k.value ->> 'cardPayment' AS BIGINT) AS payment
         FROM reservations r CROSS JOIN {}) tenders",
        dialect.elements().replace("$1", "r.tenders")
    )
}

/// Tokens that were passed over while live, or called ahead of their turn. Turns may come from a draw, so SQL cannot say.
async fn out_of_order(snapshot: &mut AnyConnection) -> Result<Vec<String>, Error> {
    let lines = "SELECT s.concert, s.called_through, COALESCE(s.entrants, 0), c.seed FROM sales s JOIN concerts c ON c.id = s.concert
        WHERE EXISTS (SELECT 1 FROM tokens t WHERE t.concert = s.concert)";
    let lines: Vec<(i64, i64, i64, String)> = sqlx::query_as(lines).fetch_all(&mut *snapshot).await?;
    let mut found = Vec::new();
    for (concert, called_through, entrants, seed) in lines {
        let draw = Draw::new(&seed, entrants as u32);
        let tokens = "SELECT number, stage FROM tokens WHERE concert = $1 AND expires_at >
            (SELECT at FROM changes ORDER BY version DESC LIMIT 1)
            - COALESCE((SELECT outage_millis + step_millis FROM heartbeat), 0)
            AND (number <= $2 OR (stage = 'WAITING') = (number <= $3))";
        let tokens: Vec<(i64, String)> =
            sqlx::query_as(tokens).bind(concert).bind(entrants).bind(called_through).fetch_all(&mut *snapshot).await?;
        let wrong = tokens.iter().filter(|(number, stage)| {
            (stage == "WAITING") == (i64::from(draw.turn_of(*number as u32)) <= called_through)
        });
        found.extend(wrong.take(SHOWN_A_CHECK).map(|(number, _)| format!("concert {concert}, arrival {number}")));
    }
    Ok(found)
}
