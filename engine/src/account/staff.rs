//! What organisers do with accounts, roles and keys.

use usher_domain::{
    AccountId, Caller, Instant, KeyId, Role, Text,
    account::{self, Account, AccountsForm, ImportedAccount, IssuedKey, KeyForm, Profile, StaffForm},
    wallet::Wallet,
};

use crate::{Engine, Outcome, store::Param::Str};

/// The columns by which an account is found.
pub(crate) const NAMES: &[&str] = &["name", "email", "external_id"];
const PEOPLE_FOUND: usize = 50;

#[derive(Clone, Debug)]
pub struct KeyRow {
    pub id: KeyId,
    pub name: Text,
    pub role: Role,
    pub created_at: Instant,
}

impl Engine {
    pub async fn import_accounts(&self, caller: &Caller, form: AccountsForm) -> Outcome<Vec<ImportedAccount>> {
        caller.organiser()?;
        self.mint(caller, move |world, caller| account::import(world, caller, &form)).await
    }

    /// The newest 50 people whose name, address or external id has these words. A whole address or id finds just its owner.
    pub async fn search_people(&self, caller: &Caller, words: &str) -> Outcome<Vec<Profile>> {
        caller.organiser()?;
        let exact = match (words.trim().parse(), usher_domain::input::email(words)) {
            (Ok(id), _) => self.store.get::<Account>(id).await?,
            (_, Ok(email)) => self.account_with_email(&email).await?,
            _ => None,
        };
        if let Some(account) = exact {
            return self.profiles(vec![account]).await;
        }
        let search = self.store.dialect.search(words);
        let newest = format!("WHERE {} ORDER BY t.id DESC LIMIT {PEOPLE_FOUND}", search.within(NAMES, "$1"));
        self.profiles(self.store.select(&newest, &[Str(&search.pattern)]).await?).await
    }

    pub async fn staff(&self, caller: &Caller) -> Outcome<Vec<Profile>> {
        caller.organiser()?;
        self.profiles(self.store.select("WHERE role <> 'MEMBER' ORDER BY role DESC, name", &[]).await?).await
    }

    /// Gives the link with which the person sets their password, if they need one.
    pub async fn add_staff(&self, caller: &Caller, form: StaffForm) -> Outcome<Option<Text>> {
        caller.organiser()?;
        self.mint(caller, move |world, caller| account::add_staff(world, caller, &form)).await
    }

    pub async fn set_role(&self, caller: &Caller, id: AccountId, role: Role) -> Outcome<()> {
        self.write(caller, move |world, caller| account::set_role(world, caller, id, role)).await
    }

    pub fn api_keys(&self, caller: &Caller) -> Outcome<Vec<KeyRow>> {
        caller.organiser()?;
        let views = self.views();
        let live = views.api_keys.values().rev().filter(|key| !key.revoked);
        Ok(live
            .map(|key| KeyRow { id: key.id, name: key.name.clone(), role: key.role, created_at: key.created_at })
            .collect())
    }

    pub async fn issue_key(&self, caller: &Caller, form: KeyForm) -> Outcome<IssuedKey> {
        caller.organiser()?;
        self.mint(caller, move |world, caller| account::issue_key(world, caller, &form)).await
    }

    pub async fn revoke_key(&self, caller: &Caller, id: KeyId) -> Outcome<()> {
        self.write(caller, move |world, caller| account::revoke_key(world, caller, id)).await
    }

    async fn profiles(&self, accounts: Vec<Account>) -> Outcome<Vec<Profile>> {
        let wallets = self.store.index::<Wallet>(accounts.iter().map(|account| account.id).collect::<Vec<_>>()).await?;
        let profile = |account: Account| {
            let balance = wallets.get(&account.id).map(|wallet| wallet.balance).unwrap_or_default();
            Profile::new(account, balance)
        };
        Ok(accounts.into_iter().map(profile).collect())
    }
}
