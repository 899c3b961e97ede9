//! Roles and API keys.

use super::{Account, Link, Purpose, SignUpForm, SignedIn};
use crate::{
    AccountId, Caller, Code, Decision, Fault, Instant, KeyId, Principal, Role, Text, World,
    input::{self, Checks},
    journal::{self, Action, Target},
    mail::Topic,
    secret,
    state::Sequence,
};

row! {
    /// A revoked key keeps its row, so that the journal can still name it.
    ApiKey in "api_keys" (id: KeyId) {
        name: Text,
        role: Role,
        digest: Text,
        created_at: Instant,
        revoked: bool,
        /// Who issued it, or issued the key that did. `None` if that goes back to the operator's own key.
        issuer: Option<AccountId>,
    }
}

form! {
    pub struct StaffForm {
        pub email: String,
        pub name: String,
        pub role: Role,
    }

    pub struct KeyForm {
        pub name: String,
        pub role: Role,
    }
}

wire! {
    #[derive(Copy)]
    pub struct RoleForm {
        pub role: Role,
        /// Also revokes every API key that the account issued, and every key that those issued.
        #[serde(default)]
        pub revoke_keys: bool,
    }

    /// The only time that the key is shown.
    pub struct IssuedKey {
        pub key_id: KeyId,
        pub api_key: String,
    }
}

impl From<Role> for RoleForm {
    fn from(role: Role) -> Self {
        Self { role, revoke_keys: false }
    }
}

impl ApiKey {
    /// A key is `k`, its id, a dot and a secret.
    pub fn id_in(key: &str) -> Option<KeyId> {
        key.strip_prefix('k')?.split_once('.')?.0.parse().ok()
    }
}

/// Spends the set-up link on the first organiser.
pub fn set_up(world: &mut World, caller: &Caller, secret: &str, form: &SignUpForm, hash: &Text) -> Decision<SignedIn> {
    Link::spend(world, Purpose::Setup, secret)?;
    if world.last(Sequence::Organiser) > 0 {
        return Err(Code::ResourceNotFound.into());
    }
    let account = Account { verified: true, ..form.open(world, caller, hash)? };
    Ok(appoint(world, account, Role::Organiser).start_session(world))
}

/// Gives a role to an address. Someone new to the staff claims the account with a link, since anyone can sign up
/// under another's address, and whoever keeps the roster can invite themselves under one.
pub fn add_staff(world: &mut World, caller: &Caller, form: &StaffForm) -> Decision<Option<Text>> {
    caller.organiser()?;
    let mut checks = Checks::default();
    let email = checks.take("email", input::email(&form.email));
    let name = checks.take("name", input::text(&form.name, input::NAME_CHARS));
    checks.take("role", staff_role(form.role));
    checks.finish()?;

    let mut account = match Account::by_email(world, &email)? {
        Some(account) => account,
        None => Account::open_with_email(world, name, email, caller.lang)?,
    };
    let link = (account.role == Role::Member || !account.verified).then(|| {
        (account.password, account.epoch) = (None, account.epoch + 1);
        account.mail_reset_link(world, |url| Topic::Appointment { url })
    });
    change_role(world, caller, account, form.role)?;
    Ok(link)
}

pub fn set_role(world: &mut World, caller: &Caller, id: AccountId, form: RoleForm) -> Decision<()> {
    caller.organiser()?;
    let account = world.require(&id)?;
    change_role(world, caller, account, form.role)?;
    if form.revoke_keys {
        // By number, since the views lack a key that was issued in this batch.
        let numbers = (1..=world.last(Sequence::Key)).map(KeyId);
        let keys = world.get_all::<ApiKey>(numbers)?.into_iter().flatten();
        keys.filter(|key| key.issuer == Some(id) && !key.revoked).for_each(|key| revoke(world, caller, key));
    }
    Ok(())
}

pub fn issue_key(world: &mut World, caller: &Caller, form: &KeyForm) -> Decision<IssuedKey> {
    caller.organiser()?;
    let mut checks = Checks::default();
    let name = checks.take("name", input::text(&form.name, input::NAME_CHARS));
    checks.take("role", staff_role(form.role));
    checks.finish()?;

    let issuer = acting_organiser(world, caller)?;
    let id = KeyId(world.next(Sequence::Key));
    let api_key = format!("k{id}.{}", secret::generate(world.rng));
    journal::record(world, caller, Action::IssueKey, Target::named(&name));
    let digest = secret::digest(&api_key);
    world.insert(ApiKey { id, name, role: form.role, digest, created_at: world.now, revoked: false, issuer });
    Ok(IssuedKey { key_id: id, api_key })
}

pub fn revoke_key(world: &mut World, caller: &Caller, id: KeyId) -> Decision<()> {
    caller.organiser()?;
    let key = world.require::<ApiKey>(&id)?;
    revoke(world, caller, key);
    Ok(())
}

fn revoke(world: &mut World, caller: &Caller, key: ApiKey) {
    journal::record(world, caller, Action::RevokeKey, Target::named(&key.name));
    world.put(ApiKey { revoked: true, ..key });
}

/// The person behind a caller who gives or takes access. Their credential was read before the batch, in which two
/// organisers might demote each other, or one might issue a key just after being removed.
fn acting_organiser(world: &mut World, caller: &Caller) -> Decision<Option<AccountId>> {
    match caller.known()?.principal {
        Principal::Account(id, _) if world.require::<Account>(&id)?.role == Role::Organiser => Ok(Some(id)),
        Principal::Account(..) => Err(Code::Forbidden.into()),
        // The operator's own key has no row.
        Principal::Key(id) => match world.get::<ApiKey>(&id)? {
            Some(key) if key.revoked => Err(Code::Unauthenticated.into()),
            key => Ok(key.and_then(|key| key.issuer)),
        },
    }
}

/// Nobody changes their own role, so a site always keeps an organiser.
fn change_role(world: &mut World, caller: &Caller, account: Account, role: Role) -> Decision<()> {
    if caller.account() == Ok(account.id) {
        return Err(Fault::new("자신의 권한은 바꿀 수 없습니다.", "You cannot change your own role.")
            .at("role")
            .into());
    }
    acting_organiser(world, caller)?;
    journal::record(world, caller, Action::SetRole, Target::Role { account: account.id, role });
    appoint(world, account, role);
    Ok(())
}

fn appoint(world: &mut World, account: Account, role: Role) -> Account {
    if role == Role::Organiser {
        world.next(Sequence::Organiser);
    }
    let account = Account { role, ..account };
    world.put(account.clone());
    account
}

fn staff_role(role: Role) -> Result<(), Fault> {
    if role == Role::Member {
        Err(Fault::new("운영 권한을 골라 주세요.", "Choose a staff role."))
    } else {
        Ok(())
    }
}
