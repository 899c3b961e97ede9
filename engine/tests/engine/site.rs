//! A site of its own for each test, and builders for what tests need on it.

use std::{
    net::{IpAddr, Ipv4Addr},
    ops::Deref,
};

use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use sqlx::{AnyConnection, AssertSqlSafe, Connection, Executor};
use usher_domain::{
    Caller, ConcertId, DateId, Instant, LectureId, PageQuery, Site as Settings, TopUp,
    idempotency::Retry,
    queue::Standing,
    ticket::{Order, Receipt},
};
use usher_engine::{Clock, Config, Engine, Outcome};

/// Monday 1 March 2027, noon in Seoul.
pub const START: Instant = Instant(1_803_870_000_000);
pub const PRICE: i64 = 7_000;
pub const DAY: i64 = 86_400;
pub const HERE: IpAddr = IpAddr::V4(Ipv4Addr::LOCALHOST);

/// Makes each function a test on SQLite and a test on PostgreSQL. The site is audited when it ends.
macro_rules! on_both {
    ($(async fn $name:ident($site:ident) $body:block)+) => {$(
        mod $name {
            use super::*;

            async fn check($site: &mut $crate::site::Site) $body

            #[tokio::test]
            async fn sqlite() {
                $crate::site::Site::on($crate::site::Database::sqlite()).await.run(check).await;
            }

            #[tokio::test]
            async fn postgres() {
                $crate::site::Site::on($crate::site::Database::postgres().await).await.run(check).await;
            }
        }
    )+};
}

/// Asserts a refusal's code, and that it names a field if one is given.
macro_rules! refused {
    ($outcome:expr, $code:ident $(, $field:expr)?) => {{
        let refusal = $outcome.map(drop).expect_err("a refusal");
        assert_eq!(refusal.code, usher_domain::Code::$code, "{refusal}");
        $(assert!(refusal.fault($field).is_some(), "{refusal}");)?
    }};
}

pub struct Database {
    pub url: String,
    pub folder: tempfile::TempDir,
}

impl Database {
    pub fn sqlite() -> Self {
        let folder = tempfile::tempdir().unwrap();
        Self { url: format!("sqlite://{}/usher.db", folder.path().display()), folder }
    }

    /// A schema of its own, which is much quicker to make than a database.
    pub async fn postgres() -> Self {
        let server =
            std::env::var("USHER_TEST_POSTGRES").expect("USHER_TEST_POSTGRES names a server: scripts/test starts one");
        let schema = format!("test_{}", rand::random::<u64>());
        let url = format!("{server}?options=-c%20search_path%3D{schema},pg_catalog");
        let database = Self { url, folder: tempfile::tempdir().unwrap() };
        database.execute(&format!("CREATE SCHEMA {schema}")).await;
        database
    }

    /// Makes it an empty database of the first release, for a test to fill by SQL before it opens an engine.
    pub async fn format_1(&self) {
        let mut schema = include_str!("../../../migrations/1.sql").to_owned();
        if self.is_sqlite() {
            std::fs::File::create(self.folder.path().join("usher.db")).unwrap();
        } else {
            schema = schema.replace(" WITHOUT ROWID", "").replace(" TEXT", " TEXT COLLATE \"C\"");
        }
        self.execute(&format!("{schema} INSERT INTO site VALUES (1, 0)")).await;
    }

    pub fn is_sqlite(&self) -> bool {
        self.url.starts_with("sqlite:")
    }

    pub async fn connect(&self) -> AnyConnection {
        sqlx::any::install_default_drivers();
        AnyConnection::connect(&self.url).await.unwrap()
    }

    pub async fn execute(&self, sql: &str) {
        let mut connection = self.connect().await;
        connection.execute(AssertSqlSafe(sql)).await.unwrap();
        connection.close().await.unwrap();
    }

    pub async fn number(&self, sql: &str) -> i64 {
        sqlx::query_scalar(AssertSqlSafe(sql)).fetch_one(&mut self.connect().await).await.unwrap()
    }

    pub async fn violations(&self) -> Vec<String> {
        usher_engine::audit(&self.url, |_, _| {}).await.unwrap()
    }
}

pub struct Site {
    pub engine: Engine,
    pub config: Config,
    pub database: Database,
    /// An organiser.
    pub boss: Caller,
}

impl Deref for Site {
    type Target = Engine;

    fn deref(&self) -> &Engine {
        &self.engine
    }
}

#[derive(Clone)]
pub struct Show {
    pub id: ConcertId,
    pub dates: Vec<DateId>,
}

pub fn form<T: DeserializeOwned>(fields: Value) -> T {
    serde_json::from_value(fields).unwrap()
}

/// RFC 3339, this many seconds after the start of the test.
pub fn at(seconds: i64) -> String {
    START.plus_seconds(seconds).stamp().to_rfc3339()
}

pub fn date(days: i64) -> Value {
    json!({"startsAt": at(days * DAY), "venue": "Harbour Hall", "price": PRICE})
}

pub fn hall(rows: u32, seats_per_row: u32) -> Value {
    let section = json!({"name": "Floor", "rows": rows, "seatsPerRow": seats_per_row, "price": PRICE});
    json!({"startsAt": at(40 * DAY), "venue": "Harbour Hall", "sections": [section]})
}

/// The same caller, sending an idempotency key with a request.
pub fn keyed(caller: &Caller, key: &str, request: &str) -> Caller {
    Caller { retry: Some(Retry::new(key, request, b"").unwrap().into()), ..caller.clone() }
}

impl Site {
    pub async fn on(database: Database) -> Self {
        let site = Settings { top_up: TopUp::Free, ..Settings::default() };
        let config = Config { database: database.url.clone(), site, clock: Clock::manual(START), ..Config::default() };
        Self { engine: Engine::open(config.clone()).await.unwrap(), config, database, boss: Caller::operator() }
    }

    pub async fn run(mut self, check: impl AsyncFnOnce(&mut Self)) {
        check(&mut self).await;
        self.engine.close().await;
        assert_eq!(self.database.violations().await, [""; 0]);
    }

    /// Another node on the same database.
    pub async fn node(&self) -> Engine {
        Engine::open(self.config.clone()).await.unwrap()
    }

    /// Starts afresh with `self.config`, which a test may have changed.
    pub async fn restart(&mut self) {
        self.engine.close().await;
        self.engine = self.node().await;
    }

    /// Moves the clock, and runs no scheduler.
    pub fn skip(&self, seconds: i64) {
        self.config.clock.advance(seconds * 1000);
    }

    /// Moves the clock, and runs the schedulers.
    pub async fn pass(&self, seconds: i64) {
        self.skip(seconds);
        self.tick().await.unwrap();
    }

    /// A concert with one 50-seat date in 40 days, but for `fields`.
    pub async fn show(&self, fields: Value) -> Show {
        let made = self.try_show(fields).await.unwrap();
        Show { id: made.concert_id, dates: made.dates.iter().map(|date| date.date_id).collect() }
    }

    pub async fn try_show(&self, fields: Value) -> Outcome<usher_domain::concert::NewConcert> {
        let usual = json!({"name": "겨울 등대", "artist": "The Tide Tables", "dates": [date(40)]});
        self.create_concert(&self.boss, form(merged(usual, fields))).await
    }

    /// A lecture in two days, but for `fields`.
    pub async fn talk(&self, capacity: u32, fields: Value) -> LectureId {
        let usual = json!({
            "name": "Reading an index", "location": "Annex 4", "releasedAt": at(2 * DAY), "trainer": "Sample Speaker",
            "maxTraineeCount": capacity, "content": "Bring a slow query.",
        });
        self.create_lecture(&self.boss, form(merged(usual, fields)), self.zone()).await.unwrap()
    }

    pub async fn people(&self, count: usize, credit: i64) -> Vec<Caller> {
        self.import(
            (0..count).map(|_| json!({"externalId": rand::random::<u64>().to_string(), "credit": credit})).collect(),
        )
        .await
    }

    pub async fn person(&self, credit: i64) -> Caller {
        self.people(1, credit).await.remove(0)
    }

    pub async fn employee(&self, number: &str) -> Caller {
        self.import(vec![json!({"externalId": number, "traineeId": number})]).await.remove(0)
    }

    async fn import(&self, accounts: Vec<Value>) -> Vec<Caller> {
        let mut callers = Vec::new();
        for accounts in accounts.chunks(1_000) {
            let made = self.import_accounts(&self.boss, form(json!({"accounts": accounts}))).await.unwrap();
            let found = futures_util::future::join_all(made.iter().map(|one| self.identify(&one.access_token))).await;
            callers.extend(found.into_iter().map(Result::unwrap));
        }
        callers
    }

    /// Joins, and keeps the token for later calls.
    pub async fn enter(&self, person: &mut Caller, show: &Show) -> Standing {
        let standing = self.join(person, show.id).await.unwrap().value;
        person.queue_token = Some(standing.token);
        standing
    }

    /// New accounts that join in this order.
    pub async fn crowd(&self, show: &Show, count: usize, credit: i64) -> Vec<Caller> {
        let mut people = self.people(count, credit).await;
        let joined = futures_util::future::join_all(people.iter().map(|person| self.join(person, show.id))).await;
        for (person, joined) in people.iter_mut().zip(joined) {
            person.queue_token = Some(joined.unwrap().value.token);
        }
        people
    }

    pub async fn buyers<const N: usize>(&self, show: &Show, credit: i64) -> [Caller; N] {
        self.crowd(show, N, credit).await.try_into().unwrap()
    }

    pub async fn token(&self, person: &Caller) -> Outcome<Standing> {
        self.poll(person.queue_token.unwrap()).await
    }

    /// Each person's position: 0 when active, -1 when they have none, and -2 when the token is dead.
    pub async fn places<'a>(&self, people: impl IntoIterator<Item = &'a Caller>) -> Vec<i64> {
        let mut places = Vec::new();
        for person in people {
            places.push(self.token(person).await.map_or(-2, |standing| standing.position.map_or(-1, i64::from)));
        }
        places
    }

    pub async fn take(&self, person: &Caller, date: DateId, seats: &[i64]) -> Outcome<Order> {
        Ok(self.hold(person, form(json!({"dateId": date, "seatNumbers": seats}))).await?.value)
    }

    pub async fn buy(&self, person: &Caller, date: DateId, seats: &[i64]) -> Receipt {
        let hold = self.take(person, date, seats).await.unwrap();
        self.pay(person, hold.reservation_id).await.unwrap().value
    }

    pub async fn won(&self, person: &Caller) -> i64 {
        self.balance(person, person.account().unwrap()).await.unwrap().balance.0
    }

    pub async fn steer_to(&self, show: &Show, fields: Value) {
        self.steer(&self.boss, show.id, form(fields)).await.unwrap();
    }

    /// Who has a place at a lecture, in order of application.
    pub async fn enrolled(&self, lecture: LectureId) -> Vec<String> {
        let applicants = self.applicants(&self.boss, lecture).await.unwrap();
        applicants.iter().map(|(application, _)| application.trainee.to_string()).collect()
    }

    pub fn listed(&self) -> Vec<LectureId> {
        self.listed_lectures(&self.boss, PageQuery::of(100))
            .unwrap()
            .contents
            .iter()
            .map(|lecture| lecture.id)
            .collect()
    }

    pub fn scores(&self) -> Vec<(LectureId, u32)> {
        self.ranking(&self.boss).unwrap().iter().map(|(lecture, score)| (lecture.id, *score)).collect()
    }
}

fn merged(mut usual: Value, fields: Value) -> Value {
    usual.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    usual
}
