//! Accounts, the credentials that stand for them, and the employees that they may be.

mod address;
mod erasure;
mod import;
mod link;
mod member;
mod roster;
mod staff;

pub use address::TypedAddress;
pub use erasure::{Traces, erase, erase_traces};
pub use import::{AccountsForm, ExternalAccount, ImportedAccount, import};
pub use link::{
    Link, Purpose, issue_reset_link, issue_setup_link, request_reset, request_verification, reset_password, verify,
};
pub use member::{SignInForm, SignUpForm, SignedIn, set_lang, sign_in, sign_out, sign_up, wrong_password};
pub use roster::{
    Employee, Invited, RosterRow, accept_invitation, delete_employee, import_roster, reissue_invitation, set_active,
};
pub use staff::{ApiKey, IssuedKey, KeyForm, RoleForm, StaffForm, add_staff, issue_key, revoke_key, set_role, set_up};

use rand::Rng;

use crate::{
    AccountId, Code, Decision, Fault, Instant, Lang, Role, SessionId, Text, Won, World, secret, state::Sequence,
    wallet::Wallet,
};

pub const SESSION_DAYS: i64 = 30;

row! {
    Account in "accounts" (id: AccountId) {
        name: Text,
        email: Option<Text>,
        /// An argon2 hash.
        password: Option<Text>,
        external_id: Option<Text>,
        trainee: Option<Text>,
        role: Role,
        verified: bool,
        lang: Lang,
        /// Sessions and links from an earlier epoch are dead.
        epoch: i64,
        created_at: Instant,
        /// When its personal data was deleted.
        erased_at: Option<Instant>,
    }

    /// A name that only one account can have: an e-mail address, or its id on another site.
    Handle in "handles" (name: Text) {
        account: AccountId,
    }

    Session in "sessions" (id: SessionId) {
        account: AccountId,
        digest: Text,
        epoch: i64,
        expires_at: Instant,
    }
}

impl Handle {
    pub fn of_email(email: &str) -> Text {
        format!("email:{email}").into()
    }

    pub fn of_external_id(id: &str) -> Text {
        format!("external:{id}").into()
    }
}

impl Session {
    /// An access token is `s`, its session's id, a dot and a secret.
    pub fn id_in(token: &str) -> Option<SessionId> {
        token.strip_prefix('s')?.split_once('.')?.0.parse().ok()
    }
}

impl Account {
    /// `None` once it is erased.
    pub fn living_name(&self) -> Option<&Text> {
        self.erased_at.is_none().then_some(&self.name)
    }

    /// Refuses an erased account, which nobody could sign in to for what it is given.
    pub(crate) fn check_recipient(world: &mut World, id: AccountId) -> Decision<()> {
        if world.require::<Self>(&id)?.erased_at.is_some() {
            return Err(Fault::new("삭제된 계정입니다.", "This account is erased.").at("userId").into());
        }
        Ok(())
    }

    /// Makes an account and its wallet, which the caller fills in and stores. Its id differs each time that the batch
    /// is decided, so it is inserted here, to be known as new and never looked for in the database.
    fn open(world: &mut World, name: Text, lang: Lang) -> Self {
        let mut random = [0; 10];
        world.rng.fill_bytes(&mut random);
        let id = AccountId(uuid::Builder::from_unix_timestamp_millis(world.now.0 as u64, &random).into_uuid());
        world.insert(Wallet { account: id, balance: Won::ZERO, card: Won::ZERO });
        let account = Self {
            id,
            name,
            email: None,
            password: None,
            external_id: None,
            trainee: None,
            role: Role::Member,
            verified: false,
            lang,
            epoch: 0,
            created_at: world.now,
            erased_at: None,
        };
        world.insert(account.clone());
        account
    }

    /// As [`Account::open`], claiming an address.
    fn open_with_email(world: &mut World, name: Text, email: Text, lang: Lang) -> Decision<Self> {
        let handle = Handle::of_email(&email);
        if world.get::<Handle>(&handle)?.is_some() {
            return Err(Code::EmailTaken.into());
        }
        let account = Self { email: Some(email), ..Self::open(world, name, lang) };
        world.insert(Handle { name: handle, account: account.id });
        Ok(account)
    }

    fn by_email(world: &mut World, email: &str) -> Decision<Option<Self>> {
        match world.get::<Handle>(&Handle::of_email(email))? {
            Some(handle) => world.get(&handle.account),
            None => Ok(None),
        }
    }

    fn start_session(&self, world: &mut World) -> SignedIn {
        let id = SessionId(world.next(Sequence::Session));
        let access_token = format!("s{id}.{}", secret::generate(world.rng));
        let (digest, expires_at) = (secret::digest(&access_token), world.now.plus_days(SESSION_DAYS));
        world.insert(Session { id, account: self.id, digest, epoch: self.epoch, expires_at });
        SignedIn { user_id: self.id, access_token }
    }
}

wire! {
    /// An account without its secrets.
    pub struct Profile {
        pub user_id: AccountId,
        pub name: Text,
        pub email: Option<Text>,
        pub external_id: Option<Text>,
        pub trainee_id: Option<Text>,
        pub role: Role,
        pub verified: bool,
        pub balance: Won,
        #[cfg_attr(feature = "openapi", schema(value_type = Option<String>, format = DateTime))]
        pub erased_at: Option<crate::Timestamp>,
    }
}

impl Profile {
    pub fn new(
        Account { id, name, email, external_id, trainee, role, verified, erased_at, .. }: Account,
        balance: Won,
    ) -> Self {
        let erased_at = erased_at.map(Instant::stamp);
        Self { user_id: id, name, email, external_id, trainee_id: trainee, role, verified, balance, erased_at }
    }

    /// `None` once it is erased.
    pub fn living_name(&self) -> Option<&Text> {
        self.erased_at.is_none().then_some(&self.name)
    }
}
