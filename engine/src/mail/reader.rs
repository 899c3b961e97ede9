//! Where a letter goes and in which language, as they stand when it is sent.

use usher_domain::{
    Lang, Text,
    account::{Account, Employee},
    mail::Recipient,
};

use crate::{Engine, Outcome};

pub(super) struct Reader {
    pub address: Text,
    /// Unknown for an employee who has no account yet.
    pub lang: Option<Lang>,
}

impl Engine {
    /// `None` for someone with no address: an account from another site, or an erased one.
    pub(super) async fn reader(&self, recipient: &Recipient) -> Outcome<Option<Reader>> {
        let (account, at_work) = match recipient {
            Recipient::Account { account } => (Some(*account), None),
            Recipient::Employee { trainee } => match self.store.get::<Employee>(trainee.clone()).await? {
                Some(employee) if employee.active => (employee.account, employee.email),
                _ => return Ok(None),
            },
            Recipient::TicketHolders { .. } | Recipient::Applicants { .. } => return Ok(None),
        };
        let account = self.store.index::<Account>(account).await?.into_values().next();
        let lang = account.as_ref().map(|account| account.lang);
        Ok(at_work.or(account.and_then(|account| account.email)).map(|address| Reader { address, lang }))
    }
}
