//! Refunds go back to where the money came from, against the stand-in for Toss Payments.

use futures_util::{StreamExt, stream};
use serde_json::json;
use usher_domain::{
    Caller, PageQuery, TicketId, TopUp,
    funding::{ReturnRow, ReturnState},
    wallet::Source,
};
use usher_engine::Dismissal;

use crate::{cards::PATIENT, mail::about, site::*};

impl Site {
    /// The amount, its part for the card, and the balance.
    async fn refunded(&self, person: &Caller, ticket: TicketId) -> [i64; 3] {
        let refund = self.refund(person, ticket, None).await.unwrap();
        [refund.amount.0, refund.to_card.0, refund.balance.0]
    }

    async fn last_return(&self) -> ReturnRow {
        self.all_card_returns(&self.boss, PageQuery::default()).await.unwrap().contents.remove(0)
    }
}

on_both! {
    async fn after_a_refund_under_a_fee_and_a_cancellation_the_gateway_holds_the_fee(site) {
        let (toss, smtp) = (site.take_cards().await, site.mail_server().await);
        site.config.site.top_up = TopUp::Off;
        site.restart().await;
        let show = site.show(json!({"refundFees": [{"withinDays": 60, "percent": 10}]})).await;
        let [buyer] = site.buyers(&show, 0).await;
        site.address_everyone().await;
        refused!(site.top_up_by_card(&buyer, form(json!({"amount": 8_000}))).await, TopUpDisabled);
        let order = site.buy_by_card(&toss, &buyer, show.dates[0], &[1, 2, 3]).await;
        for _ in 0..2 {
            assert_eq!(site.refunded(&buyer, order.tickets[0].ticket_id).await, [6_300, 6_300, 0]);
        }
        site.pass(1).await;
        site.cancel_date(&site.boss, show.dates[0]).await.unwrap();
        site.pass(1).await;
        assert_eq!([toss.read("charged").await, toss.read("cancels").await], [700, 2]);

        let [canceled] = &about(&smtp, "공연 취소").await[..] else { panic!("one letter says that it is cancelled") };
        for part in ["2027-04-10 12:00", "1열 2번: 7,000원", "1열 3번: 7,000원", "카드로 환불: 14,000원"] {
            assert!(canceled.text.contains(part), "{part}: {canceled:?}");
        }
        assert!(!canceled.text.contains("1열 1번") && !canceled.text.contains("잔액"), "{canceled:?}");
        let (sent, reference) = (about(&smtp, "카드 환불").await, site.last_return().await.reference.unwrap());
        assert!(sent[0].text.contains("6,300원") && sent[1].text.contains(&*reference), "{sent:?}");
    }

    async fn the_card_is_paid_back_first_and_then_the_wallets_card_money(site) {
        let (toss, show) = (site.take_cards().await, site.show(json!({})).await);
        let [buyer] = site.buyers(&show, 6_000).await;
        site.fund(&toss, &buyer, 5_000).await;
        let tickets = site.buy_by_card(&toss, &buyer, show.dates[0], &[1, 2, 3]).await.tickets;
        assert_eq!(site.refunded(&buyer, tickets[2].ticket_id).await, [PRICE, PRICE, 0]);
        assert_eq!(site.refunded(&site.boss, tickets[0].ticket_id).await, [PRICE, 3_000, 4_000]);
        assert_eq!(site.refunded(&buyer, tickets[1].ticket_id).await, [PRICE, 0, 11_000]);
        assert_eq!(site.back(&buyer).await, [5_000, 0, 0]);
        site.pass(0).await;
        assert_eq!((toss.read("charged").await, site.won(&buyer).await), (json!(0), 6_000));
    }

    async fn a_return_goes_once_whatever_became_of_its_first_request(site) {
        let (toss, show) = (site.take_cards().await, site.show(json!({"seatsPerBuyer": 5})).await);
        let [buyer] = site.buyers(&show, 0).await;
        let tickets = site.buy_by_card(&toss, &buyer, show.dates[0], &[1, 2, 3, 4, 5]).await.tickets;
        for (done, (ticket, fault)) in (1..).zip(tickets.iter().zip(["down", "late", "drop", "throttle", "limit"])) {
            site.refunded(&buyer, ticket.ticket_id).await;
            toss.set(json!({"cancel": fault})).await;
            site.pass(1).await;
            toss.set(json!({})).await;
            site.pass(59).await;
            assert_eq!(site.last_return().await.state == ReturnState::Sending, done > 3, "{fault}");
            site.pass(1).await;
            assert_eq!(site.last_return().await.state, ReturnState::Sent, "{fault}");
            assert_eq!([toss.read("cancels").await, toss.read("charged").await], [done, (5 - done) * PRICE], "{fault}");
        }
    }

    async fn a_refused_return_becomes_wallet_money_and_is_listed_until_it_is_settled(site) {
        let (toss, smtp, show) = (site.take_cards().await, site.mail_server().await, site.show(json!({})).await);
        let [buyer] = site.buyers(&show, 0).await;
        site.address_everyone().await;
        site.refunded(&buyer, site.buy_by_card(&toss, &buyer, show.dates[0], &[1]).await.tickets[0].ticket_id).await;
        toss.set(json!({"cancel": "refuse"})).await;
        site.pass(0).await;
        let line = site.ledger(&buyer, buyer.account().unwrap(), PageQuery::of(1)).await.unwrap().contents.remove(0);
        assert_eq!((line.source, line.balance_after.0), (Source::FailedReturn, PRICE));
        assert_eq!(about(&smtp, "카드 환불 실패").await.len(), 1);

        site.retry_jobs(&site.boss).await.unwrap();
        site.dismiss_jobs(&site.boss, Dismissal::Letters).await.unwrap();
        site.pass(40 * DAY).await;
        let [listed] = &site.troubles(&site.boss).await.unwrap().failing[..] else { panic!("it stays listed") };
        assert_eq!(&*listed.error, "NOT_CANCELABLE_PAYMENT");
        site.dismiss_jobs(&site.boss, Dismissal::Job(listed.job_id)).await.unwrap();
        assert_eq!(site.trouble_count(&site.boss).await.unwrap(), 0);
    }

    async fn what_was_cancelled_in_the_gateways_own_console_is_not_paid_again(site) {
        let (toss, show) = (site.take_cards().await, site.show(json!({})).await);
        let [buyer] = site.buyers(&show, 0).await;
        let order = site.buy_by_card(&toss, &buyer, show.dates[0], &[1]).await;
        let mut known = toss.read("payments").await;
        (known[0]["status"], known[0]["balanceAmount"]) = (json!("CANCELED"), json!(0));
        toss.set(json!({"known": known})).await;
        site.refunded(&buyer, order.tickets[0].ticket_id).await;
        site.pass(0).await;
        assert_eq!((site.last_return().await.state, site.won(&buyer).await), (ReturnState::Sent, 0));
        assert_eq!(site.trouble_count(&site.boss).await.unwrap(), 0);
    }

    async fn an_organiser_can_stop_a_return_that_keeps_failing(site) {
        let (toss, show) = (site.take_cards().await, site.show(json!({})).await);
        let [buyer] = site.buyers(&show, 0).await;
        site.refunded(&buyer, site.buy_by_card(&toss, &buyer, show.dates[0], &[1]).await.tickets[0].ticket_id).await;
        toss.set(json!({"lookUp": "down"})).await;
        site.pass(0).await;
        let job = site.troubles(&site.boss).await.unwrap().failing[0].job_id;
        for which in [Dismissal::Job(job), Dismissal::FailingReturn(job), Dismissal::FailingReturn(job)] {
            site.dismiss_jobs(&site.boss, which).await.unwrap();
        }
        toss.set(json!({})).await;
        site.pass(900).await;
        assert_eq!((site.last_return().await.state, site.won(&buyer).await), (ReturnState::Refused, PRICE));
        assert_eq!((toss.read("cancels").await, site.trouble_count(&site.boss).await.unwrap()), (json!(0), 1));
    }

    async fn a_return_that_hangs_holds_up_no_other(site) {
        let (toss, show) = (site.take_cards().await, site.show(json!({})).await);
        let [buyer] = site.buyers(&show, 0).await;
        let tickets = site.buy_by_card(&toss, &buyer, show.dates[0], &[1, 2]).await.tickets;
        toss.set(json!({"cancel": "hang"})).await;
        site.refunded(&buyer, tickets[0].ticket_id).await;
        let second = async {
            toss.until("cancels", 1).await;
            toss.set(json!({})).await;
            site.refunded(&buyer, tickets[1].ticket_id).await;
            site.skip(1);
            toss.until("cancels", 2).await;
            site.card_returns(&buyer, buyer.account().unwrap(), PageQuery::default()).await.unwrap().contents.remove(1)
        };
        tokio::select! {
            ended = site.tick() => panic!("the first call did not hang: {ended:?}"),
            first = second => assert_eq!(first.state, ReturnState::Sending),
        }
        assert_eq!(site.trouble_count(&site.boss).await.unwrap(), 0, "the first call has not even timed out");
    }

    async fn a_cancelled_date_is_worked_off_at_one_pace_by_two_nodes_and_across_a_restart(site) {
        let (toss, show) = (site.take_cards().await, site.show(json!({"dates": [hall(10, 10)]})).await);
        let crowd = site.crowd(&show, 35, 0).await;
        let buy = async |(pair, buyer): (i64, _)| drop(site.buy_by_card(&toss, buyer, show.dates[0], &[2 * pair - 1, 2 * pair]).await);
        stream::iter((1..).zip(&crowd)).for_each_concurrent(8, buy).await;
        site.cancel_date(&site.boss, show.dates[0]).await.unwrap();
        for sent in [10, 20, 30, 35] {
            let other = site.node().await;
            tokio::try_join!(site.tick(), other.tick()).unwrap();
            let progress = site.cancellation(&site.boss, show.dates[0]).await.unwrap();
            assert_eq!((progress.sent.count, progress.sending.count), (sent, 35 - sent));
            assert_eq!([toss.read("cancels").await, toss.read("charged").await], [sent, progress.sending.amount.0]);
            other.close().await;
            site.restart().await;
            site.skip(1);
        }
    }

    async fn without_its_gateway_a_return_waits_and_says_what_it_needs(site) {
        let (toss, show) = (site.take_cards().await, site.show(json!({})).await);
        let [buyer] = site.buyers(&show, 0).await;
        let ticket = site.buy_by_card(&toss, &buyer, show.dates[0], &[1]).await.tickets[0].ticket_id;
        site.config.gateway = None;
        site.restart().await;
        site.refunded(&buyer, ticket).await;
        site.pass(0).await;
        assert!(site.troubles(&site.boss).await.unwrap().failing[0].error.contains("--gateway toss"));
        site.connect(&toss, PATIENT).await;
        site.pass(10).await;
        assert_eq!(toss.read("charged").await, 0);
    }

    async fn the_audit_names_a_cancellation_made_at_the_gateway_until_it_is_recorded(site) {
        let (toss, show) = (site.take_cards().await, site.show(json!({})).await);
        let [buyer] = site.buyers(&show, 0).await;
        let ticket = site.buy_by_card(&toss, &buyer, show.dates[0], &[1]).await.tickets[0].ticket_id;
        let by_hand = format!("{}/v1/payments/{}/cancel", toss.url, toss.read("payments").await[0]["paymentKey"].as_str().unwrap());
        toss.client.post(by_hand).basic_auth("test_sk_stand_in", Some("")).json(&json!({"cancelReason": "By hand", "cancelAmount": 1_000})).send().await.unwrap();
        site.refunded(&buyer, ticket).await;
        site.pass(0).await;
        assert!(site.database.violations().await[0].contains("neither a return nor recorded"));
        site.withdraw(&site.boss, buyer.account().unwrap(), form(json!({"amount": 1_000, "reason": "At Toss"}))).await.unwrap();
    }

    async fn a_move_since_the_hold_waives_the_fee_and_a_place_outlives_its_hall(site) {
        let show = site.show(json!({"dates": [hall(5, 10)], "refundFees": [{"withinDays": 60, "percent": 10}]})).await;
        let [buyer] = site.buyers(&show, PRICE).await;
        let hold = site.take(&buyer, show.dates[0], &[47]).await.unwrap();
        site.skip(1);
        site.edit_date(&site.boss, show.dates[0], form(json!({"startsAt": at(41 * DAY)}))).await.unwrap();
        site.skip(1);
        let ticket = site.pay(&buyer, hold.key).await.unwrap().value.tickets[0].ticket_id;
        assert_eq!(site.refunded(&buyer, ticket).await, [PRICE, 0, PRICE]);
        let smaller = json!({"sections": [{"name": "Studio", "rows": 2, "seatsPerRow": 3, "price": 1}]});
        site.edit_date(&site.boss, show.dates[0], form(smaller)).await.unwrap();
        assert_eq!(site.order(&buyer, hold.key).await.unwrap().seats, hold.seats);
    }
}
