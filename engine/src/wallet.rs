//! Balances and the ledger.

use usher_domain::{
    AccountId, Caller, Code, Page, PageQuery, Won,
    account::Profile,
    wallet::{self, Balance, ChargeForm, CreditForm, Entry, LedgerRow, Wallet},
};

use crate::{Engine, Outcome};

impl Engine {
    /// For a buyer whose turn it is.
    pub async fn wallet(&self, caller: &Caller) -> Outcome<Balance> {
        let account = self.read_admitted(caller, None, |_, account, _| account).await?;
        self.balance(caller, account).await
    }

    /// For its owner at any time, or an organiser.
    pub async fn balance(&self, caller: &Caller, account: AccountId) -> Outcome<Balance> {
        caller.may_see(account)?;
        let wallet = self.store.get::<Wallet>(account).await?.ok_or(Code::ResourceNotFound)?;
        Ok(Balance { user_id: account, balance: wallet.balance })
    }

    pub async fn ledger(&self, caller: &Caller, account: AccountId, query: PageQuery) -> Outcome<Page<LedgerRow>> {
        caller.may_see(account)?;
        let paging = query.check()?;
        let entries = self.store.owned::<Entry>(account, "true", Some(paging)).await?;
        Ok(paging.page(entries, |entry| entry.id.0).map(LedgerRow::from))
    }

    /// An account with the newest `rows` of its ledger, and the balance that they end in.
    pub async fn statement(
        &self,
        caller: &Caller,
        account: AccountId,
        rows: i64,
    ) -> Outcome<(Profile, Page<LedgerRow>)> {
        let newest = self.ledger(caller, account, PageQuery::of(rows));
        let (ledger, account) = tokio::try_join!(newest, async { Ok(self.store.get(account).await?) })?;
        let balance = ledger.contents.first().map_or(Won::ZERO, |entry| entry.balance_after);
        Ok((Profile::new(account.ok_or(Code::ResourceNotFound)?, balance), ledger))
    }

    /// Free points, for a buyer whose turn it is.
    pub async fn charge(&self, caller: &Caller, form: ChargeForm) -> Outcome<Balance> {
        self.note_activity(caller).await;
        self.write(caller, move |world, caller| wallet::charge(world, caller, &form)).await
    }

    /// Free points, from the account page.
    pub async fn top_up(&self, caller: &Caller, form: ChargeForm) -> Outcome<Balance> {
        self.write(caller, move |world, caller| wallet::top_up(world, caller, &form)).await
    }

    pub async fn credit(&self, caller: &Caller, account: AccountId, form: CreditForm) -> Outcome<Balance> {
        self.write(caller, move |world, caller| wallet::credit(world, caller, account, &form)).await
    }

    pub async fn withdraw(&self, caller: &Caller, account: AccountId, form: CreditForm) -> Outcome<Balance> {
        self.write(caller, move |world, caller| wallet::withdraw(world, caller, account, &form)).await
    }
}
