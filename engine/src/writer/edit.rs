//! What a batch did to one table, and what other nodes are told of it.

use serde_json::value::RawValue;
use usher_domain::state::{AnyTable, Delta, Schema, Sharing};

use crate::changes::Event;

pub(super) struct Edit {
    pub schema: &'static Schema,
    pub delta: Delta,
    sharing: Sharing,
    /// The keys that caches must forget.
    outdated: Option<Box<RawValue>>,
}

impl Edit {
    pub fn of(table: &dyn AnyTable, sharing: Sharing) -> serde_json::Result<Self> {
        let outdated = if sharing == Sharing::Keys { table.outdated()? } else { None };
        Ok(Self { schema: table.schema(), delta: table.delta()?, sharing, outdated })
    }

    pub fn event(&self) -> Option<Event<'_>> {
        let (table, Delta { inserted, updated, deleted }) = (self.schema.table, &self.delta);
        match self.sharing {
            Sharing::Rows => Some(Event {
                table,
                gone: deleted.as_deref(),
                updated: updated.as_deref(),
                inserted: inserted.as_deref(),
            }),
            Sharing::Keys => Some(Event { table, gone: self.outdated.as_deref(), updated: None, inserted: None }),
            Sharing::Nothing => None,
        }
    }
}
