//! The waiting room: tokens, their order, and who is called when.

mod draw;
mod line;
mod name;
mod rules;
mod sale;
mod settle;
mod standing;

pub use draw::Draw;
pub use line::Line;
pub use name::QueueToken;
pub(crate) use rules::token_of;
pub use rules::{Steering, admitted, join, leave, note_activity, steer};
pub use sale::Sale;
pub(crate) use settle::settle;
pub use standing::{QueueStatus, Standing};

use crate::{AccountId, Code, ConcertId, Instant, ReservationId, Uptime};

words! {
    pub enum Stage {
        /// Not yet called.
        Waiting,
        Active,
        /// Called, and then idle while others waited.
        Aside,
        /// Back from aside, and ahead of everyone not yet called.
        Back,
    }
}

row! {
    /// A place in line. `number` counts arrivals from 1.
    Token in "tokens" (concert: ConcertId, number: u32) {
        secret: i64,
        account: AccountId,
        stage: Stage,
        created_at: Instant,
        expires_at: Uptime,
        /// When it was called, or last used while active.
        seen_at: Uptime,
        /// The last hold. A hold never outlives its token, so this is the only one that can be live.
        hold: Option<ReservationId>,
        held_until: Instant,
    }
}

impl Token {
    pub fn name(&self) -> QueueToken {
        QueueToken { concert: self.concert, number: self.number, secret: self.secret }
    }

    pub fn is_live(&self, uptime: Uptime) -> bool {
        uptime < self.expires_at
    }

    pub fn answers_to(&self, name: QueueToken, uptime: Uptime) -> bool {
        self.secret == name.secret && self.is_live(uptime)
    }

    pub fn live_hold(&self, now: Instant) -> Option<ReservationId> {
        self.hold.filter(|_| now < self.held_until)
    }

    /// Whether this live token lets `account` into the sale of `concert`, or of any when that is `None`.
    pub fn admits(&self, account: AccountId, concert: Option<ConcertId>) -> Result<(), Code> {
        if self.account != account || concert.is_some_and(|concert| concert != self.concert) {
            return Err(Code::InvalidQueueToken);
        }
        if self.stage == Stage::Active { Ok(()) } else { Err(Code::StillWaiting) }
    }

    fn is_in_line(&self) -> bool {
        matches!(self.stage, Stage::Waiting | Stage::Back)
    }
}
