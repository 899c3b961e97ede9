//! Offering load: as fast as the server answers, or at a fixed rate.

use std::{
    cell::{Cell, RefCell},
    time::Duration,
};

use anyhow::Result;
use futures_util::{StreamExt, TryStreamExt, stream::FuturesUnordered};
use hdrhistogram::Histogram;
use indicatif::{ProgressBar, ProgressStyle};
use tokio::time::{Instant, sleep_until};
use usher_bench::{Api, Connection, Request};

pub struct Load {
    pub connections: usize,
    /// It ends after this many operations, or this much time.
    pub most: usize,
    pub seconds: f64,
    /// Operations a second. Latency then counts from when each was due, however late it was sent.
    pub rate: Option<f64>,
}

impl Default for Load {
    fn default() -> Self {
        Self { connections: 256, most: usize::MAX, seconds: 3_600.0, rate: None }
    }
}

pub struct Done {
    pub count: usize,
    pub seconds: f64,
    pub latencies: Latencies,
}

impl Done {
    pub fn rate(&self) -> f64 {
        self.count as f64 / self.seconds
    }
}

pub struct Latencies(RefCell<Histogram<u64>>);

impl Latencies {
    pub fn new() -> Result<Self> {
        Ok(Self(RefCell::new(Histogram::new_with_max(3_600_000_000, 3)?)))
    }

    pub fn since(&self, due: Instant) {
        self.0.borrow_mut().saturating_record(due.elapsed().as_micros() as u64);
    }

    pub fn millis(&self, quantile: f64) -> f64 {
        self.0.borrow().value_at_quantile(quantile) as f64 / 1e3
    }

    pub fn count(&self) -> u64 {
        self.0.borrow().len()
    }
}

impl Load {
    pub fn timed(seconds: f64) -> Self {
        Self { seconds, ..Self::default() }
    }

    /// For writes. Each waits for a sync, so it takes more people at once to keep a server busy.
    pub fn crowd(most: usize) -> Self {
        Self { connections: 1_024, ..Self::counted(most) }
    }

    pub fn counted(most: usize) -> Self {
        Self { most, ..Self::default() }
    }

    /// Runs `operation` with the numbers from 0, and the time when each was due. The first failure ends it.
    pub async fn run(
        &self,
        api: Api,
        operation: impl AsyncFn(&mut Connection, usize, Instant) -> Result<()>,
    ) -> Result<Done> {
        let opening = futures_util::stream::iter(0..self.connections).map(|_| Connection::open(api.port));
        let connections: Vec<Connection> = opening.buffer_unordered(256).try_collect().await?;
        let (next, done, latencies, began) = (Cell::new(0), Cell::new(0), Latencies::new()?, Instant::now());
        let end = began + Duration::from_secs_f64(self.seconds);
        let work = async |mut connection: Connection| {
            while let number = next.replace(next.get() + 1)
                && number < self.most
            {
                let now = Instant::now();
                let due = self.rate.map_or(now, |rate| began + Duration::from_secs_f64(number as f64 / rate));
                if due.max(now) >= end {
                    break;
                }
                if due > now {
                    sleep_until(due).await;
                }
                operation(&mut connection, number, due).await?;
                latencies.since(due);
                done.set(done.get() + 1);
            }
            anyhow::Ok(())
        };
        // These futures share one task, and tokio's budget for a task would have them polled in vain.
        let workers: FuturesUnordered<_> = connections.into_iter().map(work).collect();
        tokio::task::unconstrained(workers.try_collect::<()>()).await?;
        Ok(Done { count: done.get(), seconds: began.elapsed().as_secs_f64(), latencies })
    }

    /// Requests a second, each of which must get 200 with `text`.
    pub async fn reads(&self, api: Api, text: &str, request: impl Fn(usize) -> Request) -> Result<f64> {
        let done = self.run(api, async |connection, number, _| {
            connection.send(&request(number)).await?.expect(200, text).map(drop)
        });
        Ok(done.await?.rate())
    }
}

/// Shows what is going on until `work` is done.
pub async fn showing<T>(label: &str, work: impl Future<Output = Result<T>>) -> Result<T> {
    let spinner = ProgressBar::new_spinner().with_style(ProgressStyle::with_template("{spinner} {msg} {elapsed}")?);
    spinner.set_message(label.to_owned());
    spinner.enable_steady_tick(Duration::from_millis(250));
    let result = work.await;
    spinner.finish_and_clear();
    eprintln!("{label}: {:.0} s", spinner.elapsed().as_secs_f64());
    result
}
