//! Accounts: the ways in, one-time links, and a person's own page.

mod demo;
mod entry;
mod erase;
mod link;
mod overview;
mod unsent;

use axum::Router;
use axum::routing::{get, post};
use leptos::prelude::*;
use usher_domain::Site;
use usher_domain::account::Purpose;

pub use demo::demo_entry;
pub use overview::{overview, verification_form};
pub use unsent::keep_unsent;

use crate::page::{Reply, Visit};
use crate::ui::{Form, Html};

pub fn routes(site: &Site) -> Router {
    let by_link = |purpose: Purpose| format!("{}/{{secret}}", purpose.path());
    let router = Router::new()
        .route("/sign-in", get(entry::sign_in_page).post(entry::sign_in))
        .route("/sign-up", get(entry::sign_up_page).post(entry::sign_up))
        .route("/sign-out", post(entry::sign_out))
        .route("/forgot-password", get(link::forgot_page).post(link::forgot))
        .route(&by_link(Purpose::Reset), get(link::reset_page).post(link::reset))
        .route(&by_link(Purpose::Verify), get(link::verify_page).post(link::verify))
        .route(&by_link(Purpose::Setup), get(link::set_up_page).post(link::set_up))
        .route("/account", get(overview::show))
        .route("/account/verification", post(overview::send_verification))
        .route("/account/erase", get(erase::ask).post(erase::confirm));
    if site.demo { router.route("/demo/{role}", get(demo::enter)) } else { router }
}

/// A page that is one short form, which posts to its own address. The sign-in form may stand in for another page.
fn form_page(visit: &Visit, title: &str, form: &Form, (fields, action): (Html, &str), below: Option<Html>) -> Reply {
    visit.page(title).narrow().refused(form.refusal()).render(view! {
        <h1>{title}</h1>
        <form class="card stack" method="post" action=form.has(unsent::UNSENT).then_some("/sign-in")>
            {form.summary()}
            {fields}
            <button class="button primary block">{action}</button>
        </form>
        {below}
    })
}
