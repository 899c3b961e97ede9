//! The addresses of the buyer's pages.

use usher_domain::{ConcertId, DateId, ReservationId, TicketId};

pub fn concert(concert: ConcertId) -> String {
    format!("/concerts/{concert}")
}

/// The waiting page. A post to it joins the line.
pub fn line(concert: ConcertId) -> String {
    format!("/concerts/{concert}/line")
}

pub fn dates(concert: ConcertId) -> String {
    format!("/concerts/{concert}/dates")
}

/// A date's sections.
pub fn date(concert: ConcertId, date: DateId) -> String {
    format!("/concerts/{concert}/dates/{date}")
}

pub fn section(concert: ConcertId, date: DateId, section: u32) -> String {
    format!("/concerts/{concert}/dates/{date}/sections/{section}")
}

/// The checkout, and the receipt once it is paid.
pub fn reservation(reservation: ReservationId) -> String {
    format!("/reservations/{reservation}")
}

pub fn ticket(ticket: TicketId) -> String {
    format!("/tickets/{ticket}")
}
