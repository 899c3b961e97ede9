//! Employees and their invitations.

use axum::body::Body;
use serde::{Deserialize, Serialize};
use usher_domain::account::{Employee, Invited, RosterRow};
use usher_domain::{AccountId, Lang, Text};
use usher_engine::{ImportedRoster, Lookalike, RosterPreview};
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
        .routes(routes!(edit_employee, delete_employee))
        .routes(routes!(reissue_invitation))
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct Imported {
    employees: Vec<Invited>,
    /// How many rows were left out because the spreadsheet hides them.
    hidden: usize,
    /// What may be a slip, such as numbers that seem to have lost their leading zeros.
    warning: Option<String>,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct Preview {
    employees: Vec<FileRow>,
    added: usize,
    changed: usize,
    hidden: usize,
    /// While there are any, the import needs `?confirm=true`.
    lookalikes: Vec<LookalikeRow>,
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

/// A new number that seems to be someone who is on the roster already.
#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct LookalikeRow {
    row: FileRow,
    known: EmployeeRow,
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

#[derive(Default, Deserialize, IntoParams)]
#[serde(default)]
#[into_params(parameter_in = Query)]
struct Confirm {
    /// Import new numbers even if they seem to be people who are on the roster already.
    confirm: bool,
}

impl From<&RosterRow> for FileRow {
    fn from(row: &RosterRow) -> Self {
        Self { trainee_id: row.trainee.clone(), name: row.name.clone(), email: row.email.clone() }
    }
}

impl From<Employee> for EmployeeRow {
    fn from(Employee { trainee, name, email, account, active, .. }: Employee) -> Self {
        Self { trainee_id: trainee, name, email, user_id: account, active }
    }
}

/// Each kind of doubt, with its first case.
fn warning(preview: &RosterPreview, lang: Lang) -> Option<String> {
    let lookalike = preview.lookalikes.first().map(Lookalike::fault);
    let doubts: Vec<&str> = lookalike.iter().chain(&preview.doubts).map(|doubt| doubt.message(lang)).collect();
    (!doubts.is_empty()).then(|| doubts.join(" "))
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
    post, path = "/api/v1/admin/roster", params(Confirm),
    request_body(content = [u8], content_type = "application/octet-stream"),
    responses((status = 200, body = Imported))
)]
async fn import_roster(mut call: Call, body: Body) -> Reply {
    let file = upload(&mut call, body).await?;
    let Confirm { confirm } = call.query()?;
    let ImportedRoster { employees, preview } = call.engine.import_roster(&call.caller, file, confirm).await?;
    call.ok(Imported { employees, hidden: preview.hidden, warning: warning(&preview, call.caller.lang) })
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
    let preview = call.engine.preview_roster(&call.caller, file).await?;
    let warning = warning(&preview, call.caller.lang);
    let RosterPreview { rows, added, changed, hidden, lookalikes, .. } = preview;
    let pair = |Lookalike { row, known }| LookalikeRow { row: FileRow::from(&row), known: known.into() };
    let lookalikes = lookalikes.into_iter().map(pair).collect();
    call.ok(Preview {
        employees: rows.iter().map(FileRow::from).collect(),
        added,
        changed,
        hidden,
        lookalikes,
        warning,
    })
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
    call.ok(employees.into_iter().map(EmployeeRow::from).collect::<Vec<_>>())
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

/// Delete a row that was a mistake.
///
/// For organisers. Its invitations die and its account loses the number. Refused while it has a place at a coming lecture.
#[utoipa::path(delete, path = "/api/v1/admin/employees/{traineeId}", responses((status = 204)))]
async fn delete_employee(call: Call, Id(trainee): Id<String>) -> Reply {
    call.done(call.engine.delete_employee(&call.caller, trainee.into()).await?)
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
