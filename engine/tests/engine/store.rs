//! The database itself: formats, backups, the change log, and faults in the middle of a batch.

use futures_util::future::join_all;
use serde_json::json;
use usher_domain::{Code, PageQuery};
use usher_engine::{Engine, Error};

use crate::site::*;

on_both! {
    async fn a_newer_format_is_refused_untouched(site) {
        site.show(json!({})).await;
        site.database.execute("UPDATE site SET format = format + 1").await;
        assert!(matches!(Engine::open(site.config.clone()).await, Err(Error::NewerFormat { .. })));
        assert!(matches!(usher_engine::audit(&site.database.url, |_, _| {}).await, Err(Error::NewerFormat { .. })));
        assert_eq!(site.database.number("SELECT max(version) FROM changes").await, 1);
        site.database.execute("UPDATE site SET format = format - 1").await;
    }

    async fn the_demo_refuses_a_real_database(site) {
        site.config.site.demo = true;
        assert!(matches!(Engine::open(site.config.clone()).await, Err(Error::RealDatabase)));
    }

    async fn a_node_left_behind_by_the_log_reloads(site) {
        let (behind, show) = (site.node().await, site.show(json!({"queue": {"activeLimit": 1}})).await);
        let mut people = Vec::new();
        for _ in 0..4 {
            people.extend(site.crowd(&show, 1, 0).await);
            site.skip(70);
        }
        assert!(site.database.number("SELECT min(version) FROM changes").await > 0);
        let newcomer = behind.join(&site.person(0).await, show.id).await.unwrap().value;
        assert_eq!(newcomer.arrival_number, 5);
        assert_eq!(behind.poll(people[3].queue_token.unwrap()).await.unwrap().arrival_number, 4);
        behind.close().await;
    }

    async fn a_command_that_the_database_refuses_fails_alone(site) {
        let people = site.people(20, 0).await;
        site.database.execute("CREATE UNIQUE INDEX one_big_charge ON entries (amount) WHERE amount = 9999").await;
        site.top_up(&people[0], form(json!({"amount": 9_999}))).await.unwrap();
        let amount = |index| form(json!({"amount": if index == 13 { 9_999 } else { 1_000 }}));
        let outcomes = join_all(people.iter().enumerate().map(|(index, person)| site.top_up(person, amount(index)))).await;
        let failed: Vec<_> = outcomes.iter().enumerate().filter_map(|(index, outcome)| Some((index, outcome.as_ref().err()?.code))).collect();
        assert_eq!(failed, [(13, Code::Unexpected)]);
    }

    async fn a_statement_that_can_never_succeed_is_not_called_busy(site) {
        let person = site.person(0).await;
        site.database.execute("ALTER TABLE entries RENAME TO mislaid").await;
        refused!(site.top_up(&person, form(json!({"amount": 1_000}))).await, Unexpected);
        site.database.execute("ALTER TABLE mislaid RENAME TO entries").await;
        site.top_up(&person, form(json!({"amount": 1_000}))).await.unwrap();
    }

    async fn any_text_comes_back_as_it_went_in(site) {
        let names = ["[1, 2]", "{\"a\": null}", "null", "007", "1e5", "true", "'); DROP TABLE lectures; --", "a\\u0000\"\n🎫"];
        for name in names {
            let lecture = site.talk(1, json!({"name": name})).await;
            site.apply_for(&site.boss, lecture, name.replace('\n', "").into()).await.unwrap();
            refused!(site.apply_for(&site.boss, lecture, name.replace('\n', "").into()).await, AlreadyApplied);
        }
        site.restart().await;
        let stored = site.lectures(&site.boss, PageQuery::default()).unwrap().contents;
        assert_eq!(stored.iter().rev().map(|lecture| &*lecture.name).collect::<Vec<_>>(), names);
    }

    async fn a_restart_reads_tables_longer_than_one_query(site) {
        let sections = vec![json!({"name": "Stand", "rows": 40, "seatsPerRow": 50, "price": 1}); 11];
        let show = site.show(json!({"dates": [{"startsAt": at(DAY), "venue": "Stadium", "sections": sections}]})).await;
        site.block_seats(&site.boss, show.dates[0], form(json!({"seatNumbers": (1..=21_000).collect::<Vec<_>>()}))).await.unwrap();
        site.restart().await;
        assert_eq!(site.live(&site.boss, show.id).await.unwrap().seats_left, 1_000);
    }
}

#[tokio::test]
async fn a_backup_is_whole_and_never_overwrites() {
    let site = Site::on(Database::sqlite()).await;
    let (person, copy) = (site.person(PRICE).await, Database::sqlite());
    let file = copy.folder.path().join("usher.db");
    usher_engine::backup(&site.database.url, &file).await.unwrap();
    assert!(matches!(usher_engine::backup(&site.database.url, &file).await, Err(Error::File { .. })));
    site.close().await;
    Site::on(copy).await.run(async |restored| assert_eq!(restored.won(&person).await, PRICE)).await;
}

#[tokio::test]
async fn an_audit_makes_no_database_where_there_is_none() {
    let database = Database::sqlite();
    assert!(matches!(usher_engine::audit(&database.url, |_, _| {}).await, Err(Error::File { .. })));
    assert_eq!(database.folder.path().read_dir().unwrap().count(), 0);
}

#[tokio::test]
async fn a_postgres_database_that_cannot_be_used_names_the_cure() {
    let (database, name) = (Database::postgres().await, format!("latin_{}", rand::random::<u32>()));
    database.execute(&format!("CREATE DATABASE {name} TEMPLATE template0 ENCODING 'LATIN1' LOCALE 'C'")).await;
    database.execute("CREATE TABLE accounts (id int)").await;
    for (more, cure) in [
        (format!("&dbname={name}"), "--encoding UTF8"),
        ("&dbname=missing".into(), "createdb --owner"),
        ("&user=missing".into(), "check the user"),
        ("&port=many".into(), "postgres://USER"),
        (String::new(), "an empty database"),
    ] {
        let config = usher_engine::Config { database: format!("{}{more}", database.url), ..Default::default() };
        let error = Engine::open(config).await.err().unwrap();
        assert!(format!("{error} {:?}", error.cure()).contains(cure), "{more}: {error}");
    }
}
