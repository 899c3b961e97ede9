//! Waitlists, and what organisers do with a lecture's applicants.

use usher_domain::{LectureId, Text};
use usher_engine::Format;
use utoipa_axum::routes;

use super::lecture_rows::{AwaitedLecture, LectureRow, Position};
use super::{Call, Id, Ids, Reply, Routes};

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(join_waitlist))
        .routes(routes!(leave_waitlist))
        .routes(routes!(own_waitlists))
        .routes(routes!(show_waitlist))
        .routes(routes!(remove_applicant))
        .routes(routes!(trainees_csv))
        .routes(routes!(trainees_xlsx))
}

/// Take a place, or wait for one.
///
/// For that employee and organisers.
#[utoipa::path(
    post, path = "/api/v1/lectures/{lectureKey}/waitlist/{traineeId}",
    responses((status = 200, body = Position))
)]
async fn join_waitlist(call: Call, Ids(id, trainee): Ids<LectureId, String>) -> Reply {
    call.ok(Position { position: call.engine.join_waitlist(&call.caller, id, trainee.into()).await? })
}

/// Leave the waitlist.
///
/// For that employee and organisers.
#[utoipa::path(delete, path = "/api/v1/lectures/{lectureKey}/waitlist/{traineeId}", responses((status = 204)))]
async fn leave_waitlist(call: Call, Ids(id, trainee): Ids<LectureId, String>) -> Reply {
    call.done(call.engine.leave_waitlist(&call.caller, id, trainee.into()).await?)
}

/// The lectures that an employee waits for.
///
/// For that employee and organisers.
#[utoipa::path(
    get, path = "/api/v1/trainees/{traineeId}/waitlist",
    responses((status = 200, body = Vec<AwaitedLecture>))
)]
async fn own_waitlists(call: Call, Id(trainee): Id<String>) -> Reply {
    let row = |(lecture, position)| AwaitedLecture { lecture: LectureRow::new(lecture, call.zone()), position };
    call.ok(call.engine.awaited_by(&call.caller, &trainee)?.into_iter().map(row).collect::<Vec<_>>())
}

/// The employee numbers on a waitlist, head first.
///
/// For organisers.
#[utoipa::path(get, path = "/api/v1/admin/lectures/{lectureKey}/waitlist", responses((status = 200, body = Vec<Text>)))]
async fn show_waitlist(call: Call, Id(id): Id<LectureId>) -> Reply {
    call.ok(call.engine.waitlist(&call.caller, id)?)
}

/// Remove an applicant, also after the start.
///
/// For organisers.
#[utoipa::path(delete, path = "/api/v1/admin/lectures/{lectureKey}/trainees/{traineeId}", responses((status = 204)))]
async fn remove_applicant(call: Call, Ids(id, trainee): Ids<LectureId, String>) -> Reply {
    call.done(call.engine.remove_applicant(&call.caller, id, trainee.into()).await?)
}

/// The applicants in order, as CSV.
///
/// For organisers.
#[utoipa::path(
    get, path = "/api/v1/admin/lectures/{lectureKey}/trainees.csv",
    responses((status = 200, body = [u8], content_type = "text/csv"))
)]
async fn trainees_csv(call: Call, Id(id): Id<LectureId>) -> Reply {
    call.download(call.engine.export_applicants(&call.caller, id, Format::Csv, call.zone()).await?)
}

/// The applicants in order, as XLSX.
///
/// For organisers.
#[utoipa::path(
    get, path = "/api/v1/admin/lectures/{lectureKey}/trainees.xlsx",
    responses((status = 200, body = [u8], content_type = "*/*"))
)]
async fn trainees_xlsx(call: Call, Id(id): Id<LectureId>) -> Reply {
    call.download(call.engine.export_applicants(&call.caller, id, Format::Xlsx, call.zone()).await?)
}
