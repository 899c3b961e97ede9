//! Lectures, applications and the ranking.

use axum::body::Body;
use usher_domain::lecture::LectureForm;
use usher_domain::{LectureId, Page, PageQuery};
use utoipa_axum::routes;

use super::lecture_rows::{ApplicationFilter, ApplicationRow, LectureInFull, LectureRow, NewLecture};
use super::{Call, Id, Ids, Reply, Routes, Visitor};

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(create_lecture))
        .routes(routes!(list_lectures))
        .routes(routes!(available_lectures))
        .routes(routes!(popular_lectures))
        .routes(routes!(show_lecture))
        .routes(routes!(lecture_calendar))
        .routes(routes!(edit_lecture))
        .routes(routes!(call_off_lecture))
        .routes(routes!(list_applications))
        .routes(routes!(own_applications))
        .routes(routes!(apply))
        .routes(routes!(cancel_application))
}

/// Create a lecture.
///
/// For organisers. All six fields are required.
#[utoipa::path(
    post, path = "/api/v1/lectures", request_body = LectureForm,
    responses((status = 201, body = NewLecture))
)]
async fn create_lecture(mut call: Call, body: Body) -> Reply {
    let form = call.read(body).await?;
    call.created(NewLecture { lecture_key: call.engine.create_lecture(&call.caller, form, call.zone()).await? })
}

/// All lectures.
///
/// For organisers.
#[utoipa::path(get, path = "/api/v1/lectures", params(PageQuery), responses((status = 200, body = Page<LectureRow>)))]
async fn list_lectures(call: Call) -> Reply {
    let page = call.engine.lectures(&call.caller, call.query()?)?;
    call.ok(page.map(|lecture| LectureRow::new(lecture, call.zone())))
}

/// Lectures that start from yesterday to seven days from today.
///
/// For employees and organisers, or anyone with `--lectures public`.
#[utoipa::path(
    get, path = "/api/v1/available-lectures", params(PageQuery), security((), ("bearer" = [])),
    responses((status = 200, body = Page<LectureRow>))
)]
async fn available_lectures(Visitor(call): Visitor) -> Reply {
    let page = call.engine.listed_lectures(&call.caller, call.query()?)?;
    call.ok(page.map(|lecture| LectureRow::new(lecture, call.zone())))
}

/// The ranking by applications of the last three days.
///
/// For employees and organisers, or anyone with `--lectures public`.
#[utoipa::path(
    get, path = "/api/v1/popular-lectures", security((), ("bearer" = [])),
    responses((status = 200, body = Vec<LectureRow>))
)]
async fn popular_lectures(Visitor(call): Visitor) -> Reply {
    let row = |(lecture, score)| LectureRow { score: Some(score), ..LectureRow::new(lecture, call.zone()) };
    call.ok(call.engine.ranking(&call.caller)?.into_iter().map(row).collect::<Vec<_>>())
}

/// A lecture in full.
///
/// For employees and organisers, or anyone with `--lectures public`.
#[utoipa::path(
    get, path = "/api/v1/lectures/{lectureKey}", security((), ("bearer" = [])),
    responses((status = 200, body = LectureInFull))
)]
async fn show_lecture(Visitor(call): Visitor, Id(id): Id<LectureId>) -> Reply {
    call.ok(LectureInFull::new(call.engine.lecture(&call.caller, id).await?, call.zone()))
}

/// A lecture as a calendar entry.
///
/// For employees and organisers, or anyone with `--lectures public`.
#[utoipa::path(
    get, path = "/api/v1/lectures/{lectureKey}/calendar.ics", security((), ("bearer" = [])),
    responses((status = 200, body = [u8], content_type = "text/calendar"))
)]
async fn lecture_calendar(Visitor(call): Visitor, Id(id): Id<LectureId>) -> Reply {
    call.download(call.engine.lecture_calendar(&call.caller, id).await?)
}

/// Correct a lecture.
///
/// For organisers. More room moves the waitlist up.
#[utoipa::path(
    patch, path = "/api/v1/lectures/{lectureKey}", request_body = LectureForm,
    responses((status = 200, body = LectureInFull))
)]
async fn edit_lecture(mut call: Call, Id(id): Id<LectureId>, body: Body) -> Reply {
    let form = call.read(body).await?;
    call.engine.edit_lecture(&call.caller, id, form, call.zone()).await?;
    call.ok(LectureInFull::new(call.engine.lecture(&call.caller, id).await?, call.zone()))
}

/// Call a lecture off, and tell its applicants.
///
/// For organisers.
#[utoipa::path(delete, path = "/api/v1/lectures/{lectureKey}", responses((status = 204)))]
async fn call_off_lecture(call: Call, Id(id): Id<LectureId>) -> Reply {
    call.done(call.engine.call_off_lecture(&call.caller, id).await?)
}

/// Applications.
///
/// For organisers.
#[utoipa::path(
    get, path = "/api/v1/lectures/trainees", params(ApplicationFilter, PageQuery),
    responses((status = 200, body = Page<ApplicationRow>))
)]
async fn list_applications(call: Call) -> Reply {
    let ApplicationFilter { lecture_key, trainee_id } = call.query()?;
    let page = call.engine.applications(&call.caller, (lecture_key, trainee_id.as_deref()), call.query()?).await?;
    call.ok(page.map(|enrolment| ApplicationRow::new(enrolment, call.zone())))
}

/// An employee's applications.
///
/// For that employee and organisers.
#[utoipa::path(
    get, path = "/api/v1/trainees/{traineeId}/lectures", params(PageQuery),
    responses((status = 200, body = Page<ApplicationRow>))
)]
async fn own_applications(call: Call, Id(trainee): Id<String>) -> Reply {
    let page = call.engine.applications_of(&call.caller, &trainee, false, call.query()?).await?;
    call.ok(page.map(|enrolment| ApplicationRow::new(enrolment, call.zone())))
}

/// Apply.
///
/// For that employee and organisers.
#[utoipa::path(post, path = "/api/v1/lectures/{lectureKey}/trainees/{traineeId}", responses((status = 204)))]
async fn apply(call: Call, Ids(id, trainee): Ids<LectureId, String>) -> Reply {
    call.done(call.engine.apply_for(&call.caller, id, trainee.into()).await?)
}

/// Cancel an application, before the start.
///
/// For that employee and organisers.
#[utoipa::path(delete, path = "/api/v1/lectures/{lectureKey}/trainees/{traineeId}", responses((status = 204)))]
async fn cancel_application(call: Call, Ids(id, trainee): Ids<LectureId, String>) -> Reply {
    call.done(call.engine.cancel_application(&call.caller, id, trainee.into()).await?)
}
