//! What is measured. Each scenario gets a fresh server and database, and ends with an audit.

mod baseline;
mod cards;
mod lectures;
mod line;
mod office;
mod overload;
mod reading;
mod rush;
mod sale;
mod soak;

use anyhow::Result;
use rand::{SeedableRng, rngs::StdRng, seq::SliceRandom};
use tokio::time::Instant;
use usher_bench::{API_KEY, Api, Connection, Person, Postgres, Request, Server, Show};

use crate::{
    Database, Options, Scenario,
    load::{Latencies, Load, showing},
    report::{Report, Target},
};

const PER_SECOND: &str = "/s";

pub struct Stage<'a> {
    options: &'a Options,
    report: &'a mut Report,
    api: Api,
    server: Server,
    /// Dropped after the server.
    postgres: Option<Postgres>,
}

impl<'a> Stage<'a> {
    pub async fn new(options: &'a Options, database: Database, report: &'a mut Report) -> Result<Self> {
        let postgres = (database == Database::Postgres).then(Postgres::start).transpose()?;
        let mut server =
            Server::new(&options.binary, postgres.as_ref().map_or("sqlite://usher.db", |postgres| &postgres.url))?;
        server.start().await?;
        Ok(Self { options, report, api: server.api(), server, postgres })
    }

    pub async fn play(mut self, scenario: Scenario) -> Result<()> {
        match scenario {
            Scenario::Line => self.line().await?,
            Scenario::Sale => self.sale().await?,
            Scenario::Lectures => self.lectures().await?,
            Scenario::Office => self.office().await?,
            Scenario::Cards => self.cards().await?,
            Scenario::Soak => self.soak().await?,
        }
        showing("audit", self.server.run(&["audit"])).await
    }

    /// Real accounts are not all made a second before the sale, so what that leaves to be written is not its cost.
    fn let_seeding_settle(&mut self) -> Result<()> {
        if let Some(postgres) = &mut self.postgres {
            postgres.query("VACUUM ANALYZE").and(postgres.query("CHECKPOINT"))?;
        }
        Ok(std::process::Command::new("sync").status().map(drop)?)
    }

    /// Reports a read beside `/healthz`. The two take turns, so that a slow spell of the machine falls on both.
    async fn beside_healthz(
        &mut self,
        work: &str,
        least: f64,
        text: &str,
        request: impl Fn(usize) -> Request,
    ) -> Result<f64> {
        const TURNS: usize = 3;
        let (load, mut rate, mut base) = (Load::timed(self.options.seconds / TURNS as f64), 0.0, 0.0);
        for turn in 0..TURNS {
            base += load.reads(self.api, "ok", |_| Request::new("GET", "/healthz")).await? / TURNS as f64;
            rate += load.reads(self.api, text, |number| request(number * TURNS + turn)).await? / TURNS as f64;
        }
        self.report.ratio(work, (rate, PER_SECOND), ("/healthz", base), Target::AtLeast(least));
        Ok(rate)
    }
}

/// People do not arrive in the order in which they signed up.
fn shuffled<T>(mut items: Vec<T>) -> Vec<T> {
    items.shuffle(&mut StdRng::seed_from_u64(1));
    items
}

/// Spreads consecutive numbers over a slice, as random requests would be.
fn any<T>(items: &[T], number: usize) -> &T {
    &items[((number as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) as usize % items.len()]
}

fn poll(token: &str) -> Request {
    Request::api("GET", "/queue").header("Queue-Token", token)
}

/// Joins, and gives the token, which must have this status.
async fn join(connection: &mut Connection, person: &Person, show: Show, status: &str) -> Result<Box<str>> {
    Ok(connection.send(&person.join(show)).await?.expect(201, status)?.field("token")?.into())
}

async fn millis(work: impl Future<Output = Result<()>>) -> Result<f64> {
    let began = Instant::now();
    work.await.map(|()| began.elapsed().as_secs_f64() * 1e3)
}

/// The milliseconds that an organiser's request takes, which must get 200 with `text`.
async fn timed(api: Api, request: Request, text: &str) -> Result<f64> {
    let mut connection = Connection::open(api.port).await?;
    millis(async { connection.send(&request.bearer(API_KEY)).await?.expect(200, text).map(drop) }).await
}

/// The times of holds and of payments.
struct Checkouts([Latencies; 2]);

impl Checkouts {
    fn new() -> Result<Self> {
        Ok(Self([Latencies::new()?, Latencies::new()?]))
    }

    /// Holds a seat and pays for it.
    async fn buy(
        &self,
        connection: &mut Connection,
        (person, token): (&Person, &str),
        (show, seat): (Show, usize),
        due: Instant,
    ) -> Result<()> {
        let held = connection.send(&person.hold(token, show, seat)).await?;
        let pay = person.pay(token, held.expect(201, "PENDING_PAYMENT")?.field("reservationId")?);
        self.0[0].since(due);
        let paying = Instant::now();
        connection.send(&pay).await?.expect(201, "ticketId")?;
        self.0[1].since(paying);
        Ok(())
    }
}
