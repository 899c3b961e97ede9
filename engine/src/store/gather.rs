//! Lookups that arrive together, answered by one query.

use std::{any::Any, collections::HashMap, hash::Hash, ops::Range, sync::Arc, time::Duration};

use parking_lot::Mutex;
use tokio::{
    runtime::Handle,
    sync::{mpsc, oneshot},
};

use super::in_time;
use crate::Error;

const WAITING_ASKS: usize = 16_384;
const ASKS_A_QUERY: usize = 512;
/// A query costs as much as dozens of keys, so after a small round the next waits this long for more.
const PAUSE: Duration = Duration::from_millis(2);
/// Fewer asks than these are no load, and more are worth a query.
const SMALL_ROUND: Range<usize> = 4..64;

/// All that a round found. Each caller picks out what it asked for.
pub(crate) type Found<K, V> = Arc<HashMap<K, V>>;

struct Ask<K, V> {
    keys: Vec<K>,
    reply: oneshot::Sender<Result<Found<K, V>, Arc<Error>>>,
}

/// A table, a condition on its rows, and the most rows for a key.
pub(crate) type Query = (&'static str, &'static str, usize);

/// A task for each query that has been asked.
pub(crate) struct Gathers {
    runtime: Handle,
    senders: Mutex<HashMap<Query, Box<dyn Any + Send>>>,
}

impl Gathers {
    pub fn new(runtime: Handle) -> Self {
        Self { runtime, senders: Mutex::default() }
    }

    /// `loader` is called the first time only. The query begins after the call does, so it sees all that was
    /// committed before.
    pub fn ask<K, V, L, F>(
        &self,
        query: Query,
        keys: Vec<K>,
        loader: impl FnOnce() -> L,
    ) -> impl Future<Output = Result<Found<K, V>, Error>> + Send + 'static
    where
        K: Ord + Hash + Send + Sync + 'static,
        V: Send + Sync + 'static,
        L: Fn(Vec<K>) -> F + Send + 'static,
        F: Future<Output = Result<HashMap<K, V>, Error>> + Send + 'static,
    {
        let (reply, answer) = oneshot::channel();
        let mut senders = self.senders.lock();
        let sender = senders.entry(query).or_insert_with(|| {
            let (sender, asks) = mpsc::channel(WAITING_ASKS);
            self.runtime.spawn(serve(asks, loader()));
            Box::new(sender)
        });
        // A full queue drops the ask, and its reply with it.
        if let Some(sender) = sender.downcast_ref::<mpsc::Sender<Ask<K, V>>>() {
            let _ = sender.try_send(Ask { keys, reply });
        }
        async { answer.await.or(Err(Error::Overloaded))?.map_err(Error::Shared) }
    }
}

async fn serve<K: Ord, V, F>(mut asks: mpsc::Receiver<Ask<K, V>>, load: impl Fn(Vec<K>) -> F)
where
    F: Future<Output = Result<HashMap<K, V>, Error>>,
{
    let mut round = Vec::new();
    while let asked @ 1.. = asks.recv_many(&mut round, ASKS_A_QUERY).await {
        let next_round = tokio::time::Instant::now() + PAUSE;
        let mut keys: Vec<K> = round.iter_mut().flat_map(|ask| ask.keys.drain(..)).collect();
        // In order, since neighbours share the pages of an index.
        keys.sort_unstable();
        keys.dedup();
        let found = in_time(load(keys)).await.map(Arc::new).map_err(Arc::new);
        round.drain(..).for_each(|ask| drop(ask.reply.send(found.clone())));
        if SMALL_ROUND.contains(&asked) {
            tokio::time::sleep_until(next_round).await;
        }
    }
}
