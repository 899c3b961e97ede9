//! Signing up, in and out. Passwords arrive here already hashed or checked.

use super::{Account, Session, link};
use crate::{
    AccountId, Caller, Code, Decision, Fault, Principal, Refusal, Text, World,
    input::{self, Checks},
};

form! {
    pub struct SignUpForm {
        pub email: String,
        pub password: String,
        pub name: String,
    }

    pub struct SignInForm {
        pub email: String,
        pub password: String,
    }
}

wire! {
    pub struct SignedIn {
        pub user_id: AccountId,
        pub access_token: String,
    }
}

impl SignUpForm {
    /// The name and the address as they are stored.
    pub fn check(&self) -> Result<(Text, Text), Refusal> {
        let mut checks = Checks::default();
        let email = checks.take("email", input::email(&self.email));
        checks.take("password", input::password(&self.password));
        let name = checks.take("name", input::text(&self.name, input::NAME_CHARS));
        checks.finish().map(|()| (name, email))
    }

    pub(super) fn open(&self, world: &mut World, caller: &Caller, hash: &Text) -> Decision<Account> {
        let (name, email) = self.check()?;
        Ok(Account { password: Some(hash.clone()), ..Account::open_with_email(world, name, email, caller.lang)? })
    }
}

pub fn sign_up(world: &mut World, caller: &Caller, form: &SignUpForm, hash: &Text) -> Decision<SignedIn> {
    let account = form.open(world, caller, hash)?;
    link::mail_verification(world, &account);
    world.insert(account.clone());
    Ok(account.start_session(world))
}

/// `hash` is what the password was checked against, which a reset may have replaced since.
pub fn sign_in(world: &mut World, id: AccountId, hash: &Text) -> Decision<SignedIn> {
    let account = world.get::<Account>(&id)?.filter(|account| account.password.as_ref() == Some(hash));
    Ok(account.ok_or_else(wrong_password)?.start_session(world))
}

pub fn wrong_password() -> Refusal {
    let fault = Fault::new("이메일 또는 비밀번호가 맞지 않습니다.", "The e-mail address or the password is wrong.");
    Refusal::from(Code::Unauthenticated).because("password", fault)
}

pub fn sign_out(world: &mut World, caller: &Caller) -> Decision<()> {
    let Principal::Account(_, session) = caller.known()?.principal else { return Err(Code::Forbidden.into()) };
    world.delete::<Session>(session);
    Ok(())
}

/// Makes the caller's present language the language of their mail.
pub fn set_lang(world: &mut World, caller: &Caller) -> Decision<()> {
    let account = world.require::<Account>(&caller.account()?)?;
    if account.lang != caller.lang {
        world.put(Account { lang: caller.lang, ..account });
    }
    Ok(())
}
