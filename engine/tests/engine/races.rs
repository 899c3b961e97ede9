//! Crowds after one thing, over two nodes.

use std::collections::BTreeMap;

use futures_util::future::join_all;
use serde_json::json;
use usher_domain::Code;
use usher_engine::{Engine, Outcome};

use crate::site::*;

/// How many succeeded (`None`), and how many got each refusal.
fn tally<T>(outcomes: &[Outcome<T>]) -> BTreeMap<Option<Code>, usize> {
    let mut counts = BTreeMap::new();
    outcomes
        .iter()
        .for_each(|outcome| *counts.entry(outcome.as_ref().err().map(|refusal| refusal.code)).or_default() += 1);
    counts
}

/// Runs `count` requests at once, alternating between two nodes.
async fn race<T>(site: &Site, count: usize, request: impl AsyncFn(&Engine, usize) -> Outcome<T>) -> Vec<Outcome<T>> {
    let nodes = [site.engine.clone(), site.node().await];
    let outcomes = join_all((0..count).map(|index| request(&nodes[index % 2], index))).await;
    nodes[1].close().await;
    outcomes
}

async fn race_for_seats(site: &Site, buyers: usize, seats: &[u32]) -> BTreeMap<Option<Code>, usize> {
    let show = site.show(json!({"queue": {"activeLimit": buyers}})).await;
    let people = site.crowd(&show, buyers, 0).await;
    let wish = json!({"dateId": show.dates[0], "seatNumbers": seats});
    tally(&race(site, buyers, async |node, index| node.hold(&people[index], form(wish.clone())).await).await)
}

on_both! {
    async fn five_hundred_buyers_for_one_seat_give_one_winner(site) {
        assert_eq!(race_for_seats(site, 500, &[7]).await, [(None, 1), (Some(Code::SeatTaken), 499)].into());
    }

    async fn the_last_two_seats_go_to_one_buyer(site) {
        let show = site.show(json!({"dates": [hall(1, 2)]})).await;
        let (people, wish) = (site.crowd(&show, 50, 2 * PRICE).await, json!({"dateId": show.dates[0], "seatNumbers": [1, 2]}));
        let bought = race(site, 50, async |node, index| {
            let hold = node.hold(&people[index], form(wish.clone())).await?.value;
            Ok(node.pay(&people[index], hold.reservation_id).await?.value.tickets.len())
        })
        .await;
        assert_eq!(tally(&bought), [(None, 1), (Some(Code::SeatTaken), 49)].into());
        for (person, tickets) in people.iter().zip(bought) {
            assert!(matches!((tickets, site.won(person).await / PRICE), (Ok(2), 0) | (Err(_), 2)));
        }
    }

    async fn racing_payments_never_overdraw_a_wallet(site) {
        let (person, mut holds) = (site.person(3 * PRICE).await, Vec::new());
        for _ in 0..10 {
            let (show, mut tab) = (site.show(json!({})).await, person.clone());
            site.enter(&mut tab, &show).await;
            holds.push((site.take(&tab, show.dates[0], &[1]).await.unwrap().reservation_id, tab));
        }
        let paid = race(site, 10, async |node, index| node.pay(&holds[index].1, holds[index].0).await).await;
        assert_eq!(tally(&paid), [(None, 3), (Some(Code::InsufficientBalance), 7)].into());
        assert_eq!(site.won(&person).await, 0);
    }

    async fn fast_clicks_move_money_once(site) {
        let show = site.show(json!({})).await;
        let [buyer] = site.buyers(&show, 0).await;
        let tap = keyed(&buyer, "tap", "charge");
        let charge = async |node: &Engine, _| node.charge(&tap, form(json!({"amount": 10_000}))).await;
        assert_eq!(race(site, 4, charge).await, vec![Ok(charge(site, 0).await.unwrap()); 4]);
        let hold = site.take(&buyer, show.dates[0], &[1]).await.unwrap().reservation_id;
        let receipts = race(site, 4, async |node, _| Ok(node.pay(&buyer, hold).await?.value)).await;
        assert_eq!(receipts, vec![Ok(site.pay(&buyer, hold).await.unwrap().value); 4]);
        assert_eq!(site.won(&buyer).await, 3_000);
    }

    async fn a_rush_fills_the_limit_exactly(site) {
        let (show, people) = (site.show(json!({"queue": {"activeLimit": 7}})).await, site.people(150, 0).await);
        let joined = race(site, 300, async |node, index| node.join(&people[index / 2], show.id).await).await;
        assert_eq!(joined.iter().filter(|joined| joined.as_ref().unwrap().fresh).count(), 150);
        site.pass(0).await;
        let live = site.live(&site.boss, show.id).await.unwrap();
        assert_eq!((live.active, live.waiting), (7, 143));
    }

    async fn five_thousand_employees_for_a_hundred_places_give_exactly_a_hundred(site) {
        let lecture = site.talk(100, json!({})).await;
        let outcomes = race(site, 5_000, async |node, index| loop {
            match node.apply_for(&site.boss, lecture, index.to_string().into()).await {
                Err(refusal) if refusal.code == Code::Busy => tokio::time::sleep(std::time::Duration::from_millis(20)).await,
                outcome => break outcome,
            }
        })
        .await;
        assert_eq!(tally(&outcomes), [(None, 100), (Some(Code::StateIsFull), 4_900)].into());
        let mut rows: Vec<usize> = site.enrolled(lecture).await.iter().map(|number| number.parse().unwrap()).collect();
        rows.sort_unstable();
        assert_eq!(rows, (0..5_000).filter(|&index| outcomes[index].is_ok()).collect::<Vec<_>>());
    }
}

/// Shadows the lock from outside the engine. A pause before each insert into `table` lets racing nodes overlap.
pub async fn without_the_lock(table: &str, seconds: f64) -> Site {
    let site = Site::on(Database::postgres().await).await;
    let no_lock = format!(
        "CREATE FUNCTION pg_advisory_xact_lock(bigint) RETURNS void LANGUAGE sql AS '';
        CREATE FUNCTION linger() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN PERFORM pg_sleep({seconds}); RETURN NULL; END';
        CREATE TRIGGER linger BEFORE INSERT ON {table} EXECUTE FUNCTION linger()"
    );
    site.database.execute(&no_lock).await;
    site
}

#[tokio::test]
async fn without_the_lock_the_logs_key_still_lets_only_one_win() {
    let site = without_the_lock("seats", 0.5).await;
    assert_eq!(race_for_seats(&site, 2, &[7]).await[&None], 1);
    site.close().await;
}

#[tokio::test]
async fn without_the_lock_and_the_keys_the_race_oversells_and_the_audit_says_so() {
    let site = without_the_lock("seats", 0.5).await;
    let no_keys =
        "ALTER TABLE changes DROP CONSTRAINT changes_pkey; ALTER TABLE reservations DROP CONSTRAINT reservations_pkey";
    site.database.execute(no_keys).await;
    assert_eq!(race_for_seats(&site, 2, &[7]).await[&None], 2);
    assert_ne!(site.database.violations().await, [""; 0]);
    site.close().await;
}
