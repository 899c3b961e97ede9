//! Which active buyers are still there, so that only those who walked away are set aside.

use std::collections::HashMap;

use parking_lot::Mutex;
use usher_domain::{
    AccountId, Caller, Code, ConcertId, Instant, Uptime, Views,
    queue::{self, QueueToken, Stage},
    state::Show,
};

use crate::{Engine, Outcome, scheduler::STEP_ROWS};

/// When active tokens were last used on this node, until that is written down.
#[derive(Default)]
pub(crate) struct Activity(Mutex<HashMap<QueueToken, Uptime>>);

impl Engine {
    /// Reads for a caller whose turn it is, in `concert` or in any, and counts that as activity.
    pub(crate) async fn read_admitted<T>(
        &self,
        caller: &Caller,
        concert: Option<ConcertId>,
        read: impl Fn(&Show, AccountId, Instant) -> T,
    ) -> Outcome<T> {
        let (account, name) = (caller.account()?, caller.queue_token.ok_or(Code::InvalidQueueToken)?);
        let found = self.look(|views| {
            let now = self.now();
            views.token(name, now).ok_or(Code::InvalidQueueToken)?.admits(account, concert)?;
            let show = Some(views.show(name.concert)?).filter(|show| show.concert.published || concert.is_none());
            Ok(read(show.ok_or(Code::ResourceNotFound)?, account, now))
        });
        let found = found.await?;
        self.note_activity(caller).await;
        Ok(found)
    }

    /// Counts a request as activity, even if it is then refused.
    pub(crate) async fn note_activity(&self, caller: &Caller) {
        let (Ok(account), Some(name)) = (caller.account(), caller.queue_token) else { return };
        let (at, overdue) = {
            let (views, now) = (self.views(), self.now());
            if views.token(name, now).is_none_or(|token| token.admits(account, None).is_err()) {
                return;
            }
            let at = views.uptime(now);
            self.activity.0.lock().insert(name, at);
            (at, is_half_idle(&views, name, now))
        };
        if overdue {
            // Left to the scheduler, this could come too late: any node may settle the line first.
            let _ = Box::pin(self.submit(move |world| queue::note_activity(world, name, at))).await;
        }
    }

    /// Activity is written only once half the idle time has gone by on the record, which most buyers never reach.
    /// A node that is `stopping` writes all of it.
    pub(crate) async fn record_activity(&self, stopping: bool) -> Outcome<()> {
        let mut due = Vec::new();
        {
            let (views, now) = (self.views(), self.now());
            self.activity.0.lock().retain(|&name, &mut at| {
                let unwritten =
                    views.token(name, now).is_some_and(|token| token.stage == Stage::Active && token.seen_at < at);
                if unwritten && (stopping || is_half_idle(&views, name, now)) {
                    due.push((name, at));
                }
                unwritten
            });
        }
        for step in due.chunks(STEP_ROWS) {
            self.submit_each(step.to_vec(), |world, &(name, at)| queue::note_activity(world, name, at)).await?;
        }
        Ok(())
    }
}

/// Whether, on the record, the token has been unused for half of its concert's idle time.
fn is_half_idle(views: &Views, name: QueueToken, now: Instant) -> bool {
    let idle_seconds = views.shows.get(&name.concert).and_then(|show| show.concert.queue.idle_seconds);
    (views.token(name, now).zip(idle_seconds))
        .is_some_and(|(token, seconds)| views.uptime(now).millis_since(token.seen_at) >= i64::from(seconds) * 500)
}
