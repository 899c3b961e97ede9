//! Faults in Usher's own work: a panic outside any rule, and a statement that can never succeed.

use serde_json::json;
use usher_bench::{Postgres, Request};

use crate::{eventually, logged, readiness, started};

#[tokio::test]
async fn the_writer_and_the_schedulers_outlive_a_panic() {
    let mut postgres = Postgres::start().unwrap();
    let mut server = started(&postgres.url).await;
    let (api, batches) = (server.api(), json!({"queue": {"mode": "BATCH", "batchSeconds": 3_600}}));
    let (damaged, sound) = (api.show(50, batches).await.unwrap(), api.show(50, json!({})).await.unwrap());
    let people = api.people(0..2, None).await.unwrap();
    let waiting = api.call(people[0].join(damaged)).await.unwrap()["token"].as_str().unwrap().to_owned();

    // Settling this line, which is outside any rule, now divides by zero.
    server.kill();
    let damage =
        "UPDATE concerts SET queue = replace(queue, '3600', '0') WHERE id = 1; UPDATE sales SET next_batch_at = 0";
    postgres.query(damage).unwrap();
    server.start().await.unwrap();
    logged(&server, "a scheduler failed").await;
    assert!(api.call(people[1].join(damaged)).await.unwrap_err().to_string().contains("UNEXPECTED"));
    assert_eq!(api.call(people[1].join(sound)).await.unwrap()["status"], "ACTIVE");
    assert_eq!(readiness(&server).await, "ready");

    // Once it is mended, only the scheduler can call those who wait, since the next batch is yet to come.
    let mending = json!({"queue": {"batchSeconds": 2}});
    api.organise("PATCH", &format!("/admin/concerts/{}", damaged.id), mending).await.unwrap();
    let poll = || Request::api("GET", "/queue").header("Queue-Token", &waiting);
    eventually("the next batch", async || api.call(poll()).await.unwrap()["status"] == "ACTIVE").await;
}
