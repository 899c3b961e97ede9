//! What organisers do with accounts, roles and keys.

use usher_domain::{
    AccountId, Caller, Instant, KeyId, Role, Text,
    account::{self, Account, AccountsForm, ApiKey, ImportedAccount, IssuedKey, KeyForm, Profile, RoleForm, StaffForm},
    wallet::Wallet,
};

use crate::{Engine, Outcome};

#[derive(Clone, Debug)]
pub struct KeyRow {
    pub id: KeyId,
    pub name: Text,
    pub role: Role,
    pub created_at: Instant,
    /// `None` if it goes back to the operator's own key.
    pub issuer: Option<Profile>,
}

impl Engine {
    pub async fn import_accounts(&self, caller: &Caller, form: AccountsForm) -> Outcome<Vec<ImportedAccount>> {
        caller.organiser()?;
        self.mint(caller, move |world, caller| account::import(world, caller, &form)).await
    }

    pub async fn staff(&self, caller: &Caller) -> Outcome<Vec<Profile>> {
        caller.organiser()?;
        self.profiles(self.store.console().select("WHERE role <> 'MEMBER' ORDER BY role DESC, name", &[]).await?).await
    }

    /// Gives the link with which the person sets their password, if they need one.
    pub async fn add_staff(&self, caller: &Caller, form: StaffForm) -> Outcome<Option<Text>> {
        caller.organiser()?;
        self.mint(caller, move |world, caller| account::add_staff(world, caller, &form)).await
    }

    pub async fn set_role(&self, caller: &Caller, id: AccountId, form: impl Into<RoleForm>) -> Outcome<()> {
        let form = form.into();
        self.write(caller, move |world, caller| account::set_role(world, caller, id, form)).await
    }

    /// The keys in force, newest first.
    pub async fn api_keys(&self, caller: &Caller) -> Outcome<Vec<KeyRow>> {
        caller.organiser()?;
        let live: Vec<ApiKey> = self.views().api_keys.values().rev().filter(|key| !key.revoked).cloned().collect();
        let issuers = self.store.index::<Account>(live.iter().filter_map(|key| key.issuer).collect::<Vec<_>>()).await?;
        let issuers = self.profiles(issuers.into_values().collect()).await?;
        let row = |ApiKey { id, name, role, created_at, issuer, .. }| {
            let issuer = issuers.iter().find(|person| Some(person.user_id) == issuer).cloned();
            KeyRow { id, name, role, created_at, issuer }
        };
        Ok(live.into_iter().map(row).collect())
    }

    pub async fn issue_key(&self, caller: &Caller, form: KeyForm) -> Outcome<IssuedKey> {
        caller.organiser()?;
        self.mint(caller, move |world, caller| account::issue_key(world, caller, &form)).await
    }

    pub async fn revoke_key(&self, caller: &Caller, id: KeyId) -> Outcome<()> {
        self.write(caller, move |world, caller| account::revoke_key(world, caller, id)).await
    }

    pub(super) async fn profiles(&self, accounts: Vec<Account>) -> Outcome<Vec<Profile>> {
        let wallets = self.store.index::<Wallet>(accounts.iter().map(|account| account.id).collect::<Vec<_>>()).await?;
        let profile = |account: Account| {
            let balance = wallets.get(&account.id).map(|wallet| wallet.balance).unwrap_or_default();
            Profile::new(account, balance)
        };
        Ok(accounts.into_iter().map(profile).collect())
    }
}
