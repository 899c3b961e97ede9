//! A reservation or a lecture as an iCalendar file. Importing it again after a move updates the entry, as the UID stays.

use chrono::TimeDelta;
use icalendar::{Calendar, Component, Event, EventLike, EventStatus};
use usher_domain::lecture::LectureDetail;
use usher_domain::ticket::OrderStatus;
use usher_domain::wording::one_line;
use usher_domain::{Caller, LectureId, ReservationId, Timestamp, secret};

use crate::{Download, Engine, Outcome};

/// Usher knows only when things start, and calendars draw an entry without an end as a line.
const ASSUMED_LENGTH: TimeDelta = TimeDelta::hours(2);

struct Appointment<'a> {
    /// What sets it apart from every other, on any site.
    identity: String,
    url: String,
    title: String,
    place: &'a str,
    starts_at: Timestamp,
    status: EventStatus,
}

impl Engine {
    /// For its owner or an organiser.
    pub async fn calendar(&self, caller: &Caller, id: ReservationId) -> Outcome<Download> {
        let order = self.order(caller, id).await?;
        let show = &order.event;
        let appointment = Appointment {
            identity: format!("{} {id}", order.user_id),
            url: format!("{}/reservations/{id}", self.site.public_url),
            title: format!("{} · {}", show.name, show.artist),
            place: &show.venue,
            starts_at: show.starts_at,
            status: match order.status {
                OrderStatus::Confirmed if !show.canceled => EventStatus::Confirmed,
                OrderStatus::PendingPayment => EventStatus::Tentative,
                _ => EventStatus::Cancelled,
            },
        };
        Ok(self.calendar_file(format!("reservation-{id}.ics"), appointment))
    }

    /// For whoever may read the lecture.
    pub async fn lecture_calendar(&self, caller: &Caller, id: LectureId) -> Outcome<Download> {
        let LectureDetail { lecture, text, .. } = self.lecture(caller, id).await?;
        let url = format!("{}/lectures/{id}", self.site.public_url);
        let appointment = Appointment {
            identity: url.clone(),
            url,
            title: format!("{} · {}", lecture.name, text.trainer),
            place: &text.location,
            starts_at: lecture.starts_at.stamp(),
            status: if lecture.called_off { EventStatus::Cancelled } else { EventStatus::Confirmed },
        };
        Ok(self.calendar_file(format!("lecture-{id}.ics"), appointment))
    }

    fn calendar_file(&self, name: String, appointment: Appointment) -> Download {
        let Appointment { identity, url, title, place, starts_at, status } = appointment;
        let mut event = Event::with_uid(&secret::digest(identity));
        event
            .timestamp(self.now().stamp())
            // A calendar takes an entry only if this has risen, so it counts seconds, from a time that keeps it small.
            .sequence(u32::try_from(self.now().0 / 1000 - 1_700_000_000).unwrap_or_default())
            .starts(starts_at)
            .ends(starts_at + ASSUMED_LENGTH)
            .summary(&one_line(&title))
            .location(&one_line(place))
            .description(&url)
            .url(&url)
            .status(status);
        let bytes = Calendar::new().push(event).to_string().into_bytes();
        Download { name, content_type: "text/calendar; charset=utf-8", bytes }
    }
}
