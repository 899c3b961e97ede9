//! Money: the checkout, the balance with its top-up, and the ledger.

mod checkout;
mod ledger;

use axum::Router;
use axum::routing::{get, post};
use leptos::prelude::*;
use usher_domain::wallet::ChargeForm;
use usher_domain::{TopUp, Won};
use usher_engine::Outcome;

pub use checkout::{pay, top_up_for};
pub use ledger::{entry_name, ledger_table};

use crate::account;
use crate::page::{Reply, Visit, redirect};
use crate::ui::{self, Form, Html, ToHtml};

pub fn routes() -> Router {
    Router::new()
        .route("/reservations/{reservation}", get(checkout::show))
        .route("/reservations/{reservation}/top-up", post(checkout::top_up_posted))
        .route("/reservations/{reservation}/payment", post(checkout::payment_posted))
        .route("/reservations/{reservation}/cancel", post(checkout::cancel))
        .route("/account/ledger", get(ledger::show))
        .route("/account/top-up", post(top_up_posted))
}

/// Adds free points, once for each `key` and amount.
async fn top_up(visit: &Visit, typed: &str, key: &str) -> Outcome<()> {
    let amount = ui::whole_number(typed).map_err(|fault| fault.at("amount"))?;
    let caller = visit.once(key, &amount.to_string())?;
    visit.engine.top_up(&caller, ChargeForm { amount: amount as f64 }).await.map(drop)
}

async fn top_up_posted(visit: Visit, form: Form) -> Reply {
    match top_up(&visit, form.text("amount"), form.text("key")).await {
        Ok(()) => redirect("/account?done=top-up"),
        Err(refusal) => account::overview(&visit, &form.refused(refusal)?).await,
    }
}

/// The account page's balance, with the ways to add to it.
pub fn balance_card(visit: &Visit, balance: Won, form: &Form) -> Html {
    let lang = visit.lang;
    let free = (visit.engine.site().top_up == TopUp::Free).then(|| {
        view! {
            <form class="stack" method="post" action="/account/top-up">
                {form.key()}
                {form.field("amount", lang.pick("충전할 금액 (원)", "Top-up amount (won)")).required().number()}
                <button class="button">{lang.pick("충전", "Top up")}</button>
            </form>
        }
    });
    view! {
        <section class="card stack">
            <div>
                <h2 class="muted small">{lang.pick("내 잔액", "Your balance")}</h2>
                <p class="amount" id="balance">{ui::won(balance, lang)}</p>
            </div>
            {form.summary()}
            {free}
        </section>
    }
    .html()
}
