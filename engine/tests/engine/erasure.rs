//! What becomes of an erased account's money, its places and the words about it.

use std::time::Duration;

use futures_util::FutureExt;
use serde_json::json;
use sqlx::Executor;
use usher_domain::{PageQuery, Won, funding::CardState};

use crate::{cards::agree, site::*};

impl Site {
    /// Keeps the writer waiting for the lock with another command, so that these two arrive in turn and share a batch.
    async fn in_one_batch<A, B>(&self, first: impl Future<Output = A>, second: impl Future<Output = B>) -> (A, B) {
        let mut other = self.database.connect().await;
        let lock = if self.database.is_sqlite() {
            "BEGIN IMMEDIATE"
        } else {
            "BEGIN; SELECT pg_advisory_xact_lock(504380679538)"
        };
        other.execute(lock).await.unwrap();
        let after = |turns: u32| tokio::time::sleep(turns * Duration::from_millis(200));
        let (_, first, second, _) = tokio::join!(
            self.people(1, 0),
            after(1).then(|()| first),
            after(2).then(|()| second),
            after(3).then(async |()| other.execute("COMMIT").await.unwrap()),
        );
        (first, second)
    }
}

on_both! {
    async fn it_gets_no_seat_and_no_place_from_the_batch_that_erases_it(site) {
        let (show, people) = (site.show(json!({})).await, site.people(2, 0).await);
        let [guest, joiner] = [0, 1].map(|index| people[index].account().unwrap());
        let gift = site.give_seats(&site.boss, show.dates[0], form(json!({"userId": guest, "seatNumbers": [1]})));
        let (given, erased) = site.in_one_batch(gift, site.erase(&site.boss, guest, Won::ZERO)).await;
        assert_ne!(given.is_ok(), erased.is_ok());

        let (erased, _) = site.in_one_batch(site.erase(&site.boss, joiner, Won::ZERO), site.join(&people[1], show.id)).await;
        erased.unwrap();
        assert_eq!(site.database.number("SELECT count(*) FROM tokens").await, 0);
    }

    async fn only_its_owner_gives_up_a_balance_and_only_the_one_that_they_saw(site) {
        let person = site.person(500).await;
        let id = person.account().unwrap();
        refused!(site.erase(&site.boss, id, Won(500)).await, InvalidRequest, "account");
        refused!(site.erase(&person, id, Won(400)).await, InvalidRequest, "account");
        site.erase(&person, id, Won(500)).await.unwrap();
        let profile = site.profile(&site.boss, id).await.unwrap();
        assert_eq!((profile.balance, profile.erased_at), (Won::ZERO, Some(START.stamp())));
    }

    async fn past_tickets_go_back_to_the_card_or_are_listed_and_no_reason_names_the_person(site) {
        let (toss, show) = (site.take_cards().await, site.show(json!({"dates": [date(1)]})).await);
        let [buyer] = site.buyers(&show, 3_000).await;
        let (id, reason) = (buyer.account().unwrap(), |amount| form(json!({"amount": amount, "reason": "Sample Buyer, 110-123"})));
        site.withdraw(&site.boss, id, reason(1_000)).await.unwrap();
        let ticket = site.buy_by_card(&toss, &buyer, show.dates[0], &[1]).await.tickets[0].ticket_id;
        site.pass(2 * DAY).await;
        let window = agree(&toss, &site.window(&buyer, 9_000).await).await;
        site.erase(&buyer, id, Won::ZERO).await.unwrap();
        assert_eq!(site.come_back(&window).await.unwrap().state, CardState::Failed);

        site.refund(&site.boss, ticket, None).await.unwrap();
        site.pass(0).await;
        assert_eq!(toss.read("charged").await, 0);
        assert_eq!(site.troubles(&site.boss).await.unwrap().owed[0].amount, Won(2_000));
        site.withdraw(&site.boss, id, reason(2_000)).await.unwrap();
        assert_eq!(site.trouble_count(&site.boss).await.unwrap(), 0);
        let ledger = site.ledger(&site.boss, id, PageQuery::of(100)).await.unwrap();
        assert!(!format!("{ledger:?}").contains("110-123"), "{ledger:?}");
    }

    async fn its_turn_goes_to_the_next_in_line(site) {
        let show = site.show(json!({"queue": {"activeLimit": 1}})).await;
        let [leaver, next] = site.buyers(&show, 0).await;
        site.erase(&site.boss, leaver.account().unwrap(), Won::ZERO).await.unwrap();
        assert_eq!(site.places([&leaver, &next]).await, [-2, 0]);
    }
}
