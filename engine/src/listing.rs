//! Each date's JSON, made once for all its readers and again only when the date reads differently.

use std::{collections::HashMap, sync::Arc};

use parking_lot::Mutex;
use usher_domain::{DateId, Refusal, concert::DateState};

use crate::Outcome;

/// A `DateRow` as JSON.
pub type DateJson = Arc<[u8]>;

/// It has one entry at most for each date in the views.
#[derive(Default)]
pub(crate) struct Listings(Mutex<HashMap<DateId, Listing>>);

struct Listing {
    state: DateState,
    json: DateJson,
}

impl Listings {
    /// Made under the lock, so that readers who come together wait for one copy.
    pub(crate) fn json(&self, state: DateState) -> Outcome<DateJson> {
        let mut listings = self.0.lock();
        if let Some(listing) = listings.get(&state.id()).filter(|listing| listing.state.is_same(&state)) {
            return Ok(listing.json.clone());
        }
        let json: DateJson = serde_json::to_vec(&state.row()).map_err(Refusal::unexpected)?.into();
        listings.insert(state.id(), Listing { state, json: json.clone() });
        Ok(json)
    }
}
