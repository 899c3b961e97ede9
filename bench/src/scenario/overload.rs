//! Twice as many people as can be served: how many still are, and how soon the others hear so.

use std::cell::{Cell, RefCell};

use anyhow::Result;
use tokio::time::Instant;
use usher_bench::{Connection, Person, Reply, Show};

use super::{PER_SECOND, Stage};
use crate::{
    load::{Latencies, Load},
    report::{Target, number},
};

/// More than the writer's lanes hold, or nobody could be turned away.
const CONNECTIONS: usize = 12_288;
const QUICK_MILLIS: f64 = 100.0;

impl Stage<'_> {
    /// `people` join `show` at twice `capacity`. Each goes on with `then`, which takes their index and token and says
    /// whether they got through. Gives who did.
    pub(super) async fn overload(
        &mut self,
        (work, capacity): (&str, f64),
        (show, people): (Show, &[Person]),
        then: impl AsyncFn(&mut Connection, usize, &str) -> Result<bool>,
    ) -> Result<Vec<bool>> {
        let (served, count) = (RefCell::new(vec![false; people.len()]), Cell::new(0));
        let (let_in, turned_away) = (Latencies::new()?, Latencies::new()?);
        let load = Load {
            connections: CONNECTIONS,
            most: people.len(),
            seconds: 3.0 * self.options.seconds,
            rate: Some(2.0 * capacity),
        };
        let done = load.run(self.api, async |connection, index, _| {
            let (sent, reply) = (Instant::now(), connection.send(&people[index].join(show)).await?);
            if is_busy(&reply)? {
                turned_away.since(sent);
                return Ok(());
            }
            let_in.since(sent);
            let token = reply.expect(201, "")?.field("token")?.to_owned();
            let through = then(connection, index, &token).await?;
            served.borrow_mut()[index] = through;
            count.set(count.get() + usize::from(through));
            Ok(())
        });
        let done = done.await?;
        let goodput = (count.get() as f64 / done.seconds, PER_SECOND);
        self.report.ratio(&format!("{work} at twice the capacity"), goodput, ("peak", capacity), Target::AtLeast(0.8));
        let (refused, came) = (number(turned_away.count() as f64), number(done.rate()));
        let (answer, latencies, beside, target) = match turned_away.count() {
            0 => ("join", let_in, format!("{came} /s came, and none was turned away"), Target::None),
            _ => ("BUSY", turned_away, format!("{came} /s came; {refused} turned away"), Target::AtMost(QUICK_MILLIS)),
        };
        self.report.figure(&format!("{work} overloaded: {answer} p99"), (latencies.millis(0.99), "ms"), beside, target);
        Ok(served.into_inner())
    }
}

pub(super) fn is_busy(reply: &Reply) -> Result<bool> {
    if reply.status == 503 { reply.expect(503, "BUSY").map(|_| true) } else { Ok(false) }
}
