//! What a token's holder is told.

use super::{QueueToken, Stage, Token, settle::is_in_order};
use crate::{AccountId, ConcertId, Instant, ReservationId, Text, Timestamp, Uptime, state::Show};

words! {
    pub enum QueueStatus {
        Waiting,
        Active,
    }
}

wire! {
    pub struct Standing {
        #[cfg_attr(feature = "openapi", schema(value_type = uuid::Uuid))]
        pub token: QueueToken,
        pub user_id: AccountId,
        pub concert_id: ConcertId,
        pub arrival_number: u32,
        pub status: QueueStatus,
        /// 0 when active; `null` before the draw and while set aside.
        pub position: Option<u32>,
        pub estimated_wait_seconds: Option<u32>,
        #[cfg_attr(feature = "openapi", schema(value_type = String, format = DateTime))]
        pub created_at: Timestamp,
        #[cfg_attr(feature = "openapi", schema(value_type = String, format = DateTime))]
        pub expires_at: Timestamp,
        pub poll_after_millis: u32,
        pub set_aside: bool,
        pub paused: bool,
        pub notice: Option<Text>,
        pub seats_left: u32,
        /// Every date has begun or is cancelled, so no seat will come back.
        pub sale_ended: bool,
        /// For the waiting page's countdown. API clients read it from the concert.
        #[serde(skip)]
        pub sale_opens_at: Option<Instant>,
        /// How many are in line.
        pub waiting: u32,
        /// The live hold, if there is one.
        pub reservation_id: Option<ReservationId>,
    }
}

impl Show {
    pub fn standing(&self, token: &Token, now: Instant, uptime: Uptime) -> Standing {
        let position = match token.stage {
            Stage::Active => Some(0),
            Stage::Back => Some(1),
            Stage::Aside => None,
            Stage::Waiting => {
                is_in_order(&self.concert, &self.sale, &self.line).then(|| self.line.position(token.number))
            }
        };
        let waiting = self.line.waiting();
        Standing {
            token: token.name(),
            user_id: token.account,
            concert_id: token.concert,
            arrival_number: token.number,
            status: if token.stage == Stage::Active { QueueStatus::Active } else { QueueStatus::Waiting },
            position,
            estimated_wait_seconds: position.and_then(|position| match position {
                0 => Some(0),
                _ => self.sale.wait_seconds(&self.concert, position, now, uptime),
            }),
            created_at: token.created_at.stamp(),
            expires_at: token.expires_at.instant(now, uptime).stamp(),
            poll_after_millis: poll_after_millis(position, waiting),
            set_aside: token.stage == Stage::Aside,
            paused: self.sale.paused,
            notice: self.sale.notice.clone(),
            seats_left: self.seats_left(now),
            sale_ended: self.open_halls(now).next().is_none(),
            sale_opens_at: self.concert.sale_opens_at,
            waiting,
            reservation_id: token.live_hold(now),
        }
    }
}

/// The front hears within a second or two. A longer line slows the rest sooner, and its back asks every 20 s.
fn poll_after_millis(position: Option<u32>, waiting: u32) -> u32 {
    let ahead = position.unwrap_or(waiting / 2);
    ahead.saturating_mul(1 + waiting / 100_000).saturating_add(1_000).min(20_000)
}
