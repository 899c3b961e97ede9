//! A rule on its way through the writer, and the way back for its result.

use std::panic::{AssertUnwindSafe, catch_unwind};

use tokio::sync::oneshot;
use usher_domain::{Code, Decision, Refusal, Stop, World};

use crate::Outcome;

pub(crate) trait Command: Send {
    fn decide(&mut self, world: &mut World);

    /// Sends the last decision.
    fn reply(self: Box<Self>);

    fn fail(self: Box<Self>, refusal: Refusal);
}

struct Pending<T, F> {
    rule: F,
    outcome: Outcome<T>,
    reply: oneshot::Sender<Outcome<T>>,
}

pub(super) fn new<T: Send + 'static>(
    rule: impl Fn(&mut World) -> Decision<T> + Send + 'static,
) -> (Box<dyn Command>, oneshot::Receiver<Outcome<T>>) {
    let (reply, receiver) = oneshot::channel();
    (Box::new(Pending { rule, outcome: Err(Code::Unexpected.into()), reply }), receiver)
}

impl<T: Send, F: Fn(&mut World) -> Decision<T> + Send> Command for Pending<T, F> {
    fn decide(&mut self, world: &mut World) {
        // A rule that panics fails alone, and its edits are undone like a refusal's.
        let rule = |world: &mut World| {
            catch_unwind(AssertUnwindSafe(|| (self.rule)(world)))
                .unwrap_or_else(|_| Err(Refusal::unexpected("a rule panicked").into()))
        };
        self.outcome = world.attempt(rule).map_err(|stop| match stop {
            Stop::Refused(refusal) => refusal,
            Stop::Unloaded => Code::Unexpected.into(),
        });
    }

    fn reply(self: Box<Self>) {
        // A caller who has gone cancels nothing.
        let _ = self.reply.send(self.outcome);
    }

    fn fail(self: Box<Self>, refusal: Refusal) {
        let _ = self.reply.send(Err(refusal));
    }
}

#[cfg(test)]
mod tests {
    use usher_domain::state::Sequence;

    use super::*;
    use crate::{Config, Engine, writer::batch::Writer};

    #[tokio::test]
    async fn a_rule_that_panics_fails_alone_and_leaves_no_trace() {
        let folder = tempfile::tempdir().unwrap();
        let database = format!("sqlite://{}/usher.db", folder.path().display());
        let engine = Engine::open(Config { database, ..Config::default() }).await.unwrap();
        let count = |world: &mut World| Ok(world.next(Sequence::Job));
        let (before, first) = new(count);
        let (broken, second) = new::<()>(move |world| panic!("a faulty rule, after drawing {:?}", count(world)));
        let (after, third) = new(count);

        let mut writer = Writer::new(engine.clone());
        writer.run(vec![before, broken, after]).await;
        assert_eq!(second.await.unwrap().unwrap_err().code, Code::Unexpected);
        assert_eq!([first.await.unwrap(), third.await.unwrap(), engine.submit(count).await], [Ok(1), Ok(2), Ok(3)]);
        writer.close().await;
        engine.close().await;
    }
}
