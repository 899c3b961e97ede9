//! The roster and its invitations.

use std::{collections::HashMap, net::IpAddr};

use usher_domain::{
    Caller, Code, Text,
    account::{self, Employee, Invited, Purpose, RosterRow, SignedIn},
};

use crate::{Engine, Outcome};

impl Engine {
    /// Takes rows that are known to be right, and compares them with nothing.
    pub async fn import_employees(&self, caller: &Caller, rows: Vec<RosterRow>) -> Outcome<Vec<Invited>> {
        caller.lecture_organiser()?;
        self.mint(caller, move |world, caller| account::import_roster(world, caller, &rows)).await
    }

    /// Those of these numbers that the roster knows.
    pub async fn employees_numbered(&self, caller: &Caller, numbers: Vec<Text>) -> Outcome<HashMap<Text, Employee>> {
        caller.lecture_organiser()?;
        Ok(self.store.index(numbers).await?)
    }

    pub async fn reissue_invitation(&self, caller: &Caller, trainee: Text) -> Outcome<Invited> {
        caller.lecture_organiser()?;
        self.mint(caller, move |world, caller| account::reissue_invitation(world, caller, &trainee)).await
    }

    pub async fn set_employee_active(&self, caller: &Caller, trainee: Text, active: bool) -> Outcome<()> {
        self.write(caller, move |world, caller| account::set_active(world, caller, &trainee, active)).await
    }

    pub async fn delete_employee(&self, caller: &Caller, trainee: Text) -> Outcome<()> {
        self.write(caller, move |world, caller| account::delete_employee(world, caller, &trainee)).await
    }

    /// Whom a live invitation is for.
    pub async fn invitation(&self, secret: &str) -> Outcome<Employee> {
        let link = self.link(Purpose::Invite, secret).await?;
        let employee = self.store.get::<Employee>(link.subject.clone()).await?;
        Ok(employee.filter(|employee| employee.accepts(&link)).ok_or(Code::ResourceNotFound)?)
    }

    /// Whether the address of the employee that [`Engine::invitation`] gave already has an account.
    pub async fn is_registered(&self, invited: &Employee) -> Outcome<bool> {
        let Some(email) = &invited.email else { return Ok(false) };
        Ok(self.account_with_email(email).await?.is_some())
    }

    /// With a password, makes an account under the roster's address. Without, binds the number to the caller's.
    pub async fn accept_invitation(
        &self,
        caller: &Caller,
        from: IpAddr,
        secret: String,
        password: Option<&str>,
    ) -> Outcome<SignedIn> {
        let hash = match password {
            Some(password) => Some(self.hash_new_password(from, password).await?),
            None => caller.account().map(|_| None)?,
        };
        self.mint(caller, move |world, caller| account::accept_invitation(world, caller, &secret, hash.as_ref())).await
    }
}
