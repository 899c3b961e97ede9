//! Deleting one's personal data.

use leptos::prelude::*;
use usher_domain::{Fault, Lang, Won};

use super::form_page;
use crate::page::{Reply, Visit};
use crate::ui::{self, Form, Html, ToHtml};

pub async fn ask(visit: Visit, form: Form) -> Reply {
    let lang = visit.lang;
    let balance = visit.engine.balance(&visit.caller, visit.caller.account()?).await?.balance;
    let card_money = visit.engine.card_money(&visit.caller).await?.unspent;
    let what = lang.pick(
        "이름, 이메일, 비밀번호를 삭제하고 모든 기기에서 로그아웃합니다. 결제 기록은 이름 없이 남습니다.",
        "Your name, e-mail address and password are deleted, and you are signed out everywhere. Records of payments stay, without your name.",
    );
    let first = lang.pick("다가오는 공연의 티켓은 먼저 환불해 주세요.", "First refund any tickets for a coming date.");
    let lectures = lang.pick(
        "사번 연결도 끊깁니다. 신청한 강연의 자리는 남으니, 참석하지 않을 강연은 먼저 취소해 주세요.",
        "You lose your employee number too. Your places in lectures stay, so first cancel those that you will miss.",
    );
    let fields = view! {
        <p>{what}</p>
        <p>{first}</p>
        {visit.caller.trainee().map(|_| view! { <p>{lectures}</p> })}
        {(balance > Won::ZERO).then(|| give_up(balance, card_money, &form, lang))}
        {form.field("sure", lang.pick("되돌릴 수 없음을 이해했습니다", "I understand that this cannot be undone")).required().checkbox()}
    };
    let fields = (fields.html(), lang.pick("개인정보 삭제", "Delete my data"));
    let back = ui::back("/account", lang.pick("계정 유지하기", "Keep my account"));
    form_page(&visit, lang.pick("회원 탈퇴", "Delete my account"), &form, fields, Some(back))
}

pub async fn confirm(visit: Visit, form: Form) -> Reply {
    let given_up = if form.has("giveUp") { Won(form.number("balance")?) } else { Won::ZERO };
    let erased = match form.has("sure") {
        true => visit.engine.erase(&visit.caller, visit.caller.account()?, given_up).await,
        false => Err(Fault::required().at("sure")),
    };
    match erased {
        Ok(()) => visit.forget_session("/?done=erased"),
        Err(refusal) => ask(visit, form.refused(refusal)?).await,
    }
}

/// The form carries the balance that was shown, so money that has come since is not given up unseen.
fn give_up(balance: Won, card_money: Won, form: &Form, lang: Lang) -> Html {
    let (shown, card) = (ui::won(balance, lang), ui::won(card_money, lang));
    let advice = match card_money {
        Won::ZERO => lang.pick(
            format!("잔액이 {shown} 남아 있습니다. 주최 측에 환불을 요청하거나, 포기할 수 있습니다."),
            format!("Your balance is {shown}. Ask the organiser to pay it back, or give it up."),
        ),
        _ => lang.pick(
            format!("잔액이 {shown} 남아 있습니다. 그중 {card}은 먼저 ‘내 티켓’에서 카드로 돌려받을 수 있습니다."),
            format!("Your balance is {shown}. You can first send {card} of it back to your card, from My tickets."),
        ),
    };
    let label = lang.pick(format!("잔액 {shown}을 포기합니다"), format!("I give up my balance of {shown}"));
    view! {
        {ui::notice(ui::Tone::Warn, &advice)}
        <input type="hidden" name="balance" value=balance.0 />
        {form.field("giveUp", &label).required().checkbox()}
    }
    .html()
}
