//! Whether memory stays flat under steady traffic from clients that often hang up.

use std::time::Duration;

use anyhow::Result;
use serde_json::json;
use usher_bench::{Api, Connection, Request};

use super::{Stage, any, poll, reading::page};
use crate::{
    load::{Load, showing},
    report::Target::AtMost,
};

const REQUESTS_A_SECOND: f64 = 2_000.0;
const SAMPLES: usize = 60;

impl Stage<'_> {
    pub(super) async fn soak(&mut self) -> Result<()> {
        let (api, seconds) = (self.api, self.options.soak_seconds);
        let people = api.people(0..20_000, Some(Api::PRICE)).await?;
        let show =
            api.show(50, json!({"queue": {"activeLimit": 100, "idleSeconds": null, "tokenSeconds": 86_400}})).await?;
        let (inside, outside) = people.split_at(100);
        self.fill(show, inside, "ACTIVE").await?;
        let tokens = self.fill(show, outside, "WAITING").await?.0;
        let concert = format!("/concerts/{}", show.id);
        let request = |number: usize| match number % 7 {
            0 => poll(any::<Box<str>>(&tokens, number)),
            1 => Request::new("POST", "/live/poll").json(json!({"token": any(&tokens, number)})),
            2 => any(outside, number).join(show),
            3 => page(&format!("{concert}/line"), any(outside, number)),
            4 => page(&format!("{concert}/dates/{}/sections/1", show.date), any(inside, number)),
            5 => page("/account", any(outside, number)),
            _ => page(&concert, any(outside, number)),
        };
        let load = Load { connections: 64, rate: Some(REQUESTS_A_SECOND), ..Load::timed(seconds) };
        let traffic = load.run(api, async |connection, number, _| {
            if number % 5 == 0 {
                return Connection::open(api.port).await?.write(&request(number)).await;
            }
            connection.send(&request(number)).await?.expect(200, "").map(drop)
        });
        let sampling = async {
            let mut megabytes = Vec::new();
            for _ in 0..SAMPLES {
                tokio::time::sleep(Duration::from_secs_f64(seconds / SAMPLES as f64)).await;
                megabytes.push(self.server.megabytes()?);
            }
            Ok(megabytes)
        };
        let (_, megabytes) = showing("soak", async { tokio::try_join!(traffic, sampling) }).await?;
        let fifth = |index: usize| {
            megabytes.chunks(SAMPLES / 5).nth(index).map_or(0.0, |part| part.iter().sum::<f64>() / part.len() as f64)
        };
        self.report.ratio("Memory, last fifth of the soak", (fifth(4), "MB"), ("second fifth", fifth(1)), AtMost(1.1));
        Ok(())
    }
}
