//! The organiser's paths, for a sale of three nights of 2,000 seats and for ten times that.

use std::{ops::Range, time::Duration};

use anyhow::Result;
use futures_util::FutureExt;
use serde_json::json;
use tokio::time::sleep;
use usher_bench::{Api, Request};

use super::{Checkouts, PER_SECOND, Stage, join, millis, timed};
use crate::{
    load::{Load, showing},
    report::Target,
};

type Times = Vec<(&'static str, f64)>;

impl Stage<'_> {
    pub(super) async fn office(&mut self) -> Result<()> {
        let usual = showing("office, usual", self.office_at(0..6_000, 5_000)).await?;
        let large = showing("office, ten times", self.office_at(6_000..66_000, 50_000)).await?;
        for ((work, usual), (_, large)) in usual.into_iter().zip(large) {
            self.report.ratio(&format!("{work}, ten times"), (large, "ms"), ("usual", usual), Target::None);
        }
        let details =
            |number: usize| json!({"email": format!("{number}@example.org"), "password": "8 chars!", "name": "Sample"});
        for (work, path) in [("Sign-ups with a password", "/accounts"), ("Sign-ins", "/sessions")] {
            let load = Load { connections: 8, ..Load::counted(100) };
            let done = load.run(self.api, async |connection, number, _| {
                connection
                    .send(&Request::api("POST", path).json(details(number)))
                    .await?
                    .expect(201, "accessToken")
                    .map(drop)
            });
            self.report.figure(work, (done.await?.rate(), PER_SECOND), String::new(), Target::None);
        }
        Ok(())
    }

    /// Sells a seat to each of these accounts, and times each path once, in milliseconds.
    async fn office_at(&self, accounts: Range<usize>, roster_rows: usize) -> Result<Times> {
        let (api, checkouts) = (self.api, Checkouts::new()?);
        let people = api.people(accounts.clone(), Some(Api::PRICE)).await?;
        let show = api.show(people.len(), json!({"queue": {"activeLimit": 1_000}})).await?;
        let load = Load::counted(people.len());
        let selling = load.run(api, async |connection, index, due| {
            let token = join(connection, &people[index], show, "ACTIVE").await?;
            checkouts.buy(connection, (&people[index], &token), (show, index + 1), due).await
        });
        selling.await?;

        let row =
            |number: usize| format!("{roster_rows}-{number},Employee {number},{roster_rows}-{number}@example.org\n");
        let roster: String = std::iter::once("사번,이름,이메일\n".into()).chain((0..roster_rows).map(row)).collect();
        let (oldest, concert) = (format!("Buyer+{}", accounts.start + 1), format!("/admin/concerts/{}", show.id));
        let mut times = Times::new();
        for (work, request, text) in [
            ("Search orders", Request::new("GET", format_args!("/admin/orders?q={oldest}")), "Buyer "),
            ("Search people", Request::new("GET", format_args!("/admin/people?q={oldest}")), "Buyer "),
            ("Console, live view", Request::new("GET", &concert), "Sample Night"),
            ("Export, CSV", Request::api("GET", format_args!("{concert}/attendees.csv")), "Buyer "),
            ("Export, XLSX", Request::api("GET", format_args!("{concert}/attendees.xlsx")), "PK"),
            ("Roster import", Request::api("POST", "/admin/roster").body("text/csv", roster), "invitationUrl"),
            ("Refund one ticket", Request::api("POST", format_args!("/tickets/{}/refund", accounts.end)), "amount"),
        ] {
            times.push((work, timed(api, request, text).await?));
        }
        times.push(("Audit", millis(self.server.run(&["audit"])).await?));
        let refunding = async {
            api.organise("POST", &format!("/admin/dates/{}/cancellation", show.date), json!(null)).await?;
            while api.organise("GET", &format!("{concert}/live"), json!(null)).await?["sold"] != 0 {
                sleep(Duration::from_millis(20)).await;
            }
            Ok(())
        };
        times.push((
            "Refund a cancelled date",
            millis(tokio::time::timeout(Duration::from_secs(120), refunding).map(|done| done?)).await?,
        ));
        Ok(times)
    }
}
