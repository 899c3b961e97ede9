//! What happens between nodes and their PostgreSQL.

use std::time::SystemTime;

use chrono::{DateTime, Utc};
use serde_json::json;
use usher_bench::{Connection, Postgres, Request};

use crate::{clocks::FalseClock, cutter::Cutter, eventually, node, shop::Shop, started};

#[tokio::test]
async fn of_three_nodes_one_is_killed_and_one_freezes_with_the_lock() {
    let mut postgres = Postgres::start().unwrap();
    let (sound, mut killed) = (started(&postgres.url).await, started(&postgres.url).await);
    let frozen = started(&format!("{}?application_name=frozen", postgres.url)).await;
    let shop = Shop::open(&[sound.port, killed.port, frozen.port]).await;
    let has_the_lock = "SELECT count(*) FROM pg_locks JOIN pg_stat_activity USING (pid)
        WHERE locktype = 'advisory' AND granted AND application_name = 'frozen' AND state = 'idle in transaction'";
    let trouble = async {
        killed.kill();
        eventually("a freeze while holding the lock", async || {
            frozen.signal("STOP").unwrap();
            postgres.query(has_the_lock).unwrap() == "1" || frozen.signal("CONT").is_err()
        })
        .await;
        shop.sells(100).await;
        frozen.signal("CONT").unwrap();
    };
    let receipts = shop.sell_through(trouble).await;
    shop.reconcile(&frozen, &receipts).await;
}

#[tokio::test]
async fn while_postgres_is_down_writes_are_busy_and_polls_go_on() {
    let mut postgres = Postgres::start().unwrap();
    let server = started(&postgres.url).await;
    let (shop, api) = (Shop::open(&[server.port]).await, server.api());
    let waiting = api.people(900..901, None).await.unwrap()[0].join(api.show(50, json!({})).await.unwrap());
    let token = api.call(waiting).await.unwrap()["token"].as_str().unwrap().to_owned();
    let trouble = async {
        postgres.control("stop --mode immediate").unwrap();
        eventually("BUSY", async || shop.busy.get() > 0).await;
        api.call(Request::api("GET", "/queue").header("Queue-Token", &token)).await.unwrap();
        postgres.control("restart").unwrap();
    };
    shop.reconcile(&server, &shop.sell_through(trouble).await).await;
}

#[tokio::test]
async fn a_connection_cut_at_commit_is_resolved_without_the_client() {
    let postgres = Postgres::start().unwrap();
    let cutter = Cutter::before(&postgres.url).await;
    let server = started(&cutter.url).await;
    let (api, person) =
        (server.api(), server.api().organise("POST", "/admin/accounts", json!({"accounts": [{"externalId": "a"}]})));
    let credits = format!("/admin/accounts/{}/credits", person.await.unwrap()[0]["userId"].as_str().unwrap());
    // No idempotency key and no retry: the writer alone must find out what became of each commit.
    for balance in 1..=20 {
        assert_eq!(api.organise("POST", &credits, json!({"amount": 1})).await.unwrap()["balance"], balance);
    }
    assert!(cutter.cuts() >= 3);

    let shop = Shop::open(&[server.port]).await;
    let receipts = shop.sell_through(eventually("more cuts", async || cutter.cuts() >= 20)).await;
    shop.reconcile(&server, &receipts).await;
}

#[tokio::test]
async fn a_node_whose_clock_is_ten_minutes_fast_moves_no_deadline() {
    let postgres = Postgres::start().unwrap();
    let (sound, mut fast) = (started(&postgres.url).await, node(&postgres.url));
    let clock = FalseClock::new("+10m");
    fast.wrapper = clock.variables();
    fast.start().await.unwrap();
    let minutes_ahead = |time: DateTime<chrono::FixedOffset>| {
        ((time.to_utc() - DateTime::<Utc>::from(SystemTime::now())).as_seconds_f64() / 60.0).round()
    };
    let mut connection = Connection::open(fast.port).await.unwrap();
    let own_time = connection.send(&Request::new("GET", "/healthz")).await.unwrap().header("date").unwrap();
    assert_eq!(minutes_ahead(DateTime::parse_from_rfc2822(own_time).unwrap()), 10.0);

    let api = fast.api();
    let (show, person) = (api.show(50, json!({})).await.unwrap(), api.people(900..901, None).await.unwrap().remove(0));
    let token = api.call(person.join(show)).await.unwrap()["token"].as_str().unwrap().to_owned();
    let hold = api.call(person.hold(&token, show, 1)).await.unwrap();
    assert_eq!(minutes_ahead(hold["holdExpiresAt"].as_str().unwrap().parse().unwrap()), 5.0);
    let read = person.admitted(&token, "GET", format_args!("/reservations/{}", hold["reservationId"]));
    assert_eq!(api.call(read).await.unwrap()["status"], "PENDING_PAYMENT");

    let shop = Shop::open(&[sound.port, fast.port]).await;
    shop.reconcile(&fast, &shop.sell_through(async {}).await).await;
}

#[tokio::test]
async fn with_verify_full_a_node_takes_only_the_certificate_that_it_was_told_of() {
    let mut postgres = Postgres::start().unwrap();
    let certify = "cd $PGHOST/data && openssl req -x509 -newkey rsa:2048 -nodes -keyout server.key -out server.crt \
        -subj /CN=db -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE 2>/dev/null \
        && chown --reference . server.* && echo 'ssl = on' >> postgresql.conf && echo $PWD/server.crt";
    let certificate = postgres.shell(certify).unwrap();
    postgres.control("restart").unwrap();
    let refusal = node(&format!("{}?sslmode=verify-full", postgres.url)).start().await.unwrap_err().to_string();
    assert!(refusal.contains("certificate") && refusal.contains("sslrootcert"), "{refusal}");
    started(&format!("{}?sslmode=verify-full&sslrootcert={certificate}", postgres.url)).await;
}
