//! Purchases and sign-ups, against the row-lock design.

use anyhow::{Result, ensure};
use serde_json::json;
use usher_bench::{Api, Person, Request, Show};

use super::{Checkouts, PER_SECOND, Stage, baseline, join, overload::is_busy, shuffled};
use crate::{
    load::{Load, showing},
    report::Target::{AtLeast, AtMost},
};

const EMPLOYEES: usize = 200_000;
const SEATS: usize = 100_000;

impl Stage<'_> {
    pub(super) async fn sale(&mut self) -> Result<()> {
        let (api, seconds) = (self.api, self.options.seconds);
        self.report.figure("Memory, idle", (self.server.megabytes()?, "MB"), String::new(), AtMost(40.0));
        let people = showing("accounts", api.people(0..EMPLOYEES, Some(10 * Api::PRICE))).await?;
        let people = shuffled(people.into_iter().enumerate().collect());

        self.let_seeding_settle()?;

        let lecture = api.lecture().await?;
        let load = Load { seconds, ..Load::crowd(EMPLOYEES) };
        let signed_up = load.run(api, async |connection, index, _| {
            let (number, person) = &people[index];
            connection.send(&person.apply(lecture, *number)).await?.expect(204, "").map(drop)
        });
        let (signed_up, base) = (signed_up.await?, baseline::row_lock("sign-up", seconds)?);
        let left =
            api.organise("GET", &format!("/lectures/{lecture}"), json!(null)).await?["remainTraineeCount"].clone();
        ensure!(left == 2_000_000_000 - signed_up.count, "{} signed up, and {left} places are left", signed_up.count);
        self.report.ratio("Sign-ups, one lecture", (signed_up.rate(), PER_SECOND), ("row lock", base), AtLeast(8.0));

        let people: Vec<Person> = people.into_iter().map(|(_, person)| person).rev().collect();
        let (stadium, capacity) = self.purchases(&people).await?;
        self.venue_growth(&people[SEATS..], stadium).await?;
        self.reading(&people[SEATS + 10_000..], &people[..1_000]).await?;
        self.overload_of_purchases(&people[SEATS..], capacity).await
    }

    /// Gives the concert, and the purchases a second.
    async fn purchases(&mut self, people: &[Person]) -> Result<(Show, f64)> {
        let (api, seconds, checkouts) = (self.api, self.options.seconds, Checkouts::new()?);
        let show = api.show(SEATS, json!({"queue": {"activeLimit": 1_000_000}})).await?;
        // The first section stays free, for comparing with a small venue.
        let seats = shuffled((51..=SEATS).collect());
        let load = Load { seconds, ..Load::crowd(seats.len()) };
        let bought = load.run(api, async |connection, index, due| {
            let token = join(connection, &people[index], show, "ACTIVE").await?;
            checkouts.buy(connection, (&people[index], &token), (show, seats[index]), due).await
        });
        let bought = bought.await?;
        let sold =
            api.organise("GET", &format!("/admin/concerts/{}/live", show.id), json!(null)).await?["sold"].clone();
        ensure!(sold == bought.count, "{} bought, and {sold} are sold", bought.count);

        let rate = (bought.rate(), PER_SECOND);
        self.report.ratio(
            "Whole purchases",
            rate,
            ("row lock", baseline::row_lock("purchase", seconds)?),
            AtLeast(3.0),
        );
        if let Some(command) = &self.options.pretix {
            self.report.ratio(
                "Whole purchases, beside pretix",
                rate,
                ("pretix", baseline::pretix(command)?),
                AtLeast(100.0),
            );
        }
        Ok((show, rate.0))
    }

    async fn overload_of_purchases(&mut self, people: &[Person], capacity: f64) -> Result<()> {
        let show = self.api.show(SEATS, json!({"queue": {"activeLimit": 1_000_000}})).await?;
        let seats = shuffled((1..=SEATS).collect());
        let buying = self.overload(("Purchases", capacity), (show, people), async |connection, index, token| {
            let held = connection.send(&people[index].hold(token, show, seats[index])).await?;
            if is_busy(&held)? {
                return Ok(false);
            }
            let pay = people[index].pay(token, held.expect(201, "PENDING_PAYMENT")?.field("reservationId")?);
            let paid = connection.send(&pay).await?;
            Ok(!is_busy(&paid)? && paid.expect(201, "ticketId").map(|_| true)?)
        });
        buying.await.map(drop)
    }

    /// The same 50 seats are read, held and let go: alone in a venue, and in a stadium that has been selling.
    async fn venue_growth(&mut self, people: &[Person], stadium: Show) -> Result<()> {
        let (api, mut micros) = (self.api, Vec::new());
        let club = api.show(50, json!({"queue": {"activeLimit": 1_000_000}})).await?;
        for (show, people) in [club, stadium].into_iter().zip(people.chunks(5_000)) {
            let tokens = self.fill(show, people, "ACTIVE").await?.0;
            let buyer = |number: usize| (&people[number % people.len()], &*tokens[number % people.len()]);
            let read = |number: usize| {
                let (person, token) = buyer(number);
                person.admitted(token, "GET", format_args!("/concerts/{}/dates/{}/seats", show.id, show.date))
            };
            let reads = Load::timed(self.options.seconds).reads(api, "available", read).await?;
            let free = std::cell::RefCell::new((1..=50).collect::<Vec<usize>>());
            let load = Load { connections: 50, ..Load::timed(self.options.seconds) };
            let holds = load.run(api, async |connection, number, _| {
                let ((person, token), seat) = (buyer(number), free.borrow_mut().pop().unwrap_or_default());
                let held = connection.send(&person.hold(token, show, seat)).await?;
                let path = format!("/reservations/{}", held.expect(201, "")?.field("reservationId")?);
                connection.send(&Request::api("DELETE", path).bearer(&person.0)).await?.expect(200, "CANCELED")?;
                free.borrow_mut().push(seat);
                Ok(())
            });
            micros.push([1e6 / reads, 1e6 / holds.await?.rate()]);
        }
        for (index, work) in ["Seat list, 100,000 seats", "Hold and cancel, 100,000 seats"].into_iter().enumerate() {
            self.report.ratio(work, (micros[1][index], "µs"), ("50 seats", micros[0][index]), AtMost(1.5));
        }
        Ok(())
    }
}
