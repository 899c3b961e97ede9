//! Wrong clocks and outages.

use std::time::Duration;

use serde_json::json;
use usher_domain::{Caller, Instant};
use usher_engine::Engine;

use crate::site::*;

const HOUR: i64 = 3_600;

impl Site {
    /// Another node, which starts while `running` beats.
    pub async fn node_beside(&self, running: &Engine) -> Engine {
        let mut opening = std::pin::pin!(self.node());
        loop {
            running.beat().await.unwrap();
            if let Ok(node) = tokio::time::timeout(Duration::from_millis(20), &mut opening).await {
                return node;
            }
        }
    }

    /// Sets the database's clock forward or back, and lets the node see it.
    async fn step(&self, seconds: i64) {
        self.config.clock.step(seconds * 1000);
        self.beat().await.unwrap();
        self.tick().await.unwrap();
    }

    /// Time passes with the site up.
    async fn serve_for(&self, seconds: i64) {
        for _ in 0..seconds / 10 {
            self.skip(10);
            self.beat().await.unwrap();
        }
        self.tick().await.unwrap();
    }

    /// One buyer inside and two waiting, with tokens of ten minutes and two minutes of idle time.
    async fn mid_sale(&self) -> (Show, [Caller; 3]) {
        self.beat().await.unwrap();
        let show = self.show(json!({"queue": {"activeLimit": 1, "tokenSeconds": 600, "idleSeconds": 120}})).await;
        let people = self.buyers(&show, PRICE).await;
        (show, people)
    }

    async fn token_ends(&self, person: &Caller) -> Instant {
        self.token(person).await.unwrap().expires_at.into()
    }
}

on_both! {
    async fn a_clock_that_is_briefly_wrong_expires_nothing_and_opens_nothing(site) {
        let (show, people) = site.mid_sale().await;
        let later = site.show(json!({"saleOpensAt": at(5 * HOUR)})).await;
        let [early] = site.buyers(&later, 0).await;
        let hold = site.take(&people[0], show.dates[0], &[1]).await.unwrap();
        for (round, ahead) in (1..).zip([9 * HOUR, -9 * HOUR, 9 * HOUR]) {
            site.step(ahead).await;
            site.serve_for(50).await;
            assert_eq!(site.now(), START.plus_seconds(50 * round));
            assert_eq!(site.places(people.iter().chain([&early])).await, [0, 1, 2, 1]);
            site.step(-ahead).await;
        }
        site.restart().await;
        assert_eq!(site.now(), START.plus_seconds(150));
        site.pay(&people[0], hold.reservation_id).await.unwrap();
    }

    async fn a_step_that_lasts_is_believed_once_by_all_nodes_and_costs_no_places(site) {
        let (_, people) = site.mid_sale().await;
        let mut time = START;
        for ahead in [9 * HOUR, -20 * HOUR] {
            let other = site.node().await;
            site.step(ahead).await;
            other.catch_up().await.unwrap();
            site.serve_for(30).await;
            let late = site.node_beside(&site.engine).await;
            assert_eq!(late.now(), time.plus_seconds(30));
            site.serve_for(30).await;
            time = time.plus_seconds(60 + ahead);
            for node in [&other, &late] {
                node.beat().await.unwrap();
                assert_eq!([node.now(), site.now()], [time; 2]);
                node.close().await;
            }
            assert_eq!(site.token_ends(&people[2]).await, time.plus_seconds(if ahead > 0 { 540 } else { 480 }));
        }
        // Two minutes have really passed, which is the idle time.
        assert_eq!(site.places(&people).await, [-1, 0, 1]);
    }

    async fn after_a_step_back_holds_end_and_batches_leave(site) {
        site.beat().await.unwrap();
        let batches = json!({"mode": "BATCH", "batchSize": 1, "batchSeconds": 100, "idleSeconds": null});
        let show = site.show(json!({"holdSeconds": 200, "queue": batches})).await;
        let people: [Caller; 2] = site.buyers(&show, PRICE).await;
        site.serve_for(100).await;
        let hold = site.take(&people[0], show.dates[0], &[1]).await.unwrap();
        site.step(-9 * HOUR).await;
        site.serve_for(60).await;
        assert_eq!(site.live(&site.boss, show.id).await.unwrap().held, 1);
        site.serve_for(140).await;
        assert_eq!(site.places(&people).await, [0, 0]);
        refused!(site.pay(&people[0], hold.reservation_id).await, HoldExpired);
        site.buy(&people[0], show.dates[0], &[1]).await;
    }

    async fn after_a_step_back_jobs_do_not_wait_for_the_clock_to_come_round(site) {
        let (toss, show) = (site.take_cards().await, site.show(json!({})).await);
        let [buyer] = site.buyers(&show, 0).await;
        let order = site.buy_by_card(&toss, &buyer, show.dates[0], &[1]).await;
        site.refund(&buyer, order.tickets[0].ticket_id, None).await.unwrap();
        toss.set(json!({"cancel": "throttle"})).await;
        site.beat().await.unwrap();
        site.step(-9 * HOUR).await;
        toss.set(json!({})).await;
        site.serve_for(70).await;
        assert_eq!(toss.read("charged").await, 0);
    }

    async fn a_node_that_starts_alone_believes_the_clock(site) {
        let (_, people) = site.mid_sale().await;
        site.step(9 * HOUR).await;
        site.restart().await;
        assert_eq!(site.now(), START.plus_seconds(9 * HOUR));
        site.close().await;
        site.config.clock.step(-9 * HOUR * 1000);
        site.engine = site.node().await;
        site.serve_for(10).await;
        assert_eq!(site.now(), START.plus_seconds(10));
        assert_eq!(site.places(&people).await, [0, 1, 2]);
    }

    async fn an_outage_counts_against_no_token_and_rewrites_none(site) {
        let (show, people) = site.mid_sale().await;
        let hold = site.take(&people[0], show.dates[0], &[1]).await.unwrap();
        let stored = "SELECT CAST(sum(expires_at + seen_at) AS BIGINT) FROM tokens";
        let before = site.database.number(stored).await;
        site.serve_for(100).await;

        // First the node is out of touch, and then it is stopped.
        site.skip(25 * 60);
        assert_eq!(site.places(&people).await, [0, 1, 2]);
        site.tick().await.unwrap();
        site.beat().await.unwrap();
        site.close().await;
        site.skip(6 * HOUR);
        site.engine = site.node().await;
        site.tick().await.unwrap();
        assert_eq!(site.places(&people).await, [0, 1, 2]);
        assert_eq!(site.token_ends(&people[2]).await, site.now().plus_seconds(500));
        assert_eq!(site.database.number(stored).await, before);

        site.beat().await.unwrap();
        site.serve_for(20).await;
        assert_eq!(site.places(&people).await, [-1, 0, 1]);
        let order = site.order(&site.boss, hold.reservation_id).await.unwrap();
        assert_eq!(order.state, usher_domain::seating::ReservationState::Lapsed);
    }

    async fn a_quiet_site_is_no_outage_and_nor_is_a_gap_of_over_six_hours(site) {
        let (_, people) = site.mid_sale().await;
        site.serve_for(600).await;
        assert_eq!(site.places(&people).await, [-2; 3]);
        let (_, people) = site.mid_sale().await;
        site.pass(6 * HOUR + 1).await;
        assert_eq!(site.places(&people).await, [-2; 3]);
    }
}

/// The first release could leave its time hours ahead for good, and it kept no heartbeat.
#[tokio::test]
async fn an_upgrade_costs_no_place_even_if_the_last_change_lies_ahead() {
    for last_change in [START.plus_seconds(-HOUR), START.plus_seconds(9 * HOUR)] {
        for database in [Database::sqlite(), Database::postgres().await] {
            database.format_1().await;
            let (at, expires_at) = (last_change.0, last_change.plus_seconds(100).0);
            let queue = json!({
                "mode": "COUNTER", "activeLimit": 1, "tokenSeconds": 600, "idleSeconds": null, "batchSize": 1,
                "batchSeconds": 10, "earlyArrivals": "SHUFFLE",
            });
            let account = "00000000-0000-4000-8000-000000000001";
            let rows = format!(
                "INSERT INTO changes VALUES (1, 1, {at}, '[]');
                 INSERT INTO concerts VALUES (1, 'Old', 'Band', '', 'Asia/Seoul', 1, NULL, NULL, 300, 4, 0, '{queue}', '[]', 's', 0);
                 INSERT INTO sales VALUES (1, 1, NULL, 1, NULL, 0, 0, 0, '[]', 0, 0, 0);
                 INSERT INTO tokens VALUES (1, 1, 1, '{account}', 'WAITING', {at}, {expires_at}, 0, NULL, 0)"
            );
            database.execute(&rows).await;
            let check = async |site: &mut Site| {
                site.tick().await.unwrap();
                let standing = site.poll("00000001-0000-8001-8000-000000000001".parse().unwrap()).await.unwrap();
                assert_eq!([site.now(), standing.expires_at.into()], [START, START.plus_seconds(100)]);
            };
            Site::on(database).await.run(check).await;
        }
    }
}
