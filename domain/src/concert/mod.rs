//! Concerts and their dates: what organisers set up and correct.

mod form;
mod listing;
mod rules;
mod sections;
mod settings;

use std::sync::Arc;

pub use form::{Basis, ConcertForm, DateForm, QueueForm, SectionForm};
pub use listing::{ConcertDetail, ConcertRow, DateRow, DateState, Event, Live, Lobby, SectionRow, Shuffle};
pub use rules::{NewConcert, NewDate, add_date, cancel_date, create, edit, edit_date};

use crate::{Code, ConcertId, DateId, Decision, Instant, Text, Won, World, seating::Layout};

words! {
    pub enum QueueMode {
        /// The next is called as soon as a place is free.
        Counter,
        /// People are called together, at fixed times.
        Batch,
    }

    /// The order of those who come before the sale opens.
    pub enum EarlyArrivals {
        InOrder,
        Shuffle,
    }
}

wire! {
    #[derive(Copy)]
    pub struct QueueRules {
        pub mode: QueueMode,
        pub active_limit: u32,
        pub token_seconds: u32,
        pub idle_seconds: Option<u32>,
        pub batch_size: u32,
        pub batch_seconds: u32,
        pub early_arrivals: EarlyArrivals,
    }

    /// A refund less than `withinDays` days before the start costs `percent` of the price.
    #[derive(Copy)]
    pub struct RefundFee {
        pub within_days: i64,
        pub percent: i64,
    }

    pub struct Section {
        pub name: Text,
        pub rows: u32,
        pub seats_per_row: u32,
        pub price: Won,
    }
}

column!(Json: QueueRules);

impl Default for QueueRules {
    fn default() -> Self {
        Self {
            mode: QueueMode::Counter,
            active_limit: 100,
            token_seconds: 1800,
            idle_seconds: Some(180),
            batch_size: 100,
            batch_seconds: 5,
            early_arrivals: EarlyArrivals::InOrder,
        }
    }
}

row! {
    Concert in "concerts" (id: ConcertId) {
        name: Text,
        artist: Text,
        description: Text,
        zone: Text,
        published: bool,
        queue_opens_at: Option<Instant>,
        sale_opens_at: Option<Instant>,
        hold_seconds: u32,
        seats_per_buyer: u32,
        verified_email_only: bool,
        queue: QueueRules,
        refund_fees: Arc<[RefundFee]>,
        /// Orders the draw. Its digest is public from the start, and itself once the draw is made.
        seed: Text,
        created_at: Instant,
    }

    Date in "dates" (id: DateId) {
        concert: ConcertId,
        starts_at: Instant,
        venue: Text,
        sections: Arc<[Section]>,
        /// Tickets from before this time are refunded in full.
        moved_at: Option<Instant>,
        canceled_at: Option<Instant>,
        /// The names that sections gave up while seats were taken, by each section's index. Tickets may still bear them.
        former_names: Arc<[(usize, String)]>,
    }
}

impl Concert {
    /// To buyers, a draft does not exist.
    pub(crate) fn on_sale(world: &mut World, id: ConcertId) -> Decision<Self> {
        Ok(world.get::<Self>(&id)?.filter(|concert| concert.published).ok_or(Code::ResourceNotFound)?)
    }

    /// What a new concert has unless it says otherwise.
    pub const HOLD_SECONDS: u32 = 300;
    pub const SEATS_PER_BUYER: u32 = 4;

    pub fn sale_is_open(&self, now: Instant) -> bool {
        self.sale_opens_at.is_none_or(|opening| opening <= now)
    }

    pub fn shuffles(&self) -> bool {
        self.queue.early_arrivals == EarlyArrivals::Shuffle
    }
}

impl Date {
    pub fn is_open(&self, now: Instant) -> bool {
        self.canceled_at.is_none() && now < self.starts_at
    }

    pub fn layout(&self) -> Layout<'_> {
        Layout(&self.sections)
    }
}
