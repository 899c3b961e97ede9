//! Letters, queued in the transaction that causes them.

use serde::{Deserialize, Serialize};

use crate::{
    AccountId, DateId, Decision, EntryId, JobId, LectureId, ReservationId, Text, World,
    job::{Job, Task},
    state::Sequence,
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "to")]
pub enum Recipient {
    Account {
        account: AccountId,
    },
    Employee {
        trainee: Text,
    },
    /// Stands for a letter to each, which the outbox writes in bounded steps.
    TicketHolders {
        date: DateId,
        /// The ledger's last line at the time. Whoever was refunded after it was a holder then.
        as_of: EntryId,
    },
    Applicants {
        lecture: LectureId,
    },
}

/// A release cannot read a topic that it lacks, so a new one needs a new format.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "about")]
pub enum Topic {
    Receipt {
        reservation: ReservationId,
    },
    Verification {
        url: Text,
    },
    PasswordReset {
        url: Text,
    },
    Appointment {
        url: Text,
    },
    Invitation {
        url: Text,
    },
    Promotion {
        lecture: LectureId,
    },
    LectureMoved {
        lecture: LectureId,
    },
    LectureCalledOff {
        lecture: LectureId,
    },
    DateMoved {
        date: DateId,
    },
    NewVenue {
        date: DateId,
    },
    DateCanceled {
        date: DateId,
    },
    /// Written once the gateway has sent the money, or has refused to.
    CardReturn {
        card_return: EntryId,
    },
}

impl Recipient {
    pub fn is_group(&self) -> bool {
        matches!(self, Self::TicketHolders { .. } | Self::Applicants { .. })
    }

    fn account(&self) -> Option<AccountId> {
        if let Self::Account { account } = self { Some(*account) } else { None }
    }

    fn member(&self, name: &Text) -> Option<Self> {
        match self {
            Self::TicketHolders { .. } => Some(Self::Account { account: name.parse().ok()? }),
            _ => Some(Self::Employee { trainee: name.clone() }),
        }
    }
}

pub fn post(world: &mut World, recipient: Recipient, topic: Topic) {
    if world.site.sends_mail {
        let job = letter(world, recipient, topic);
        world.insert(job);
    }
}

pub(crate) fn post_to_holders(world: &mut World, date: DateId, topic: Topic) {
    let as_of = EntryId(world.last(Sequence::Entry));
    post(world, Recipient::TicketHolders { date, as_of }, topic);
}

/// Replaces a group's letter by one for each of `members`, and if there are `more`, one for the rest of the group.
/// That one goes to the back of the outbox, so a large group does not hold up a password reset.
pub fn expand(world: &mut World, id: JobId, members: &[Text], more: bool) -> Decision<()> {
    let Some(Job { task: Task::Letter { recipient, topic }, created_at, .. }) = world.get::<Job>(&id)? else {
        return Ok(());
    };
    world.delete::<Job>(id);
    for member in members.iter().filter_map(|name| recipient.member(name)) {
        let job = letter(world, member, topic.clone());
        world.insert(Job { created_at, ..job });
    }
    if more {
        let job = letter(world, recipient, topic);
        world.insert(Job { created_at, resume_after: members.last().cloned(), ..job });
    }
    Ok(())
}

fn letter(world: &mut World, recipient: Recipient, topic: Topic) -> Job {
    let account = recipient.account();
    Job::new(world, Task::Letter { recipient, topic }, account)
}
