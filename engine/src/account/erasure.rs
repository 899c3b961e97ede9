//! Finding what an account has left behind, and erasing it.

use usher_domain::{
    AccountId, Caller, Won,
    account::{self, Employee, Traces},
    funding::{CardPayment, CardReturn},
    job::Job,
    state::Row,
    wallet::Entry,
};

use crate::{Engine, Outcome, store::Param::Str};

impl Engine {
    /// Deletes an account's personal data, at its owner's or an organiser's word.
    /// `given_up` is the balance that its owner agrees to lose, or else zero.
    pub async fn erase(&self, caller: &Caller, id: AccountId, given_up: Won) -> Outcome<()> {
        caller.may_see(id)?;
        let traces = self.traces(id).await?;
        self.write(caller, move |world, caller| account::erase(world, caller, id, given_up, &traces)).await?;
        // Whatever was written between the search and the erasure. None can be written after it.
        let late = self.traces(id).await?;
        self.submit(move |world| account::erase_traces(world, &late)).await
    }

    async fn traces(&self, id: AccountId) -> Outcome<Traces> {
        Ok(Traces {
            numbers: self.keys_of::<Employee>(id, "true").await?,
            reasons: self.keys_of::<Entry>(id, "source IN ('CREDIT', 'PAID_BY_HAND') AND note IS NOT NULL").await?,
            letters: self.keys_of::<Job>(id, "kind = 'LETTER' AND error IS NOT NULL").await?,
            payments: self.keys_of::<CardPayment>(id, "job IS NOT NULL").await?,
            returns: self.keys_of::<CardReturn>(id, "job IS NOT NULL").await?,
        })
    }

    async fn keys_of<R: Row>(&self, id: AccountId, condition: &str) -> Outcome<Vec<R::Key>> {
        let rows =
            self.store.select::<R>(&format!("WHERE account = $1 AND {condition}"), &[Str(&id.to_string())]).await?;
        Ok(rows.iter().map(R::key).collect())
    }
}
