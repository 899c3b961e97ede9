//! Deleting one's personal data.

use leptos::prelude::*;
use usher_domain::Fault;

use super::form_page;
use crate::page::{Reply, Visit};
use crate::ui::{self, Form, ToHtml};

pub async fn ask(visit: Visit, form: Form) -> Reply {
    visit.caller.account()?;
    let lang = visit.lang;
    let what = lang.pick(
        "이름, 이메일, 비밀번호를 삭제하고 모든 기기에서 로그아웃합니다. 결제 기록은 이름 없이 남습니다.",
        "Your name, e-mail address and password are deleted, and you are signed out everywhere. Records of payments stay, without your name.",
    );
    let first = lang.pick(
        "다가오는 공연의 티켓은 먼저 환불하고, 잔액은 비워야 합니다. 쓰지 않은 카드 충전금은 ‘내 티켓’에서 돌려받고, 나머지는 주최 측에 요청해 주세요.",
        "First refund any tickets for a coming date, and empty your balance. Unspent card money can be sent back from My tickets; ask the organiser to pay back the rest.",
    );
    let lectures = lang.pick(
        "사번 연결도 끊깁니다. 신청한 강연의 자리는 남으니, 참석하지 않을 강연은 먼저 취소해 주세요.",
        "You lose your employee number too. Your places in lectures stay, so first cancel those that you will miss.",
    );
    let fields = view! {
        <p>{what}</p>
        <p>{first}</p>
        {visit.caller.trainee().map(|_| view! { <p>{lectures}</p> })}
        {form.field("sure", lang.pick("되돌릴 수 없음을 이해했습니다", "I understand that this cannot be undone")).required().checkbox()}
    };
    let fields = (fields.html(), lang.pick("개인정보 삭제", "Delete my data"));
    let back = ui::back("/account", lang.pick("계정 유지하기", "Keep my account"));
    form_page(&visit, lang.pick("회원 탈퇴", "Delete my account"), &form, fields, Some(back))
}

pub async fn confirm(visit: Visit, form: Form) -> Reply {
    let erased = match form.has("sure") {
        true => visit.engine.erase(&visit.caller, visit.caller.account()?).await,
        false => Err(Fault::required().at("sure")),
    };
    match erased {
        Ok(()) => visit.forget_session("/?done=erased"),
        Err(refusal) => ask(visit, form.refused(refusal)?).await,
    }
}
