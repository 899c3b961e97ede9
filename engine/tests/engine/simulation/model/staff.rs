//! What staff do with people: imports, roles, API keys, the roster and its invitations.

use super::{
    Code, INVALID, Model, NOT_FOUND, Reply,
    account::{Account, Credential, Holder, Purpose, Role, Who},
    push, refuse_if,
    wallet::Wallet,
};

#[derive(Clone, Copy, Debug)]
pub enum Command {
    ImportAccounts {
        external_id: usize,
        number: Option<usize>,
        credit: i64,
    },
    AddStaff {
        email: usize,
        role: Role,
    },
    SetRole {
        account: usize,
        role: Role,
        revoke_keys: bool,
    },
    IssueKey {
        role: Role,
    },
    /// Keys count from 1, after the operator's.
    RevokeKey {
        key: i64,
    },
    ImportEmployees {
        number: usize,
        email: usize,
    },
    /// The same from a file.
    ImportRoster {
        number: usize,
        email: usize,
        confirmed: bool,
    },
    DeleteEmployee {
        number: usize,
    },
    ReissueInvitation {
        number: usize,
    },
    SetEmployeeActive {
        number: usize,
        active: bool,
    },
    AcceptInvitation {
        link: usize,
        password: Option<usize>,
    },
    RetryJobs,
    DismissJobs,
    IsRepeat,
}

#[derive(Clone, Copy)]
pub struct Employee {
    pub email: Option<usize>,
    pub account: Option<usize>,
    pub active: bool,
}

impl Employee {
    const NEW: Self = Self { email: None, account: None, active: true };

    fn is_invitable(self) -> bool {
        self.active && self.account.is_none()
    }
}

impl Model {
    pub(super) fn on_staff(&mut self, who: Who, command: Command) -> Reply {
        match command {
            Command::ImportAccounts { external_id, number, credit } => {
                who.organises()?;
                return self.import_account(external_id, number, credit);
            }
            Command::AddStaff { email, role } => who.organises().and_then(|()| self.add_staff(who, email, role))?,
            Command::SetRole { account, role, revoke_keys } => {
                who.organises().and(refuse_if(who.account() == Ok(account), INVALID))?;
                self.appoint(account, role);
                for key in self.credentials.iter_mut().filter(|one| revoke_keys && one.issuer == Some(account)) {
                    key.ends = self.now;
                }
            }
            Command::IssueKey { role } => {
                who.organises().and(refuse_if(role == Role::Member, INVALID))?;
                let key = self.credentials.iter().filter(|one| matches!(one.holder, Holder::Key(..))).count() as i64;
                let by_key = self.credentials.iter().find(|one| one.holder == who.holder).and_then(|one| one.issuer);
                let issuer = who.account().ok().or(by_key);
                self.credentials.push(Credential { holder: Holder::Key(key, role), ends: i64::MAX, issuer });
                return Ok(vec![key]);
            }
            Command::RevokeKey { key } => {
                who.organises()?;
                let found =
                    self.credentials.iter_mut().find(|one| matches!(one.holder, Holder::Key(id, _) if id == key));
                found.ok_or(NOT_FOUND)?.ends = self.now;
            }
            Command::ImportEmployees { number, email } => {
                who.runs_lectures().map(|()| self.import_employee(number, email))?;
            }
            Command::ImportRoster { number, email, confirmed } => {
                who.runs_lectures()?;
                let address_is_known = self.employees.values().any(|employee| employee.email == Some(email));
                refuse_if(address_is_known && !self.employees.contains_key(&number) && !confirmed, INVALID)?;
                self.import_employee(number, email);
            }
            Command::DeleteEmployee { number } => who.runs_lectures().and_then(|()| self.delete_employee(number))?,
            Command::ReissueInvitation { number } => {
                who.runs_lectures()?;
                let email = self.take_number_away(number)?.email;
                self.employees.insert(number, Employee { email, ..Employee::NEW });
                self.end_links(Purpose::Invite(number));
                self.mail_link(Purpose::Invite(number));
            }
            Command::SetEmployeeActive { number, active } => {
                who.runs_lectures().and_then(|()| self.set_active(number, active))?;
            }
            Command::AcceptInvitation { link, password } => return self.accept_invitation(who, link, password),
            Command::RetryJobs => {
                who.organises()?;
                self.letters.iter_mut().for_each(|letter| letter.given_up = false);
                self.payments.iter_mut().for_each(|payment| payment.timer.retry(self.now));
                self.returns.iter_mut().for_each(|back| back.timer.retry(self.now));
            }
            Command::DismissJobs => {
                who.organises()?;
                self.letters.retain(|letter| !letter.given_up);
            }
            Command::IsRepeat => return who.runs_lectures().map(|()| vec![0]),
        }
        Ok(vec![])
    }

    fn import_account(&mut self, external_id: usize, number: Option<usize>, credit: i64) -> Reply {
        let known = self.accounts.iter().position(|account| account.external_id == Some(external_id));
        number.map_or(Ok(()), |number| self.may_bind(known, number))?;
        let account = known.unwrap_or_else(|| {
            let (external_id, wallet) = (Some(external_id), Wallet { card: 0, other: credit });
            push(&mut self.accounts, Account { external_id, wallet, verified: true, ..Account::default() })
        });
        if let Some(number) = number {
            self.bind(account, number);
        }
        Ok(self.start_session(account))
    }

    /// Someone new to the staff must claim the account by a link.
    fn add_staff(&mut self, who: Who, email: usize, role: Role) -> Result<(), Code> {
        let known = self.with_email(email);
        refuse_if(role == Role::Member || known.is_some_and(|account| who.account() == Ok(account)), INVALID)?;
        let account = known.map_or_else(|| self.open_account(email, None), Ok)?;
        if self.accounts[account].role == Role::Member || !self.accounts[account].verified {
            self.lock_out(account);
            self.mail_link(Purpose::Reset(account));
        }
        self.appoint(account, role);
        Ok(())
    }

    pub(super) fn appoint(&mut self, account: usize, role: Role) {
        self.accounts[account].role = role;
        self.has_had_an_organiser |= role == Role::Organiser;
    }

    /// Only a new address is mailed, and links to the old one end.
    fn import_employee(&mut self, number: usize, email: usize) {
        let employee = self.employees.entry(number).or_insert(Employee::NEW);
        let (is_new, is_invitable) = (employee.email.replace(email) != Some(email), employee.is_invitable());
        if is_new {
            self.end_links(Purpose::Invite(number));
        }
        match (is_invitable, is_new) {
            (true, true) => self.mail_link(Purpose::Invite(number)),
            (true, false) => self.issue_link(Purpose::Invite(number)),
            (false, _) => {}
        }
    }

    fn delete_employee(&mut self, number: usize) -> Result<(), Code> {
        refuse_if(!self.employees.contains_key(&number), NOT_FOUND)?;
        let mut coming = self.lectures.iter().filter(|lecture| !lecture.called_off && self.now < lecture.starts);
        refuse_if(coming.any(|lecture| lecture.enrolled.iter().any(|&(other, _)| other == number)), INVALID)?;
        self.take_number_away(number)?;
        self.employees.remove(&number);
        self.end_links(Purpose::Invite(number));
        self.leave_waitlists(number);
        Ok(())
    }

    fn set_active(&mut self, number: usize, active: bool) -> Result<(), Code> {
        let employee = self.take_number_away(number)?;
        // An account that has taken another number meanwhile is no longer this employee's.
        let account = employee.account.filter(|&account| self.accounts[account].number.is_none());
        self.employees.insert(number, Employee { account, active, ..employee });
        if !active {
            self.leave_waitlists(number);
        } else if let Some(account) = account {
            self.accounts[account].number = Some(number);
        }
        Ok(())
    }

    fn accept_invitation(&mut self, who: Who, link: usize, password: Option<usize>) -> Reply {
        if password.is_none() {
            who.account()?;
        }
        let Some(Purpose::Invite(number)) = self.purpose(link) else { return Err(NOT_FOUND) };
        let employee = self.employees[&number];
        refuse_if(!employee.is_invitable(), NOT_FOUND)?;
        let account = if let Some(email) = password.and(employee.email) {
            let account = self.open_account(email, password)?;
            self.accounts[account].verified = true;
            account
        } else {
            self.may_bind(Some(who.account()?), number).and(who.account())?
        };
        self.bind(account, number);
        self.links[link].ends = self.now;
        Ok(self.start_session(account))
    }

    /// One number to one account, which may be yet to be made.
    fn may_bind(&self, account: Option<usize>, number: usize) -> Result<(), Code> {
        let holder = self.employees.get(&number).and_then(|employee| employee.account);
        let own = account.and_then(|account| self.accounts[account].number);
        refuse_if(holder.is_some() && holder != account || own.is_some_and(|own| own != number), INVALID)
    }

    fn bind(&mut self, account: usize, number: usize) {
        let employee = self.employees.entry(number).or_insert(Employee::NEW);
        if employee.account.replace(account).is_none() {
            self.accounts[account].number = employee.active.then_some(number);
        }
    }

    fn take_number_away(&mut self, number: usize) -> Result<Employee, Code> {
        let employee = *self.employees.get(&number).ok_or(NOT_FOUND)?;
        for account in &mut self.accounts {
            account.number.take_if(|own| *own == number);
        }
        Ok(employee)
    }
}
