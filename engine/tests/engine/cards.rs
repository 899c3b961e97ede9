//! Card money, against the stand-in for Toss Payments.

use std::time::Duration;

use futures_util::future::join_all;
use serde_json::json;
use usher_domain::{
    Caller, DateId, TopUp, Won,
    funding::{CardState, Checkout, Comeback},
    ticket::{Order, OrderStatus},
};
use usher_engine::Gateway;

use crate::{mail::about, site::*, stand_in::StandIn};

pub const PATIENT: Duration = Duration::from_secs(60);

impl Site {
    pub async fn take_cards(&mut self) -> StandIn {
        let toss = StandIn::start("toss");
        self.connect(&toss, PATIENT).await;
        toss
    }

    pub async fn connect(&mut self, toss: &StandIn, timeout: Duration) {
        self.config.site.top_up = TopUp::Card;
        self.config.gateway = Some(Gateway::new(&toss.url, "test_sk_stand_in".into(), timeout).unwrap());
        self.restart().await;
    }

    pub async fn window(&self, person: &Caller, amount: i64) -> Checkout {
        self.top_up_by_card(person, form(json!({"amount": amount}))).await.unwrap()
    }

    pub async fn fund(&self, toss: &StandIn, person: &Caller, amount: i64) {
        let comeback = agree(toss, &self.window(person, amount).await).await;
        assert_eq!(self.come_back(&comeback).await.unwrap().state, CardState::Paid);
    }

    pub async fn buy_by_card(&self, toss: &StandIn, person: &Caller, date: DateId, seats: &[i64]) -> Order {
        let hold = self.take(person, date, seats).await.unwrap().reservation_id;
        self.come_back(&agree(toss, &self.pay_by_card(person, hold).await.unwrap()).await).await.unwrap();
        self.order(person, hold).await.unwrap()
    }

    /// What was sent back, what is on its way, and what was refused.
    pub async fn back(&self, person: &Caller) -> [i64; 3] {
        let back = self.send_back(person).await.unwrap();
        [back.sent.0, back.sending.0, back.refused.0]
    }
}

/// The buyer agrees in the gateway's window, which gives their browser this to bring back.
pub async fn agree(toss: &StandIn, window: &Checkout) -> Comeback {
    let reply = toss.client.post(&*window.checkout_url).send().await.unwrap();
    let address = reply.headers()["location"].to_str().unwrap().parse().unwrap();
    axum::extract::Query::try_from_uri(&address).unwrap().0
}

on_both! {
    async fn fast_clicks_and_repeated_returns_on_two_nodes_credit_once(site) {
        let (toss, other) = (site.take_cards().await, site.node().await);
        let buyer = keyed(&site.person(0).await, "tap", "top-up");
        let windows = join_all([(); 4].map(|()| site.window(&buyer, 30_000))).await;
        assert_eq!(windows, vec![site.window(&buyer, 30_000).await; 4]);
        let comeback = agree(&toss, &windows[0]).await;
        site.skip(30);
        let returns = join_all([&site.engine, &other].repeat(3).into_iter().map(|node| node.come_back(&comeback)));
        let (returns, ..) = tokio::join!(returns, site.tick(), other.tick());
        assert!(returns.into_iter().all(|payment| payment.unwrap().state == CardState::Paid));
        assert!(site.window(&buyer, 30_000).await.checkout_url.ends_with("/card-payments/1"));
        assert_eq!(site.won(&buyer).await, 30_000);
        assert_eq!([toss.read("charged").await, toss.read("windows").await], [30_000, 1]);
        other.close().await;
    }

    async fn a_forged_return_credits_nothing_and_spoils_nothing(site) {
        let (toss, buyer) = (site.take_cards().await, site.person(0).await);
        let (small, large) = (agree(&toss, &site.window(&buyer, 1_000).await).await, site.window(&buyer, 90_000).await);
        let unagreed = site.card_payment(&buyer, "2".parse().unwrap()).await.unwrap();
        refused!(site.card_payment(&site.person(0).await, unagreed.id).await, ResourceNotFound);
        let early = Comeback { order_id: unagreed.reference.to_string(), amount: Won(90_000), ..small.clone() };
        for forged in [
            Comeback { amount: Won(90_000), ..small.clone() },
            Comeback { order_id: "1-guess".into(), ..small.clone() },
            Comeback { payment_key: "../confirm".into(), ..small.clone() },
            early.clone(),
        ] {
            refused!(site.come_back(&forged).await, ResourceNotFound);
        }
        let early = Comeback { payment_key: unagreed.gateway_key.unwrap().to_string(), ..early };
        assert!(site.come_back(&early).await.unwrap().is_pending());
        assert_eq!(site.won(&buyer).await, 0);
        site.come_back(&agree(&toss, &large).await).await.unwrap();
        assert_eq!(site.won(&buyer).await, 90_000);
    }

    async fn a_lost_return_is_finished_by_the_job_and_an_unused_window_ends(site) {
        let (toss, buyer) = (site.take_cards().await, site.person(0).await);
        agree(&toss, &site.window(&buyer, 8_000).await).await;
        site.window(&buyer, 5_000).await;
        site.pass(30).await;
        assert_eq!(site.won(&buyer).await, 8_000);
        site.pass(3_600).await;
        assert_eq!(site.database.number("SELECT count(*) FROM jobs").await, 0);
        assert_eq!(toss.read("charged").await, 8_000);
    }

    async fn a_confirmation_that_times_out_is_settled_when_the_gateway_answers_again(site) {
        let (toss, buyer) = (site.take_cards().await, site.person(0).await);
        let comeback = agree(&toss, &site.window(&buyer, 8_000).await).await;
        toss.set(json!({"confirm": "hang", "lookUp": "down"})).await;
        site.connect(&toss, Duration::from_millis(500)).await;
        assert_eq!(site.come_back(&comeback).await.unwrap().state, CardState::Confirming);
        toss.until("charged", 8_000).await;
        site.connect(&toss, PATIENT).await;
        site.pass(2 * DAY).await;
        assert_eq!((site.won(&buyer).await, site.card_money(&buyer).await.unwrap().confirming.0), (0, 8_000));
        assert_eq!(site.trouble_count(&site.boss).await.unwrap(), 1);
        toss.set(json!({})).await;
        site.pass(3_600).await;
        assert_eq!((site.won(&buyer).await, site.trouble_count(&site.boss).await.unwrap()), (8_000, 0));
    }

    async fn a_node_that_stops_between_confirmation_and_credit_loses_nothing(site) {
        let (toss, buyer) = (site.take_cards().await, site.person(0).await);
        let comeback = agree(&toss, &site.window(&buyer, 8_000).await).await;
        toss.set(json!({"confirm": "hang"})).await;
        let meanwhile = async {
            toss.until("charged", 8_000).await;
            site.person(1).await
        };
        tokio::select! {
            _ = site.come_back(&comeback) => panic!("the gateway never answered"),
            // The write lock is free while the gateway is being asked.
            other = meanwhile => assert_eq!(site.won(&other).await, 1),
        }
        site.restart().await;
        assert_eq!(site.won(&buyer).await, 0);
        site.pass(30).await;
        site.come_back(&comeback).await.unwrap();
        assert_eq!(site.won(&buyer).await, 8_000);
    }

    async fn a_declined_card_another_amount_or_a_dead_gateway_credits_nothing(site) {
        let buyer = site.person(0).await;
        refused!(site.top_up_by_card(&buyer, form(json!({"amount": 8_000}))).await, TopUpDisabled);
        let toss = site.take_cards().await;
        refused!(site.top_up(&buyer, form(json!({"amount": 8_000}))).await, TopUpDisabled);
        refused!(site.top_up_by_card(&buyer, form(json!({"amount": 999}))).await, InvalidChargeAmount);
        refused!(site.charge_card(&buyer, form(json!({"amount": 8_000}))).await, InvalidQueueToken);
        for (fault, state) in [("refuse", CardState::Failed), ("short", CardState::Disputed)] {
            toss.set(json!({"confirm": fault})).await;
            let comeback = agree(&toss, &site.window(&buyer, 8_000).await).await;
            assert_eq!(site.come_back(&comeback).await.unwrap().state, state);
        }
        toss.set(json!({"create": "down"})).await;
        let again = keyed(&buyer, "tap", "top-up");
        refused!(site.top_up_by_card(&again, form(json!({"amount": 8_000}))).await, GatewayUnavailable);
        assert_eq!(site.trouble_count(&site.boss).await.unwrap(), 2);
        toss.set(json!({})).await;
        assert!(site.window(&again, 8_000).await.checkout_url.starts_with(&toss.url), "the error is not repeated");
        site.pass(DAY).await;
        assert_eq!(site.won(&buyer).await, 0);
        refused!(site.troubles(&buyer).await, Forbidden);
        let [disputed] = &site.troubles(&site.boss).await.unwrap().failing[..] else { panic!("only one is left") };
        assert_eq!(disputed.payment_state, Some(CardState::Disputed));
    }

    async fn a_shortfall_is_charged_exactly_and_once_and_buys_the_tickets(site) {
        let (toss, show) = (site.take_cards().await, site.show(json!({})).await);
        let [buyer, stranger] = site.buyers(&show, PRICE - 300).await;
        let hold = site.take(&buyer, show.dates[0], &[3]).await.unwrap().reservation_id;
        refused!(site.pay_by_card(&stranger, hold).await, ResourceNotFound);
        let first_tab = agree(&toss, &site.pay_by_card(&buyer, hold).await.unwrap()).await;
        let second_tab = agree(&toss, &site.pay_by_card(&buyer, hold).await.unwrap()).await;
        assert_eq!(site.come_back(&first_tab).await.unwrap().state, CardState::Failed);
        assert_eq!(site.come_back(&second_tab).await.unwrap().state, CardState::Paid);
        assert_eq!(toss.read("charged").await, 300);
        assert_eq!(site.order(&buyer, hold).await.unwrap().status, OrderStatus::Confirmed);
        assert_eq!((site.won(&buyer).await, site.places([&buyer]).await), (0, vec![-2]));
    }

    async fn a_lapsed_hold_is_not_charged_for_and_money_that_comes_too_late_goes_back(site) {
        let (toss, show) = (site.take_cards().await, site.show(json!({})).await);
        let smtp = site.mail_server().await;
        let [slow, unlucky] = site.buyers(&show, 0).await;
        site.address_everyone().await;
        let mut comebacks = Vec::new();
        for (buyer, seat) in [(&slow, 1), (&unlucky, 2)] {
            let hold = site.take(buyer, show.dates[0], &[seat]).await.unwrap().reservation_id;
            comebacks.push(agree(&toss, &site.pay_by_card(buyer, hold).await.unwrap()).await);
        }
        toss.set(json!({"confirm": "drop", "lookUp": "down"})).await;
        site.come_back(&comebacks[1]).await.unwrap();
        toss.set(json!({})).await;
        site.skip(300);
        assert_eq!(site.come_back(&comebacks[0]).await.unwrap().state, CardState::Failed);
        site.pass(0).await;
        assert_eq!(site.database.number("SELECT count(*) FROM tickets").await, 0);
        assert_eq!((toss.read("charged").await, site.won(&unlucky).await), (json!(0), 0));
        let [letter] = &about(&smtp, "결제 취소: 겨울 등대").await[..] else { panic!("the buyer is told once") };
        assert!(letter.text.contains("금액: 7,000원"), "{letter:?}");
    }

    async fn while_a_card_may_have_been_charged_no_other_payment_begins(site) {
        let (toss, show) = (site.take_cards().await, site.show(json!({})).await);
        let [buyer] = site.buyers(&show, 0).await;
        let hold = site.take(&buyer, show.dates[0], &[1]).await.unwrap().reservation_id;
        let comeback = agree(&toss, &site.pay_by_card(&buyer, hold).await.unwrap()).await;
        toss.set(json!({"confirm": "drop", "lookUp": "down"})).await;
        site.come_back(&comeback).await.unwrap();
        refused!(site.pay_by_card(&buyer, hold).await, PaymentInProgress);
        site.cash(&buyer, &site.vouchers(1, PRICE).await.codes[0]).await.unwrap();
        refused!(site.pay(&buyer, hold).await, PaymentInProgress);
        toss.set(json!({})).await;
        site.pass(10).await;
        assert_eq!(site.order(&buyer, hold).await.unwrap().status, OrderStatus::Confirmed);
        assert_eq!((toss.read("charged").await, site.won(&buyer).await), (json!(PRICE), PRICE));
    }

    async fn a_card_pays_the_gateways_minimum_and_the_wallet_keeps_the_difference(site) {
        let cheap = json!({"startsAt": at(DAY), "venue": "Foyer", "price": 60});
        let (toss, show) = (site.take_cards().await, site.show(json!({"dates": [date(40), cheap]})).await);
        let ([nearly], [penniless]) = (site.buyers(&show, PRICE - 50).await, site.buyers(&show, 0).await);
        site.buy_by_card(&toss, &nearly, show.dates[0], &[1]).await;
        assert_eq!((toss.read("charged").await, site.won(&nearly).await), (json!(100), 50));
        let hold = site.take(&penniless, show.dates[1], &[1]).await.unwrap().reservation_id;
        refused!(site.pay_by_card(&penniless, hold).await, InvalidRequest, "amount");
    }

    async fn card_money_that_is_refunded_and_not_withdrawn_can_go_back(site) {
        let (toss, show) = (site.take_cards().await, site.show(json!({})).await);
        let [buyer] = site.buyers(&show, 2_000).await;
        site.fund(&toss, &buyer, 20_000).await;
        site.fund(&toss, &buyer, 4_000).await;
        let receipt = site.buy(&buyer, show.dates[0], &[1]).await;
        site.refund(&buyer, receipt.tickets[0].ticket_id, None).await.unwrap();
        site.cash(&buyer, &site.vouchers(1, 50_000).await.codes[0]).await.unwrap();
        let by_hand = form(json!({"amount": 3_000, "reason": "Cash at the box office"}));
        site.withdraw(&site.boss, buyer.account().unwrap(), by_hand).await.unwrap();

        let clicks = join_all([(); 3].map(|()| site.send_back(&buyer))).await;
        let sent: Vec<_> = clicks.into_iter().flatten().map(|back| back.sent.0).collect();
        assert_eq!(sent, [24_000 - 3_000]);
        assert_eq!(site.won(&buyer).await, 50_000 + 2_000);
        assert_eq!(toss.read("charged").await, 3_000);
    }

    async fn a_return_goes_once_though_its_reply_is_lost_and_a_refused_one_is_put_back(site) {
        let (toss, buyer) = (site.take_cards().await, site.person(0).await);
        site.fund(&toss, &buyer, 9_000).await;
        site.withdraw(&site.boss, buyer.account().unwrap(), form(json!({"amount": 6_000, "reason": "Cash"}))).await.unwrap();
        toss.set(json!({"cancel": "refuse"})).await;
        assert_eq!((site.back(&buyer).await, site.won(&buyer).await), ([0, 0, 3_000], 3_000));
        toss.set(json!({"cancel": "drop"})).await;
        assert_eq!((site.back(&buyer).await, site.won(&buyer).await), ([0, 3_000, 0], 0));
        assert_eq!(site.trouble_count(&site.boss).await.unwrap(), 2);
        toss.set(json!({"forgetKeys": true})).await;
        site.restart().await;
        site.pass(16 * DAY).await;
        assert_eq!(site.card_money(&buyer).await.unwrap().sending.0, 0);
        assert_eq!(toss.read("charged").await, 6_000);
    }

    async fn the_audit_names_damage_to_card_money_vouchers_and_withdrawals(site) {
        let (toss, buyer) = (site.take_cards().await, site.person(0).await);
        site.fund(&toss, &buyer, 9_000).await;
        site.cash(&buyer, &site.vouchers(2, 500).await.codes[0]).await.unwrap();
        site.withdraw(&site.boss, buyer.account().unwrap(), form(json!({"amount": 1_000, "reason": "Cash"}))).await.unwrap();
        site.back(&buyer).await;
        let show = site.show(json!({})).await;
        let [payer] = site.buyers(&show, 0).await;
        site.refund(&payer, site.buy_by_card(&toss, &payer, show.dates[0], &[1, 2]).await.tickets[0].ticket_id, None).await.unwrap();
        for (table, column, expected) in [
            ("wallets", "card", "card money is not the sum"),
            ("card_payments", "amount", "without exactly one payment or return"),
            ("card_payments", "entry", "without exactly one payment or return"),
            ("card_returns", "amount", "without exactly one payment or return"),
            ("card_payments", "returned", "miscounts what went back"),
            ("card_payments", "spent", "miscounts what it paid for"),
            ("card_payments", "spent", "is not all in its orders"),
            ("card_payments", "at_gateway", "gateway holds more"),
            ("card_returns", "job", "no job is due"),
            ("tickets", "to_card", "not what was sent to that order's card"),
            ("reservations", "amount", "tenders are not its price"),
            ("voucher_batches", "amount", "voucher was not credited exactly once"),
            ("vouchers", "entry", "voucher was not credited exactly once"),
            ("voucher_batches", "redeemed", "miscounts its vouchers"),
            ("entries", "amount", "withdrawal by hand"),
        ] {
            site.database.execute(&format!("UPDATE {table} SET {column} = {column} + 1")).await;
            let found = site.database.violations().await;
            assert!(found.iter().any(|violation| violation.contains(expected)), "{table}.{column}: {found:?}");
            site.database.execute(&format!("UPDATE {table} SET {column} = {column} - 1")).await;
        }
    }
}

#[test]
fn the_secret_key_is_never_sent_in_the_clear_to_another_machine() {
    assert!(Gateway::new("http://gateway.invalid", String::new(), PATIENT).is_err());
}
