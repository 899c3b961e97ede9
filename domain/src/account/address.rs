//! From a typed address to its account.
//!
//! Format 1 took each spelling of an address for another address, so several stored accounts may have one. The first
//! has it as [`input::email`] spells it. The others keep their own spelling, and are found as its sharers too.

use super::{Account, Handle};
use crate::{AccountId, Decision, Fault, Text, World, input};

/// Signing in hashes the password for each sharer. Any more than these are found only by their own spelling.
const MOST_SHARERS: usize = 3;

/// An address under which an account is looked for.
#[derive(Clone, Debug)]
pub struct TypedAddress {
    spelling: Text,
    pub address: Text,
}

impl TypedAddress {
    pub fn new(typed: &str) -> Result<Self, Fault> {
        let spelling: Text = typed.trim().to_lowercase().into();
        // An account may be stored under a spelling that stands for no address at all.
        let address = input::email(typed).or_else(|fault| input::plain_email(&spelling).or(Err(fault)))?;
        Ok(Self { spelling, address })
    }

    /// The names of the handles that it may mean, the likeliest first.
    pub fn handles(&self) -> Vec<Text> {
        let own = (self.spelling != self.address).then(|| Handle::of_email(&self.spelling));
        own.into_iter().chain([Handle::of_email(&self.address)]).chain(Handle::of_sharers(&self.address)).collect()
    }

    /// The likeliest first.
    pub(super) fn accounts(&self, world: &mut World) -> Decision<Vec<Account>> {
        let ids = Handle::accounts(world.get_all(self.handles())?.into_iter().flatten());
        Ok(world.get_all(ids)?.into_iter().flatten().collect())
    }
}

impl Handle {
    pub fn of_sharers(address: &str) -> impl Iterator<Item = Text> {
        (1..=MOST_SHARERS).map(move |place| format!("sharer{place}:{address}").into())
    }

    /// Each once, in their order.
    pub fn accounts(handles: impl IntoIterator<Item = Self>) -> Vec<AccountId> {
        let mut ids = Vec::new();
        for Self { account, .. } in handles {
            if !ids.contains(&account) {
                ids.push(account);
            }
        }
        ids
    }
}

impl Account {
    /// Gives up its address, which passes to an account that shares it.
    pub(super) fn release_address(&self, world: &mut World) -> Decision<()> {
        let Some(spelling) = &self.email else { return Ok(()) };
        world.delete::<Handle>(Handle::of_email(spelling));
        let Ok(address) = input::email(spelling) else { return Ok(()) };
        let mut sharers = world.get_all::<Handle>(Handle::of_sharers(&address))?.into_iter().flatten();
        let has_it = *spelling == address;
        let Some(sharer) = sharers.find(|sharer| has_it || sharer.account == self.id) else { return Ok(()) };
        world.delete::<Handle>(sharer.name);
        if has_it {
            let heir = world.require::<Self>(&sharer.account)?;
            heir.email.iter().for_each(|own| world.delete::<Handle>(Handle::of_email(own)));
            world.put(Handle { name: Handle::of_email(&address), account: heir.id });
            world.put(Self { email: Some(address), ..heir });
        }
        Ok(())
    }
}
