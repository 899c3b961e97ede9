//! Who is calling, and what each kind of caller may do.

use std::{fmt, sync::Arc};

use crate::{AccountId, Audience, Code, KeyId, Lang, SessionId, Site, Text, idempotency::Retry, queue::QueueToken};

words! {
    #[derive(Default)]
    pub enum Role {
        #[default]
        Member,
        /// Checks tickets, and nothing else.
        Door,
        /// An organiser of lectures, and nowhere else.
        Lectures,
        Organiser,
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Principal {
    Account(AccountId, SessionId),
    /// The operator's own key has id 0.
    Key(KeyId),
}

/// The name under which deeds and idempotency keys are filed.
impl fmt::Display for Principal {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Account(account, _) => account.fmt(formatter),
            Self::Key(key) => write!(formatter, "key {key}"),
        }
    }
}

/// What a credential stands for.
#[derive(Clone, Debug)]
pub struct Identity {
    pub principal: Principal,
    pub name: Text,
    pub role: Role,
    pub trainee: Option<Text>,
    pub verified: bool,
}

impl Identity {
    pub fn key(id: KeyId, name: Text, role: Role) -> Self {
        Self { principal: Principal::Key(id), name, role, trainee: None, verified: false }
    }
}

/// The default is a visitor who has not signed in.
#[derive(Clone, Debug, Default)]
pub struct Caller {
    pub identity: Option<Arc<Identity>>,
    pub queue_token: Option<QueueToken>,
    pub retry: Option<Arc<Retry>>,
    pub lang: Lang,
}

impl Caller {
    /// Whoever runs the binary: the command line, the schedulers and `USHER_API_KEY`.
    pub fn operator() -> Self {
        Identity::key(KeyId(0), "Operator".into(), Role::Organiser).into()
    }

    pub fn known(&self) -> Result<&Identity, Code> {
        self.identity.as_deref().ok_or(Code::Unauthenticated)
    }

    pub fn account(&self) -> Result<AccountId, Code> {
        match self.known()?.principal {
            Principal::Account(account, _) => Ok(account),
            Principal::Key(_) => Err(Code::Forbidden),
        }
    }

    pub fn organiser(&self) -> Result<(), Code> {
        self.staff(Role::Organiser)
    }

    pub fn door_staff(&self) -> Result<(), Code> {
        self.staff(Role::Door)
    }

    pub fn lecture_organiser(&self) -> Result<(), Code> {
        self.staff(Role::Lectures)
    }

    /// The caller's own employee number.
    pub fn trainee(&self) -> Option<&Text> {
        self.identity.as_ref()?.trainee.as_ref()
    }

    /// An organiser of lectures, or the employee with this number.
    pub fn acts_for(&self, trainee: &str) -> Result<(), Code> {
        if self.trainee().is_some_and(|own| **own == *trainee) { Ok(()) } else { self.lecture_organiser() }
    }

    pub fn reads_lectures(&self, site: &Site) -> Result<(), Code> {
        if site.lectures == Audience::Public || self.trainee().is_some() { Ok(()) } else { self.lecture_organiser() }
    }

    /// The owner or an organiser. To anyone else, the thing does not exist.
    pub fn may_see(&self, owner: AccountId) -> Result<(), Code> {
        self.known()?;
        if self.account() == Ok(owner) { Ok(()) } else { self.organiser().or(Err(Code::ResourceNotFound)) }
    }

    fn staff(&self, role: Role) -> Result<(), Code> {
        [role, Role::Organiser].contains(&self.known()?.role).then_some(()).ok_or(Code::Forbidden)
    }
}

impl From<Identity> for Caller {
    fn from(identity: Identity) -> Self {
        Self { identity: Some(Arc::new(identity)), ..Self::default() }
    }
}
