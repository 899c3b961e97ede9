//! What happens to one node: kills, a stop, a backup, a full disk.

use std::{fs, io::Write, time::Duration};

use rand::{RngExt, SeedableRng, rngs::StdRng};
use serde_json::json;
use usher_bench::{API_KEY, Connection, Postgres, Request};

use crate::{SQLITE, eventually, node, shop::Shop, started};

/// `USHER_KILLS` sets the number of rounds.
async fn kills_lose_and_repeat_nothing(database: &str) {
    let rounds: u32 = std::env::var("USHER_KILLS").map_or(4, |rounds| rounds.parse().unwrap());
    let (mut server, mut rng) = (started(database).await, StdRng::seed_from_u64(9));
    let shop = Shop::open(&[server.port]).await;
    let killing = async {
        for _ in 0..rounds {
            shop.sells(rng.random_range(1..20)).await;
            tokio::time::sleep(Duration::from_millis(rng.random_range(0..20))).await;
            server.start().await.unwrap();
        }
    };
    let receipts = shop.sell_through(killing).await;
    server.start().await.unwrap();
    shop.reconcile(&server, &receipts).await;
}

#[tokio::test]
async fn kills_lose_and_repeat_nothing_on_sqlite() {
    kills_lose_and_repeat_nothing(SQLITE).await;
}

#[tokio::test]
async fn kills_lose_and_repeat_nothing_on_postgres() {
    kills_lose_and_repeat_nothing(&Postgres::start().unwrap().url).await;
}

#[tokio::test]
async fn sigterm_answers_the_write_that_is_under_way_and_then_exits() {
    let mut postgres = Postgres::start().unwrap();
    let mut server = started(&postgres.url).await;
    let slow =
        "CREATE FUNCTION linger() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN PERFORM pg_sleep(2); RETURN NULL; END';
        CREATE TRIGGER linger BEFORE INSERT ON wallets EXECUTE FUNCTION linger()";
    postgres.query(slow).unwrap();
    let mut connection = Connection::open(server.port).await.unwrap();
    let request =
        Request::api("POST", "/admin/accounts").bearer(API_KEY).json(json!({"accounts": [{"externalId": "a"}]}));
    let stopping = async {
        let lingering = "SELECT count(*) FROM pg_stat_activity WHERE wait_event = 'PgSleep'";
        eventually("the write to begin", async || postgres.query(lingering).unwrap() == "1").await;
        server.signal("TERM").unwrap();
    };
    assert_eq!(tokio::join!(connection.send(&request), stopping).0.unwrap().status, 201);
    eventually("the exit", async || server.exit_status().unwrap().is_some()).await;
    assert!(server.exit_status().unwrap().unwrap().success());
}

#[tokio::test]
async fn a_backup_taken_during_a_sale_passes_the_audit_and_serves() {
    let (server, mut restored) = (started(SQLITE).await, node(SQLITE));
    let (shop, mut sold_before) = (Shop::open(&[server.port]).await, 0);
    let copy = restored.folder.path().join("usher.db");
    let backing_up = async {
        sold_before = shop.sold.get() as u64;
        server.run(&["backup", copy.to_str().unwrap()]).await.unwrap();
        server.run(&["audit"]).await.unwrap();
    };
    shop.reconcile(&server, &shop.sell_through(backing_up).await).await;

    restored.run(&["audit"]).await.unwrap();
    restored.start().await.unwrap();
    let live =
        restored.api().organise("GET", &format!("/admin/concerts/{}/live", shop.show.id), json!(null)).await.unwrap();
    assert!(live["sold"].as_u64().unwrap() >= sold_before, "{live}");
}

#[tokio::test]
async fn a_full_disk_is_busy_until_there_is_room() {
    // A small file system that only this node sees, reached from outside through its working folder.
    let mut server = node(SQLITE);
    let on_a_small_disk = "mkdir disk && mount -t tmpfs -o size=64m tmpfs disk && cd disk && exec \"$0\" \"$@\"";
    server.wrapper = ["unshare", "--map-root-user", "--mount", "sh", "-c", on_a_small_disk].map(String::from).into();
    server.start().await.unwrap();
    let (shop, disk) = (Shop::open(&[server.port]).await, format!("/proc/{}/cwd", server.id().unwrap()));
    let filling = async {
        let full = fs::File::create(format!("{disk}/ballast")).unwrap().write_all(&vec![0; 64 << 20]).unwrap_err();
        assert_eq!(full.kind(), std::io::ErrorKind::StorageFull);
        eventually("BUSY", async || shop.busy.get() > 0).await;
        server.api().call(Request::api("GET", "/concerts")).await.unwrap();
        fs::remove_file(format!("{disk}/ballast")).unwrap();
    };
    let receipts = shop.sell_through(filling).await;

    server.signal("STOP").unwrap();
    for file in ["usher.db", "usher.db-wal"] {
        fs::copy(format!("{disk}/{file}"), server.folder.path().join(file)).unwrap();
    }
    server.wrapper.clear();
    server.start().await.unwrap();
    shop.reconcile(&server, &receipts).await;
}
