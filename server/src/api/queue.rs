//! The waiting room.

use axum::body::Body;
use axum::extract::{FromRequestParts, State};
use axum::http::request::Parts;
use axum::http::{HeaderMap, StatusCode};
use usher_app::request;
use usher_domain::concert::Live;
use usher_domain::queue::{Standing, Steering};
use usher_domain::{Code, ConcertId};
use usher_engine::Engine;
use utoipa_axum::routes;

use super::call::queue_token;
use super::{Call, Id, Refused, Reply, Routes, envelope};

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(join_queue))
        .routes(routes!(poll_queue))
        .routes(routes!(leave_queue))
        .routes(routes!(steer_queue))
        .routes(routes!(live_figures))
}

/// The edge calls this without the router.
pub async fn poll(engine: &Engine, headers: &HeaderMap) -> Reply {
    let zone = envelope::requested_zone(headers)?;
    let standing = engine.poll(queue_token(headers).ok_or(Code::InvalidQueueToken)?).await?;
    let zone = zone.as_ref().unwrap_or(engine.zone());
    envelope::success(StatusCode::OK, &standing, request::language(headers), zone, engine.now())
}

/// Comes before [`Call`], which may cost a query.
struct RoomToJoin;

impl FromRequestParts<Engine> for RoomToJoin {
    type Rejection = Refused;

    async fn from_request_parts(_: &mut Parts, engine: &Engine) -> Result<Self, Refused> {
        Ok(engine.room_to_join().map(|()| Self)?)
    }
}

/// Join the line.
///
/// 200 gives the account's live token, and restarts its time if it is waiting.
#[utoipa::path(
    post, path = "/api/v1/concerts/{concertId}/queue",
    responses((status = 201, body = Standing), (status = 200, body = Standing))
)]
async fn join_queue(_: RoomToJoin, call: Call, Id(id): Id<ConcertId>) -> Reply {
    call.made(call.engine.join(&call.caller, id).await?)
}

/// A token as it stands now.
///
/// Needs only the `Queue-Token`. Ask again after `pollAfterMillis`.
#[utoipa::path(get, path = "/api/v1/queue", security(()), responses((status = 200, body = Standing)))]
async fn poll_queue(State(engine): State<Engine>, headers: HeaderMap) -> Reply {
    poll(&engine, &headers).await
}

/// Leave the line, and cancel any hold.
///
/// Needs the `Queue-Token`.
#[utoipa::path(delete, path = "/api/v1/queue", responses((status = 204)))]
async fn leave_queue(call: Call) -> Reply {
    call.done(call.engine.leave(&call.caller).await?)
}

/// Pause the line, change its limits, or post a notice.
///
/// For organisers.
#[utoipa::path(
    patch, path = "/api/v1/admin/concerts/{concertId}/queue", request_body = Steering,
    responses((status = 200, body = Live))
)]
async fn steer_queue(mut call: Call, Id(id): Id<ConcertId>, body: Body) -> Reply {
    let form = call.read(body).await?;
    call.engine.steer(&call.caller, id, form).await?;
    call.ok(call.engine.live(&call.caller, id).await?)
}

/// A sale's figures now.
///
/// For organisers.
#[utoipa::path(get, path = "/api/v1/admin/concerts/{concertId}/live", responses((status = 200, body = Live)))]
async fn live_figures(call: Call, Id(id): Id<ConcertId>) -> Reply {
    call.ok(call.engine.live(&call.caller, id).await?)
}
