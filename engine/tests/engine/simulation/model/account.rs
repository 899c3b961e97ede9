//! Accounts, their sessions and one-time links, and who may do what.

use super::{Code, DAY, INVALID, Model, NOT_FOUND, Reply, push, refuse_if, staff::Employee, wallet::Wallet};

/// Addresses and passwords are numbered too.
#[derive(Clone, Copy, Debug)]
pub enum Command {
    SignUp { email: usize, password: usize },
    SignIn { email: usize, password: usize },
    SignOut,
    SetLang { english: bool },
    Erase { account: usize, given_up: i64 },
    SetupLink,
    SetUp { link: usize, email: usize, password: usize },
    ResetLink { email: usize },
    RequestReset { email: usize },
    ResetPassword { link: usize, password: usize },
    RequestVerification,
    VerifyEmail { link: usize },
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    #[default]
    Member,
    Door,
    Lectures,
    Organiser,
}

#[derive(Clone, Default)]
pub struct Account {
    pub email: Option<usize>,
    pub password: Option<usize>,
    pub external_id: Option<usize>,
    /// Its employee number.
    pub number: Option<usize>,
    pub role: Role,
    pub verified: bool,
    pub english: bool,
    pub erased: bool,
    pub wallet: Wallet,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Holder {
    Account(usize),
    Key(i64, Role),
}

/// A session or an API key.
#[derive(Clone, Copy)]
pub struct Credential {
    pub holder: Holder,
    pub ends: i64,
    /// The account that a key goes back to.
    pub issuer: Option<usize>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    Setup,
    Reset(usize),
    Verify(usize),
    /// For an employee number.
    Invite(usize),
}

#[derive(Clone)]
pub struct Link {
    pub(super) purpose: Purpose,
    pub(super) ends: i64,
}

/// The caller of one request.
#[derive(Clone, Copy)]
pub struct Who {
    pub holder: Holder,
    pub role: Role,
    pub(super) line: usize,
    credential: usize,
    pub number: Option<usize>,
}

impl Credential {
    pub(super) const OPERATOR: Self = Self { holder: Holder::Key(0, Role::Organiser), ends: i64::MAX, issuer: None };
}

impl Who {
    pub fn account(self) -> Result<usize, Code> {
        if let Holder::Account(account) = self.holder { Ok(account) } else { Err("FORBIDDEN") }
    }

    pub(super) fn organises(self) -> Result<(), Code> {
        refuse_if(self.role != Role::Organiser, "FORBIDDEN")
    }

    pub(super) fn keeps_the_door(self) -> Result<(), Code> {
        if self.role == Role::Door { Ok(()) } else { self.organises() }
    }

    pub(super) fn runs_lectures(self) -> Result<(), Code> {
        if self.role == Role::Lectures { Ok(()) } else { self.organises() }
    }

    pub(super) fn acts_for(self, number: usize) -> Result<(), Code> {
        if self.number == Some(number) { Ok(()) } else { self.runs_lectures() }
    }

    pub(super) fn may_see(self, owner: usize) -> Result<(), Code> {
        refuse_if(self.account() != Ok(owner) && self.organises().is_err(), NOT_FOUND)
    }
}

impl Model {
    pub fn identify(&self, credential: usize, line: usize) -> Result<Who, Code> {
        let Credential { holder, ends, .. } = self.credentials[credential];
        refuse_if(ends <= self.now, "UNAUTHENTICATED")?;
        let (role, number) = match holder {
            Holder::Account(account) => (self.accounts[account].role, self.accounts[account].number),
            Holder::Key(_, role) => (role, None),
        };
        Ok(Who { holder, role, line, credential, number })
    }

    pub(super) fn on_account(&mut self, who: Who, command: Command) -> Reply {
        match command {
            Command::SignUp { email, password } => {
                let account = self.open_account(email, Some(password))?;
                self.mail_link(Purpose::Verify(account));
                return Ok(self.start_session(account));
            }
            Command::SignIn { email, password } => {
                let account = self.with_email(email).filter(|&id| self.accounts[id].password == Some(password));
                return Ok(self.start_session(account.ok_or("UNAUTHENTICATED")?));
            }
            Command::SignOut => who.account().map(|_| self.credentials[who.credential].ends = self.now)?,
            Command::SetLang { english } => self.accounts[who.account()?].english = english,
            Command::Erase { account, given_up } => {
                who.may_see(account)?;
                self.erase(account, if who.account() == Ok(account) { given_up } else { 0 })?;
            }
            Command::SetupLink if self.has_had_an_organiser => {}
            Command::SetupLink => self.issue_link(Purpose::Setup),
            Command::SetUp { link, email, password } => {
                refuse_if(self.purpose(link) != Some(Purpose::Setup) || self.has_had_an_organiser, NOT_FOUND)?;
                let account = self.open_account(email, Some(password))?;
                self.accounts[account].verified = true;
                self.appoint(account, Role::Organiser);
                return Ok(self.start_session(account));
            }
            Command::ResetLink { email } => {
                who.organises()?;
                self.issue_link(Purpose::Reset(self.with_email(email).ok_or(NOT_FOUND)?));
            }
            Command::RequestReset { email } => {
                if let Some(account) = self.with_email(email) {
                    self.mail_link(Purpose::Reset(account));
                }
            }
            Command::ResetPassword { link, password } => {
                let Some(Purpose::Reset(account)) = self.purpose(link) else { return Err(NOT_FOUND) };
                self.lock_out(account);
                (self.accounts[account].password, self.accounts[account].verified) = (Some(password), true);
                return Ok(self.start_session(account));
            }
            Command::RequestVerification if self.accounts[who.account()?].verified => {}
            Command::RequestVerification => self.mail_link(Purpose::Verify(who.account()?)),
            Command::VerifyEmail { link } => {
                let Some(Purpose::Verify(account)) = self.purpose(link) else { return Err(NOT_FOUND) };
                (self.accounts[account].verified, self.links[link].ends) = (true, self.now);
            }
        }
        Ok(vec![])
    }

    fn erase(&mut self, id: usize, given_up: i64) -> Result<(), Code> {
        let account = &self.accounts[id];
        let still_matters = |date: usize| self.dates[date].canceled || self.dates[date].is_open(self.now);
        let has_seats = (0..self.dates.len()).any(|date| still_matters(date) && !self.seats_of(id, date).is_empty());
        refuse_if(account.role != Role::Member || ![0, given_up].contains(&account.wallet.balance()), INVALID)?;
        refuse_if(has_seats || self.is_with_the_gateway(id), INVALID)?;

        self.accounts[id] =
            Account { verified: account.verified, english: account.english, erased: true, ..Account::default() };
        self.lock_out(id);
        self.letters.retain(|letter| !(letter.has_failed && letter.to == Some(id)));
        for concert in 0..self.concerts.len() {
            if self.concerts[concert].line.has_token(id) {
                self.end_turn(id, concert);
            }
        }
        for (number, employee) in self.employees.clone().into_iter().filter(|(_, one)| one.account == Some(id)) {
            self.employees.insert(number, Employee { email: None, account: None, ..employee });
            self.end_links(Purpose::Invite(number));
            self.leave_waitlists(number);
        }
        Ok(())
    }

    pub(super) fn with_email(&self, email: usize) -> Option<usize> {
        self.accounts.iter().position(|account| account.email == Some(email))
    }

    pub(super) fn open_account(&mut self, email: usize, password: Option<usize>) -> Result<usize, Code> {
        refuse_if(self.with_email(email).is_some(), "EMAIL_TAKEN")?;
        Ok(push(&mut self.accounts, Account { email: Some(email), password, ..Account::default() }))
    }

    pub(super) fn start_session(&mut self, account: usize) -> Vec<i64> {
        self.credentials.push(Credential { holder: Holder::Account(account), ends: self.now + 30 * DAY, issuer: None });
        vec![account as i64]
    }

    /// Ends the account's password, sessions and links.
    pub(super) fn lock_out(&mut self, account: usize) {
        self.accounts[account].password = None;
        let sessions = self.credentials.iter_mut().filter(|session| session.holder == Holder::Account(account));
        sessions.for_each(|session| session.ends = self.now);
        self.end_links(Purpose::Reset(account));
        self.end_links(Purpose::Verify(account));
    }

    pub(super) fn issue_link(&mut self, purpose: Purpose) {
        let days = match purpose {
            Purpose::Setup | Purpose::Reset(_) => 1,
            Purpose::Verify(_) => 7,
            Purpose::Invite(_) => 30,
        };
        self.links.push(Link { purpose, ends: self.now + days * DAY });
    }

    pub(super) fn mail_link(&mut self, purpose: Purpose) {
        self.issue_link(purpose);
        self.write_letter_to(match purpose {
            Purpose::Reset(account) | Purpose::Verify(account) => Some(account),
            Purpose::Setup | Purpose::Invite(_) => None,
        });
    }

    pub(super) fn end_links(&mut self, purpose: Purpose) {
        self.links.iter_mut().filter(|link| link.purpose == purpose).for_each(|link| link.ends = self.now);
    }

    /// What a link is for, while it is good.
    pub(super) fn purpose(&self, link: usize) -> Option<Purpose> {
        self.links.get(link).filter(|link| self.now < link.ends).map(|link| link.purpose)
    }
}
