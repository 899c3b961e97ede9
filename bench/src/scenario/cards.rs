//! Cards against the gateway's stand-in: a night of 2,000 orders and one of 50,000, each sold and then cancelled.

use std::{cell::RefCell, collections::VecDeque, ops::Range, process::Stdio, time::Duration};

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use tokio::{
    io::{AsyncBufReadExt, BufReader},
    process::Command,
    time::sleep,
};
use usher_bench::{Connection, Request, Show};

use super::{PER_SECOND, Stage, join, millis, timed};
use crate::{
    load::{Load, showing},
    report::Target,
};

const STAND_IN: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../end2end/stand-ins/toss.js");
/// The highest that Usher takes.
const PACE: f64 = 1_000.0;

type Figures = Vec<(&'static str, f64, &'static str)>;

impl Stage<'_> {
    pub(super) async fn cards(&mut self) -> Result<()> {
        let mut stand_in = Command::new("node").arg(STAND_IN).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let mut printed = BufReader::new(stand_in.stdout.take().context("no pipe")?).lines();
        let url = printed.next_line().await?.context("the stand-in did not start")?;
        let gateway = url.rsplit_once(':').context("no port")?.1.parse()?;
        self.server.wrapper = vec!["USHER_TOSS_SECRET_KEY=test_sk_stand_in".into()];
        self.server.options = ["--gateway", "toss", "--toss-url", &url, "--returns-per-second", &PACE.to_string()]
            .map(String::from)
            .into();
        self.server.start().await?;

        let usual = showing("cards, usual", self.night(gateway, 0..2_000)).await?;
        let large = showing("cards, 25 times", self.night(gateway, 2_000..52_000)).await?;
        for ((work, usual, unit), (_, large, _)) in usual.into_iter().zip(large) {
            self.report.ratio(&format!("{work}, 50,000 orders"), (large, unit), ("2,000", usual), Target::None);
        }
        let mut connection = Connection::open(gateway).await?;
        let held: Value = serde_json::from_slice(connection.send(&Request::new("GET", "/control")).await?.body)?;
        ensure!(held["charged"] == 0 && held["cancels"] == 52_000, "not every order went back exactly once");
        Ok(())
    }

    async fn night(&self, gateway: u16, accounts: Range<usize>) -> Result<Figures> {
        let api = self.api;
        let show = api.show(accounts.len(), json!({"queue": {"activeLimit": 1_000}})).await?;
        let mut figures = vec![("Purchases by card", self.sell(gateway, show, accounts.clone()).await?, PER_SECOND)];
        let refund = format!("/tickets/{}/refund", accounts.end);
        figures.push(("Refund page", timed(api, Request::new("GET", &refund), "Sample Night").await?, "ms"));
        figures.push(("Refund to a card", timed(api, Request::api("POST", &refund), "toCard").await?, "ms"));

        let progress = format!("/admin/dates/{}/refunds", show.date);
        let returning = millis(async {
            api.organise("POST", &format!("/admin/dates/{}/cancellation", show.date), json!(null)).await?;
            while api.organise("GET", &progress, json!(null)).await?["sent"]["count"] != accounts.len() - 1 {
                sleep(Duration::from_millis(250)).await;
            }
            Ok(())
        });
        let returning = tokio::time::timeout(Duration::from_secs(600), returning).await??;
        figures.push(("Returns to cards", accounts.len() as f64 / returning * 1e3, PER_SECOND));
        figures.push(("A cancellation's progress", timed(api, Request::api("GET", &progress), "sent").await?, "ms"));
        let console = Request::new("GET", "/admin/services");
        figures.push(("Console, mail and cards", timed(api, console, "Sample Night").await?, "ms"));
        figures.push(("Audit with cards", millis(self.server.run(&["audit"])).await?, "ms"));
        Ok(figures)
    }

    /// Each joins, holds a seat, agrees in the gateway's window and comes back. Gives the purchases a second.
    async fn sell(&self, gateway: u16, show: Show, accounts: Range<usize>) -> Result<f64> {
        let people = self.api.people(accounts, None).await?;
        let (load, windows) = (Load::counted(people.len()), RefCell::new(VecDeque::new()));
        let selling = load.run(self.api, async |connection, index, _| {
            let (person, token) = (&people[index], join(connection, &people[index], show, "ACTIVE").await?);
            let held = connection.send(&person.hold(&token, show, index + 1)).await?;
            let path = format!("/reservations/{}/card-payment", held.field("reservationId")?);
            let opened = connection.send(&person.admitted(&token, "POST", path)).await?;
            let agree = Request::new("POST", path_of(opened.expect(202, "checkoutUrl")?.field("checkoutUrl")?)?);

            // In turn, as the stand-in closes a connection that is left idle.
            let idle = windows.borrow_mut().pop_front();
            let mut window = if let Some(idle) = idle { idle } else { Connection::open(gateway).await? };
            let agreed = window.send(&agree).await?;
            let come_back = Request::new("GET", path_of(agreed.header("location").context("no way back")?)?);
            windows.borrow_mut().push_back(window);
            connection.send(&come_back).await?.expect(303, "").map(drop)
        });
        Ok(selling.await?.rate())
    }
}

fn path_of(url: &str) -> Result<String> {
    Ok(format!("/{}", url.splitn(4, '/').nth(3).context("not a URL")?))
}
