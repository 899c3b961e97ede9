//! What organisers do with accounts, roles and keys, and the record of it.

use axum::body::Body;
use serde::{Deserialize, Serialize};
use usher_domain::account::{AccountsForm, ImportedAccount, IssuedKey, KeyForm, Profile, RoleForm, StaffForm};
use usher_domain::journal::Action;
use usher_domain::{AccountId, KeyId, Page, PageQuery, Role, Text, Timestamp, Won};
use usher_engine::{DeedRow, KeyRow};
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::param::Search;
use super::{Call, Id, Reply, Routes};

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(import_accounts))
        .routes(routes!(search_people))
        .routes(routes!(show_profile))
        .routes(routes!(set_role))
        .routes(routes!(erase_account))
        .routes(routes!(issue_reset_link))
        .routes(routes!(list_staff))
        .routes(routes!(add_staff))
        .routes(routes!(list_keys))
        .routes(routes!(issue_key))
        .routes(routes!(revoke_key))
        .routes(routes!(show_journal))
}

#[derive(Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct ResetLinkForm {
    email: String,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct PasswordLink {
    /// A one-time link to set a password; `null` for someone who needs none.
    url: Option<Text>,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct Key {
    key_id: KeyId,
    name: Text,
    role: Role,
    #[schema(value_type = String, format = DateTime)]
    created_at: Timestamp,
    /// Who issued it, or issued the key that did; `null` if that goes back to `USHER_API_KEY`.
    issuer_id: Option<AccountId>,
    issuer_name: Option<Text>,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct JournalRow {
    key: i64,
    #[schema(value_type = String, format = DateTime)]
    at: Timestamp,
    actor: Text,
    actor_name: Option<Text>,
    action: Action,
    subject: Text,
}

/// Open accounts for a site that has its own login.
///
/// For organisers. Up to 1,000 at once; a known `externalId` keeps its account and gets a fresh token.
#[utoipa::path(
    post, path = "/api/v1/admin/accounts", request_body = AccountsForm,
    responses((status = 201, body = Vec<ImportedAccount>))
)]
async fn import_accounts(mut call: Call, body: Body) -> Reply {
    let form = call.read(body).await?;
    call.created(call.engine.import_accounts(&call.caller, form).await?)
}

/// Up to 50 accounts, by the start of a word in their name, address or external id.
///
/// For organisers.
#[utoipa::path(get, path = "/api/v1/admin/accounts", params(Search), responses((status = 200, body = Vec<Profile>)))]
async fn search_people(call: Call) -> Reply {
    call.ok(call.engine.search_people(&call.caller, &call.query::<Search>()?.q).await?)
}

/// An account and its balance.
///
/// For organisers and its owner.
#[utoipa::path(get, path = "/api/v1/admin/accounts/{userId}", responses((status = 200, body = Profile)))]
async fn show_profile(call: Call, Id(id): Id<AccountId>) -> Reply {
    call.ok(call.engine.profile(&call.caller, id).await?)
}

/// Change an account's role.
///
/// For organisers. The API keys that the account issued stay in force, unless `revokeKeys` is true.
#[utoipa::path(patch, path = "/api/v1/admin/accounts/{userId}", request_body = RoleForm, responses((status = 204)))]
async fn set_role(mut call: Call, Id(id): Id<AccountId>, body: Body) -> Reply {
    let form: RoleForm = call.read(body).await?;
    call.done(call.engine.set_role(&call.caller, id, form).await?)
}

/// Delete an account's personal data.
///
/// For organisers and its owner. The ledger stays.
#[utoipa::path(delete, path = "/api/v1/admin/accounts/{userId}", responses((status = 204)))]
async fn erase_account(call: Call, Id(id): Id<AccountId>) -> Reply {
    call.done(call.engine.erase(&call.caller, id, Won::ZERO).await?)
}

/// Issue a link to set a new password.
///
/// For organisers.
#[utoipa::path(
    post, path = "/api/v1/admin/reset-links", request_body = ResetLinkForm,
    responses((status = 201, body = PasswordLink))
)]
async fn issue_reset_link(mut call: Call, body: Body) -> Reply {
    let ResetLinkForm { email } = call.read(body).await?;
    call.created(PasswordLink { url: Some(call.engine.reset_link(&call.caller, email).await?) })
}

/// Everyone with a staff role.
///
/// For organisers.
#[utoipa::path(get, path = "/api/v1/admin/staff", responses((status = 200, body = Vec<Profile>)))]
async fn list_staff(call: Call) -> Reply {
    call.ok(call.engine.staff(&call.caller).await?)
}

/// Give a staff role to an address.
///
/// For organisers.
#[utoipa::path(
    post, path = "/api/v1/admin/staff", request_body = StaffForm,
    responses((status = 201, body = PasswordLink))
)]
async fn add_staff(mut call: Call, body: Body) -> Reply {
    let form = call.read(body).await?;
    call.created(PasswordLink { url: call.engine.add_staff(&call.caller, form).await? })
}

/// The API keys in force.
///
/// For organisers.
#[utoipa::path(get, path = "/api/v1/admin/keys", responses((status = 200, body = Vec<Key>)))]
async fn list_keys(call: Call) -> Reply {
    let key = |KeyRow { id, name, role, created_at, issuer }| {
        let (issuer_id, issuer_name) = issuer.map(|issuer| (issuer.user_id, issuer.name)).unzip();
        Key { key_id: id, name, role, created_at: created_at.stamp(), issuer_id, issuer_name }
    };
    call.ok(call.engine.api_keys(&call.caller).await?.into_iter().map(key).collect::<Vec<_>>())
}

/// Issue an API key.
///
/// For organisers. It is shown only this once.
#[utoipa::path(post, path = "/api/v1/admin/keys", request_body = KeyForm, responses((status = 201, body = IssuedKey)))]
async fn issue_key(mut call: Call, body: Body) -> Reply {
    let form = call.read(body).await?;
    call.created(call.engine.issue_key(&call.caller, form).await?)
}

/// Revoke an API key.
///
/// For organisers.
#[utoipa::path(delete, path = "/api/v1/admin/keys/{keyId}", responses((status = 204)))]
async fn revoke_key(call: Call, Id(id): Id<KeyId>) -> Reply {
    call.done(call.engine.revoke_key(&call.caller, id).await?)
}

/// Who did what.
///
/// For organisers.
#[utoipa::path(
    get, path = "/api/v1/admin/journal", params(PageQuery),
    responses((status = 200, body = Page<JournalRow>))
)]
async fn show_journal(call: Call) -> Reply {
    let page = call.engine.journal(&call.caller, call.query()?).await?;
    call.ok(page.map(|DeedRow { deed, actor_name, .. }| JournalRow {
        key: deed.id,
        at: deed.at.stamp(),
        subject: deed.target.to_string().into(),
        actor: deed.actor,
        actor_name,
        action: deed.action,
    }))
}
