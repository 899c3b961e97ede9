//! Letters, queued in the transaction that causes them.

use serde::{Deserialize, Serialize};

use crate::{AccountId, DateId, Instant, LectureId, ReservationId, Text, World, state::Sequence};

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
    },
    Applicants {
        lecture: LectureId,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "about")]
pub enum Topic {
    Receipt { reservation: ReservationId },
    Verification { url: Text },
    PasswordReset { url: Text },
    Invitation { url: Text },
    Promotion { lecture: LectureId },
    LectureMoved { lecture: LectureId },
    LectureCalledOff { lecture: LectureId },
    DateMoved { date: DateId },
    DateCanceled { date: DateId },
}

column!(Json: Recipient, Topic);

row! {
    /// Deleted once it is sent.
    Letter in "letters" (id: i64) {
        recipient: Recipient,
        topic: Topic,
        created_at: Instant,
        due_at: Instant,
        attempts: u32,
        last_error: Option<Text>,
    }
}

pub fn post(world: &mut World, recipient: Recipient, topic: Topic) {
    if world.site.sends_mail {
        let (id, now) = (world.next(Sequence::Letter), world.now);
        world.insert(Letter { id, recipient, topic, created_at: now, due_at: now, attempts: 0, last_error: None });
    }
}
