//! Balances and the ledger.

use axum::body::Body;
use axum::http::StatusCode;
use usher_domain::funding::Checkout;
use usher_domain::wallet::{Balance, ChargeForm, CreditForm, LedgerRow};
use usher_domain::{AccountId, Page, PageQuery, TopUp};
use utoipa_axum::routes;

use super::{Call, Id, Reply, Routes};

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(show_wallet))
        .routes(routes!(charge_wallet))
        .routes(routes!(own_ledger))
        .routes(routes!(account_ledger))
        .routes(routes!(credit_account))
        .routes(routes!(withdraw_from_account))
}

/// The caller's balance.
///
/// Needs an ACTIVE `Queue-Token` of any concert.
#[utoipa::path(get, path = "/api/v1/wallet", responses((status = 200, body = Balance)))]
async fn show_wallet(call: Call) -> Reply {
    call.ok(call.engine.wallet(&call.caller).await?)
}

/// Top up.
///
/// Needs an ACTIVE `Queue-Token` of any concert. Where top-ups are by card, it is 202 with the gateway's window.
#[utoipa::path(
    post, path = "/api/v1/wallet/charges", request_body = ChargeForm,
    responses((status = 201, body = Balance), (status = 202, body = Checkout))
)]
async fn charge_wallet(mut call: Call, body: Body) -> Reply {
    let form = call.read(body).await?;
    if call.engine.site().top_up == TopUp::Card {
        return call.reply(StatusCode::ACCEPTED, call.engine.charge_card(&call.caller, form).await?);
    }
    call.created(call.engine.charge(&call.caller, form).await?)
}

/// The caller's ledger.
#[utoipa::path(
    get, path = "/api/v1/account/ledger", params(PageQuery),
    responses((status = 200, body = Page<LedgerRow>))
)]
async fn own_ledger(call: Call) -> Reply {
    call.ok(call.engine.ledger(&call.caller, call.caller.account()?, call.query()?).await?)
}

/// An account's ledger.
///
/// For organisers and its owner.
#[utoipa::path(
    get, path = "/api/v1/admin/accounts/{userId}/ledger", params(PageQuery),
    responses((status = 200, body = Page<LedgerRow>))
)]
async fn account_ledger(call: Call, Id(id): Id<AccountId>) -> Reply {
    call.ok(call.engine.ledger(&call.caller, id, call.query()?).await?)
}

/// Add to a balance.
///
/// For organisers.
#[utoipa::path(
    post, path = "/api/v1/admin/accounts/{userId}/credits", request_body = CreditForm,
    responses((status = 201, body = Balance))
)]
async fn credit_account(mut call: Call, Id(id): Id<AccountId>, body: Body) -> Reply {
    let form = call.read(body).await?;
    call.created(call.engine.credit(&call.caller, id, form).await?)
}

/// Record money that was paid back by hand.
///
/// For organisers.
#[utoipa::path(
    post, path = "/api/v1/admin/accounts/{userId}/withdrawals", request_body = CreditForm,
    responses((status = 201, body = Balance))
)]
async fn withdraw_from_account(mut call: Call, Id(id): Id<AccountId>, body: Body) -> Reply {
    let form = call.read(body).await?;
    call.created(call.engine.withdraw(&call.caller, id, form).await?)
}
