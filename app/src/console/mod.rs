//! The console at `/admin`. It is rendered on the server, so buyers download none of it.
//!
//! A page's forms post to the page itself: a success redirects, and a refusal renders it again around what was typed.

mod concert;
mod correction;
mod door;
mod draft;
mod frame;
mod journal;
mod keyboard;
mod keys;
mod lecture;
mod orders;
mod people;
mod services;
mod staff;
mod vouchers;
mod widgets;

use axum::routing::get;
use axum::{Router, middleware};

pub fn routes() -> Router {
    Router::new()
        .route("/admin", get(frame::home))
        .merge(concert::routes())
        .merge(lecture::routes())
        .route("/admin/orders", get(orders::list))
        .route("/admin/orders/{id}", get(orders::show).post(orders::refund))
        .route("/admin/tickets/{id}", get(orders::of_ticket))
        .route("/admin/people", get(people::list))
        .route("/admin/people/{id}", get(people::show).post(people::change))
        .route("/admin/door", get(door::choose))
        .route("/admin/door/{date}", get(door::show).post(door::answer))
        .route("/admin/vouchers", get(vouchers::show).post(vouchers::change))
        .route("/admin/services", get(services::show).post(services::change))
        .route("/admin/services/refunds", get(services::refunds))
        .route("/admin/staff", get(staff::show).post(staff::change))
        .route("/admin/keys", get(keys::show).post(keys::change))
        .route("/admin/journal", get(journal::show))
        .route_layer(middleware::from_fn(crate::account::keep_unsent))
}
