//! Payment, orders, refunds and lists of attendees.

use serde::Serialize;
use usher_domain::ticket::{Order, Receipt, Refund};
use usher_domain::{AccountId, ConcertId, Page, PageQuery, ReservationId, Text, TicketId};
use usher_engine::{Format, Sold};
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::param::Search;
use super::{Call, Id, Reply, Routes};

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(pay))
        .routes(routes!(own_reservations))
        .routes(routes!(show_reservation))
        .routes(routes!(calendar))
        .routes(routes!(refund))
        .routes(routes!(search_orders))
        .routes(routes!(account_reservations))
        .routes(routes!(attendees_csv))
        .routes(routes!(attendees_xlsx))
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct FoundOrder {
    #[serde(flatten)]
    order: Order,
    name: Text,
    email: Option<Text>,
}

/// Pay for a hold from the wallet.
///
/// Needs an ACTIVE `Queue-Token`, and ends it. Paying again is 200 with the first receipt.
#[utoipa::path(
    post, path = "/api/v1/reservations/{reservationId}/payment",
    responses((status = 201, body = Receipt), (status = 200, body = Receipt))
)]
async fn pay(call: Call, Id(id): Id<ReservationId>) -> Reply {
    call.made(call.engine.pay(&call.caller, id).await?)
}

/// The caller's reservations.
#[utoipa::path(get, path = "/api/v1/reservations", params(PageQuery), responses((status = 200, body = Page<Order>)))]
async fn own_reservations(call: Call) -> Reply {
    call.ok(call.engine.orders(&call.caller, call.caller.account()?, false, call.query()?).await?)
}

/// A reservation with its tickets.
///
/// For its owner and organisers.
#[utoipa::path(get, path = "/api/v1/reservations/{reservationId}", responses((status = 200, body = Order)))]
async fn show_reservation(call: Call, Id(id): Id<ReservationId>) -> Reply {
    call.ok(call.engine.order(&call.caller, id).await?)
}

/// A reservation as a calendar entry.
#[utoipa::path(
    get, path = "/api/v1/reservations/{reservationId}/calendar.ics",
    responses((status = 200, body = [u8], content_type = "text/calendar"))
)]
async fn calendar(call: Call, Id(id): Id<ReservationId>) -> Reply {
    call.download(call.engine.calendar(&call.caller, id).await?)
}

/// Refund a ticket to wherever its money came from.
///
/// For its owner, less any fee, or for an organiser, in full. A repeat gets the same answer.
#[utoipa::path(post, path = "/api/v1/tickets/{ticketId}/refund", responses((status = 200, body = Refund)))]
async fn refund(call: Call, Id(id): Id<TicketId>) -> Reply {
    call.ok(call.engine.refund(&call.caller, id, None).await?)
}

/// Paid orders, by a ticket's code or the buyer's name or address.
///
/// For organisers.
#[utoipa::path(
    get, path = "/api/v1/admin/orders", params(Search, PageQuery),
    responses((status = 200, body = Page<FoundOrder>))
)]
async fn search_orders(call: Call) -> Reply {
    let page = call.engine.search_orders(&call.caller, &call.query::<Search>()?.q, call.query()?).await?;
    call.ok(page.map(|Sold { order, name, email }| FoundOrder { order, name: name.unwrap_or_default(), email }))
}

/// An account's reservations.
///
/// For organisers and its owner.
#[utoipa::path(
    get, path = "/api/v1/admin/accounts/{userId}/reservations", params(PageQuery),
    responses((status = 200, body = Page<Order>))
)]
async fn account_reservations(call: Call, Id(id): Id<AccountId>) -> Reply {
    call.ok(call.engine.orders(&call.caller, id, false, call.query()?).await?)
}

/// Everyone with a ticket, as CSV.
///
/// For organisers.
#[utoipa::path(
    get, path = "/api/v1/admin/concerts/{concertId}/attendees.csv",
    responses((status = 200, body = [u8], content_type = "text/csv"))
)]
async fn attendees_csv(call: Call, Id(id): Id<ConcertId>) -> Reply {
    call.download(call.engine.export_attendees(&call.caller, id, Format::Csv).await?)
}

/// Everyone with a ticket, as XLSX.
///
/// For organisers.
#[utoipa::path(
    get, path = "/api/v1/admin/concerts/{concertId}/attendees.xlsx",
    responses((status = 200, body = [u8], content_type = "*/*"))
)]
async fn attendees_xlsx(call: Call, Id(id): Id<ConcertId>) -> Reply {
    call.download(call.engine.export_attendees(&call.caller, id, Format::Xlsx).await?)
}
