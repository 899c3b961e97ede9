//! How those who are buying fare during a rush and a draw.

use std::{
    cell::Cell,
    time::{Duration, SystemTime},
};

use anyhow::{Context, Result, ensure};
use serde_json::json;
use tokio::time::{Instant, sleep};
use usher_bench::{Api, Person, Request, Show};

use super::{Checkouts, Stage, any, line::join_all, poll};
use crate::{
    load::Load,
    report::{Target::AtMost, number},
};

const PURCHASES_A_SECOND: f64 = 200.0;

/// People whose turn it is, each of whom buys once.
pub(super) struct Buyers {
    show: Show,
    people: Vec<(Person, Box<str>)>,
    next: Cell<usize>,
}

impl Buyers {
    pub fn new(show: Show, tokens: Vec<Box<str>>, people: Vec<Person>) -> Self {
        Self { show, people: people.into_iter().zip(tokens).collect(), next: Cell::new(0) }
    }

    pub async fn buy_for(&self, api: Api, seconds: f64) -> Result<Checkouts> {
        let (checkouts, load) =
            (Checkouts::new()?, Load { connections: 64, rate: Some(PURCHASES_A_SECOND), ..Load::timed(seconds) });
        let buying = load.run(api, async |connection, _, due| {
            let index = self.next.replace(self.next.get() + 1);
            let (person, token) = self.people.get(index).context("the buyers ran out")?;
            checkouts.buy(connection, (person, token), (self.show, index + 1), due).await
        });
        buying.await?;
        Ok(checkouts)
    }
}

impl Stage<'_> {
    /// `people` join at half of `capacity` while those with `tokens` poll as often. Gives the new tokens.
    pub(super) async fn rush(
        &mut self,
        buyers: &Buyers,
        idle: &Checkouts,
        (people, tokens): (&[Person], &[Box<str>]),
        capacity: f64,
    ) -> Result<Vec<Box<str>>> {
        let (api, rate) = (self.api, capacity / 2.0);
        let seconds = people.len() as f64 / rate;
        let polling = Load { rate: Some(rate), connections: 128, ..Load::timed(seconds) };
        let joining = Load { rate: Some(rate), connections: 512, ..Load::counted(people.len()) };
        let ((arrived, joins), polls, busy) = tokio::try_join!(
            join_all(api, joining, buyers.show, people, "position"),
            polling.reads(api, "position", |number| poll(any::<Box<str>>(tokens, number))),
            buyers.buy_for(api, seconds),
        )?;
        for (index, work) in ["Hold p99 in a rush", "Payment p99 in a rush"].into_iter().enumerate() {
            let idle = idle.0[index].millis(0.99);
            let beside = format!("idle: {}; {} joins and {} polls /s", number(idle), number(joins), number(polls));
            self.report.figure(work, (busy.0[index].millis(0.99), "ms"), beside, AtMost((5.0 * idle).max(50.0)));
        }
        Ok(arrived)
    }

    /// Fills the line of a second concert, first at twice `capacity`, and then opens it with a draw.
    pub(super) async fn overload_and_draw(&mut self, buyers: &Buyers, people: &[Person], capacity: f64) -> Result<()> {
        let rules = json!({"saleOpensAt": "2098-01-01T00:00", "queue": {"earlyArrivals": "SHUFFLE"}});
        let show = self.api.show(50, rules).await?;
        let (joins, spare) = (("Joins", capacity), people.len() / 10);
        let joined = self.overload(joins, (show, &people[spare..]), async |_, _, _| Ok(true)).await?;
        let joined = std::iter::repeat_n(false, spare).chain(joined);
        let rest: Vec<Person> =
            people.iter().zip(joined).filter(|(_, joined)| !joined).map(|(person, _)| person.clone()).collect();
        let tokens = self.fill(show, &rest, "WAITING").await?.0;
        self.draw(buyers, show, &tokens[0]).await
    }

    async fn draw(&mut self, buyers: &Buyers, show: Show, token: &str) -> Result<()> {
        let (api, lead) = (self.api, Duration::from_secs(1));
        let (opens, opening) = (Instant::now() + lead, chrono::DateTime::<chrono::Utc>::from(SystemTime::now() + lead));
        api.organise("PATCH", &format!("/admin/concerts/{}", show.id), json!({"saleOpensAt": opening})).await?;
        let positions = async {
            while api.call(poll(token)).await?["position"].is_null() {
                ensure!(opens.elapsed().as_secs() < 60, "the draw was not made");
                sleep(Duration::from_millis(20)).await;
            }
            Ok(opens.elapsed().as_secs_f64())
        };
        let (seconds, checkouts) = tokio::try_join!(positions, buyers.buy_for(api, 5.0))?;
        let entrants =
            api.call(Request::api("GET", format_args!("/concerts/{}", show.id))).await?["shuffle"]["entrants"].clone();
        ensure!(entrants == self.options.people, "the draw had {entrants} entrants");
        self.report.figure("Draw: positions shown after", (seconds, "s"), String::new(), AtMost(5.0));
        self.report.figure("Draw: slowest payment", (checkouts.0[1].millis(1.0), "ms"), String::new(), AtMost(250.0));
        Ok(())
    }
}
