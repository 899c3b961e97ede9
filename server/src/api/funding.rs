//! Vouchers and card money.

use axum::body::Body;
use axum::http::StatusCode;
use usher_domain::funding::{
    BatchRow, CardMoney, Checkout, IssuedVouchers, RedeemForm, Redeemed, ReturnRow, SentBack, VoucherForm,
};
use usher_domain::{DateId, Page, PageQuery, ReservationId, VoucherBatchId};
use usher_engine::Cancellation;
use utoipa_axum::routes;

use super::{Call, Id, Reply, Routes};

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(redeem_voucher))
        .routes(routes!(issue_vouchers, list_voucher_batches))
        .routes(routes!(revoke_vouchers))
        .routes(routes!(pay_by_card))
        .routes(routes!(show_card_money))
        .routes(routes!(send_card_money_back, own_card_returns))
        .routes(routes!(all_card_returns))
        .routes(routes!(show_cancellation))
}

/// Redeem a voucher.
///
/// A repeat by the same account is 200 and credits nothing more.
#[utoipa::path(
    post, path = "/api/v1/account/vouchers", request_body = RedeemForm,
    responses((status = 201, body = Redeemed), (status = 200, body = Redeemed))
)]
async fn redeem_voucher(mut call: Call, body: Body) -> Reply {
    let form = call.read(body).await?;
    call.made(call.engine.redeem(&call.caller, call.address, form).await?)
}

/// Make a batch of vouchers.
///
/// For organisers. The codes are not stored, so this ignores `Idempotency-Key`.
#[utoipa::path(
    post, path = "/api/v1/admin/vouchers", request_body = VoucherForm,
    responses((status = 201, body = IssuedVouchers))
)]
async fn issue_vouchers(mut call: Call, body: Body) -> Reply {
    let form = call.read(body).await?;
    call.created(call.engine.issue_vouchers(&call.caller, form).await?)
}

/// Batches of vouchers.
///
/// For organisers.
#[utoipa::path(
    get, path = "/api/v1/admin/vouchers", params(PageQuery),
    responses((status = 200, body = Page<BatchRow>))
)]
async fn list_voucher_batches(call: Call) -> Reply {
    call.ok(call.engine.voucher_batches(&call.caller, call.query()?).await?)
}

/// Revoke a batch's unused vouchers.
///
/// For organisers.
#[utoipa::path(delete, path = "/api/v1/admin/vouchers/{batchId}", responses((status = 204)))]
async fn revoke_vouchers(call: Call, Id(id): Id<VoucherBatchId>) -> Reply {
    call.done(call.engine.revoke_vouchers(&call.caller, id).await?)
}

/// Pay by card what the wallet lacks for a hold.
///
/// Needs the concert's ACTIVE `Queue-Token`. Once the gateway confirms, the reservation is CONFIRMED.
/// It voids an earlier window, and is `PAYMENT_IN_PROGRESS` while an earlier payment may have been charged.
#[utoipa::path(
    post, path = "/api/v1/reservations/{reservationId}/card-payment",
    responses((status = 202, body = Checkout))
)]
async fn pay_by_card(call: Call, Id(id): Id<ReservationId>) -> Reply {
    call.reply(StatusCode::ACCEPTED, call.engine.pay_by_card(&call.caller, id).await?)
}

/// The caller's card money.
#[utoipa::path(get, path = "/api/v1/account/card-money", responses((status = 200, body = CardMoney)))]
async fn show_card_money(call: Call) -> Reply {
    call.ok(call.engine.card_money(&call.caller).await?)
}

/// Send the caller's unspent card money back to their card.
#[utoipa::path(post, path = "/api/v1/account/card-returns", responses((status = 200, body = SentBack)))]
async fn send_card_money_back(call: Call) -> Reply {
    call.ok(call.engine.send_back(&call.caller).await?)
}

/// The money that is going back, or went back, to the caller's cards.
#[utoipa::path(
    get, path = "/api/v1/account/card-returns", params(PageQuery),
    responses((status = 200, body = Page<ReturnRow>))
)]
async fn own_card_returns(call: Call) -> Reply {
    call.ok(call.engine.card_returns(&call.caller, call.caller.account()?, call.query()?).await?)
}

/// Everyone's card returns.
///
/// For organisers.
#[utoipa::path(
    get, path = "/api/v1/admin/card-returns", params(PageQuery),
    responses((status = 200, body = Page<ReturnRow>))
)]
async fn all_card_returns(call: Call) -> Reply {
    call.ok(call.engine.all_card_returns(&call.caller, call.query()?).await?)
}

/// How far the refunds of a cancelled date have come.
///
/// For organisers.
#[utoipa::path(
    get, path = "/api/v1/admin/dates/{dateId}/refunds",
    responses((status = 200, body = Cancellation))
)]
async fn show_cancellation(call: Call, Id(id): Id<DateId>) -> Reply {
    call.ok(call.engine.cancellation(&call.caller, id).await?)
}
