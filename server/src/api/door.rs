//! Checking tickets in.

use axum::body::Body;
use serde::Serialize;
use usher_domain::concert::Event;
use usher_domain::seating::Place;
use usher_domain::ticket::{Admission, CheckInForm};
use usher_domain::{DateId, Text, TicketId};
use usher_engine::Attendee;
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::param::Search;
use super::{Call, Id, Reply, Routes};

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(check_in))
        .routes(routes!(undo_check_in))
        .routes(routes!(door_dates))
        .routes(routes!(find_guests))
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct DoorDate {
    date_id: DateId,
    event: Event,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct Guest {
    ticket_id: TicketId,
    code: Text,
    name: Text,
    place: Place,
    checked_in: bool,
}

/// Let a ticket in, once.
///
/// For door staff and organisers.
#[utoipa::path(
    post, path = "/api/v1/admin/check-ins", request_body = CheckInForm,
    responses((status = 201, body = Admission))
)]
async fn check_in(mut call: Call, body: Body) -> Reply {
    let form = call.read(body).await?;
    call.created(call.engine.check_in(&call.caller, form).await?)
}

/// Undo a check-in.
///
/// For door staff and organisers.
#[utoipa::path(delete, path = "/api/v1/admin/check-ins/{ticketId}", responses((status = 204)))]
async fn undo_check_in(call: Call, Id(id): Id<TicketId>) -> Reply {
    call.done(call.engine.undo_check_in(&call.caller, id).await?)
}

/// The dates that a door could be for, soonest first.
///
/// For door staff and organisers.
#[utoipa::path(get, path = "/api/v1/admin/dates", responses((status = 200, body = Vec<DoorDate>)))]
async fn door_dates(call: Call) -> Reply {
    let dates = call.engine.door_dates(&call.caller)?;
    call.ok(dates.into_iter().map(|(date_id, event)| DoorDate { date_id, event }).collect::<Vec<_>>())
}

/// A date's tickets, by booking number, whole address or name.
///
/// For door staff and organisers. A name, by the start of any of its words, gives 20 at most.
#[utoipa::path(
    get, path = "/api/v1/admin/dates/{dateId}/guests", params(Search),
    responses((status = 200, body = Vec<Guest>))
)]
async fn find_guests(call: Call, Id(id): Id<DateId>) -> Reply {
    let found = call.engine.find_at_door(&call.caller, id, &call.query::<Search>()?.q).await?;
    let guest = |Attendee { ticket, name, place, .. }| Guest {
        ticket_id: ticket.id,
        checked_in: ticket.checked_in_at.is_some(),
        code: ticket.code,
        name,
        place,
    };
    call.ok(found.into_iter().map(guest).collect::<Vec<_>>())
}
