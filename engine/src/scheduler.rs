//! Work that time alone causes. Every node may run it, and no rule depends on it being punctual.

use std::time::Duration;

use tokio::time::MissedTickBehavior;
use usher_domain::{
    Instant,
    account::{Link, Session},
    idempotency::Answer,
    job::JobKind,
    state::Kept,
};

use crate::{Engine, Outcome, store::Param::Int, thread};

const FOLLOW_EVERY: Duration = Duration::from_millis(100);
/// Well inside the 5 s that the queue promises, because batches may leave every second.
const LINES_EVERY: Duration = Duration::from_millis(250);
const CHECKPOINT_EVERY: Duration = Duration::from_millis(250);
const REFUNDS_EVERY: Duration = Duration::from_millis(250);
const TRENDS_EVERY: Duration = Duration::from_secs(2);
const JOBS_EVERY: Duration = Duration::from_secs(1);
const GAUGES_EVERY: Duration = Duration::from_secs(3);
const HOLDS_EVERY: Duration = Duration::from_secs(10);
/// Keeps a fault that lasts from flooding the log.
const PAUSE_AFTER_FAILURE: Duration = Duration::from_secs(1);
/// The most rows that one step of a scheduler gives the writer.
pub(crate) const STEP_ROWS: usize = 500;

impl Engine {
    pub fn start_schedulers(&self) {
        self.every("changes", FOLLOW_EVERY, |engine| async move { Ok(engine.catch_up().await?) });
        self.every("heartbeat", FOLLOW_EVERY, |engine| async move { engine.beat_if_due().await });
        self.every("lines", LINES_EVERY, |engine| async move { engine.settle_lines().await });
        self.every("checkpoint", CHECKPOINT_EVERY, |engine| async move { Ok(engine.store.checkpoint().await?) });
        self.every("refunds", REFUNDS_EVERY, |engine| async move { engine.refund_canceled_dates().await });
        self.every("trends", TRENDS_EVERY, |engine| async move {
            engine.sample_trends();
            Ok(())
        });
        self.every("holds", HOLDS_EVERY, |engine| async move { engine.record_lapses().await });
        self.every("tidying", HOLDS_EVERY, |engine| async move { engine.tidy().await });
        for kind in JobKind::ALL {
            self.every(&format!("{kind:?}"), JOBS_EVERY, move |engine| async move { engine.run_jobs(kind).await });
        }
        self.every("gauges", GAUGES_EVERY, |engine| async move { engine.report_jobs().await });
    }

    /// Runs every scheduler once, for an owner of the clock who does not start them.
    /// It leaves out [`Engine::beat`], so that moving the clock far is not an outage.
    pub async fn tick(&self) -> Outcome<()> {
        self.catch_up().await?;
        self.settle_lines().await?;
        self.refund_canceled_dates().await?;
        for kind in JobKind::ALL {
            self.run_jobs(kind).await?;
        }
        self.record_lapses().await?;
        self.tidy().await
    }

    /// Work that fails or panics is logged, and tried again.
    pub(crate) fn every<F>(&self, name: &str, period: Duration, work: impl Fn(Self) -> F + Send + 'static)
    where
        F: Future<Output = Outcome<()>> + Send,
    {
        let (engine, name) = (self.clone(), name.to_owned());
        self.tasks.spawn(self.stopping.clone().run_until_cancelled_owned(async move {
            let mut times = tokio::time::interval(period);
            times.set_missed_tick_behavior(MissedTickBehavior::Delay);
            loop {
                times.tick().await;
                let failure = match thread::caught(work(engine.clone())).await {
                    Ok(Ok(())) => continue,
                    Ok(Err(refusal)) => refusal.cause.as_deref().map_or_else(|| refusal.to_string(), String::from),
                    Err(panic) => panic.to_string(),
                };
                tracing::error!(scheduler = name, error = failure, "a scheduler failed");
                tokio::time::sleep(PAUSE_AFTER_FAILURE).await;
            }
        }));
    }

    async fn tidy(&self) -> Outcome<()> {
        self.limits.tidy();
        self.delete_expired::<Answer>("expires_at", |answer| answer.expires_at).await?;
        self.delete_expired::<Link>("expires_at", |link| link.expires_at).await?;
        self.delete_old_letters().await?;
        // All sessions last equally long, so the oldest id is the first to expire.
        self.delete_expired::<Session>("id", |session| session.expires_at).await
    }

    async fn delete_expired<R: Kept>(&self, order: &str, expiry: fn(&R) -> Instant) -> Outcome<()> {
        let oldest = format!("ORDER BY {order} LIMIT $1");
        let mut wanted = 1;
        loop {
            let (rows, now) = (self.store.select::<R>(&oldest, &[Int(wanted as i64)]).await?, self.now());
            let keys: Vec<R::Key> = rows.iter().filter(|row| expiry(row) <= now).map(R::key).collect();
            let more = keys.len() == wanted;
            self.submit_each(keys, move |world, key| {
                if world.get::<R>(key)?.is_some_and(|row| expiry(&row) <= world.now) {
                    world.delete::<R>(key.clone());
                }
                Ok(())
            })
            .await?;
            if !more {
                return Ok(());
            }
            wanted = STEP_ROWS;
        }
    }
}
