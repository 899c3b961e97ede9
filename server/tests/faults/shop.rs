//! Buyers who keep buying and asking again, as pages do, and remember all that they were told.

use std::{cell::Cell, time::Duration};

use futures_util::future::join_all;
use serde_json::{Value, json};
use tokio::time::{sleep, timeout};
use usher_bench::{API_KEY, Api, Connection, Person, Request, Server, Show};

use crate::eventually;

const SHOPPERS: usize = 40;
const SEATS_EACH: usize = 2_000;
/// What each round leaves in the wallet, so that a lost or repeated step shows in the balance.
const CHANGE: u64 = 7;
/// A frozen node never answers, and a client moves on.
const PATIENCE: Duration = Duration::from_secs(3);

pub struct Shop {
    ports: Vec<u16>,
    people: Vec<Person>,
    pub show: Show,
    lecture: u64,
    closing: Cell<bool>,
    pub sold: Cell<usize>,
    pub busy: Cell<usize>,
}

/// Each shopper's receipts, in order.
pub type Receipts = Vec<Vec<Value>>;

impl Shop {
    pub async fn open(ports: &[u16]) -> Self {
        let api = Api { port: ports[0] };
        let rules = json!({"seatsPerBuyer": SEATS_EACH, "holdSeconds": 1_800, "queue": {"activeLimit": SHOPPERS}});
        Self {
            ports: ports.into(),
            people: api.people(0..SHOPPERS, Some(0)).await.unwrap(),
            show: api.show(SHOPPERS * SEATS_EACH, rules).await.unwrap(),
            lecture: api.lecture().await.unwrap(),
            closing: Cell::new(false),
            sold: Cell::new(0),
            busy: Cell::new(0),
        }
    }

    /// Sells before, during and after `trouble`.
    pub async fn sell_through(&self, trouble: impl Future<Output = ()>) -> Receipts {
        let directing = async {
            self.sells(SHOPPERS).await;
            trouble.await;
            self.sells(SHOPPERS).await;
            self.closing.set(true);
        };
        tokio::join!(join_all((0..SHOPPERS).map(|shopper| self.shop(shopper))), directing).0
    }

    pub async fn sells(&self, more: usize) {
        let goal = self.sold.get() + more;
        eventually("more sales", async || self.sold.get() >= goal).await;
    }

    /// What was acknowledged is there, once, and nothing else is.
    pub async fn reconcile(&self, server: &Server, receipts: &Receipts) {
        let api = server.api();
        for (person, receipts) in self.people.iter().zip(receipts) {
            let sold = |order: &Value| {
                let codes: Vec<Value> =
                    order["tickets"].as_array().unwrap().iter().map(|ticket| ticket["code"].clone()).collect();
                (order["reservationId"].clone(), codes)
            };
            let orders = api.rows(&person.0, "/reservations").await.unwrap();
            assert_eq!(
                orders.iter().rev().map(sold).collect::<Vec<_>>(),
                receipts.iter().map(sold).collect::<Vec<_>>()
            );
            let ledger = api.rows(&person.0, "/account/ledger").await.unwrap();
            let balance = ledger.iter().map(|line| line["amount"].as_i64().unwrap()).sum::<i64>() as u64;
            assert_eq!((ledger.len(), balance), (2 * receipts.len(), CHANGE * receipts.len() as u64));
        }
        let count = receipts.iter().map(Vec::len).sum::<usize>();
        assert_eq!(api.rows(API_KEY, "/lectures/trainees").await.unwrap().len(), count);
        let path = format!("/admin/concerts/{}/live", self.show.id);
        eventually("the live figures to match", async || {
            let live = api.organise("GET", &path, Value::Null).await.unwrap();
            live["sold"] == count && live["held"] == 0 && live["active"] == 0
        })
        .await;
        server.run(&["audit"]).await.unwrap();
        println!("{count} purchases reconciled; {} were answered BUSY on the way", self.busy.get());
    }

    /// Each step needs the one before to have survived.
    async fn shop(&self, shopper: usize) -> Vec<Value> {
        let (person, organiser, mut receipts) = (&self.people[shopper], Person(API_KEY.into()), Vec::new());
        let mut client = Client { shop: self, turn: shopper, connection: None };
        for seat in (shopper * SEATS_EACH + 1..).take(SEATS_EACH).take_while(|_| !self.closing.get()) {
            let joined = client.persist(person.join(self.show)).await;
            let token = joined["token"].as_str().unwrap();
            let charge = person.admitted(token, "POST", "/wallet/charges").json(json!({"amount": Api::PRICE + CHANGE}));
            client.persist(charge.header("Idempotency-Key", seat)).await;
            let hold = client.persist(person.hold(token, self.show, seat)).await;
            receipts.push(client.persist(person.pay(token, &hold["reservationId"].to_string())).await);
            client.persist(organiser.apply(self.lecture, seat).header("Idempotency-Key", seat)).await;
            self.sold.set(self.sold.get() + 1);
        }
        receipts
    }
}

struct Client<'a> {
    shop: &'a Shop,
    /// Picks the node, and moves on after each failure.
    turn: usize,
    connection: Option<Connection>,
}

impl Client<'_> {
    /// Asks until there is an answer, which must be a success.
    async fn persist(&mut self, request: Request) -> Value {
        loop {
            if let Ok(Some(result)) = timeout(PATIENCE, self.ask(&request)).await {
                return result;
            }
            self.turn += 1;
            sleep(Duration::from_millis(30)).await;
        }
    }

    async fn ask(&mut self, request: &Request) -> Option<Value> {
        let mut connection = match self.connection.take() {
            Some(connection) => connection,
            None => Connection::open(self.shop.ports[self.turn % self.shop.ports.len()]).await.ok()?,
        };
        let reply = connection.send(request).await.ok()?;
        match reply.status {
            503 => self.shop.busy.set(self.shop.busy.get() + usize::from(reply.expect(503, "BUSY").is_ok())),
            // 502 is a proxy's word for a node that died.
            429 | 502 => {}
            _ => {
                let result = reply.result().unwrap();
                self.connection = Some(connection);
                return Some(result);
            }
        }
        None
    }
}
