//! Reading the record of what staff did.

use usher_domain::{AccountId, Caller, KeyId, Page, PageQuery, Text, account::Account, concert::Event, journal::Deed};

use crate::{Engine, Outcome, store::Param::Int};

#[derive(Clone, Debug)]
pub struct DeedRow {
    pub deed: Deed,
    /// The name of the account or the key; `None` for the operator's own key and the command line.
    pub actor_name: Option<Text>,
    /// Today's name of the target's account, unless it is erased.
    pub person_name: Option<Text>,
    /// The target's date as it stands today.
    pub event: Option<Event>,
}

impl Engine {
    pub async fn journal(&self, caller: &Caller, query: PageQuery) -> Outcome<Page<DeedRow>> {
        caller.organiser()?;
        let paging = query.check()?;
        let params = [Int(paging.before), Int(paging.rows_to_read() as i64)];
        let deeds = self.store.console().select::<Deed>("WHERE id < $1 ORDER BY id DESC LIMIT $2", &params).await?;
        let people: Vec<AccountId> =
            deeds.iter().flat_map(|deed| [deed.actor.parse().ok(), deed.target.account()]).flatten().collect();
        let (accounts, views) = (self.store.index::<Account>(people).await?, self.views());
        let name = |actor: &str| match actor.strip_prefix("key ") {
            Some(id) => Some(views.api_keys.get(&id.parse::<KeyId>().ok()?)?.name.clone()),
            None => Some(accounts.get(&actor.parse().ok()?)?.name.clone()),
        };
        let event = |date| {
            let date = &views.hall(date)?.date;
            Some(Event::new(&views.show(date.concert).ok()?.concert, date))
        };
        Ok(paging.page(deeds, |deed| deed.id).map(|deed| DeedRow {
            actor_name: name(&deed.actor),
            person_name: deed.target.account().and_then(|id| accounts.get(&id)?.living_name().cloned()),
            event: deed.target.date().and_then(event),
            deed,
        }))
    }
}
