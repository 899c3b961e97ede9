//! Signing up, in and out, and leaving for good. Passwords arrive here already hashed or checked.

use super::{Account, Employee, Handle, Session, link};
use crate::{
    AccountId, Caller, Code, Decision, Fault, Principal, Refusal, Role, Text, Won, World,
    input::{self, Checks},
    journal::{self, Action, Target},
    lecture,
    wallet::Wallet,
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

/// Deletes what names the person. The ledger and the tickets stay, under the bare id.
/// `numbers` are the employee numbers that the account has or once had.
pub fn erase(world: &mut World, caller: &Caller, id: AccountId, numbers: &[Text]) -> Decision<()> {
    caller.may_see(id)?;
    world.want::<Wallet>(&id);
    let (account, wallet) = (world.require::<Account>(&id)?, world.require::<Wallet>(&id)?);
    // A cancelled date's seats are still to be refunded.
    let halls = world.views.shows.values().flat_map(|show| show.halls.values());
    let mut halls = halls.filter(|hall| hall.date.is_open(world.now) || hall.date.canceled_at.is_some());
    let obstacle = if account.role != Role::Member {
        Some(Fault::new("운영 권한을 먼저 해제해 주세요.", "The staff role must be taken away first."))
    } else if wallet.balance > Won::ZERO {
        Some(Fault::new("잔액을 먼저 돌려받아 주세요.", "The balance must be paid back first."))
    } else if halls
        .any(|hall| hall.of(id).iter().filter_map(|&seat| hall.get(seat)).any(|seat| seat.is_taken(world.now)))
    {
        Some(Fault::new("다가오는 공연의 좌석이 있습니다.", "There are still seats for a coming date."))
    } else {
        None
    };
    if let Some(fault) = obstacle {
        return Err(fault.at("account").into());
    }

    account.release_address(world)?;
    account.external_id.iter().for_each(|id| world.delete::<Handle>(Handle::of_external_id(id)));
    for employee in world.get_all::<Employee>(numbers.iter().chain(&account.trainee).cloned())?.into_iter().flatten() {
        if employee.account == Some(id) {
            lecture::leave_all_waitlists(world, &employee.trainee);
            world.put(Employee {
                epoch: employee.epoch + 1,
                active: employee.active,
                ..Employee::new(employee.trainee)
            });
        }
    }
    journal::record(world, caller, Action::EraseAccount, Target::Account { account: id });
    let (name, epoch) = (Text::default(), account.epoch + 1);
    world.put(Account { name, email: None, password: None, external_id: None, trainee: None, epoch, ..account });
    Ok(())
}
