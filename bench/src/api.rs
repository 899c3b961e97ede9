//! The calls that set up a sale, and the requests of a buyer.

use std::ops::Range;

use anyhow::{Context, Result};
use serde_json::{Value, json};

use crate::{API_KEY, Connection, Request};

/// Far enough ahead for any run.
const STARTS_AT: &str = "2099-05-01T19:00:00";

#[derive(Clone, Copy)]
pub struct Api {
    pub port: u16,
}

#[derive(Clone, Copy)]
pub struct Show {
    pub id: u64,
    pub date: u64,
}

/// An account's access token.
#[derive(Clone)]
pub struct Person(pub Box<str>);

impl Api {
    pub const PRICE: u64 = 1_000;

    pub async fn call(self, request: Request) -> Result<Value> {
        Connection::open(self.port).await?.send(&request).await?.result()
    }

    pub async fn organise(self, method: &str, path: &str, body: Value) -> Result<Value> {
        let request = Request::api(method, path).bearer(API_KEY);
        self.call(if body.is_null() { request } else { request.json(body) }).await
    }

    /// Accounts named for these numbers. With `credit`, each is also the employee with that number.
    pub async fn people(self, numbers: Range<usize>, credit: Option<u64>) -> Result<Vec<Person>> {
        let account = |number: usize| {
            let trainee = credit.map(|_| number.to_string());
            json!({"externalId": number.to_string(), "name": format!("Buyer {number}"), "traineeId": trainee, "credit": credit})
        };
        let mut people = Vec::with_capacity(numbers.len());
        for first in numbers.clone().step_by(1_000) {
            let accounts: Vec<Value> = (first..numbers.end.min(first + 1_000)).map(account).collect();
            let made = self.organise("POST", "/admin/accounts", json!({"accounts": accounts})).await?;
            let tokens = made.as_array().context("no accounts")?.iter().filter_map(|one| one["accessToken"].as_str());
            people.extend(tokens.map(|token| Person(token.into())));
        }
        Ok(people)
    }

    /// One date of `seats` seats, a multiple of 50, of which the first 50 are section 1. `fields` are the concert's.
    pub async fn show(self, seats: usize, mut fields: Value) -> Result<Show> {
        let section = |rows: usize| json!({"name": "Stand", "rows": rows, "seatsPerRow": 10, "price": Self::PRICE});
        let rest = (50..seats).step_by(2_000).map(|first| section((seats - first).min(2_000) / 10));
        let sections: Vec<Value> = std::iter::once(section(5)).chain(rest).collect();
        fields["dates"] = json!([{"startsAt": STARTS_AT, "venue": "Sample Arena", "sections": sections}]);
        (fields["name"], fields["artist"]) = ("Sample Night".into(), "Sample Band".into());
        let made = self.organise("POST", "/admin/concerts", fields).await?;
        let ids = made["concertId"].as_u64().zip(made["dates"][0]["dateId"].as_u64());
        ids.map(|(id, date)| Show { id, date }).context("no ids")
    }

    /// The request that makes a lecture for tomorrow, with room for all.
    pub fn new_lecture() -> Request {
        let tomorrow = chrono::DateTime::<chrono::Utc>::from(std::time::SystemTime::now()) + chrono::Days::new(1);
        Request::api("POST", "/lectures").bearer(API_KEY).json(json!({
            "name": "Reading a flame graph", "location": "Room 4", "releasedAt": tomorrow, "trainer": "Sample Speaker",
            "maxTraineeCount": 2_000_000_000, "content": "Bring a slow query.",
        }))
    }

    pub async fn lecture(self) -> Result<u64> {
        self.call(Self::new_lecture()).await?["lectureKey"].as_u64().context("no key")
    }

    /// Every row of a paged route.
    pub async fn rows(self, bearer: &str, path: &str) -> Result<Vec<Value>> {
        let (mut rows, mut after) = (Vec::new(), String::new());
        loop {
            let mut page =
                self.call(Request::api("GET", format_args!("{path}?size=100{after}")).bearer(bearer)).await?;
            rows.append(page["contents"].as_array_mut().context("no contents")?);
            if page["hasNext"] != true {
                return Ok(rows);
            }
            after = format!("&lastKey={}", page["lastKey"]);
        }
    }
}

impl Person {
    pub fn join(&self, show: Show) -> Request {
        Request::api("POST", format_args!("/concerts/{}/queue", show.id)).bearer(&self.0)
    }

    /// A request that needs the queue token.
    pub fn admitted(&self, token: &str, method: &str, path: impl std::fmt::Display) -> Request {
        Request::api(method, path).bearer(&self.0).header("Queue-Token", token)
    }

    pub fn hold(&self, token: &str, show: Show, seat: usize) -> Request {
        self.admitted(token, "POST", "/reservations")
            .json(format_args!(r#"{{"dateId":{},"seatNumbers":[{seat}]}}"#, show.date))
    }

    pub fn pay(&self, token: &str, reservation: &str) -> Request {
        self.admitted(token, "POST", format_args!("/reservations/{reservation}/payment"))
    }

    pub fn apply(&self, lecture: u64, trainee: usize) -> Request {
        Request::api("POST", format_args!("/lectures/{lecture}/trainees/{trainee}")).bearer(&self.0)
    }
}
