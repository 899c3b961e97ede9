//! Lists, pages, and what a buyer downloads.

use std::collections::BTreeSet;

use anyhow::{Result, ensure};
use serde_json::json;
use usher_bench::{Connection, Person, Request};

use super::{Stage, any};
use crate::report::Target::AtMost;

impl Stage<'_> {
    /// `owners` have bought a ticket each.
    pub(super) async fn reading(&mut self, people: &[Person], owners: &[Person]) -> Result<()> {
        let (api, (inside, outside)) = (self.api, people[..2_000].split_at(1_000));
        let show = api.show(50, json!({"queue": {"activeLimit": 1_000, "idleSeconds": null}})).await?;
        let tokens = self.fill(show, inside, "ACTIVE").await?.0;
        self.fill(show, outside, "WAITING").await?;
        let buyers: Vec<(&Person, Box<str>)> = inside.iter().zip(tokens).collect();
        let mut checkouts = Vec::new();
        for (seat, (person, token)) in (1..=50).step_by(3).zip(&buyers) {
            let hold = api.call(person.hold(token, show, seat)).await?;
            checkouts.push(page(&format!("/reservations/{}", hold["reservationId"]), person));
        }
        for number in 0..9 {
            let lecture = api.lecture().await?;
            api.organise("POST", &format!("/lectures/{lecture}/trainees/{number}"), json!(null)).await?;
        }

        let (concert, dates) = (format!("/concerts/{}", show.id), format!("/concerts/{}/dates", show.id));
        for (work, path, text) in [
            ("Seat list", &*format!("{dates}/{}/seats", show.date), "\"available\":false"),
            ("Dates", &dates, "availableSeatCount"),
            ("Ranking", "/popular-lectures", "score"),
            ("Lecture list", "/available-lectures", "remainTraineeCount"),
        ] {
            self.beside_healthz(work, 0.5, text, |number| {
                let (person, token) = any(&buyers, number);
                person.admitted(token, "GET", path)
            })
            .await?;
        }
        let grid = format!("{dates}/{}/sections/1", show.date);
        for (work, path, people, text) in [
            ("Page: home", "/", outside, "</html>"),
            ("Page: concert", &concert, outside, "</html>"),
            ("Page: waiting", &format!("{concert}/line"), outside, "</html>"),
            ("Page: dates", &dates, inside, "</html>"),
            ("Page: seat grid", &grid, inside, "</html>"),
            ("Page: account", "/account", owners, "/tickets/"),
        ] {
            self.beside_healthz(work, 0.15, text, |number| page(path, any(people, number))).await?;
        }
        self.beside_healthz("Page: checkout", 0.15, "</html>", |number| any(&checkouts, number).clone()).await?;
        self.download(&page(&grid, &inside[0])).await
    }

    /// Everything that the seat grid's page names, as a browser would fetch it.
    async fn download(&mut self, page: &Request) -> Result<()> {
        let mut connection = Connection::open(self.api.port).await?;
        let html = String::from_utf8(connection.send(page).await?.body.into())?;
        let assets: BTreeSet<&str> = html.split(['"', '\'']).filter(|word| word.starts_with("/assets/")).collect();
        ensure!(
            [".wasm", ".js", ".css"].iter().all(|kind| assets.iter().any(|path| path.ends_with(kind))),
            "{assets:?}"
        );
        let mut bytes = 0;
        for path in assets {
            let request = Request::new("GET", path).header("Accept-Encoding", "gzip, br");
            bytes += connection.send(&request).await?.expect(200, "")?.body.len();
        }
        self.report.figure("Download, compressed", (bytes as f64 / 1e3, "KB"), String::new(), AtMost(130.0));
        Ok(())
    }
}

pub(super) fn page(path: &str, person: &Person) -> Request {
    Request::new("GET", path).header("Cookie", format_args!("usher_session={}", person.0))
}
