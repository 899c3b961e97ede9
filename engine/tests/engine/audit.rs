//! The audit catches each kind of damage.

use serde_json::json;

use crate::site::*;

/// What is done to a sound database, how it is undone, and part of what the audit must say.
const DAMAGE: &[(&str, &str, &str)] = &[
    (
        "DROP INDEX tickets_by_seat; UPDATE tickets SET seat = 1 WHERE seat = 2",
        "UPDATE tickets SET seat = 2 WHERE id = 2",
        "two live tickets",
    ),
    (
        "UPDATE seats SET state = 'BLOCKED' WHERE number = 1",
        "UPDATE seats SET state = 'SOLD' WHERE number = 1",
        "not sold to its reservation",
    ),
    (
        "INSERT INTO seats (date, number, state) VALUES (1, 40, 'SOLD')",
        "DELETE FROM seats WHERE number = 40",
        "no live ticket",
    ),
    (
        "INSERT INTO seats (date, number, state) VALUES (1, 40, 'HELD')",
        "DELETE FROM seats WHERE number = 40",
        "has no hold",
    ),
    (
        "UPDATE seats SET reservation = 99 WHERE number = 9",
        "UPDATE seats SET reservation = 2 WHERE number = 9",
        "does not have all its seats",
    ),
    (
        "UPDATE reservations SET payment = -payment",
        "UPDATE reservations SET payment = -payment",
        "ticket has no payment",
    ),
    (
        "UPDATE reservations SET payment = -payment",
        "UPDATE reservations SET payment = -payment",
        "exactly one reservation",
    ),
    (
        "UPDATE tickets SET reservation = 99 WHERE id = 2",
        "UPDATE tickets SET reservation = 1",
        "does not have its tickets",
    ),
    ("UPDATE tickets SET refund = -refund", "UPDATE tickets SET refund = -refund", "exactly one ticket"),
    ("UPDATE tickets SET price = price - 1", "UPDATE tickets SET price = price + 1", "more than its ticket cost"),
    ("UPDATE wallets SET balance = balance + 1", "UPDATE wallets SET balance = balance - 1", "sum of its ledger"),
    (
        "UPDATE entries SET balance_after = balance_after + 1",
        "UPDATE entries SET balance_after = balance_after - 1",
        "does not follow",
    ),
    (
        "UPDATE entries SET source = 'PAID_BY_HAND' WHERE id = 1",
        "UPDATE entries SET source = 'CREDIT' WHERE id = 1",
        "wrong way",
    ),
    ("UPDATE accounts SET erased_at = 1", "UPDATE accounts SET erased_at = NULL", "still has personal data"),
    ("UPDATE sales SET revenue = revenue + 1", "UPDATE sales SET revenue = revenue - 1", "revenue"),
    (
        "UPDATE tokens SET stage = 'ACTIVE' WHERE number = 3",
        "UPDATE tokens SET stage = 'WAITING' WHERE number = 3",
        "More are active",
    ),
    (
        "UPDATE tokens SET stage = 'ASIDE' WHERE number = 4",
        "UPDATE tokens SET stage = 'WAITING' WHERE number = 4",
        "out of the line's order",
    ),
    ("UPDATE sales SET called_through = 4", "UPDATE sales SET called_through = 2", "out of the line's order"),
    (
        "INSERT INTO tokens SELECT concert, 9, secret, account, stage, created_at, expires_at, seen_at, hold, held_until FROM tokens WHERE number = 4",
        "DELETE FROM tokens WHERE number = 9",
        "in one line twice",
    ),
    ("INSERT INTO applications VALUES (1, 'b', 9, 0)", "DELETE FROM applications WHERE id = 9", "over capacity"),
    ("INSERT INTO waiters VALUES (1, 'a', 9)", "DELETE FROM waiters", "an employee twice"),
    ("UPDATE accounts SET trainee = 'a'", "UPDATE accounts SET trainee = NULL", "the roster does not give it"),
];

on_both! {
    async fn each_kind_of_damage_is_named(site) {
        let show = site.show(json!({"queue": {"activeLimit": 1}})).await;
        let [owner, holder, ..] = site.buyers::<4>(&show, 3 * PRICE).await;
        let receipt = site.buy(&owner, show.dates[0], &[1, 2, 3]).await;
        site.refund(&owner, receipt.tickets[2].ticket_id, None).await.unwrap();
        site.take(&holder, show.dates[0], &[9]).await.unwrap();
        site.apply_for(&site.boss, site.talk(1, json!({})).await, "a".into()).await.unwrap();

        for (damage, repair, expected) in DAMAGE {
            assert_eq!(site.database.violations().await, [""; 0], "before {damage}");
            site.database.execute(damage).await;
            let found = site.database.violations().await;
            assert!(found.iter().any(|violation| violation.contains(expected)), "{damage}: {found:?}");
            site.database.execute(repair).await;
        }
    }
}
