//! One-time links: set-up, password reset, e-mail verification and invitation.

use super::{Account, SignedIn, TypedAddress};
use crate::{
    AccountId, Caller, Code, Decision, Instant, Text, World,
    journal::{self, Action, Target},
    mail::{self, Recipient, Topic},
    secret,
    state::Sequence,
};

words! {
    pub enum Purpose {
        Setup,
        Reset,
        Verify,
        Invite,
    }
}

impl Purpose {
    /// A link is this path, a slash and its secret.
    pub const fn path(self) -> &'static str {
        match self {
            Self::Setup => "/setup",
            Self::Reset => "/reset",
            Self::Verify => "/verify",
            Self::Invite => "/invitations",
        }
    }

    fn days(self) -> i64 {
        match self {
            Self::Setup | Self::Reset => 1,
            Self::Verify => 7,
            Self::Invite => 30,
        }
    }
}

row! {
    Link in "links" (digest: Text) {
        purpose: Purpose,
        /// An account's id, or for an invitation an employee number.
        subject: Text,
        /// The subject's epoch when the link was made.
        epoch: i64,
        expires_at: Instant,
    }
}

impl Link {
    /// Gives the link's address, which is not stored.
    pub(super) fn issue(world: &mut World, purpose: Purpose, subject: Text, epoch: i64) -> Text {
        let secret = secret::generate(world.rng);
        let expires_at = world.now.plus_days(purpose.days());
        world.insert(Self { digest: secret::digest(&secret), purpose, subject, epoch, expires_at });
        format!("{}{}/{secret}", world.site.public_url, purpose.path()).into()
    }

    pub fn serves(&self, purpose: Purpose, now: Instant) -> bool {
        self.purpose == purpose && now < self.expires_at
    }

    pub(super) fn spend(world: &mut World, purpose: Purpose, secret: &str) -> Decision<Self> {
        let link = world.get::<Self>(&secret::digest(secret))?.filter(|link| link.serves(purpose, world.now));
        let link = link.ok_or(Code::ResourceNotFound)?;
        world.delete::<Self>(link.digest.clone());
        Ok(link)
    }

    pub fn account_id(&self) -> Result<AccountId, Code> {
        self.subject.parse().or(Err(Code::ResourceNotFound))
    }

    /// The account that was found by [`Link::account_id`], unless the link has died since it was made.
    pub fn owner(&self, found: Option<Account>) -> Result<Account, Code> {
        found.filter(|account| account.epoch == self.epoch).ok_or(Code::ResourceNotFound)
    }

    fn account(&self, world: &mut World) -> Decision<Account> {
        Ok(self.owner(world.get(&self.account_id()?)?)?)
    }
}

impl Account {
    pub(super) fn link(&self, world: &mut World, purpose: Purpose) -> Text {
        Link::issue(world, purpose, self.id.to_string().into(), self.epoch)
    }

    pub(super) fn mail_reset_link(&self, world: &mut World, topic: fn(Text) -> Topic) -> Text {
        let url = self.link(world, Purpose::Reset);
        mail::post(world, Recipient::Account { account: self.id }, topic(url.clone()));
        url
    }
}

/// The link that makes the first organiser, while there is none.
pub fn issue_setup_link(world: &mut World) -> Option<Text> {
    (world.last(Sequence::Organiser) == 0).then(|| Link::issue(world, Purpose::Setup, Text::default(), 0))
}

/// For an organiser to pass on.
pub fn issue_reset_link(world: &mut World, caller: &Caller, email: &str) -> Decision<Text> {
    caller.organiser()?;
    let account = named(world, email)?.into_iter().next().ok_or(Code::ResourceNotFound)?;
    journal::record(world, caller, Action::IssueResetLink, Target::Account { account: account.id });
    Ok(account.link(world, Purpose::Reset))
}

/// Succeeds whether or not the address has an account.
pub fn request_reset(world: &mut World, email: &str) -> Decision<()> {
    let accounts = named(world, email)?;
    if world.site.sends_mail {
        for account in accounts {
            account.mail_reset_link(world, |url| Topic::PasswordReset { url });
        }
    }
    Ok(())
}

/// Ends every other session. The link reached the address's owner, so it confirms the address too.
pub fn reset_password(world: &mut World, secret: &str, hash: &Text) -> Decision<SignedIn> {
    let account = Link::spend(world, Purpose::Reset, secret)?.account(world)?;
    let account = Account { password: Some(hash.clone()), verified: true, epoch: account.epoch + 1, ..account };
    world.put(account.clone());
    Ok(account.start_session(world))
}

pub fn request_verification(world: &mut World, caller: &Caller) -> Decision<()> {
    let account = world.require::<Account>(&caller.account()?)?;
    mail_verification(world, &account);
    Ok(())
}

pub fn verify(world: &mut World, secret: &str) -> Decision<()> {
    let account = Link::spend(world, Purpose::Verify, secret)?.account(world)?;
    world.put(Account { verified: true, ..account });
    Ok(())
}

pub(super) fn mail_verification(world: &mut World, account: &Account) {
    if world.site.sends_mail && !account.verified {
        let url = account.link(world, Purpose::Verify);
        mail::post(world, Recipient::Account { account: account.id }, Topic::Verification { url });
    }
}

fn named(world: &mut World, email: &str) -> Decision<Vec<Account>> {
    TypedAddress::new(email).map_err(|fault| fault.at("email"))?.accounts(world)
}
