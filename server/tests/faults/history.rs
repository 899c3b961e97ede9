//! The database is no longer the one that a node has been following.

use std::{fs, os::unix::fs::MetadataExt};

use serde_json::json;
use usher_bench::{Api, Person, Postgres, Show};

use crate::{SQLITE, eventually, logged, readiness, started};

/// Each of these buyers buys the seat with their number.
async fn buy(api: Api, show: Show, people: &[Person], seats: std::ops::Range<usize>) {
    for seat in seats {
        let person = &people[seat];
        let token = api.call(person.join(show)).await.unwrap()["token"].as_str().unwrap().to_owned();
        let hold = api.call(person.hold(&token, show, seat)).await.unwrap();
        api.call(person.pay(&token, &hold["reservationId"].to_string())).await.unwrap();
    }
}

#[tokio::test]
async fn a_node_that_slept_through_a_failover_reloads_before_it_decides() {
    let mut postgres = Postgres::start().unwrap();
    let (awake, asleep) = (started(&postgres.url).await, started(&postgres.url).await);
    let show = awake.api().show(50, json!({})).await.unwrap();
    let people = awake.api().people(0..30, Some(Api::PRICE)).await.unwrap();
    postgres.shell("pg_basebackup --checkpoint fast --no-sync --pgdata $PGHOST/copy").unwrap();
    buy(asleep.api(), show, &people, 21..23).await;
    let live = format!("/admin/concerts/{}/live", show.id);
    let sold = async |api: Api| api.organise("GET", &live, json!(null)).await.unwrap()["sold"].clone();
    eventually("both nodes to know of them", async || sold(awake.api()).await == 2).await;

    asleep.signal("STOP").unwrap();
    postgres.control("stop --mode immediate").unwrap();
    let swap =
        "cd $PGHOST && cp data/postmaster.opts copy && chown -R --reference data copy && rm -r data && mv copy data";
    postgres.shell(swap).unwrap();
    postgres.control("restart 2>/dev/null").unwrap();
    eventually("the lost purchases to go", async || sold(awake.api()).await == 0).await;
    buy(awake.api(), show, &people, 1..11).await;
    asleep.signal("CONT").unwrap();

    let (api, late) = (asleep.api(), &people[11]);
    let token = api.call(late.join(show)).await.unwrap()["token"].as_str().unwrap().to_owned();
    assert!(api.call(late.hold(&token, show, 1)).await.unwrap_err().to_string().contains("SEAT_TAKEN"));
    buy(api, show, &people, 21..22).await;
    assert_eq!(sold(api).await, 11);
    logged(&asleep, "lacks changes").await;
    asleep.run(&["audit"]).await.unwrap();
}

#[tokio::test]
async fn with_its_file_removed_a_node_acknowledges_nothing_until_it_is_restored() {
    let mut server = started(SQLITE).await;
    let (api, folder) = (server.api(), server.folder.clone());
    let show = api.show(50, json!({})).await.unwrap();
    let people = api.people(0..3, Some(Api::PRICE)).await.unwrap();
    buy(api, show, &people, 1..2).await;
    server.run(&["backup", "copy.db"]).await.unwrap();
    let refusal = server.run(&["restore", "copy.db"]).await.unwrap_err().to_string();
    assert!(refusal.contains("stop the node"), "{refusal}");

    for file in ["usher.db", "usher.db-wal", "usher.db-shm"] {
        fs::remove_file(folder.path().join(file)).unwrap();
    }
    assert!(api.call(people[2].join(show)).await.unwrap_err().to_string().contains("BUSY"));
    eventually("the node to say why", async || readiness(&server).await.contains("removed or replaced")).await;
    logged(&server, "removed or replaced").await;

    // Nor does it take up a file that comes in the place of its own, or harm that as it stops.
    server.run(&["restore", "copy.db"]).await.unwrap();
    assert!(api.call(people[2].join(show)).await.unwrap_err().to_string().contains("BUSY"));
    server.signal("TERM").unwrap();
    eventually("the exit", async || server.exit_status().unwrap().is_some()).await;
    server.start().await.unwrap();
    buy(api, show, &people, 2..3).await;
    assert_eq!(api.rows(&people[1].0, "/reservations").await.unwrap().len(), 1);
    server.run(&["audit"]).await.unwrap();
}

/// Only root can give a file away, so for anyone else the owner is simply theirs throughout.
#[tokio::test]
async fn a_restored_file_has_the_owner_of_the_old_one_or_of_its_folder() {
    let mut server = started(SQLITE).await;
    server.run(&["backup", "copy.db"]).await.unwrap();
    server.kill();
    let (folder, file) = (server.folder.path(), server.folder.path().join("usher.db"));
    let own = folder.metadata().unwrap().uid();
    let [of_file, of_folder] = if own == 0 { [61_001, 61_002] } else { [own; 2] };
    std::os::unix::fs::chown(&file, Some(of_file), None).unwrap();
    std::os::unix::fs::chown(folder, Some(of_folder), None).unwrap();
    for owner in [of_file, of_folder] {
        server.run(&["restore", "copy.db"]).await.unwrap();
        assert_eq!(file.metadata().unwrap().uid(), owner);
        fs::remove_file(&file).unwrap();
    }
}
