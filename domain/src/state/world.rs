//! All that a rule can see and change.

use std::collections::BTreeSet;

use foldhash::HashMap;
use rand::rngs::StdRng;

use super::{Counter, Kept, Sequence, Tables, Views};
use crate::{
    AccountId, Code, ConcertId, Instant, Refusal, Site, Today, Uptime, Zones, heartbeat::Heartbeat, queue, search,
};

/// Why a rule gave no result.
#[derive(Debug)]
pub enum Stop {
    Refused(Refusal),
    /// It read a row that is not loaded. The writer loads what the whole batch missed, and decides again.
    Unloaded,
}

pub type Decision<T> = Result<T, Stop>;

impl From<Refusal> for Stop {
    fn from(refusal: Refusal) -> Self {
        Self::Refused(refusal)
    }
}

impl From<Code> for Stop {
    fn from(code: Code) -> Self {
        Self::Refused(code.into())
    }
}

/// The committed state, with the edits of the commands before this one in the batch.
pub struct World<'a> {
    pub now: Instant,
    pub today: Today,
    pub site: &'a Site,
    pub zones: &'a dyn Zones,
    pub rng: &'a mut StdRng,
    /// Committed state only: it finds candidates, and [`World::get`] says how they stand now.
    pub(crate) views: &'a Views,
    pub(crate) tables: &'a mut Tables,
    /// The arrival numbers handed out in this batch, which no view has yet.
    pub(crate) arrivals: HashMap<(ConcertId, AccountId), u32>,
    /// The concerts whose lines are settled when the batch ends.
    pub(crate) unsettled: BTreeSet<ConcertId>,
}

impl<'a> World<'a> {
    /// Starts a batch afresh, keeping the rows that `tables` has loaded.
    pub fn new(
        (now, today): (Instant, Today),
        (site, zones): (&'a Site, &'a dyn Zones),
        views: &'a Views,
        tables: &'a mut Tables,
        rng: &'a mut StdRng,
    ) -> Self {
        tables.each().for_each(|(table, _)| table.drop_edits());
        Self { now, today, site, zones, rng, views, tables, arrivals: HashMap::default(), unsettled: BTreeSet::new() }
    }

    /// Runs one command. Unless it succeeds, it leaves no trace.
    pub fn attempt<T>(&mut self, rule: impl FnOnce(&mut Self) -> Decision<T>) -> Decision<T> {
        let decision = rule(self);
        self.tables.end_command(decision.is_ok());
        decision
    }

    /// Ends the batch by settling each line that it touched, once, and indexing the people that it wrote.
    pub fn finish(mut self) {
        for concert in std::mem::take(&mut self.unsettled) {
            // Settling refuses only a concert that does not exist, and then there is nothing to do.
            let _ = self.attempt(|world| queue::settle(world, concert));
        }
        // This stops only for rows that are not loaded, and then the batch is decided again.
        let _ = self.attempt(search::update);
    }

    /// Has the concert's line settled when the batch ends.
    pub fn unsettle(&mut self, concert: ConcertId) {
        self.unsettled.insert(concert);
    }

    pub fn uptime(&self) -> Uptime {
        self.heartbeat().uptime(self.now)
    }

    pub(crate) fn heartbeat(&self) -> Heartbeat {
        self.tables.heartbeat.edits().values().flatten().next().unwrap_or(&self.views.heartbeat).clone()
    }

    pub fn get<R: Kept>(&mut self, key: &R::Key) -> Decision<Option<R>> {
        R::read(self.tables, self.views, key)
    }

    pub fn require<R: Kept>(&mut self, key: &R::Key) -> Decision<R> {
        Ok(self.get(key)?.ok_or(Code::ResourceNotFound)?)
    }

    /// Asks for a row that will be read later, so that it is loaded in the same round as the next miss.
    pub fn want<R: Kept>(&mut self, key: &R::Key) {
        let _ = self.get::<R>(key);
    }

    /// Reads many rows, which are loaded in one round.
    pub fn get_all<R: Kept>(&mut self, keys: impl IntoIterator<Item = R::Key>) -> Decision<Vec<Option<R>>> {
        let rows: Vec<_> = keys.into_iter().map(|key| self.get(&key)).collect();
        rows.into_iter().collect()
    }

    /// Adds a row whose key is new. The database refuses the batch if it is not.
    pub fn insert<R: Kept>(&mut self, row: R) {
        R::table(self.tables).insert(row);
    }

    /// Adds or replaces a row.
    pub fn put<R: Kept>(&mut self, row: R) {
        R::table(self.tables).set(row.key(), Some(row));
    }

    pub fn delete<R: Kept>(&mut self, key: R::Key) {
        R::table(self.tables).set(key, None);
    }

    pub fn last(&mut self, name: Sequence) -> i64 {
        self.get::<Counter>(&name).ok().flatten().map_or(0, |counter| counter.last)
    }

    pub fn next(&mut self, name: Sequence) -> i64 {
        let last = self.last(name) + 1;
        self.put(Counter { name, last });
        last
    }
}
