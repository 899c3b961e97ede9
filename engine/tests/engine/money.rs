//! Wallets, payment and repeats.

use serde_json::json;
use usher_domain::{PageQuery, TopUp, wallet::EntryKind};

use crate::site::*;

on_both! {
    async fn a_repeated_join_says_what_it_first_said(site) {
        let (show, lecture) = (site.show(json!({})).await, site.talk(1, json!({})).await);
        let mut buyer = keyed(&site.person(0).await, "tap", "join");
        let first = site.enter(&mut buyer, &show).await;
        site.leave(&usher_domain::Caller { retry: None, ..buyer.clone() }).await.unwrap();
        assert_eq!((first.position, site.enter(&mut buyer, &show).await), (Some(0), first));

        site.apply_for(&site.boss, lecture, "a".into()).await.unwrap();
        let tap = keyed(&site.boss, "tap", "wait");
        for _ in 0..2 {
            assert_eq!(site.join_waitlist(&tap, lecture, "b".into()).await.unwrap(), 1);
            let _ = site.leave_waitlist(&site.boss, lecture, "b".into()).await;
        }
    }

    async fn a_short_balance_changes_nothing_and_a_payment_is_in_the_ledger(site) {
        let show = site.show(json!({})).await;
        let [buyer] = site.buyers(&show, PRICE - 1).await;
        let hold = site.take(&buyer, show.dates[0], &[3]).await.unwrap().reservation_id;
        refused!(site.pay(&buyer, hold).await, InsufficientBalance);
        assert_eq!(site.places([&buyer]).await, [0]);
        site.charge(&buyer, form(json!({"amount": 1_000}))).await.unwrap();
        let receipt = site.pay(&buyer, hold).await.unwrap();
        let ledger = site.ledger(&buyer, buyer.account().unwrap(), PageQuery::default()).await.unwrap().contents;
        let lines: Vec<_> = ledger.iter().map(|line| (line.kind, line.amount.0, line.balance_after.0)).collect();
        assert_eq!(lines, [(EntryKind::Payment, -PRICE, 999), (EntryKind::Charge, 1_000, 7_999), (EntryKind::Credit, 6_999, 6_999)]);
        refused!(site.cancel_hold(&buyer, hold).await, AlreadyPaid);

        site.pass(3_600).await;
        let again = site.pay(&buyer, hold).await.unwrap();
        assert_eq!((receipt.fresh, again.fresh, again.value), (true, false, receipt.value));
    }

    async fn a_charge_is_bounded_and_off_by_default(site) {
        let [buyer] = site.buyers(&site.show(json!({})).await, 0).await;
        for amount in [999.0, 100_001.0, -3_000.0, 2_500.5, 1e300] {
            refused!(site.charge(&buyer, form(json!({"amount": amount}))).await, InvalidChargeAmount);
        }
        site.config.site.top_up = TopUp::default();
        site.restart().await;
        refused!(site.charge(&buyer, form(json!({"amount": 5_000}))).await, TopUpDisabled);
        refused!(site.top_up(&buyer, form(json!({"amount": 5_000}))).await, TopUpDisabled);
    }

    async fn a_key_repeats_its_success_for_a_day_even_after_the_token_ends(site) {
        let [buyer] = site.buyers(&site.show(json!({})).await, 0).await;
        let (tap, amount) = (keyed(&buyer, "tap", "charge"), || form(json!({"amount": 4_000})));
        let first = site.charge(&tap, amount()).await.unwrap();
        site.pass(DAY - 1).await;
        site.restart().await;
        assert_eq!(site.charge(&tap, amount()).await.unwrap(), first);
        refused!(site.charge(&keyed(&buyer, "tap", "other"), amount()).await, IdempotencyConflict);
        site.pass(1).await;
        assert_eq!(site.database.number("SELECT count(*) FROM answers").await, 0);
        assert_eq!(site.top_up(&tap, amount()).await.unwrap().balance.0, 8_000);
    }

    async fn an_account_may_burst_a_hundred_writes_and_then_twenty_a_second(site) {
        let (flooder, neighbour) = (site.person(0).await, site.person(0).await);
        let flood = async |count| {
            let tries = (0..count).map(|_| site.top_up(&flooder, form(json!({"amount": 1_000}))));
            futures_util::future::join_all(tries).await.iter().filter(|outcome| outcome.is_ok()).count()
        };
        assert_eq!(flood(150).await, 100);
        site.top_up(&neighbour, form(json!({"amount": 1_000}))).await.unwrap();
        site.skip(1);
        assert_eq!(flood(50).await, 20);
    }

    async fn only_an_organiser_credits_or_withdraws_and_never_below_zero(site) {
        let (person, stranger) = (site.person(10_000).await, site.person(0).await);
        let (id, sum) = (person.account().unwrap(), || form(json!({"amount": 6_500, "reason": "Bank transfer"})));
        refused!(site.credit(&person, id, sum()).await, Forbidden);
        refused!(site.withdraw(&person, id, sum()).await, Forbidden);
        refused!(site.balance(&stranger, id).await, ResourceNotFound);
        refused!(site.credit(&site.boss, id, form(json!({"amount": -5}))).await, InvalidRequest, "amount");
        site.withdraw(&site.boss, id, sum()).await.unwrap();
        refused!(site.withdraw(&site.boss, id, sum()).await, InsufficientBalance);
        assert_eq!(site.won(&person).await, 3_500);
    }
}
