//! A million in line: joining, polling, memory and restart.

use std::cell::RefCell;

use anyhow::{Result, ensure};
use serde_json::json;
use usher_bench::{Api, Person, Request, Show};

use super::{PER_SECOND, Stage, any, baseline, join, poll, rush::Buyers, shuffled};
use crate::{
    load::{Load, showing},
    report::Target::{AtLeast, AtMost},
};

/// Those who are let in first, and buy during the rush.
const BUYERS: usize = 30_000;

impl Stage<'_> {
    pub(super) async fn line(&mut self) -> Result<()> {
        let (api, count, seconds) = (self.api, self.options.people, self.options.seconds);
        let buyers = api.people(0..BUYERS, Some(Api::PRICE)).await?;
        let show = api.show(BUYERS, json!({"queue": {"activeLimit": BUYERS, "idleSeconds": null}})).await?;
        let buyers = Buyers::new(show, self.fill(show, &buyers, "ACTIVE").await?.0, buyers);
        self.let_seeding_settle()?;
        let idle = buyers.buy_for(api, 4.0 * seconds).await?;
        let people = shuffled(showing("accounts", api.people(BUYERS..BUYERS + count, None)).await?);
        self.let_seeding_settle()?;

        let (first, middle, last) =
            (&people[..count / 10], &people[count / 10..count * 9 / 10], &people[count * 9 / 10..]);
        let (mut tokens, early_joins) = self.fill(show, first, "position").await?;
        let early_polls =
            Load::timed(seconds).reads(api, "position", |number| poll(any::<Box<str>>(&tokens, number))).await?;
        let arrived = showing("rush", self.rush(&buyers, &idle, (middle, &tokens), early_joins)).await?;
        let (late, joins) = self.fill(show, last, "position").await?;
        tokens.extend(arrived.into_iter().chain(late));

        let base = baseline::row_lock("sign-up", seconds)?;
        self.report.ratio("Durable joins", (joins, PER_SECOND), ("row lock", base), AtLeast(5.0));
        let token = |number: usize| &**any(&tokens, number);
        let polls = self.beside_healthz("Polls, API", 0.7, "position", |number| poll(token(number))).await?;
        let call =
            |number: usize| Request::new("POST", "/live/poll").json(format_args!(r#"{{"token":"{}"}}"#, token(number)));
        self.beside_healthz("Polls, server function", 0.6, "position", call).await?;
        for (work, late, early) in [("Join, full line", joins, early_joins), ("Poll, full line", polls, early_polls)] {
            self.report.ratio(work, (1e6 / late, "µs"), ("a tenth of it", 1e6 / early), AtMost(1.5));
        }
        self.report.figure("Memory, full line", (self.server.megabytes()?, "MB"), String::new(), AtMost(300.0));

        let last_position = async || anyhow::Ok(api.call(poll(&tokens[count - 1])).await?["position"].clone());
        let (before, ready) = (last_position().await?, self.server.start().await?);
        ensure!(before == last_position().await? && before.is_u64(), "the restart moved position {before}");
        self.report.figure("Restart after kill -9, full line", (ready.as_secs_f64(), "s"), String::new(), AtMost(5.0));
        showing("overload and draw", self.overload_and_draw(&buyers, &people, joins)).await
    }

    /// Everyone joins as fast as they can. Gives their tokens, and the joins a second.
    pub(super) async fn fill(&self, show: Show, people: &[Person], status: &str) -> Result<(Vec<Box<str>>, f64)> {
        join_all(self.api, Load::crowd(people.len()), show, people, status).await
    }
}

pub(super) async fn join_all(
    api: Api,
    load: Load,
    show: Show,
    people: &[Person],
    status: &str,
) -> Result<(Vec<Box<str>>, f64)> {
    let tokens = RefCell::new(vec![Box::default(); people.len()]);
    let done = load.run(api, async |connection, index, _| {
        let token = join(connection, &people[index], show, status).await?;
        tokens.borrow_mut()[index] = token;
        Ok(())
    });
    let rate = done.await?.rate();
    Ok((tokens.into_inner(), rate))
}
