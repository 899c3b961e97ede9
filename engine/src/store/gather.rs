//! Lookups by key that arrive together, answered by one query.

use std::{collections::HashMap, hash::Hash, sync::Arc};

use tokio::sync::{mpsc, oneshot};

use crate::Error;

const WAITING_KEYS: usize = 4_096;
const KEYS_A_QUERY: usize = 512;

type Ask<K, V> = (K, oneshot::Sender<Result<Option<V>, Arc<Error>>>);

pub(crate) struct Gather<K, V>(mpsc::Sender<Ask<K, V>>);

pub(crate) struct Asks<K, V>(mpsc::Receiver<Ask<K, V>>);

pub(crate) fn gather<K, V>() -> (Gather<K, V>, Asks<K, V>) {
    let (sender, receiver) = mpsc::channel(WAITING_KEYS);
    (Gather(sender), Asks(receiver))
}

impl<K, V> Gather<K, V> {
    /// The query begins after the call does, so it sees all that was committed before.
    pub fn get(&self, key: K) -> impl Future<Output = Result<Option<V>, Error>> + use<K, V> {
        let (reply, answer) = oneshot::channel();
        // A full queue drops the ask, and its reply with it.
        let _ = self.0.try_send((key, reply));
        async { answer.await.or(Err(Error::Overloaded))?.map_err(Error::Shared) }
    }
}

/// Keys that wait for one query.
pub(crate) struct Round<K, V>(Vec<Ask<K, V>>);

impl<K: Clone + Ord + Hash, V: Clone> Asks<K, V> {
    /// `None` once nobody can ask any more.
    pub async fn next(&mut self) -> Option<Round<K, V>> {
        let mut asks = Vec::new();
        (self.0.recv_many(&mut asks, KEYS_A_QUERY).await > 0).then_some(Round(asks))
    }
}

impl<K: Clone + Ord + Hash, V: Clone> Round<K, V> {
    /// In order, since neighbours share the pages of an index.
    pub fn keys(&self) -> Vec<K> {
        let mut keys: Vec<K> = self.0.iter().map(|(key, _)| key.clone()).collect();
        keys.sort_unstable();
        keys.dedup();
        keys
    }

    pub fn answer(self, found: Result<HashMap<K, V>, Error>) {
        let found = found.map_err(Arc::new);
        for (key, reply) in self.0 {
            let _ = reply.send(found.as_ref().map(|found| found.get(&key).cloned()).map_err(Arc::clone));
        }
    }
}
