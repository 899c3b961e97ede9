//! Dates, seats and holds.

use axum::body::Body;
use serde::{Deserialize, Serialize};
use usher_domain::concert::DateRow;
use usher_domain::seating::{GiftForm, HoldForm, SeatRow, SeatState, SeatsForm};
use usher_domain::ticket::{Order, Receipt};
use usher_domain::{ConcertId, DateId, ReservationId, SeatNumber};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

use super::{Call, Id, Ids, Reply, Routes};

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(list_dates))
        .routes(routes!(list_seats))
        .routes(routes!(hold_seats))
        .routes(routes!(cancel_hold))
        .routes(routes!(list_taken_seats))
        .routes(routes!(block_seats))
        .routes(routes!(release_seats))
        .routes(routes!(give_seats))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct SectionQuery {
    /// Counts from 1, which is the default.
    section: Option<i64>,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct TakenSeat {
    number: SeatNumber,
    state: SeatState,
}

/// The dates on sale, soonest first.
///
/// Needs an ACTIVE `Queue-Token`.
#[utoipa::path(get, path = "/api/v1/concerts/{concertId}/dates", responses((status = 200, body = Vec<DateRow>)))]
async fn list_dates(call: Call, Id(id): Id<ConcertId>) -> Reply {
    let dates = call.engine.dates(&call.caller, id).await?;
    call.ok_with_dates(Vec::<DateRow>::new(), call.engine.dates_json(dates)?)
}

/// One section's seats.
///
/// Needs an ACTIVE `Queue-Token`.
#[utoipa::path(
    get, path = "/api/v1/concerts/{concertId}/dates/{dateId}/seats", params(SectionQuery),
    responses((status = 200, body = Vec<SeatRow>))
)]
async fn list_seats(call: Call, Ids(concert, date): Ids<ConcertId, DateId>) -> Reply {
    let SectionQuery { section } = call.query()?;
    call.ok(call.engine.seats(&call.caller, concert, date, section.unwrap_or(1)).await?)
}

/// Hold seats, all or none.
///
/// Needs an ACTIVE `Queue-Token`. Asking for the same seats again is 200.
#[utoipa::path(
    post, path = "/api/v1/reservations", request_body = HoldForm,
    responses((status = 201, body = Order), (status = 200, body = Order))
)]
async fn hold_seats(mut call: Call, body: Body) -> Reply {
    let form = call.read(body).await?;
    call.made(call.engine.hold(&call.caller, form).await?)
}

/// Let a hold go.
#[utoipa::path(delete, path = "/api/v1/reservations/{reservationId}", responses((status = 200, body = Order)))]
async fn cancel_hold(call: Call, Id(id): Id<ReservationId>) -> Reply {
    call.ok(call.engine.cancel_hold(&call.caller, id).await?)
}

/// The seats that are held, sold or blocked.
///
/// For organisers.
#[utoipa::path(get, path = "/api/v1/admin/dates/{dateId}/seats", responses((status = 200, body = Vec<TakenSeat>)))]
async fn list_taken_seats(call: Call, Id(id): Id<DateId>) -> Reply {
    let seats = call.engine.taken_seats(&call.caller, id).await?;
    call.ok(seats.into_iter().map(|(number, state)| TakenSeat { number, state }).collect::<Vec<_>>())
}

/// Keep seats off sale.
///
/// For organisers.
#[utoipa::path(post, path = "/api/v1/admin/dates/{dateId}/blocks", request_body = SeatsForm, responses((status = 204)))]
async fn block_seats(mut call: Call, Id(id): Id<DateId>, body: Body) -> Reply {
    let form = call.read(body).await?;
    call.done(call.engine.block_seats(&call.caller, id, form).await?)
}

/// Put blocked seats on sale.
///
/// For organisers.
#[utoipa::path(
    post, path = "/api/v1/admin/dates/{dateId}/releases", request_body = SeatsForm,
    responses((status = 204))
)]
async fn release_seats(mut call: Call, Id(id): Id<DateId>, body: Body) -> Reply {
    let form = call.read(body).await?;
    call.done(call.engine.release_seats(&call.caller, id, form).await?)
}

/// Give free or blocked seats to an account, for a payment of 0.
///
/// For organisers.
#[utoipa::path(
    post, path = "/api/v1/admin/dates/{dateId}/gifts", request_body = GiftForm,
    responses((status = 201, body = Receipt))
)]
async fn give_seats(mut call: Call, Id(id): Id<DateId>, body: Body) -> Reply {
    let form = call.read(body).await?;
    call.created(call.engine.give_seats(&call.caller, id, form).await?)
}
