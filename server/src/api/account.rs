//! Signing up, in and out.

use axum::body::Body;
use serde::Deserialize;
use usher_domain::Won;
use usher_domain::account::{Profile, SignInForm, SignUpForm, SignedIn};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

use super::{Call, Reply, Routes, Visitor};

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(sign_up))
        .routes(routes!(sign_in))
        .routes(routes!(sign_out))
        .routes(routes!(request_reset))
        .routes(routes!(own_profile))
        .routes(routes!(erase_own_account))
}

#[derive(Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct ResetRequest {
    email: String,
}

#[derive(Default, Deserialize, IntoParams)]
#[serde(default, rename_all = "camelCase")]
#[into_params(parameter_in = Query)]
struct Erasure {
    /// The whole balance, if its owner agrees to lose it.
    give_up: Won,
}

/// Sign up.
#[utoipa::path(
    post, path = "/api/v1/accounts", request_body = SignUpForm, security(()),
    responses((status = 201, body = SignedIn))
)]
async fn sign_up(Visitor(mut call): Visitor, body: Body) -> Reply {
    let form = call.read(body).await?;
    call.created(call.engine.sign_up(&call.caller, call.address, form).await?)
}

/// Sign in, for 30 days.
#[utoipa::path(
    post, path = "/api/v1/sessions", request_body = SignInForm, security(()),
    responses((status = 201, body = SignedIn))
)]
async fn sign_in(Visitor(mut call): Visitor, body: Body) -> Reply {
    let form = call.read(body).await?;
    call.created(call.engine.sign_in(call.address, form).await?)
}

/// Sign out.
#[utoipa::path(delete, path = "/api/v1/sessions", responses((status = 204)))]
async fn sign_out(call: Call) -> Reply {
    call.done(call.engine.sign_out(&call.caller).await?)
}

/// Ask for a mailed link to set a new password.
///
/// The answer is the same whether or not the address has an account.
#[utoipa::path(
    post, path = "/api/v1/password-resets", request_body = ResetRequest, security(()),
    responses((status = 204))
)]
async fn request_reset(Visitor(mut call): Visitor, body: Body) -> Reply {
    let ResetRequest { email } = call.read(body).await?;
    call.done(call.engine.request_reset(call.address, email).await?)
}

/// The caller's account and balance.
#[utoipa::path(get, path = "/api/v1/account", responses((status = 200, body = Profile)))]
async fn own_profile(call: Call) -> Reply {
    call.ok(call.engine.profile(&call.caller, call.caller.account()?).await?)
}

/// Delete the caller's personal data.
///
/// The ledger stays. It is refused while there is a staff role, a seat for a coming date, or a balance that is not given up.
#[utoipa::path(delete, path = "/api/v1/account", params(Erasure), responses((status = 204)))]
async fn erase_own_account(call: Call) -> Reply {
    call.done(call.engine.erase(&call.caller, call.caller.account()?, call.query::<Erasure>()?.give_up).await?)
}
