//! The SQLite file: what happens to it under a running node, and restoring it.

use std::{
    fs,
    os::unix::fs::{MetadataExt, PermissionsExt},
    path::{Path, PathBuf},
};

use serde_json::json;
use usher_engine::{Error, backup, restore};

use crate::site::*;

impl Database {
    fn file(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }
}

#[tokio::test]
async fn nothing_is_acknowledged_once_the_file_is_removed_or_replaced() {
    type Mishap = fn(&Path) -> std::io::Result<()>;
    let mishaps: [(&str, Mishap); 5] = [
        ("removed", |folder| fs::remove_file(folder.join("usher.db"))),
        ("its log removed", |folder| fs::remove_file(folder.join("usher.db-wal"))),
        ("a backup moved over it", |folder| fs::rename(folder.join("backup.db"), folder.join("usher.db"))),
        ("a backup written over it", |folder| fs::copy(folder.join("backup.db"), folder.join("usher.db")).map(drop)),
        ("an older self written over it", |folder| {
            fs::copy(folder.join("older.db"), folder.join("usher.db")).map(drop)
        }),
    ];
    for (name, mishap) in mishaps {
        let site = Site::on(Database::sqlite()).await;
        let (person, database) = (site.person(0).await, &site.database);
        database.execute("PRAGMA wal_checkpoint(FULL)").await;
        fs::copy(database.file("usher.db"), database.file("older.db")).unwrap();
        site.skip(1);
        site.top_up(&person, form(json!({"amount": 1_000}))).await.unwrap();
        database.execute("PRAGMA wal_checkpoint(FULL)").await;
        backup(&database.url, &database.file("backup.db")).await.unwrap();
        fs::copy(database.file("backup.db"), database.file("spare.db")).unwrap();
        site.catch_up().await.unwrap();
        assert_eq!(site.readiness(), Ok(()));

        mishap(database.folder.path()).unwrap();
        let outcome = site.top_up(&person, form(json!({"amount": 1_000}))).await;
        assert_eq!(outcome.err().map(|refusal| refusal.code), Some(usher_domain::Code::Busy), "{name}");
        assert!(matches!(site.catch_up().await, Err(Error::FileLost)), "{name}");
        assert!(site.readiness().unwrap_err().contains("removed or replaced"), "{name}");
        site.close().await;

        restore(&database.url, &database.file("spare.db")).await.unwrap();
        Site::on(site.database).await.run(async |site| assert_eq!(site.won(&person).await, 1_000, "{name}")).await;
    }
}

#[tokio::test]
async fn a_restore_waits_for_the_node_to_stop_and_keeps_the_old_file_and_its_mode() {
    let site = Site::on(Database::sqlite()).await;
    let (person, database) = (site.person(PRICE).await, &site.database);
    let copy = database.file("월요일 100% #1?.db");
    backup(&database.url, &copy).await.unwrap();
    site.top_up(&person, form(json!({"amount": 1_000}))).await.unwrap();
    assert!(matches!(restore(&database.url, &copy).await, Err(Error::InUse)));
    site.top_up(&person, form(json!({"amount": 1_000}))).await.unwrap();
    site.close().await;

    fs::set_permissions(database.file("usher.db"), fs::Permissions::from_mode(0o640)).unwrap();
    let kept = restore(&database.url, &copy).await.unwrap().unwrap();
    assert_eq!(database.file("usher.db").metadata().unwrap().mode() & 0o777, 0o640);
    assert_eq!(database.number("SELECT balance FROM wallets").await, PRICE);

    // What was replaced serves as a backup in its turn.
    assert_ne!(restore(&database.url, &kept).await.unwrap(), Some(kept));
    Site::on(site.database).await.run(async |site| assert_eq!(site.won(&person).await, PRICE + 2_000)).await;
}

#[tokio::test]
async fn a_backup_that_cannot_be_used_is_refused_and_nothing_changes() {
    let site = Site::on(Database::sqlite()).await;
    let database = &site.database;
    site.people(200, PRICE).await;
    backup(&database.url, &database.file("sound.db")).await.unwrap();
    site.close().await;
    let (sound, live) = (fs::read(database.file("sound.db")).unwrap(), fs::read(database.file("usher.db")).unwrap());
    let (half, bad) = (sound.len() / 2, database.file("bad.db"));
    let holed = [&sound[..half], &[0; 8_192], &sound[half + 8_192..]].concat();
    for bytes in [&sound[..half], &holed, b"not a database, though long enough to have a header".as_slice(), &[]] {
        fs::write(&bad, bytes).unwrap();
        let refusal = restore(&database.url, &bad).await;
        assert!(matches!(refusal, Err(Error::Damaged(_))), "{refusal:?}");
    }
    let newer = Database::sqlite();
    fs::write(newer.file("usher.db"), &sound).unwrap();
    newer.execute("UPDATE site SET format = format + 1").await;
    assert!(matches!(restore(&database.url, &newer.file("usher.db")).await, Err(Error::NewerFormat { .. })));
    assert!(fs::read(database.file("usher.db")).unwrap() == live);
    assert_eq!(database.folder.path().read_dir().unwrap().count(), 3);

    // A damaged database, on the other hand, is what a restore is for.
    fs::write(database.file("usher.db"), [7; 10_000]).unwrap();
    restore(&database.url, &database.file("sound.db")).await.unwrap();
    assert_eq!(database.number("SELECT count(*) FROM accounts").await, 200);
}

#[tokio::test]
async fn the_first_format_is_backed_up_and_restored_as_it_is() {
    let (old, new) = (Database::sqlite(), Database::sqlite());
    old.format_1().await;
    backup(&old.url, &old.file("copy.db")).await.unwrap();
    assert_eq!(restore(&new.url, &old.file("copy.db")).await.unwrap(), None);
    for database in [&old, &new] {
        assert_eq!(database.number("SELECT format FROM site").await, 1);
    }
    Site::on(new).await.run(async |site| drop(site.person(PRICE).await)).await;
}
