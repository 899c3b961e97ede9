//! Where a letter goes and in which language, as they stand when it is sent.

use usher_domain::{
    Code, Lang, Text,
    account::{Account, Employee},
    input,
    mail::{Recipient, Topic},
};

use crate::{Engine, Outcome};

pub(crate) struct Reader {
    pub address: Text,
    /// Unknown for an employee who has no account yet.
    pub lang: Option<Lang>,
}

impl Engine {
    /// `None` when the letter's link has died, or for someone with no address: an account from another site, or an
    /// erased one.
    pub(crate) async fn reader(&self, recipient: &Recipient, topic: &Topic) -> Outcome<Option<Reader>> {
        if self.has_dead_link(topic).await? {
            return Ok(None);
        }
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
        // An account that shares its address with another is stored under a spelling of its own.
        let own = account.and_then(|account| account.email).map(|spelling| input::email(&spelling).unwrap_or(spelling));
        Ok(at_work.or(own).map(|address| Reader { address, lang }))
    }

    async fn has_dead_link(&self, topic: &Topic) -> Outcome<bool> {
        let secret = |url: &str| url.rsplit('/').next().unwrap_or_default().to_owned();
        let found = match topic {
            Topic::Invitation { url } => self.invitation(&secret(url)).await.map(drop),
            Topic::PasswordReset { url } | Topic::Appointment { url } => {
                self.reset_address(&secret(url)).await.map(drop)
            }
            _ => Ok(()),
        };
        found
            .map(|()| false)
            .or_else(|refusal| if refusal.code == Code::ResourceNotFound { Ok(true) } else { Err(refusal) })
    }
}
