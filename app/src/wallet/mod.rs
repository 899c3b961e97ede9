//! Money: the checkout, the balance with its top-up, and the ledger.

mod card;
mod checkout;
mod ledger;
mod returns;

use axum::Router;
use axum::routing::{get, post};
use leptos::prelude::*;
use usher_domain::funding::{CardMoney, RedeemForm, Voucher};
use usher_domain::wallet::ChargeForm;
use usher_domain::{Caller, Fault, Lang, ReservationId, Site, TopUp, Won};
use usher_engine::Outcome;

pub use checkout::{funds_for, pay, top_up_for};
pub use ledger::{entry_name, ledger_table};
pub use returns::{return_badge, return_reason, returns_card, send_back_form};

use crate::page::{Reply, Visit, redirect};
use crate::ui::{self, Form, Html, ToHtml};
use crate::{account, paths};

pub fn routes() -> Router {
    Router::new()
        .route("/reservations/{reservation}", get(checkout::show))
        .route("/reservations/{reservation}/top-up", post(checkout::top_up_posted))
        .route("/reservations/{reservation}/payment", post(checkout::payment_posted))
        .route("/reservations/{reservation}/cancel", post(checkout::cancel))
        .route("/account/ledger", get(ledger::show))
        .route("/account/top-up", post(top_up_posted))
        .route("/account/vouchers", post(voucher_posted))
        .route("/account/card-returns", post(returns::send_back))
        .route("/reservations/{reservation}/card-payment", post(checkout::card_posted))
        .route("/card-payments/return", get(card::come_back))
        .route("/card-payments/{payment}", get(card::show))
}

/// A top-up that happens once for each `key` and amount.
fn charge(visit: &Visit, typed: &str, key: &str) -> Outcome<(Caller, ChargeForm)> {
    let amount = ui::whole_number(typed).map_err(|fault| fault.at("amount"))?;
    let charge = ChargeForm { amount: amount as f64 };
    // As a fault of the field it takes the focus, which scrolls to it from above any number of tickets.
    charge.check().map_err(|code| Fault::new(code.message(Lang::Korean), code.message(Lang::English)).at("amount"))?;
    Ok((visit.once(key, &amount.to_string())?, charge))
}

async fn top_up_posted(visit: Visit, form: Form) -> Reply {
    let next = async {
        let (caller, charge) = charge(&visit, form.text("amount"), form.text("key"))?;
        match visit.engine.site().top_up {
            TopUp::Card => Ok(visit.engine.top_up_by_card(&caller, charge).await?.checkout_url),
            _ => visit.engine.top_up(&caller, charge).await.map(|_| "/account?done=top-up".into()),
        }
    };
    match next.await {
        Ok(next) => redirect(&*next),
        Err(refusal) => account::overview(&visit, &form.refused(refusal)?).await,
    }
}

async fn voucher_posted(visit: Visit, form: Form) -> Reply {
    match (redeem(&visit, &form).await, form.text("reservation").parse::<ReservationId>().ok()) {
        (Ok(()), Some(hold)) => redirect(paths::reservation(hold) + "?done=voucher#redeemed"),
        (Ok(()), None) => redirect("/account?done=voucher"),
        (Err(refusal), Some(hold)) => checkout::page(&visit, hold, None, &form.refused(refusal)?).await,
        (Err(refusal), None) => account::overview(&visit, &form.refused(refusal)?).await,
    }
}

/// The same form again is a double click, and gets its first answer. The same code in another is a mix-up.
async fn redeem(visit: &Visit, form: &Form) -> Outcome<()> {
    let code = form.text("code").to_owned();
    let caller = visit.once(form.text("key"), &Voucher::digest_of(&code))?;
    let is_fresh = visit.engine.redeem(&caller, visit.address, RedeemForm { code }).await?.fresh;
    let again = || Fault::new("이미 등록하신 상품권입니다.", "You have already redeemed this voucher.").at("code");
    is_fresh.then_some(()).ok_or_else(again)
}

pub fn redeemed(lang: Lang) -> &'static str {
    lang.pick("상품권 금액이 잔액에 들어왔습니다.", "The voucher is redeemed, and its value is in your balance.")
}

/// With `hold`, it comes back to that checkout.
fn voucher_form(form: &Form, hold: Option<ReservationId>, lang: Lang) -> Html {
    view! {
        <form class="stack" method="post" action="/account/vouchers">
            {form.key()}
            {hold.map(|hold| view! { <input type="hidden" name="reservation" value=hold.to_string() /> })}
            {form.field("code", lang.pick("상품권 번호", "Voucher code")).autocomplete("off").required().text()}
            <button class="button">{lang.pick("상품권 등록", "Redeem")}</button>
        </form>
    }
    .html()
}

/// For someone who may not know that there is a wallet, and need not unless they have a voucher.
fn folded_voucher_form(form: &Form, hold: Option<ReservationId>, lang: Lang) -> Html {
    view! {
        <details class="while-held" open=form.refusal().is_some()>
            <summary class="muted">{lang.pick("상품권이 있나요?", "Have a voucher?")}</summary>
            <div class="card stack">{form.summary()} {voucher_form(form, hold, lang)}</div>
        </details>
    }
    .html()
}

/// Where cards are taken and there is no topping up, only those who have wallet money are shown a wallet.
pub fn has_wallet(site: &Site, balance: Won) -> bool {
    site.gateway.is_none() || site.top_up != TopUp::Off || balance > Won::ZERO
}

/// The account page's balance, with the ways to add to it.
pub fn balance_card(visit: &Visit, balance: Won, money: CardMoney, form: &Form) -> Html {
    let (lang, site) = (visit.lang, visit.engine.site());
    let pending = card::pending_payment(money.confirming, lang);
    if !has_wallet(site, balance) {
        return view! { {pending} {folded_voucher_form(form, None, lang)} }.html();
    }
    let label = match site.top_up {
        TopUp::Card => pending.is_none().then_some(lang.pick("카드로 충전", "Top up by card")),
        TopUp::Free => Some(lang.pick("충전", "Top up")),
        TopUp::Off => None,
    };
    let top_up = label.map(|label| {
        view! {
            <form class="stack" method="post" action="/account/top-up">
                {form.key()}
                {form.field("amount", lang.pick("충전할 금액 (원)", "Top-up amount (won)")).required().number()}
                <button class="button">{label}</button>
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
            {pending}
            {top_up}
            {send_back_form(money, form, lang).filter(|_| site.gateway.is_some())}
            {voucher_form(form, None, lang)}
        </section>
    }
    .html()
}
