//! A sale in progress and a lecture, with one of each kind of caller.

use std::sync::atomic::{AtomicU32, Ordering};
use std::time::SystemTime;

use chrono::{DateTime, Days, Utc};
use serde_json::{Value, json};

use crate::server::{Ask, Server};

pub const CALLERS: [&str; 9] =
    ["nobody", "buyer", "rival", "waiting", "employee", "colleague", "door", "lectures-key", "organiser"];

#[derive(Default)]
pub struct Person {
    pub credential: String,
    pub queue_token: String,
}

/// The buyer and the rival have their turn. The buyer holds seat 1 and has a ticket for seat 2.
/// The employee has the lecture's only place.
pub struct Scene {
    people: Vec<Person>,
    ids: Vec<(&'static str, String)>,
}

pub fn in_days(days: u64) -> String {
    let now = SystemTime::UNIX_EPOCH.elapsed().unwrap().as_secs() as i64;
    json!(DateTime::<Utc>::from_timestamp(now, 0).unwrap() + Days::new(days)).as_str().unwrap().to_owned()
}

pub fn concert_form(name: &str) -> Value {
    let date = json!({"startsAt": in_days(30), "venue": name, "price": 1_000});
    json!({"name": name, "artist": name, "description": name, "queue": {"activeLimit": 2}, "dates": [date]})
}

pub fn lecture_form(name: &str) -> Value {
    json!({"name": name, "location": name, "releasedAt": in_days(2), "trainer": name, "maxTraineeCount": 1, "content": name})
}

fn plain(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

impl Scene {
    pub async fn new(server: &Server) -> Self {
        Self::named(server, "Sample").await
    }

    /// Every text that a person could type is `name`.
    pub async fn named(server: &Server, name: &str) -> Self {
        static SCENES: AtomicU32 = AtomicU32::new(0);
        let serial = SCENES.fetch_add(1, Ordering::Relaxed);
        let account = |who: &str| {
            let (id, is_staff) = (format!("{who}{serial}"), matches!(who, "employee" | "colleague"));
            json!({"externalId": id, "name": name, "credit": 9_000, "traineeId": is_staff.then_some(&id)})
        };
        let (accounts, concert, lecture, key) = tokio::join!(
            server.done("POST /admin/accounts", json!({"accounts": CALLERS.map(account)})),
            server.done("POST /admin/concerts", concert_form(name)),
            server.done("POST /lectures", lecture_form(name)),
            server.done("POST /admin/keys", json!({"name": name, "role": "LECTURES"})),
        );
        let of = |who: &str| &accounts[position(who)];
        let mut scene = Self {
            people: CALLERS
                .map(|who| Person { credential: plain(&of(who)["accessToken"]), ..Person::default() })
                .into(),
            ids: vec![
                ("concert", plain(&concert["concertId"])),
                ("date", plain(&concert["dates"][0]["dateId"])),
                ("lecture", plain(&lecture["lectureKey"])),
                ("key", plain(&key["keyId"])),
                ("user", plain(&of("buyer")["userId"])),
                ("trainee", format!("employee{serial}")),
            ],
        };
        scene.people[position("nobody")].credential.clear();
        scene.people[position("lectures-key")].credential = plain(&key["apiKey"]);
        for (who, role) in [("door", "DOOR"), ("organiser", "ORGANISER")] {
            server.done(&format!("PATCH /admin/accounts/{}", plain(&of(who)["userId"])), json!({"role": role})).await;
        }
        scene.open_the_sale(server).await;
        scene.call(server, "employee", "POST /lectures/{lecture}/trainees/{trainee}", json!({})).await;
        scene
    }

    async fn open_the_sale(&mut self, server: &Server) {
        for who in ["buyer", "rival", "waiting"] {
            let token = self.call(server, who, "POST /concerts/{concert}/queue", json!({})).await;
            self.people[position(who)].queue_token = plain(&token["token"]);
        }
        let seat = json!({"dateId": self.fill("{date}").parse::<i64>().unwrap(), "seatNumbers": [1]});
        let hold = self.call(server, "buyer", "POST /reservations", seat).await;
        let gift = json!({"userId": self.fill("{user}"), "seatNumbers": [2]});
        let receipt = server.done(&self.fill("POST /admin/dates/{date}/gifts"), gift).await;
        self.ids.extend([
            ("reservation", plain(&hold["reservationId"])),
            ("order", plain(&receipt["reservationId"])),
            ("ticket", plain(&receipt["tickets"][0]["ticketId"])),
            ("code", plain(&receipt["tickets"][0]["code"])),
        ]);
    }

    /// Adds a voucher, a cancelled date, and a card payment of the buyer's where the site takes cards.
    pub async fn with_funding(mut self, server: &Server) -> Self {
        let (batch, charged, concert) = tokio::join!(
            server.done("POST /admin/vouchers", json!({"label": "Sample", "amount": 1_000, "count": 1})),
            self.call(server, "buyer", "POST /wallet/charges", json!({"amount": 1_000})),
            server.done("POST /admin/concerts", concert_form("Called off")),
        );
        let date = plain(&concert["dates"][0]["dateId"]);
        server.done(&format!("POST /admin/dates/{date}/cancellation"), json!({})).await;
        self.ids.extend([("batch", plain(&batch["batchId"])), ("voucher", plain(&batch["codes"][0]))]);
        self.ids.extend([("canceled-date", date), ("job", "1".to_owned())]);
        if let Some((_, number)) = charged["checkoutUrl"].as_str().and_then(|url| url.rsplit_once('/')) {
            let (payment, _) = number.split_once('-').unwrap();
            self.ids.extend([("payment", payment.to_owned()), ("order-number", number.to_owned())]);
        }
        self
    }

    pub fn person(&self, who: &str) -> &Person {
        &self.people[position(who)]
    }

    /// Puts this scene's ids in place of `{concert}` and the like.
    pub fn fill(&self, text: &str) -> String {
        self.ids.iter().fold(text.to_owned(), |text, (name, id)| text.replace(&format!("{{{name}}}"), id))
    }

    pub async fn call(&self, server: &Server, who: &str, route: &str, body: Value) -> Value {
        let Person { credential, queue_token } = self.person(who);
        let request = server.api_as(credential, &self.fill(route)).header("queue-token", queue_token);
        request.json(&body).reply().await.result()
    }

    /// A request for a page, from that person's browser.
    pub fn browse(&self, server: &Server, who: &str, route: &str) -> reqwest::RequestBuilder {
        server.request(&self.fill(route)).header("cookie", format!("usher_session={}", self.person(who).credential))
    }
}

fn position(who: &str) -> usize {
    CALLERS.iter().position(|caller| *caller == who).unwrap()
}
