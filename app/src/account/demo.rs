//! One-click entry to the demo. A real site has no such route.

use axum::extract::Path;
use leptos::prelude::*;
use usher_domain::account::{AccountsForm, ExternalAccount, SignedIn};
use usher_domain::{Caller, Code, Role};

use crate::page::{Reply, Visit, with_query};
use crate::ui::{self, Form, Html, ToHtml};

/// Makes a new person each time, so that two browsers can compete for a seat.
pub async fn enter(visit: Visit, Path(role): Path<String>, query: Form) -> Reply {
    let (lang, id) = (visit.lang, ui::retry_key());
    let number: String = id.bytes().take(7).map(|byte| char::from(b'0' + byte % 10)).collect();
    let (name, trainee_id, home) = match role.as_str() {
        "buyer" => (lang.pick("데모 관객", "Demo Buyer"), None, "/"),
        "employee" => (lang.pick("데모 직원", "Demo Employee"), Some(format!("D{number}")), "/lectures"),
        "organiser" => (lang.pick("데모 주최자", "Demo Organiser"), None, "/admin"),
        _ => return Err(Code::ResourceNotFound.into()),
    };
    let next = Some(query.text("next")).filter(|next| next.starts_with(home)).unwrap_or(home);
    let person = ExternalAccount {
        external_id: format!("demo-{id}"),
        name: Some(name.to_owned()),
        trainee_id,
        ..Default::default()
    };
    let operator = Caller { lang, ..Caller::operator() };
    let mut made = visit.engine.import_accounts(&operator, AccountsForm { accounts: vec![person] }).await?;
    let account = made.pop().ok_or(Code::Unexpected)?;
    if role == "organiser" {
        visit.engine.set_role(&operator, account.user_id, Role::Organiser).await?;
    }
    visit.enter(&SignedIn { user_id: account.user_id, access_token: account.access_token }, next)
}

pub fn demo_entry(visit: &Visit) -> Option<Html> {
    let lang = visit.lang;
    visit.engine.site().demo.then(|| {
        let next = visit.asked("next");
        let path = |role: &str| with_query(&format!("/demo/{role}"), &[("next", &next)]);
        view! {
            <section class="card row spread">
                <strong>{lang.pick("가입 없이 둘러보기", "Try it without signing up")}</strong>
                <div class="row">
                    <a class="button primary" href=path("buyer")>{lang.pick("관객으로", "As a buyer")}</a>
                    <a class="button" href=path("employee")>{lang.pick("직원으로", "As an employee")}</a>
                    <a class="button" href=path("organiser")>{lang.pick("주최자로", "As an organiser")}</a>
                </div>
            </section>
        }
        .html()
    })
}
