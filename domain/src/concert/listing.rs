//! Concerts and dates as readers see them.

use std::sync::Arc;

use super::{Concert, Date, QueueRules, RefundFee};
use crate::{ConcertId, DateId, Instant, Text, Timestamp, Won, seating::Hall, secret, state::Show};

wire! {
    pub struct ConcertRow {
        pub key: ConcertId,
        pub concert_id: ConcertId,
        pub name: Text,
        pub artist: Text,
        pub zone_id: Text,
        pub published: bool,
        pub paused: bool,
        #[cfg_attr(feature = "openapi", schema(value_type = Option<String>, format = DateTime))]
        pub queue_opens_at: Option<Timestamp>,
        #[cfg_attr(feature = "openapi", schema(value_type = Option<String>, format = DateTime))]
        pub sale_opens_at: Option<Timestamp>,
        /// The next date that is still on; `null` when none is.
        #[cfg_attr(feature = "openapi", schema(value_type = Option<String>, format = DateTime))]
        pub next_starts_at: Option<Timestamp>,
        pub next_venue: Option<Text>,
        pub open_date_count: usize,
        pub lowest_price: Option<Won>,
        pub highest_price: Option<Won>,
        pub seats_left: u32,
    }

    pub struct ConcertDetail {
        #[serde(flatten)]
        pub summary: ConcertRow,
        pub description: Text,
        pub hold_seconds: u32,
        pub seats_per_buyer: u32,
        pub verified_email_only: bool,
        pub queue: QueueRules,
        pub refund_fees: Vec<RefundFee>,
        pub notice: Option<Text>,
        pub shuffle: Option<Shuffle>,
        // The API writes the dates after all the rest, so this stays the last field.
        /// Every date, soonest first.
        pub dates: Vec<DateRow>,
    }

    /// What anyone needs to check the draw.
    pub struct Shuffle {
        pub commitment: Text,
        pub seed: Option<Text>,
        pub entrants: Option<u32>,
    }

    pub struct DateRow {
        pub date_id: DateId,
        #[cfg_attr(feature = "openapi", schema(value_type = String, format = DateTime))]
        pub starts_at: Timestamp,
        pub venue: Text,
        pub canceled: bool,
        /// Neither begun nor cancelled.
        pub open: bool,
        /// Every seat is sold or blocked; held seats may still come back.
        pub sold_out: bool,
        pub seat_count: u32,
        pub available_seat_count: u32,
        pub sections: Vec<SectionRow>,
    }

    pub struct SectionRow {
        pub section: u32,
        pub name: Text,
        pub price: Won,
        pub rows: u32,
        pub seats_per_row: u32,
        pub first_seat: u32,
        pub seat_count: u32,
        pub available_seat_count: u32,
    }

    /// What a ticket is for.
    pub struct Event {
        pub name: Text,
        pub artist: Text,
        pub venue: Text,
        #[cfg_attr(feature = "openapi", schema(value_type = String, format = DateTime))]
        pub starts_at: Timestamp,
        pub zone_id: Text,
        pub moved: bool,
        pub canceled: bool,
    }

    /// `held` and `sold` count seats; `revenue` is net of refunds.
    #[derive(Copy)]
    pub struct Live {
        pub waiting: u32,
        pub active: u32,
        pub held: u32,
        pub sold: u32,
        pub revenue: Won,
        pub seats_left: u32,
    }
}

/// All that the waiting page shows of a concert. It does not grow with the dates.
pub struct Lobby {
    pub name: Text,
    pub token_seconds: u32,
    pub sale_opens_at: Option<Timestamp>,
    pub shuffle: Option<Shuffle>,
}

/// All that a [`DateRow`] is made from. It is quick to take and to compare, where the row is not.
pub struct DateState {
    date: Date,
    open: bool,
    sold_out: bool,
    /// For each section.
    available: Vec<u32>,
}

impl ConcertRow {
    /// When both the line and the sale are open, if either has a time.
    pub fn opens_at(&self) -> Option<Timestamp> {
        self.queue_opens_at.max(self.sale_opens_at)
    }

    pub fn opens_later(&self, now: Instant) -> bool {
        self.opens_at().is_some_and(|at| now < at.into())
    }
}

impl Event {
    pub fn new(concert: &Concert, date: &Date) -> Self {
        Self {
            name: concert.name.clone(),
            artist: concert.artist.clone(),
            venue: date.venue.clone(),
            starts_at: date.starts_at.stamp(),
            zone_id: concert.zone.clone(),
            moved: date.moved_at.is_some(),
            canceled: date.canceled_at.is_some(),
        }
    }
}

impl Show {
    pub fn summary(&self, now: Instant) -> ConcertRow {
        let concert = &self.concert;
        let dates = || self.open_halls(now).map(|hall| &hall.date);
        let next = dates().min_by_key(|date| date.starts_at);
        let prices = || dates().flat_map(|date| date.sections.iter()).map(|section| section.price);
        ConcertRow {
            key: concert.id,
            concert_id: concert.id,
            name: concert.name.clone(),
            artist: concert.artist.clone(),
            zone_id: concert.zone.clone(),
            published: concert.published,
            paused: self.sale.paused,
            queue_opens_at: concert.queue_opens_at.map(Instant::stamp),
            sale_opens_at: concert.sale_opens_at.map(Instant::stamp),
            next_starts_at: next.map(|date| date.starts_at.stamp()),
            next_venue: next.map(|date| date.venue.clone()),
            open_date_count: dates().count(),
            lowest_price: prices().min(),
            highest_price: prices().max(),
            seats_left: self.seats_left(now),
        }
    }

    /// The detail with its `dates` still to be filled in, from [`Show::dates`].
    pub fn detail_before_dates(&self, now: Instant) -> ConcertDetail {
        let concert = &self.concert;
        ConcertDetail {
            summary: self.summary(now),
            description: concert.description.clone(),
            hold_seconds: concert.hold_seconds,
            seats_per_buyer: concert.seats_per_buyer,
            verified_email_only: concert.verified_email_only,
            queue: concert.queue,
            refund_fees: concert.refund_fees.to_vec(),
            notice: self.sale.notice.clone(),
            shuffle: self.shuffle(),
            dates: Vec::new(),
        }
    }

    pub fn lobby(&self) -> Lobby {
        Lobby {
            name: self.concert.name.clone(),
            token_seconds: self.concert.queue.token_seconds,
            sale_opens_at: self.concert.sale_opens_at.map(Instant::stamp),
            shuffle: self.shuffle(),
        }
    }

    fn shuffle(&self) -> Option<Shuffle> {
        let (concert, entrants) = (&self.concert, self.sale.entrants);
        concert.shuffles().then(|| Shuffle {
            commitment: secret::digest(&*concert.seed),
            seed: entrants.map(|_| concert.seed.clone()),
            entrants,
        })
    }

    /// Every date, soonest first.
    pub fn dates(&self, now: Instant) -> Vec<DateState> {
        soonest_first(self.halls.values(), now)
    }

    /// The dates that a buyer may still get a seat on.
    pub fn dates_on_sale(&self, now: Instant) -> Vec<DateState> {
        soonest_first(self.open_halls(now).filter(|hall| hall.unsold() > 0), now)
    }

    pub fn live(&self, now: Instant) -> Live {
        Live {
            waiting: self.line.waiting(),
            active: self.line.active(),
            held: self.halls.values().map(|hall| hall.held(now)).sum(),
            sold: self.halls.values().map(Hall::sold).sum(),
            revenue: self.sale.revenue,
            seats_left: self.seats_left(now),
        }
    }
}

fn soonest_first<'a>(halls: impl Iterator<Item = &'a Hall>, now: Instant) -> Vec<DateState> {
    let state = |hall: &Hall| DateState {
        date: hall.date.clone(),
        open: hall.date.is_open(now),
        sold_out: hall.unsold() == 0,
        available: hall.available_by_section(now),
    };
    let mut states: Vec<DateState> = halls.map(state).collect();
    states.sort_by_key(|state| state.date.starts_at);
    states
}

impl DateState {
    pub fn id(&self) -> DateId {
        self.date.id
    }

    /// True only if both give the same row. Sections are compared by address, so a date that was stored again differs.
    pub fn is_same(&self, other: &Self) -> bool {
        let Self { date, open, sold_out, available } = self;
        Arc::ptr_eq(&date.sections, &other.date.sections)
            && (date.starts_at, date.canceled_at) == (other.date.starts_at, other.date.canceled_at)
            && date.venue == other.date.venue
            && (*open, *sold_out) == (other.open, other.sold_out)
            && *available == other.available
    }

    pub fn row(&self) -> DateRow {
        let date = &self.date;
        let sections: Vec<SectionRow> = (date.layout().blocks().zip(&self.available))
            .map(|(block, &available_seat_count)| SectionRow {
                section: block.number,
                name: block.section.name.clone(),
                price: block.section.price,
                rows: block.section.rows,
                seats_per_row: block.section.seats_per_row,
                first_seat: block.first,
                seat_count: block.seat_count(),
                available_seat_count,
            })
            .collect();
        DateRow {
            date_id: date.id,
            starts_at: date.starts_at.stamp(),
            venue: date.venue.clone(),
            canceled: date.canceled_at.is_some(),
            open: self.open,
            sold_out: self.sold_out,
            seat_count: sections.iter().map(|section| section.seat_count).sum(),
            available_seat_count: sections.iter().map(|section| section.available_seat_count).sum(),
            sections,
        }
    }
}
