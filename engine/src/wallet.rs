//! Balances and the ledger.

use usher_domain::{
    AccountId, Caller, Code, Page, PageQuery,
    wallet::{self, Balance, ChargeForm, CreditForm, Entry, LedgerRow, Wallet},
};

use crate::{
    Engine, Outcome,
    store::Param::{Int, Str},
};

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
        let (paging, account) = (query.check()?, account.to_string());
        let params = [Str(&account), Int(paging.before), Int(paging.rows_to_read() as i64)];
        let entries =
            self.store.select::<Entry>("WHERE account = $1 AND id < $2 ORDER BY id DESC LIMIT $3", &params).await?;
        Ok(paging.page(entries, |entry| entry.id.0).map(LedgerRow::from))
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
