//! Signing up and in, one-time links, and profiles.

mod credential;
mod employee;
mod erasure;
mod password;
mod search;
mod staff;

use std::net::IpAddr;

pub(crate) use credential::Credentials;
pub(crate) use password::Hasher;
pub use staff::KeyRow;
use usher_domain::{
    AccountId, Caller, Code, Text,
    account::{self, Account, Handle, Link, Profile, Purpose, SignInForm, SignUpForm, SignedIn, TypedAddress},
    input, secret,
};

use crate::{Engine, Outcome};

impl Engine {
    pub async fn sign_up(&self, caller: &Caller, from: IpAddr, form: SignUpForm) -> Outcome<SignedIn> {
        let (_, email) = form.check()?;
        self.limits.address(from)?;
        self.limits.guess(format!("sign-up {email}"))?;
        let hash = self.hasher.hash(form.password.clone()).await?;
        self.mint(caller, move |world, caller| account::sign_up(world, caller, &form, &hash)).await
    }

    /// Where stored accounts share an address, the password says which is meant.
    pub async fn sign_in(&self, from: IpAddr, form: SignInForm) -> Outcome<SignedIn> {
        let typed = TypedAddress::new(&form.email).map_err(|fault| fault.at("email"))?;
        self.limits.address(from)?;
        self.limits.guess(format!("sign-in {}", typed.address))?;
        let accounts = self.accounts_at(&typed).await?;
        let known: Vec<_> = accounts.into_iter().filter_map(|account| Some((account.id, account.password?))).collect();
        if known.is_empty() {
            // An unknown address takes as long as a known one.
            self.hasher.verify(form.password.clone(), None).await?;
        }
        for (id, hash) in known {
            if self.hasher.verify(form.password.clone(), Some(hash.clone())).await? {
                return self.submit(move |world| account::sign_in(world, id, &hash)).await;
            }
        }
        Err(account::wrong_password())
    }

    pub async fn sign_out(&self, caller: &Caller) -> Outcome<()> {
        self.write(caller, account::sign_out).await
    }

    /// Makes the caller's present language the language of their mail.
    pub async fn set_lang(&self, caller: &Caller) -> Outcome<()> {
        self.write(caller, account::set_lang).await
    }

    /// For its owner or an organiser.
    pub async fn profile(&self, caller: &Caller, id: AccountId) -> Outcome<Profile> {
        let (wallet, account) = tokio::try_join!(self.balance(caller, id), async { Ok(self.store.get(id).await?) })?;
        Ok(Profile::new(account.ok_or(Code::ResourceNotFound)?, wallet.balance))
    }

    /// A link that makes the first organiser, while there is none.
    pub async fn setup_link(&self) -> Outcome<Option<Text>> {
        self.submit(|world| Ok(account::issue_setup_link(world))).await
    }

    pub async fn set_up(&self, caller: &Caller, from: IpAddr, secret: String, form: SignUpForm) -> Outcome<SignedIn> {
        form.check()?;
        let hash = self.hash_new_password(from, &form.password).await?;
        self.mint(caller, move |world, caller| account::set_up(world, caller, &secret, &form, &hash)).await
    }

    /// A link for an organiser to pass on.
    pub async fn reset_link(&self, caller: &Caller, email: String) -> Outcome<Text> {
        caller.organiser()?;
        self.mint(caller, move |world, caller| account::issue_reset_link(world, caller, &email)).await
    }

    /// Mails a link, and answers alike whether or not the address has an account.
    pub async fn request_reset(&self, from: IpAddr, email: String) -> Outcome<()> {
        let typed = TypedAddress::new(&email).map_err(|fault| fault.at("email"))?;
        self.limits.address(from)?;
        self.limits.guess(format!("reset {}", typed.address))?;
        self.submit(move |world| account::request_reset(world, &email)).await
    }

    pub async fn reset_password(&self, from: IpAddr, secret: String, password: &str) -> Outcome<SignedIn> {
        let hash = self.hash_new_password(from, password).await?;
        self.submit(move |world| account::reset_password(world, &secret, &hash)).await
    }

    pub async fn request_verification(&self, caller: &Caller) -> Outcome<()> {
        self.limits.guess(format!("verify {}", caller.account()?))?;
        self.write(caller, account::request_verification).await
    }

    pub async fn verify_email(&self, from: IpAddr, secret: String) -> Outcome<()> {
        self.limits.address(from)?;
        self.submit(move |world| account::verify(world, &secret)).await
    }

    /// Finds a link without spending it, so that a page can say that it is dead before asking for anything.
    pub async fn link(&self, purpose: Purpose, secret: &str) -> Outcome<Link> {
        let link = self.store.get::<Link>(secret::digest(secret)).await?;
        Ok(link.filter(|link| link.serves(purpose, self.now())).ok_or(Code::ResourceNotFound)?)
    }

    /// The address of the account whose password a live link would set.
    pub async fn reset_address(&self, secret: &str) -> Outcome<Option<Text>> {
        let link = self.link(Purpose::Reset, secret).await?;
        let account = self.store.get::<Account>(link.account_id()?).await?;
        Ok(link.owner(account)?.email)
    }

    /// The likeliest first. There are several only where format 1 stored one address in several spellings.
    pub(crate) async fn accounts_at(&self, typed: &TypedAddress) -> Outcome<Vec<Account>> {
        let names = typed.handles();
        let mut handles = self.store.index::<Handle>(names.clone()).await?;
        let ids = Handle::accounts(names.iter().filter_map(|name| handles.remove(name)));
        let mut accounts = self.store.index::<Account>(ids.clone()).await?;
        Ok(ids.iter().filter_map(|id| accounts.remove(id)).collect())
    }

    async fn account_with_email(&self, email: &str) -> Outcome<Option<Account>> {
        match self.store.get::<Handle>(Handle::of_email(email)).await? {
            Some(handle) => Ok(self.store.get(handle.account).await?),
            None => Ok(None),
        }
    }

    async fn hash_new_password(&self, from: IpAddr, password: &str) -> Outcome<Text> {
        input::password(password).map_err(|fault| fault.at("password"))?;
        self.limits.address(from)?;
        self.hasher.hash(password.to_owned()).await
    }
}
