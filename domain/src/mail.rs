//! Letters, queued in the transaction that causes them.

use serde::{Deserialize, Serialize};

use crate::{
    AccountId, Caller, DateId, Decision, EntryId, Instant, LectureId, ReservationId, Text, World, state::Sequence,
};

/// A node has this long to send the letters that it took. After that, another may.
pub const LEASE_SECONDS: i64 = 120;
const FIRST_PAUSE_SECONDS: i64 = 10;
const LONGEST_PAUSE_SECONDS: i64 = 900;
const TRIED_DAYS: i64 = 3;
/// Letters that were given up stay this long from their writing, for the console.
pub const KEPT_DAYS: i64 = 30;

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

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "about")]
pub enum Topic {
    Receipt { reservation: ReservationId },
    Verification { url: Text },
    PasswordReset { url: Text },
    Appointment { url: Text },
    Invitation { url: Text },
    Promotion { lecture: LectureId },
    LectureMoved { lecture: LectureId },
    LectureCalledOff { lecture: LectureId },
    DateMoved { date: DateId },
    NewVenue { date: DateId },
    DateCanceled { date: DateId },
}

column!(Json: Recipient, Topic);

row! {
    /// Deleted once it is sent.
    Letter in "letters" (id: i64) {
        recipient: Recipient,
        topic: Topic,
        created_at: Instant,
        /// `None` once it is given up.
        due_at: Option<Instant>,
        attempts: u32,
        last_error: Option<Text>,
        /// For a group, the last member whose letter has been written.
        written_to: Option<Text>,
    }
}

/// How an attempt ended.
#[derive(Clone, Debug)]
pub enum Delivery {
    /// Sent, or there is nobody to send it to.
    Done,
    Deferred(Text),
    /// Trying again would not help.
    Rejected(Text),
}

impl Recipient {
    pub fn is_group(&self) -> bool {
        matches!(self, Self::TicketHolders { .. } | Self::Applicants { .. })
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
        queue(world, recipient, topic, world.now, None);
    }
}

pub(crate) fn post_to_holders(world: &mut World, date: DateId, topic: Topic) {
    let as_of = EntryId(world.last(Sequence::Entry));
    post(world, Recipient::TicketHolders { date, as_of }, topic);
}

/// Replaces a group's letter by one for each of `members`, and if there are `more`, one for the rest of the group.
/// That one goes to the back of the outbox, so a large group does not hold up a password reset.
pub fn expand(world: &mut World, id: i64, members: &[Text], more: bool) -> Decision<()> {
    let Some(Letter { recipient, topic, created_at, .. }) = world.get::<Letter>(&id)? else { return Ok(()) };
    world.delete::<Letter>(id);
    for member in members.iter().filter_map(|name| recipient.member(name)) {
        queue(world, member, topic.clone(), created_at, None);
    }
    if more {
        queue(world, recipient, topic, created_at, members.last().cloned());
    }
    Ok(())
}

/// Leases those of the letters that no other node has taken meanwhile.
pub fn take(world: &mut World, ids: &[i64]) -> Decision<Vec<Letter>> {
    let (letters, now) = (world.get_all::<Letter>(ids.iter().copied())?, world.now);
    let mut due: Vec<Letter> =
        letters.into_iter().flatten().filter(|letter| letter.due_at.is_some_and(|due| due <= now)).collect();
    for letter in &mut due {
        letter.due_at = Some(now.plus_seconds(LEASE_SECONDS));
        letter.attempts += 1;
        // A letter with an error is one that nobody is sending.
        letter.last_error = None;
        world.put(letter.clone());
    }
    Ok(due)
}

pub fn record(world: &mut World, taken: &Letter, delivery: &Delivery) -> Decision<()> {
    let (Some(letter), now) = (world.get::<Letter>(&taken.id)?, world.now) else { return Ok(()) };
    match delivery {
        Delivery::Done => world.delete::<Letter>(letter.id),
        // The lease ran out, and the letter is another node's now.
        _ if letter.attempts != taken.attempts => {}
        Delivery::Deferred(error) if now < letter.created_at.plus_days(TRIED_DAYS) => {
            let pause = (FIRST_PAUSE_SECONDS << (letter.attempts - 1).min(16)).min(LONGEST_PAUSE_SECONDS);
            world.put(Letter { due_at: Some(now.plus_seconds(pause)), last_error: Some(error.clone()), ..letter });
        }
        Delivery::Deferred(error) | Delivery::Rejected(error) => {
            world.put(Letter { due_at: None, last_error: Some(error.clone()), ..letter });
        }
    }
    Ok(())
}

/// Makes a letter that failed due at once, even if it was given up.
pub fn retry(world: &mut World, caller: &Caller, id: i64) -> Decision<()> {
    caller.organiser()?;
    if let Some(letter) = world.get::<Letter>(&id)?.filter(|letter| letter.last_error.is_some()) {
        world.put(Letter { due_at: Some(world.now), ..letter });
    }
    Ok(())
}

fn queue(world: &mut World, recipient: Recipient, topic: Topic, created_at: Instant, written_to: Option<Text>) {
    let (id, due_at) = (world.next(Sequence::Letter), Some(world.now));
    world.insert(Letter { id, recipient, topic, created_at, due_at, attempts: 0, last_error: None, written_to });
}
