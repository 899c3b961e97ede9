//! Who is called, and when.

use serde_json::json;
use usher_domain::{Caller, queue::Draw, secret};

use crate::site::*;

on_both! {
    async fn an_unpublished_concert_calls_nobody_and_sells_nothing(site) {
        let show = site.show(json!({"queue": {"activeLimit": 1}})).await;
        let [inside, next] = site.buyers(&show, 0).await;
        let publish = async |published: bool| site.edit_concert(&site.boss, show.id, form(json!({"published": published}))).await;
        publish(false).await.unwrap();
        refused!(site.dates(&inside, show.id).await, ResourceNotFound);
        refused!(site.take(&inside, show.dates[0], &[1]).await, ResourceNotFound);
        site.leave(&inside).await.unwrap();
        assert_eq!(site.places([&next]).await, [1]);
        publish(true).await.unwrap();
        assert_eq!(site.places([&next]).await, [0]);
    }

    async fn idle_buyers_over_a_lowered_limit_make_room_in_one_step(site) {
        let show = site.show(json!({"queue": {"activeLimit": 4}})).await;
        let idle = site.crowd(&show, 4, 0).await;
        site.steer_to(&show, json!({"activeLimit": 2})).await;
        site.pass(180).await;
        let [newcomer] = site.buyers(&show, 0).await;
        assert_eq!(site.places(idle.iter().chain([&newcomer])).await, [-1, -1, -1, 0, 0]);
    }

    async fn the_line_is_called_in_order_up_to_the_limit(site) {
        let show = site.show(json!({"queue": {"activeLimit": 2}})).await;
        let people = site.crowd(&show, 6, PRICE).await;
        assert_eq!(site.places(&people).await, [0, 0, 1, 2, 3, 4]);
        site.leave(&people[3]).await.unwrap();
        site.leave(&people[0]).await.unwrap();
        site.buy(&people[1], show.dates[0], &[1]).await;
        assert_eq!(site.places(&people).await, [-2, -2, 0, -2, 0, 1]);
    }

    async fn lowering_the_limit_throws_nobody_out(site) {
        let show = site.show(json!({"queue": {"activeLimit": 3}})).await;
        let people = site.crowd(&show, 4, 0).await;
        site.steer_to(&show, json!({"activeLimit": 2})).await;
        site.leave(&people[0]).await.unwrap();
        assert_eq!(site.places(&people[1..]).await, [0, 0, 1]);
        site.leave(&people[1]).await.unwrap();
        assert_eq!(site.places(&people[2..]).await, [0, 0]);
    }

    async fn only_a_waiting_join_and_a_call_restart_the_time(site) {
        let show = site.show(json!({"queue": {"activeLimit": 1, "tokenSeconds": 100, "idleSeconds": null}})).await;
        let [mut active, mut renewing, polling] = site.buyers(&show, 0).await;
        site.pass(60).await;
        assert_eq!(site.enter(&mut active, &show).await.expires_at, START.plus_seconds(100).stamp());
        assert_eq!(site.enter(&mut renewing, &show).await.expires_at, START.plus_seconds(160).stamp());
        assert_eq!(site.places([&polling]).await, [2]);
        site.pass(40).await;
        assert_eq!(site.places([&active, &renewing, &polling]).await, [-2, 0, -2]);
        assert_eq!(site.token(&renewing).await.unwrap().expires_at, START.plus_seconds(200).stamp());
    }

    async fn expiry_does_not_wait_for_the_scheduler(site) {
        let show = site.show(json!({"queue": {"activeLimit": 1, "tokenSeconds": 100}})).await;
        let [mut late] = site.buyers(&show, 0).await;
        site.skip(100);
        refused!(site.token(&late).await, InvalidQueueToken);
        refused!(site.take(&late, show.dates[0], &[1]).await, InvalidQueueToken);
        let again = site.enter(&mut late, &show).await;
        assert_eq!((again.arrival_number, again.position), (2, Some(0)));
    }

    async fn a_mass_expiry_is_cleared_and_nobody_expired_is_called(site) {
        let show = site.show(json!({"queue": {"activeLimit": 1, "tokenSeconds": 100}})).await;
        for _ in 0..3 {
            site.crowd(&show, 800, 0).await;
        }
        site.skip(50);
        let [last] = site.buyers(&show, 0).await;
        site.pass(50).await;
        assert_eq!(site.places([&last]).await, [0]);
        assert_eq!(site.database.number("SELECT count(*) FROM tokens").await, 1);
    }

    async fn a_place_survives_other_tabs_silence_and_a_restart(site) {
        let show = site.show(json!({"queue": {"activeLimit": 1, "idleSeconds": null}})).await;
        let people = site.crowd(&show, 41, 0).await;
        site.pass(240).await;
        site.restart().await;
        let other_browser = Caller { queue_token: None, ..people[40].clone() };
        let again = site.join(&other_browser, show.id).await.unwrap();
        assert_eq!((again.fresh, Some(again.value.token), again.value.position), (false, people[40].queue_token, Some(40)));
    }

    async fn people_who_left_do_not_stall_the_line(site) {
        let show = site.show(json!({"queue": {"activeLimit": 10}})).await;
        let people = site.crowd(&show, 30, PRICE).await;
        for (seat, payer) in (1..).zip(&people[..10]) {
            site.buy(payer, show.dates[0], &[seat]).await;
        }
        site.pass(179).await;
        assert_eq!(site.places(&people[10..20]).await, [0; 10]);
        site.pass(1).await;
        assert_eq!(site.places(&people[10..]).await, [[-1; 10], [0; 10]].concat());
    }

    async fn open_tabs_are_set_aside_and_come_back_at_the_front_in_their_first_order(site) {
        let show = site.show(json!({"queue": {"activeLimit": 2}})).await;
        let [mut first, mut second, third, fourth] = site.buyers(&show, 0).await;
        site.pass(100).await;
        assert_eq!(site.places([&first, &second]).await, [0, 0]);
        site.pass(80).await;
        assert_eq!(site.places([&first, &second, &third, &fourth]).await, [-1, -1, 0, 0]);
        refused!(site.take(&first, show.dates[0], &[1]).await, StillWaiting);

        let [newcomer] = site.buyers(&show, 0).await;
        site.enter(&mut second, &show).await;
        site.enter(&mut first, &show).await;
        site.leave(&third).await.unwrap();
        assert_eq!(site.places([&first, &second, &newcomer]).await, [0, 1, 1]);
    }

    async fn browsing_or_a_hold_keeps_the_place_and_only_as_many_go_as_wait(site) {
        let show = site.show(json!({"queue": {"activeLimit": 4}})).await;
        let [browser, holder, idlest] = site.buyers(&show, 0).await;
        site.take(&holder, show.dates[0], &[1]).await.unwrap();
        site.pass(10).await;
        let [idle, waiting] = site.buyers(&show, 0).await;
        site.steer_to(&show, json!({"paused": true})).await;
        site.pass(100).await;
        site.dates(&browser, show.id).await.unwrap();
        site.pass(100).await;
        site.steer_to(&show, json!({"paused": false})).await;
        assert_eq!(site.places([&browser, &holder, &idlest, &idle, &waiting]).await, [0, 0, -1, 0, 0]);
    }

    async fn batches_leave_on_their_timetable_and_never_between(site) {
        let show = site.show(json!({"queue": {"mode": "BATCH", "batchSize": 2, "batchSeconds": 10, "activeLimit": 3}})).await;
        site.pass(25).await;
        let people = site.crowd(&show, 5, 0).await;
        assert_eq!(site.token(&people[2]).await.unwrap().estimated_wait_seconds, Some(15));
        site.pass(4).await;
        assert_eq!(site.places(&people).await, [1, 2, 3, 4, 5]);
        site.pass(1).await;
        assert_eq!(site.places(&people).await, [0, 0, 1, 2, 3]);
        site.pass(10).await;
        site.leave(&people[0]).await.unwrap();
        assert_eq!(site.places(&people[1..]).await, [0, 0, 1, 2]);
    }

    async fn nobody_is_called_before_the_opening_or_while_paused(site) {
        let show = site.show(json!({"queueOpensAt": at(10), "saleOpensAt": at(20)})).await;
        let mut person = site.person(0).await;
        refused!(site.join(&person, show.id).await, SaleClosed);
        site.pass(10).await;
        assert_eq!(site.enter(&mut person, &show).await.position, Some(1));
        site.steer_to(&show, json!({"paused": true, "notice": " 곧 엽니다 "})).await;
        site.pass(10).await;
        let told = site.token(&person).await.unwrap();
        assert_eq!((told.position, told.paused, told.notice.as_deref()), (Some(1), true, Some("곧 엽니다")));
        site.steer_to(&show, json!({"paused": false, "notice": null})).await;
        let told = site.token(&person).await.unwrap();
        assert_eq!((told.position, told.notice), (Some(0), None));
    }

    async fn the_draw_can_be_checked_and_holds_across_a_restart(site) {
        let show = site.show(json!({"saleOpensAt": at(60), "queue": {"activeLimit": 3, "earlyArrivals": "SHUFFLE"}})).await;
        let early = site.crowd(&show, 12, 0).await;
        let sealed = site.concert(&site.boss, show.id).await.unwrap().shuffle.unwrap();
        assert_eq!((sealed.seed, site.places(&early).await), (None, vec![-1; 12]));
        refused!(
            site.edit_concert(&site.boss, show.id, form(json!({"queue": {"earlyArrivals": "IN_ORDER"}}))).await,
            InvalidRequest, "queue.earlyArrivals"
        );
        site.skip(60);
        let [late] = site.buyers(&show, 0).await;
        site.pass(0).await;

        let open = site.concert(&site.boss, show.id).await.unwrap().shuffle.unwrap();
        let seed = open.seed.unwrap();
        assert_eq!((secret::digest(&*seed), open.entrants), (sealed.commitment, Some(12)));
        let mut order: Vec<usize> = (0..12).collect();
        order.sort_by_key(|index| secret::digest(format!("{seed}:{}", index + 1)));
        site.restart().await;
        let drawn = order.iter().map(|&index| &early[index]).chain([&late]);
        assert_eq!(site.places(drawn).await, [0, 0, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10]);
    }

    async fn a_draft_a_past_concert_and_an_unconfirmed_address_cannot_be_joined(site) {
        let (draft, soon) = (site.show(json!({"published": false})).await, site.show(json!({"dates": [date(1)]})).await);
        let strict = site.show(json!({"verifiedEmailOnly": true})).await;
        let made = site.sign_up(&Caller::default(), HERE, form(json!({"email": "a@example.org", "password": "8 chars!", "name": "A"}))).await;
        let person = site.identify(&made.unwrap().access_token).await.unwrap();
        refused!(site.join(&person, draft.id).await, ResourceNotFound);
        refused!(site.join(&person, strict.id).await, Forbidden, "email");
        site.join(&site.person(0).await, strict.id).await.unwrap();
        site.skip(DAY);
        refused!(site.join(&person, soon.id).await, SaleClosed);
    }
}

#[test]
fn a_draw_gives_every_entrant_one_turn_and_leaves_later_arrivals_alone() {
    let draw = Draw::new("seed", 5_000);
    let mut turns: Vec<u32> = (1..=5_001).map(|number| draw.turn_of(number)).collect();
    assert_eq!(turns[5_000], 5_001);
    assert!(!turns.is_sorted());
    turns.sort_unstable();
    assert_eq!(turns, (1..=5_001).collect::<Vec<_>>());
}
