//! What is on, and how organisers set it up.

use axum::body::Body;
use usher_domain::concert::{ConcertDetail, ConcertForm, ConcertRow, DateForm, NewConcert, NewDate};
use usher_domain::{ConcertId, DateId, Page, PageQuery};
use utoipa_axum::routes;

use super::{Call, Id, Reply, Routes, Visitor};

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(list_concerts))
        .routes(routes!(show_concert))
        .routes(routes!(list_all_concerts))
        .routes(routes!(create_concert))
        .routes(routes!(edit_concert))
        .routes(routes!(add_date))
        .routes(routes!(edit_date))
        .routes(routes!(cancel_date))
}

/// Published concerts.
#[utoipa::path(
    get, path = "/api/v1/concerts", params(PageQuery), security(()),
    responses((status = 200, body = Page<ConcertRow>))
)]
async fn list_concerts(Visitor(call): Visitor) -> Reply {
    call.ok(call.engine.concerts(call.query()?)?)
}

/// A concert with its dates.
///
/// Only organisers see a draft.
#[utoipa::path(
    get, path = "/api/v1/concerts/{concertId}", security(()),
    responses((status = 200, body = ConcertDetail))
)]
async fn show_concert(Visitor(call): Visitor, Id(id): Id<ConcertId>) -> Reply {
    detail(&call, id).await
}

async fn detail(call: &Call, id: ConcertId) -> Reply {
    let (concert, dates) = call.engine.concert_json(&call.caller, id).await?;
    call.ok_with_dates(concert, dates)
}

/// All concerts, drafts too.
///
/// For organisers.
#[utoipa::path(
    get, path = "/api/v1/admin/concerts", params(PageQuery),
    responses((status = 200, body = Page<ConcertRow>))
)]
async fn list_all_concerts(call: Call) -> Reply {
    call.ok(call.engine.all_concerts(&call.caller, call.query()?)?)
}

/// Create a concert.
///
/// For organisers. `name`, `artist` and `dates` are required.
#[utoipa::path(
    post, path = "/api/v1/admin/concerts", request_body = ConcertForm,
    responses((status = 201, body = NewConcert))
)]
async fn create_concert(mut call: Call, body: Body) -> Reply {
    let form = call.read(body).await?;
    call.created(call.engine.create_concert(&call.caller, form).await?)
}

/// Correct or publish a concert.
///
/// For organisers.
#[utoipa::path(
    patch, path = "/api/v1/admin/concerts/{concertId}", request_body = ConcertForm,
    responses((status = 200, body = ConcertDetail))
)]
async fn edit_concert(mut call: Call, Id(id): Id<ConcertId>, body: Body) -> Reply {
    let form = call.read(body).await?;
    call.engine.edit_concert(&call.caller, id, form).await?;
    detail(&call, id).await
}

/// Add a date.
///
/// For organisers.
#[utoipa::path(
    post, path = "/api/v1/admin/concerts/{concertId}/dates", request_body = DateForm,
    responses((status = 201, body = NewDate))
)]
async fn add_date(mut call: Call, Id(id): Id<ConcertId>, body: Body) -> Reply {
    let form = call.read(body).await?;
    call.created(call.engine.add_date(&call.caller, id, form).await?)
}

/// Move a date, or correct its venue, prices or sections.
///
/// For organisers. Holds keep their price, and tickets stay valid. Each of `sections` corrects the section in its place,
/// or adds one. While a seat is sold, held or blocked, none can be removed, reshaped or given another's name.
#[utoipa::path(patch, path = "/api/v1/admin/dates/{dateId}", request_body = DateForm, responses((status = 204)))]
async fn edit_date(mut call: Call, Id(id): Id<DateId>, body: Body) -> Reply {
    let form = call.read(body).await?;
    call.done(call.engine.edit_date(&call.caller, id, form).await?)
}

/// Cancel a date.
///
/// For organisers. The sale ends at once, and refunds follow within seconds.
#[utoipa::path(post, path = "/api/v1/admin/dates/{dateId}/cancellation", responses((status = 204)))]
async fn cancel_date(call: Call, Id(id): Id<DateId>) -> Reply {
    call.done(call.engine.cancel_date(&call.caller, id).await?)
}
