//! A clock that goes wrong under running nodes, and a long stop. Only these processes see the false time.

use std::{fs, os::unix::fs::PermissionsExt, process::Command, time::SystemTime};

use chrono::{DateTime, TimeDelta, Utc};
use serde_json::{Value, json};
use tempfile::TempDir;
use usher_bench::{Api, Person, Postgres, Request, Server, Show};

use crate::{SQLITE, logged, node, started};

/// Sets the time of day for the programs that were started with its variables, and leaves their timers alone.
pub struct FalseClock(TempDir);

impl FalseClock {
    pub fn new(offset: &str) -> Self {
        let clock = Self(tempfile::tempdir().unwrap());
        // PostgreSQL may run as another user.
        fs::set_permissions(clock.0.path(), fs::Permissions::from_mode(0o755)).unwrap();
        clock.set(offset);
        clock
    }

    pub fn variables(&self) -> Vec<String> {
        let library = Command::new("faketime").args(["-m", "-f", "+0", "printenv", "LD_PRELOAD"]).output().unwrap();
        vec![
            format!("LD_PRELOAD={}", String::from_utf8(library.stdout).unwrap().trim()),
            format!("FAKETIME_TIMESTAMP_FILE={}/offset", self.0.path().display()),
            "FAKETIME_NO_CACHE=1".into(),
            "FAKETIME_DONT_FAKE_MONOTONIC=1".into(),
        ]
    }

    fn set(&self, offset: &str) {
        fs::write(self.0.path().join("next"), offset).unwrap();
        fs::rename(self.0.path().join("next"), self.0.path().join("offset")).unwrap();
    }
}

/// One buyer inside and two waiting, and a fourth in the line of a sale that opens in five hours.
struct Sale {
    later: Show,
    people: Vec<Person>,
    tokens: Vec<String>,
}

impl Sale {
    async fn open(api: Api) -> Self {
        let now = api.show(50, json!({"queue": {"activeLimit": 1, "idleSeconds": 240}})).await.unwrap();
        let later = api.show(50, json!({"saleOpensAt": real_time() + TimeDelta::hours(5)})).await.unwrap();
        let (people, mut tokens) = (api.people(0..5, None).await.unwrap(), Vec::new());
        for (person, show) in people.iter().zip([now, now, now, later]) {
            tokens.push(api.call(person.join(show)).await.unwrap()["token"].as_str().unwrap().to_owned());
        }
        Self { later, people, tokens }
    }

    async fn positions(&self, api: Api) -> Vec<Value> {
        let mut positions = Vec::new();
        for token in &self.tokens {
            let standing = api.call(Request::api("GET", "/queue").header("Queue-Token", token)).await.unwrap();
            positions.push(standing["position"].clone());
        }
        positions
    }

    /// How far the time at which this node writes is ahead of the real one.
    async fn minutes_ahead(&self, api: Api) -> i64 {
        let joined = api.call(self.people[4].join(self.later)).await.unwrap();
        api.call(self.people[4].admitted(joined["token"].as_str().unwrap(), "DELETE", "/queue")).await.unwrap();
        let written: DateTime<Utc> = joined["createdAt"].as_str().unwrap().parse().unwrap();
        ((written - real_time()).as_seconds_f64() / 60.0).round() as i64
    }
}

fn real_time() -> DateTime<Utc> {
    SystemTime::now().into()
}

async fn started_by(clock: &FalseClock) -> Server {
    let mut server = node(SQLITE);
    server.wrapper = clock.variables();
    server.start().await.unwrap();
    server
}

#[tokio::test]
async fn a_clock_that_is_nine_hours_fast_for_a_moment_changes_nothing() {
    let clock = FalseClock::new("+0");
    let mut server = started_by(&clock).await;
    let (sale, api) = (Sale::open(server.api()).await, server.api());
    clock.set("+9h");
    logged(&server, "clock has jumped").await;
    assert_eq!(sale.minutes_ahead(api).await, 0);
    clock.set("+0");
    logged(&server, "agrees with the site's time again").await;
    server.start().await.unwrap();
    assert_eq!(sale.minutes_ahead(api).await, 0);
    assert_eq!(sale.positions(api).await, [0, 1, 2, 1]);
    server.run(&["audit"]).await.unwrap();
}

#[tokio::test]
async fn a_lasting_step_of_the_clock_of_postgres_is_believed_by_all_nodes_and_costs_no_places() {
    let (clock, mut postgres) = (FalseClock::new("+0"), Postgres::start().unwrap());
    let variables = clock.variables().join("' '");
    postgres.shell(&format!("cd / && env '{variables}' $USHER_TEST_PG_CTL --silent restart >/dev/null")).unwrap();
    let first = started(&postgres.url).await;
    let sale = Sale::open(first.api()).await;
    clock.set("+9h");
    logged(&first, "clock has jumped").await;
    let second = started(&postgres.url).await;
    assert_eq!(sale.minutes_ahead(second.api()).await, 0);
    assert_eq!(sale.positions(second.api()).await, [0, 1, 2, 1]);

    for server in [&first, &second] {
        logged(server, "now believes the step").await;
        assert_eq!(sale.minutes_ahead(server.api()).await, 9 * 60);
        assert_eq!(sale.positions(server.api()).await, [0, 1, 2, 0]);
    }
    // A minute of running is no outage, however quiet.
    assert_eq!(postgres.query("SELECT outage_millis FROM heartbeat").unwrap(), "0");
    first.run(&["audit"]).await.unwrap();
}

#[tokio::test]
async fn a_stop_of_31_minutes_in_mid_sale_costs_nobody_their_place() {
    let clock = FalseClock::new("+0");
    let mut server = started_by(&clock).await;
    let (sale, api) = (Sale::open(server.api()).await, server.api());
    server.kill();
    clock.set("+31m");
    server.start().await.unwrap();
    assert_eq!(sale.positions(api).await, [0, 1, 2, 1]);
    logged(&server, "the site was down").await;
    assert_eq!(sale.minutes_ahead(api).await, 31);

    // The first line is settled, and the one inside is not set aside.
    api.organise("PATCH", "/admin/concerts/1/queue", json!({"notice": "We are back."})).await.unwrap();
    assert_eq!(sale.positions(api).await, [0, 1, 2, 1]);
    server.run(&["audit"]).await.unwrap();
}
