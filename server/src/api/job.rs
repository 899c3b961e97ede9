//! Letters, card payments and card returns that are waiting or failing.

use usher_domain::JobId;
use usher_engine::{Dismissal, Troubles};
use utoipa_axum::routes;

use super::{Call, Id, Reply, Routes};

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(show_troubles))
        .routes(routes!(retry_jobs))
        .routes(routes!(dismiss_job))
        .routes(routes!(stop_return))
}

/// What is waiting, what is failing, and what is owed to erased accounts.
///
/// For organisers.
#[utoipa::path(get, path = "/api/v1/admin/jobs", responses((status = 200, body = Troubles)))]
async fn show_troubles(call: Call) -> Reply {
    call.ok(call.engine.troubles(&call.caller).await?)
}

/// Try every failing job again now.
///
/// For organisers. Of those that were given up, only letters are tried.
#[utoipa::path(post, path = "/api/v1/admin/job-retries", responses((status = 204)))]
async fn retry_jobs(call: Call) -> Reply {
    call.done(call.engine.retry_jobs(&call.caller).await?)
}

/// Take a job that was given up off the list.
///
/// For organisers. A job that is still being tried stays.
#[utoipa::path(delete, path = "/api/v1/admin/jobs/{jobId}", responses((status = 204)))]
async fn dismiss_job(call: Call, Id(id): Id<JobId>) -> Reply {
    call.done(call.engine.dismiss_jobs(&call.caller, Dismissal::Job(id)).await?)
}

/// Give up a return that keeps failing.
///
/// For organisers. Its money goes into the buyer's balance, and it stays listed.
#[utoipa::path(post, path = "/api/v1/admin/jobs/{jobId}/stop", responses((status = 204)))]
async fn stop_return(call: Call, Id(id): Id<JobId>) -> Reply {
    call.done(call.engine.dismiss_jobs(&call.caller, Dismissal::FailingReturn(id)).await?)
}
