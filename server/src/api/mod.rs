//! The JSON API. A handler parses, says who is calling, and calls the engine.

mod account;
mod applicant;
mod call;
mod concert;
mod document;
mod door;
mod envelope;
mod funding;
mod job;
mod lecture;
mod lecture_rows;
mod param;
mod queue;
mod refused;
mod roster;
mod seating;
mod staff;
mod ticket;
mod wallet;

use axum::Router;
use axum::http::StatusCode;
use axum::response::Response;
pub use document::docs;
pub use queue::poll;
pub use refused::Refused;
use usher_domain::Code;
use usher_engine::Engine;
use utoipa_axum::router::OpenApiRouter;

use self::call::{Call, Visitor};
use self::param::{Id, Ids};

const PREFIX: &str = "/api/v1";
pub const POLL: &str = "/api/v1/queue";

type Reply = Result<Response, Refused>;
type Routes = OpenApiRouter<Engine>;

/// The routes and their description come from the same handlers, under the document's headings.
fn subjects() -> [(&'static str, Routes); 10] {
    [
        ("Accounts", account::routes()),
        ("Concerts", concert::routes()),
        ("Queue", queue::routes()),
        ("Seats", seating::routes()),
        ("Wallet", wallet::routes().merge(funding::routes())),
        ("Tickets", ticket::routes()),
        ("Door", door::routes()),
        ("Lectures", lecture::routes().merge(applicant::routes())),
        ("Roster", roster::routes()),
        ("Staff", staff::routes().merge(job::routes())),
    ]
}

pub fn serves(path: &str) -> bool {
    path.strip_prefix(PREFIX).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

/// Handlers spell out their whole path: nesting would rewrite the address of every request.
pub fn router(engine: Engine) -> Router {
    let routes = subjects().into_iter().fold(Router::new(), |all, (_, routes)| all.merge(routes.split_for_parts().0));
    routes
        .method_not_allowed_fallback(async || (StatusCode::METHOD_NOT_ALLOWED, Refused::wrong_method()))
        .fallback(async || (StatusCode::NOT_FOUND, Refused::from(Code::ResourceNotFound)))
        .with_state(engine)
}
