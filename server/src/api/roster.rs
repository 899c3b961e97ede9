//! Employees and their invitations.

use axum::body::Body;
use serde::{Deserialize, Serialize};
use usher_domain::account::{Employee, Invited, RosterRow};
use usher_domain::{AccountId, Text};
use usher_engine::{ImportedRoster, RosterPreview};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

use super::param::Search;
use super::{Call, Id, Reply, Routes};

const EMPLOYEES_A_CALL: u32 = 100;

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(import_roster))
        .routes(routes!(preview_roster))
        .routes(routes!(list_employees))
        .routes(routes!(edit_employee))
        .routes(routes!(reissue_invitation))
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct Imported {
    employees: Vec<Invited>,
    /// Set when Excel seems to have dropped leading zeros.
    warning: Option<String>,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct Preview {
    employees: Vec<FileRow>,
    added: usize,
    changed: usize,
    warning: Option<String>,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct FileRow {
    trainee_id: Text,
    name: Text,
    email: Text,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct EmployeeRow {
    trainee_id: Text,
    name: Text,
    email: Option<Text>,
    user_id: Option<AccountId>,
    active: bool,
}

#[derive(Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct EmployeeForm {
    active: bool,
}

#[derive(Default, Deserialize, IntoParams)]
#[serde(default)]
#[into_params(parameter_in = Query)]
struct After {
    /// The last employee number of the call before.
    after: String,
}

/// Asks the rule first, so that 20 MB is not taken from someone whom the engine will refuse.
async fn upload(call: &mut Call, body: Body) -> Result<Vec<u8>, usher_domain::Refusal> {
    call.caller.lecture_organiser()?;
    Ok(call.bytes(body).await?.into())
}

/// Import a CSV or XLSX roster, whole or not at all.
///
/// For organisers. The body is the file itself.
#[utoipa::path(
    post, path = "/api/v1/admin/roster", request_body(content = [u8], content_type = "application/octet-stream"),
    responses((status = 200, body = Imported))
)]
async fn import_roster(mut call: Call, body: Body) -> Reply {
    let file = upload(&mut call, body).await?;
    let ImportedRoster { employees, warning } = call.engine.import_roster(&call.caller, file).await?;
    call.ok(Imported { employees, warning: warning.map(|warning| warning.message(call.caller.lang).into()) })
}

/// Check a roster, and import nothing.
///
/// For organisers. The body is the file itself.
#[utoipa::path(
    post,
    path = "/api/v1/admin/roster/preview",
    request_body(content = [u8], content_type = "application/octet-stream"),
    responses((status = 200, body = Preview))
)]
async fn preview_roster(mut call: Call, body: Body) -> Reply {
    let file = upload(&mut call, body).await?;
    let RosterPreview { rows, added, changed, warning } = call.engine.preview_roster(&call.caller, file).await?;
    let row = |RosterRow { trainee, name, email }| FileRow { trainee_id: trainee, name, email };
    let warning = warning.map(|warning| warning.message(call.caller.lang).into());
    call.ok(Preview { employees: rows.into_iter().map(row).collect(), added, changed, warning })
}

/// Up to 100 employees, in order of number.
///
/// For organisers.
#[utoipa::path(
    get, path = "/api/v1/admin/employees", params(Search, After),
    responses((status = 200, body = Vec<EmployeeRow>))
)]
async fn list_employees(call: Call) -> Reply {
    let (Search { q }, After { after }) = (call.query()?, call.query()?);
    let employees = call.engine.employees(&call.caller, &q, &after, EMPLOYEES_A_CALL).await?;
    let row = |Employee { trainee, name, email, account, active, .. }| EmployeeRow {
        trainee_id: trainee,
        name,
        email,
        user_id: account,
        active,
    };
    call.ok(employees.into_iter().map(row).collect::<Vec<_>>())
}

/// Deactivate a leaver, or take that back.
///
/// For organisers.
#[utoipa::path(
    patch, path = "/api/v1/admin/employees/{traineeId}", request_body = EmployeeForm,
    responses((status = 204))
)]
async fn edit_employee(mut call: Call, Id(trainee): Id<String>, body: Body) -> Reply {
    let EmployeeForm { active } = call.read(body).await?;
    call.done(call.engine.set_employee_active(&call.caller, trainee.into(), active).await?)
}

/// Issue a new invitation.
///
/// For organisers. Earlier links die, and the number is unbound from its account.
#[utoipa::path(
    post, path = "/api/v1/admin/employees/{traineeId}/invitation",
    responses((status = 201, body = Invited))
)]
async fn reissue_invitation(call: Call, Id(trainee): Id<String>) -> Reply {
    call.created(call.engine.reissue_invitation(&call.caller, trainee.into()).await?)
}
