//! Databases that format 1's release wrote, open in this one.
//!
//! `tests/formats/1` has a dump of each database, from a node that was killed in mid-sale. Beside each is what that node
//! had answered, and the gateway's side. Each person there is named for what happened to them.

use std::collections::HashMap;

use rand::{RngExt, SeedableRng, rngs::StdRng, seq::IndexedRandom};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use usher_domain::{
    AccountId, Caller, DateId, Instant, PageQuery, TicketId, TopUp, idempotency::Retry, queue::QueueToken,
    ticket::OrderStatus,
};
use usher_engine::{Clock, Config, Engine, Gateway, Outcome};

use crate::{cards::PATIENT, mail::about, site::*, stand_in::StandIn};

#[derive(Deserialize)]
struct Recording {
    now: Instant,
    people: Vec<Person>,
    gateway: Value,
    /// Requests that carried an idempotency key.
    retries: Vec<Exchange>,
    reads: Vec<Exchange>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Person {
    name: String,
    user_id: AccountId,
    access_token: String,
    queue_token: Option<QueueToken>,
}

#[derive(Deserialize)]
struct Exchange {
    by: String,
    path: String,
    #[serde(default)]
    key: String,
    #[serde(default)]
    body: String,
    result: Value,
}

struct Upgraded {
    site: Site,
    toss: StandIn,
    recording: Recording,
    callers: HashMap<String, Caller>,
}

/// A model of refunds, by order: the card gets its part back first, and never more than it paid.
#[derive(Default)]
struct Cards {
    left: HashMap<i64, i64>,
    returned: HashMap<i64, i64>,
}

impl Cards {
    /// Gives the card's part.
    fn refund(&mut self, order: i64, amount: i64) -> i64 {
        let left = self.left.get_mut(&order).unwrap();
        let part = amount.min(*left);
        *left -= part;
        if part > 0 {
            *self.returned.entry(order).or_default() += part;
        }
        part
    }
}

/// Makes each function a test on each database's dump. Both the audit and the gateway's side are checked at its end.
macro_rules! on_upgraded {
    ($(async fn $name:ident($old:ident) $body:block)+) => {$(
        mod $name {
            use super::*;

            async fn check($old: &mut Upgraded) $body

            #[tokio::test]
            async fn sqlite() {
                Upgraded::from(Database::sqlite(), "sqlite").await.run(check).await;
            }

            #[tokio::test]
            async fn postgres() {
                Upgraded::from(Database::postgres().await, "postgres").await.run(check).await;
            }
        }
    )+};
}

impl Upgraded {
    async fn from(database: Database, name: &str) -> Self {
        let file =
            |kind| std::fs::read_to_string(format!("{}/tests/formats/1/{name}.{kind}", env!("CARGO_MANIFEST_DIR")));
        std::fs::File::create(database.folder.path().join("usher.db")).unwrap();
        database.execute(&file("sql").unwrap()).await;
        let recording: Recording = serde_json::from_str(&file("json").unwrap()).unwrap();
        let toss = StandIn::start("toss");
        toss.set(json!({"known": recording.gateway})).await;
        let mut config =
            Config { database: database.url.clone(), clock: Clock::manual(recording.now), ..Config::default() };
        config.site.top_up = TopUp::Card;
        config.gateway = Some(Gateway::new(&toss.url, "test_sk_stand_in".into(), PATIENT).unwrap());
        let site =
            Site { engine: Engine::open(config.clone()).await.unwrap(), config, database, boss: Caller::operator() };
        assert_eq!(site.database.violations().await, [""; 0]);

        let mut callers = HashMap::from([("operator".to_owned(), Caller::operator())]);
        for person in recording.people.iter().filter(|person| person.name != "erased") {
            let caller = site.identify(&person.access_token).await.unwrap();
            callers.insert(person.name.clone(), Caller { queue_token: person.queue_token, ..caller });
        }
        Self { site, toss, recording, callers }
    }

    async fn run(mut self, check: impl AsyncFnOnce(&mut Self)) {
        check(&mut self).await;
        self.toss.set(json!({})).await;
        for _ in 0..3 {
            self.site.pass(900).await;
        }
        let paid = sqlx::query_as("SELECT reference, amount - returned FROM card_payments WHERE state = 'PAID'");
        let paid: Vec<(String, i64)> = paid.fetch_all(&mut self.site.database.connect().await).await.unwrap();
        let mut held = self.toss.held().await;
        for (reference, amount) in paid {
            assert_eq!(held.remove(&reference), Some(amount), "what the gateway holds of {reference}");
        }
        assert_eq!(held.values().sum::<i64>(), 4_999, "only the disputed payment is outside the ledger");
        self.site.run(async |_| {}).await;
    }

    fn account(&self, name: &str) -> AccountId {
        self.recording.people.iter().find(|person| person.name == name).unwrap().user_id
    }

    /// Everyone's paid orders.
    async fn orders(&self) -> Vec<usher_domain::ticket::Order> {
        let sold = self.site.search_orders(&self.site.boss, "", PageQuery::of(100)).await.unwrap();
        sold.contents.into_iter().map(|sold| sold.order).collect()
    }

    async fn live_tickets(&self, name: &str) -> Vec<TicketId> {
        let orders = self.site.orders(&self.site.boss, self.account(name), true, PageQuery::of(100)).await.unwrap();
        let tickets = orders.contents.iter().flat_map(|order| &order.tickets);
        tickets.filter(|ticket| !ticket.refunded).map(|ticket| ticket.ticket_id).collect()
    }

    /// What the API answers today.
    async fn answer(&self, Exchange { by, path, key, body, .. }: &Exchange) -> Value {
        let (site, all, mut caller) = (&self.site, PageQuery::of(100), self.callers[by].clone());
        caller.retry = Retry::new(key, &format!("/api/v1{path}"), body.as_bytes()).ok().map(Into::into);
        let (caller, body) = (&caller, body.parse().unwrap_or(Value::Null));
        let parts: Vec<&str> = path.split('?').next().unwrap().split('/').skip(1).collect();
        match parts[..] {
            ["admin", "accounts", id] => wire(site.profile(caller, id.parse().unwrap()).await),
            ["admin", "accounts", id, "ledger"] => wire(site.ledger(caller, id.parse().unwrap(), all).await),
            ["admin", "accounts", id, "reservations"] => {
                wire(site.orders(caller, id.parse().unwrap(), false, all).await)
            }
            ["admin", "accounts", id, "credits"] => wire(site.credit(caller, id.parse().unwrap(), form(body)).await),
            ["admin", "accounts", id, "withdrawals"] => {
                wire(site.withdraw(caller, id.parse().unwrap(), form(body)).await)
            }
            ["admin", "journal"] => wire(site.journal(caller, all).await.map(|page| {
                page.map(|usher_engine::DeedRow { deed, actor_name, .. }| {
                    json!({
                        "key": deed.id, "at": deed.at.stamp(), "actor": deed.actor, "actorName": actor_name,
                        "action": deed.action, "subject": deed.target.to_string(),
                    })
                })
            })),
            ["admin", "concerts"] => wire(site.create_concert(caller, form(body)).await),
            ["admin", "concerts", id, "live"] => wire(site.live(caller, id.parse().unwrap()).await),
            ["admin", "dates", id, "gifts"] => wire(site.give_seats(caller, id.parse().unwrap(), form(body)).await),
            ["admin", "check-ins"] => wire(site.check_in(caller, form(body)).await),
            ["admin", "vouchers"] => wire(site.voucher_batches(caller, PageQuery::default()).await),
            ["concerts", id] => wire(site.concert(caller, id.parse().unwrap()).await),
            ["concerts", id, "queue"] => wire(site.join(caller, id.parse().unwrap()).await.map(|made| made.value)),
            ["queue"] => wire(site.token(caller).await),
            ["reservations"] => wire(site.hold(caller, form(body)).await.map(|made| made.value)),
            ["reservations", id, "payment"] => wire(site.pay(caller, id.parse().unwrap()).await.map(|made| made.value)),
            ["reservations", id, "card-payment"] => wire(site.pay_by_card(caller, id.parse().unwrap()).await),
            ["tickets", id, "refund"] => wire(site.refund(caller, id.parse().unwrap(), None).await),
            ["account", "vouchers"] => wire(site.redeem(caller, HERE, form(body)).await.map(|made| made.value)),
            ["account", "card-returns"] => wire(site.send_back(caller).await),
            _ => panic!("{path} is not replayed"),
        }
    }
}

fn wire(outcome: Outcome<impl Serialize>) -> Value {
    json!(outcome.unwrap())
}

/// Where `new` does not say what `old` did. It may have more fields.
fn differences(old: &Value, new: &Value, at: &str) -> Vec<String> {
    match (old, new) {
        (Value::Object(old), _) => old.iter().flat_map(|(name, old)| differences(old, &new[name], name)).collect(),
        (Value::Array(old), Value::Array(new)) if old.len() == new.len() => {
            old.iter().zip(new).flat_map(|(old, new)| differences(old, new, at)).collect()
        }
        _ => Vec::from_iter((old != new).then(|| at.to_owned())),
    }
}

on_upgraded! {
    async fn everything_reads_as_before_and_a_retry_gets_its_first_answer(old) {
        let version = old.site.database.number("SELECT last FROM counters WHERE name = 'ENTRY'").await;
        let (erased, guest) = (old.account("erased").to_string(), old.account("guest").to_string());
        for exchange in old.recording.reads.iter().chain(&old.recording.retries) {
            let expected: &[&str] = match exchange.path.split('/').nth(3).zip(exchange.path.split('/').nth(4)) {
                // The reasons that named an erased person are gone.
                Some((id, "ledger?size=100")) if id == erased => &["note", "note"],
                // A refunded seat that a smaller hall had dropped from its order is back.
                Some((id, "reservations?size=100")) if id == guest => &["seats"],
                _ => &[],
            };
            let answer = old.answer(exchange).await;
            let mut found = differences(&exchange.result, &answer, "");
            found.retain(|field| field != "estimatedWaitSeconds");
            assert_eq!(found, expected, "{}: {answer}", exchange.path);
        }
        assert_eq!(old.site.database.number("SELECT last FROM counters WHERE name = 'ENTRY'").await, version);
        assert!(old.site.profile(&old.site.boss, old.account("erased")).await.unwrap().erased_at.is_some());
    }

    async fn what_was_under_way_is_finished(old) {
        let smtp = old.site.mail_server().await;
        refused!(old.site.pay_by_card(&old.callers["confirming"], "12".parse().unwrap()).await, PaymentInProgress);
        old.site.pass(40).await;
        for name in ["confirming", "agreed"] {
            let orders = old.site.orders(&old.site.boss, old.account(name), false, PageQuery::of(1)).await.unwrap();
            assert_eq!(orders.contents[0].status, OrderStatus::Confirmed, "{name}");
        }
        assert_eq!(old.site.card_money(&old.callers["returning"]).await.unwrap().sending.0, 0);
        assert_eq!(about(&smtp, "이메일 주소 확인").await.len(), 1);
        let causes: Vec<_> = old.site.troubles(&old.site.boss).await.unwrap().failing.iter().map(|job| job.amount.unwrap().0).collect();
        assert_eq!(causes, [5_000], "the disputed payment is still listed, but not a refused return that was sent again");
    }

    async fn stranded_card_money_can_go_back_but_not_what_was_spent_or_repaid(old) {
        for (name, unspent) in [("stranded", 45_000), ("canceled", 50_000), ("repaid", 20_000), ("respent", 0), ("mixed", 0)] {
            assert_eq!(old.site.card_money(&old.callers[name]).await.unwrap().unspent.0, unspent, "{name}");
            if unspent > 0 {
                assert_eq!(old.site.back(&old.callers[name]).await, [unspent, 0, 0], "{name}");
            }
        }
        for (name, to_card, card_money) in [("holder", 50_000, 0), ("respent", 5_000, 45_000), ("mixed", 0, 30_000), ("crossed", 12_000, 8_000)] {
            let refund = old.site.refund(&old.site.boss, old.live_tickets(name).await[0], None).await.unwrap();
            let money = old.site.card_money(&old.callers[name]).await.unwrap();
            assert_eq!((refund.to_card.0, money.unspent.0), (to_card, card_money), "{name}");
        }
    }

    async fn random_refunds_under_gateway_faults_leave_every_won_accounted_for(old) {
        old.site.pass(40).await;
        let (mut rng, mut model) = (StdRng::seed_from_u64(1), Cards::default());
        for order in old.orders().await {
            let by_card = order.paid_with.iter().filter(|tender| tender.card_payment.is_some());
            model.left.insert(order.key.0, by_card.map(|tender| tender.amount.0 - tender.refunded.0).sum());
        }
        let names: Vec<&String> = old.recording.people.iter().map(|person| &person.name).filter(|name| *name != "erased").collect();
        for step in 0..150 {
            let name = *names.choose(&mut rng).unwrap();
            let (site, person) = (&old.site, &old.callers[name]);
            let fault = *[None, None, Some("down"), Some("late"), Some("drop"), Some("refuse"), Some("throttle")].choose(&mut rng).unwrap();
            match rng.random_range(0..6) {
                _ if step == 100 => {
                    for order in old.orders().await.iter().filter(|order| order.date_id == DateId(1)) {
                        model.refund(order.key.0, order.tickets.iter().filter(|row| !row.refunded).map(|row| row.price.0).sum());
                    }
                    site.cancel_date(&site.boss, DateId(1)).await.unwrap();
                    site.pass(0).await;
                }
                0 => old.toss.set(json!({"cancel": fault, "lookUp": rng.random_bool(0.2).then_some("down")})).await,
                1 => drop(site.send_back(person).await),
                2 => drop(site.withdraw(&site.boss, old.account(name), form(json!({"amount": 7_000, "reason": "Cash"}))).await),
                3 if let Some(&ticket) = old.live_tickets(name).await.first() => {
                    let (order, before) = (site.order_of_ticket(person, ticket).await.unwrap(), site.won(person).await);
                    let refund = site.refund(person, ticket, None).await.unwrap();
                    let to_card = model.refund(order.key.0, refund.amount.0);
                    assert_eq!([refund.to_card.0, refund.balance.0], [to_card, before + refund.amount.0 - to_card], "step {step}");
                }
                _ => site.pass(rng.random_range(1..60)).await,
            }
        }
        let returned = "SELECT p.reservation, CAST(sum(r.amount) AS BIGINT) FROM card_returns r JOIN card_payments p ON p.id = r.payment
            WHERE r.date IS NOT NULL GROUP BY p.reservation";
        let returned: Vec<(i64, i64)> = sqlx::query_as(returned).fetch_all(&mut old.site.database.connect().await).await.unwrap();
        assert_eq!(HashMap::from_iter(returned), model.returned);
        assert!(old.site.database.number("SELECT count(*) FROM card_returns WHERE date IS NOT NULL").await >= 5);
    }
}
