//! The tables that every node holds in memory, indexed for reading.

use std::collections::BTreeMap;

use foldhash::HashMap;

use super::{Counter, Row, Sequence};
use crate::{
    Code, ConcertId, DateId, Instant, KeyId, Uptime,
    account::ApiKey,
    concert::{Concert, Date},
    heartbeat::Heartbeat,
    lecture::{Lecture, Shelf, Waiter},
    queue::{Line, QueueToken, Sale, Token},
    seating::{Hall, Seat},
};

/// Views change only by taking committed rows, in the order of the change log.
#[derive(Default)]
pub struct Views {
    counters: HashMap<Sequence, i64>,
    dates: HashMap<DateId, ConcertId>,
    pub heartbeat: Heartbeat,
    pub api_keys: BTreeMap<KeyId, ApiKey>,
    pub shows: BTreeMap<ConcertId, Show>,
    pub shelf: Shelf,
}

/// A concert with all that is on sale and everyone in line.
pub struct Show {
    pub concert: Concert,
    pub sale: Sale,
    pub line: Line,
    pub halls: BTreeMap<DateId, Hall>,
}

impl Show {
    pub fn open_halls(&self, now: Instant) -> impl Iterator<Item = &Hall> {
        self.halls.values().filter(move |hall| hall.date.is_open(now))
    }

    /// Held seats count, since they may come back.
    pub fn seats_left(&self, now: Instant) -> u32 {
        self.open_halls(now).map(Hall::unsold).sum()
    }
}

impl Views {
    pub fn show(&self, concert: ConcertId) -> Result<&Show, Code> {
        self.shows.get(&concert).ok_or(Code::ResourceNotFound)
    }

    pub fn hall(&self, date: DateId) -> Option<&Hall> {
        self.shows.get(self.dates.get(&date)?)?.halls.get(&date)
    }

    /// The live token with this name.
    pub fn token(&self, name: QueueToken, now: Instant) -> Option<&Token> {
        self.shows.get(&name.concert)?.line.get(name.number).filter(|token| token.answers_to(name, self.uptime(now)))
    }

    pub fn uptime(&self, now: Instant) -> Uptime {
        self.heartbeat.uptime(now)
    }

    pub fn last(&self, name: Sequence) -> i64 {
        self.counters.get(&name).copied().unwrap_or(0)
    }

    fn hall_mut(&mut self, date: DateId) -> Option<&mut Hall> {
        self.shows.get_mut(self.dates.get(&date)?)?.halls.get_mut(&date)
    }
}

/// A row that the views hold.
pub trait Mirrored: Row {
    fn find(views: &Views, key: &Self::Key) -> Option<Self>;

    fn put(self, views: &mut Views);

    /// Most tables never lose a row.
    fn delete(_: &mut Views, _: &Self::Key) {}
}

impl Mirrored for Counter {
    fn find(views: &Views, &name: &Sequence) -> Option<Self> {
        Some(Self { name, last: views.last(name) })
    }

    fn put(self, views: &mut Views) {
        views.counters.insert(self.name, self.last);
    }
}

impl Mirrored for Heartbeat {
    fn find(views: &Views, _: &u32) -> Option<Self> {
        Some(views.heartbeat.clone())
    }

    fn put(self, views: &mut Views) {
        views.heartbeat = self;
    }
}

impl Mirrored for ApiKey {
    fn find(views: &Views, id: &KeyId) -> Option<Self> {
        views.api_keys.get(id).cloned()
    }

    fn put(self, views: &mut Views) {
        views.api_keys.insert(self.id, self);
    }
}

impl Mirrored for Concert {
    fn find(views: &Views, id: &ConcertId) -> Option<Self> {
        views.shows.get(id).map(|show| show.concert.clone())
    }

    fn put(self, views: &mut Views) {
        if let Some(show) = views.shows.get_mut(&self.id) {
            show.concert = self;
        } else {
            let show = Show { sale: Sale::new(self.id), line: Line::default(), halls: BTreeMap::new(), concert: self };
            views.shows.insert(show.concert.id, show);
        }
    }
}

impl Mirrored for Date {
    fn find(views: &Views, id: &DateId) -> Option<Self> {
        views.hall(*id).map(|hall| hall.date.clone())
    }

    fn put(self, views: &mut Views) {
        if let Some(hall) = views.hall_mut(self.id) {
            hall.set_date(self);
        } else if let Some(show) = views.shows.get_mut(&self.concert) {
            views.dates.insert(self.id, self.concert);
            show.halls.insert(self.id, Hall::new(self));
        }
    }
}

impl Mirrored for Sale {
    fn find(views: &Views, concert: &ConcertId) -> Option<Self> {
        views.shows.get(concert).map(|show| show.sale.clone())
    }

    fn put(self, views: &mut Views) {
        if let Some(show) = views.shows.get_mut(&self.concert) {
            show.sale = self;
        }
    }
}

impl Mirrored for Token {
    fn find(views: &Views, (concert, number): &Self::Key) -> Option<Self> {
        views.shows.get(concert)?.line.get(*number).cloned()
    }

    fn put(self, views: &mut Views) {
        if let Some(show) = views.shows.get_mut(&self.concert) {
            show.line.put(self);
        }
    }

    fn delete(views: &mut Views, (concert, number): &Self::Key) {
        if let Some(show) = views.shows.get_mut(concert) {
            show.line.delete(*number);
        }
    }
}

impl Mirrored for Seat {
    fn find(views: &Views, (date, number): &Self::Key) -> Option<Self> {
        views.hall(*date)?.get(*number).cloned()
    }

    fn put(self, views: &mut Views) {
        if let Some(hall) = views.hall_mut(self.date) {
            hall.put(self);
        }
    }

    fn delete(views: &mut Views, (date, number): &Self::Key) {
        if let Some(hall) = views.hall_mut(*date) {
            hall.delete(*number);
        }
    }
}

impl Mirrored for Lecture {
    fn find(views: &Views, id: &Self::Key) -> Option<Self> {
        views.shelf.get(*id).cloned()
    }

    fn put(self, views: &mut Views) {
        views.shelf.put(self);
    }
}

impl Mirrored for Waiter {
    fn find(views: &Views, (lecture, trainee): &Self::Key) -> Option<Self> {
        views.shelf.waiter(*lecture, trainee)
    }

    fn put(self, views: &mut Views) {
        views.shelf.put_waiter(self);
    }

    fn delete(views: &mut Views, (lecture, trainee): &Self::Key) {
        views.shelf.delete_waiter(*lecture, trainee);
    }
}
