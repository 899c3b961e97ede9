//! A reservation as an iCalendar file.

use chrono::TimeDelta;
use icalendar::{Calendar, Component, Event, EventLike, EventStatus};
use usher_domain::ticket::OrderStatus;
use usher_domain::wording::one_line;
use usher_domain::{Caller, ReservationId, secret};

use crate::{Download, Engine, Outcome};

/// Usher knows only when a show starts, and calendars draw an entry without an end as a line.
const ASSUMED_LENGTH: TimeDelta = TimeDelta::hours(2);

impl Engine {
    /// For its owner or an organiser. Importing it again after a move updates the entry, as the UID stays.
    pub async fn calendar(&self, caller: &Caller, id: ReservationId) -> Outcome<Download> {
        let order = self.order(caller, id).await?;
        let (show, url) = (&order.event, format!("{}/reservations/{id}", self.site.public_url));
        let status = match order.status {
            OrderStatus::Confirmed if !show.canceled => EventStatus::Confirmed,
            OrderStatus::PendingPayment => EventStatus::Tentative,
            _ => EventStatus::Cancelled,
        };
        let mut event = Event::with_uid(&secret::digest(format!("{} {id}", order.user_id)));
        event
            .timestamp(self.now().stamp())
            // A calendar takes an entry only if this has risen, so it counts seconds, from a time that keeps it small.
            .sequence(u32::try_from(self.now().0 / 1000 - 1_700_000_000).unwrap_or_default())
            .starts(show.starts_at)
            .ends(show.starts_at + ASSUMED_LENGTH)
            .summary(&one_line(&format!("{} · {}", show.name, show.artist)))
            .location(&one_line(&show.venue))
            .description(&url)
            .url(&url)
            .status(status);
        let bytes = Calendar::new().push(event).to_string().into_bytes();
        Ok(Download { name: format!("reservation-{id}.ics"), content_type: "text/calendar; charset=utf-8", bytes })
    }
}
