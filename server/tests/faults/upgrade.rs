//! A node is killed at the very end of upgrading a database of format 1, with all of the work done and none committed.

use sqlx::{AnyConnection, AssertSqlSafe, Connection, Executor};
use usher_bench::{Postgres, Server};

use crate::{SQLITE, eventually, node};

/// Of the columns and tables that the migration drops or rewrites.
const OLD_FACTS: [&str; 5] = [
    "SELECT format FROM site",
    "SELECT count(subject) FROM deeds",
    "SELECT count(*) FROM letters",
    "SELECT count(seats) FROM reservations",
    "SELECT count(*) FROM entries",
];

async fn connect(url: &str) -> AnyConnection {
    sqlx::any::install_default_drivers();
    AnyConnection::connect(url).await.unwrap()
}

async fn load(database: &mut AnyConnection, name: &str) {
    let dump = format!("{}/../engine/tests/formats/1/{name}.sql", env!("CARGO_MANIFEST_DIR"));
    database.execute(AssertSqlSafe(std::fs::read_to_string(dump).unwrap())).await.unwrap();
}

async fn old_facts(database: &mut AnyConnection) -> Vec<i64> {
    let mut facts = Vec::new();
    for sql in OLD_FACTS {
        facts.push(sqlx::query_scalar(sql).fetch_one(&mut *database).await.unwrap());
    }
    facts
}

async fn kill_once(server: &mut Server, is_at_the_end: impl AsyncFnMut() -> bool) {
    tokio::select! {
        started = server.start() => panic!("the migration was not held up: {started:?}"),
        () = eventually("the migration's last step", is_at_the_end) => {}
    }
    server.kill();
}

async fn upgrades_after_all(mut server: Server) {
    server.start().await.unwrap();
    server.run(&["audit"]).await.unwrap();
}

#[tokio::test]
async fn sqlite_is_as_before_and_upgrades_at_the_next_start() {
    let mut server = node(SQLITE);
    let file = server.folder.path().join("usher.db");
    let url = format!("sqlite://{}?mode=rwc", file.display());
    let mut database = connect(&url).await;
    load(&mut database, "sqlite").await;
    let before = old_facts(&mut database).await;
    // The last step then writes without end, which also pushes the migration's own pages out into the log.
    let endless = "CREATE TABLE padding (bytes);
        CREATE VIEW endless AS WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT i FROM n;
        CREATE TRIGGER stall AFTER DELETE ON site BEGIN
            INSERT INTO padding SELECT zeroblob(1000000) FROM endless LIMIT 100;
            SELECT count(*) FROM endless;
        END";
    database.execute(endless).await.unwrap();
    database.close().await.unwrap();

    let log = file.with_extension("db-wal");
    kill_once(&mut server, async || log.metadata().is_ok_and(|log| log.len() > 10_000_000)).await;

    let mut database = connect(&url).await;
    assert_eq!(old_facts(&mut database).await, before);
    database.execute("DROP TRIGGER stall; DROP VIEW endless; DROP TABLE padding").await.unwrap();
    database.close().await.unwrap();
    upgrades_after_all(server).await;
}

#[tokio::test]
async fn postgres_is_as_before_and_upgrades_at_the_next_start() {
    let postgres = Postgres::start().unwrap();
    let (mut server, mut database) = (node(&postgres.url), connect(&postgres.url).await);
    load(&mut database, "postgres").await;
    let before = old_facts(&mut database).await;

    database.execute("BEGIN; LOCK site IN SHARE MODE").await.unwrap();
    let waiting = "SELECT count(*) FROM pg_locks WHERE NOT granted";
    kill_once(&mut server, async || sqlx::query_scalar::<_, i64>(waiting).fetch_one(&mut database).await.unwrap() > 0)
        .await;
    database.execute("COMMIT").await.unwrap();

    assert_eq!(old_facts(&mut database).await, before);
    upgrades_after_all(server).await;
}
