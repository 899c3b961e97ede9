//! Concerts and dates as readers see them.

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

    pub fn detail(&self, now: Instant) -> ConcertDetail {
        let (concert, entrants) = (&self.concert, self.sale.entrants);
        ConcertDetail {
            summary: self.summary(now),
            description: concert.description.clone(),
            hold_seconds: concert.hold_seconds,
            seats_per_buyer: concert.seats_per_buyer,
            verified_email_only: concert.verified_email_only,
            queue: concert.queue,
            refund_fees: concert.refund_fees.to_vec(),
            notice: self.sale.notice.clone(),
            shuffle: concert.shuffles().then(|| Shuffle {
                commitment: secret::digest(&*concert.seed),
                seed: entrants.map(|_| concert.seed.clone()),
                entrants,
            }),
            dates: soonest_first(self.halls.values(), now),
        }
    }

    /// The dates that a buyer may still get a seat on.
    pub fn dates_on_sale(&self, now: Instant) -> Vec<DateRow> {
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

fn soonest_first<'a>(halls: impl Iterator<Item = &'a Hall>, now: Instant) -> Vec<DateRow> {
    let mut rows: Vec<DateRow> = halls.map(|hall| date_row(hall, now)).collect();
    rows.sort_by_key(|row| row.starts_at);
    rows
}

fn date_row(hall: &Hall, now: Instant) -> DateRow {
    let sections: Vec<SectionRow> = (hall.date.layout().blocks().zip(hall.available_by_section(now)))
        .map(|(block, available_seat_count)| SectionRow {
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
        date_id: hall.date.id,
        starts_at: hall.date.starts_at.stamp(),
        venue: hall.date.venue.clone(),
        canceled: hall.date.canceled_at.is_some(),
        open: hall.date.is_open(now),
        sold_out: hall.unsold() == 0,
        seat_count: sections.iter().map(|section| section.seat_count).sum(),
        available_seat_count: sections.iter().map(|section| section.available_seat_count).sum(),
        sections,
    }
}
