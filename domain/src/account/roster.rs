//! Employees, and the invitations that bind their numbers to accounts.

use super::{Account, Link, Purpose, SignedIn};
use crate::{
    AccountId, Caller, Code, Decision, Fault, LectureId, Text, World,
    journal::{self, Action, Target},
    lecture::{self, Application, Lecture},
    mail::{self, Recipient, Topic},
    state::{Counter, Sequence},
};

row! {
    Employee in "employees" (trainee: Text) {
        name: Text,
        email: Option<Text>,
        account: Option<AccountId>,
        active: bool,
        /// Invitations from an earlier epoch are dead.
        epoch: i64,
    }
}

/// One checked row of a roster.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RosterRow {
    pub trainee: Text,
    pub name: Text,
    pub email: Text,
}

wire! {
    pub struct Invited {
        pub trainee_id: Text,
        pub name: Text,
        pub email: Option<Text>,
        /// `null` for an employee who already has an account, or was deactivated.
        pub invitation_url: Option<Text>,
    }
}

impl Employee {
    pub(super) fn new(trainee: Text) -> Self {
        Self { trainee, name: Text::default(), email: None, account: None, active: true, epoch: 0 }
    }

    /// For a number that is not on the roster. It may have been deleted, and its links must then stay dead.
    pub(super) fn newcomer(world: &mut World, trainee: Text) -> Self {
        Self { epoch: world.last(Sequence::EmployeeEpoch) + 1, ..Self::new(trainee) }
    }

    fn is_invitable(&self) -> bool {
        self.active && self.account.is_none()
    }

    pub fn accepts(&self, link: &Link) -> bool {
        self.is_invitable() && self.epoch == link.epoch
    }

    fn invite(self, world: &mut World, by_mail: bool) -> Invited {
        let trainee = self.trainee.clone();
        let url = self.is_invitable().then(|| Link::issue(world, Purpose::Invite, trainee.clone(), self.epoch));
        if let Some(url) = url.clone().filter(|_| by_mail) {
            mail::post(world, Recipient::Employee { trainee: trainee.clone() }, Topic::Invitation { url });
        }
        let invited =
            Invited { trainee_id: trainee, name: self.name.clone(), email: self.email.clone(), invitation_url: url };
        world.put(self);
        invited
    }
}

/// Updates by employee number. Only a new address is mailed, and links sent to the old one die.
pub fn import_roster(world: &mut World, caller: &Caller, rows: &[RosterRow]) -> Decision<Vec<Invited>> {
    caller.lecture_organiser()?;
    let known = world.get_all::<Employee>(rows.iter().map(|row| row.trainee.clone()))?;
    journal::record(world, caller, Action::ImportRoster, Target::People { count: rows.len() });
    world.next(Sequence::RosterImport);
    let update = |(row, before): (&RosterRow, Option<Employee>)| {
        let before = before.unwrap_or_else(|| Employee::newcomer(world, row.trainee.clone()));
        let new_address = before.email.as_ref() != Some(&row.email);
        let epoch = before.epoch + i64::from(new_address);
        Employee { name: row.name.clone(), email: Some(row.email.clone()), epoch, ..before }.invite(world, new_address)
    };
    Ok(rows.iter().zip(known).map(update).collect())
}

/// Kills earlier invitations and unbinds the number, which puts right a link that the wrong person used.
pub fn reissue_invitation(world: &mut World, caller: &Caller, trainee: &Text) -> Decision<Invited> {
    caller.lecture_organiser()?;
    let employee = world.require::<Employee>(trainee)?;
    set_number(world, &employee, None)?;
    journal::record(world, caller, Action::ReissueInvitation, Target::Employee { trainee: trainee.clone() });
    Ok(Employee { account: None, active: true, epoch: employee.epoch + 1, ..employee }.invite(world, true))
}

/// A leaver keeps their account, without the employee number.
pub fn set_active(world: &mut World, caller: &Caller, trainee: &Text, active: bool) -> Decision<()> {
    caller.lecture_organiser()?;
    let mut employee = world.require::<Employee>(trainee)?;
    if !set_number(world, &employee, active.then(|| trainee.clone()))? {
        employee.account = None;
    }
    let action = if active { Action::ActivateEmployee } else { Action::DeactivateEmployee };
    journal::record(world, caller, action, Target::Employee { trainee: trainee.clone() });
    if !active {
        lecture::leave_all_waitlists(world, trainee);
    }
    world.put(Employee { active, ..employee });
    Ok(())
}

/// Takes back a row that was a mistake. Its account stays, without the number.
pub fn delete_employee(world: &mut World, caller: &Caller, trainee: &Text) -> Decision<()> {
    caller.lecture_organiser()?;
    let employee = world.require::<Employee>(trainee)?;
    check_no_place(world, trainee)?;
    set_number(world, &employee, None)?;
    lecture::leave_all_waitlists(world, trainee);
    journal::record(world, caller, Action::DeleteEmployee, Target::Employee { trainee: trainee.clone() });
    let last = world.last(Sequence::EmployeeEpoch).max(employee.epoch);
    world.put(Counter { name: Sequence::EmployeeEpoch, last });
    world.delete::<Employee>(employee.trainee);
    Ok(())
}

/// A place at a coming lecture would be nobody's, and one that is given away cannot be had back.
fn check_no_place(world: &mut World, trainee: &Text) -> Decision<()> {
    let ids: Vec<LectureId> = world.views.shelf.all(LectureId(i64::MAX)).map(|lecture| lecture.id).collect();
    let mut coming: Vec<Lecture> = world.get_all(ids)?.into_iter().flatten().collect();
    coming.retain(|lecture| !(lecture.called_off || lecture.has_begun(world.now)));
    let places = world.get_all::<Application>(coming.iter().map(|lecture| (lecture.id, trainee.clone())))?;
    let taken = coming.iter().zip(places).filter(|(_, place)| place.is_some());
    let names: Vec<&str> = taken.map(|(lecture, _)| &*lecture.name).collect();
    if names.is_empty() {
        return Ok(());
    }
    let names = names.join(", ");
    let fault = Fault::new(
        format!("사번 {trainee}: 다가오는 강연({names})에 자리가 있습니다. 먼저 신청자 명단에서 빼 주세요."),
        format!("Number {trainee} has a place at a coming lecture: {names}. Take them off its list first."),
    );
    Err(fault.at("traineeId").into())
}

/// Binds the number to a new account with the password `hash`, or without one to the caller's.
pub fn accept_invitation(world: &mut World, caller: &Caller, secret: &str, hash: Option<&Text>) -> Decision<SignedIn> {
    let link = Link::spend(world, Purpose::Invite, secret)?;
    let employee = world.get::<Employee>(&link.subject)?.filter(|employee| employee.accepts(&link));
    let employee = employee.ok_or(Code::ResourceNotFound)?;
    let mut account = match (hash, employee.email.clone()) {
        (Some(hash), Some(email)) => {
            let opened = Account::open_with_email(world, employee.name.clone(), email, caller.lang)?;
            Account { password: Some(hash.clone()), verified: true, ..opened }
        }
        _ => world.require(&caller.account()?)?,
    };
    bind(world, &mut account, employee).map_err(|fault| fault.at("traineeId"))?;
    world.put(account.clone());
    Ok(account.start_session(world))
}

/// One number to one account. The caller stores the account.
pub(super) fn bind(world: &mut World, account: &mut Account, employee: Employee) -> Result<(), Fault> {
    if employee.account.is_some_and(|holder| holder != account.id) {
        return Err(Fault::new("다른 계정이 쓰는 사번입니다.", "Another account has this employee number."));
    }
    if account.trainee.as_ref().is_some_and(|own| *own != employee.trainee) {
        return Err(Fault::new("이 계정에는 이미 다른 사번이 있습니다.", "This account has another employee number."));
    }
    if employee.account.is_none() {
        account.trainee = employee.active.then(|| employee.trainee.clone());
        world.put(Employee { account: Some(account.id), ..employee });
    }
    Ok(())
}

/// Sets the number on the employee's account. False if there is none that is still theirs.
fn set_number(world: &mut World, employee: &Employee, trainee: Option<Text>) -> Decision<bool> {
    let Some(id) = employee.account else { return Ok(false) };
    let account = world.require::<Account>(&id)?;
    let theirs = account.trainee.as_ref().is_none_or(|own| *own == employee.trainee);
    if theirs {
        world.put(Account { trainee, ..account });
    }
    Ok(theirs)
}
